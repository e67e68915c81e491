-- Finds the hooks, targets, checks and generators that the recipe defines itself. Only the main state has them.
local arguments = require "shadelua.arguments"
local checks = require "shadelua.checks.registry"
local comptime = require "shadelua.comptime"
local generators = require "shadelua.generators"
local registry = require "shadelua.comptime.registry"
local target_files = require "shadelua.targets.files"
local targets = require "shadelua.targets.registry"
local trace = require "shadelua.build.trace"

local inline = {}

---@class shadelua.build.Inline
---@field hooks string[] sorted
---@field targets table<string, true>
---@field generators table<string, true>
---@field has_checks boolean

---By kind and name, a value that changes when the definition does.
---@return table<string, table<string, any>>
local function definitions()
  local all = { hooks = {}, targets = {}, generators = {}, checks = { any = checks.revision() } }
  for _, name in ipairs(comptime.names()) do
    all.hooks[name] = registry.find(name)
  end
  for _, name in ipairs(generators.names()) do
    all.generators[name] = true
  end
  for _, name in ipairs(targets.names()) do
    local origin = targets.origin(name)
    all.targets[name] = origin and not origin.built_in and origin.file ~= target_files.find(name) or nil
  end
  return all
end

local found = { hooks = {}, targets = {}, generators = {}, checks = {} }
local before = {}

---@param are_inline boolean whether those made since the last call are
function inline.note_definitions(are_inline)
  local now = definitions()
  for kind, by_name in pairs(are_inline and now or {}) do
    for name, value in pairs(by_name) do
      found[kind][name] = found[kind][name] or value ~= before[kind][name] or nil
    end
  end
  before = now
end

---Makes a step that calls one of the hooks depend on the recipe.
---@param recipe_reads shadelua.build.Reads
---@return shadelua.build.Inline
function inline.finish(recipe_reads)
  for name in pairs(found.hooks) do
    local entry = assert(registry.find(name))
    registry.add(name, function(...)
      trace.inherit(recipe_reads)
      return entry.hook(...)
    end, entry.step_limit)
  end
  return {
    hooks = arguments.sorted_keys(found.hooks),
    targets = found.targets,
    generators = found.generators,
    has_checks = found.checks.any == true,
  }
end

return inline
