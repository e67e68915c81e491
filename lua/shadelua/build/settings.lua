-- Works out what a declaration's steps are compiled with: the project's fields, then the profile's, its own, and the
-- command line's.
local arguments = require "shadelua.arguments"
local core = require "shadelua.core"
local errors = require "shadelua.errors"
local fields = require "shadelua.build.fields"
local places = require "shadelua.build.places"

local settings = {}

local BUILT_IN_PROFILES = { debug = {}, release = { optimize = true, strip = true } }
local FLAGS = { "optimize", "debug", "strip", "validate", "entry", "stage", "source_clip" }
local NONE = {}

---What the command line asks of a build. Its paths are from the recipe's folder.
---@class shadelua.build.Request
---@field folder string the recipe's, as the user gave it
---@field profile string
---@field out? string
---@field targets? string[]
---@field include string[]
---@field options table<string, any>
---@field set string[]
---@field load string[]
---@field warn string[]
---@field optimize? boolean
---@field debug? boolean
---@field strip? boolean
---@field validate? boolean
---@field stage? string
---@field source_clip? string
---@field threads? integer
---@field cache? string that the system can open

---Plain data that decides a step's outputs, together with its target, its options and the files that it reads.
---@class shadelua.build.Settings
---@field digest string of the rest
---@field shadelua string
---@field profile? string
---@field include? string[]
---@field set? string[]
---@field load string[]
---@field inline_hooks? string[]
---@field warn? string[]
---@field optimize? boolean
---@field debug? boolean
---@field strip? boolean
---@field validate? boolean
---@field entry? string
---@field stage? string
---@field source_clip? string
---@field pipeline? table as `Pipeline.load` takes it; its `layout` may hold a `pipeline_to_fit`
---@field host? string[]
---@field options? table<string, any> a rule's
---@field inputs? string[] a rule's
---@field outputs? string[] a rule's

---The same text for equal plain data, and for no other.
---@param value any
---@return string
function settings.spell(value)
  if type(value) ~= "table" then
    return math.type(value) == "float" and ("%q"):format(("<d"):pack(value)) .. "f" or ("%q"):format(value)
  end
  local items, parts = {}, {}
  for index, item in ipairs(value) do
    items[index] = settings.spell(item)
  end
  for key, item in pairs(value) do
    parts[#parts + 1] = not items[key] and settings.spell(key) .. "=" .. settings.spell(item) or nil
  end
  table.sort(parts, arguments.precedes)
  return "{" .. table.concat(items, ",") .. ";" .. table.concat(parts, ",") .. "}"
end

---@param data table
---@return any data with its `digest`
function settings.sealed(data)
  data.digest = core.digest(settings.spell(data))
  return data
end

---@param recipe shadelua.build.Recipe
---@return table<string, true>
function settings.profile_names(recipe)
  local names = { debug = true, release = true }
  for _, declaration in ipairs { recipe.project, table.unpack(recipe.declarations) } do
    for name in pairs(declaration.given.profiles or NONE) do
      names[name] = true
    end
  end
  return names
end

---@param recipe shadelua.build.Recipe
---@param profile string
function settings.expect_profile(recipe, profile)
  local names = settings.profile_names(recipe)
  if not names[profile] then
    local hint = arguments.suggest(profile, arguments.sorted_keys(names), "profiles")
    error(errors.plain("compile", ("there is no profile `%s`"):format(profile), hint))
  end
end

---@param ... any[]?
---@return any[]
local function joined(...)
  local all = {}
  for index = 1, select("#", ...) do
    local list = select(index, ...) or NONE
    table.move(list, 1, #list, #all + 1, all)
  end
  return all
end

---@param declaration shadelua.build.Declaration
---@param resolve fun(path: string): string
---@return table
local function pipeline_of(declaration, resolve)
  local given = declaration.given
  local pipeline = { name = given.name, warn = given.warn, layout = given.layout }
  for _, kind in ipairs(require("shadelua.pipeline.stages").ORDER) do
    if given[kind] then
      local path, entry = require("shadelua.pipeline").split(given[kind])
      pipeline[kind] = resolve(path) .. (entry and ":" .. entry or "")
    end
  end
  if type(given.layout) == "string" then
    pipeline.layout = resolve(given.layout)
  elseif fields.pipelines[given.layout] then
    pipeline.layout = { pipeline_to_fit = pipeline_of(fields.pipelines[given.layout], resolve) }
  end
  return pipeline
end

---@param layers table[] the last that has a field wins
---@param into table
---@return table<string, any> options
local function apply_layers(layers, into)
  local options = {}
  for _, layer in ipairs(layers) do
    -- They exclude each other, so asking for one drops the other.
    into.strip = not layer.debug and into.strip or nil
    into.debug = not layer.strip and into.debug or nil
    for _, name in ipairs(FLAGS) do
      if layer[name] ~= nil then
        into[name] = layer[name]
      end
    end
    for name, value in pairs(layer.options or NONE) do
      options[name] = value
    end
    into.set = joined(into.set, layer.set)
  end
  return options
end

---@param plan shadelua.build.Plan
---@param declaration shadelua.build.Declaration
---@return shadelua.build.Settings
---@return table<string, any> options that every permutation starts from
function settings.of(plan, declaration)
  local recipe, request = plan.recipe, plan.request
  local project, given, name = recipe.project.given, declaration.given, request.profile
  local made = {
    shadelua = plan.shadelua,
    profile = name,
    load = recipe.load,
    inline_hooks = recipe.inline.hooks,
    warn = request.warn,
    host = given.host,
    pipeline = declaration.call == "pipeline" and pipeline_of(declaration, plan.resolve) or nil,
  }
  local options = apply_layers({
    project,
    (project.profiles or NONE)[name] or BUILT_IN_PROFILES[name] or NONE,
    given,
    (given.profiles or NONE)[name] or NONE,
    request,
  }, made)
  if made.debug and made.strip then
    local message = "`debug` adds the debug information that `strip` leaves out"
    error(errors.new("compile", { places.error(declaration.place, message, "give only one of them", "strip") }))
  end
  made.include = joined(request.include)
  for _, folder in ipairs(joined(given.include or project.include, { "." })) do
    table.insert(made.include, plan.resolve(folder))
  end
  return settings.sealed(made), options
end

return settings
