-- The operations that Metal spells its own way, textures apart.
local printer = require "shadelua.printer"

local helper = printer.helper

---Spells a function whose fast form overflows or is inexact. There is no precise one for `half`.
---@param name string
---@return table
local function precise(name)
  local operands = name == "atan2" and "$F($1), $F($2)" or "$F($1)"
  return { f32 = "precise::" .. name, f16 = ("$T(precise::%s(%s))"):format(name, operands) }
end

local operations = {
  remainder = { float = "fmod", default = "%" },
  xor = { bool = "!=", default = "^" },
  bitcast = "as_type<$T>($1)",
  select = { scalar = printer.base.operations.conditional, vector = "select($3, $2, $1)" },

  -- The smallest integer has no opposite, so `abs` of it would overflow.
  abs = {
    uint = printer.base.operations.load,
    i32 = helper("select($1, $T(0u - $U($1)), $1 < 0)"),
    i64 = function(p, node)
      return helper(("select($1, $T(0ul - %s($1)), $1 < 0l)"):format(p:type(p:lanes("u64", node.type.lanes))))(p, node)
    end,
    default = "abs",
  },
  round = "rint",
  inverse_sqrt = "rsqrt",
  is_nan = "isnan",
  is_inf = "isinf",
  face_forward = "faceforward",
  atan2 = precise("atan2"),
  sinh = precise("sinh"),
  cosh = precise("cosh"),
  tanh = precise("tanh"),

  count_ones = "popcount",
  reverse_bits = "reverse_bits",
  first_set_bit = helper("select(ctz($1), ~$T(0), $1 == $T(0))"),
  last_set_bit = { uint = helper("31u - clz($1)"), int = helper("31 - clz($1 ^ ($1 >> 31))") },
  extract_bits = "extract_bits",
  insert_bits = "insert_bits",
  pack_half2x16 = "as_type<uint>(half2($1))",
  unpack_half2x16 = "float2(as_type<half2>($1))",

  ddx = "dfdx",
  ddy = "dfdy",
  fwidth = "fwidth",
  discard = "discard_fragment",
}

for format in ("unorm4x8 snorm4x8 unorm2x16 snorm2x16"):gmatch("%S+") do
  operations["pack_" .. format] = "pack_float_to_" .. format
  operations["unpack_" .. format] = ("unpack_%s_to_float"):format(format)
end

-- The lanes of a vector and of its counts must be as wide as each other.
for op, symbol in pairs { shift_left = "<<", shift_right = ">>" } do
  local function widened(p, node)
    return p:infix(node[1], symbol, { op = "convert", type = p:lanes("u64", node.type.lanes), node[2] })
  end
  local wide = { vector = widened, default = symbol }
  operations[op] = { i64 = wide, u64 = wide, default = symbol }
end

---@param p shadelua.msl.Printer
function operations.barrier(p)
  p.barrier = p.barrier or ("threadgroup_barrier(%s)"):format(p:barrier_flags())
  return p.barrier
end

-- Atomics. Memory keeps its plain types, which have the size and alignment of the atomic ones.

---@param p shadelua.msl.Printer
---@param place shadelua.ir.Node
---@return string
local function atomic_pointer_type(p, place)
  return ("%s atomic_%s*"):format(p:address_space(p:root(place)), p:type(place.type))
end

---@param p shadelua.msl.Printer
---@param place shadelua.ir.Node
---@return string
local function atomic_pointer(p, place)
  return ("(%s)&%s"):format(atomic_pointer_type(p, place), p:primary(place))
end

for name in ("add sub min max and or xor exchange load store"):gmatch("%S+") do
  local verb = #name <= 3 and "fetch_" .. name or name
  ---@param p shadelua.msl.Printer
  operations["atomic_" .. name] = function(p, node)
    local value = node[2] and p:item(node[2]) .. ", " or ""
    return ("atomic_%s_explicit(%s, %smemory_order_relaxed)"):format(verb, atomic_pointer(p, node[1]), value)
  end
end

-- Metal's is the weak one, which may fail though the values are equal.
local COMPARE_EXCHANGE = [[
static $T $NAME($POINTER _place, $T _expected, $T _value) {
    $T _old = _expected;
    while (!atomic_compare_exchange_weak_explicit(_place, &_old, _value, memory_order_relaxed, memory_order_relaxed)
           && _old == _expected) {}
    return _old;
}]]

function operations.atomic_compare_exchange(p, node)
  local pointer = atomic_pointer_type(p, node[1])
  local name = p:once(pointer, "compare_exchange", function(name)
    p:declare((COMPARE_EXCHANGE:gsub("%$(%u+)", { T = p:type(node.type), NAME = name, POINTER = pointer })))
  end)
  return ("%s(%s, %s, %s)"):format(name, atomic_pointer(p, node[1]), p:item(node[2]), p:item(node[3]))
end

-- Subgroups, which Metal calls SIMD-groups.

for op, template in pairs {
  subgroup_add = "simd_sum(%s)",
  subgroup_min = "simd_min(%s)",
  subgroup_max = "simd_max(%s)",
  subgroup_broadcast_first = "simd_broadcast_first(%s)",
  subgroup_ballot = "uint4(as_type<uint2>(ulong(simd_vote::vote_t(simd_ballot(%s)))), 0u, 0u)",
  subgroup_elect = "simd_is_first()",
} do
  ---@param p shadelua.msl.Printer
  operations[op] = function(p, node)
    local type = node.type
    p.uses.subgroups = p.uses.subgroups or node
    if type.bits == 64 then
      return p:unsupported(op, ("`%s` of `%s`"):format(op, type.name), node, "convert to 32 bits first")
    elseif type.class == "bool" and node[1] then
      return ("%s(%s)"):format(p:type(type), template:format(p:apply(p:type(p:lanes("u32", type.lanes)), node)))
    end
    return template:format(node[1] and p:item(node[1]))
  end
end

return operations
