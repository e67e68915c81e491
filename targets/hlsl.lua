-- HLSL for Direct3D 12, which FXC and DXC both compile unless the code needs shader model 6.
local printer = require "shadelua.printer"
local resources = require "shadelua.targets.hlsl.resources"
local targets = require "shadelua.targets"

local WORKGROUP = { workgroup_x = 1024, workgroup_y = 1024, workgroup_z = 64, workgroup_invocations = 1024 }

targets.define("hlsl", {
  fields = {
    dialect = "any",
    shader_model = "number",
    array_spaces = "integer",
    constants_register = "integer",
    switches = "boolean",
  },
  dialect = require "shadelua.targets.hlsl.dialect",
  shader_model = 6.7,
  array_spaces = 1000,
  constants_register = 1000,
  switches = true,

  family = "hlsl",
  extension = ".hlsl",
  capabilities = {
    "Matrix", "Shader", "Float16", "Float64", "Int64", "ClipDistance", "SampleRateShading", "MultiView", "Sampled1D",
    "Image1D", "SampledRect", "ImageRect", "SampledBuffer", "ImageBuffer", "SampledCubeArray", "ImageCubeArray",
    "ImageMSArray", "ImageQuery", "StorageImageMultisample", "StorageImageExtendedFormats",
    "StorageImageReadWithoutFormat", "StorageImageWriteWithoutFormat", "UniformBufferArrayDynamicIndexing",
    "SampledImageArrayDynamicIndexing", "StorageBufferArrayDynamicIndexing", "StorageImageArrayDynamicIndexing",
    "RuntimeDescriptorArray", "ShaderNonUniform", "DemoteToHelperInvocation", "GroupNonUniform",
    "GroupNonUniformArithmetic", "GroupNonUniformBallot",
  },
  language_limits = WORKGROUP,
  -- Those of resource binding tier 1. A root signature holds 256 bytes in all.
  limits = {
    push_bytes = 128,
    uniform_bytes = 65536,
    storage_bytes = 1 << 27,
    shared_bytes = 32768,
    attributes = 32,
    streams = 32,
    varyings = 28,
    attachments = 8,
    uniform_buffers = 14,
    storage_buffers = 64,
    textures = 128,
    samplers = 16,
    images = 64,
    workgroup_x = WORKGROUP.workgroup_x,
    workgroup_y = WORKGROUP.workgroup_y,
    workgroup_z = WORKGROUP.workgroup_z,
    workgroup_invocations = WORKGROUP.workgroup_invocations,
  },
  instructions = {
    core = { rcp = 1, mad = 3, log10 = 1, ldexp = 2, ddx_fine = 1, ddy_fine = 1, ddx_coarse = 1, ddy_coarse = 1 },
  },
  passes = {
    "bound-discard-loops", "split-samplers", "split-varyings", "localize-interface", "explicit-padding",
    "split-storage-accesses", "simplify-indexed-stores", "use-stand-ins", "mask-shifts", "expand-signed-remainder",
    "unsigned-arithmetic", "hoist-continues",
  },
  -- The compilers assume away `isnan` and `isinf`, FXC's `tanh` overflows, and `f32tof16` rounds toward zero.
  stand_ins = {
    "is_nan", "is_inf", "tanh", "integer_dot", "scalar_geometry", "inverse", "extract_bits", "insert_bits",
    "pack_unorm4x8", "pack_snorm4x8", "pack_unorm2x16", "pack_snorm2x16", "pack_half2x16", "unpack_unorm4x8",
    "unpack_snorm4x8", "unpack_unorm2x16", "unpack_snorm2x16", "f64_functions",
  },
  uniform_layout = "cbuffer",
  push_layout = "cbuffer",

  compile = printer.compile,
  features = printer.features,
  slot = resources.slot,
  slot_ranges = resources.ranges,
})
