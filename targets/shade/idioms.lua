-- Finds the expressions that a compiler spells out a column or a lane at a time, and says them whole again.
local tree = require "shadelua.targets.shade.tree"

local OF_MATRICES = { add = "matrix_add", subtract = "matrix_subtract" }

---One operand of each node, if all are the same operation and none is a statement.
---@param nodes shadelua.shade.Node[]
---@param position integer
---@return shadelua.shade.Node[]?
local function operands_at(nodes, position)
  local operands = {}
  for index, node in ipairs(nodes) do
    if node.op ~= nodes[1].op or node.stands or node.lanes ~= nodes[1].lanes then
      return nil
    end
    operands[index] = node[position]
  end
  return operands
end

---The matrix that has these columns first, if it can be said without them.
---@param columns shadelua.shade.Node[]?
---@return shadelua.shade.Node?
local function matrix_with(columns)
  local op = columns and columns[1].op
  local firsts = columns and (op == "extract" or OF_MATRICES[op]) and operands_at(columns, 1)
  if not (columns and firsts) then
    return nil
  elseif OF_MATRICES[op] then
    local left, right = matrix_with(firsts), matrix_with(operands_at(columns, 2))
    return left and right and left.type == right.type and { op = OF_MATRICES[op], type = left.type, left, right } or nil
  end
  for index, column in ipairs(columns) do
    if column.index ~= index - 1 or not tree.same(column[1], firsts[1]) then
      return nil
    end
  end
  return firsts[1].type.kind == "matrix" and firsts[1] or nil
end

---@param node shadelua.shade.Node
---@param op string
---@param operands shadelua.shade.Node[]
local function become(node, op, operands)
  node.op = op
  for index = 1, #node do
    node[index] = operands[index]
  end
  tree.each_operand(node, function(operand)
    operand.may_move = true
  end)
end

---`f32x3x3(m[0].xyz, m[1].xyz, m[2].xyz)` is `f32x3x3(m)`, and a matrix of sums is a sum of matrices.
---@param node shadelua.shade.Node
local function join_columns(node)
  local is_cut = node[1].op == "swizzle" and node[1].lanes == ("xyzw"):sub(1, node.type.rows)
  local matrix = matrix_with(is_cut and operands_at(node, 1) or node)
  if matrix and matrix.type ~= node.type then
    become(node, "construct", { matrix })
  elseif matrix then
    become(node, "copy", { matrix })
  end
end

---`f32x4(t, t, t, 1)` is `f32x4(f32x3(t), 1)`.
---@param node shadelua.shade.Node
---@param lanes shadelua.ir.Type[] the vectors of its scalar
local function join_lanes(node, lanes)
  local first, count = node[1], 1
  while node[count + 1] == first do
    count = count + 1
  end
  if count > 1 and node[count + 1] and first.stands and not first.name and first.type.kind == "scalar" then
    local splat = { op = "splat", type = lanes[count], first }
    become(node, "construct", { splat, table.unpack(node, count + 1) })
  end
end

---@param body shadelua.ir.Block
---@param module shadelua.ir.Module
return function(body, module)
  local function join(node)
    if node.op == "construct" and node.type.kind == "matrix" then
      join_columns(node)
    elseif node.op == "construct" and node.type.kind == "vector" then
      join_lanes(node, module.lanes[node.type.scalar])
    end
  end
  local function join_operand(operand)
    if operand.op == "construct" and not operand.stands then
      join(operand)
    end
  end
  tree.each_statement(body, function(statement)
    tree.each_operand(statement, join_operand)
    join(statement)
  end)
end
