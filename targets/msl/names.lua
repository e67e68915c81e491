-- The names that C++ and Metal have taken.
local lists = require "shadelua.lists"
local names = {}

-- Metal's functions that `#[op("msl", "core", NAME)]` may name, with their numbers of operands.
names.instructions = {}
for count, list in ipairs {
  [[acosh asinh atanh clz cospi ctz exp10 length_squared log10 signbit simd_all simd_and simd_any simd_or
    simd_prefix_exclusive_product simd_prefix_exclusive_sum simd_prefix_inclusive_product simd_prefix_inclusive_sum
    simd_product simd_xor sinpi tanpi]],
  [[absdiff addsat copysign distance_squared fdim hadd ldexp mulhi powr quad_broadcast quad_shuffle quad_shuffle_xor
    rhadd rotate simd_broadcast simd_shuffle simd_shuffle_down simd_shuffle_up simd_shuffle_xor subsat]],
  "madhi madsat max3 median3 min3",
} do
  for name in list:gmatch("%S+") do
    names.instructions[name] = count
  end
end

local KEYWORDS = [[
  alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class co_await
  co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype default delete do
  double dynamic_cast else enum explicit export extern false float for friend goto if inline int long main mutable
  namespace new noexcept not not_eq nullptr operator or or_eq private protected public register reinterpret_cast
  requires restrict return short signed sizeof static static_assert static_cast struct switch template this
  thread_local throw true try typedef typeid typename typeof union unsigned using virtual void volatile wchar_t while
  xor xor_eq
  as_type coherent complex compute constant device fragment imaginary kernel metal object_data quad ray_data thread
  threadgroup threadgroup_imageblock vec vertex
  int8_t int16_t int32_t int64_t intptr_t ptrdiff_t size_t uint8_t uint16_t uint32_t uint64_t uintptr_t
]]

local MACROS = [[
  CHAR_BIT FP_ILOGB0 FP_ILOGBNAN HUGE_VAL HUGE_VALF HUGE_VALH INFINITY MAXBFLOAT MAXDOUBLE MAXFLOAT MAXHALF NAN NULL
  STATIC_DATA_TRACEPOINT STATIC_DATA_TRACEPOINT_V VARIABLE_TRACEPOINT assert is_function_constant_defined offsetof
]]

-- What the emitted code mentions, which no local may hide.
local MENTIONED = [[
  abs acos all any array asin atan atomic_compare_exchange_weak_explicit atomic_exchange_explicit
  atomic_fetch_add_explicit atomic_fetch_and_explicit atomic_fetch_max_explicit atomic_fetch_min_explicit
  atomic_fetch_or_explicit atomic_fetch_sub_explicit atomic_fetch_xor_explicit atomic_int atomic_load_explicit
  atomic_store_explicit atomic_uint ceil clamp cos cross depth2d depth2d_array depth2d_ms depth2d_ms_array depthcube
  depthcube_array determinant dfdx dfdy discard_fragment distance dot exp exp2 extract_bits faceforward floor fma fmod
  fract fwidth insert_bits isinf isnan length log log2 max memory_order_relaxed min mix normalize
  pack_float_to_snorm2x16 pack_float_to_snorm4x8 pack_float_to_unorm2x16 pack_float_to_unorm4x8 popcount pow reflect
  refract reverse_bits rint rsqrt sampler saturate select sign simd_ballot simd_broadcast_first simd_is_first
  simd_is_helper_thread simd_max simd_min simd_sum sin smoothstep sqrt step tan texture1d texture1d_array texture2d
  texture2d_array texture2d_ms texture2d_ms_array texture3d texture_buffer texturecube texturecube_array
  threadgroup_barrier transpose trunc unpack_snorm2x16_to_float unpack_snorm4x8_to_float unpack_unorm2x16_to_float
  unpack_unorm4x8_to_float
]]

names.reserved = KEYWORDS .. MACROS .. MENTIONED

-- The rest of the namespace `metal`. A local may hide one of these, but a name at file scope would be ambiguous.
names.library = lists.set_of [[
  access add_const add_pointer address array_ref atan2 atomic atomic_bool atomic_float atomic_thread_fence atomic_ulong
  bias bool_constant border_color command_buffer common_type compare_func component compute_command
  compute_pipeline_state conditional conditional_t conjunction coord cosh cull_mode decay declval depth_clip_mode
  depth_stencil_state detail disjunction divide enable_if enable_if_t extent fabs false_type fast filter fmax fmax3
  fmedian3 fmin fmin3 forward frexp get_num_samples get_sample_position gradient2d gradient3d gradientcube ilogb
  imageblock imageblock_slice initializer_list integral_constant interpolant interpolation is_arithmetic is_array
  is_class is_const is_convertible is_empty is_enum is_floating_point is_function is_integral is_null_sampler
  is_null_texture is_object is_pointer is_reference is_same is_scalar is_signed is_uniform is_unsigned is_vector is_void
  isfinite isnormal isordered isunordered level lod_clamp mad24 mag_filter make_signed make_unsigned matrix
  max_anisotropy mem_flags memory_order memory_order_seq_cst mesh mesh_grid_properties min_filter min_lod_clamp
  mip_filter modf move mul24 negation nextafter nullptr_t numeric_limits os_log pack_float_to_srgb_unorm4x8
  pack_float_to_unorm10a2 pack_float_to_unorm565 packed_vec patch_control_point precise primitive_type quad_all quad_and
  quad_any quad_ballot quad_broadcast_first quad_is_first quad_max quad_min quad_or quad_product quad_shuffle_down
  quad_shuffle_up quad_sum quad_vote quad_xor r16snorm r16unorm r8snorm r8unorm r_address rank raytracing reduction
  remove_const remove_cv remove_pointer remove_reference render_command render_pipeline_state rg11b10f rg16snorm
  rg16unorm rg8snorm rg8unorm rgb10a2 rgb9e5 rgba16snorm rgba16unorm rgba8snorm rgba8unorm round s_address simd
  simd_vote simdgroup_barrier simdgroup_load simdgroup_matrix simdgroup_store sincos sinh sparse_color srgba8unorm swap
  t_address tanh tensor thread_scope topology triangle_fill_mode true_type uniform unpack_unorm10a2_to_float
  unpack_unorm4x8_srgb_to_float unpack_unorm565_to_float visible_function_table void_t voted winding
]]

local SCALARS = lists.set_of "bool char uchar short ushort int uint long ulong llong ullong half bfloat float double"
local LIMITED = lists.set_of "CHAR SCHAR UCHAR SHRT USHRT INT UINT LONG ULONG LLONG ULLONG HALF BFLT FLT DBL"
local LIMITS = lists.set_of "MAX MIN DIG MANT_DIG DECIMAL_DIG MAX_10_EXP MAX_EXP MIN_10_EXP MIN_EXP RADIX EPSILON"
local NUMBERS = lists.set_of "E LOG2E LOG10E LN2 LN10 PI PI_2 PI_4 1_PI 2_PI 2_SQRTPI SQRT2 SQRT1_2"

---Whether a name is an instruction, a type such as `packed_half3` or a macro such as `FLT_MAX` or `M_PI_F`.
---@param name string
---@return boolean
function names.is_in_family(name)
  local head, tail = name:match("^(%u+)_(.+)")
  if head then
    return LIMITED[head] and LIMITS[tail] or head == "M" and NUMBERS[tail:gsub("_B?[FH]$", "")] or false
  end
  return names.instructions[name] ~= nil or SCALARS[name:gsub("^packed_", ""):gsub("%d+x?%d*$", "")] or false
end

return names
