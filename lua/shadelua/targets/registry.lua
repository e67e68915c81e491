-- The registry of targets, and what is worked out once for each.
local arguments = require "shadelua.arguments"
local core = require "shadelua.core"
local defaults = require "shadelua.targets.defaults"
local errors = require "shadelua.errors"
local files = require "shadelua.targets.files"
local members = require "shadelua.targets.members"
local read_only = require "shadelua.targets.read_only"

local targets = {}

---What is worked out once for each target.
---@class shadelua.TargetFacts
---@field base? shadelua.Target
---@field is_built_in? boolean none of its functions is a user's
---@field allowed shadelua.core.Allowed
---@field passes integer
---@field pass_options table as `core.lower` takes them
---@field ask shadelua.core.Ask

---A row of `targets.list`.
---@class shadelua.TargetOrigin
---@field name string
---@field extends? string
---@field built_in boolean
---@field file string
---@field line integer

---@type table<string, shadelua.Target>
local by_name = {}
---@type table<string, shadelua.TargetOrigin>
local origins = {}
---@type table<shadelua.Target, shadelua.TargetFacts>
local facts = setmetatable({}, { __mode = "k" })
---@type table<string, boolean> the names whose files are running
local loading = {}
---@type string[]
local loaded_files = {}

local PASS_BITS = {}
for index, name in ipairs(core.passes) do
  PASS_BITS[name] = 1 << (index - 1)
end

---@param names string[]
---@return integer set as the core takes it
function targets.pass_set(names)
  local set = 0
  for _, name in ipairs(names) do
    set = set | PASS_BITS[name]
  end
  return set
end

---@param target shadelua.Target
---@param base? shadelua.Target
---@return shadelua.TargetFacts
local function work_out_facts(target, base)
  return {
    base = base,
    -- `flip_y` and `depth` ask for this pass.
    passes = targets.pass_set(target.passes) | PASS_BITS["adjust-clip-space"],
    pass_options = {
      flip_y = target.flip_y,
      depth_from_minus_one = target.depth == "-1..1",
      verify = (os.getenv("SHADELUA_VERIFY") or "") ~= "",
      stand_ins = target.stand_ins[1] and target.stand_ins,
      uniform_layout = target.uniform_layout,
      storage_layout = target.storage_layout,
      push_layout = target.push_layout,
    },
    allowed = core.allow(target.capabilities, target.extensions),
    ask = function(...)
      return require("shadelua.targets.instructions").check(target, ...)
    end,
  }
end

---@param data table
---@param key string
---@param given any
local function set_member(data, key, given)
  local member, value = members.check(data.name, key, given, data.fields)
  value = member.merge and member.merge(data[key], value) or value
  data[key] = member.type == "any" and value or read_only.copy(value, data.name)
end

---@param identity { name: string, extends?: string }
---@param base? shadelua.Target
---@param definition table
---@return shadelua.Target
local function make(identity, base, definition)
  local name, data = identity.name, { family = identity.name }
  for key, value in pairs(base or defaults) do
    data[key] = base and value or read_only.copy(value, name)
  end
  data.name, data.extends = name, identity.extends
  if definition.name ~= nil and definition.name ~= name then
    arguments.refuse(("`name` of target `%s` cannot be %s"):format(name, arguments.describe(definition.name)))
  elseif definition.fields ~= nil then
    set_member(data, "fields", definition.fields)
  end
  for _, key in ipairs(arguments.sorted_keys(definition)) do
    if key ~= "extends" and key ~= "fields" then
      set_member(data, key, definition[key])
    end
  end
  if not data.compile then
    local hint = 'give it one, or a base such as `extends = "vulkan"`'
    arguments.refuse(("target `%s` has no `compile`"):format(name), hint)
  end
  local target = read_only.view(data, name, true)
  facts[target] = work_out_facts(target, base)
  return target
end

---@param name string
local function refuse_taken(name)
  local origin = origins[name]
  if origin or files.is_built_in(name) and not loading[name] then
    local where = origin and not origin.built_in and ("at %s:%d"):format(origin.file, origin.line) or "in shadelua"
    local hint = ('give yours another name, and `extends = "%s"`'):format(name)
    arguments.refuse(("the target `%s` is already defined, %s"):format(name, where), hint)
  end
end

---@param name string
---@param definition table members, and the `extends` that gives the rest
---@return shadelua.Target
function targets.define(name, definition)
  arguments.expect(name, "string", "a target's name")
  if not files.is_name(name) then
    local hint = "a name has letters, digits and `_.+-`"
    arguments.refuse(("a target cannot be named %s"):format(arguments.describe(name)), hint)
  end
  arguments.expect(definition, "table", ("the definition of target `%s`"):format(name))
  refuse_taken(name)
  local base = definition.extends ~= nil and targets.resolve(definition.extends, "`extends`") or nil
  local caller = debug.getinfo(2, "Sl") or { short_src = "?", source = "", currentline = 0 }
  local origin = {
    name = name,
    extends = base and base.name,
    built_in = files.is_built_in(name),
    file = caller.source:match("^@(.*)") or caller.short_src,
    line = caller.currentline,
  }
  by_name[name], origins[name] = make(origin, base, definition), origin
  facts[by_name[name]].is_built_in = origin.built_in
  return by_name[name]
