-- GLSL 4.30, for OpenGL 4.3 and later. The limits are the least that OpenGL 4.3 allows.
local printer = require "shadelua.printer"
local slots = require "shadelua.targets.glsl.slots"
local targets = require "shadelua.targets"

targets.define("glsl", {
  fields = {
    dialect = "any",
    glsl_version = "integer",
    es = "boolean",
    bindings_per_set = "integer",
    binding_points = "integer",
  },
  dialect = require "shadelua.targets.glsl.dialect",
  glsl_version = 430,
  es = false,
  bindings_per_set = 16,
  binding_points = 64,

  family = "glsl",
  extension = ".glsl",
  stage_extensions = { vertex = ".vert", fragment = ".frag", compute = ".comp" },
  entry_name = "main",
  flip_y = true,
  depth = "-1..1",
  capabilities = {
    "Matrix", "Shader", "Float64", "Int64", "ClipDistance", "SampleRateShading", "Sampled1D", "Image1D", "SampledRect",
    "ImageRect", "SampledBuffer", "ImageBuffer", "SampledCubeArray", "ImageCubeArray", "ImageMSArray", "ImageQuery",
    "StorageImageMultisample", "StorageImageExtendedFormats", "StorageImageWriteWithoutFormat",
    "UniformBufferArrayDynamicIndexing", "SampledImageArrayDynamicIndexing", "StorageBufferArrayDynamicIndexing",
    "StorageImageArrayDynamicIndexing",
  },
  limits = {
    push_bytes = 16384,
    uniform_bytes = 16384,
    storage_bytes = 1 << 24,
    shared_bytes = 32768,
    attributes = 16,
    streams = 16,
    varyings = 15,
    attachments = 8,
    uniform_buffers = 14,
    storage_buffers = 8,
    textures = 16,
    images = 8,
    workgroup_x = 1024,
    workgroup_y = 1024,
    workgroup_z = 64,
    workgroup_invocations = 1024,
  },
  instructions = { core = { asinh = 1, acosh = 1, atanh = 1, outerProduct = 2, matrixCompMult = 2 } },
  -- Mesa loses a `continue` that stands in two switches.
  passes = {
    "clamp-bit-fields", "mask-shifts", "expand-signed-remainder", "keep-short-circuits", "keep-conditionals",
    "hoist-continues", "use-stand-ins", "combine-samplers", "split-varyings", "explicit-padding",
    "avoid-zero-divisors",
  },
  stand_ins = { "integer_dot" },
  uniform_layout = "std140",
  storage_layout = "std430",
  push_layout = "std140",

  compile = function(self, program)
    return printer.print(program, self.dialect)
  end,
  features = printer.features,
  slot = slots.slot,
  slot_ranges = slots.ranges,

  front_face = function(self)
    return self.flip_y and "cw" or "ccw"
  end,
})
