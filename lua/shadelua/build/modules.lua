-- Loads what a compile compiles. An option that is not permuted is for many sources, so each takes those it declares.
local Module = require "shadelua.module"
local Pipeline = require "shadelua.pipeline"
local errors = require "shadelua.errors"
local stages = require "shadelua.pipeline.stages"

local modules = {}

---@param definition table
---@param options shadelua.LoadOptions
---@return shadelua.Pipeline
local function load_pipeline(definition, options)
  local copy = {} ---@type table<string, any>
  for key, value in pairs(definition) do
    copy[key] = value
  end
  if type(definition.layout) == "table" and definition.layout.pipeline_to_fit then
    copy.layout = load_pipeline(definition.layout.pipeline_to_fit, options)
  end
  local pipeline = Pipeline.load(copy, options)
  for _, stage in ipairs(pipeline.stages) do
    stage.module.shared_options = {} -- so that the pipeline does not insist on them
  end
  return pipeline
end

---@param list { module: shadelua.Module }[]
---@param target shadelua.Target
---@param name string
---@return boolean
local function is_taken(list, target, name)
  for _, stage in ipairs(list) do
    -- Errors are left for the compile to report, all together.
    local ok, takes = pcall(stages.takes_option, stage.module, target, name)
    if takes or not ok then
      return true
    end
  end
  return false
end

---@param job shadelua.build.Job
---@param target shadelua.Target
---@return shadelua.Module|shadelua.Pipeline
---@return table<string, true>? ignored the options that it does not declare
function modules.load(job, target)
  local settings, values = job.settings, job.permutation.options
  local options = { include = settings.include, options = values, source_clip = settings.source_clip }
  options.stage = job.source and settings.stage
  local subject = settings.pipeline and load_pipeline(settings.pipeline, options)
    or (next(values) and Pipeline.load_module or Module.load)(job.source --[[@as string]], options)
  local ignored = {}
  for name in pairs(values) do
    ignored[name] = not is_taken(subject.stages or { { module = subject } }, target, name) or nil
  end
  for _, name in ipairs(job.permutation.varied) do
    if ignored[name] then
      local message = ("no module of `%s` declares an option named `%s`"):format(job.source or subject.name, name)
      local failure = errors.plain("compile", message, ("declare it with `#[option] val %s = ...;`"):format(name))
      failure.word = name
      error(failure)
    end
  end
  return subject, next(ignored) and ignored
end

---@param path string
---@param settings shadelua.build.Settings the rule's
---@param given? shadelua.LoadOptions in place of the project's
---@return shadelua.Module
function modules.load_for_rule(path, settings, given)
  local options = { include = settings.include, options = settings.options }
  for key, value in pairs(given or {}) do
    options[key] = value
  end
  local is_shared = options.options == settings.options and next(settings.options or {})
  return Module.wrap((is_shared and Pipeline.load_module or Module.load)(path, options):refuse_syntax_errors())
end

return modules
