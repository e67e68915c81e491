-- GLSL 4.30, for OpenGL 4.3 and later.
local limits = require "shadelua.targets.glsl.limits"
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
  limits = limits { push_bytes = 16384 },
  instructions = { core = { asinh = 1, acosh = 1, atanh = 1, outerProduct = 2, matrixCompMult = 2 } },
  -- Mesa loses a `continue` that stands in two switches.
  passes = {
    "clamp-bit-fields", "mask-shifts", "expand-signed-remainder", "keep-short-circuits", "keep-conditionals",
    "hoist-continues", "use-stand-ins", "combine-samplers", "split-varyings", "explicit-padding",
    "avoid-zero-divisors", "mark-mixed-accesses",
  },
  stand_ins = { "integer_dot" },
  uniform_layout = "std140",
  storage_layout = "std430",
  push_layout = "std140",

  compile = printer.compile,
  features = printer.features,
  slot = slots.slot,
  slot_ranges = slots.ranges,
})
