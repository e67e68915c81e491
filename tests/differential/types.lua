-- Random types for the generator, and random Lua values of them.
local types = {}

local random = math.random

function types.pick(list)
  return list[random(#list)]
end

function types.chance(percent)
  return random(100) <= percent
end

local pick, chance = types.pick, types.chance
local interned = {}

local function intern(type)
  interned[type.name] = interned[type.name] or type
  return interned[type.name]
end

-- One lane gives the scalar.
function types.vector(scalar, lanes)
  if lanes == 1 then return intern { kind = "scalar", name = scalar, scalar = scalar, lanes = 1 } end
  local element = types.vector(scalar, 1)
  return intern {
    kind = "vector",
    name = scalar .. "x" .. lanes,
    scalar = scalar,
    lanes = lanes,
    element = element,
    count = lanes,
  }
end

function types.matrix(scalar, columns, rows)
  local name = ("%sx%dx%d"):format(scalar, columns, rows)
  return intern { kind = "matrix", name = name, element = types.vector(scalar, rows), count = columns }
end

function types.named(name)
  local scalar, first, second = name:match("^(%a%d+)x?(%d?)x?(%d?)$")
  if second ~= "" then return types.matrix(scalar, tonumber(first), tonumber(second)) end
  return types.vector(scalar, tonumber(first) or 1)
end

types.BOOL, types.I32, types.U32 = types.vector("bool", 1), types.vector("i32", 1), types.vector("u32", 1)
types.ENUMS = {
  { kind = "enum", name = "Mode", members = { "Off", "Low", "High" }, stored = types.U32 },
  { kind = "enum", name = "Side", members = { "Left", "Middle", "Right" }, stored = types.I32 },
}

-- A float is always a whole number below this, so that no operation on it rounds.
types.BOUNDS = { f16 = 16, f32 = 256, f64 = 256 }

function types.is_float(type)
  return types.BOUNDS[type.scalar] ~= nil
end

function types.is_unsigned(type)
  return type.scalar == "u32" or type.scalar == "u64"
end

local function round_up(size, align)
  return (size + align - 1) // align * align
end

-- The size and the alignment under a rule, worked out apart from the compiler.
local function measure(type, rule)
  if type.kind == "record" then return type.size, type.align end
  if type.kind == "enum" then return 4, 4 end
  if type.lanes then
    local bytes = tonumber(type.scalar:sub(2)) // 8
    return bytes * type.lanes, bytes * (type.lanes == 3 and 4 or type.lanes)
  end
  local size, align = measure(type.element, rule)
  align = rule == "std140" and math.max(align, 16) or align
  return round_up(size, align) * type.count, align
end

-- The types of one program. `rule` below is nil for any type, or the layout of the block that is to hold it.
local Set = {}
Set.__index = Set

-- `extras` are the scalars that it may have beside those of 32 bits.
function types.new_set(names, extras)
  local numbers, floats = { "i32", "u32", "f32", table.unpack(extras) }, {}
  for _, scalar in ipairs(numbers) do
    floats[#floats + 1] = types.BOUNDS[scalar] and scalar or nil
  end
  return setmetatable({ names = names, numbers = numbers, floats = floats, records = {}, arrays = {} }, Set)
end

function Set:lanes(rule)
  local scalar = not rule and chance(15) and "bool" or pick(self.numbers)
  return types.vector(scalar, pick(rule == "natural" and { 1, 1, 2, 4 } or { 1, 1, 1, 2, 3, 4 }))
end

function Set:array(element, count)
  local name = ("[%d]%s"):format(count, element.name)
  self.arrays[name] = self.arrays[name] or { kind = "array", name = name, element = element, count = count }
  return self.arrays[name]
end

-- The shader does not know that it has `count` elements.
function types.runtime_array(element, count)
  return { kind = "array", name = "[]" .. element.name, element = element, count = count, is_unsized = true }
end

local function lay_out(record)
  local offset, most = 0, record.rule == "std140" and 16 or 1
  for _, field in ipairs(record.fields) do
    local size, align = measure(field.type, record.rule)
    offset = round_up(offset, align)
    if chance(10) then
      offset = offset + math.max(align, 4) * random(0, 3) -- a buffer holds whole words
      field.offset = offset
    end
    offset, most = offset + size, math.max(most, align)
  end
  record.size, record.align = round_up(offset, most), most
end

-- The further arguments are fields to add after the random ones.
function Set:record(rule, depth, count, ...)
  local record = { kind = "record", rule = rule, fields = {} }
  for index = 1, count or random(3) do
    record.fields[index] = { name = self.names:among(record.fields, "m"), type = self:any(rule, depth - 1) }
  end
  table.move({ ... }, 1, select("#", ...), #record.fields + 1, record.fields)
  record.is_unsized = record.fields[#record.fields].type.is_unsized
  if rule then lay_out(record) end
  table.insert(self.records, record)
  record.name = self.names:unique("R")
  return record
end

function Set:any(rule, depth)
  local roll = random(100)
  if roll <= 55 or depth <= 0 and roll > 73 then return self:lanes(rule) end
  if roll <= 60 then return pick(types.ENUMS) end
  if roll <= 73 then
    return types.matrix(pick(self.floats), random(2, 4), rule == "natural" and pick { 2, 4 } or random(2, 4))
  end
  if roll <= 87 then return self:array(self:any(rule, depth - 1), random(3)) end
  local old = self.records[1] and chance(rule and 30 or 70) and pick(self.records)
  return old and not old.is_unsized and (not rule or old.rule == rule) and old or self:record(rule, depth)
end

function Set:declarations()
  local lines = { "enum Mode: u32 { Off, Low = 3, High }", "enum Side { Left = -1, Middle, Right }" }
  for _, record in ipairs(self.records) do
    local fields = {}
    for index, field in ipairs(record.fields) do
      local placing = field.offset and ("#[offset(%d)] "):format(field.offset) or ""
      fields[index] = ("%s%s: %s;"):format(placing, field.name, field.type.name)
    end
    local layout = record.rule and record.rule ~= "natural" and ('#[layout("%s")] '):format(record.rule) or ""
    lines[#lines + 1] = ("%srec %s { %s }"):format(layout, record.name, table.concat(fields, " "))
    if record.size and not record.is_unsized then
      lines[#lines + 1] = ("$assert(size_of(%s) == %d);"):format(record.name, record.size)
    end
  end
  return table.concat(lines, "\n")
end

local EDGES = {
  i32 = { 0, 1, -1, 31, 32, 0x7FFFFFFF, -0x80000000 },
  u32 = { 0, 1, 31, 33, 0x80000000, 0xFFFFFFFF },
  i64 = { 0, -1, 64, 0x100000000, math.maxinteger, math.mininteger },
  u64 = { 0, 1, 63, 0xFFFFFFFF, 0x100000000, math.maxinteger },
}

function types.scalar_value(type)
  if type.scalar == "bool" then return chance(50) end
  local bound = types.BOUNDS[type.scalar]
  if bound then return chance(15) and random(-1, 1) + 0.0 or random(1 - bound, bound - 1) + 0.0 end
  if chance(25) then return pick(EDGES[type.scalar]) end
  local most = pick { 9, 1000, 0x7FFFFFFF }
  return random(types.is_unsigned(type) and 0 or -most, most)
end

function types.value(type)
  if type.kind == "scalar" then return types.scalar_value(type) end
  if type.kind == "enum" then return pick(type.members) end
  local value = {}
  for index = 1, type.count or 0 do
    value[index] = types.value(type.element)
  end
  for _, field in ipairs(type.fields or {}) do
    value[field.name] = types.value(field.type)
  end
  return value
end

return types
