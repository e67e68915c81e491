-- Shrinks a program on which a route disagrees with the evaluator, for as long as it still does.
local routes = require "tests.differential.routes"

local function replaced(text, first, last, part)
  return text:sub(1, first - 1) .. part .. text:sub(last + 1)
end

-- Drops statements and declarations, or else puts a block's statements in its place.
local function with_fewer_lines(source, still_fails)
  local starts = {}
  for first in source:gmatch("()[^\n]+") do
    table.insert(starts, 1, first)
  end
  for _, first in ipairs(starts) do
    local indent, line, after = source:match("^( *)([^\n]*)\n()", first)
    local closing, last = nil, after - 1
    if line:find("{$") then closing, last = source:find("\n" .. indent .. "}\n", last, true) end
    local without = replaced(source, first, last, "")
    local opened = closing and replaced(source, first, last, (source:sub(after, closing):gsub("    ( *[^\n]*)", "%1")))
    source = still_fails(without) and without or opened and still_fails(opened) and opened or source
  end
  return source
end

-- A name or a bracket, with the brackets, fields and indices that follow it.
local function operand_at(text, first)
  local last = text:match("^%f[%w_][%w_]+()", first) or text:match("^%f[(]%b()()", first)
  if not last or text:find("^[%w_.)%]]", first - 1) then return nil end
  repeat
    local further = text:match("^%b()()", last) or text:match("^%b[]()", last) or text:match("^%.[%w_]+()", last)
    last = further or last
  until not further
  return text:sub(first, last - 1)
end

local ZEROS = { "0", "true" }
for _, lanes in ipairs { "", "x2", "x3", "x4" } do
  for scalar in ("i32 u32 f32 i64 u64 f64 f16 bool"):gmatch("%S+") do
    ZEROS[#ZEROS + 1] = scalar .. lanes .. "()"
  end
end

-- The source with a zero, or one of its own operands, in the place of an operand. Most of those do not compile.
local function simplified(source, first, operand, still_fails)
  local last = first + #operand - 1
  for _, zero in ipairs(ZEROS) do
    local trial = replaced(source, first, last, zero)
    if #zero >= #operand then break end
    local fails = still_fails(trial)
    if fails then return trial end
    if fails == false then break end
  end
  for inner = 2, #operand do
    local part = operand_at(operand, inner)
    local trial = part and replaced(source, first, last, part)
    if trial and still_fails(trial) then return trial end
  end
end

local function with_simpler_operands(source, still_fails)
  local first = source:find("\ndef Data")
  while first < #source do
    local operand = operand_at(source, first)
    local simpler = operand and operand:find("[(%[]") and simplified(source, first, operand, still_fails)
    source, first = simpler or source, simpler and first or first + 1
  end
  return source
end

-- The evaluator clears shared memory, and a driver need not.
local function reads_unset_memory(source)
  for name, rest in source:gmatch("#%[shared%] var ([%w_]+)()") do
    local is_used = source:find("%f[%w_]" .. name .. "%f[^%w_]", rest)
    if is_used and not source:find("\ncompute.*\n    " .. name .. " = ") then return true end
  end
end

local STEPS = { with_fewer_lines, with_fewer_lines, with_simpler_operands, with_fewer_lines }

return function(program, route)
  -- Nil for a program that is not valid.
  local function outcome(source)
    local is_valid, judge = pcall(routes.judge, setmetatable({ source = source }, { __index = program }))
    if not is_valid or reads_unset_memory(source) then return nil end
    local has_run, fault = pcall(judge, route)
    return not fault and "right" or has_run and "wrong" or "refused"
  end
  local source, wanted = program.source, outcome(program.source)
  if not wanted or wanted == "right" then return source end
  local function still_fails(trial)
    local found = outcome(trial)
    return found and found == wanted
  end
  for _, shrink in ipairs(STEPS) do
    source = shrink(source, still_fails)
  end
  return source
end
