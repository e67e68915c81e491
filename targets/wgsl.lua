-- WGSL, for WebGPU. The limits are those that every device has by default.
local printer = require "shadelua.printer"
local slots = require "shadelua.targets.wgsl.slots"
local targets = require "shadelua.targets"

targets.define("wgsl", {
  fields = {
    dialect = "any",
    bindings_per_set = "integer",
    sampler_offset = "integer",
    push_set = "integer",
    texture_formats_tier = "integer",
  },
  dialect = require "shadelua.targets.wgsl.dialect",
  bindings_per_set = 1000,
  sampler_offset = 500,
  push_set = 0,
  texture_formats_tier = 0,

  family = "wgsl",
  extension = ".wgsl",
  capabilities = {
    "Matrix", "Shader", "Float16", "StorageBuffer16BitAccess", "UniformAndStorageBuffer16BitAccess",
    "StoragePushConstant16", "StorageInputOutput16", "ClipDistance", "SampleRateShading", "Sampled1D", "Image1D",
    "SampledCubeArray", "ImageQuery", "DemoteToHelperInvocation", "GroupNonUniform", "GroupNonUniformArithmetic",
    "GroupNonUniformBallot",
  },
  limits = {
    sets = 4,
    push_bytes = 65536,
    uniform_bytes = 65536,
    storage_bytes = 1 << 27,
    shared_bytes = 16384,
    attributes = 16,
    streams = 8,
    varyings = 16,
    attachments = 8,
    uniform_buffers = 12,
    storage_buffers = 8,
    textures = 16,
    samplers = 16,
    images = 4,
    workgroup_x = 256,
    workgroup_y = 256,
    workgroup_z = 64,
    workgroup_invocations = 256,
  },
  instructions = { core = require "shadelua.targets.wgsl.instructions" },
  passes = {
    "bound-discard-loops", "copy-arguments", "split-globals", "split-samplers", "split-varyings", "explicit-padding",
    "wrap-atomics", "use-stand-ins", "clamp-bit-fields", "mask-shifts", "expand-signed-remainder",
    "avoid-zero-divisors", "keep-short-circuits", "enclose-continues", "mark-wgsl-barriers",
  },
  stand_ins = { "inverse", "is_nan", "is_inf", "scalar_geometry" },
  uniform_layout = "wgsl-uniform",
  storage_layout = "std430",
  push_layout = "wgsl-uniform",

  compile = printer.compile,
  features = printer.features,
  slot = slots.slot,
})
