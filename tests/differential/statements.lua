-- Random statements. Every loop ends, and every variable is mixed into `trace` before it goes out of scope.
local types = require "tests.differential.types"

local pick, chance, vector, random = types.pick, types.chance, types.vector, math.random
local BOOL, I32, U32 = types.BOOL, types.I32, types.U32

local DEPTH = 3

-- Mixed into the generator.
local Statements = {}

function Statements:line(format, ...)
  table.insert(self.lines, ("    "):rep(self.indent) .. format:format(...))
end

function Statements:declare(variable)
  table.insert(self.scope, variable)
  return variable
end

function Statements:new_name()
  return self.names:among(self.scope, "v")
end

-- Now and then, that of a variable of an outer block.
function Statements:shadowing_name()
  local outer = self.indent > 1 and chance(12) and pick(self:visible())
  return outer and outer.indent and outer.indent < self.indent and outer.name or self:new_name()
end

function Statements:declare_local(name, type, is_assignable)
  return self:declare { name = name, type = type, is_assignable = is_assignable, indent = self.indent }
end

function Statements:observe(text, type)
  local second = type.kind ~= "scalar" and type.kind ~= "enum" and (" + %s * 7"):format(self:digest(text, type)) or ""
  self:line("trace = trace * 31 + %s%s;", self:digest(text, type), second)
end

-- `fill` adds the statements, and may declare what the heading names.
function Statements:block(heading, fill)
  local outer = #self.scope
  self:line("%s{", heading and heading .. " " or "")
  self.indent = self.indent + 1
  fill()
  self.indent = self.indent - 1
  self:line("}")
  for index = #self.scope, outer + 1, -1 do
    self.scope[index] = nil
  end
end

function Statements:observe_from(first)
  for index = first, #self.scope do
    self:observe(self.scope[index].name, self.scope[index].type)
  end
end

function Statements:statements(count)
  local outer = #self.scope
  for _ = 1, count do
    self:statement()
  end
  self:observe_from(outer + 1)
end

