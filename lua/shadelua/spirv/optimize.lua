---Runs SPIRV-Tools' optimiser on valid code. If that fails or makes it invalid, the code is kept, with a warning.
---@param program shadelua.Program
---@param code string
---@param environment string
---@param place? shadelua.Place
---@return string
local function optimize(program, code, environment, place)
  ---@type shadelua.ext.spirv_tools
  local tools = require "shadelua.ext.spirv_tools"
  local optimized, fault = tools.optimize(code, environment)
  if optimized then
    -- GLSL may have the scalar layout, and Shade's offsets have been judged already.
    fault = select(2, tools.validate(optimized, environment, true))
  end
  if optimized and not fault then
    return optimized
  end
  program:report {
    severity = "warning",
    message = ("`%s` is not optimised, because SPIRV-Tools' optimiser fails on it"):format(program.name),
    place = place,
    hint = "its fault is: " .. tostring(fault):match("[^\n]*"),
  }
  return code
end

return optimize
