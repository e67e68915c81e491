-- What the shared options name: Lua files, targets and modules.
local arguments = require "shadelua.arguments"
local host = require "shadelua.host"
local Report = require "shadelua.cli.report"

local inputs = {}

-- The two libraries are inside the command, whenever they are loaded.
local loaded_at_start = { argparse = true, dkjson = true }
for name in pairs(package.loaded) do
  loaded_at_start[name] = true
end

---Runs the `-l` files, and applies `--warn` to the checks that there then are.
---@param settings shadelua.cli.Settings
function inputs.run_lua_files(settings)
  if settings.load[1] then
    require("shadelua.cli.user_code").run_files(settings.load)
  end
  for _, name in ipairs(settings.warn or {}) do
    Report.blame_usage(require("shadelua.checks").set_severity, name, "warning")
  end
end

---The files of the modules that the user's Lua has required, sorted.
---@return string[]
local function required_files()
  local paths = {}
  for name in pairs(package.loaded) do
    if type(name) == "string" and not (loaded_at_start[name] or name:find("^shadelua%f[.\0]")) then
      paths[#paths + 1] = package.searchpath(name, package.path)
    end
  end
  table.sort(paths, arguments.precedes)
  return paths
end

---Every file that the output depends on, once each: sources, then `-l` files, target files and what those required.
---@param settings shadelua.cli.Settings
---@param module shadelua.Module|shadelua.Pipeline
---@return string[]
function inputs.files_read(settings, module)
  local paths, seen = {}, {}
  local sources, of_targets = module:dependencies(), require("shadelua.targets.registry").loaded_files()
  for index, path in ipairs(settings.show_source and sources or {}) do
    sources[index] = settings.show_source(path)
  end
  for _, list in ipairs { sources, settings.load, of_targets, required_files(), settings.project_files } do
    for _, path in ipairs(list) do
      local identity = host.identify(path)
      if identity and not seen[identity] then
        paths[#paths + 1], seen[identity] = path, true
      end
    end
  end
  return paths
end

---The `-t` targets, changed as `--set` says.
---@param settings shadelua.cli.Settings
---@return shadelua.Target[]
function inputs.targets(settings)
  local found = {}
  for index, name in ipairs(settings.target[1] and settings.target or { "vulkan" }) do
    found[index] = require("shadelua.targets.registry").find(name)
    if settings.set[1] then
      local changed, problem = require("shadelua.targets.settings").apply(found[index], settings.set)
      found[index] = changed or Report.wrong_usage(tostring(problem))
    end
  end
  return found
end

---What `shade.load` takes, from `-I`, `-D`, `--stage` and `--source-clip`.
---@param settings shadelua.cli.Settings
---@return table
function inputs.load_options(settings)
  local values = {}
  for _, definition in ipairs(settings.define) do
    local name, equals, value = definition:match("^([^=]*)(=?)(.*)$")
    if name == "" then
      Report.wrong_usage(("`-D %s` names no option"):format(definition), "write `-D NAME=VALUE`")
    end
    values[name] = equals == "" or value
  end
  if settings.stage and not require("shadelua.foreign.paths").stage_named(settings.stage) then
    Report.wrong_usage(("there is no stage `%s`"):format(settings.stage), "write `vertex`, `fragment`, `compute`, ...")
  end
  return { include = settings.include, options = values, stage = settings.stage, source_clip = settings.source_clip }
end

---@param settings shadelua.cli.Settings
---@return integer?
function inputs.step_limit(settings)
  local text = settings.step_limit
  local limit = text and text:find("^%d+$") and math.tointeger(tonumber(text)) or nil
  if text and (limit or 0) < 1 then
    Report.wrong_usage(("`--step-limit` must be a positive integer, not `%s`"):format(text))
  end
  return limit
end

---What `module:compile` takes.
---@param settings shadelua.cli.Settings
---@return table
function inputs.compile_options(settings)
  if settings.debug and settings.strip then
    Report.wrong_usage("`-g` adds the debug information that `--strip` leaves out", "give only one of them")
  end
  local entries = not settings.pipeline and settings.entries or { settings.entry }
  if entries[2] then
    Report.wrong_usage("`-e` is given more than once", "give one, or add `--pipeline` to join several stages")
  end
  return {
    entry = entries[1],
    optimize = settings.optimize,
    debug = settings.debug,
    strip = settings.strip,
    validate = not settings.no_validate,
  }
end

---What `-j` asks for.
---@param settings shadelua.cli.Settings
---@return integer?
function inputs.thread_count(settings)
  local text = settings.jobs
  local count = text and text:find("^%d+$") and math.tointeger(tonumber(text)) or nil
  if text and (count or 0) < 1 then
    Report.wrong_usage(("`-j` must be a positive integer, not `%s`"):format(text))
  end
  return count
end

return inputs
