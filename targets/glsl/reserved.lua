-- The keywords, reserved words, built-in functions and macros of every version of GLSL and GLSL ES. A function of
-- the program may not share a built-in one's name in ES, and a variable would hide it.
local lists = require "shadelua.lists"
local WORDS = [[
  active asm atomic_uint attribute bool break buffer case cast centroid class coherent common const continue default
  defined demote discard do double else enum extern external false filter fixed flat float for goto half highp if in
  inline inout input int interface invariant layout long lowp main mediump namespace noinline nonuniformEXT
  noperspective out output packed partition patch precise precision public readonly resource restrict return row_major
  sample sampler samplerShadow shared short sizeof smooth static struct subroutine superp switch template this true
  typedef uint uniform union unsigned using varying void volatile while writeonly
  devicecoherent nonprivate queuefamilycoherent shadercallcoherent subgroupcoherent workgroupcoherent
  terminateInvocation pervertexNV pervertexEXT perprimitiveNV perprimitiveEXT perviewNV taskNV VULKAN

  abs acos acosh all allInvocations allInvocationsEqual any anyInvocation asin asinh atan atanh barrier bitCount
  bitfieldExtract bitfieldInsert bitfieldReverse ceil clamp cos cosh cross dFdx dFdxCoarse dFdxFine dFdy dFdyCoarse
  dFdyFine degrees determinant distance dot doubleBitsToInt64 doubleBitsToUint64 equal exp exp2 faceforward findLSB
  findMSB floatBitsToInt floatBitsToUint floor fma fract frexp ftransform fwidth fwidthCoarse fwidthFine greaterThan
  greaterThanEqual groupMemoryBarrier imulExtended int64BitsToDouble intBitsToFloat interpolateAtCentroid
  interpolateAtOffset interpolateAtSample inverse inversesqrt isinf isnan ldexp length lessThan lessThanEqual log log2
  matrixCompMult max min mix mod modf noise1 noise2 noise3 noise4 normalize not notEqual outerProduct pow radians
  reflect refract round roundEven sign sin sinh smoothstep sqrt step tan tanh texelFetch texelFetchOffset texture
  transpose trunc uaddCarry uint64BitsToDouble uintBitsToFloat umulExtended usubBorrow
  EmitStreamVertex EmitVertex EndPrimitive EndStreamPrimitive
]]

-- Families of types and functions, by the patterns of their names.
local FAMILIES = {
  "^[bdfhiu]?%d*vec[234]$",
  "^[dfh]?%d*mat[234]x?[234]?$",
  "^u?int%d+_t$",
  "^float%d+_t$",
  "^[iu]?%d*sampler[%dBCE]",
  "^[iu]?%d*image[%dA-Z]",
  "^[iu]?%d*texture[%dA-Z]",
  "^f16%a+%d",
  "^[iu]?subpassInput",
  "^shadow[12]D",
  "^atomic%u",
  "^subgroup%u",
  "^memoryBarrier",
  "^pack%u%l+%dx%d+$",
  "^unpack%u%l+%dx%d+$",
}

local reserved = { words = WORDS }

---Whether a name is of a family. One that ends in an underscore never is, so that the namer can make it so.
---@param name string
---@return boolean
function reserved.is_in_family(name)
  if not name:find("[%d%u]") or name:find("_%d*$") then
    return false
  end
  return lists.any_matches(FAMILIES, name)
end

return reserved
