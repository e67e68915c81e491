-- Puts back together the statements that the IR took apart, and makes a `val` of each variable that never changes.
local join_expressions = require "shadelua.targets.shade.idioms"
local loops = require "shadelua.targets.shade.loops"
local pass_directly = require "shadelua.targets.shade.copies"
local tree = require "shadelua.targets.shade.tree"

---@alias shadelua.shade.Mentions table<shadelua.ir.Node, integer>

local LANES = "xyzw"

---@param node shadelua.shade.Node?
---@return boolean
local function is_temporary(node)
  return node ~= nil and not node.name and node.op ~= "var" and node.type.kind ~= "void"
end

---If a statement is `vector.lane = value.part`, those four.
---@param store shadelua.shade.Node?
---@return shadelua.shade.Node? vector
---@return integer lane
---@return shadelua.shade.Node value
---@return integer part
local function lane_store(store)
  if store and store.op == "store" and store[1].op == "element" and store[1][1].type.kind == "vector" then
    local lane, part = store[1][2].value, store[2]
    if lane and part.op == "extract" and not part.stands and part[1].type.kind == "vector" then
      return store[1][1], lane, part[1], part.index
    end
  end
  return nil, 0, store --[[@as any]], 0
end

---`v.x = t.x; v.y = t.y;` becomes `v.xy = t;`.
---@param block shadelua.shade.Node[]
---@param at integer
---@param mentions shadelua.shade.Mentions
---@param module shadelua.ir.Module
---@return shadelua.shade.Node? store
---@return integer? count of the statements that it replaces
local function join_lanes(block, at, mentions, module)
  local vector, _, value = lane_store(block[at])
  if not vector then
    return nil
  end
  local root, lanes, parts = tree.root(vector), "", ""
  local function reads_root(node)
    return node == root or node.pointer or node.op == "global" and (root.pointer or node.role == "storage")
  end
  local function is_stale(part)
    return part.op == "load" and not part.stands and tree.holds(part, reads_root)
  end
  -- Each store must leave alone what the next one reads.
  if tree.holds(value, is_stale) or tree.holds(vector, is_stale) then
    return nil
  end
  while true do
    local next_vector, lane, next_value, part = lane_store(block[at + #lanes])
    local letter = LANES:sub(lane + 1, lane + 1)
    if not (next_vector and tree.same(vector, next_vector) and tree.same(value, next_value)) or lanes:find(letter) then
      break
    end
    lanes, parts = lanes .. letter, parts .. LANES:sub(part + 1, part + 1)
  end
  if #lanes < 2 then
    return nil
  end
  mentions[value] = (mentions[value] or #lanes) - #lanes + 1
  value.may_move = true
  local store, type = block[at], module.lanes[value.type.scalar][#lanes]
  local place = { op = "swizzle", type = type, lanes = lanes, vector }
  local picked = { op = "swizzle", type = type, lanes = parts, value }
  store[1], store[2] = place, parts == LANES:sub(1, value.type.lanes) and value or picked
  return store, #lanes
end

local LAZY = { conditional = true, logical_and = true, logical_or = true }

---Whether a node always evaluates another.
---@param node shadelua.shade.Node
---@param wanted shadelua.shade.Node
---@return boolean
local function evaluates(node, wanted)
  for index = 1, LAZY[node.op] and 1 or #node do
    if node[index] == wanted or not node[index].stands and evaluates(node[index], wanted) then
      return true
    end
  end
  return false
end

---A temporary that only the next statement uses moves into it, if that keeps the order of their effects.
---@param previous shadelua.shade.Node?
---@param statement shadelua.shade.Node
---@param mentions shadelua.shade.Mentions
---@return boolean
local function absorb_temporary(previous, statement, mentions)
  if not (previous and is_temporary(previous) and mentions[previous] == 1) then
    return false
  end
  local op = statement.op
  local is_whole_value = (op == "var" or op == "return") and statement[1] == previous
    or op == "store" and statement[2] == previous and tree.is_settled(statement[1])
  local is_free = previous.may_move and not tree.has_effect(previous) and not tree.has_effect(statement)
  if is_whole_value or is_free and evaluates(statement, previous) then
    previous.stands = nil
  end
  return not previous.stands
end

---`var x: T; x = e;` becomes `var x = e;`.
---@param previous shadelua.shade.Node?
---@param statement shadelua.shade.Node
---@return boolean
local function absorb_assignment(previous, statement)
  local function is_previous(part)
    return part == previous
  end
  if not (previous and previous.op == "var" and previous[1].zero and statement.op == "store") then
    return false
  elseif statement[1] ~= previous or tree.holds(statement[2], is_previous) then
    return false
  end
  previous[1], previous.file, previous.line = statement[2], statement.file, statement.line
  return true
end

---A `discard` ends a path by itself.
---@param previous shadelua.shade.Node?
---@param statement shadelua.shade.Node
---@return boolean
local function is_needless(previous, statement)
  if statement.op == "return" then
    return previous ~= nil and previous.op == "discard" and (not statement[1] or statement[1].zero == true)
  end
  return statement.op == "unreachable"
end

---@param block shadelua.shade.Node[]
---@param mentions shadelua.shade.Mentions
---@param module shadelua.ir.Module
local function join_statements(block, mentions, module)
  pass_directly(block, mentions)
  local kept, at = {}, 1
  while block[at] do
    local joined, count = join_lanes(block, at, mentions, module)
    local statement = joined or block[at]
    at = at + (count or 1)
    for _, inner in ipairs(tree.blocks_of(statement)) do
      join_statements(inner, mentions, module)
    end
    for _, arm in ipairs(statement.arms or {}) do
      if arm.body[1] and arm.body[#arm.body].op == "break" then
        arm.body[#arm.body] = nil
      end
    end
    while absorb_temporary(kept[#kept], statement, mentions) do
      kept[#kept] = nil
    end
    if not (absorb_assignment(kept[#kept], statement) or is_needless(kept[#kept], statement)) then
      kept[#kept + 1] = statement
    end
  end
  for index = 1, #block do
    block[index] = kept[index]
  end
end

---@param definition shadelua.ir.Function
---@param module shadelua.ir.Module
return function(definition, module)
  local body = definition.body or {}
  tree.each_statement(body, function(statement)
    statement.stands = true
  end)
  join_expressions(body, module)
  local mentions = tree.count_mentions(body)
  for node, count in pairs(mentions) do
    if node.op == "constant" and node.type.kind == "array" and node[1] and count > 1 then
      node.name = node.name or "TABLE"
    end
  end
  join_statements(body, mentions, module)
  local writes = tree.count_writes(body)
  tree.each_statement(body, function(statement)
    statement.is_fixed = statement.op == "var" and not writes[statement] or nil
  end)
  loops.shape(body, tree.count_mentions(body))
end
