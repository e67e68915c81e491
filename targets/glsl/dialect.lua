-- GLSL, from ES 3.00 to 4.30 and later: the target's `glsl_version` and `es` say which.
local declare = require "shadelua.targets.glsl.interface"
local lanes = require "shadelua.targets.glsl.lanes"
local operations = require "shadelua.targets.glsl.operations"
local printer = require "shadelua.printer"
local reserved = require "shadelua.targets.glsl.reserved"
local textures = require "shadelua.targets.glsl.textures"

local base = printer.base

---@class shadelua.glsl.Printer: shadelua.Printer
---@field version integer
---@field sources table<string|integer, string|integer> the files in order, and the number of each
---@field prologue string[] the first statements of `main`
---@field block_members table<shadelua.ir.Node, string> what follows the index into an array of blocks
---@field block_names? table<string, string> by the name that is wanted
---@field spells_zeros boolean
local Glsl = printer.dialect({
  needed_passes = { "use-stand-ins", "combine-samplers", "split-varyings", "explicit-padding" },
  reserved = reserved.words,
  reserved_prefixes = { "gl_", "GL_", "webgl_", "SHADE_SPEC_" },
  scalars = { f64 = "double", i64 = "int64_t", u64 = "uint64_t" },
  suffixes = { f64 = "lf", i64 = "l", u64 = "ul" },
  operations = operations,
  handle_type = textures.handle_type,
}, printer.dialect { operations = textures.operations })

local VECTORS = { bool = "b", i32 = "i", u32 = "u", f32 = "", f64 = "d", i64 = "i64", u64 = "u64", f16 = "f16" }

local EXTENSIONS = {
  Int64 = "GL_ARB_gpu_shader_int64",
  GroupNonUniform = "GL_KHR_shader_subgroup_basic",
  GroupNonUniformArithmetic = "GL_KHR_shader_subgroup_arithmetic",
  GroupNonUniformBallot = "GL_KHR_shader_subgroup_ballot",
  StorageImageReadWithoutFormat = "GL_EXT_shader_image_load_formatted",
}

local ES_EXTENSIONS = {
  SampleRateShading = "GL_OES_sample_variables",
  SampledCubeArray = "GL_EXT_texture_cube_map_array",
  ImageCubeArray = "GL_EXT_texture_cube_map_array",
  SampledBuffer = "GL_EXT_texture_buffer",
  ImageBuffer = "GL_EXT_texture_buffer",
  ClipDistance = "GL_EXT_clip_cull_distance",
}

local INDEXING = { uniform = "UniformBuffer", storage = "StorageBuffer", sampler = "SampledImage" }

-- More zeros than this are written by a loop.
local MOST_SPELLED_ZEROS = 32

function Glsl:begin()
  self.version, self.sources, self.prologue, self.block_members = self.target.glsl_version, {}, {}, {}
  local entry = self.module.entries[1]
  self.site = entry and entry.main or self.site
  if self.module.entries[2] then
    self.program:fail { message = "a GLSL file holds one stage, so the target needs its `entry_name`" }
  elseif entry and self.version < 310 and (entry.stage == "compute" or entry.early_tests) then
    local subject = entry.early_tests and "`#[early_tests]`" or ("the compute stage `%s`"):format(entry.name)
    self:unsupported(entry.early_tests and "EarlyFragmentTests" or "compute", subject)
  elseif entry and entry.stage == "compute" then
    local sizes = "layout(local_size_x = %d, local_size_y = %d, local_size_z = %d) in;"
    self:declare(sizes:format(table.unpack(entry.workgroup)))
  elseif entry and entry.early_tests then
    self:declare("layout(early_fragment_tests) in;")
  elseif entry and entry.invariant then
    self:declare("invariant gl_Position;")
  end
end

---@param name string
function Glsl:extension(name)
  self:directive(("#extension %s : require"):format(name))
end

---@param capability string
function Glsl:enable(capability)
  local name = self.target.es and ES_EXTENSIONS[capability] or EXTENSIONS[capability]
  if name then
    self:extension(name)
  end
end

