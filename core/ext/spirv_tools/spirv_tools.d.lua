---@meta shadelua.ext.spirv_tools

--- SPIRV-Tools, in this process. An environment is spelled as for `spirv-val --target-env`: `vulkan1.2`, `opengl4.5`,
--- `spv1.3`. A release that does not know `vulkan1.4` takes it as `vulkan1.3`.
---@class shadelua.ext.spirv_tools
---@field version string the library's release
local spirv_tools = {}

---@param code string
---@param environment string
---@param allows_scalar_layout? boolean a block's fields need only be aligned as their lanes are
---@return true? valid
---@return string? message
---@return integer? instruction the one at fault, counted from 1 after the header
function spirv_tools.validate(code, environment, allows_scalar_layout) end

---@param code string
---@return string? text
---@return string? message
function spirv_tools.disassemble(code) end

--- Runs the passes of optimizer.cpp, keeping every binding and specialisation constant. `code` must be valid.
---@param code string
---@param environment string
---@return string? code
---@return string? message
function spirv_tools.optimize(code, environment) end

return spirv_tools
