-- Expressions. Each is spelled as its text and its outermost operator, which decides whether it needs brackets: nil
-- for a name, a call or a selection; "unary"; a binary operator's symbol; or "?" for anything looser.
local lists = require "shadelua.lists"

---@class shadelua.Printer
local Printer = {}

-- For each operator, those that may stand bare on its left and on its right. It is WGSL's rule, which every C-like
-- language reads the same way, and which asks for brackets just where a reader of C wants them.
local BARE = {}
for symbols, sides in pairs {
  ["* / %"] = { "* / %", "" },
  ["+ -"] = { "* / % + -", "* / %" },
  ["<< >>"] = { "", "" },
  ["< <= > >= == !="] = { "* / % + - << >>", "* / % + - << >>" },
  ["&"] = { "&", "" },
  ["|"] = { "|", "" },
  ["^"] = { "^", "" },
  ["&&"] = { "< <= > >= == != &&", "< <= > >= == !=" },
  ["||"] = { "< <= > >= == != ||", "< <= > >= == !=" },
  ["?"] = { "< <= > >= == != && ||", "* / % + - << >> & | ^ < <= > >= == != && ||" },
} do
  for symbol in symbols:gmatch("%S+") do
    BARE[symbol] = { [false] = lists.set_of("unary " .. sides[1]), [true] = lists.set_of("unary " .. sides[2]) }
  end
end

---@param outer string a binary operator, or "?"
---@param inner string the operator of one of its operands
---@param is_right boolean
---@return boolean
function Printer:needs_brackets(outer, inner, is_right)
  local bare = BARE[outer]
  return not (bare and bare[is_right][inner])
end

---A value or a place.
---@param node shadelua.ir.Node
---@return string text
---@return string? operator
function Printer:expression(node)
  local name = self.names[node]
  if name then
    return name
  end
  return self:spell(node)
end

---What a node computes, even if it has a name.
---@param node shadelua.ir.Node
---@return string text
---@return string? operator
function Printer:spell(node)
  if node.too_wide then
    return self:unsupported_operation(node)
  end
  return self.spellers[node.op](self, node)
end

---An expression that a `.`, a `[` or a unary operator can be joined to.
---@param node shadelua.ir.Node
---@return string
function Printer:primary(node)
  local text, operator = self:expression(node)
  return operator and "(" .. text .. ")" or text
end

---An operand of the binary operator `outer`.
---@param node shadelua.ir.Node
---@param outer string
---@param is_right boolean
---@return string
function Printer:operand(node, outer, is_right)
  local text, operator = self:expression(node)
  return operator and self:needs_brackets(outer, operator, is_right) and "(" .. text .. ")" or text
end

---The scalar that fills a vector, or else the node itself.
---@param node shadelua.ir.Node
---@return shadelua.ir.Node
function Printer:unsplat(node)
  if node.type.kind ~= "vector" or self.names[node] then
    return node
  end
  return node.op == "splat" and node[1] or node.op == "constant" and self:only_lane(node) or node
end

---@param left shadelua.ir.Node
---@param symbol string
---@param right shadelua.ir.Node
---@return string text
---@return string operator
function Printer:infix(left, symbol, right)
  local type = left.type
  if type.kind == "vector" and type == right.type and self.takes_scalar[symbol] then
    local scalar = self:unsplat(right)
    left, right = scalar == right and self:unsplat(left) or left, scalar
  end
  return self:operand(left, symbol, false) .. " " .. symbol .. " " .. self:operand(right, symbol, true), symbol
end

---@param symbol string
---@param node shadelua.ir.Node
---@return string text
---@return string operator
function Printer:prefix(symbol, node)
  return symbol .. self:primary(node), "unary"
end

---@param condition shadelua.ir.Node
---@param if_true shadelua.ir.Node
---@param if_false shadelua.ir.Node
---@return string text
---@return string operator
function Printer:ternary(condition, if_true, if_false)
  local asked = self:operand(condition, "?", false)
  return ("%s ? %s : %s"):format(asked, self:operand(if_true, "?", true), self:operand(if_false, "?", true)), "?"
end

---An expression that stands between commas.
---@param node shadelua.ir.Node
---@return string
function Printer:item(node)
  return (self:expression(node))
end

---@param nodes shadelua.ir.Node[] or a node, for its operands
---@return string[]
function Printer:items(nodes)
  local texts = {}
  for index = 1, #nodes do
    texts[index] = self:item(nodes[index])
  end
  return texts
end

---The items, with their commas.
---@param nodes shadelua.ir.Node[] or a node, for its operands
---@return string
function Printer:list(nodes)
  local count = #nodes
  if count == 1 then
    return self:item(nodes[1])
  elseif count == 2 then
    return self:item(nodes[1]) .. ", " .. self:item(nodes[2])
  elseif count == 3 then
    return self:item(nodes[1]) .. ", " .. self:item(nodes[2]) .. ", " .. self:item(nodes[3])
  end
  return table.concat(self:items(nodes), ", ")
end

---@param name string
---@param nodes shadelua.ir.Node[] or a node, for its operands
---@return string
function Printer:apply(name, nodes)
  return name .. "(" .. self:list(nodes) .. ")"
end

---A vector, a matrix, an array or a record, from its parts.
---@param type shadelua.ir.Type
---@param parts string[]
---@return string text
---@return string? operator
function Printer:construct(type, parts)
  return self:type(type) .. "(" .. table.concat(parts, ", ") .. ")"
end

---A vector with one scalar in every lane.
---@param type shadelua.ir.Type
---@param scalar string
---@return string text
---@return string? operator
function Printer:splat(type, scalar)
  return self:type(type) .. "(" .. scalar .. ")"
end

---An element, a column or a lane.
---@param whole string
---@param type shadelua.ir.Type of the whole
---@param index string|integer code, or a number from 0
---@return string
function Printer:subscript(whole, type, index)
  if type.kind == "vector" and math.type(index) then
    return whole .. "." .. ("xyzw"):sub(index + 1, index + 1)
  end
  return whole .. "[" .. index .. "]"
end

---A field of a record.
---@param whole string
---@param _ shadelua.ir.Type of the whole
---@param field shadelua.ir.Field
---@return string
function Printer:member(whole, _, field)
  return whole .. "." .. self.names[field]
end

---What a call passes for one parameter.
---@param node shadelua.ir.Node
---@param _ shadelua.ir.Node the parameter
---@return string
function Printer:argument(node, _)
  return self:item(node)
end

---@param call shadelua.ir.Node
---@return string[]
function Printer:arguments(call)
  local texts, parameters = {}, call.callee.parameters
  for index = 1, #call do
    texts[index] = self:argument(call[index], parameters[index])
  end
  return texts
end

---The variable, global or parameter that a place or a handle is part of.
---@param node shadelua.ir.Node
---@return any node
function Printer:root(node)
  while node.op == "field" or node.op == "element" or node.op == "descriptor" do
    node = node[1]
  end
  return node
end

return Printer