function Glsl:header()
  local lines = base.header(self)
  table.insert(lines, 1, ("#version %d %s"):format(self.version, self.target.es and "es" or "core"))
  if self.target.es then
    lines[#lines + 1] = "precision highp float;\nprecision highp int;"
  end
  for number, file in ipairs(self.sources) do
    lines[#lines + 1] = ("// source %d is %s"):format(number, self:quote(file))
  end
  return lines
end

-- GLSL numbers its sources. Source 0 is this text itself.
function Glsl:line_directive(line, file)
  if file and not self.sources[file] then
    table.insert(self.sources, file)
    self.sources[file] = #self.sources
  end
  return file and ("#line %d %d"):format(line, self.sources[file]) or "#line " .. line
end

function Glsl:is_reserved(name)
  return base.is_reserved(self, name) or reserved.is_in_family(name)
end

-- A block's names are taken with its resource's, so that every stage's file has the same.
function Glsl:name_binding(row)
  base.name_binding(self, row)
  if row.kind == "uniform" or row.kind == "push" or row.kind == "storage" then
    local name = self.names[row]
    self.block_names = self.block_names or {}
    self.block_names[name .. "_block"] = self.namer:global(name .. "_block")
    self.block_names[name .. "_written_block"] = self.namer:global(name .. "_written_block")
  end
end

-- An input that is read for nothing needs no statement, unless naming it is what asks for shading by sample.
function Glsl:statement(node)
  local idle = node.unused and node.op == "load" and not node.name and node[1] --[[@as shadelua.ir.Global]]
  if not (idle and idle.role == "input" and idle.built_in ~= "sample_index" and idle.sampling ~= "sample") then
    base.statement(self, node)
  end
end

Glsl.assignment = lanes.assignment

function Glsl:vector_type(type)
  self:type(type.element)
  return ("%svec%d"):format(VECTORS[type.scalar], type.lanes)
end

function Glsl:matrix_type(type)
  self:type(type.element)
  return ("%smat%d%s"):format(VECTORS[type.scalar], type.columns, type.rows == type.columns and "" or "x" .. type.rows)
end

---ES 3.00 has no arrays of arrays, so there an inner array is the one field of a record. This is that record's name.
---@param type shadelua.ir.Type
---@return string?
function Glsl:row_of(type)
  local row = type.element
  if not (row and row.length and self.version < 310) then
    return nil
  end
  return self:once(row, "Row_" .. row.name, function(name)
    self:declare(("struct %s { %s; };"):format(name, self:declaration(row, "items")))
  end)
end

function Glsl:declaration(type, name)
  local row = type.length and self:row_of(type)
  return row and ("%s %s[%d]"):format(row, name, type.length) or base.declaration(self, type, name)
end

function Glsl:subscript(whole, type, index)
  local text = base.subscript(self, whole, type, index)
  return self:row_of(type) and text .. ".items" or text
end

function Glsl:construct(type, parts)
  local row = self:row_of(type)
  for index = 1, row and #parts or 0 do
    parts[index] = ("%s(%s)"):format(row, parts[index])
  end
  return base.construct(self, type, parts)
end

---@param type shadelua.ir.Type
---@return boolean
function Glsl:is_large(type)
  return type.cells > MOST_SPELLED_ZEROS
end

function Glsl:zero(type)
  if self.spells_zeros or not self:is_large(type) then
    return base.zero(self, type)
  end
  return self:helper("zero_" .. type.name, type, {}, function()
    if type.fields then
      return base.zero(self, type)
    end
    local element, zero = self:subscript("_all", type, "_i"), self:initializer(self:zero_constant(type.element))
    local body = "%s;\nfor (int _i = 0; _i < %d; _i++) %s = %s;\nreturn _all;"
    return body:format(self:declaration(type, "_all"), type.length, element, zero)
  end) .. "()"
end

---A constant for a global's initialiser, which may call no function.
---@param constant shadelua.ir.Node
---@return string
function Glsl:constant_expression(constant)
  self.spells_zeros = true
  local text = self:initializer(constant)
  self.spells_zeros = false
  return text
end

---Whether a constant has a float that is written as its bits, which glslang takes in no global's initialiser.
---@param constant shadelua.ir.Node
---@return boolean
function Glsl:holds_bits(constant)
  for _, part in ipairs(constant) do
    if self:holds_bits(part) then
      return true
    end
  end
  return constant.type.kind == "scalar" and constant.type.class == "float" and self:needs_bits(constant)
end

function Glsl:is_declared_apart(constant)
  return base.is_declared_apart(self, constant) and not self:holds_bits(constant)
end

function Glsl:declare_constant(constant, name)
  self:declare(("const %s = %s;"):format(self:declaration(constant.type, name), self:constant_expression(constant)))
end

-- For ES, glslang reads the floats of the highest binade as infinite.
function Glsl:needs_bits(constant)
  return base.needs_bits(self, constant) or self.target.es and math.abs(constant.value) >= 2.0 ^ 127
end

function Glsl:parameter(node, name)
  if node.type.kind == "image" then
    return self:unsupported("StorageImage", "an image parameter of a library's function")
  end
  return base.parameter(self, node, name)
end

function Glsl:declare_global(global)
  declare[global.role](self, global, self.names[global])
end

function Glsl:need_index(node)
  local global = self:root(node)
  base.need_index(self, node)
  if node[2].op ~= "constant" then
    local kind = global.type.kind == "image" and "StorageImage" or INDEXING[global.role]
    self:need(kind .. "ArrayDynamicIndexing", ("an index into `%s` that is not constant"):format(global.name), node)
  end
end

---@param p any
function Glsl.operations.descriptor(p, node)
  return base.operations.descriptor(p, node) .. (p.block_members[node[1]] or "")
end

-- A `switch` takes only 32 bits, so a function gives the number of a wider label's arm.
local function switch(p, node)
  local selector, int = node[1], p:lanes("i32", 1)
  if selector.type.bits == 32 then
    return base.statements.switch(p, node)
  end
  local lines, arms = {}, {}
  for number, arm in ipairs(node.arms) do
    for _, label in ipairs(arm.labels) do
      lines[#lines + 1] = ("if (%s) return %d;\n"):format(p:infix(p:verbatim("_a", label.type), "==", label), number)
    end
    arms[number] = { labels = { p:scalar_constant("i32", number) }, default = arm.default, body = arm.body }
  end
  local name = p:helper("arm_" .. node.id, int, { selector.type }, table.concat(lines) .. "return 0;")
  local narrow = { file = node.file, line = node.line, arms = arms, p:verbatim(p:apply(name, node), int) }
  return base.statements.switch(p, narrow)
end

Glsl.statements.switch = switch

function Glsl.statements.barrier(p, node)
  p:mark(node)
  p:line("groupMemoryBarrier(); barrier();")
end

function Glsl:entry_point(entry)
  self:mark(entry.main)
  self:open(("void %s()"):format(self.names[entry.main]))
  for _, line in ipairs(self.prologue) do
    self:line(line)
  end
  self:body(entry.main)
  self:close()
end

return Glsl
