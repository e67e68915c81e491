-- The keywords, types, macros and intrinsic functions of FXC, DXC and glslang. A variable would hide an intrinsic, and
-- a function would overload it.
local lists = require "shadelua.lists"
local WORDS = [[
  alignas alignof and auto break case catch cbuffer centroid char class column_major compile compile_fragment const
  const_cast constexpr continue decltype default defined delete discard do dynamic_cast else enum explicit export extern
  false for friend fxgroup globallycoherent goto groupshared if in indices inline inout interface line lineadj linear
  long matrix mutable namespace new nointerpolation noperspective nullptr NULL operator or out packoffset payload point
  precise primitives private protected public register reinterpret_cast reordercoherent return row_major sample shared
  short signed sizeof snorm stateblock stateblock_state static static_assert static_cast string struct switch tbuffer
  template this throw triangle triangleadj true try typedef typeid typename uniform union unorm unsigned using vector
  vertices virtual void volatile while center layout std dx vk hlsl VULKAN

  sampler sampler_state sampler1D sampler2D sampler3D samplerCUBE SamplerState SamplerComparisonState texture Buffer
  ByteAddressBuffer StructuredBuffer AppendStructuredBuffer ConsumeStructuredBuffer ConstantBuffer TextureBuffer
  InputPatch OutputPatch PointStream LineStream TriangleStream BlendState DepthStencilState DepthStencilView
  RasterizerState RenderTargetView CompileShader ComputeShader DomainShader GeometryShader HullShader SubpassInput
  SubpassInputMS RayDesc RayQuery RaytracingAccelerationStructure BuiltInTriangleIntersectionAttributes
  ResourceDescriptorHeap SamplerDescriptorHeap

  abort abs acos all any asdouble asfloat asfloat16 asin asint asint16 asuint asuint16 atan atan2 ceil clamp clip cos
  cosh countbits cross ddx ddx_coarse ddx_fine ddy ddy_coarse ddy_fine degrees determinant distance dot dot2add
  dot4add_i8packed dot4add_u8packed dst errorf exp exp2 f16tof32 f32tof16 faceforward firstbithigh firstbitlow floor fma
  fmod frac frexp fwidth isfinite isinf isnan isnormal ldexp length lerp lit log log10 log2 mad max min modf msad4 mul
  noise normalize pack_clamp_s8 pack_clamp_u8 pack_s8 pack_u8 pow printf radians rcp reflect refract reversebits round
  rsqrt saturate select sign sin sincos sinh smoothstep source_mark sqrt step tan tanh transpose trunc unpack_s8s16
  unpack_s8s32 unpack_u8u16 unpack_u8u32 Barrier CheckAccessFullyMapped D3DCOLORtoUBYTE4 IsHelperLane
  NonUniformResourceIndex

  D3D10_COMPILER D3DX D3DX_VERSION DIRECT3D HLSL_VERSION String wchar_t ALL_MEMORY BARRIER_SEMANTIC_FLAG
  CANDIDATE_NON_OPAQUE_TRIANGLE CANDIDATE_PROCEDURAL_PRIMITIVE CANDIDATE_TYPE CLUSTER_ID_INVALID COMMITTED_NOTHING
  COMMITTED_PROCEDURAL_PRIMITIVE_HIT COMMITTED_STATUS COMMITTED_TRIANGLE_HIT DEVICE_SCOPE GROUP_SCOPE
  GROUP_SHARED_MEMORY GROUP_SYNC MEMORY_TYPE_FLAG NODE_INPUT_MEMORY NODE_OUTPUT_MEMORY RAYQUERY_FLAG RAY_FLAG
  REORDER_SCOPE SAMPLER_FEEDBACK_MIN_MIP SAMPLER_FEEDBACK_MIP_REGION_USED UAV_MEMORY DispatchNodeInputRecord
  GroupNodeInputRecords GroupNodeOutputRecords NodeOutput NodeOutputArray ThreadNodeInputRecord ThreadNodeOutputRecords
]]

-- FXC reserves these in any case.
local CASELESS = {}
for word in ([[asm asm_fragment decl dword pass pixelfragment pixelshader technique technique10 technique11
  vertexfragment vertexshader]]):gmatch("%S+") do
  CASELESS[word] = true
end

-- Each also names vectors and matrices: `float3`, `uint16_t2x2`.
local SCALARS = {}
for word in ([[bool int uint dword half float double min10float min16float min12int min16int min16uint int16_t int32_t
  int64_t uint16_t uint32_t uint64_t float16_t float32_t float64_t int8_t4_packed uint8_t4_packed]]):gmatch("%S+") do
  SCALARS[word] = true
end

local FAMILIES = {
  "^[Tt]exture[123C]%w*$",
  "^RW%u%w*$",
  "^RasterizerOrdered%w*$",
  "^FeedbackTexture%w*$",
  "^Interlocked%w*$",
  "^Wave%u%w*$",
  "^Quad%u%w*$",
  "MemoryBarrier%w*$",
  "^EvaluateAttribute%w*$",
  "^GetRenderTarget%w*$",
  "^tex[123C][DU]%w*$",
  "^RAY%u*_[%u_]*FLAG_[%u%d_]*%u$",
  "^HIT_KIND_[%u_]*%u$",
}

local reserved = { words = WORDS }

---Whether a name is of a family. One that ends in an underscore never is, so that the namer can make it so.
---@param name string
---@return boolean
function reserved.is_in_family(name)
  if SCALARS[name] or CASELESS[name] then
    return true
  elseif not name:find("[0-9A-Z]") then
    return false
  elseif SCALARS[name:match("^(.*)[1-4]x[1-4]$") or name:match("^(.*)[1-4]$")] or CASELESS[name:lower()] then
    return true
  end
  return lists.any_matches(FAMILIES, name)
end

return reserved
