-- WGSL as every browser takes it: no language extension is used, but for images that are read.
local breaks = require("shadelua.printer.blocks").breaks
local constants = require "shadelua.targets.wgsl.constants"
local printer = require "shadelua.printer"
local reserved = require "shadelua.targets.wgsl.reserved"
local resources = require "shadelua.targets.wgsl.resources"
local stages = require "shadelua.targets.wgsl.stages"
local textures = require "shadelua.targets.wgsl.textures"

local base = printer.base

---@class shadelua.WgslPrinter: shadelua.Printer
---@field pointers table<shadelua.ir.Node, string> the name of each pointer parameter
---@field fixed table<shadelua.ir.Global, string> the name of each global that a function reads through a `let`
---@field preamble table those `let`s of the current function, and their globals as keys
---@field barriers? string[] the lines that each `barrier` becomes
---@field ids table<integer, true> that overrides have taken
---@field nesting table<integer, integer> how deep Tint takes each open block to be
---@field declared_for table<shadelua.Binding, shadelua.ir.Global[]>
---@field sampled table<shadelua.ir.Node, true> the textures that a sampler reads
---@field unfiltered table<shadelua.ir.Node, true> the samplers that may not filter
---@field in_vertex_stage table<shadelua.ir.Function, true>
---@field in_helpers table<shadelua.ir.Global, true> those that more than an entry point's own code reaches
local Wgsl = printer.dialect({
  needed_passes = {
    "copy-arguments", "split-globals", "split-samplers", "split-varyings", "explicit-padding", "wrap-atomics",
    "use-stand-ins", "enclose-continues", "mark-wgsl-barriers",
  },
  reserved = reserved.words,
  scalars = { i32 = "i32", u32 = "u32", f32 = "f32", f16 = "f16" },
  suffixes = { f16 = "h" },
  takes_scalar = { ["%"] = true },
  line_directive = false,
  operations = require "shadelua.targets.wgsl.operations",
  statements = require "shadelua.targets.wgsl.statements",
  handle_type = textures.handle_type,
  entry_point = stages.entry_point,
}, printer.dialect { operations = textures.operations })

local LETTERS = { f32 = "f", f16 = "h", i32 = "i", u32 = "u" }
local EXTENSIONS = { Float16 = "f16", ClipDistance = "clip_distances" }
local LARGEST_ID = 65535

-- Tint's limits. To it a statement is one level of nesting and its block another, and each `else if` is one more.
local LARGEST_VALUE, DEEPEST_NESTING = 65536, 126

function Wgsl:begin()
  self.pointers, self.fixed, self.ids, self.nesting = {}, {}, {}, { [0] = -1 }
  self.declared_for, self.sampled, self.unfiltered = {}, {}, {}
  self.in_vertex_stage, self.in_helpers = {}, {}
  stages.survey(self)
end

function Wgsl:enable(capability)
  local name = capability:find("^GroupNonUniform") and "subgroups" or EXTENSIONS[capability]
  if name then
    self:directive(("enable %s;"):format(name))
  end
end

---Shade lets derivatives and subgroup operations stand where only some invocations run.
---@param kind "derivative"|"subgroup"
function Wgsl:allow_anywhere(kind)
  self:directive(("diagnostic(off, %s_uniformity);"):format(kind))
end

function Wgsl:header()
  resources.describe(self)
  return base.header(self)
end

function Wgsl:is_reserved(name)
  return base.is_reserved(self, name) or reserved.is_in_family(name)
end

-- Types.

function Wgsl:vector_type(type)
  return ("vec%d%s"):format(type.lanes, self:type(type.element) and LETTERS[type.scalar] or "<bool>")
end

function Wgsl:matrix_type(type)
  return ("mat%dx%d%s"):format(type.columns, type.rows, self:type(type.element) and LETTERS[type.scalar])
end

function Wgsl:array_type(type)
  return ("array<%s%s>"):format(self:type(type.element), type.length > 0 and ", " .. type.length or "")
end

function Wgsl:record_type(type)
  if type.wrapper == "atomic" then
    return ("atomic<%s>"):format(self:type(type.fields[1].type))
  end
  self:declare(self:braced("struct " .. self.names[type], self:fields(type)))
  return self.names[type]
end

function Wgsl:field(field)
  return self:declaration(field.type, self.names[field]) .. ","
end

function Wgsl:declaration(type, name)
  return name .. ": " .. self:type(type)
end

---@param type shadelua.ir.Type of a variable or a value that is not in a buffer
function Wgsl:check_size(type)
  if type.size > LARGEST_VALUE then
    local subject = ("a `%s` of %d bytes outside a buffer"):format(type.name, type.size)
    self:unsupported("large-value", subject, nil, ("the most is %d; keep it in a storage buffer"):format(LARGEST_VALUE))
  end
