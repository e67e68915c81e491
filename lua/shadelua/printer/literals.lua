-- Constants, exact to the bit. No float is formatted here, so the locale cannot matter.

---@class shadelua.Printer
local Printer = {}

local SMALLEST_NORMAL = { f16 = 2.0 ^ -14, f32 = 2.0 ^ -126, f64 = 2.0 ^ -1022 }

-- Their shortest digits lie above the largest float, and some compilers check the range before they round.
local LARGEST = { ["3.4028235e38"] = "3.4028234e38", ["-3.4028235e38"] = "-3.4028234e38" }

---A node for a scalar constant that is not a float.
---@param scalar string
---@param value integer|boolean
---@return shadelua.ir.Node
function Printer:scalar_constant(scalar, value)
  return { op = "constant", type = self:lanes(scalar, 1), value = value, zero = value == 0 or not value or nil }
end

---A node for the zero of any data type.
---@param type shadelua.ir.Type
---@return shadelua.ir.Node
function Printer:zero_constant(type)
  local constant = { op = "constant", type = type, zero = true }
  if type.kind == "vector" or type.kind == "matrix" then
    for index = 1, type.lanes or type.columns do
      constant[index] = self:zero_constant(type.element)
    end
  elseif type.class == "float" then
    constant.value, constant.text = 0.0, "0.0"
  elseif type.class then
    constant.value = type.class ~= "bool" and 0
  end
  return constant
end

---Whether a float is safer written as its bits: infinities and NaNs have no digits, and subnormals may be flushed.
---@param constant shadelua.ir.Node
---@return boolean
function Printer:needs_bits(constant)
  local value, smallest = constant.value, SMALLEST_NORMAL[constant.type.scalar]
  return not constant.text or (value < smallest and value > -smallest and value ~= 0)
end

---@param constant shadelua.ir.Node a float for which `needs_bits` is true
---@return string text
---@return string? operator
function Printer:from_bits(constant)
  local type = constant.type
  local operand
  if type.scalar == "f16" then
    operand = { op = "constant", type = self:lanes("f32", 1), value = constant.value, text = constant.text }
  elseif type.scalar == "f32" then
    operand = self:scalar_constant("u32", (("I4"):unpack(("f"):pack(constant.value))))
  else
    local low, high = ("<I4I4"):unpack(("<d"):pack(constant.value))
    operand = { op = "constant", type = self:lanes("u32", 2) }
    operand[1], operand[2] = self:scalar_constant("u32", low), self:scalar_constant("u32", high)
  end
  local cast = { op = type.scalar == "f16" and "convert" or "bitcast", type = type, operand }
  return self:expression(cast)
end

---Whether a number reads better in hexadecimal.
---@param value integer
---@return boolean
local function is_mask(value)
  return value >= 0xFFFF and (value & 0xFFFF == 0 or not ("%X"):format(value):find("[^0F]", 2))
end

---A scalar constant.
---@param constant shadelua.ir.Node
---@return string text
---@return string? operator
function Printer:literal(constant)
  local type, value = constant.type, constant.value
  local class, suffix = type.class, self.suffixes[type.scalar] or ""
  if type.bits ~= 32 then
    self:type(type)
  end
  if class == "float" then
    if self:needs_bits(constant) then
      return self:from_bits(constant)
    end
    local text = constant.text --[[@as string]]
    return (LARGEST[text] or text) .. suffix, (value < 0 or text == "-0.0") and "unary" or nil
  elseif class == "bool" then
    return tostring(value)
  elseif class == "uint" then
    return ((value < 0 or is_mask(value)) and "0x%X%s" or "%d%s"):format(value, suffix)
  elseif value == -1 << (type.bits - 1) then
    -- Its digits alone would be out of range.
    return ("%d%s - 1%s"):format(value + 1, suffix, suffix), "-"
  end
  return value .. suffix, value < 0 and "unary" or nil
end

---A vector constant's lane, if all are the same.
---@param constant shadelua.ir.Node
---@return shadelua.ir.Node?
function Printer:only_lane(constant)
  local first = constant[1]
  local value, zero = first.value, first.zero
  for index = 2, #constant do
    if constant[index].value ~= value or constant[index].zero ~= zero then
      return nil
    end
  end
  return first
end

---An array or a record of zeros.
---@param type shadelua.ir.Type
---@return string
function Printer:zero(type)
  local parts, spelled = {}, {}
  for index, part in ipairs(self:parts(type)) do
    spelled[part] = spelled[part] or self:initializer(self:zero_constant(part))
    parts[index] = spelled[part]
  end
  return self:construct(type, parts)
end

---Any constant, spelled in full.
---@param constant shadelua.ir.Node
---@return string text
---@return string? operator
function Printer:initializer(constant)
  if constant.value ~= nil then
    return self:literal(constant)
  end
  local type = constant.type
  if not constant[1] then
    return self:zero(type)
  elseif type.kind == "vector" and self:only_lane(constant) then
    return self:splat(type, (self:initializer(constant[1])))
  end
  local parts = {}
  for index = 1, #constant do
    parts[index] = self:initializer(constant[index])
  end
  return self:construct(type, parts)
end

---Declares a constant before the functions.
---@param constant shadelua.ir.Node
---@param name string
function Printer:declare_constant(constant, name)
  self:declare(("const %s = %s;"):format(self:declaration(constant.type, name), self:initializer(constant)))
end

---Whether to declare a constant once, under a name, and not spell it at each use.
---@param constant shadelua.ir.Node
---@return boolean
function Printer:is_declared_apart(constant)
  return constant[1] ~= nil and constant.type.kind == "array"
end

---A constant in an expression.
---@param constant shadelua.ir.Node
---@return string text
---@return string? operator
function Printer:constant(constant)
  if constant.value ~= nil then
    return self:literal(constant)
  elseif not self:is_declared_apart(constant) then
    return self:initializer(constant)
  end
  local name = self.namer:global(constant.name or "table")
  self:declare_constant(constant, name)
  self.names[constant] = name
  return name
end

return Printer
