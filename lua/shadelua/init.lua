-- The API. docs/lua.md describes it.
local Module = require "shadelua.module"

---@class shadelua
---@field checks shadelua.checks
---@field comptime shadelua.comptime
---@field generators shadelua.generators
---@field gpu table
---@field layout shadelua.layout
---@field printer table
---@field spirv shadelua.spirv
---@field targets shadelua.targets
local shade = {}

---Reads and parses a Shade, GLSL, SPIR-V or IR file.
---@param path string
---@param options? shadelua.LoadOptions
---@return shadelua.Module
function shade.load(path, options)
  return Module.wrap(Module.load(path, options):refuse_syntax_errors())
end

---@param text string Shade source
---@param options? shadelua.LoadOptions
---@return shadelua.Module
function shade.parse(text, options)
  return Module.wrap(Module.parse(text, options):refuse_syntax_errors())
end

---Reads and verifies what `module:ir` gave.
---@param text string
---@param options? { name?: string }
---@return shadelua.Module
function shade.read_ir(text, options)
  return Module.wrap(Module.read_ir(text, options))
end

---Joins stages, to be numbered, compiled and checked together.
---@param definition table its stages by kind, and perhaps `name`, `layout` and `warn`
---@return shadelua.Pipeline
function shade.pipeline(definition)
  local Pipeline = require "shadelua.pipeline"
  return Pipeline.wrap(Pipeline.new(definition))
end

local LOADED_ON_USE = {
  checks = true,
  comptime = true,
  generators = true,
  gpu = true,
  layout = true,
  printer = true,
  spirv = true,
  targets = true,
}

return setmetatable(shade, {
  __index = function(_, name)
    return LOADED_ON_USE[name] and require("shadelua." .. name) or nil
  end,
})
