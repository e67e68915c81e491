-- Random expressions of a wanted type. None is undefined or rounds, so every target must give the same value.
local types = require "tests.differential.types"

local pick, chance, vector, random = types.pick, types.chance, types.vector, math.random
local BOOL, U32 = types.BOOL, types.U32

-- Mixed into the generator, which has `set`, `place` and `call_for`.
local Expressions = {}

local function bare_literal(type)
  local value = types.scalar_value(type)
  return ("(%s)"):format(math.type(value) == "float" and ("%d.0"):format(value) or value)
end

function Expressions:construct(type, depth)
  if type.kind == "scalar" then return type == BOOL and tostring(chance(50)) or type.name .. bare_literal(type) end
  if type.kind == "enum" then return type.name .. "." .. pick(type.members) end
  if chance(8) then return type.name .. "()" end
  local parts = {}
  if type.kind == "record" then
    for _, field in ipairs(type.fields) do
      local part = chance(85) and field.name .. ": " .. self:expression(field.type, depth - 1)
      if part then table.insert(parts, random(#parts + 1), part) end
    end
  elseif type.kind == "vector" then
    local left = chance(20) and 1 or type.lanes
    while left > 0 do
      local lanes = random(math.min(left, type.lanes - 1))
      parts[#parts + 1], left = self:expression(vector(type.scalar, lanes), depth - 1), left - lanes
    end
  elseif type.kind == "matrix" and type.count * type.element.lanes <= 6 and chance(30) then
    for index = 1, type.count * type.element.lanes do
      parts[index] = self:expression(type.element.element, depth - 1)
    end
  else
    for index = 1, type.count do
      parts[index] = self:expression(type.element, depth - 1)
    end
  end
  local has_braces = type.kind == "record" or type.kind == "array"
  return (has_braces and "%s { %s }" or "%s(%s)"):format(type.name, table.concat(parts, ", "))
end

-- In a template, A is an operand of the result's type, S one of its scalar, and O either of them or a literal;
-- U is a u32, C a bool, L bools as many as its lanes, B the bound of its floats, and K a fraction of any size.
local INTEGER = {
  "(A + O)", "(A - O)", "(A * O)", "(S - A)", "(A & O)", "(A | O)", "(A ^ O)", "(-A)", "(~A)", "(A << U)", "(A >> U)",
  "(A >> U as i32)", "(A / (A & 0xFFF | 1))", "(A % (S & 0xFFF | 1))", "min(A, O)", "max(A, O)", "abs(A)", "sign(A)",
  "clamp(A, 3, 900)", "(A + (C ? 1 : 2))", "(A ^ (1 << U))", "(A & ~0xF0)", "(A << 33)", "(A >> 31)", "(A / 7)",
  "(A % 5)", "(1000 / (A & 0xFF | 1))", "(A - (7 / 2 + (1 << 40 >> 38) * 3 % 5))", "clamp(A, min(S, 5), 5)", "(- -A)",
}
local SIGNED = { "(A / (-(A & 0xFF) - 2))", "(A % (-(A & 0xFF) - 2))", "(A / -4)", "(A % -3)", "(A - -1)" }
local NARROW = {
  "count_ones(A)", "reverse_bits(A)", "first_set_bit(A)", "last_set_bit(A)", "extract_bits(A, U % 40, U % 40)",
  "insert_bits(A, A, U % 40, U % 40)", "extract_bits(A, 0, 32)", "extract_bits(A, 28, 9)", "insert_bits(A, S, 30, 5)",
}
local FLOAT = {
  "((A + O) % B)", "((A - O) % B)", "(A * O % B)", "(S * A % B)", "(fma(A, A, A) % B)", "(-A)", "abs(A)", "sign(A)",
  "min(A, O)", "max(A, O)", "clamp(A, -4, 9)", "floor(A / 4)", "ceil(A / 4)", "trunc(A / 8)", "round(A / 2)",
  "(fract(A / 8) * 8)", "mod(A, 16)", "mod(A, -8)", "step(S, A)", "saturate(A)", "mix(A, A, saturate(S))",
  "floor(A * 0.375)", "round(sqrt(abs(A)))", "smoothstep(0, 1, A)", "face_forward(A, A, A)",
  "(reflect(A, sign(A)) % B)", "(A * (1.0 / 2 + 1 / 2) * 2)",
}
-- Changes of representation: a result's type, a template, and the type of its A.
local CASTS = {
  { "u32", "bitcast(u32, abs(A) + 1)", "f32" },
  { "u32", "bitcast(u32, C ? f32(K) : f32(K))", "f32" },
  { "u32", "pack_half2x16(abs(A) + 0.5)", "f32x2" },
  { "u32", "pack_unorm4x8(A)", "f32x4" },
  { "u32", "pack_snorm4x8(A)", "f32x4" },
  { "u32", "pack_unorm2x16(A)", "f32x2" },
  { "u32", "pack_snorm2x16(A)", "f32x2" },
  { "u32", "bitcast(u32, abs(A) + 1)", "f16x2" },
  { "u32x2", "bitcast(u32x2, A)", "i64" },
  { "u32x2", "bitcast(u32x2, C ? f64(K) : abs(A) + 1)", "f64" },
  { "i32x4", "bitcast(i32x4, A)", "u64x2" },
  { "u64", "bitcast(u64, A)", "i32x2" },
  { "i64", "bitcast(i64, abs(A) + 1)", "f64" },
  { "f32", "floor(bitcast(f32, A & 0x807FFFFF | 0x42000000))", "u32" },
  { "f32", "(determinant(A) % 256)", "f32x2x2" },
  { "f32", "round(length(A) / 2 + 0.2)", "f32" },
  { "f32x2", "unpack_half2x16(A & 0x83008300 | 0x54005400).xx", "u32" }, -- Mesa 22 folds `y` wrongly
  { "f32x4", "round(unpack_unorm4x8(A) * 255)", "u32" },
  { "f32x4", "round(unpack_snorm4x8(A) * 127)", "u32" },
  { "f16x2", "floor(bitcast(f16x2, A & 0x83FF83FF | 0x44004400))", "u32" },
}
local LOGIC = { "(!A)", "(A & A)", "(A | S)", "(A ^ A)" }
local SHORT_CIRCUITS = { "(A && A)", "(A || A)" }

function Expressions:fill(template, type, depth)
  local scalar = type.scalar and vector(type.scalar, 1)
  local operands = { A = type, S = scalar, U = U32, C = BOOL, L = vector("bool", type.lanes or 1) }
  return (template:gsub("%f[%w_]%u%f[^%w_]", function(letter)
    if letter == "B" then return types.BOUNDS[type.scalar] end
    if letter == "K" then return ("%.9fe%d"):format(random() * 9 + 1, random(-30, 30)) end
    if letter == "O" and chance(30) then return bare_literal(scalar) end
    return self:expression(operands[letter] or pick { type, scalar }, depth - 1)
  end))
end

function Expressions:conversion(type, depth)
  local from = vector(chance(15) and "bool" or pick(self.set.numbers), type.lanes)
  local text = self:expression(from, depth - 1)
  if types.is_float(from) and types.is_unsigned(type) then text = ("abs(%s)"):format(text) end
  local bound = types.BOUNDS[type.scalar]
  if bound and from.scalar ~= "bool" then text = ("(%s %% %d)"):format(text, bound) end
  return chance(75) and ("(%s as %s)"):format(text, type.name) or ("%s(%s)"):format(type.name, text)
end

function Expressions:cast(type, depth)
  local candidates, numbers = {}, table.concat(self.set.numbers, " ")
  for _, cast in ipairs(CASTS) do
    if cast[1] == type.name and numbers:find(cast[3]:sub(1, 3)) then table.insert(candidates, cast) end
  end
  local cast = candidates[1] and pick(candidates)
  return cast and self:fill(cast[2], types.named(cast[3]), depth)
end

function Expressions:enum(type, depth)
  if chance(50) then return self:fill("select(C, A, A)", type, depth) end
  local template = type.name == "Mode" and "(((A & 1) * 3) as Mode)" or "((A % 2) as Side)"
  return self:fill(template, type.stored, depth)
end

function Expressions:comparison(type, depth)
  if type == BOOL and chance(25) then
    local compared = self.set:any(nil, 1)
    local left = self:expression(compared, depth - 1)
    return ("(%s %s %s)"):format(left, pick { "==", "!=" }, self:expression(compared, depth - 1))
  elseif type == BOOL and chance(20) then
    return ("%s(%s)"):format(pick { "all", "any" }, self:expression(vector("bool", random(2, 4)), depth - 1))
  end
  if chance(4) then
    return self:fill(pick { "is_nan(A)", "is_inf(A)" }, vector(pick(self.set.floats), type.lanes), depth)
  end
  local template = pick { "(A < O)", "(A <= O)", "(A > O)", "(S >= A)", "equal(A, A)", "not_equal(A, O)" }
  return self:fill(template, vector(pick(self.set.numbers), type.lanes), depth)
end

function Expressions:linear_algebra(type, depth)
  local scalar, inner = type.scalar, random(2, 4)
  local left, right, template = vector(scalar, inner), vector(scalar, inner), "dot(%s, %s)"
  if type.lanes == 3 and chance(30) then
    left, right, template = type, type, "cross(%s, %s)"
  elseif type.lanes > 1 and chance(50) then
    left, template = types.matrix(scalar, inner, type.lanes), "%s * %s"
  elseif type.lanes > 1 then
    right, template = types.matrix(scalar, type.lanes, inner), "%s * %s"
  end
  local product = template:format(self:expression(left, depth - 1), self:expression(right, depth - 1))
  return types.is_float(type) and ("(%s %% %d)"):format(product, types.BOUNDS[scalar]) or product
end

function Expressions:lanewise(type, depth)
  if chance(12) then return self:conversion(type, depth) end
  if chance(6) then return self:fill(pick { "select(L, A, A)", "select(C, A, S)" }, type, depth) end
  local cast = chance(8) and self:cast(type, depth)
  if cast then return cast end
  local templates
  if type.scalar == "bool" then
    if chance(55) then return self:comparison(type, depth) end
    templates = type == BOOL and chance(60) and SHORT_CIRCUITS or LOGIC
  elseif types.is_float(type) then
    if chance(20) then return self:linear_algebra(type, depth) end
    templates = FLOAT
  elseif type.lanes == 1 and chance(3) then
    return self:linear_algebra(type, depth)
  elseif type.scalar:find("32") and chance(20) then
    local other = vector(type.scalar == "i32" and "u32" or "i32", type.lanes)
    if chance(20) then return ("bitcast(%s, %s)"):format(type.name, self:expression(other, depth - 1)) end
    templates = NARROW
  else
    templates = not types.is_unsigned(type) and chance(12) and SIGNED or INTEGER
  end
  return self:fill(pick(templates), type, depth)
end

function Expressions:matrix(type, depth)
  local scalar, columns, rows, inner = type.element.scalar, type.count, type.element.lanes, random(2, 4)
  local form = pick {
    { "small(%s + %s)", type, type },
    { "small(%s - %s)", type, type },
    { "small(%s * %s)", type, vector(scalar, 1) },
    { "small(%s * %s)", vector(scalar, 1), type },
    { "small(%s * %s)", types.matrix(scalar, inner, rows), types.matrix(scalar, columns, inner) },
    { "(-%s)", type },
    { "transpose(%s)", types.matrix(scalar, rows, columns) },
    { type.name .. "(%s)", types.matrix(scalar, inner, random(2, 4)) },
  }
  local template = form[1]:gsub("small%((.*)%)", ("small%d(%%1, %s(%d))"):format(columns, scalar, types.BOUNDS[scalar]))
  local first = self:expression(form[2], depth - 1)
  return template:format(first, form[3] and self:expression(form[3], depth - 1))
end

-- What `matrix` uses to bring its results back below the bound.
Expressions.HELPERS = [[
fun small2[M, S](m: M, bound: S) M { return M(m[0] % bound, m[1] % bound); }
fun small3[M, S](m: M, bound: S) M { return M(m[0] % bound, m[1] % bound, m[2] % bound); }
fun small4[M, S](m: M, bound: S) M { return M(m[0] % bound, m[1] % bound, m[2] % bound, m[3] % bound); }]]

-- A part of a value that is in no variable.
function Expressions:part_of_value(type, depth)
  local count = random(2, 4)
  local is_lane = type.kind == "scalar" and chance(50)
  local whole = is_lane and vector(type.scalar, count) or self.set:array(type, count // 2 + 1)
  for _, record in ipairs(chance(50) and self.set.records or {}) do
    for _, field in ipairs(record.is_unsized and {} or record.fields) do
      if field.type == type and chance(50) then
        return ("(%s).%s"):format(self:expression(record, depth - 1), field.name)
      end
    end
  end
  return ("(%s)[%s]"):format(self:expression(whole, depth - 1), self:subscript(whole.count, depth))
end

function Expressions:expression(type, depth)
  if depth <= 0 or chance(22) then
    return chance(85) and self:place(type, depth, "read") or self:construct(type, depth)
  end
  local call = chance(25) and self:call_for(type, depth)
  if call then return call end
  if chance(8) then
    local condition, first = self:expression(BOOL, depth - 1), self:expression(type, depth - 1)
    return ("(%s ? %s : %s)"):format(condition, first, self:expression(type, depth - 1))
  elseif chance(4) then
    return self:part_of_value(type, depth)
  elseif type.kind == "enum" then
    return self:enum(type, depth)
  elseif type.lanes and chance(88) then
    return self:lanewise(type, depth)
  end
  return type.kind == "matrix" and chance(60) and self:matrix(type, depth) or self:construct(type, depth)
end

return Expressions
