-- Vulkan 1.0. Each Vulkan target allows what its core version has, optional features included, and no device extension.
-- The limits are the least that a device may have.
local spirv = require "shadelua.spirv"
local targets = require "shadelua.targets"

targets.define("vulkan1.0", {
  family = "spirv",
  extension = ".spv",
  spirv_version = "1.0",
  environment = "vulkan1.0",
  flip_y = true,
  depth = "0..1",
  capabilities = {
    "Matrix", "Shader", "Geometry", "Tessellation", "GeometryPointSize", "TessellationPointSize", "MultiViewport",
    "Float64", "Int64", "Int16", "ClipDistance", "CullDistance", "SampleRateShading", "InterpolationFunction",
    "DerivativeControl", "InputAttachment", "Sampled1D", "Image1D", "SampledBuffer", "ImageBuffer",
    "SampledCubeArray", "ImageCubeArray", "ImageMSArray", "ImageQuery", "ImageGatherExtended", "SparseResidency",
    "MinLod", "StorageImageMultisample", "StorageImageExtendedFormats", "StorageImageReadWithoutFormat",
    "StorageImageWriteWithoutFormat", "UniformBufferArrayDynamicIndexing", "SampledImageArrayDynamicIndexing",
    "StorageBufferArrayDynamicIndexing", "StorageImageArrayDynamicIndexing",
  },
  extensions = {},
  limits = {
    sets = 4,
    push_bytes = 128,
    uniform_bytes = 16384,
    storage_bytes = 1 << 27,
    shared_bytes = 16384,
    attributes = 16,
    streams = 16,
    varyings = 16,
    attachments = 4,
    uniform_buffers = 12,
    storage_buffers = 4,
    textures = 16,
    samplers = 16,
    images = 4,
    workgroup_x = 128,
    workgroup_y = 128,
    workgroup_z = 64,
    workgroup_invocations = 128,
  },
  passes = {
    "bound-discard-loops", "specialize-parameters", "copy-arguments", "split-globals", "promote-variables",
    "spill-indexed-values", "remove-dead-code",
  },
  compile = function(self, program)
    return spirv.write(program, self)
  end,
  -- Vulkan judges winding with y down, which undoes the flip or a negative viewport.
  front_face = function(self)
    return "ccw"
  end,
})
