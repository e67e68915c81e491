-- The Metal Shading Language, version 2.3. The limits are those of Macs, and of iPhones from the A13 on.
local printer = require "shadelua.printer"
local slots = require "shadelua.targets.msl.slots"
local targets = require "shadelua.targets"

targets.define("msl", {
  fields = { dialect = "any" },
  dialect = require "shadelua.targets.msl.dialect",

  family = "msl",
  extension = ".metal",
  capabilities = {
    "Matrix", "Shader", "Float16", "Int64", "ClipDistance", "SampleRateShading", "MultiView", "Sampled1D", "Image1D",
    "SampledBuffer", "ImageBuffer", "SampledCubeArray", "ImageCubeArray", "ImageQuery", "StorageImageExtendedFormats",
    "StorageImageReadWithoutFormat", "StorageImageWriteWithoutFormat", "UniformBufferArrayDynamicIndexing",
    "SampledImageArrayDynamicIndexing", "StorageBufferArrayDynamicIndexing", "StorageImageArrayDynamicIndexing",
    "ShaderNonUniform", "GroupNonUniform", "GroupNonUniformArithmetic", "GroupNonUniformBallot",
    "DemoteToHelperInvocation", "StorageBuffer16BitAccess", "UniformAndStorageBuffer16BitAccess",
    "StoragePushConstant16", "StorageInputOutput16",
  },
  limits = {
    push_bytes = 4096,
    uniform_bytes = 65536,
    storage_bytes = 1 << 28,
    shared_bytes = 32768,
    attributes = 31,
    streams = 29,
    varyings = 31,
    attachments = 8,
    uniform_buffers = 29,
    storage_buffers = 29,
    textures = 128,
    samplers = 16,
    images = 128,
    workgroup_x = 1024,
    workgroup_y = 1024,
    workgroup_z = 1024,
    workgroup_invocations = 1024,
  },
  language_limits = { workgroup_invocations = 1024 },
  instructions = { core = require("shadelua.targets.msl.names").instructions },
  passes = {
    "bound-discard-loops", "split-globals", "split-samplers", "split-varyings", "explicit-padding", "use-stand-ins",
    "clamp-bit-fields", "mask-shifts", "expand-signed-remainder", "unsigned-arithmetic", "keep-short-circuits",
    "keep-conditionals",
  },
  -- Metal has `isnan` and `isinf`, but its default of fast maths lets them always say no.
  stand_ins = { "integer_dot", "integer_sign", "scalar_geometry", "inverse", "radians", "degrees", "is_nan", "is_inf" },
  uniform_layout = "metal",
  storage_layout = "metal",
  push_layout = "metal",

  compile = printer.compile,
  features = printer.features,
  slot = slots.slot,
  slot_ranges = slots.ranges,
})
