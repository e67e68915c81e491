-- The fields that a recipe may give, and the check of each.
local arguments = require "shadelua.arguments"
local places = require "shadelua.build.places"

local fields = {}

local PLAIN_NAME = "^[A-Za-z0-9_][A-Za-z0-9_.+-]*$"
local OPTION_NAME = "^[A-Za-z_][A-Za-z0-9_]*$"
local DEEPEST_LAYOUT = 64

local REFUSED_KINDS = { static = true, archive = true, shared = true, executable = true }

---Gives nothing if the value is good. Otherwise what it must be, or else nil and a whole message; then a hint, and
---the word to point at.
---@alias shadelua.build.Check fun(value: any): string?, string?, string?, string?

---@param value any
---@return boolean
local function is_text(value)
  return type(value) == "string" and value ~= "" and not value:find("\0", 1, true)
end

fields.is_text = is_text

---@param wanted type
---@return shadelua.build.Check
local function of_type(wanted)
  return function(value)
    return type(value) ~= wanted and "a " .. wanted or nil
  end
end

---@type shadelua.build.Check
local function text(value)
  return not is_text(value) and "a string that is not empty" or nil
end

---@type shadelua.build.Check
local function list_of_text(value)
  if not arguments.is_list(value) then
    return "a list of strings", nil, is_text(value) and ('write `{ "%s" }`'):format(value) or nil
  end
  for index, item in ipairs(value) do
    if not is_text(item) then
      return nil, ("its item %d must be a string that is not empty, not %s"):format(index, arguments.describe(item))
    end
  end
end

---@param name any
---@param value any
---@return string? problem
local function problem_with_option(name, value)
  local is_number = type(value) == "number" and math.abs(value) < math.huge
  if type(name) ~= "string" or not name:find(OPTION_NAME) then
    return ("%s cannot name an option"):format(arguments.describe(name))
  elseif not (is_number or type(value) == "boolean" or type(value) == "string" and not value:find("\0", 1, true)) then
    return ("`%s` must be a boolean, a number or a string, not %s"):format(name, arguments.describe(value))
  end
end

