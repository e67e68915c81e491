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

local ZEROS = { "0", "false", "true" }
for scalar in ("i32 u32 f32 bool i64 u64 f64 f16"):gmatch("%S+") do
  for _, lanes in ipairs { "", "x2", "x3", "x4" } do
    ZEROS[#ZEROS + 1] = scalar .. lanes .. "()"
  end
end

-- Puts a zero, or one of its own operands, in the place of each operand. Most of those do not compile.
local function with_simpler_operands(source, still_fails)
  local first = source:find("\nvar trace")
  while first < #source do
    local operand = operand_at(source, first)
    local candidates = operand and operand:find("[(%[]") and { table.unpack(ZEROS) } or {}
    for inner = 2, candidates[1] and #operand or 0 do
      candidates[#candidates + 1] = operand_at(operand, inner)
    end
    for _, candidate in ipairs(candidates) do
      local trial = replaced(source, first, first + #operand - 1, candidate)
      if #trial < #source and still_fails(trial) then
        source, first = trial, first - 1
        break
      end
    end
    first = first + 1
  end
  return source
end

local STEPS = { with_fewer_lines, with_fewer_lines, with_simpler_operands, with_fewer_lines }

return function(program, route)
  -- Whether the route gave a wrong value or raised an error; nil if neither.
  local function outcome(source)
    local is_valid, judge = pcall(routes.judge, setmetatable({ source = source }, { __index = program }))
    if not is_valid then return nil end
    local has_run, fault = pcall(judge, route)
    return fault and (has_run and "value" or "error") or nil
  end
  local source, wanted = program.source, outcome(program.source)
  local function still_fails(trial)
    return outcome(trial) == wanted
  end
  for _, shrink in ipairs(wanted and STEPS or {}) do
    source = shrink(source, still_fails)
  end
  return source
end
