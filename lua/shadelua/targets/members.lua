-- The members that a target may have, and how each is checked.
local arguments = require "shadelua.arguments"
local core = require "shadelua.core"
local lists = require "shadelua.lists"
local slots = require "shadelua.targets.slots"

local members = {}

---@class shadelua.Member
---@field type string a key of TYPES; it also says how `--set` reads a value
---@field check? fun(value: any): any, string?, string? the value to keep; or nil, what is wrong, and a hint
---@field merge? fun(base: table, given: table): table by default a value replaces the base's
---@field optional? boolean `false` unsets it

---@param name type
---@return fun(value: any): boolean
local function is_a(name)
  return function(value)
    return type(value) == name
  end
end

---@type table<string, { [1]: string, [2]: fun(value: any): boolean }>
local TYPES = {
  string = { "a string", is_a "string" },
  boolean = { "true or false", is_a "boolean" },
  number = { "a number", is_a "number" },
  table = { "a table", is_a "table" },
  ["function"] = { "a function", is_a "function" },
  list = { "a list", arguments.is_list },
  integer = {
    "an integer",
    function(value)
      return math.type(value) == "integer"
    end,
  },
  any = {
    "anything",
    function()
      return true
    end,
  },
}

local WORKGROUP_LIMITS = { "workgroup_x", "workgroup_y", "workgroup_z", "workgroup_invocations" }
local LIMITS = {
  "sets", "push_bytes", "uniform_bytes", "storage_bytes", "shared_bytes", "attributes", "streams", "varyings",
  "attachments", "uniform_buffers", "storage_buffers", "textures", "samplers", "images", table.unpack(WORKGROUP_LIMITS),
}
local STAGES = { "vertex", "fragment", "compute" }
local VERSIONS = { "1.0", "1.1", "1.2", "1.3", "1.4", "1.5", "1.6" }
local STORAGE_LAYOUTS = { "std430", "metal", "scalar" }
local BLOCK_LAYOUTS = { "std140", "wgsl-uniform", "cbuffer", table.unpack(STORAGE_LAYOUTS) }
local ENVIRONMENTS = { "vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3", "vulkan1.4", "opengl4.5" }

---@param choices string[]
---@return function check
local function one_of(choices)
  return function(value)
    if lists.has(choices, value) then
      return value
    end
    return nil, "cannot be " .. arguments.describe(value), "it is one of " .. arguments.list(choices)
  end
end

---@param pattern string
---@param rule string
---@return function check
local function matching(pattern, rule)
  return function(value)
    return value:find(pattern) and value or nil, "cannot be " .. arguments.describe(value), rule
  end
end

local check_extension = matching("^[%w._-]*$", "an extension has letters, digits, `.`, `_` and `-`")

