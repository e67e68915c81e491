-- Code that stores the values of the cases in cases/textures.lua, and the check of what it stored.
local driver = require "tests.support.driver"
local numbers = require "tests.builtins.numbers"

local texture_results = {}

-- A function `evaluate`, which puts each case's value in an element of `results.values`.
function texture_results.evaluator(list)
  local lines = { "fun evaluate(pixel: f32x2, keep: bool) { val uv = UV + pixel * f32x2(0.25, 0.5);" }
  for index, case in ipairs(list) do
    local _, lanes = numbers.parse(case[2])
    local as_floats = ("value as f32%s%s"):format(lanes > 1 and "x" .. lanes or "", (", 0"):rep(4 - lanes))
    local line = "{ val value: %s = %s; if (keep) { results.values[%d] = f32x4(%s); } }"
    lines[#lines + 1] = line:format(case[2], case[1], index - 1, as_floats)
  end
  return table.concat(lines, "\n") .. "}"
end

function texture_results.check(list, bytes)
  local faults = {}
  for index, case in ipairs(list) do
    local actual = { ("ffff"):unpack(bytes, 16 * index - 15) }
    for lane = 1, #case - 2 do
      if not driver.near(actual[lane], case[lane + 2], 0.02, 0) then
        faults[#faults + 1] = ("%s is %s"):format(case[1], table.concat(actual, ", ", 1, #case - 2))
        break
      end
    end
  end
  assert(#faults == 0, table.concat(faults, "\n"))
end

return texture_results
