-- Shade's types and module variables.

---@class shadelua.shade.Printer
local Shade = {}

function Shade:scalar_type(type)
  self:need_scalar(type.scalar)
  return type.name
end

Shade.vector_type, Shade.matrix_type = Shade.scalar_type, Shade.scalar_type

function Shade:array_type(type)
  return ("[%s]%s"):format(type.length > 0 and type.length or "", self:type(type.element))
end

function Shade:enum_type(type)
  local members, expected = {}, 0
  for index, member in ipairs(type.members) do
    local value = member.value ~= expected and " = " .. self:literal(self:scalar_constant(type.scalar, member.value))
    members[index], expected = member.name .. (value or ""), member.value + 1
  end
  local stored = type.scalar ~= "i32" and ": " .. self:type(type.element) or ""
  table.insert(self.types, ("enum %s%s { %s }"):format(self.names[type], stored, table.concat(members, ", ")))
  return self.names[type]
end

function Shade:name_fields(type)
  local taken = {}
  for _, field in ipairs(type.fields) do
    self.names[field] = self.field_namer:unique(field.name, taken)
  end
end

function Shade:field(field)
  return table.concat {
    self.field_marks[field] or "",
    field.format and ('#[format("%s")] '):format(field.format) or "",
    field.placed and ("#[offset(%d)] "):format(field.offset) or "",
    ("%s: %s;"):format(self.names[field], self:type(field.type)),
  }
end

local LAYOUTS = { packed = "#[packed]", std140 = '#[layout("std140")]', std430 = '#[layout("std430")]' }

---@param types table<string, shadelua.TypeInfo>
---@param key string
---@param value any
---@return string
local function spell_default(types, key, value)
  if type(value) ~= "table" then
    return (tostring(value):gsub("[^%w_+-]+", ".")) -- whatever the locale's decimal point is
  end
  local info, parts = types[key], {}
  for _, field in ipairs(info.fields or {}) do
    local part = value[field.name]
    parts[#parts + 1] = part ~= nil and field.name .. ": " .. spell_default(types, field.type, part) or nil
  end
  for index, item in ipairs(value) do
    parts[index] = spell_default(types, info.element, item)
  end
  return "(" .. table.concat(parts, ", ") .. ")"
end

---OpenGL's GLSL can give a uniform a first value. Shade cannot, so that is said in a comment.
---@param p shadelua.shade.Printer
---@param type shadelua.ir.Type
---@param index integer of a field
---@return string? comment
local function note_default(p, type, index)
  local row = p.layout.types[("%s.%s"):format(type.module, type.name)]
  local field = row and row.fields[index]
  if not field or field.default == nil then
    return nil
  end
  return "// The host must start this at " .. spell_default(p.layout.types, field.type, field.default) .. "."
end

function Shade:record_type(type)
  local above, lines = self:comments_about(type.name, type.name), {}
  for index, field in ipairs(type.fields) do
    local comments = self:comments_about(field.name, type.name)
    comments[#comments + 1] = note_default(self, type, index)
    table.move(comments, 1, #comments, #lines + 1, lines)
    lines[#lines + 1] = self:field(field)
  end
  above[#above + 1] = LAYOUTS[type.layout]
  above[#above + 1] = self:braced("rec " .. self.names[type], lines)
  table.insert(self.types, table.concat(above, "\n"))
  return self.names[type]
end

local PREDECLARED = {}
for family, shapes in pairs {
  Texture = "1D 2D 3D Cube 2DArray CubeArray 2DMS",
  Sampler = "1D 2D 3D Cube 2DArray CubeArray 2DMS",
  DepthTexture = "2D 2DArray Cube",
  ShadowSampler = "2D 2DArray Cube",
  Image = "1D 2D 3D 2DArray 2DMS",
} do
  for shape in shapes:gmatch("%S+") do
    PREDECLARED[family .. shape] = true
  end
end

---@param name string
---@return boolean
function Shade.is_predeclared_handle(name)
  return PREDECLARED[name] or name == "Sampler" or name == "ShadowSampler"
end

local DIMENSIONS = { ["1d"] = 0, ["2d"] = 1, ["3d"] = 2, cube = 3, rect = 4, buffer = 5 }

---@param p shadelua.shade.Printer
---@param type shadelua.ir.Type
---@return string
local function handle_operands(p, type)
  if type.kind == "combined" then
    return '"sampled_image", ' .. p:type(type.texture)
  end
  return table.concat({
    '"image"',
    type.scalar,
    DIMENSIONS[type.dimension],
    type.depth and 1 or 0,
    type.arrayed and 1 or 0,
    type.multisampled and 1 or 0,
    type.kind == "image" and 2 or 1,
    type.format_number,
  }, ", ")
end

function Shade:handle_type(type)
  if Shade.is_predeclared_handle(type.name:match("^%w+")) and (type.kind == "image") == (type.format ~= nil) then
    return type.name
  end
  local name = self.namer:global((type.name:gsub("%[", "_"):gsub("%]", "")))
  table.insert(self.types, ('#[handle("spirv", %s)] def %s;'):format(handle_operands(self, type), name))
  return name
end

---The `#[interpolate]` of a varying, with a space after it, unless that is the default.
---@param global shadelua.ir.Global
---@return string
function Shade.interpolation(global)
  if global.sampling ~= "center" then
    return ('#[interpolate("%s", "%s")] '):format(global.interpolation, global.sampling)
  end
  return global.interpolation ~= "perspective" and ('#[interpolate("%s")] '):format(global.interpolation) or ""
end

---@param p shadelua.shade.Printer
---@param global shadelua.ir.Global
---@return string
local function varying_role(p, global)
  if global.built_in then
    return ('#[builtin("%s")] '):format(global.built_in)
  end
  local user = p.users[global]
  local is_attribute_or_attachment = user and (user.stage == "vertex") == (global.role == "input")
  local role = ("#[%s(%d)] "):format(global.role, global.location)
  return is_attribute_or_attachment and role or role .. Shade.interpolation(global)
end

---@param global shadelua.ir.Global
---@return string
local function descriptor_role(global)
  local operands = { tostring(global.set), tostring(global.binding) }
  for _, qualifier in ipairs { "readonly", "writeonly", "coherent" } do
    operands[#operands + 1] = global[qualifier] and '"' .. qualifier .. '"' or nil
  end
  local count = global.count == 0 and "#[count] " or global.count and ("#[count(%d)] "):format(global.count)
  return ("#[%s(%s)] %s"):format(global.role, table.concat(operands, ", "), count or "")
end

local ASSIGNABLE = { output = true, storage = true, shared = true, private = true }
local PLAIN_ROLES = { private = "", push = "#[push] ", shared = "#[shared] " }

---@param global shadelua.ir.Global
---@return string
function Shade:global_declaration(global)
  local role = PLAIN_ROLES[global.role]
    or global.spec_id and ("#[spec(%d)] "):format(global.spec_id)
    or global.set and descriptor_role(global)
    or varying_role(self, global)
  local initial = global.initial
  return ("%s%s %s: %s%s;"):format(
    role,
    ASSIGNABLE[global.role] and "var" or "val",
    self.module_names[global],
    self:type(global.type),
    initial and (global.spec_id or not initial.zero) and " = " .. self:item(initial) or ""
  )
end

return Shade
