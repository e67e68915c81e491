-- What scripts may use of the registry of targets. docs/targets.md describes it.
local registry = require "shadelua.targets.registry"

---@class shadelua.targets
return {
  define = registry.define,
  find = registry.find,
  vary = registry.vary,
  allows = registry.allows,
  names = registry.names,
  list = registry.list,
}
