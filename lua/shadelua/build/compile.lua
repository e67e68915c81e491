-- The task that compiles a source or a pipeline. It runs on any state, and writes nothing but the cache.
local Pipeline = require "shadelua.pipeline"
local cache = require "shadelua.build.cache"
local contents = require "shadelua.build.contents"
local core = require "shadelua.core"
local environment = require "shadelua.build.environment"
local home = require "shadelua.build.home"
local jobs = require "shadelua.workers.jobs"
local layouts = require "shadelua.layout"
local modules = require "shadelua.build.modules"
local trace = require "shadelua.build.trace"

---The plain part of a step.
---@class shadelua.build.Job
---@field settings shadelua.build.Settings
---@field target shadelua.build.StepTarget
---@field permutation shadelua.build.Permutation
---@field source? string
---@field is_named? boolean

---@class shadelua.build.MadeFile
---@field name string in the step's folder
---@field kind "code"|"layout"|"host"|"rule"
---@field content string
---@field digest string

---@class shadelua.build.Result
---@field inputs shadelua.build.Reads
---@field files shadelua.build.MadeFile[] each file of code is followed by its layout
---@field warnings? shadelua.Diagnostic[]
---@field ignored? table<string, true> the options that it does not declare
---@field failure? shadelua.Error in place of the files
---@field is_cached? boolean
---@field cache_problem? string

---@param name string as the compiler calls the file
---@param stem string the module's or the pipeline's name
---@param tag string
---@return string
local function tagged(name, stem, tag)
  local rest = name:sub(#stem + 1)
  if rest == "" and tag ~= "" then
    -- GLSL that stays GLSL must keep the stage as its extension.
    stem, rest = name:match("^(.-)(%.?[^.]*)$")
  end
  return stem == "" and rest .. tag or stem .. tag .. rest
end

---@param job shadelua.build.Job
---@param stem string
---@param result shadelua.Result
---@return shadelua.build.MadeFile[]
local function files_of(job, stem, result)
  local files, layout = {}, layouts.to_json(result.layout)
  local function add(name, kind, content)
    files[#files + 1] = { name = name, kind = kind, content = content, digest = core.digest(content) }
  end
  for _, file in ipairs(result.files) do
    local name = tagged(file.name, stem, job.permutation.tag)
    add(name, "code", file.code)
    add(name .. ".layout.json", "layout", layout)
  end
  for _, language in ipairs(job.settings.host or {}) do
    local name = stem .. job.permutation.tag
    local text, extension = require("shadelua.generators").generate(language, result.layout, { name = name })
    add(name .. extension, "host", text)
  end
  return files
end

---@param job shadelua.build.Job
---@return shadelua.build.Result
local function compile(job)
  local settings = job.settings
  local target = environment.target(job.target.name, settings.set)
  local subject, ignored = modules.load(job, target)
  local options = { optimize = settings.optimize, debug = settings.debug, strip = settings.strip }
  options.validate, options.entry = settings.validate, not Pipeline.unwrap(subject) and settings.entry or nil
  local result = subject:compile(target, options)
  local files = files_of(job, subject.name, result)
  return { inputs = {}, files = files, warnings = result.warnings[1] and result.warnings, ignored = ignored }
end

---@param job shadelua.build.Job
---@param recipe_reads shadelua.build.Reads
---@return shadelua.build.Result
local function compile_traced(job, recipe_reads)
  local inputs = {}
  local result, failure
  do
    local _ <close> = trace.into(inputs, environment.loaded_reads)
    result, failure = jobs.attempt(compile, job)
  end
  if failure and failure.include_only and not job.is_named then
    local warning = require("shadelua.foreign.glsl.source").doubt_include_only(home.locate(job.source))
    result, failure = { files = {}, warnings = warning and { warning } }, nil
  end
  trace.merge(inputs, environment.loaded_reads)
  trace.merge(inputs, job.target.files[1] and environment.target_reads or {})
  trace.merge(inputs, job.target.is_inline and recipe_reads or {})
  result = result or { failure = failure }
  result.inputs = inputs
  return result
end

---@param job shadelua.build.Job
---@param shared shadelua.build.Shared
---@return shadelua.build.Result?
return function(job, shared)
  if job.target.is_inline and environment.is_worker then
    return jobs.hand_back()
  end
  local key = { job.settings.digest, job.target.digest, job.permutation.digest, tostring(job.is_named), job.source }
  key[#key + 1] = shared.cache and job.source and contents.recall(job.source)
  return cache.through(shared.cache, key, function()
    return compile_traced(job, shared.recipe_reads)
  end)
end