---@param map table
---@return any[] keys in the order of their text
local function keys_of(map)
  local keys = {}
  for key in pairs(map) do
    keys[#keys + 1] = key
  end
  table.sort(keys, function(a, b)
    return arguments.precedes(tostring(a), tostring(b))
  end)
  return keys
end

---@type shadelua.build.Check
local function options(value)
  if type(value) ~= "table" then
    return "a table", nil, "write `options = { TAPS = 9 }`"
  end
  for _, name in ipairs(keys_of(value)) do
    local problem = problem_with_option(name, value[name])
    if problem then
      return nil, problem, "write `options = { TAPS = 9 }`", tostring(name)
    end
  end
end

---@type shadelua.build.Check
local function permutations(value)
  local hint = "write `permutations = { TAPS = { 5, 9 } }`"
  if type(value) ~= "table" then
    return "a table", nil, hint
  end
  for _, name in ipairs(keys_of(value)) do
    local choices, is_taken = value[name], {}
    if not arguments.is_list(choices) or choices[1] == nil then
      return nil, ("`%s` must be a list of at least one value"):format(tostring(name)), hint, tostring(name)
    end
    for _, choice in ipairs(choices) do
      local problem = problem_with_option(name, choice)
        or is_taken[choice] and ("`%s` has the value %s twice"):format(name, arguments.describe(choice))
      if problem then
        return nil, problem, hint, tostring(name)
      end
      is_taken[choice] = true
    end
  end
end

---@type shadelua.build.Check
local function kind(value)
  if REFUSED_KINDS[value] then
    local hint = "leave out `kind`: each source becomes a module of its own, and `build.rule` can pack them"
    return nil, ('a shader module has no "%s" form, since nothing links it'):format(value), hint
  end
  return value ~= "object" and '"object"' or nil
end

---@type shadelua.build.Check
local function file_name(value)
  return not (is_text(value) and value:find(PLAIN_NAME)) and "a name of letters, digits and `_.+-`" or nil
end

---@type shadelua.build.Check
local function stage(value)
  return not is_text(value) and '"FILE" or "FILE:ENTRY"' or nil
end

---@param value any
---@param depth integer
---@return boolean
local function is_plain(value, depth)
  if type(value) ~= "table" then
    return type(value) == "string" or type(value) == "number" or type(value) == "boolean"
  end
  for key, item in pairs(value) do
    if depth > DEEPEST_LAYOUT or type(key) == "table" or not (is_plain(key, 0) and is_plain(item, depth + 1)) then
      return false
    end
  end
  return getmetatable(value) == nil
end

---Declarations, by what `build.pipeline` returned for them.
---@type table<table, table>
fields.pipelines = setmetatable({}, { __mode = "k" })

---@type shadelua.build.Check
local function layout(value)
  if is_text(value) or fields.pipelines[value] then
    return nil
  elseif type(value) ~= "table" or not is_plain(value, 0) then
    return "a list of bindings as plain data, the path of a layout file, or what `build.pipeline` returned"
  end
  local ok, failure = pcall(require("shadelua.pipeline.host_layout").read, value)
  if not ok then
    ---@cast failure any
    return nil, failure.message, failure.diagnostics[1].hint
  end
end

---@param ... table<string, shadelua.build.Check>
---@return table<string, shadelua.build.Check>
local function union(...)
  local all = {}
  for _, part in ipairs { ... } do
    for name, check in pairs(part) do
      all[name] = check
    end
  end
  return all
end

local PROFILE = {
  options = options,
  set = list_of_text,
  optimize = of_type("boolean"),
  debug = of_type("boolean"),
  strip = of_type("boolean"),
  validate = of_type("boolean"),
}

---@param given table
---@param known table<string, shadelua.build.Check>
---@param what string
---@return { message: string, hint: string?, word: string? }[]
local function find_mistakes(given, known, what)
  local mistakes = {}
  for _, key in ipairs(keys_of(given)) do
    local name = tostring(key)
    if known[key] then
      local wanted, problem, hint, word = known[key](given[key])
      local message = wanted and ("`%s` must be %s, not %s"):format(name, wanted, arguments.describe(given[key]))
        or problem and ("in `%s`, %s"):format(name, problem)
      mistakes[#mistakes + 1] = message and { message = message, hint = hint, word = word or name }
    elseif math.type(key) ~= "integer" or not known[1] then
      local message = type(key) == "string" and ("%s has no field `%s`"):format(what, name)
        or ("%s takes only named fields"):format(what)
      local names = {}
      for _, other in ipairs(keys_of(known)) do
        names[#names + 1] = type(other) == "string" and other or nil
      end
      mistakes[#mistakes + 1] = { message = message, hint = arguments.suggest(key, names, "fields"), word = name }
    end
  end
  return mistakes
end

---@type shadelua.build.Check
local function profiles(value)
  if type(value) ~= "table" then
    return "a table"
  end
  for _, name in ipairs(keys_of(value)) do
    if file_name(name) or type(value[name]) ~= "table" then
      return nil, "each profile is a name with a table of fields", "write `profiles = { capture = { debug = true } }`"
    end
    local mistake = find_mistakes(value[name], PROFILE, ("the profile `%s`"):format(name))[1]
    if mistake then
      return nil, mistake.message, mistake.hint, mistake.word
    end
  end
end

local PROJECT = union(PROFILE, {
  include = list_of_text,
  targets = list_of_text,
  out = text,
  profiles = profiles,
  kind = kind,
  source_clip = text,
})
local VARIANTS = { permutations = permutations, where = of_type("function") }

---@return table<string, shadelua.build.Check>
local function pipeline_fields()
  local own = { name = file_name, layout = layout, host = list_of_text, warn = list_of_text }
  local known = union(PROJECT, VARIANTS, own)
  for _, name in ipairs(require("shadelua.pipeline.stages").ORDER) do
    known[name] = stage
  end
  return known
end

-- A key of 1 allows a list beside the fields, which the caller checks.
local KNOWN = {
  project = PROJECT,
  shaders = union(PROJECT, VARIANTS, { function() end, exclude = list_of_text, entry = text, stage = text }),
  pipeline = pipeline_fields(),
  rule = { inputs = list_of_text, outputs = list_of_text, run = of_type("function") },
}

local NEEDED = { rule = { "outputs", "run" }, pipeline = { "name" } }

---@param given table
---@return string? problem
local function problem_with_sources(given)
  local list = {}
  for key, value in pairs(given) do
    if math.type(key) == "integer" then
      list[key] = value
    end
  end
  local wanted, problem = list_of_text(list)
  if wanted or not list[1] then
    return "`build.shaders` needs a list of files or patterns"
  end
  return problem and "in `build.shaders`, " .. problem
end

---@param call "project"|"shaders"|"pipeline"|"rule"
---@param given any
---@param place shadelua.build.Place
---@return shadelua.Diagnostic[] errors
function fields.check(call, given, place)
  local what = ("`build.%s`"):format(call)
  if type(given) ~= "table" then
    local message = ("%s takes a table, not %s"):format(what, arguments.describe(given))
    return { places.error(place, message, ("write `build.%s { ... }`"):format(call)) }
  end
  local found = {}
  for index, mistake in ipairs(find_mistakes(given, KNOWN[call], what)) do
    found[index] = places.error(place, mistake.message, mistake.hint, mistake.word)
  end
  local problem = call == "shaders" and problem_with_sources(given)
  found[#found + 1] = problem and places.error(place, problem, 'write `build.shaders { "fx/**.shade" }`') or nil
  for _, name in ipairs(not found[1] and NEEDED[call] or {}) do
    if not given[name] or name == "outputs" and not given.outputs[1] then
      found[#found + 1] = places.error(place, ("%s needs `%s`"):format(what, name))
    end
  end
  return found
end

return fields
