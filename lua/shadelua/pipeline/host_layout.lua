-- Reads what a pipeline is given as its `layout`.
local arguments = require "shadelua.arguments"
local core = require "shadelua.core"
local errors = require "shadelua.errors"
local lists = require "shadelua.lists"
local stages = require "shadelua.pipeline.stages"

local host_layout = {}

local MOST_BYTES = 8 << 20

---One binding that the host provides. Whatever it leaves out is not checked.
---@class shadelua.HostBinding
---@field name? string
---@field set? integer
---@field binding? integer
---@field kind? string
---@field count? integer
---@field type? string a key of `types` if it has them, else a name to compare
---@field types? shadelua.Types
---@field size? integer
---@field stages? string[]
---@field access? string
---@field combined? boolean
---@field place? shadelua.Place
---@field origin string what a message calls it

---@class shadelua.HostLayout
---@field title string
---@field path? string
---@field bindings shadelua.HostBinding[]

local KINDS = {
  "uniform", "storage", "push", "texture", "sampler", "combined", "image", "input_attachment", "acceleration_structure",
}
local ACCESSES = { "read", "write", "read_write" }
local FIELDS = { "name", "set", "binding", "kind", "count", "type", "size", "stages", "access" }
local INTEGERS = { "set", "binding", "count", "size" }

---@param value any
---@param choices string[]
---@param what string
---@param noun string
local function expect_one_of(value, choices, what, noun)
  if value ~= nil and not lists.has(choices, value) then
    local message = ("%s cannot be %s"):format(what, arguments.describe(value))
    arguments.refuse(message, arguments.suggest(value, choices, noun))
  end
end

---@param row shadelua.HostBinding
local function check_values(row)
  local function field(key)
    return ("the `%s` of %s"):format(key, row.origin)
  end
  for _, key in ipairs(INTEGERS) do
    local value = row[key]
    row[key] = math.type(value) and math.tointeger(value) or nil
    if value ~= nil and (row[key] or -1) < 0 then
      arguments.refuse(("%s must be a whole number from 0, not %s"):format(field(key), arguments.describe(value)))
    end
  end
  for _, key in ipairs { "name", "type" } do
    arguments.expect(row[key] == nil and "" or row[key], "string", field(key))
  end
  expect_one_of(row.kind, KINDS, field("kind"), "kinds")
  expect_one_of(row.access, ACCESSES, field("access"), "accesses")
  if row.stages ~= nil and not arguments.is_list(row.stages) then
    arguments.refuse(field("stages") .. " must be a list", 'write `stages = { "vertex", "fragment" }`')
  end
  for _, kind in ipairs(row.stages or {}) do
    expect_one_of(kind, stages.ORDER, "a stage of " .. row.origin, "stages")
  end
  if not (row.binding or row.name or row.kind == "push") then
    arguments.refuse(row.origin .. " has no `binding`", 'write it as `{ set = 0, binding = 1, kind = "uniform" }`')
  end
  row.set = row.binding and (row.set or 0)
end

