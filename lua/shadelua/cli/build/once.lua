-- One build, and what it prints.
local Plan = require "shadelua.build.plan"
local Runner = require "shadelua.build.runner"
local excerpt = require "shadelua.diagnostics.excerpt"
local findings = require "shadelua.build.findings"
local home = require "shadelua.build.home"
local host = require "shadelua.host"
local outputs = require "shadelua.cli.outputs"
local project = require "shadelua.cli.project"

local once = {}

-- The state and the plan last until the end, so collecting pays only once many steps run.
local PAUSE_FOR_FEW_STEPS, USUAL_PAUSE, MANY_STEPS = 1000, 200, 100

local COUNTS = { "built", "cached", "current", "failed", "skipped", "removed" }
local COUNT_WORDS = { cached = "from the cache", current = "up to date" }

---@param state shadelua.build.State
---@param settings shadelua.cli.Settings
function once.lock(state, settings)
  host.ignore_write_signals()
  state:take_lock(function()
    if not settings.quiet and settings.diagnostics ~= "json" then
      io.stderr:write(("shadelua: waiting for another build in `%s`\n"):format(excerpt.harmless(home.show(state.out))))
    end
  end)
end

---@param settings shadelua.cli.Settings
---@param state shadelua.build.State
---@return shadelua.build.Observer
local function observer(settings, state)
  local due = 0
  return {
    explain = function(step, reason)
      due = due + 1
      if due == MANY_STEPS then
        collectgarbage("incremental", USUAL_PAUSE)
        collectgarbage()
      end
      if settings.explain and settings.diagnostics == "json" then
        local manifest = require "shadelua.build.manifest"
        local name = manifest.quote(manifest.path_from(state.out, step.name))
        io.stdout:write(('{ "event": "explain", "step": %s, "reason": %s }\n'):format(name, manifest.quote(reason)))
      elseif settings.explain then
        io.stdout:write(excerpt.harmless(("%s: %s"):format(home.show(step.name), reason)), "\n")
      end
    end,
    progress = function(total)
      io.stdout:flush()
      return require("shadelua.cli.progress").new(total, settings --[[@as shadelua.cli.Style]])
    end,
  }
end

---@param runner shadelua.build.Runner
---@return table<string, integer>
local function count(runner)
  local counts = { built = 0, cached = 0, current = #runner.plan.steps, failed = 0, skipped = 0, removed = 0 }
  for _, outcome in pairs(runner.outcomes) do
    counts[outcome], counts.current = counts[outcome] + 1, counts.current - 1
  end
  for _, file in pairs(runner.removed) do
    counts.removed = counts.removed + (file.kind == "layout" and 0 or 1)
  end
  return counts
end

---@param counts table<string, integer>
---@return string
local function summary(counts)
  local parts = {}
  for _, name in ipairs(COUNTS) do
    local is_shown = counts[name] > 0 or name == "built"
    parts[#parts + 1] = is_shown and ("%d %s"):format(counts[name], COUNT_WORDS[name] or name) or nil
  end
  return table.concat(parts, ", ") .. "\n"
end

---A line for each output that changed or went, and one for the build.
---@param runner shadelua.build.Runner
---@param counts table<string, integer>
---@return string
local function events(runner, counts)
  local manifest, state = require "shadelua.build.manifest", runner.plan.state
  local lines, spell = {}, manifest.speller(state.out)
  for _, step in ipairs(next(runner.changed) and runner.plan.steps or {}) do
    local record = state.records[step.name]
    for index, file in ipairs(record and record.files or {}) do
      local change = file.kind ~= "layout" and runner.changed[file.path]
      if change then
        local ending = file.kind == "code" and (', "interface_changed": %s'):format(change.is_interface_changed) or ""
        lines[#lines + 1] = ('{ "event": "changed", %s%s }\n'):format(spell(record, index), ending)
      end
    end
  end
  for _, path in ipairs(require("shadelua.arguments").sorted_keys(runner.removed)) do
    local line = ('{ "event": "removed", "path": %s }\n'):format(manifest.quote(manifest.path_from(state.out, path)))
    lines[#lines + 1] = runner.removed[path].kind ~= "layout" and line or nil
  end
  local parts = {}
  for index, name in ipairs(COUNTS) do
    parts[index] = ('"%s": %d'):format(name, counts[name])
  end
  return table.concat(lines) .. ('{ "event": "finished", %s }\n'):format(table.concat(parts, ", "))
end

---What `--watch` prints for a build that could not start.
---@param settings shadelua.cli.Settings
---@return string
function once.abandoned(settings)
  if settings.diagnostics == "json" then
    return '{ "event": "abandoned" }\n'
  end
  return settings.quiet and "" or "nothing was built\n"
end

---@param runner shadelua.build.Runner
---@param report shadelua.cli.Report
local function report_findings(runner, report)
  local failure = { kind = "compile", diagnostics = findings.of(runner) }
  for _, step_failure in pairs(runner.failures) do
    failure.kind = step_failure.kind == "internal" and "internal" or failure.kind
    failure.truncated = failure.truncated or step_failure.truncated
  end
  if require("shadelua.errors").first(failure.diagnostics) then
    report:record(failure)
  else
    report:add(failure.diagnostics)
  end
end

---Lets `--watch` see an output go. One look at each folder is far cheaper than one at each file.
---@param state shadelua.build.State
local function note_outputs(state)
  local contents, seen = require "shadelua.build.contents", require("shadelua.build.trace").seen
  seen[state.manifest] = contents.read(state.manifest)
  for _, record in pairs(state.records) do
    for _, file in ipairs(record.files) do
      local listing = contents.LISTING .. (file.path:match("^.*/") or "")
      seen[listing] = seen[listing] or contents.read(listing)
    end
  end
end

---@param settings shadelua.cli.Settings
---@param report shadelua.cli.Report
function once.run(settings, report)
  local recipe, request, unloaded = project.open(settings, settings.project --[[@as string]], report)
  local state <close> = unloaded
  once.lock(state, settings)
  collectgarbage("incremental", PAUSE_FOR_FEW_STEPS)
  local plan = Plan.new(recipe, request, state:load())
  local runner = Runner.new(plan, observer(settings, state))
  runner:run()
  report_findings(runner, report)
  report:attempt(state.save, state)
  if settings.watch then
    note_outputs(state)
  end
  report:flush()
  local counts = count(runner)
  outputs.print(settings.diagnostics == "json" and events(runner, counts) or settings.quiet and "" or summary(counts))
end

return once
