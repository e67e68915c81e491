-- A worker's task: converts one file for every target. It writes nothing.
local Module = require "shadelua.module"
local core = require "shadelua.core"
local inputs = require "shadelua.cli.inputs"
local jobs = require "shadelua.workers.jobs"
local layout = require "shadelua.layout"
local paths = require "shadelua.foreign.paths"

---@class shadelua.convert.Shared
---@field target string[]
---@field set string[]
---@field load_options table
---@field compile_options shadelua.CompileOptions

---What came of one file for one target.
---@class shadelua.convert.Outcome
---@field files? { name: string, code: string }[]
---@field layout? string JSON
---@field diagnostics shadelua.Diagnostic[]
---@field kind? string of the failure, if there was one
---@field feature? string what the target lacks

---@class shadelua.convert.Converted
---@field outcomes? shadelua.convert.Outcome[] by target; none for a file that can only be included
---@field read string[] the other files that it took
---@field warning? shadelua.Diagnostic about passing it over

---@type table<shadelua.convert.Shared, shadelua.Target[]>
local targets_for = setmetatable({}, { __mode = "k" })

---@param source shadelua.convert.Source
---@return boolean
local function says_its_stage(source)
  return select(2, paths.classify(source.path)) ~= nil
    or (core.read_source(source.path) or ""):find("#[ \t]*pragma[ \t]+shader_stage") ~= nil
end

---The options that a Shade module declares, since the rest are meant for other files.
---@param source shadelua.convert.Source
---@param given table
---@param target shadelua.Target
---@return table<string, any>?
local function declared_options(source, given, target)
  if source.format ~= "shade" or not next(given.options) then
    return nil
  end
  local options, checked = {}, Module.load(source.path, { include = given.include }):checked(target)
  for name, value in pairs(given.options) do
    options[name] = core.declares_option(checked, name) and value or nil
  end
  return options
end

---@param source shadelua.convert.Source
---@param given table
---@param target shadelua.Target
---@return shadelua.Module
local function load(source, given, target)
  local options = { include = given.include, options = given.options, source_clip = given.source_clip }
  if source.format == "glsl" then
    options.stage = given.stage and not says_its_stage(source) and given.stage or nil
  elseif source.format ~= "spirv" then
    options = { include = given.include, options = declared_options(source, given, target) }
  end
  return Module.load(source.path, options)
end

---@param module shadelua.Module
---@param target shadelua.Target
---@param options shadelua.CompileOptions
---@return shadelua.convert.Outcome
local function compile(module, target, options)
  local result, files = module:compile(target, options), {}
  for index, file in ipairs(result.files) do
    files[index] = { name = file.name, code = file.code }
  end
  return { files = files, layout = layout.to_json(result.layout), diagnostics = result.warnings }
end

---@param module shadelua.Module
---@param target shadelua.Target
---@return boolean
local function is_library(module, target)
  return core.entry_names((module:checked(target)))[1] == nil
end

---@param failure shadelua.Error
---@return shadelua.convert.Outcome
local function failed(failure)
  return { kind = failure.kind, feature = failure.feature, diagnostics = failure.diagnostics }
end

---@param source shadelua.convert.Source
---@param shared shadelua.convert.Shared
---@return shadelua.convert.Converted?
return function(source, shared)
  targets_for[shared] = targets_for[shared] or jobs.attempt(inputs.targets, shared)
  if not targets_for[shared] then
    -- The main state has found them all, some perhaps beside a recipe.
    return jobs.hand_back()
  end
  local targets, outcomes = targets_for[shared], {}
  local module, load_failure = jobs.attempt(load, source, shared.load_options, targets[1])
  if module and source.format == "shade" and not source.is_named and jobs.attempt(is_library, module, targets[1]) then
    return { read = module:dependencies() }
  end
  for index, target in ipairs(targets) do
    local outcome, failure = nil, load_failure
    if module then
      outcome, failure = jobs.attempt(compile, module, target, shared.compile_options)
    end
    if failure and failure.include_only then
      return { read = {}, warning = require("shadelua.foreign.glsl.source").doubt_include_only(source.path) }
    end
    outcomes[index] = failure and failed(failure) or outcome
  end
  return { outcomes = outcomes, read = module and module:dependencies() or {} }
end
