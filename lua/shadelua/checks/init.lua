-- What scripts may use of the registry of checks. docs/lua.md describes it.
local core = require "shadelua.core"
local registry = require "shadelua.checks.registry"

---Whether two items are declared at one place, by whatever paths its file was reached.
---@param one shadelua.Placed
---@param other shadelua.Placed
---@return boolean
local function same_place(one, other)
  local here, there = one.place or {}, other.place or {}
  local path = here.file and there.file and core.real_path(here.file)
  local is_one_file = path and path == core.real_path(there.file)
  return is_one_file and here.line == there.line and here.column == there.column or false
end

---@class shadelua.checks
return {
  define = registry.define,
  names = registry.names,
  same_place = same_place,
  set_severity = registry.set_severity,
}
