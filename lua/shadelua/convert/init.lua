-- Converts a tree of shaders. Every file is compiled before any is written, so what a file becomes cannot depend on
-- the order of the work, and a run that would overwrite an input writes nothing.
local Report = require "shadelua.cli.report"
local errors = require "shadelua.errors"
local host = require "shadelua.host"
local jobs = require "shadelua.workers.jobs"
local outputs = require "shadelua.cli.outputs"

local convert = {}

---One input and one target.
---@class shadelua.convert.Conversion
---@field source shadelua.convert.Source
---@field target string
---@field outputs shadelua.cli.Output[] the code, then its layout, for each file
---@field diagnostics shadelua.Diagnostic[]
---@field kind? string of the failure: an error's, or "clash"
---@field feature? string
---@field is_other_format? boolean of a clash: `--from` would avoid it

---@class shadelua.convert.Run
---@field targets string[]
---@field shader_count integer
---@field conversions shadelua.convert.Conversion[] by input, then by target
---@field include_only string[]
---@field warnings shadelua.Diagnostic[] about those
---@field read string[] every file that was read

---@param conversion shadelua.convert.Conversion
---@param kind string
---@param diagnostics shadelua.Diagnostic[]
local function fail(conversion, kind, diagnostics)
  conversion.kind, conversion.outputs, conversion.diagnostics = kind, {}, diagnostics
end

---@param source shadelua.convert.Source
---@param target string
---@param outcome shadelua.convert.Outcome
---@param folder string
---@return shadelua.convert.Conversion
local function conversion_of(source, target, outcome, folder)
  local list = {}
  for _, file in ipairs(outcome.files or {}) do
    local path = folder .. source.folder .. file.name
    list[#list + 1] = { path = path, content = file.code }
    list[#list + 1] = { path = path .. ".layout.json", content = outcome.layout }
  end
  -- Among hundreds of files, an error is no use without one.
  for _, diagnostic in ipairs(outcome.diagnostics) do
    diagnostic.file = diagnostic.file or source.path
  end
  local conversion = { source = source, target = target, outputs = list, diagnostics = outcome.diagnostics }
  conversion.kind, conversion.feature = outcome.kind, outcome.feature
  return conversion
end

---Adds the files that are not named as shaders, but that some shader included.
---@param run shadelua.convert.Run
---@param others string[]
local function count_included(run, others)
  local is_read = {}
  for _, path in ipairs(others[1] and run.read or {}) do
    is_read[host.identify(path) or path] = true
  end
  for _, path in ipairs(others) do
    run.include_only[#run.include_only + 1] = is_read[host.identify(path) or false] and path or nil
  end
end

---@class shadelua.convert.Request
---@field found shadelua.convert.Found
---@field output string ending in `/`
---@field shared shadelua.convert.Shared
---@field load string[]
---@field threads? integer
---@field advance fun(path: string) told of each input in turn

---Compiles everything, and writes nothing.
---@param request shadelua.convert.Request
---@return shadelua.convert.Run
function convert.compile(request)
  local shaders, targets = request.found.shaders, request.shared.target
  local run = { targets = targets, shader_count = 0, conversions = {}, include_only = {}, warnings = {}, read = {} }

  ---@param converted shadelua.convert.Converted?
  local function done(index, converted, failure)
    local source = shaders[index]
    converted = converted or error(failure)
    table.insert(run.read, source.path)
    table.move(converted.read, 1, #converted.read, #run.read + 1, run.read)
    if converted.outcomes then
      run.shader_count = run.shader_count + 1
    else
      table.insert(run.include_only, source.path)
      run.warnings[#run.warnings + 1] = converted.warning
    end
    for position, outcome in ipairs(converted.outcomes or {}) do
      local folder = request.output .. (targets[2] and targets[position] .. "/" or "")
      table.insert(run.conversions, conversion_of(source, targets[position], outcome, folder))
    end
    request.advance(source.path)
  end

  require("shadelua.workers").run {
    task = "shadelua.convert.job",
    jobs = shaders,
    shared = request.shared,
    load = request.load,
    threads = request.threads,
    done = done,
  }
  count_included(run, request.found.others)
  return run
end

---@param conversion shadelua.convert.Conversion
---@param first shadelua.convert.Source which has the output
---@param path string
local function refuse_clash(conversion, first, path)
  local source = conversion.source
  conversion.is_other_format = source.format ~= first.format
  local hint = conversion.is_other_format and "take one format at a time, with `--from " .. first.format .. "`"
    or "rename one of them, or convert them into different folders"
  local failure = errors.plain("io", ("`%s` is already the output of `%s`"):format(path, first.path), hint)
  failure.diagnostics[1].file = source.path
  fail(conversion, "clash", failure.diagnostics)
end

---Gives each output to the first input that wants it. Raises wrong usage if one would overwrite an input.
---@param run shadelua.convert.Run
---@param report_path? string which is written too
function convert.claim_outputs(run, report_path)
  local input_with, owner_of = {}, {}
  for _, path in ipairs(run.read) do
    input_with[host.identify(path) or false] = path
  end
  input_with[false] = nil
  local function protect(path)
    local input = input_with[host.identify(path)]
    if input then
      Report.wrong_usage(("writing `%s` would overwrite the input `%s`"):format(path, input), "write somewhere else")
    end
  end

  for _, conversion in ipairs(run.conversions) do
    for _, output in ipairs(conversion.outputs) do
      protect(output.path)
      if owner_of[output.path] and not conversion.kind then
        refuse_clash(conversion, owner_of[output.path], output.path)
      end
    end
    for _, output in ipairs(conversion.outputs) do
      owner_of[output.path] = conversion.source
    end
  end
  if report_path then
    protect(report_path)
    if owner_of[report_path] then
      Report.wrong_usage(("two outputs would be written to `%s`"):format(report_path), "give the report another name")
    end
  end
end

---@param conversion shadelua.convert.Conversion
local function write(conversion)
  outputs.write(conversion.outputs, {}, { conversion.outputs[1].path:match("^.*/") })
end

---Writes what converted. A file that cannot be written fails alone.
---@param run shadelua.convert.Run
function convert.write(run)
  for _, conversion in ipairs(run.conversions) do
    local failure = conversion.outputs[1] and select(2, jobs.attempt(write, conversion))
    if failure then
      fail(conversion, failure.kind, failure.diagnostics)
    end
  end
end

return convert
