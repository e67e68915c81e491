-- What scripts may use of the registry of checks. docs/lua.md describes it.
local registry = require "shadelua.checks.registry"

---@class shadelua.checks
return {
  define = registry.define,
  names = registry.names,
  set_severity = registry.set_severity,
}
