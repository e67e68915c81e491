-- Entry points, in the bare form or with a signature.
local signatures = require "shadelua.targets.shade.signatures"
local tree = require "shadelua.targets.shade.tree"

---@class shadelua.shade.Printer
local Shade = {}

local VOID = { kind = "void" }

---@param type shadelua.ir.Type
---@return integer
local function count_locations(type)
  if type.length or type.columns then
    return (type.length or type.columns) * count_locations(type.element)
  end
  return type.bits == 64 and type.lanes > 2 and 2 or 1
end

---Whether ports would get their locations with no `#[location]`.
---@param p shadelua.shade.Printer
---@param leaves shadelua.shade.Port[]
---@param role string
---@return boolean
local function are_in_order(p, leaves, role)
  if p.declares_locations[role] then
    return false
  end
  local expected = 0
  for _, leaf in ipairs(leaves) do
    local location = leaf.global and leaf.global.location
    if location and location ~= expected then
      return false
    end
    expected = expected + (location and count_locations(leaf.type) or 0)
  end
  return true
end

-- The code reads a built-in through its variable, so a field that only takes up its place needs any that fits.
local BUILT_IN_FOR = { f32x4 = "position", f32x2 = "point_coord", f32 = "point_size", bool = "front_facing" }

---@param p shadelua.shade.Printer
---@param entry shadelua.ir.Entry
---@param ports shadelua.shade.Port[]
---@param role "input"|"output"
local function mark_ports(p, entry, ports, role)
  local leaves = signatures.leaves(ports)
  local is_in_order, are_varyings = are_in_order(p, leaves, role), (entry.stage == "vertex") == (role == "output")
  for _, leaf in ipairs(leaves) do
    local global = leaf.global
    if global and global.location then
      p.is_parameter[global] = true
      leaf.marks = (is_in_order and "" or ("#[location(%d)] "):format(global.location))
        .. (are_varyings and p.interpolation(global) or "")
    else
      local built_in = global and global.built_in
        or BUILT_IN_FOR[leaf.type.name]
        or leaf.type.length and "clip_distance"
        or entry.stage == "vertex" and "vertex_index"
        or "view_index"
      built_in = leaf.field and built_in == "frag_coord" and "position" or built_in
      leaf.marks = leaf.name == "position" and built_in == "position" and "" or ('#[builtin("%s")] '):format(built_in)
    end
    if leaf.field and (p.field_marks[leaf.field] or "") == "" and (global or not p.field_marks[leaf.field]) then
      p.field_marks[leaf.field] = leaf.marks
    end
  end
end

---Decides the form of each stage, before anything is named.
function Shade:plan_stages()
  local is_main, of_helpers = {}, {}
  for _, entry in ipairs(self.module.entries) do
    is_main[entry.main] = true
  end
  for _, definition in ipairs(self.module.functions) do
    for _, global in ipairs(is_main[definition] and {} or definition.globals) do
      of_helpers[global] = true
    end
  end
  for _, stage in ipairs { "vertex", "fragment", "compute" } do
    for _, entry in ipairs(self.module.entries) do
      local signature = entry.stage == stage and signatures.of(entry, of_helpers, not self.module.entries[2])
      if signature then
        self.signatures[entry] = signature
        mark_ports(self, entry, signature.inputs, "input")
        mark_ports(self, entry, { signature.result }, "output")
        for _, global in ipairs(signature.resources) do
          self.is_parameter[global] = true
        end
      end
    end
  end
end

---@param p shadelua.shade.Printer
---@param port shadelua.shade.Port
---@param text string
local function name_port(p, port, text)
  if port.global then
    p.names[port.global] = text
  end
  for _, part in ipairs(port.parts or {}) do
    name_port(p, part, text .. "." .. p.names[part.field])
  end
end

---Whether a value is a parameter's record, put together from its inputs.
---@param node shadelua.ir.Node
---@param port shadelua.shade.Port
---@return boolean
local function is_whole(node, port)
  if not port.parts then
    return node.op == "load" and node[1] == port.global
  end
  for index, part in ipairs(port.parts) do
    if not (node.op == "construct" and node.type == port.type and is_whole(node[index], part)) then
      return false
    end
  end
  return true
end

---@param p shadelua.shade.Printer
---@param entry shadelua.ir.Entry
---@param port shadelua.shade.Port
---@return string
local function input_parameter(p, entry, port)
  local name = p.namer:scoped(port.name)
  name_port(p, port, name)
  tree.each_statement(assert(entry.main.body), function(statement)
    tree.each_operand(statement, function(operand, user, index)
      if port.parts and not operand.name and is_whole(operand, port) then
        user[index] = p:verbatim(name, port.type) --[[@as shadelua.shade.Node]]
      end
    end)
  end)
  return ("%s%s: %s%s"):format(port.marks or "", name, port.instance and "instance " or "", p:type(port.type))
end

---@param p shadelua.shade.Printer
---@param global shadelua.ir.Global
---@return string
local function resource_parameter(p, global)
  local name = p.namer:scoped(global.name)
  local text
  p.names[global] = name
  p:need_global(global)
  if global.role == "storage" and global.type.kind ~= "image" then
    global.pointer = true
    text = name .. ": " .. p:pointer_type(global.type, not global.readonly)
  else
    local word = (global.role == "uniform" or global.role == "push") and global.role .. " " or ""
    text = ("%s: %s%s"):format(name, word, p:type(global.type))
  end
  return global.set and ("#[binding(%d, %d)] %s"):format(global.set, global.binding, text) or text
end

---@param entry shadelua.ir.Entry
---@return string
local function workgroup(entry)
  local size = entry.workgroup
  return table.concat(size, ", ", 1, size[3] ~= 1 and 3 or size[2] ~= 1 and 2 or 1)
end

function Shade:entry_point(entry)
  local signature, decorators, parameters = self.signatures[entry], {}, {}
  local heading = ""
  if signature then
    heading = entry.stage == "compute" and ("compute(%s) "):format(workgroup(entry)) or entry.stage .. " "
    for index, port in ipairs(signature.inputs) do
      parameters[index] = input_parameter(self, entry, port)
    end
    for _, global in ipairs(signature.resources) do
      parameters[#parameters + 1] = resource_parameter(self, global)
    end
  else
    decorators[1] = ('#[stage("%s")]'):format(entry.stage)
    decorators[2] = entry.stage == "compute" and ("#[workgroup(%s)]"):format(table.concat(entry.workgroup, ", ")) or nil
  end
  decorators[#decorators + 1] = entry.native_clip and '#[clip("native")]' or nil
  decorators[#decorators + 1] = entry.invariant and "#[invariant]" or nil
  decorators[#decorators + 1] = entry.early_tests and "#[early_tests]" or nil

  self:mark(entry.main)
  if decorators[1] then
    self:line(table.concat(decorators, " "))
  end
  local result = signature and signature.result and signature.result.type or VOID
  if result.fields and not self.names[result] then
    self.names[result] = self.namer:global(result.name)
    self:name_fields(result)
  end
  heading = heading .. self:signature(self.names[entry.main], parameters, result)
  self:function_with(heading, assert(entry.main.body), result)
  for _, global in ipairs(entry.globals) do
    self.names[global] = self.module_names[global]
  end
end

return Shade
