-- Types, and the declarations of records.
local capabilities = require "shadelua.printer.capabilities"

---@class shadelua.Printer
local Printer = {}

---@param type shadelua.ir.Type
---@return string
function Printer:vector_type(type)
  return self:type(type.element) .. type.lanes
end

---@param type shadelua.ir.Type
---@return string
function Printer:matrix_type(type)
  return ("%s%dx%d"):format(self:type(type.element.element), type.columns, type.rows)
end

---As in a constructor or a result: `float[4][2]`.
---@param type shadelua.ir.Type
---@return string
function Printer:array_type(type)
  return (self:declaration(type, ""):gsub(" %[", "[", 1))
end

---@param type shadelua.ir.Type
---@return string
function Printer:handle_type(type)
  return self:unsupported(type.name, ("`%s`"):format(type.name))
end

---@param type shadelua.ir.Type
---@param name string
---@return string
function Printer:declaration(type, name)
  while type.kind == "array" do
    name = ("%s[%s]"):format(name, type.length > 0 and type.length or "")
    type = type.element
  end
  return self:type(type) .. " " .. name
end

---Names a record's fields, in `self.names`, without declaring it.
---@param type shadelua.ir.Type
function Printer:name_fields(type)
  local taken = setmetatable({}, { __index = self.type_names })
  for _, field in ipairs(type.fields) do
    self.names[field] = self.namer:unique(field.name, taken)
  end
end

---A line of a record's declaration.
---@param field shadelua.ir.Field
---@return string
function Printer:field(field)
  return self:declaration(field.type, self.names[field]) .. ";"
end

---The lines between a record's braces.
---@param type shadelua.ir.Type
---@return string[]
function Printer:fields(type)
  local lines = {}
  for index, field in ipairs(type.fields) do
    lines[index] = self:field(field)
  end
  return lines
end

---Declares a record, which happens when it is first mentioned, and returns its name.
---@param type shadelua.ir.Type
---@return string
function Printer:record_type(type)
  self:declare(self:braced("struct " .. self.names[type], self:fields(type)) .. ";")
  return self.names[type]
end

---@param type shadelua.ir.Type
---@return string
function Printer:scalar_type(type)
  self:need_scalar(type.scalar)
  local scalar = type.scalar
  return self.scalars[scalar] or self:unsupported(capabilities.of_scalar[scalar], ("`%s`"):format(scalar))
end

---@param type shadelua.ir.Type
---@return string
function Printer:enum_type(type)
  return self:type(type.element)
end

local METHODS = {
  scalar = "scalar_type",
  vector = "vector_type",
  matrix = "matrix_type",
  array = "array_type",
  record = "record_type",
  enum = "enum_type",
}

---How the output spells a type. Each of the methods above is asked once for a type.
---@param type shadelua.ir.Type
---@return string
function Printer:type(type)
  local text = self.spelled_types[type]
  if not text then
    text = type.kind == "void" and "void" or self[METHODS[type.kind] or "handle_type"](self, type)
    self.spelled_types[type] = text
  end
  return text
end

---The scalar or vector type with those lanes.
---@param scalar string such as "u32"
---@param lanes integer
---@return shadelua.ir.Type
function Printer:lanes(scalar, lanes)
  return self.module.lanes[scalar][lanes]
end

---The type of each field, element, column or lane.
---@param type shadelua.ir.Type
---@return shadelua.ir.Type[]
function Printer:parts(type)
  local parts = {}
  for index = 1, type.length or type.columns or type.lanes or #type.fields do
    parts[index] = type.element or type.fields[index].type
  end
  return parts
end

return Printer