end

-- Constants and expressions.

function Wgsl:needs_bits(constant)
  return not constant.text
end

-- A literal is read as a 64-bit float first. This is the one f32 whose shortest digits do not survive that.
local IS_MISREAD = { ["7.038531e-26"] = true, ["-7.038531e-26"] = true }

function Wgsl:literal(constant)
  local text, operator = base.literal(self, constant)
  return IS_MISREAD[constant.text] and text:gsub("531e", "5307e") or text, operator
end

function Wgsl:zero(type)
  self:check_size(type)
  return self:type(type) .. "()"
end

function Wgsl:declare_constant(constant, name)
  self:declare(("const %s = %s;"):format(name, self:initializer(constant)))
end

function Wgsl:construct(type, parts)
  self:check_size(type)
  return base.construct(self, type, parts)
end

---@param p shadelua.WgslPrinter
function Wgsl.operations.load(p, node)
  if node.type.size > LARGEST_VALUE then
    p:check_size(node.type)
  end
  return p:expression(node[1])
end

function Wgsl:constant(constant)
  if not (constant[1] and self:is_declared_apart(constant) and constants.has_non_finite(constant)) then
    return base.constant(self, constant)
  end
  return self:once(constant, constant.name or "table", function(name)
    local body = { ("return %s;"):format((self:initializer(constant))) }
    self:declare(self:braced(self:signature(name, {}, constant.type), body))
  end) .. "()"
end

function Wgsl:spell(node)
  return base.spell(self, node[1] and constants.guard(self, node) or node)
end

function Wgsl:member(whole, type, field)
  return type.wrapper == "atomic" and whole or base.member(self, whole, type, field)
end

-- `a < b >> c` and `f(a < b, c > d)` would each be read as a template, `a<...>`.
function Wgsl:needs_brackets(outer, inner, is_right)
  return outer == "<" and inner == ">>" or base.needs_brackets(self, outer, inner, is_right)
end

function Wgsl:item(node)
  local text, operator = self:expression(node)
  local may_open = operator == "<" or (operator == "&&" or operator == "||") and text:find(" < ", 1, true)
  return may_open and "(" .. text .. ")" or text
end

-- Statements.

function Wgsl:open(heading)
  local nesting, blocks = self.nesting, #self.margin // #self.indent + 1
  if not heading:find("^} else") then
    nesting[blocks] = nesting[blocks - 1] + 2
  elseif heading ~= "} else" then
    nesting[blocks] = nesting[blocks] + 1
  end
  if nesting[blocks] > DEEPEST_NESTING then
    self:unsupported("deep-nesting", "a statement nested this deep", nil, "move the inner part into a function")
  end
  base.open(self, heading)
end

function Wgsl:statement(node)
  local is_idle = node.unused and node.op == "load" and not node.name and node[1].op == "global"
  if not is_idle then
    base.statement(self, node)
  end
end

function Wgsl:let(_, name, text)
  return "let " .. name .. " = " .. text
end

function Wgsl:variable(node, name)
  return "var " .. name .. " = " .. self:expression(node[1])
end

function Wgsl:effect(node)
  local is_bare = node.type.kind == "void" or node.op:find("^atomic_") or node.callee and not node.callee.instruction
  return is_bare and base.effect(self, node) or "_ = " .. base.effect(self, node)
end

-- A loop must have a way out, even if it is never taken.
function Wgsl:loop_heading(start, condition, steps)
  return base.loop_heading(self, start, condition or "true", steps)
end

-- A `for` has room for one step.
function Wgsl:loop(loop, counter)
  if not loop.step[2] then
    return base.loop(self, loop, counter)
  elseif counter then
    self:statement(counter)
  end
  local condition = self:loop_condition(loop)
  self.site = loop
  self:open("loop")
  self:line(("if (%s) { break; }"):format(condition and self:expression(self:negated(condition)) or "false"))
  self:block(loop.body, condition and 2)
  self:open("continuing")
  self:block(loop.step)
  self:close()
  self:close()
end

-- Functions.

