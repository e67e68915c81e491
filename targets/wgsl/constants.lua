-- WGSL works out whatever it can when it creates a shader or a pipeline, and refuses it all if that overflows, divides
-- by zero, indexes out of range or gives an infinity, even in code that never runs. So it is given nothing to work out:
-- a constant that could do harm passes through a function first, and so does every `override`.
local constants = {}

---@param p shadelua.Printer
---@param node shadelua.ir.Node
---@return boolean
local function is_constant(p, node)
  return node.op == "constant" or node.op == "copy" and not p.names[node] and is_constant(p, node[1])
end

---Whether it holds an infinity or a NaN, which no constant of WGSL can.
---@param constant shadelua.ir.Node
---@return boolean
function constants.has_non_finite(constant)
  if constant.type.class == "float" and constant.value then
    return not constant.text
  end
  for _, part in ipairs(constant) do
    if constants.has_non_finite(part) then
      return true
    end
  end
  return false
end

---Code for the same value, which WGSL cannot see into.
---@param p shadelua.Printer
---@param type shadelua.ir.Type
---@param text string
---@return string
function constants.hide(p, type, text)
  return ("%s(%s)"):format(p:helper("run_time_" .. type.name, type, { type }, "_a"), text)
end

---@param p shadelua.Printer
---@param node shadelua.ir.Node
---@param position integer
---@return shadelua.ir.Node
local function with_operand_hidden(p, node, position)
  local copy, operand = table.move(node, 1, #node, 1, {}), node[position]
  copy[position] = p:verbatim(constants.hide(p, operand.type, p:item(operand)), operand.type)
  return setmetatable(copy, { __index = node })
end

---A node's value, if that is known. Firefox looks through a `let` for one.
---@param node shadelua.ir.Node
---@return shadelua.ir.Node?
local function known(node)
  return node.op == "constant" and node or node.op == "copy" and known(node[1]) or nil
end

---Whether both are known, and a test holds of one of their lanes.
---@param test fun(a: number, b: number): boolean
---@param first? shadelua.ir.Node
---@param second? shadelua.ir.Node
---@return boolean
local function in_some_lane(test, first, second)
  if not (first and second) then
    return false
  end
  for lane = 1, first.type.lanes do
    if test((first[lane] or first).value --[[@as number]], (second[lane] or second).value --[[@as number]]) then
      return true
    end
  end
  return false
end

local function is_zero(a)
  return a == 0
end

local function is_not_less(a, b)
  return a >= b
end

local function divisor(node)
  local by = node.type.class ~= "float" and known(node[2]) or nil
  return in_some_lane(is_zero, by, by) and 2
end

local function index(node)
  local at, type = known(node[2]), node[1].type
  local length = at and (type.length or type.columns or type.lanes)
  return at ~= nil and (at.value < 0 or at.value >= length and length > 0) and 2
end

local function is_transposed(node)
  return node.op == "transpose" or (node.op == "copy" or node.op == "matrix_scale") and is_transposed(node[1])
end

-- The operations that WGSL refuses for some of their operands alone. Each gives the position of one at fault.
---@type table<string, fun(node: shadelua.ir.Node): integer|false>
local HARMFUL = {
  divide = divisor,
  remainder = divisor,
  index = index,
  element = index,
  -- WGSL allows this one, but Mesa crashes on it unless both matrices are square.
  product = function(node)
    return is_transposed(node[1]) and is_transposed(node[2]) and 2
  end,
  clamp = function(node)
    return in_some_lane(is_not_less, known(node[2]), known(node[3])) and 2
  end,
  smoothstep = function(node)
    return in_some_lane(is_not_less, known(node[1]), known(node[2])) and 1
  end,
}

-- Those that it never works out, or that only pass a constant on.
local HARMLESS = {}
for op in ([[constant copy ddx ddy fwidth subgroup_add subgroup_min subgroup_max subgroup_ballot
  subgroup_broadcast_first]]):gmatch("%S+") do
  HARMLESS[op] = true
end

---The node; or one like it, if WGSL would work any of it out.
---@param p shadelua.Printer
---@param node shadelua.ir.Node with operands
---@return shadelua.ir.Node
function constants.guard(p, node)
  local harmful = HARMFUL[node.op]
  local position = harmful and harmful(node)
  if position then
    return with_operand_hidden(p, node, position)
  end
  local first = node[1].op
  if first ~= "constant" and first ~= "copy" or HARMLESS[node.op] or node.callee and not node.callee.instruction then
    return node
  end
  for operand = 1, #node do
    if not is_constant(p, node[operand]) then
      return node
    end
  end
  return with_operand_hidden(p, node, 1)
end

return constants
