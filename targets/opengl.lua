-- SPIR-V for OpenGL 4.5 and later: what ARB_gl_spirv requires, its optional 64-bit integers and image loads with no
-- format, and the draw parameters and votes of OpenGL 4.6. The limits are the least that OpenGL 4.5 allows.
local limits = require "shadelua.targets.glsl.limits"
local spirv = require "shadelua.spirv"
local targets = require "shadelua.targets"

local vulkan = targets.find("vulkan1.0")

local BUILT_INS = { vertex_index = "VertexId", instance_index = "InstanceId" }

-- Each kind of resource is numbered apart.
local BINDING_POINTS = {
  uniform = "uniform buffer binding",
  storage = "storage buffer binding",
  combined = "texture unit",
  image = "image unit",
}

targets.define("opengl", {
  family = "spirv",
  extension = ".spv",
  spirv_version = "1.0",
  environment = "opengl4.5",
  flip_y = true,
  depth = "-1..1",
  capabilities = {
    "Matrix", "Shader", "Geometry", "Tessellation", "GeometryPointSize", "TessellationPointSize", "MultiViewport",
    "TransformFeedback", "GeometryStreams", "AtomicStorage", "Float64", "Int64", "ClipDistance", "CullDistance",
    "SampleRateShading", "InterpolationFunction", "DerivativeControl", "Sampled1D", "Image1D", "SampledRect",
    "ImageRect", "SampledBuffer", "ImageBuffer", "SampledCubeArray", "ImageCubeArray", "ImageMSArray", "ImageQuery",
    "ImageGatherExtended", "StorageImageMultisample", "StorageImageExtendedFormats", "StorageImageReadWithoutFormat",
    "StorageImageWriteWithoutFormat", "UniformBufferArrayDynamicIndexing", "SampledImageArrayDynamicIndexing",
    "StorageBufferArrayDynamicIndexing", "StorageImageArrayDynamicIndexing", "DrawParameters", "SubgroupVoteKHR",
  },
  extensions = { "SPV_KHR_shader_draw_parameters", "SPV_KHR_subgroup_vote" },
  limits = limits { sets = 1, push_bytes = 0, storage_bytes = 1 << 27, samplers = 16 },
  passes = { "mark-mixed-accesses", table.unpack(vulkan.passes) },

  compile = function(self, program)
    return spirv.write(program, self)
  end,

  built_in = function(self, name)
    return BUILT_INS[name] or vulkan.built_in(self, name)
  end,

  -- The flip puts the top of the picture in row 0, which OpenGL calls the bottom.
  execution_modes = function(self, stage)
    return { stage == "fragment" and (self.flip_y and "OriginLowerLeft" or "OriginUpperLeft") or nil }
  end,

  -- An array takes a binding point for each element. The writer refuses all that has none.
  slot_ranges = function(self, resource)
    local space = resource.slot.set == 0 and BINDING_POINTS[resource.kind]
    return { space and { space = space, first = resource.slot.binding, count = resource.count } or nil }
  end,
})