-- WGSL sees into a `switch` too, and warns of a `return` that it knows is never reached.
function Wgsl:plainly_returns(block)
  local last = block[#block]
  last = last and last.op == "unreachable" and block[#block - 1] or last
  if not (last and last.op == "switch") then
    return base.plainly_returns(self, block)
  end
  local has_default = false
  for _, arm in ipairs(last.arms) do
    if breaks(arm.body) or not self:plainly_returns(arm.body) then
      return false
    end
    has_default = has_default or arm.default == true
  end
  return has_default
end

function Wgsl:parameter(node, name)
  if node.pointer then
    self.names[node], self.pointers[node] = nil, name
    return ("%s: ptr<function, %s>"):format(name, self:type(node.type))
  elseif node.type.kind == "image" then
    return name .. ": " .. textures.image_type(self, node.type, textures.access(node.access))
  end
  return self:declaration(node.type, name)
end

function Wgsl:argument(node, parameter)
  if parameter.pointer then
    return self.pointers[node] or ("&" .. self:expression(node))
  elseif node.type.kind == "image" and textures.access(node.access) ~= textures.access(parameter.access) then
    return self:unsupported("StorageImage", "passing an image on to a library's function that does less with it")
  end
  return self:item(node)
end

function Wgsl:parameters(definition)
  local texts = base.parameters(self, definition)
  for _, global in ipairs(definition.globals) do
    texts[#texts + 1] = global.role == "input" and self:declaration(global.type, self.names[global]) or nil
  end
  return texts
end

function Wgsl:arguments(call)
  local texts = base.arguments(self, call)
  for _, global in ipairs(call.callee.globals) do
    texts[#texts + 1] = global.role == "input" and self.names[global] or nil
  end
  return texts
end

function Wgsl:signature(name, parameters, result)
  local returns = result.kind == "void" and "" or " -> " .. self:type(result)
  return ("fn %s(%s)%s"):format(name, table.concat(parameters, ", "), returns)
end

-- A global in `fixed`. The function that reads it begins with its `let`.
---@param p shadelua.WgslPrinter
---@param global shadelua.ir.Global
function Wgsl.operations.global(p, global)
  local name = p.fixed[global]
  if not p.preamble[global] then
    local value = global.role == "spec" and name or p:expression(global.initial)
    value = global.type.lanes and constants.hide(p, global.type, value) or value
    p.preamble[global], p.preamble[#p.preamble + 1] = true, ("let %s = %s;"):format(name, value)
  end
  return name
end

---@param returns? string
function Wgsl:body(definition, returns)
  local start = #self.lines
  self.preamble = {}
  for _, global in ipairs(self.entry and definition.globals or {}) do
    if global.role == "private" and global.access.write and constants.has_non_finite(global.initial) then
      self:line(("%s = %s;"):format(self.names[global], self:expression(global.initial)))
    end
  end
  base.body(self, definition, returns)
  for index, line in ipairs(self.preamble) do
    table.insert(self.lines, start + index, self.margin .. line)
  end
end

-- Module variables.

function Wgsl:is_one_variable(first, other)
  return first.type == other.type and resources.access(first) == resources.access(other)
end

---@param global shadelua.ir.Global
---@param name string
function Wgsl:declare_override(global, name)
  if constants.has_non_finite(global.initial) then
    local subject = ("`%s`, a specialisation constant that is not finite,"):format(global.name)
    self:unsupported("non-finite-override", subject, nil, "use the largest float, 3.4028234e38")
    return
  end
  local id = global.spec_id <= LARGEST_ID and not self.ids[global.spec_id] and global.spec_id
  ---@type table, string
  local row, declaration = self:layout_spec(global), self:declaration(global.type, name)
  self.ids[global.spec_id], row.emitted_name, row.key = true, name, tostring(id or name)
  local attribute = id and ("@id(%d) "):format(id) or ""
  self:declare(("%soverride %s = %s;"):format(attribute, declaration, (self:literal(global.initial))))
end

---One that does not start finite is set by each entry point.
---@param global shadelua.ir.Global
---@param name string
function Wgsl:declare_private(global, name)
  self:check_size(global.type)
  local is_finite = not constants.has_non_finite(global.initial)
  if not (is_finite or self.module.entries[1]) then
    local subject = ("`%s`, a library's variable that does not start finite,"):format(global.name)
    self:unsupported("non-finite-variable", subject)
  end
  local value = is_finite and not global.initial.zero and " = " .. self:initializer(global.initial) or ""
  self:declare(("var<private> %s%s;"):format(self:declaration(global.type, name), value))
end

function Wgsl:declare_global(global)
  local name, role = self.names[global], global.role
  if role == "spec" or role == "private" and not global.access.write then
    -- WGSL takes any private variable to differ between invocations, so one that is never written is not made one.
    self.fixed[global], self.names[global] = name, nil
    if role == "spec" then
      self:declare_override(global, name)
    end
  elseif role == "private" then
    self:declare_private(global, name)
  elseif role == "shared" or role == "output" and self.in_helpers[global] then
    local space = role == "shared" and "workgroup" or "private"
    self:declare(("var<%s> %s;"):format(space, self:declaration(global.type, name)))
  elseif role ~= "input" and role ~= "output" then
    resources.declare(self, global)
  end
end

return Wgsl
