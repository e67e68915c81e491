-- A type of data: its layout, and Lua values to and from its bytes. It works from a layout file's `types` alone.
local arguments = require "shadelua.arguments"
local shapes = require "shadelua.type.shapes"

---@class shadelua.Type
---@field name string its key in `types`; for a hook, what Shade calls it at the place of the call
---@field key string in `types`
---@field types table<string, shadelua.TypeInfo>
---@field kind string
---@field size integer a runtime array counts as empty
---@field align integer
---@field fields? { name: string, type: string, offset: integer, size: integer, format?: string }[] of a record
---@field members? { name: string, value: integer }[] of an enum
---@field element? shadelua.Type of an array
---@field stride? integer of an array
---@field length? integer of an array; 0 is unbounded
---@field lanes? integer of a vector
---@field columns? integer of a matrix
---@field rows? integer of a matrix
---@field lane_type? string `f32` or the like, in a scalar, a vector, a matrix or an enum
local Type = { __name = "shadelua.Type" }

---@param types table<string, shadelua.TypeInfo>
---@param key string
---@return string?
local function lane_type_of(types, key)
  local info = types[key]
  if info.kind == "vector" or info.kind == "matrix" or info.kind == "enum" then
    return lane_type_of(types, info.element)
  end
  return info.scalar and key
end

---@param types table<string, shadelua.TypeInfo>
---@param key string
---@return shadelua.Type
function Type.new(types, key)
  local info = types[key]
  local self = { name = info.spelling or key, key = key, types = types, kind = info.kind }
  self.size, self.align = info.size, info.align
  self.lanes, self.columns, self.rows, self.lane_type = info.lanes, info.columns, info.rows, lane_type_of(types, key)
  self.members = info.members
  if info.kind == "array" then
    self.element, self.stride, self.length = Type.new(types, info.element), info.stride, info.length
  elseif info.fields then
    self.fields = {}
    for index, field in ipairs(info.fields) do
      local size = shapes.of(types, field.type, field.format).size
      local spelling = types[field.type].spelling or field.type
      self.fields[index] =
        { name = field.name, type = spelling, offset = field.offset, size = size, format = field.format }
    end
  end
  return setmetatable(self, Type)
end

---@return string
function Type:__tostring()
  return self.name
end

---@param left any
---@param right any
---@return string
function Type.__concat(left, right)
  return tostring(left) .. tostring(right)
end

---@param value any
---@return boolean
function Type.is(value)
  return getmetatable(value) == Type
end

---@param self shadelua.Type
---@return shadelua.Shape
local function shape_of(self)
  if not self.size then
    arguments.refuse(("`%s` is a handle, which has no bytes"):format(self.name))
  end
  return shapes.of(self.types, self.key)
end

---@param self any
---@param method string
local function check_self(self, method)
  if not Type.is(self) then
    arguments.refuse(("`%s` is a method of a type"):format(method), ("write `type:%s(...)`"):format(method))
  end
end

---The type of a runtime array of this one.
---@return shadelua.Type
function Type:array()
  check_self(self, "array")
  local name = "[]" .. self.key
  if shape_of(self).is_unsized then
    arguments.refuse(("there can be no array of `%s`, which has no fixed size"):format(self.name))
  end
  local stride = (self.size + self.align - 1) // self.align * self.align
  self.types[name] = self.types[name]
    or { kind = "array", element = self.key, stride = stride, length = 0, size = 0, align = self.align }
  return Type.new(self.types, name)
end

---The type of one of a record's fields.
---@param name string
---@return shadelua.Type
function Type:field(name)
  check_self(self, "field")
  local names = {}
  for index, field in ipairs(self.types[self.key].fields or {}) do
    if field.name == name then
      return Type.new(self.types, field.type)
    end
    names[index] = field.name
  end
  local message = ("`%s` has no field `%s`"):format(self.name, name)
  return arguments.refuse(message, arguments.suggest(name, names, "fields")) --[[@as shadelua.Type]]
end

---Padding is zero, and so is a field that is left out, unless it has a `default`.
---@param value any
---@return string bytes
function Type:pack(value)
  check_self(self, "pack")
  local bytes, fault = shape_of(self).pack(value)
  if not bytes then
    ---@cast fault shadelua.PackFault
    local part = fault.path == "" and "the value" or ("`%s`"):format((fault.path:gsub("^%.", "")))
    arguments.refuse(("cannot pack a `%s`: %s %s"):format(self.name, part, fault.problem), fault.hint)
  end
  return bytes --[[@as string]]
end

---A runtime array takes all the whole elements up to the end of the bytes.
---@param bytes string
---@param offset? integer where the value starts, from 0
---@return any
function Type:unpack(bytes, offset)
  check_self(self, "unpack")
  arguments.expect(bytes, "string", "the bytes to unpack")
  local shape = shape_of(self)
  offset = offset or 0
  if math.type(offset) ~= "integer" or offset < 0 or offset > #bytes then
    arguments.refuse(("the offset must be an integer from 0 to %d, not %s"):format(#bytes, arguments.describe(offset)))
  elseif #bytes - offset < self.size then
    arguments.refuse(("cannot unpack a `%s`, of %d bytes, from %d"):format(self.name, self.size, #bytes - offset))
  end
  return shape.unpack(bytes, offset)
end

Type.__index = { array = Type.array, field = Type.field, pack = Type.pack, unpack = Type.unpack }

return Type
