-- A seeded generator of well-typed programs that always end and do nothing undefined.
--
-- A program's stage `run` calls `body`, which changes two storage buffers. It may also read a uniform block, push
-- constants and a specialisation constant. What it does elsewhere is mixed into `trace`, which ends up in a buffer.
local names = require "tests.differential.names"
local types = require "tests.differential.types"

local pick, chance, random = types.pick, types.chance, math.random
local BOOL, I32, U32 = types.BOOL, types.I32, types.U32

local Generator = {}
Generator.__index = Generator
for _, part in ipairs { "places", "expressions", "calls", "statements" } do
  for name, member in pairs(require("tests.differential." .. part)) do
    Generator[name] = member
  end
end

local function spelling(parameter)
  local fixed = parameter.is_assignable and "" or "const "
  if parameter.owner then return "[]" .. fixed .. parameter.type.element.name end
  return (parameter.is_pointer and "*" .. fixed or "") .. parameter.type.name
end

function Generator:define(callee, fill)
  local parameters = {}
  for index, parameter in ipairs(callee.parameters) do
    parameters[index] = ("%s: %s"):format(parameter.name, spelling(parameter))
    parameter.indent = 1
  end
  self.size, self.result, self.reached = 0, callee.result, {}
  local result = callee.result and " " .. callee.result.name or ""
  self:block(("fun %s(%s)%s"):format(callee.name, table.concat(parameters, ", "), result), function()
    table.move(callee.parameters, 1, #callee.parameters, #self.scope + 1, self.scope)
    fill()
  end)
  callee.size, callee.reached = self.size, self.reached
  table.insert(self.functions, callee)
end

-- A pointer's type is one that some memory has.
function Generator:parameter(data, pool)
  local roll = random(100)
  if roll <= 45 then return { type = self.set:any(nil, 1) } end
  local items = pool.type.fields[#pool.type.fields]
  if roll <= 53 then return { type = items.type, owner = pool, is_assignable = chance(70) } end
  local type = chance(30) and pick { I32, U32 } or self:part_type(chance(35) and data or pick(self.scope).type)
  return { type = type, is_pointer = true, is_assignable = chance(80) }
end

-- It sees only some of the module's variables, so that pointers into the others may be passed to it.
function Generator:helper(data, pool)
  local callee, globals = { name = self.names:unique("helper"), parameters = {} }, self.scope
  callee.result = chance(85) and (chance(55) and pick { I32, U32, BOOL } or self.set:any(nil, 1)) or nil
  for index = 1, random(0, 4) do
    local parameter = self:parameter(data, pool)
    parameter.name = self.names:among(callee.parameters, "p")
    callee.parameters[index] = parameter
  end
  self.scope = { globals[1] }
  for index = 2, #globals do
    self.scope[#self.scope + 1] = chance(50) and globals[index] or nil
  end
  self:define(callee, function()
    self:statements(random(4))
    if callee.result then self:line("return %s;", self:expression(callee.result, 3)) end
  end)
  self.scope = globals
end

function Generator:constant(type)
  local scope = self.scope
  self.scope, self.is_constant = self.constants, true
  local text = self:expression(type, 3)
  self.scope, self.is_constant = scope, false
  return text
end

-- Returns the variables whose last values the stage must observe. The first in scope is always assignable.
function Generator:module_variables()
  local variables = {}
  for index = 1, random(3) do
    local variable = { name = self.names:unique("global"), type = self.set:any(nil, 2), is_assignable = true }
    local is_shared = index > 1 and chance(50)
    local value = not is_shared and chance(50) and " = " .. self:constant(variable.type) or ""
    self:line("%svar %s: %s%s;", is_shared and "#[shared] " or "", variable.name, variable.type.name, value)
    variable.is_shared, variable.allows_atomics = is_shared, is_shared
    variables[index] = self:declare(variable)
  end
  for _ = 1, random(0, 2) do
    local constant = { name = self.names:unique("CONSTANT"), type = self.set:any(nil, 2) }
    self:line("val %s: %s = %s;", constant.name, constant.type.name, self:constant(constant.type))
    table.insert(self.constants, self:declare(constant))
  end
  if chance(25) then
    local name, type = self.names:unique("SPEC"), types.vector(pick { "bool", "i32", "u32", "f32" }, 1)
    self:line("#[spec(0)] val %s: %s = %s;", name, type.name, self:construct(type, 0))
    self:declare { name = name, type = type }
  end
  return variables
end

local function word(name)
  return { name = name, type = U32 }
end

function Generator:push_block()
  local record = self.set:record("std430", 2, random(2), word("salt"))
  if record.size > 128 then return nil end
  self.needs.push = true
  self:line("def Pushed = %s;\n#[push] val pushed: Pushed;", record.name)
  self:declare { name = "pushed", type = record }
  return record
end

function Generator:body(data, given)
  local parameters = {
    { name = "data", type = data, is_pointer = true, is_assignable = true, allows_atomics = true },
    { name = "given", type = given },
  }
  self:define({ name = "body", parameters = parameters }, function()
    for index = #self.functions, 1, -1 do
      self:statements(1)
      if not self.functions[index].is_called then
        self:block(nil, function()
          local outer = #self.scope
          self:call_statement(self.functions[index])
          self:observe_from(outer + 1)
        end)
      end
    end
    self:statements(random(4, 7))
  end)
end

-- It reads every resource, so that no optimiser drops one.
function Generator:stage(variables)
  self:block("compute(1) fun run(#[binding(0, 0)] data: *Data, #[binding(0, 1)] given: uniform Given)", function()
    for _, variable in ipairs(variables) do
      if variable.is_shared then self:line("%s = %s;", variable.name, self:constant(variable.type)) end
    end
    self:line("body(data, given);")
    for _, variable in ipairs(variables) do
      self:observe(variable.name, variable.type)
    end
    self:line("data.trace += trace + given.salt + len(pool.items)%s;", self.needs.push and " + pushed.salt" or "")
  end)
end

local RULES = { "natural", "std430", "std140" }

-- By the seed's remainder, so that most programs run on every route.
local FLAVOURS = { [0] = { need = "wide", "i64", "u64", "f64" }, [8] = { need = "half", "f16", "f16" } }

-- Gives the `source`, and Lua values for `data`, `given`, `pool` and perhaps `pushed`.
-- `needs` may have `wide` for 64-bit types, `half` and `push`.
return function(seed)
  math.randomseed(seed)
  local flavour = FLAVOURS[seed % 16] or {}
  local self = setmetatable({ lines = {}, indent = 0, scope = {}, constants = {}, functions = {} }, Generator)
  self.reached = {}
  self.names, self.needs, self.has_atomics = names.new(), flavour.need and { [flavour.need] = true } or {}, chance(30)
  self.set = types.new_set(self.names, flavour)

  local data = self.set:record(pick(RULES), 3, random(3, 5), word("trace"))
  local given = self.set:record("std140", 3, random(2, 4), word("salt"))
  local rule = pick(RULES)
  local items = { name = "items", type = types.runtime_array(self.set:any(rule, 1), 8) }
  local pool = { name = "pool", type = self.set:record(rule, 2, random(0, 1), word("salt"), items) }
  pool.is_assignable, pool.allows_atomics = true, true
  self:line("def Data = %s;\ndef Given = %s;\ndef Pool = %s;", data.name, given.name, pool.type.name)
  self:line("#[storage(0, 2)] var pool: Pool;\nvar trace: u32;")
  local variables = self:module_variables()
  self:declare(pool)
  local pushed = chance(25) and self:push_block()

  for _ = 1, random(0, 4) do
    self:helper(data, pool)
  end
  self:body(data, given)
  self:stage(variables)
  local parts = { self.set:declarations(), self.HELPERS, self.GENERICS, table.concat(self.lines, "\n") }
  return {
    source = table.concat(parts, "\n") .. "\n",
    needs = self.needs,
    data = types.value(data),
    given = types.value(given),
    pool = types.value(pool.type),
    pushed = pushed and types.value(pushed) or nil,
  }
end