---@param list any[]
---@param title string
---@return shadelua.HostLayout
local function of_list(list, title)
  local rows = {}
  for index, given in ipairs(list) do
    local row = { origin = ("item %d of %s"):format(index, title) }
    arguments.expect(given, "table", row.origin)
    -- A row of a layout file has more to it, and its `type` may be named for another module.
    local is_of_layout = given.entries ~= nil
    for _, key in ipairs(arguments.sorted_keys(given)) do
      if not (is_of_layout or lists.has(FIELDS, key)) then
        arguments.refuse(("%s has no field `%s`"):format(row.origin, key), arguments.suggest(key, FIELDS, "fields"))
      end
    end
    for _, key in ipairs(FIELDS) do
      row[key] = given[key]
    end
    if is_of_layout then
      row.stages, row.access, row.place, row.combined = nil, nil, given.place, given.combined
    elseif require("shadelua.type").is(row.type) then
      row.type, row.types = given.type.key, given.type.types
    end
    check_values(row)
    rows[#rows + 1] = not given.added and row or nil
  end
  return { title = title, bindings = rows }
end

---Whether `key` and its parts are described well enough to be compared.
---@param all any
---@param key any
---@param depth integer
---@return boolean
local function is_described(all, key, depth)
  local info = type(all) == "table" and type(key) == "string" and depth < 256 and all[key]
  if type(info) ~= "table" or type(info.kind) ~= "string" then
    return false
  end
  local is_handle = info.dimension or info.kind == "sampler" or info.kind == "acceleration_structure"
  local is_good = (is_handle or math.type(info.size) == "integer") and arguments.is_list(info.fields or {})
  for _, field in ipairs(is_good and info.fields or {}) do
    is_good = is_good and type(field) == "table" and type(field.name) == "string"
    is_good = is_good and math.type(field.offset) == "integer" and is_described(all, field.type, depth + 1)
  end
  local has_element = info.element or info.kind == "array" or info.kind == "enum"
  return is_good and (not has_element or is_described(all, info.element, depth + 1))
end

---@param tables table a layout, or a pipeline's interface
---@param title? string
---@return shadelua.HostLayout
function host_layout.of_tables(tables, title)
  local name = tables.pipeline or tables.module
  title = title or type(name) == "string" and ("the layout of `%s`"):format(name) or "the layout"
  local version, newest = tables.version, require("shadelua.layout.tables").VERSION
  if version ~= nil and (type(version) ~= "number" or version < 1) then
    arguments.refuse(("the `version` of %s cannot be %s"):format(title, arguments.describe(version)))
  elseif version and version > newest then
    local message = "%s is version %s, but this shadelua reads only up to version %d"
    arguments.refuse(message:format(title, version, newest), "use a newer one")
  elseif not arguments.is_list(tables.bindings) then
    arguments.refuse(("the `bindings` of %s must be a list"):format(title))
  end
  local layout = of_list(tables.bindings, title)
  for _, row in ipairs(tables.types and layout.bindings or {}) do
    if row.type and not is_described(tables.types, row.type, 0) then
      arguments.refuse(("the `types` of %s do not describe `%s`"):format(title, row.type))
    end
    row.types, row.origin = tables.types, title
  end
  return layout
end

---@param path string
---@return table
local function read_json(path)
  local text, reason = core.read_source(arguments.name(path, "the path of a pipeline's `layout`"))
  if not text or #text > MOST_BYTES then
    reason = reason or ("it is larger than %d MB"):format(MOST_BYTES >> 20)
    error(errors.plain("io", ("cannot read `%s`: %s"):format(path, reason)))
  end
  local ok, value, rest, problem = pcall(require("dkjson").decode, text, 1, nil, nil)
  problem = not ok and "it is nested too deeply" or problem
  if problem or type(value) ~= "table" or text:find("%S", rest) then
    local message = ("`%s` is not a layout: %s"):format(path, problem or "it must hold one JSON object or list")
    arguments.refuse(message, "give a layout file, or a list of bindings")
  end
  return value
end

---@param given any a list of bindings, a layout, a result, or the path of a JSON file
---@return shadelua.HostLayout
function host_layout.read(given)
  local path = type(given) == "string" and given or nil
  local title = path and ("the layout `%s`"):format(path)
  given = path and read_json(path) or require("shadelua.result").is(given) and given.layout or given
  if type(given) ~= "table" or not (given.bindings or arguments.is_list(given)) then
    local hint = "give a list of bindings, another pipeline, a result's `layout` or the path of a layout file"
    arguments.refuse(("%s has no list of bindings"):format(title or "a pipeline's `layout`"), hint)
  end
  local layout = given.bindings and host_layout.of_tables(given, title) or of_list(given, title or "the layout")
  layout.path = path
  return layout
end

return host_layout
