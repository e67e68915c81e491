-- Runs the recipe, once in a Lua state, and gathers what it declares.
local environment = require "shadelua.build.environment"
local errors = require "shadelua.errors"
local fields = require "shadelua.build.fields"
local home = require "shadelua.build.home"
local inline = require "shadelua.build.inline"
local paths = require "shadelua.build.paths"
local places = require "shadelua.build.places"
local trace = require "shadelua.build.trace"
local user_code = require "shadelua.cli.user_code"

local recipe = {}

---@class shadelua.build.Declaration
---@field call "project"|"shaders"|"pipeline"|"rule"
---@field given table a copy
---@field place shadelua.build.Place

---@class shadelua.build.Recipe
---@field project shadelua.build.Declaration
---@field declarations shadelua.build.Declaration[] the others, in order
---@field load string[] the Lua files that every state runs
---@field reads shadelua.build.Reads its own
---@field inline shadelua.build.Inline

---@type { project: shadelua.build.Declaration?, declarations: table, load: string[], errors: shadelua.Diagnostic[] }?
local running = nil

---Raises an error at the recipe's line.
---@param message string
---@param hint? string
function recipe.refuse(message, hint)
  error(errors.new("compile", { places.error(places.caller(), message, hint) }))
end

---@param call string
---@return table
local function expect_running(call)
  local message = "`build.%s` can only be called while `shadelua build` runs a %s"
  return running or recipe.refuse(message:format(call, home.RECIPE)) or {}
end

---A recipe may use one table for several calls, changing it in between.
---@param value any
---@param copies table<table, table>
---@return any
local function copy(value, copies)
  if type(value) ~= "table" or fields.pipelines[value] then
    return value
  elseif not copies[value] then
    copies[value] = {}
    for key, item in pairs(value) do
      copies[value][key] = copy(item, copies)
    end
  end
  return copies[value]
end

---A mistake is kept for later, so that one run reports them all.
---@param call "project"|"shaders"|"pipeline"|"rule"
---@param given any
---@return shadelua.build.Declaration
function recipe.declare(call, given)
  local gathered, place = expect_running(call), places.caller()
  if given == package.loaded["shadelua.build"] then
    recipe.refuse(("`build:%s` has a colon"):format(call), ("write `build.%s`, with a dot"):format(call))
  end
  local found = fields.check(call, given, place)
  local declaration = { call = call, given = not found[1] and copy(given, {}) or {}, place = place }
  if call == "project" and gathered.project then
    found[#found + 1] = places.error(place, "`build.project` is called twice", "give all its fields in one call")
    found[#found].notes[1] = places.note(gathered.project.place, "the first call is here")
  elseif call == "project" then
    gathered.project = declaration
  else
    table.insert(gathered.declarations, declaration)
  end
  table.move(found, 1, #found, #gathered.errors + 1, gathered.errors)
  return declaration
end

---@param path string
function recipe.load(path)
  local gathered = expect_running("load")
  path = paths.normal(path)
  local source, problem = require("shadelua.core").read_source(path)
  if not source then
    recipe.refuse(("cannot read `%s`: %s"):format(home.show(path), problem))
  end
  table.insert(gathered.load, path)
  inline.note_definitions(true)
  environment.load { path }
  inline.note_definitions(false)
end

---@param first string[] Lua files to run before it
---@return shadelua.build.Recipe
function recipe.run(first)
  local gathered = { declarations = {}, load = table.move(first, 1, #first, 1, {}), errors = {} }
  local reads, path = {}, home.locate(home.RECIPE)
  environment.load(first)
  inline.note_definitions(false)
  do
    local _ <close> = trace.into(reads)
    local chunk = user_code.load(path)
    -- Its globals stay its own, since a loaded file would not see them on a worker.
    debug.setupvalue(chunk, 1, setmetatable({}, { __index = _G }))
    running = gathered
    chunk()
    running = nil
  end
  if gathered.errors[1] then
    error(errors.new("compile", gathered.errors))
  elseif require("shadelua.targets.registry").loaded_files()[1] then
    trace.merge(environment.target_reads, reads)
  end
  inline.note_definitions(true)
  return {
    project = gathered.project or { call = "project", given = {}, place = { file = path, line = 1 } },
    declarations = gathered.declarations,
    load = gathered.load,
    reads = reads,
    inline = inline.finish(reads),
  }
end

return recipe
