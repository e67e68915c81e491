-- Stages that run together. docs/pipelines.md describes them.
local Module = require "shadelua.module"
local PipelineCompilation = require "shadelua.pipeline.compilation"
local arguments = require "shadelua.arguments"
local checks = require "shadelua.checks.registry"
local facade = require "shadelua.facade"
local stages = require "shadelua.pipeline.stages"
local targets = require "shadelua.targets.registry"

---@class shadelua.PipelineStage
---@field kind string
---@field module shadelua.Module
---@field name? string of the entry point

---@class shadelua.Pipeline
---@field name string
---@field stages shadelua.PipelineStage[] in the order in which they run
---@field layout? shadelua.HostLayout|shadelua.Pipeline what it must fit
---@field warn table<string, true> the checks that only warn about it
local Pipeline = { __name = "shadelua.Pipeline" }
Pipeline.__index = Pipeline

Pipeline.wrap, Pipeline.unwrap =
  facade.define(Pipeline, "pipeline", { fields = { "name" }, methods = { "compile", "dependencies" } })

local FIELDS = { "name", "layout", "warn", table.unpack(stages.ORDER) }
local COMPILE_OPTIONS =
  { optimize = "boolean", validate = "boolean", debug = "boolean", strip = "boolean", clamp_indices = "boolean" }

-- Each stage of the first kind needs one of the second, or cannot have one.
local NEEDS = {
  { "tessellation_control", "tessellation_evaluation" },
  { "tessellation_evaluation", "tessellation_control" },
  { "task", "mesh" },
}
local BARRED_BY_MESH = { "vertex", "tessellation_control", "geometry" }

---@param definition any
local function check_fields(definition)
  arguments.expect(definition, "table", "what `shade.pipeline` is given")
  for _, key in ipairs(arguments.sorted_keys(definition)) do
    if not (stages.EXTENSIONS[key] or key == "name" or key == "layout" or key == "warn") then
      arguments.refuse(("a pipeline has no field `%s`"):format(key), arguments.suggest(key, FIELDS, "fields"))
    end
  end
  for _, pair in ipairs(NEEDS) do
    if definition[pair[1]] and not definition[pair[2]] then
      local message = "a pipeline with a %s stage needs a %s stage too"
      arguments.refuse(message:format(stages.spell(pair[1]), stages.spell(pair[2])))
    end
  end
  for _, kind in ipairs(BARRED_BY_MESH) do
    if definition.mesh and definition[kind] then
      arguments.refuse(("a pipeline with a mesh stage cannot have a %s stage"):format(stages.spell(kind)))
    end
  end
end

---@param kind string
---@param given any
---@return shadelua.PipelineStage
local function read_stage(kind, given)
  if Module.unwrap(given) then
    return { kind = kind, module = Module.unwrap(given) }
  elseif not (arguments.is_list(given) and Module.unwrap(given[1]) and #given <= 2) then
    local message = "a pipeline's `%s` must be a module and an entry point's name, not %s"
    arguments.refuse(message:format(kind, arguments.describe(given)), ('write `%s = { module, "NAME" }`'):format(kind))
  end
  local name = given[2] ~= nil and arguments.name(given[2], ("the name of a pipeline's `%s`"):format(kind)) or nil
  return { kind = kind, module = Module.unwrap(given[1]), name = name }
end

---@param names any
---@return table<string, true>
local function read_warn(names)
  if not arguments.is_list(names) then
    arguments.refuse("a pipeline's `warn` must be a list of checks' names", 'write `warn = { "limits" }`')
  end
  local warn = {}
  for _, name in ipairs(names) do
    warn[checks.expect_name(name)] = true
  end
  return warn
end

---@param definition table
---@return shadelua.Pipeline
function Pipeline.new(definition)
  check_fields(definition)
  local list = {}
  for _, kind in ipairs(stages.ORDER) do
    list[#list + 1] = definition[kind] ~= nil and read_stage(kind, definition[kind]) or nil
  end
  if not list[1] then
    arguments.refuse("a pipeline needs a stage", "give it `vertex` and `fragment`, or `compute`")
  end
  local first, layout = list[1].module, definition.layout
  if layout ~= nil then
    layout = Pipeline.unwrap(layout) or require("shadelua.pipeline.host_layout").read(layout)
  end
  local name = first.foreign and first.name:gsub("%." .. stages.EXTENSIONS[list[1].kind] .. "$", "") or first.name
  return setmetatable({
    name = definition.name == nil and name or arguments.name(definition.name, "a pipeline's `name`"),
    stages = list,
    layout = layout,
    warn = read_warn(definition.warn or {}),
  }, Pipeline)
end

---Splits `fx/sparks.shade:spark_vs`.
---@param text string
---@return string path
---@return string? entry
function Pipeline.split(text)
  local path, entry = text:match("^(.+):([A-Za-z_][A-Za-z0-9_]*)$")
  return path or text, entry
end

---Loads a file of a pipeline, whose options are for all its files and need be declared by only one.
---@param path string
---@param options? shadelua.LoadOptions
---@return shadelua.Module
function Pipeline.load_module(path, options)
  local own = {}
  for key, value in pairs(options or {}) do
    own[key] = value
  end
  if path:find("%.[Ss][Pp][Vv]$") or path:find("%.[Ii][Rr]$") then
    own.options = nil
  end
  local module = Module.load(path, own)
  module.shared_options = options and options.options
  return module
end

---Like `new`, but a stage may also be `"FILE"` or `"FILE:ENTRY"`. Each file is loaded once.
---@param definition table
---@param options? shadelua.LoadOptions
---@return shadelua.Pipeline
function Pipeline.load(definition, options)
  check_fields(definition)
  local loaded, modules = {}, {}
  for _, key in ipairs(FIELDS) do
    loaded[key] = definition[key]
    if stages.EXTENSIONS[key] and type(definition[key]) == "string" then
      local path, entry = Pipeline.split(definition[key])
      modules[path] = modules[path] or Pipeline.load_module(path, options)
      loaded[key] = { modules[path], entry }
    end
  end
  return Pipeline.new(loaded)
end

---@param target? string|shadelua.Target `vulkan` by default
---@param options? shadelua.CompileOptions but for `entry`
---@return shadelua.Result
function Pipeline:compile(target, options)
  options = arguments.options(options, COMPILE_OPTIONS, "pipeline:compile")
  return PipelineCompilation.new(self, targets.resolve(target or "vulkan"), options):run()
end

---The files that its modules and its layout have read so far, once each.
---@return string[]
function Pipeline:dependencies()
  local lists, paths, seen = {}, {}, {}
  for index, stage in ipairs(self.stages) do
    lists[index] = stage.module:dependencies()
  end
  local layout = self.layout --[[@as any]]
  lists[#lists + 1] = Pipeline.unwrap(layout) and layout:dependencies() or { layout and layout.path }
  for _, list in ipairs(lists) do
    for _, path in ipairs(list) do
      paths[#paths + 1], seen[path] = not seen[path] and path or nil, true
    end
  end
  return paths
end

return Pipeline
