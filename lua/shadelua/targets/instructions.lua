-- Checks an `#[op]` against the `instructions` of its family, whatever the target that is being compiled for.
local arguments = require "shadelua.arguments"
local files = require "shadelua.targets.files"
local targets = require "shadelua.targets"

local instructions = {}

---@param candidates shadelua.Target[] of the family
---@param family string
---@param set string
---@param name string
---@param operands integer
---@return string? problem
---@return string? hint
local function check_among(candidates, family, set, name, operands)
  local sets, names, wanted = {}, {}, nil
  for _, target in ipairs(candidates) do
    for known_set in pairs(target.instructions) do
      sets[known_set] = true
    end
    for known_name, row in pairs(target.instructions[set] or {}) do
      names[known_name] = true
      if known_name == name and wanted ~= operands then
        wanted = type(row) == "table" and row.operands or row
      end
    end
  end
  if not sets[set] then
    local problem = ("the family `%s` has no instruction set `%s`"):format(family, set)
    return problem, arguments.suggest(set, arguments.sorted_keys(sets), "sets")
  elseif not wanted then
    local problem = ("the set `%s` of `%s` has no instruction `%s`"):format(set, family, name)
    return problem, arguments.suggest(name, arguments.sorted_keys(names), "instructions")
  elseif wanted ~= operands then
    local problem = "`%s` takes %d operand%s, but this function has %d parameter%s"
    return problem:format(name, wanted, wanted == 1 and "" or "s", operands, operands == 1 and "" or "s")
  end
end

---The target that is being compiled for speaks for its own family. For another, any of its targets will do.
---@param current shadelua.Target
---@param family string
---@param set string
---@param name string
---@param operands integer
---@return string? problem
---@return string? hint
function instructions.check(current, family, set, name, operands)
  if current.family == family then
    return check_among({ current }, family, set, name, operands)
  end
  -- A built-in family's namesake usually settles it, without loading every target.
  local namesake = files.is_built_in(family) and targets.find(family)
  if namesake and namesake.family == family and not check_among({ namesake }, family, set, name, operands) then
    return
  end
  local candidates, families = {}, { spirv = true }
  for _, row in ipairs(targets.list()) do
    local target = targets.find(row.name)
    families[target.family] = true
    candidates[#candidates + 1] = target.family == family and target or nil
  end
  if not candidates[1] then
    local hint = arguments.suggest(family, arguments.sorted_keys(families), "families")
    return ("there is no target family `%s`"):format(family), hint
  end
  return check_among(candidates, family, set, name, operands)
end

return instructions
