-- Keeps from SPIRV-Tools the code that it would take too long over.
local core = require "shadelua.core"

local cost = {}

---Whether to validate. If not, the program gets a warning, or fails if it cannot do without.
---@param program shadelua.Program
---@param code string
---@param must_validate? boolean
---@param place? shadelua.Place
---@return boolean
function cost.permits(program, code, must_validate, place)
  local to_validate, to_optimize = core.spirv_excess(code)
  if to_optimize and program.options.optimize then
    local message = ("`%s` is too large to optimise: %s"):format(program.name, to_optimize)
    program:fail { message = message, place = place, hint = "leave out `-O`" }
  elseif to_validate then
    local message = ("`%s` is too large to validate: %s"):format(program.name, to_validate)
    if must_validate then
      program:fail { message = message, place = place, hint = "only the validator can check the calls of its `#[op]`s" }
    end
    program:report { message = message, place = place, severity = "warning", hint = "`--no-validate` does not try" }
  end
  return not to_validate
end

return cost