---@param value any
local function check_version(value)
  local tenths = type(value) == "number" and value * 10
  if tenths and math.abs(tenths - (tenths + 0.5) // 1) < 1e-9 then
    value = VERSIONS[(tenths + 0.5) // 1 - 9] or value
  end
  return one_of(VERSIONS)(value)
end

---@param kind "capability"|"extension"
---@return function check
local function spirv_names(kind)
  return function(list)
    for _, name in ipairs(list) do
      if not core.knows_name(kind, tostring(name)) then
        local nearest = core.nearest_name(kind, tostring(name))
        local problem = ("lists %s, which is no SPIR-V %s"):format(arguments.describe(name), kind)
        return nil, problem, nearest and ("did you mean `%s`?"):format(nearest)
      end
    end
    return list
  end
end

---@param names string[]
---@param noun string what they are, in the plural
---@return function check
function members.list_of(names, noun)
  return function(list)
    for _, name in ipairs(list) do
      if not lists.has(names, name) then
        local problem = ("lists %s, which does not exist"):format(arguments.describe(name))
        return nil, problem, arguments.suggest(name, names, noun)
      end
    end
    return list
  end
end

---@param keys string[]
---@param noun string
---@param wanted string
---@param accepts fun(value: any): any
---@return function check
local function map_of(keys, noun, wanted, accepts)
  return function(map)
    for _, key in ipairs(arguments.sorted_keys(map)) do
      if not lists.has(keys, key) then
        return nil, ("has `%s`, which does not exist"):format(key), arguments.suggest(key, keys, noun)
      elseif not accepts(map[key]) then
        return nil, ("needs %s for `%s`, not %s"):format(wanted, key, arguments.describe(map[key]))
      end
    end
    return map
  end
end

---@param names string[]
---@return function check
local function limits_of(names)
  return map_of(names, "limits", "a whole number, or false for no limit", function(value)
    return value == false or math.type(value) == "integer" and value >= 0
  end)
end

---@param value any
---@return boolean
local function is_extension(value)
  return type(value) == "string" and check_extension(value) ~= nil
end

---@param sets table
local function check_instructions(sets)
  local hint = "write `instructions = { SET = { NAME = { operands = 2 } } }`"
  for _, set in ipairs(arguments.sorted_keys(sets)) do
    if type(sets[set]) ~= "table" then
      return nil, ("needs a table of instructions for the set `%s`"):format(set), hint
    end
    for _, name in ipairs(arguments.sorted_keys(sets[set])) do
      local row = sets[set][name]
      if row ~= false and math.type(type(row) == "table" and row.operands or row or "") ~= "integer" then
        return nil, ("does not say how many operands `%s` takes"):format(name), hint
      end
    end
  end
  return sets
end

---@param declared table
local function check_fields(declared)
  for _, name in ipairs(arguments.sorted_keys(declared)) do
    if members.standard[name] then
      return nil, ("declares `%s`, which every target has"):format(name)
    elseif not TYPES[declared[name]] then
      local problem = ("gives `%s` the type %s"):format(name, arguments.describe(declared[name]))
      return nil, problem, "the types are " .. arguments.list(arguments.sorted_keys(TYPES))
    end
  end
  return declared
end

---Key by key; `false` takes a key away.
---@param base table
---@param given table
---@return table
local function merge(base, given)
  local merged = {}
  for _, map in ipairs { base, given } do
    for key, value in pairs(map) do
      merged[key] = value or nil
    end
  end
  return merged
end

---@param base table
---@param given table
---@return table
local function merge_sets(base, given)
  local merged = merge(base, given)
  for set, instructions in pairs(given) do
    merged[set] = merge(base[set] or {}, instructions)
  end
  return merged
end

local DECISION = { type = "function" }

---@type table<string, shadelua.Member>
members.standard = {
  name = { type = "string" },
  extends = { type = "any" },
  fields = { type = "table", check = check_fields, merge = merge },
  family = { type = "string", check = matching("^[%w_][%w_.+-]*$", "a family has letters, digits and `_.+-`") },
  extension = { type = "string", check = check_extension },
  stage_extensions = { type = "table", check = map_of(STAGES, "stages", "an extension", is_extension) },
  entry_name = { type = "string", optional = true, check = matching("^[%a_][%w_]*$", "it must be an identifier") },
  capabilities = { type = "list", check = spirv_names "capability" },
  extensions = { type = "list", check = spirv_names "extension" },
  limits = { type = "table", check = limits_of(LIMITS), merge = merge },
  language_limits = { type = "table", check = limits_of(WORKGROUP_LIMITS), merge = merge },
  instructions = { type = "table", check = check_instructions, merge = merge_sets },
  flip_y = { type = "boolean" },
  depth = { type = "string", check = one_of { "0..1", "-1..1" } },
  passes = { type = "list", check = members.list_of(core.passes, "passes") },
  stand_ins = { type = "list", check = members.list_of(core.stand_ins, "stand-ins") },
  uniform_layout = { type = "string", optional = true, check = one_of(BLOCK_LAYOUTS) },
  storage_layout = { type = "string", optional = true, check = one_of(STORAGE_LAYOUTS) },
  push_layout = { type = "string", optional = true, check = one_of(BLOCK_LAYOUTS) },
  spirv_version = { type = "any", check = check_version },
  environment = { type = "string", optional = true, check = one_of(ENVIRONMENTS) },
  compile = DECISION,
  features = DECISION,
  disassemble = DECISION,
  front_face = DECISION,
  slot = { type = "function", check = slots.guard },
  slot_ranges = { type = "function", check = slots.guard_ranges },
  descriptor_binding = DECISION,
  execution_modes = DECISION,
  built_in = DECISION,
  discard_instruction = DECISION,
}

---@param key string
---@param declared table<string, string> the target's `fields`
---@return shadelua.Member?
function members.find(key, declared)
  return members.standard[key] or declared[key] and { type = declared[key], optional = declared[key] ~= "boolean" }
end

---Raises unless the member exists and takes the value.
---@param target string
---@param key string
---@param value any
---@param declared table<string, string>
---@return shadelua.Member
---@return any value to keep
function members.check(target, key, value, declared)
  local member = members.find(key, declared)
  if not member then
    local names = arguments.sorted_keys(merge(members.standard, declared))
    arguments.refuse(("target `%s` has no field `%s`"):format(target, key), arguments.suggest(key, names, "fields"))
  end
  ---@cast member -?
  if value == false and member.optional then
    return member, nil
  end
  local wanted, has_type = table.unpack(TYPES[member.type])
  local kept, problem, hint = value, nil, nil
  if not has_type(value) then
    kept, problem = nil, ("must be %s, not %s"):format(wanted, arguments.describe(value))
  elseif member.check then
    kept, problem, hint = member.check(value)
  end
  if kept == nil then
    arguments.refuse(("`%s` of target `%s` %s"):format(key, target, problem), hint)
  end
  return member, kept
end

return members
