-- The checks that a compile runs on its interface. The built-in ones are in pipeline/checks/.
local arguments = require "shadelua.arguments"
local errors = require "shadelua.errors"

local checks = {}

---@class shadelua.ReportDetails
---@field severity? "error"|"warning"
---@field hint? string
---@field notes? { [1]: shadelua.Placed, [2]: string }[] related items, each with its message

---@alias shadelua.Report fun(item: shadelua.Placed?, message: string, details?: shadelua.ReportDetails)
---@alias shadelua.Check fun(pipeline: shadelua.Interface, report: shadelua.Report, target: shadelua.Target)

---@type { name: string, run: shadelua.Check, is_for_pipelines: boolean?, severity: string? }[]
local defined = {}
local are_brief = true

local FOR_EVERY_COMPILE = { "binding_conflict", "slot_conflict", "workgroup_size" }
local FOR_PIPELINES = { "stage_record", "varyings", "shared_resource", "push_constants", "limits", "layout_match" }
local DEFINE_OPTIONS = { brief = "boolean", pipeline = "boolean" }
local REPORT_DETAILS = { severity = "string", hint = "string", notes = "table" }

local is_loading = false
local revision = 0

---@param modules string[]
local function load_built_in(modules)
  is_loading = true
  for _, name in ipairs(modules) do
    require("shadelua.pipeline.checks." .. name)
  end
  is_loading = false
end

---Loads the built-in checks that run on every compile.
function checks.load_basic()
  load_built_in(FOR_EVERY_COMPILE)
end

---Loads the checks of pipelines too, which a compile of one module does without.
function checks.load_all()
  if not is_loading then
    load_built_in(FOR_EVERY_COMPILE)
    load_built_in(FOR_PIPELINES)
  end
end

---A `pipeline` check runs only on pipelines.
---A `brief` check promises to decide from the entries and bindings alone, without their types, places, inputs or
---outputs. While all checks are brief those are left out, and worked out only to word a report.
---@param name string
---@param run shadelua.Check
---@param options? { brief?: boolean, pipeline?: boolean }
function checks.define(name, run, options)
  arguments.name(name, "a check's name")
  arguments.expect(run, "function", ("the check `%s`"):format(name))
  options = arguments.options(options, DEFINE_OPTIONS, "checks.define")
  checks.load_all()
  for _, check in ipairs(defined) do
    if check.name == name then
      arguments.refuse(("the check `%s` is already defined"):format(name), "give this one another name")
    end
  end
  defined[#defined + 1] = { name = name, run = run, is_for_pipelines = options.pipeline }
  revision = revision + (is_loading and 0 or 1)
  are_brief = are_brief and (options.brief or options.pipeline or false)
end

---@return string[] names in the order in which they run
function checks.names()
  checks.load_all()
  local names = {}
  for index, check in ipairs(defined) do
    names[index] = check.name
  end
  return names
end

---Raises an error unless there is a check of that name.
---@param name any
---@return string name
---@return integer index among `names`
function checks.expect_name(name)
  local names = checks.names()
  for index, known in ipairs(names) do
    if known == name then
      return name, index
    end
  end
  arguments.expect(name, "string", "a check's name")
  error(errors.plain("compile", ("there is no check `%s`"):format(name), arguments.suggest(name, names, "checks")))
end

---@param severity any
---@param what string
local function expect_severity(severity, what)
  if severity ~= "error" and severity ~= "warning" then
    arguments.refuse(('%s is "error" or "warning", not %s'):format(what, arguments.describe(severity)))
  end
end

---Makes all that a check reports from now on errors, or warnings. With nil, the check decides again.
---@param name string
---@param severity? "error"|"warning"
function checks.set_severity(name, severity)
  local _, index = checks.expect_name(name)
  expect_severity(severity == nil and "error" or severity, "a check's severity")
  defined[index].severity = severity
  revision = revision + 1
end

---Grows whenever the user defines a check or sets a severity.
---@return integer
function checks.revision()
  return revision
end

---@return boolean
function checks.are_brief()
  return are_brief
end

---@param item any
---@param message any
---@return any
local function at_item(item, message)
  arguments.expect(message, "string", "a report's message")
  if item ~= nil and type(item) ~= "table" then
    local hint = "write `report(item, message)`, or `report(nil, message)` for no place"
    arguments.refuse("a report is about an item of the pipeline's tables, not " .. arguments.describe(item), hint)
  end
  return errors.placed(item and item.place, message)
end

---@param name string the check's
---@param item any
---@param message any
---@param details? shadelua.ReportDetails
---@return shadelua.Diagnostic
local function new_diagnostic(name, item, message, details)
  details = arguments.options(details, REPORT_DETAILS, "report")
  local diagnostic = at_item(item, message)
  diagnostic.severity, diagnostic.hint, diagnostic.check = details.severity or "error", details.hint, name
  expect_severity(diagnostic.severity, "a report's `severity`")
  diagnostic.notes = {}
  for index, note in ipairs(details.notes or {}) do
    arguments.expect(note, "table", "a note")
    diagnostic.notes[index] = at_item(note[1], note[2])
  end
  table.insert(diagnostic.notes, { message = ("reported by the check `%s`"):format(name) })
  return diagnostic
end

---@param pipeline shadelua.Interface
---@param target shadelua.Target
---@param is_brief boolean whether the tables are
---@param warn? table<string, true> checks that only warn this time
---@return shadelua.Diagnostic[]? found nothing if all is well
function checks.run(pipeline, target, is_brief, warn)
  local is_pipeline = pipeline.pipeline ~= nil
  local found, running
  local function report(item, message, details)
    local diagnostic = new_diagnostic(running.name, item, message, details)
    diagnostic.severity = warn and warn[running.name] and "warning" or running.severity or diagnostic.severity
    found = found or {}
    found[#found + 1] = diagnostic
  end
  -- A check may change its tables, which must not reach the layout file.
  if not is_brief then
    pipeline = require("shadelua.layout.tables").for_checks(pipeline, target)
  end
  for index = 1, #defined do
    running = defined[index]
    if is_pipeline or not running.is_for_pipelines then
      running.run(pipeline, report, target)
    end
  end
  return found
end

return checks
