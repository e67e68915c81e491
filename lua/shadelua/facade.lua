-- What a script holds in place of one of our objects: it shows the documented members and no others.
local arguments = require "shadelua.arguments"

local facade = {}

-- No script can spell this key, and `pairs` leaves it out.
local INNER = {}

---@class shadelua.FacadeMembers
---@field fields string[]
---@field methods string[]
---@field forward? fun(class: table, noun: string, name: string): function makes each method

---@param class table
---@param noun string
---@param name string
---@return function
local function forward(class, noun, name)
  return function(self, ...)
    local inner = type(self) == "table" and self[INNER]
    if getmetatable(inner) ~= class then
      arguments.refuse(("`%s` is a method of a %s"):format(name, noun), ("write `%s:%s(...)`"):format(noun, name))
    end
    return class[name](inner, ...)
  end
end

---@param class table the metatable of the objects
---@param noun string what errors call one
---@param members shadelua.FacadeMembers
---@return fun(inner: any): any wrap
---@return fun(value: any): any unwrap the object, given it or its facade; else nil
---@return table metatable of the facades
function facade.define(class, noun, members)
  local is_field, methods = {}, {}
  for _, name in ipairs(members.fields) do
    is_field[name] = true
  end
  for _, name in ipairs(members.methods) do
    methods[name] = (members.forward or forward)(class, noun, name)
  end

  -- The REPL completes from `__members`.
  local metatable = { __name = class.__name, __members = members }
  function metatable:__index(key)
    if is_field[key] then
      return self[INNER][key]
    end
    return methods[key]
  end
  function metatable:__pairs()
    local shown = {}
    for _, name in ipairs(members.fields) do
      shown[name] = self[name]
    end
    return next, shown
  end

  local function wrap(inner)
    return setmetatable({ [INNER] = inner }, metatable)
  end
  local function unwrap(value)
    local own = getmetatable(value)
    return own == metatable and value[INNER] or own == class and value or nil
  end
  return wrap, unwrap, metatable
end

return facade
