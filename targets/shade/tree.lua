-- Questions about the statements and expressions of `program:tables()`.
local breaks = require("shadelua.printer.blocks").breaks
local tree = {}

---@class shadelua.shade.Node: shadelua.ir.Node
---@field [integer] shadelua.shade.Node
---@field stands? true it is a statement, so a mention of it is only its name
---@field may_move? true a temporary that was one only because it was mentioned more than once
---@field is_fixed? true a `var` that nothing changes
---@field range? { counter: shadelua.shade.Node, bound: shadelua.shade.Node } a loop that is `for (i in a..b)`
---@field counter? shadelua.shade.Node the `var` that the heading of any other loop declares
---@field role? string of a global
---@field built_in? string likewise

local NONE = {}

---@param statement shadelua.ir.Node
---@return shadelua.ir.Block[]
function tree.blocks_of(statement)
  if not statement.arms then
    return statement.body and { statement.body, statement.otherwise or statement.step } or NONE
  end
  local blocks = {}
  for index, arm in ipairs(statement.arms) do
    blocks[index] = arm.body
  end
  return blocks
end

---Calls `visit` on each statement, and then on those inside it.
---@param block shadelua.ir.Block
---@param visit fun(statement: shadelua.shade.Node)
function tree.each_statement(block, visit)
  for index = 1, #block do
    local statement = block[index] --[[@as shadelua.shade.Node]]
    visit(statement)
    if statement.body or statement.arms then
      for _, inner in ipairs(tree.blocks_of(statement)) do
        tree.each_statement(inner, visit)
      end
    end
  end
end

---Calls `visit` on all that a node spells, innermost first.
---@param node shadelua.shade.Node
---@param visit fun(operand: shadelua.shade.Node, user: shadelua.shade.Node, index: integer)
local function each_operand(node, visit)
  for index = 1, #node do
    local operand = node[index]
    if operand[1] and not operand.stands and operand.op ~= "constant" then
      each_operand(operand, visit)
    end
    visit(operand, node, index)
  end
end

tree.each_operand = each_operand

---@param node shadelua.shade.Node
---@param wanted fun(operand: shadelua.shade.Node): any
---@return boolean
function tree.holds(node, wanted)
  if wanted(node) then
    return true
  end
  for index = 1, (node.stands or node.op == "constant") and 0 or #node do
    if tree.holds(node[index], wanted) then
      return true
    end
  end
  return false
end

---@param callee shadelua.ir.Function
---@return boolean
local function has_effects(callee)
  for _, global in ipairs(callee.globals) do
    if callee.access[global].write or callee.access[global].atomic then
      return true
    end
  end
  for _, parameter in ipairs(callee.parameters) do
    if parameter.access and (parameter.access.write or parameter.access.atomic) then
      return true
    end
  end
  return (callee.discard or callee.barrier or callee.instruction) ~= nil
end

---Whether an expression calls a function that has an effect, which is the only way for it to have one.
---@param node shadelua.shade.Node
---@return boolean
function tree.makes_call(node)
  return tree.holds(node, function(part)
    return part.op == "call" and not part.stands and has_effects(part.callee)
  end)
end

---Whether a statement does more than work out its value.
---@param statement shadelua.shade.Node
---@return boolean
function tree.has_effect(statement)
  for _, operand in ipairs(statement) do
    if tree.makes_call(operand) then
      return true
    end
  end
  return statement.op:find("^atomic_") ~= nil or statement.op == "call" and has_effects(statement.callee)
end

---Whether a place is the same whenever it is looked for.
---@param place shadelua.shade.Node
---@return boolean
function tree.is_settled(place)
  return not tree.holds(place, function(part)
    return not part.stands and (part.op == "load" or part.op == "call")
  end)
end

local LEAVES = { global = true, parameter = true, call = true }

---Whether two operands of one statement are the same place, or have the same value.
---@param a shadelua.shade.Node
---@param b shadelua.shade.Node
---@return boolean
function tree.same(a, b)
  if a == b then
    return true
  elseif a.op ~= b.op or a.stands or b.stands or LEAVES[a.op] or a.type ~= b.type or #a ~= #b then
    return false
  end
  for index = 1, #a do
    if not tree.same(a[index], b[index]) then
      return false
    end
  end
  return a.value == b.value and a.zero == b.zero and a.index == b.index and a.lanes == b.lanes
end

local PARTS = { field = true, element = true, descriptor = true, swizzle = true }

---@param place shadelua.shade.Node
---@return any variable the `var`, global or parameter that it is part of
function tree.root(place)
  while PARTS[place.op] do
    place = place[1]
  end
  return place
end

---@param block shadelua.ir.Block
---@return table<shadelua.ir.Node, integer> writes by variable: the stores, and the calls that may store
function tree.count_writes(block)
  local writes = {}
  local function note(place)
    local root = tree.root(place)
    writes[root] = (writes[root] or 0) + 1
  end
  local function note_arguments(call)
    for index, parameter in ipairs(call.callee.parameters) do
      if parameter.pointer and (parameter.access.write or parameter.access.atomic) then
        note(call[index])
      end
    end
  end
  local function look_at_operand(node)
    if node.callee and not node.stands then
      note_arguments(node)
    end
  end
  tree.each_statement(block, function(statement)
    if statement.callee then
      note_arguments(statement)
    elseif statement.op == "store" or statement.op:find("^atomic_") then
      note(statement[1])
    end
    each_operand(statement, look_at_operand)
  end)
  return writes
end

---@param block shadelua.ir.Block
---@return table<shadelua.ir.Node, integer> mentions
function tree.count_mentions(block)
  local mentions = {}
  local function count(operand)
    mentions[operand] = (mentions[operand] or 0) + 1
  end
  tree.each_statement(block, function(statement)
    tree.each_operand(statement, count)
  end)
  return mentions
end

---Whether the checker can see that no path runs off the end of a block.
---@param block shadelua.ir.Block
---@return boolean
function tree.ends(block)
  local last = block[#block] --[[@as shadelua.shade.Node?]]
  if not last then
    return false
  elseif last.op == "if" then
    return tree.ends(last.body) and tree.ends(last.otherwise)
  elseif last.op == "loop" then
    return not last.range and not breaks(last.body)
  elseif last.op ~= "switch" then
    return last.op == "return" or last.op == "discard" or last.op == "continue"
  end
  local has_default = false
  for _, arm in ipairs(last.arms) do
    if breaks(arm.body) or not tree.ends(arm.body) then
      return false
    end
    has_default = has_default or arm.default == true
  end
  return has_default
end

return tree
