---@meta shadelua.ext.glslang

--- glslang, in this process, under Vulkan's rules. Each Lua state may use it from its own thread.
---@class shadelua.ext.glslang
local glslang = {}

---@class shadelua.ext.glslang.Unit
---@field stage string as the layout file spells it
---@field name string what messages and `OpString` call it
---@field text string
---@field preamble string read after `#version`, before the rest

---A list of units, each of its own stage. They are linked as one program, but their qualifiers may differ.
---@class shadelua.ext.glslang.Request
---@field [integer] shadelua.ext.glslang.Unit
---@field spirv_minor integer 3 for SPIR-V 1.3
---@field include? fun(wanted: string, includer: string, is_local: boolean): string?, string? the file's name and text
---@field loose_block? string lets numbers be left out, and gathers loose uniforms into a block of this name
---@field loose_binding? integer that block's, in set 0

---@param request shadelua.ext.glslang.Request
---@return string[]? codes each unit's SPIR-V, with lines
---@return string log
---@return string? overrun the limit that it passed
function glslang.compile(request) end

---@param request shadelua.ext.glslang.Request
---@return string[]? texts
---@return string log
---@return string? overrun the limit that it passed
function glslang.preprocess(request) end

return glslang
