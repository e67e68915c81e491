-- Readies a Lua state, the main one or a worker's, for a recipe's Lua files and steps.
local contents = require "shadelua.build.contents"
local home = require "shadelua.build.home"
local trace = require "shadelua.build.trace"
local user_code = require "shadelua.cli.user_code"

local environment = {}

environment.is_worker = false

---What the declared Lua files have read, or their hooks and checks since. They may have kept it, so it counts for
---every later step.
---@type shadelua.build.Reads
environment.loaded_reads = {}

---The same for the files of targets, which count for every step whose target is not built in.
---@type shadelua.build.Reads
environment.target_reads = {}

---@param folder string the recipe's, as the user gave it
---@param profile string
function environment.enter(folder, profile)
  home.enter(folder)
  contents.profile = profile
  package.path = ("%s;%s;%s"):format(home.locate("?.lua"), home.locate("?/init.lua"), package.path)
  require("shadelua.targets.files").project_folder = home.locate("targets/")
  trace.seen[contents.LISTING .. "targets/"] = contents.read(contents.LISTING .. "targets/")
  trace.watch_lua()
end

---A build that the user's Lua ends must not pass for one that has finished.
function environment.refuse_early_success()
  local exit = os.exit
  rawset(os, "exit", function(status, ...)
    if status == nil or status == true or status == 0 then
      error("`os.exit` would report success for a build that has not finished; write `return`", 2)
    end
    exit(status, ...)
  end)
end

---@param list string[] from the recipe's folder
function environment.load(list)
  local _ <close> = trace.into(environment.loaded_reads)
  for _, path in ipairs(list) do
    user_code.run_files { home.locate(path) }
  end
end

---@param names string[] of the checks that only warn
function environment.warn(names)
  for _, name in ipairs(names) do
    require("shadelua.checks.registry").set_severity(name, "warning")
  end
end

---@type table<string, shadelua.Target> by name and changes
local varied = {}

---@param name string
---@param set string[] as `--set` gives them
---@return shadelua.Target
function environment.target(name, set)
  local key = table.concat({ name, table.unpack(set) }, "\0")
  if not varied[key] then
    local _ <close> = trace.into(environment.target_reads)
    local target, problem = require("shadelua.targets.settings").apply(require("shadelua.targets").find(name), set)
    varied[key] = target or require("shadelua.arguments").refuse(tostring(problem))
  end
  return varied[key]
end

return environment
