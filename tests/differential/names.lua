-- The names of one program. Some are words that a target's language has taken, or that its printer might make up.
local names = {}
names.__index = names

local AWKWARD = {}
for word in ([[
  float int uint half double vec3 ivec2 mat4 float4 int2 float2x2 vec4f mat2x2f array ptr atomic struct class template
  input output kernel main texture sampler buffer shared uniform layout flat smooth precise precision highp lowp common
  active filter patch sample inout out this let fn loop const override alias enable static typedef void null self type
  target module ref set get mut new delete operator namespace using metal std thread device constant threadgroup auto
  register matrix vector point line triangle linear pass technique string dword cbuffer groupshared lerp frac mul asuint
  asfloat mad rsqrt fmod rint as_type popcount bitCount findLSB floatBitsToUint lessThan notEqual not and or xor
  countOneBits arrayLength atomicAdd InterlockedAdd NULL INFINITY M_PI_F FLT_MAX GL_ES __LINE__ gl_x gl_Position
  SV_Target __x _1 _x x_ x__y x x_1 X float_ main_ value result index data_block run_time_f32 pad_4 _bytes _a _t1
  _value _made tmp table i remainder_f32 size_of_pool
]]):gmatch("%S+") do
  AWKWARD[#AWKWARD + 1] = word
end

function names.new()
  return setmetatable({ count = 0, used = {}, global = {} }, names)
end

function names:plain(prefix)
  self.count = self.count + 1
  return prefix .. self.count
end

local function awkward(percent)
  return math.random(100) <= percent and AWKWARD[math.random(#AWKWARD)]
end

-- One for module scope, which nothing else has had.
function names:unique(prefix)
  local name = awkward(20)
  if not name or self.used[name] then name = self:plain(prefix) end
  self.used[name], self.global[name] = true, true
  return name
end

-- One that neither module scope nor any of `neighbours` has.
function names:among(neighbours, prefix)
  local name = awkward(15)
  for _, neighbour in ipairs(neighbours) do
    if neighbour.name == name then name = nil end
  end
  if not name or self.global[name] then name = self:plain(prefix) end
  self.used[name] = true
  return name
end

return names
