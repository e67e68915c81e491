-- Shade's statements and functions.
local printer = require "shadelua.printer"
local tree = require "shadelua.targets.shade.tree"

local base = printer.base

---@class shadelua.shade.Printer
local Shade = {}

function Shade:temporary()
  return self.namer:scoped("tmp")
end

---@param p shadelua.shade.Printer
---@param keyword "val"|"var"
---@param name string
---@param value shadelua.ir.Node
---@return string
local function declare(p, keyword, name, value)
  if keyword == "var" and value.zero and not value.name and value.type.kind ~= "scalar" then
    return ("var %s: %s"):format(name, p:type(value.type))
  end
  local stated = p:needs_type(value) and ": " .. p:type(value.type) or ""
  return ("%s %s%s = %s"):format(keyword, name, stated, p:item(value))
end

function Shade:let(node, name, text)
  self.names[node] = nil
  local stated = self:needs_type(node) and ": " .. self:type(node.type) or ""
  self.names[node] = name
  return ("val %s%s = %s"):format(name, stated, text)
end

---@param node shadelua.shade.Node
function Shade:variable(node, name)
  return declare(self, node.is_fixed and "val" or "var", name, node[1])
end

---What to say of a store that brings a position into Shade's clip space, which the author did not write.
---@param p shadelua.shade.Printer
---@param store shadelua.shade.Node
---@return string?
local function clip_remark(p, store)
  local position = store[1].op == "element" and store[1][1].built_in == "position" and p.names[store[1][1]]
  local text = position and p:assignment(store):gsub(position, "p")
  return text == "p.y = -p.y" and "// Shade's clip space has y up."
    or text == "p.z = (p.z + p.w) * 0.5" and "// Shade's clip space has z from 0 to 1."
    or nil
end

-- A value that is dropped is there so that the stage reaches what its source did, and Shade wants a name for it.
---@param node shadelua.shade.Node
function Shade:statement(node)
  if node.unused and not node.name and node.op ~= "call" and not node.op:find("^atomic_") then
    local global = node.op == "load" and tree.root(node[1])
    if global and global.location and self.is_parameter[global] then
      return
    end
    node.name = "unused"
  end
  local remark = node.op == "store" and clip_remark(self, node)
  if remark then
    self:mark(node)
    self:line(remark)
  end
  base.statement(self, node)
end

function Shade:spell(node)
  return self.spellers[node.op](self, node)
end

function Shade:block(block, first, last)
  local scope = self.namer:enter()
  for index = first or 1, last or #block do
    self:statement(block[index] --[[@as shadelua.shade.Node]])
  end
  self.namer:leave(scope)
end

---@param p shadelua.shade.Printer
---@param range { counter: shadelua.shade.Node, bound: shadelua.shade.Node }
---@return string
local function range_heading(p, range)
  local counter, bound = range.counter, range.bound
  local needs_type = p:needs_type(counter[1]) and p:needs_type(bound)
  local from, to = p:operand(counter[1], "<", false), p:operand(bound, "<", true)
  return ("for (%s%s in %s..%s)"):format(p:name(counter), needs_type and ": " .. p:type(counter.type) or "", from, to)
end

---@param loop shadelua.shade.Node
function Shade:loop(loop)
  if not loop.range then
    return base.loop(self, loop, loop.counter)
  end
  local scope = self.namer:enter()
  self:mark(loop)
  self:open(range_heading(self, loop.range))
  self:block(loop.body)
  self:close()
  self.namer:leave(scope)
end

function Shade:arm_heading(arm)
  local labels = {}
  for index, label in ipairs(arm.labels) do
    labels[index] = self:literal(label)
  end
  return arm.default and "default" or "case " .. table.concat(labels, ", ")
end

Shade.statements = {}

---@param p shadelua.shade.Printer
function Shade.statements.switch(p, node)
  p:mark(node)
  p:open("switch (" .. p:item(p:typed(node[1])) .. ")")
  for _, arm in ipairs(node.arms) do
    p:open(p:arm_heading(arm))
    p:block(arm.body)
    p:close()
  end
  p:close()
end

---The type of a parameter that leads to a place.
---@param type shadelua.ir.Type of what it holds
---@param is_written? boolean
---@return string
function Shade:pointer_type(type, is_written)
  local const = is_written and "" or "const "
  return type.length == 0 and "[]" .. const .. self:type(type.element) or "*" .. const .. self:type(type)
end

function Shade:parameter(node, name)
  local is_written = node.pointer and (node.access.write or node.access.atomic)
  return name .. ": " .. (node.pointer and self:pointer_type(node.type, is_written) or self:type(node.type))
end

function Shade:signature(name, parameters, result)
  local heading = ("fun %s(%s)"):format(name, table.concat(parameters, ", "))
  return result.kind == "void" and heading or heading .. " " .. self:type(result)
end

---Prints a function with its braces.
---@param heading string
---@param body shadelua.ir.Block
---@param result shadelua.ir.Type
function Shade:function_with(heading, body, result)
  local is_void, last = result.kind == "void", body[#body]
  self:open(heading)
  self:keep_open()
  self:block(body, 1, is_void and last and last.op == "return" and #body - 1 or #body)
  if not (is_void or tree.ends(body)) then
    self:line("return " .. self:item(self:zero_constant(result)) .. ";")
  end
  self:close()
end

function Shade:define(definition)
  local instruction = definition.instruction
  self:mark(definition)
  if instruction then
    self:line(('#[op("%s", "%s", "%s")]'):format(instruction.family, instruction.set, instruction.name))
  end
  local heading = self:signature(self.names[definition], self:parameters(definition), definition.result)
  heading = definition.exported and "pub " .. heading or heading
  if definition.body then
    self:function_with(heading, definition.body, definition.result)
  else
    self:line(heading .. ";")
  end
end

return Shade
