-- Random calls, whose pointer arguments never overlap.
--
-- A callee has a `name`, `parameters` (variables), a `result`, its `size` in statements and the variables `reached`.
local types = require "tests.differential.types"

local pick, chance, random = types.pick, types.chance, math.random

-- Mixed into the generator, which has `functions` and `size`.
local Calls = {}

-- Drivers inline every call, so each function may hold only so many statements, counting those of its callees.
Calls.MOST_INLINED = 60

Calls.GENERICS = [[
fun either[T](first: bool, a: T, b: T) T { if (first) { return a; } return b; }
fun replace[T](p: *T, next: T) T { val old = *p; *p = next; return old; }
fun trade[T](a: *T, b: *T) T { *a = b.replace(*a); return *b; }
fun peek[T](p: *const T) T { return *p; }
fun wrapped[T, N](items: [N]T, at: u32) T { return items[at % N]; }]]

function Calls:generic(type)
  local value, pointer = { type = type }, { type = type, is_pointer = true, is_assignable = true }
  local callee = pick {
    { name = "either", parameters = { { type = types.BOOL }, value, value } },
    { name = "replace", parameters = { pointer, value } },
    { name = "replace", parameters = { pointer, value } },
    { name = "trade", parameters = { pointer, pointer } },
    { name = "peek", parameters = { { type = type, is_pointer = true } } },
    { name = "wrapped", parameters = { { type = self.set:array(type, random(3)) }, { type = types.U32 } } },
  }
  callee.size, callee.reached = 1, {}
  return callee
end

function Calls:affordable(result)
  local candidates = {}
  for _, callee in ipairs(self.functions) do
    if (not result or callee.result == result) and self.size + callee.size <= Calls.MOST_INLINED then
      table.insert(candidates, callee)
    end
  end
  return candidates[1] and pick(candidates)
end

-- `taken` has the variables that the call's other pointers point into.
function Calls:pointee(parameter, depth, callee, taken)
  local text, _, variable = self:place(parameter.type, depth, "point", function(variable)
    local memory = variable.owner or variable
    local can_point = variable.is_assignable or not parameter.is_assignable
    return can_point and not taken[memory] and not callee.reached[memory]
  end)
  if text then taken[variable.owner or variable] = true end
  return text
end

function Calls:runtime_array(parameter)
  self.reached[parameter.owner] = true
  for _, variable in ipairs(self:visible()) do
    if variable.owner and (variable.is_assignable or not parameter.is_assignable) then return variable.name end
  end
  return parameter.owner.name .. ".items"
end

-- Nil if there is nothing for some pointer to point to.
function Calls:call(callee, depth)
  local arguments, taken = {}, {}
  self.size = self.size + callee.size
  for index, parameter in ipairs(callee.parameters) do
    if parameter.is_pointer then
      local place = self:pointee(parameter, depth - 1, callee, taken)
      if not place then
        self.size = self.size - callee.size
        return nil
      end
      arguments[index] = place:match("^%(%*([%w_]+)%)$") or "&" .. place
    else
      arguments[index] = parameter.owner and self:runtime_array(parameter) or self:expression(parameter.type, depth - 1)
    end
  end
  for variable in pairs(callee.reached) do
    self.reached[variable] = true
  end
  callee.is_called = true
  if arguments[1] and chance(20) then
    return ("(%s).%s(%s)"):format(arguments[1]:gsub("^&", ""), callee.name, table.concat(arguments, ", ", 2))
  end
  return ("%s(%s)"):format(callee.name, table.concat(arguments, ", "))
end

local ATOMICS = { "add", "sub", "min", "max", "and", "or", "xor", "exchange", "compare_exchange", "load" }

function Calls:atomic(type, depth)
  local place = self:place(type, depth - 1, "point", function(variable)
    return variable.allows_atomics
  end)
  if not place then return nil end
  local name, arguments = pick(ATOMICS), { "&" .. place }
  for index = 2, name == "load" and 1 or name == "compare_exchange" and 3 or 2 do
    arguments[index] = self:expression(type, depth - 1)
  end
  return ("atomic_%s(%s)"):format(name, table.concat(arguments, ", "))
end

-- Any call that gives a `type`, or nil.
function Calls:call_for(type, depth)
  if self.is_constant then return nil end
  local is_word = type == types.I32 or type == types.U32
  if self.has_atomics and is_word and chance(25) then return self:atomic(type, depth) end
  local callee = chance(20) and self:generic(type) or self:affordable(type)
  return callee and self:call(callee, depth)
end

return Calls
