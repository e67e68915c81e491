-- `shade.comptime`: the hooks that a shader calls as `$name(...)`.
local arguments = require "shadelua.arguments"
local registry = require "shadelua.comptime.registry"

---@class shadelua.comptime
local comptime = {}

-- All are loaded now, so that no name in a shader ever reaches `require`, and a user's hook can replace one.
local SHIPPED = { "bayer", "gaussian", "halton", "poisson_disc" }

---@class shadelua.HookOptions
---@field step_limit? integer how many Lua instructions one call may take

---@param name any
---@param hook any
---@param options any
---@return string? problem
local function problem_with(name, hook, options)
  if type(name) ~= "string" then
    return ("a hook's name must be a string, not a %s"):format(type(name))
  elseif not name:find("^[A-Za-z_][A-Za-z0-9_]*$") then
    return ("`%s` cannot name a hook: use letters, digits and `_`, with no `$` and no digit first"):format(name)
  elseif registry.RESERVED[name] then
    return ("`%s` cannot name a hook: `$%s` is reserved"):format(name, name)
  elseif type(hook) ~= "function" then
    return ("the hook `%s` must be a function, not a %s"):format(name, type(hook))
  elseif type(options) ~= "table" then
    return ("the options of the hook `%s` must be a table, not a %s"):format(name, type(options))
  end
  for key, value in pairs(options) do
    if key ~= "step_limit" then
      return ("a hook has no option `%s`; the only one is `step_limit`"):format(key)
    elseif type(value) ~= "number" or (math.tointeger(value) or 0) < 1 then
      return ("the `step_limit` of the hook `%s` must be a positive integer"):format(name)
    end
  end
end

---Defines `$name`, in place of any hook that has the name.
---@param name string
---@param hook shadelua.Hook
---@param options? shadelua.HookOptions
function comptime.define(name, hook, options)
  local problem = problem_with(name, hook, options or {})
  if problem then
    arguments.refuse(problem)
  end
  registry.add(name, hook, options and options.step_limit)
end

---The names of all hooks, sorted.
---@return string[]
function comptime.names()
  return registry.names()
end

for _, name in ipairs(SHIPPED) do
  comptime.define(name, require("shadelua.comptime.hooks." .. name))
end
registry.add("embed", require "shadelua.comptime.hooks.embed")

return comptime
