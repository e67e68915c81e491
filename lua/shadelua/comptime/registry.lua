-- The hooks that have been defined.
local arguments = require "shadelua.arguments"
local lists = require "shadelua.lists"

local registry = {}

---@type table<string, boolean>
registry.RESERVED = lists.set_of "if else for while switch assert error warning print target option import embed type"

---It gives a value, and perhaps that value's type as Shade spells it; or the text of declarations or statements.
---@alias shadelua.Hook fun(ctx: shadelua.HookContext, ...: any): any, string?

---@class shadelua.HookEntry
---@field hook shadelua.Hook
---@field step_limit? integer

---@type table<string, shadelua.HookEntry>
local entries = {}

---@param name string
---@param hook shadelua.Hook
---@param step_limit? integer
function registry.add(name, hook, step_limit)
  entries[name] = { hook = hook, step_limit = step_limit }
end

---@param name string
---@return shadelua.HookEntry?
function registry.find(name)
  return entries[name]
end

---@return string[] sorted
function registry.names()
  return arguments.sorted_keys(entries)
end

return registry
