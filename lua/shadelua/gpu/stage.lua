-- Compiling a pipeline's stages for a device.
local Module = require "shadelua.module"
local Pipeline = require "shadelua.pipeline"
local errors = require "shadelua.errors"
local lists = require "shadelua.lists"
local misuse = require "shadelua.gpu.misuse"
local targets = require "shadelua.targets.registry"

local stage = {}

---A module and the name of a stage in it; or a module with one stage of the kind.
---@alias shadelua.gpu.StageSource { [1]: shadelua.Module, [2]: string? }|shadelua.Module

---@class shadelua.gpu.Stage
---@field entry shadelua.Entry
---@field code string empty for the cpu device
---@field module shadelua.Module

---@class shadelua.gpu.Compiled
---@field stages shadelua.gpu.Stage[] in the order in which they run
---@field layout shadelua.Layout
---@field target shadelua.Target
---@field warnings shadelua.Diagnostic[]

---A target that the device can run: one of its built-in ones, or one that extends such a target.
---@param device shadelua.gpu.Device
---@param wanted string|shadelua.Target
---@return shadelua.Target
function stage.find_target(device, wanted)
  local target = targets.resolve(wanted)
  local base = target --[[@as shadelua.Target?]]
  while base and not lists.has(device.targets, base.name) do
    base = base.extends and targets.find(base.extends)
  end
  local newest = targets.find(device.targets[#device.targets])
  if not base or target.spirv_version > newest.spirv_version then
    local message = "the %s device cannot run the target '%s'; it runs %s"
    misuse.unsupported(target.name, message, device.kind, target.name, misuse.list(device.targets))
  end
  return target
end

---@param kind string
---@param source any
---@return { [1]: shadelua.Module, [2]: string? }
local function read_source(kind, source)
  if Module.unwrap(source) then
    return { Module.unwrap(source) }
  elseif type(source) ~= "table" or source[1] == nil then
    misuse.raise('the %s stage must be given as { module, "name" }, not %s', kind, misuse.describe(source))
  elseif not Module.unwrap(source[1]) then
    misuse.raise("a %s stage must come from a module, as shade.load gives, not %s", kind, misuse.describe(source[1]))
  elseif source[2] ~= nil and type(source[2]) ~= "string" then
    misuse.raise("a %s stage's name must be a string, not %s", kind, misuse.describe(source[2]))
  end
  return { Module.unwrap(source[1]), source[2] }
end

---@param device shadelua.gpu.Device
---@param whole shadelua.Pipeline
---@param options shadelua.gpu.PipelineOptions
---@return shadelua.Result
---@return shadelua.Target
local function compile(device, whole, options)
  local target = options.target and stage.find_target(device, options.target) or device.target
  local settings = { optimize = misuse.flag(options.optimize, "`optimize`") }
  settings.clamp_indices = misuse.flag(options.clamp_indices, "`clamp_indices`") ~= false
  if options.target or not device.spare_target then
    return whole:compile(target, settings), target
  end
  local ok, result = pcall(whole.compile, whole, target, settings)
  if ok then
    return result, target
  elseif not errors.is(result) or (result --[[@as shadelua.Error]]).kind ~= "unsupported" then
    error(result, 0)
  end
  target = targets.find(device.spare_target)
  return whole:compile(target, settings), target
end

---Runs the checks of `shade.pipeline`, and raises their error.
---@param device shadelua.gpu.Device
---@param kinds string[]
---@param sources any[] one for each kind
---@param options shadelua.gpu.PipelineOptions
---@return shadelua.gpu.Compiled
function stage.compile(device, kinds, sources, options)
  local definition = { warn = options.warn }
  for index, kind in ipairs(kinds) do
    definition[kind] = read_source(kind, sources[index])
  end
  local result, target = compile(device, Pipeline.new(definition), options)
  local codes, stages = {}, {}
  for _, file in ipairs(result.files) do
    codes[file.name] = file.code
  end
  for index, entry in ipairs(result.layout.entries) do
    stages[index] = { entry = entry, code = codes[entry.file] or "", module = definition[entry.stage][1] }
  end
  return { stages = stages, layout = result.layout, target = target, warnings = result.warnings }
end

return stage