function Statements:leave()
  local exits = { self.result and ("return %s;"):format(self:expression(self.result, 1)) or nil }
  exits[#exits + 1] = not self.result and chance(25) and "return;" or nil
  exits[#exits + 1] = self.can_break and "break;" or nil
  exits[#exits + 1] = self.can_continue and "continue;" or nil
  if exits[1] then self:line("%s", pick(exits)) end
end

function Statements:branch(heading)
  self:block(heading, function()
    self:statements(random(0, 2))
    if chance(30) then self:leave() end
  end)
end

function Statements:breakable(is_loop, fill)
  local could_break, could_continue = self.can_break, self.can_continue
  self.can_break, self.can_continue = true, could_continue or is_loop
  fill()
  self.can_break, self.can_continue = could_break, could_continue
end

function Statements:local_variable(type, is_variable)
  local name, has_value = self:shadowing_name(), not is_variable or chance(80)
  local stated = (not has_value or chance(60)) and ": " .. type.name or ""
  local value = has_value and " = " .. self:expression(type, DEPTH) or ""
  self:line("%s %s%s%s;", is_variable and "var" or "val", name, stated, value)
  self:declare_local(name, type, is_variable)
end

-- Declares what its pointers need, if nothing in scope will do.
function Statements:call_statement(callee)
  local call = self:call(callee, DEPTH)
  for _, parameter in ipairs(call and {} or callee.parameters) do
    if parameter.is_pointer then self:local_variable(parameter.type, true) end
  end
  call = call or self:call(callee, DEPTH)
  if call and callee.result and chance(75) then
    local name = self:new_name()
    self:line("val %s = %s;", name, call)
    self:declare_local(name, callee.result, false)
  elseif call then
    self:line("%s;", call)
  end
end

local KINDS = {}

function KINDS.declare(self)
  self:local_variable(chance(25) and self:part_type(pick(self.scope).type) or self.set:any(nil, 2), chance(60))
end

local INTEGER_UPDATES = {
  "+= A", "-= A", "*= A", "^= A", "|= A", "&= A", "+= S", "<<= U", ">>= U", "/= A & 0xFF | 1", "%= S & 0xFF | 1",
}
local FLOAT_UPDATES = { "*= sign(A)", "*= sign(S)", "%= 8", "/= C ? 1 : -1" }
local BOOL_UPDATES = { "&= A", "|= A", "^= A" }

function KINDS.assign(self)
  local place, type = self:place(nil, 2, "write")
  if type.lanes and chance(60) then
    local updates = type.scalar == "bool" and BOOL_UPDATES or types.is_float(type) and FLOAT_UPDATES or INTEGER_UPDATES
    self:line("%s %s;", place, self:fill(pick(updates), type, DEPTH + 1))
  elseif type.kind == "matrix" and chance(20) then
    self:line("%s %s;", place, self:fill("*= sign(A)", type.element.element, DEPTH))
  else
    self:line("%s = %s;", place, self:expression(type, DEPTH))
  end
end

function KINDS.call(self)
  local callee = self:affordable()
  if callee then self:call_statement(callee) end
end

function KINDS.branch(self)
  self:branch(("if (%s)"):format(self:expression(BOOL, DEPTH)))
  while chance(25) do
    self:branch(("else if (%s)"):format(self:expression(BOOL, 2)))
  end
  if chance(50) then self:branch("else") end
end

-- In a heading, N is the counter.
local COUNTED_LOOPS = {
  { "for (N in 0..U % 4)", U32 },
  { "for (N: u32 in 0..3)", U32 },
  { "for (N in A % 2..(A & 3))", I32 },
  { "for (var N: u32 = 0; N < 3 && (N == 0 || C); N += 1)", U32 },
  { "for (var N = A & 3; N >= 0; N -= C ? 1 : 2)", I32 },
  { "for (var N = U % 2; N < 4; N += 1 + U % 2)", U32 },
}

function Statements:loop_body()
  self:breakable(true, function()
    self:statements(random(3))
    if chance(8) then self:leave() end
  end)
end

function KINDS.counted_loop(self)
  local name, loop = self:new_name(), pick(COUNTED_LOOPS)
  local heading = self:fill(loop[1]:gsub("N", "@"), loop[2], 3):gsub("@", name)
  self:block(heading, function()
    self:declare_local(name, loop[2], false)
    self:loop_body()
  end)
end

function KINDS.open_loop(self)
  local name, heading = self:new_name(), pick { "while (%s > 0)", "while (true)", "for (;;)" }
  self:line("var %s: u32 = %s %% 4;", name, self:expression(U32, 1))
  self:declare_local(name, U32, false)
  self:block(heading:format(name), function()
    if not heading:find(">") then self:line("if (%s == 0) { break; }", name) end
    self:line("%s -= 1;", name)
    self:loop_body()
  end)
end

function KINDS.scope(self)
  local name, roll = self:new_name(), random(2)
  self:block(roll == 1 and ("$for (%s in u32(0)..2)"):format(name) or nil, function()
    local before = self.size
    if roll == 1 then self:declare_local(name, U32, false) end
    self:statements(random(2))
    if roll == 1 then self.size = self.size * 2 - before end
  end)
end

local SELECTORS = {
  { "A % 4", I32, { "0", "1, -1", "2", "-3, 3" } },
  { "A % 3 - 1", U32, { "0", "0xFFFFFFFF", "1, 7" } },
  { "A << 30", I32, { "0", "-2147483648", "1 << 30" } },
  { "A", types.ENUMS[1], { "Mode.Off", "Mode.High" } },
  { "A", types.ENUMS[2], { "Side.Left", "Side.Middle, Side.Right" } },
}

function KINDS.switch(self)
  local template, type, labels = table.unpack(pick(SELECTORS))
  if type == I32 and template == "A % 4" and self.needs.wide and chance(50) then type = vector("i64", 1) end
  labels = { table.unpack(labels) }
  local arms = { chance(60) and "default" or nil }
  for _ = 1, random(arms[1] and 0 or 1, #labels) do
    table.insert(arms, random(#arms + 1), "case " .. table.remove(labels, random(#labels)))
  end
  self:block(("switch (%s)"):format(self:fill(template, type, 3)), function()
    self:breakable(false, function()
      for _, arm in ipairs(arms) do
        self:branch(arm)
      end
    end)
  end)
end

local SIMPLE = { "declare", "declare", "assign", "assign", "assign", "assign", "call" }
local COMPOUND =
  { "branch", "branch", "branch", "counted_loop", "counted_loop", "open_loop", "switch", "switch", "scope" }

function Statements:statement()
  self.size = self.size + 1
  KINDS[pick(self.indent < 4 and self.size < self.MOST_INLINED and chance(35) and COMPOUND or SIMPLE)](self)
end

return Statements
