-- The sets of options that a declaration is compiled with, and what each adds to a file's name.
local arguments = require "shadelua.arguments"
local errors = require "shadelua.errors"
local places = require "shadelua.build.places"
local settings = require "shadelua.build.settings"

local permutations = {}

local MOST_PERMUTATIONS = 100000

---@class shadelua.build.Permutation
---@field digest string
---@field options table<string, any> all that are set
---@field varied string[] the names that are permuted, sorted
---@field tag string `.SHADOWS-true.TAPS-9`

---@param value any a boolean, a number or a string
---@return string
function permutations.spell_value(value)
  return math.type(value) == "float" and require("shadelua.layout.json").float(value) or tostring(value)
end

---@param byte string
---@return string
local function escaped(byte)
  return ("%%%02X"):format(byte:byte())
end

---@param declaration shadelua.build.Declaration
---@param names string[]
---@return integer
local function count_of(declaration, names)
  local count = 1
  for _, name in ipairs(names) do
    count = count * #declaration.given.permutations[name]
    if count > MOST_PERMUTATIONS then
      local message = ("there are more than %d permutations"):format(MOST_PERMUTATIONS)
      error(errors.new("compile", { places.error(declaration.place, message, nil, "permutations") }))
    end
  end
  return count
end

---@param map table
---@return table
function permutations.copy(map)
  local copy = {}
  for key, value in pairs(map) do
    copy[key] = value
  end
  return copy
end

---In the order of their names, with the last name's values changing fastest.
---@param declaration shadelua.build.Declaration
---@param base table<string, any> the options that are not permuted
---@return shadelua.build.Permutation[]
function permutations.of(declaration, base)
  local choices = declaration.given.permutations or {}
  local names, list, base_text = arguments.sorted_keys(choices), {}, settings.spell(base)
  for number = 0, count_of(declaration, names) - 1 do
    local options, tag, rest, chosen = permutations.copy(base), "", number, {}
    for index = #names, 1, -1 do
      local name = names[index]
      local value = choices[name][rest % #choices[name] + 1]
      options[name], chosen[index], rest = value, value, rest // #choices[name]
      tag = ("." .. name .. "-" .. permutations.spell_value(value):gsub("[^A-Za-z0-9_.+-]", escaped)) .. tag
    end
    local digest = require("shadelua.core").digest(base_text .. tag .. settings.spell(chosen))
    list[number + 1] = { digest = digest, options = options, varied = names, tag = tag }
  end
  return list
end

return permutations
