-- What a device and the things that it makes have in common: a class, a facade, an owner, and being closed.
local errors = require "shadelua.errors"
local facade = require "shadelua.facade"
local lists = require "shadelua.lists"
local misuse = require "shadelua.gpu.misuse"

local object = {}

---@class shadelua.gpu.Object
---@field noun string what errors call it
---@field device shadelua.gpu.Device a device's is itself
---@field closed? boolean
---@field facade? table
---@field handle? shadelua.driver.Object
---@field close fun(self: shadelua.gpu.Object) frees it now, and not when it is collected

---By the metatable of an object, and by that of its facade.
---@type table<table, { wrap: function, unwrap: function }>
local facades = {}

---The object that a facade stands for. Any other value stays as it is.
---@param value any
---@return any
function object.inner(value)
  local found = facades[getmetatable(value)]
  return found and found.unwrap(value) or value
end

---What a script holds for an object: the same each time. Any other value stays as it is.
---@param value any
---@return any
function object.outer(value)
  local found = facades[getmetatable(value)]
  if not found then
    return value
  end
  value.facade = value.facade or found.wrap(value)
  return value.facade
end

---@param class table
---@param name string
---@return function
local function forward(class, _, name)
  return function(...)
    local given = table.pack(...)
    for index = 1, given.n do
      given[index] = object.inner(given[index])
    end
    return object.outer(class[name](table.unpack(given, 1, given.n)))
  end
end

---Says which members of a class a script sees. It cannot assign the fields: a driver trusts the sizes that they give.
---@param class table
---@param fields string[]
---@param methods string[]
function object.show(class, fields, methods)
  local members = { fields = fields, methods = methods, forward = forward }
  local wrap, unwrap, metatable = facade.define(class, class.noun, members)
  local index = metatable.__index
  function metatable:__index(key)
    return object.outer(index(self, key))
  end
  function metatable:__newindex(key, value)
    if lists.has(fields, key) then
      misuse.raise("a %s's %s cannot be changed", class.noun, misuse.describe(key))
    end
    rawset(self, key, value)
  end
  metatable.noun, metatable.__close = class.noun, class.close and forward(class, class.noun, "close")
  facades[class] = { wrap = wrap, unwrap = unwrap }
  facades[metatable] = facades[class]
end

---@param noun string
---@return table
function object.class(noun)
  local class = { noun = noun, __name = "shadelua.gpu " .. noun }
  class.__index = class
  function class:close()
    object.expect(self, class)
    self.closed = true
    if self.handle then
      self.handle:close()
    end
  end
  function class:__close()
    self:close()
  end
  return class
end

---@param value any
---@param class table
---@param what? string by default, the `self` of a method
function object.expect(value, class, what)
  if getmetatable(value) == class then
    return
  elseif what then
    misuse.raise("%s must be a %s, not %s", what, class.noun, misuse.describe(value))
  end
  misuse.raise("a %s's method was called on %s; write ':' before its name", class.noun, misuse.describe(value))
end

---Raises unless `self` is an open object of the class.
---@param self any
---@param class table
function object.check_self(self, class)
  object.expect(self, class)
  if self.device.closed then
    misuse.raise("the %s is closed", self.device == self and "device" or self.noun .. "'s device")
  elseif self.closed then
    misuse.raise("the %s is closed", self.noun)
  end
end

---Raises unless `value` is an open object of the class, made by `device`.
---@param value any
---@param class table
---@param device shadelua.gpu.Device
---@param what string
function object.check(value, class, device, what)
  object.expect(value, class, what)
  if value.device ~= device then
    misuse.raise("%s is a %s of another device", what, class.noun)
  elseif value.closed then
    misuse.raise("%s is a closed %s", what, class.noun)
  end
end

---Calls a method of the device's driver, and raises its failure or what validation said of the call.
---@param device shadelua.gpu.Device
---@param method string
---@return any
function object.drive(device, method, ...)
  local driver = device.handle
  local ok, result = pcall(driver[method], driver, ...)
  local messages = device.closed and {} or driver:messages()
  if messages[1] then
    misuse.raise_kind("internal", "the driver's validation reports:\n" .. table.concat(messages, "\n"))
  elseif errors.is(result) then
    error(result)
  elseif not ok then
    misuse.raise("%s", result)
  end
  return result
end

---The collector cannot see a driver's memory, so it is told.
---@param bytes integer
function object.account_for(bytes)
  if bytes >= 1024 and collectgarbage("isrunning") then
    collectgarbage("step", math.min(bytes // 1024, 1 << 20))
  end
end

return object
