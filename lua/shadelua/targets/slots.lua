-- Where a target puts its resources unless it says otherwise, and the checks of what it says.
local answers = require "shadelua.targets.answers"
local arguments = require "shadelua.arguments"
local errors = require "shadelua.errors"

local slots = {}

-- A target's own `slot` may look at all the other resources for each.
local MOST_RESOURCES = 2048

---Places in one of an API's numberings.
---@class shadelua.SlotRange
---@field space string what a message calls the numbering: "texture unit"
---@field first integer
---@field count integer 0 is all from `first` on

---The default `slot`.
---@param self shadelua.Target
---@param resource shadelua.Binding
---@return shadelua.Slot?
function slots.default(self, resource)
  if not resource.set then
    return nil
  end
  local set, binding = self:descriptor_binding(resource.set, resource.binding)
  if set ~= resource.set or binding ~= resource.binding then
    set, binding = answers.word(self, "descriptor_binding", set), answers.word(self, "descriptor_binding", binding)
  end
  return { set = set | 0, binding = binding | 0 }
end

---Asks the target for each resource's slot.
---@param target shadelua.Target
---@param bindings shadelua.Binding[]
function slots.assign(target, bindings)
  local excess = bindings[MOST_RESOURCES + 1]
  if excess and target.slot ~= slots.default then
    local message = ("there are more than %d resources for target `%s` to place"):format(MOST_RESOURCES, target.name)
    local diagnostic = errors.placed(excess.place, message)
    diagnostic.severity, diagnostic.notes = "error", {}
    diagnostic.hint = "put their data in fewer buffers, or in the layers of one texture"
    errors.raise { diagnostic }
  end
  for index = 1, #bindings do
    bindings[index].slot = target:slot(bindings[index], bindings)
  end
end

---The default `slot_ranges`. In a descriptor set, an array takes one binding.
---@param resource shadelua.Binding
---@return shadelua.SlotRange[]
function slots.default_ranges(_, resource)
  local slot, ranges = resource.slot or {}, {}
  local prefix = slot.set and ("set %s, "):format(slot.set) or slot.space and ("space %s, "):format(slot.space) or ""
  for _, key in ipairs(arguments.sorted_keys(slot)) do
    if key ~= "set" and key ~= "space" and math.type(slot[key]) == "integer" then
      ranges[#ranges + 1] = { space = prefix .. key, first = slot[key], count = slot.set and 1 or resource.count }
    end
  end
  return ranges
end

---@param target shadelua.Target
---@param given any what its `slot` gave
---@return shadelua.Slot?
local function checked_slot(target, given)
  if given == nil then
    return nil
  elseif type(given) ~= "table" then
    answers.refuse(target, "slot", given, "a table such as `{ binding = 3 }`, or nil")
  end
  local slot = {}
  for key, value in pairs(given) do
    if type(key) ~= "string" then
      answers.refuse(target, "slot", key, "a table whose keys are names")
    end
    slot[key] = type(value) == "string" and value or answers.word(target, "slot", value)
  end
  return slot
end

---@type table<shadelua.Binding, shadelua.Binding[]>
local asked_among = setmetatable({}, { __mode = "k" })

---A target's `slot`, with its answer checked. Called with the resource alone, as a base may be, it still gets the list.
---@param slot function
---@return function
function slots.guard(slot)
  return slot == slots.default and slot or answers.guard(slot, function(self, resource, bindings)
    local outer = asked_among[resource]
    asked_among[resource] = bindings or outer
    local given = slot(self, resource, bindings or outer or {})
    asked_among[resource] = outer
    return checked_slot(self, given)
  end)
end

---@param target shadelua.Target
---@param ranges any what its `slot_ranges` gave
---@return shadelua.SlotRange[]
local function checked_ranges(target, ranges)
  local wanted = "a list of `{ space = NAME, first = N, count = N }`"
  if not arguments.is_list(ranges) then
    answers.refuse(target, "slot_ranges", ranges, wanted)
  end
  for _, range in ipairs(ranges) do
    if type(range) ~= "table" or type(range.space) ~= "string" then
      answers.refuse(target, "slot_ranges", range, wanted)
    end
    answers.word(target, "slot_ranges", range.first)
    answers.word(target, "slot_ranges", range.count)
  end
  return ranges
end

---A target's `slot_ranges`, with its answer checked.
---@param ranges function
---@return function
function slots.guard_ranges(ranges)
  return ranges == slots.default_ranges and ranges or answers.guard(ranges, function(self, resource)
    return checked_ranges(self, ranges(self, resource) or {})
  end)
end

return slots
