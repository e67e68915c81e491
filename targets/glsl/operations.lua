-- The operations that GLSL spells its own way, textures apart.
local lanes = require "shadelua.targets.glsl.lanes"
local printer = require "shadelua.printer"

local helper, lanewise = printer.helper, printer.lanewise

---For GLSL 4.30, glslang has the operators of 64-bit integers but not their functions.
---@param long shadelua.printer.Spelling for one such integer
---@param choices table<string, shadelua.printer.Spelling> for other types
---@return shadelua.printer.Spelling
local function with_longs(long, choices)
  choices.i64 = { scalar = long, vector = lanewise }
  choices.u64 = choices.i64
  return choices
end

---@param symbol string
---@param name string for vectors
---@return shadelua.printer.Spelling
local function comparison(symbol, name)
  return with_longs(symbol, { vector = name, default = symbol })
end

local operations = {
  ["and"] = { bool = { scalar = "&&", vector = lanewise }, default = "&" },
  ["or"] = { bool = { scalar = "||", vector = lanewise }, default = "|" },
  xor = { bool = { scalar = "!=", vector = "notEqual" }, default = "^" },
  ["not"] = { bool = { scalar = "!", vector = "not" }, default = "~" },
  -- Mesa 22 folds a vector of 64-bit integers with the wrong lanes of its counts.
  shift_left = with_longs("<<", { default = "<<" }),
  shift_right = with_longs(">>", { default = ">>" }),
  equal = comparison("==", "equal"),
  not_equal = comparison("!=", "notEqual"),
  less = comparison("<", "lessThan"),
  less_equal = comparison("<=", "lessThanEqual"),
  greater = comparison(">", "greaterThan"),
  greater_equal = comparison(">=", "greaterThanEqual"),
  bitcast = require "shadelua.targets.glsl.bitcast",
  index = lanes.index,
  load = lanes.load,
  len = "uint($1.length())",

  abs = with_longs(helper("$1 < $T(0) ? -$1 : $1"), { u32 = "$1", default = "abs" }),
  sign = with_longs(helper("$T($1 > $T(0)) - $T($1 < $T(0))"), { u32 = "min($1, 1u)", default = "sign" }),
  min = with_longs(helper("$1 < $2 ? $1 : $2"), { default = "min" }),
  max = with_longs(helper("$1 > $2 ? $1 : $2"), { default = "max" }),
  clamp = with_longs(helper("$1 = $1 > $2 ? $1 : $2;\nreturn $1 < $3 ? $1 : $3;"), { default = "clamp" }),
  saturate = "clamp($1, 0.0, 1.0)",
  round = "roundEven",
  mod = "mod",
  inverse_sqrt = "inversesqrt",
  atan2 = "atan",
  is_nan = "isnan",
  is_inf = "isinf",
  face_forward = "faceforward",
  inverse = "inverse",

  -- In ES these give less than full precision, or take theirs from a literal. A function has full precision.
  extract_bits = helper("bitfieldExtract($1, int($2), int($3))"),
  insert_bits = helper("bitfieldInsert($1, $2, int($3), int($4))"),
  count_ones = helper("$T(bitCount($1))"),
  first_set_bit = helper("$I _bit = findLSB($1);\nreturn $T(_bit);"),
  last_set_bit = helper("$I _bit = findMSB($1);\nreturn $T(_bit);"),
  unpack_unorm4x8 = helper("unpackUnorm4x8($1)"),
  unpack_snorm4x8 = helper("unpackSnorm4x8($1)"),
  unpack_half2x16 = helper("unpackHalf2x16($1)"),

  reverse_bits = "bitfieldReverse",
  pack_unorm4x8 = "packUnorm4x8",
  pack_snorm4x8 = "packSnorm4x8",
  pack_unorm2x16 = "packUnorm2x16",
  pack_snorm2x16 = "packSnorm2x16",
  pack_half2x16 = "packHalf2x16",
  unpack_unorm2x16 = "unpackUnorm2x16",
  unpack_snorm2x16 = "unpackSnorm2x16",

  ddx = "dFdx",
  fwidth = "fwidth",

  subgroup_add = "subgroupAdd",
  subgroup_min = "subgroupMin",
  subgroup_max = "subgroupMax",
  subgroup_ballot = "subgroupBallot",
  subgroup_broadcast_first = "subgroupBroadcastFirst",
  subgroup_elect = "subgroupElect",
}

function operations.fma(p, node)
  if p.target.es then
    return p:infix({ op = "multiply", type = node.type, node[1], node[2] }, "+", node[3])
  end
  return p:apply("fma", node)
end

-- Without the flip, OpenGL's rows count up the picture.
function operations.ddy(p, node)
  local text = p:apply("dFdy", node)
  return p.target.flip_y and text or "-" .. text, not p.target.flip_y and "unary" or nil
end

---Memory that the stage never writes is read plainly, since it is `readonly`.
---@param name string
---@param operands? fun(p: shadelua.Printer, node: shadelua.ir.Node): shadelua.ir.Node[]
---@return shadelua.printer.Speller
local function atomic(name, operands)
  return function(p, node)
    if p.target.glsl_version < 310 then
      return p:unsupported_operation(node)
    elseif not p:root(node[1]).access.write then
      return p:expression(node[1])
    end
    local given = operands and operands(p, node) or node
    if node.mixed then
      local guarded = { op = "after_stores", type = given[2].type, given[2] }
      given = { given[1], guarded, given[3] }
    end
    return p:apply(name, given)
  end
end

-- Keeps Mesa, which alone defines that macro, from dropping an earlier store. An operand carries the barrier, since a
-- loop's head has no room for a statement.
operations.after_stores = helper("#ifdef GL_MESA_shader_integer_functions\nmemoryBarrierBuffer();\n#endif\nreturn $1;")

operations.atomic_add = atomic("atomicAdd")
operations.atomic_min = atomic("atomicMin")
operations.atomic_max = atomic("atomicMax")
operations.atomic_and = atomic("atomicAnd")
operations.atomic_or = atomic("atomicOr")
operations.atomic_xor = atomic("atomicXor")
operations.atomic_exchange = atomic("atomicExchange")
operations.atomic_compare_exchange = atomic("atomicCompSwap")
operations.atomic_store = atomic("atomicExchange")

operations.atomic_sub = atomic("atomicAdd", function(_, node)
  return { node[1], { op = "negate", type = node.type, node[2] } }
end)

operations.atomic_load = atomic("atomicOr", function(p, node)
  return { node[1], p:zero_constant(node.type) }
end)

---`all(equal(a, b))` is `a == b`.
local function whole_comparison(name, by_lane, symbol)
  return function(p, node)
    local compared = node[1]
    if compared.op == by_lane and not p.names[compared] then
      return p:infix(compared[1], symbol, compared[2])
    end
    return p:apply(name, node)
  end
end

operations.all = whole_comparison("all", "equal", "==")
operations.any = whole_comparison("any", "not_equal", "!=")

function operations.select(p, node)
  if node[1].type.kind == "scalar" then
    return p:ternary(node[1], node[2], node[3])
  elseif node.type.class == "float" then
    return p:apply("mix", { node[3], node[2], node[1] })
  end
  return lanewise(p, node)
end

return operations