end

---Forgets the targets that a file of the user's defined, so that the REPL can run it again.
---@param path string
function targets.forget_file(path)
  for name, origin in pairs(origins) do
    if origin.file == path and not origin.built_in then
      by_name[name], origins[name] = nil, nil
    end
  end
end

---A copy with some members changed. It keeps the name, and `find` still gives the original.
---@param target shadelua.Target
---@param changes table
---@return shadelua.Target
function targets.vary(target, changes)
  return make(target, target, changes)
end

---Runs the file for a name, if there is one.
---@param name string
---@return string? path of a user's file
local function run_file(name)
  local chunk, path = files.built_in(name), nil
  if not chunk then
    path = files.find(name)
    chunk = path and files.load(path)
    loaded_files[#loaded_files + 1] = path
  end
  if chunk then
    loading[name] = true
    local _ <close> = setmetatable({}, {
      __close = function()
        loading[name] = nil
      end,
    })
    chunk()
  end
  return path
end

---The names of the targets that are defined or have a file, sorted.
---@return string[]
function targets.names()
  local names = {}
  for _, list in ipairs { files.names(), arguments.sorted_keys(by_name) } do
    for _, name in ipairs(list) do
      names[name] = true
    end
  end
  return arguments.sorted_keys(names)
end

-- What other tools call the built-in targets.
local KNOWN_AS = {
  spirv = "vulkan", spv = "vulkan", metal = "msl", webgpu = "wgsl", webgl = "webgl2", gles = "glsl-es",
  essl = "glsl-es", d3d12 = "hlsl", dx12 = "hlsl",
}

---@param name string
---@param path? string the file that should have defined it
---@return shadelua.Error
local function no_target(name, path)
  local names = {}
  for _, other in ipairs(targets.names()) do
    names[#names + 1] = other ~= name and other or nil
  end
  local remedy = path and ("`%s` does not define it"):format(path)
    or files.project_folder and ("a file `targets/%s.lua` beside the recipe would define it"):format(name)
    or ("a file `%s.lua` in a folder on SHADELUA_TARGETS would define it"):format(name)
  local message = ("there is no target `%s`: %s; the targets are %s"):format(name, remedy, table.concat(names, ", "))
  local nearest = KNOWN_AS[name:lower()] or core.nearest(name, names)
  local hint = path and ('that file must call `targets.define("%s", { ... })`'):format(name)
    or nearest and ("did you mean `%s`?"):format(nearest)
    or "give the command a file that defines it with `-l FILE.lua`, or a recipe's folder with `--project DIR`"
  local failure = errors.plain("no-target", message, hint)
  failure.target, failure.targets = name, names
  return failure
end

---Raises "no-target" if there is none.
---@param name string
---@return shadelua.Target
function targets.find(name)
  if not by_name[name] then
    arguments.name(name, "a target's name")
    if loading[name] then
      arguments.refuse(("the target `%s` is needed to define itself"):format(name), "look for a cycle of `extends`")
    end
    local path = run_file(name)
    if not by_name[name] then
      error(no_target(name, path))
    end
  end
  return by_name[name]
end

---@param target string|shadelua.Target
---@param what? string
---@return shadelua.Target
function targets.resolve(target, what)
  if facts[target] then
    return target --[[@as shadelua.Target]]
  elseif type(target) ~= "string" then
    arguments.refuse(("%s must be a target or its name, not %s"):format(what or "this", arguments.describe(target)))
  end
  return by_name[target] or targets.find(target --[[@as string]])
end

---Every target, in order of name. It runs the files of those that are not yet defined.
---@return shadelua.TargetOrigin[]
function targets.list()
  for _, name in ipairs(targets.names()) do
    if not (by_name[name] or loading[name]) then
      run_file(name)
    end
  end
  local rows = {}
  for index, name in ipairs(arguments.sorted_keys(origins)) do
    rows[index] = read_only.copy(origins[name], name)
  end
  return rows
end

---@param name string
---@return shadelua.TargetOrigin? origin if it has been defined; not to be changed
function targets.origin(name)
  return origins[name]
end

---Whether a target has a capability, even as one that another implies, or an extension.
---@param target shadelua.Target
---@param name string as SPIR-V spells it
---@return boolean
function targets.allows(target, name)
  return core.allows(facts[target].allowed, name)
end

---The files on SHADELUA_TARGETS that have been run.
---@return string[]
function targets.loaded_files()
  return table.move(loaded_files, 1, #loaded_files, 1, {})
end

---@param target shadelua.Target
---@return shadelua.TargetFacts
function targets.facts(target)
  return facts[target]
end

return targets
