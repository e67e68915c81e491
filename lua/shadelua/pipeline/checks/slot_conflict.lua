-- `slot-conflict`: two resources that one entry point, or one pipeline, reaches land on one slot, once the target has
-- placed them.
local checks = require "shadelua.checks"
local resources = require "shadelua.pipeline.resources"
local targets = require "shadelua.targets"

---The first place that both take.
---@param ranges shadelua.SlotRange[]
---@param others shadelua.SlotRange[]
---@return string?
local function overlap(ranges, others)
  for index = 1, #ranges do
    for other_index = 1, #others do
      local one, other = ranges[index], others[other_index]
      if one.space == other.space then
        local start = math.max(one.first, other.first)
        local is_in_one = one.count == 0 or start < one.first + one.count
        if is_in_one and (other.count == 0 or start < other.first + other.count) then
          return ("%s %d"):format(one.space, start)
        end
      end
    end
  end
end

---@param ranges shadelua.SlotRange[]
---@return string[]? places nothing if a range has several
local function places_of(ranges)
  local places = {}
  for index, range in ipairs(ranges) do
    if range.count ~= 1 then
      return nil
    end
    places[index] = ("%s %d"):format(range.space, range.first)
  end
  return places
end

---@param pipeline shadelua.Interface
---@param binding shadelua.Binding
---@return string
local function origin(pipeline, binding)
  if binding.added then
    return resources.title(pipeline, binding) .. " is added by the target"
  end
  local text = ("%s, %s,"):format(resources.title(pipeline, binding), resources.describe(binding))
  return binding.set and ("%s is declared at set %d, binding %d"):format(text, binding.set, binding.binding)
    or text .. " is declared here"
end

---What reaches both, unless that is nothing, or the source put them in one place, which other checks judge.
---@param pipeline shadelua.Interface
---@param first shadelua.Binding
---@param second shadelua.Binding
---@return string?
local function common_user(pipeline, first, second)
  local entry = resources.common_entry(pipeline, first, second)
  if entry then
    return not resources.share_binding(first, second) and ("`%s`"):format(entry.name) or nil
  end
  local is_one_place = first.set == second.set and first.binding == second.binding
    and (first.set or first.kind == "push" and second.kind == "push")
  return not is_one_place and resources.separate_stages(pipeline, first, second) and "the pipeline" or nil
end

---Whether each resource takes just the set and binding that the source gave it, as on Vulkan.
---@param target shadelua.Target
---@param bindings shadelua.Binding[]
---@return boolean
local function keeps_numbers(target, bindings)
  for index = 1, #bindings do
    local binding = bindings[index]
    local slot = binding.slot
    if slot and (binding.added or slot.set ~= binding.set or slot.binding ~= binding.binding) then
      return false
    end
  end
  local vulkan = targets.find("vulkan1.0")
  return target.slot == vulkan.slot and target.slot_ranges == vulkan.slot_ranges
end

---@type shadelua.Check
local function check(pipeline, report, target)
  local bindings = pipeline.bindings
  if #bindings < 2 or keeps_numbers(target, bindings) then
    return
  end
  local ranges, rivals_of = {}, require("shadelua.pipeline.rivals")(pipeline)
  for later, second in ipairs(bindings) do
    ranges[later] = second.slot and target:slot_ranges(second) or {}
    for _, earlier in ipairs(rivals_of(later, places_of(ranges[later]))) do
      local first, place = bindings[earlier], overlap(ranges[earlier], ranges[later])
      local user = place and common_user(pipeline, first, second)
      if user then
        local one, other = resources.title(pipeline, first), resources.title(pipeline, second)
        local message = "target `%s` puts both %s and %s at %s, and %s reaches both"
        report(second, message:format(target.name, one, other, place, user), {
          notes = { { first, origin(pipeline, first) }, { nil, origin(pipeline, second) } },
          hint = "give one of them another binding, or change the target's `slot` or `descriptor_binding`",
        })
      end
    end
  end
end

checks.define("slot-conflict", check, { brief = true })
