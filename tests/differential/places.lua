-- Random variables and parts of them.
--
-- A variable has a `name` and a `type`, and may be `is_assignable`, `is_pointer` or `allows_atomics`.
-- `owner` is the variable whose memory a `[]T` parameter refers to.
local types = require "tests.differential.types"

local pick, chance, vector, random = types.pick, types.chance, types.vector, math.random

-- Mixed into the generator, which has `scope`, `reached` and `expression`.
local Places = {}

local function swizzle(from, count, is_distinct)
  local letters, chosen = { (chance(85) and "xyzw" or "rgba"):byte(1, from) }, ""
  for _ = 1, count do
    local at = random(#letters)
    chosen = chosen .. string.char(is_distinct and table.remove(letters, at) or letters[at])
  end
  return chosen
end

-- `count` may be given as text too, in `length`.
function Places:subscript(count, depth, length)
  if depth <= 0 or chance(55) then return tostring(random(0, count - 1)) end
  return ("(%s %% %s)%s"):format(self:expression(types.U32, depth - 1), length or count, chance(30) and " as i32" or "")
end

local function may_hold(type, wanted)
  if type == wanted or type.kind == "vector" and type.scalar == wanted.scalar then return true end
  for _, field in ipairs(type.fields or {}) do
    if may_hold(field.type, wanted) then return true end
  end
  return type.element ~= nil and may_hold(type.element, wanted)
end

-- One step from `text` into `type`, towards a `wanted` type if there is one.
function Places:step(text, type, depth, access, wanted)
  if type.kind == "record" then
    local fields = {}
    for _, field in ipairs(type.fields) do
      fields[#fields + 1] = (not wanted or may_hold(field.type, wanted)) and field or nil
    end
    local field = pick(fields)
    return text .. "." .. field.name, field.type
  elseif type.kind == "vector" and chance(70) then
    local most = access == "write" and type.lanes or 4
    local count = chance(75) and wanted and math.min(wanted.lanes or 1, most) or random(most)
    return text .. "." .. swizzle(type.lanes, count, access == "write"), vector(type.scalar, count)
  end
  local length = type.is_unsized and ("len(%s)"):format(text) or nil
  return ("%s[%s]"):format(text, self:subscript(type.count, depth, length)), type.element
end

local function can_step(type, access)
  return type.kind ~= "scalar" and type.kind ~= "enum" and not (type.kind == "vector" and access == "point")
end

-- Those that no inner one hides.
function Places:visible()
  local found, seen = {}, {}
  for index = #self.scope, 1, -1 do
    local variable = self.scope[index]
    found[#found + 1] = not seen[variable.name] and variable or nil
    seen[variable.name] = true
  end
  return found
end

-- A variable or a part of one: its text, its type and the variable. Nil if none of the `wanted` type turns up.
-- `access` is "read", "write", or "point", which stops short of a vector's lanes and takes what `accepts` does.
function Places:place(wanted, depth, access, accepts)
  local candidates = {}
  for _, variable in ipairs(self:visible()) do
    local is_allowed = access == "read" or access == "write" and variable.is_assignable or accepts and accepts(variable)
    if is_allowed and (not wanted or may_hold(variable.type, wanted)) then table.insert(candidates, variable) end
  end
  for _ = 1, candidates[1] and 6 or 0 do
    local variable = candidates[math.min(random(#candidates), random(#candidates))]
    local text, type = variable.name, variable.type
    while can_step(type, access) and (type.is_unsized or wanted and type ~= wanted or not wanted and chance(65)) do
      text, type = self:step(text, type, depth, access, wanted)
    end
    if type == wanted or not wanted then
      self.reached[variable.owner or variable] = true
      return text == variable.name and variable.is_pointer and ("(*%s)"):format(text) or text, type, variable
    end
  end
end

-- The type of some part of `type` that a pointer can point to.
function Places:part_type(type)
  while can_step(type, "point") and (type.is_unsized or chance(70)) do
    type = select(2, self:step("", type, 0, "point"))
  end
  return type
end

-- A u32 that depends on one scalar of `text`.
function Places:digest(text, type)
  while can_step(type, "read") do
    text, type = self:step(text, type, 0, "read")
  end
  if type.scalar == "i64" or type.scalar == "u64" then text = ("(%s ^ %s >> 32)"):format(text, text) end
  return ("%s%s as u32"):format(text, types.is_float(type) and " as i32" or "")
end

return Places
