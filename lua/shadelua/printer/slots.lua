-- Slots for an API that has a flat range of them where the source has sets.
local slots = {}

---@class shadelua.printer.SlotRange
---@field size integer how many slots the API has
---@field holds fun(resource: shadelua.Binding): boolean whether a resource takes one of them
---@field home fun(resource: shadelua.Binding): integer? its slot, worked out from it alone; nil if it has none
---@field taken fun(resource: shadelua.Binding): integer? the slot that it has been given, if any yet
---@field yields? fun(resource: shadelua.Binding): boolean whether it moves if another is at its home; arrays always do

---The slots that other resources have, or call home.
---@param range shadelua.printer.SlotRange
---@param resource shadelua.Binding
---@param bindings shadelua.Binding[]
---@return table<integer, true>
local function used_by_others(range, resource, bindings)
  local used, room = {}, range.size
  for _, other in ipairs(bindings) do
    -- No entry point reaches two that the source gave one binding, and a host binds them as one.
    local is_twin = (resource.set or resource.kind == "push") and other.kind == resource.kind
      and other.set == resource.set and other.binding == resource.binding
    local first = other ~= resource and not is_twin and range.holds(other) and (range.taken(other) or range.home(other))
    for slot = first or 0, first and math.min(first + math.max(other.count, 1), range.size) - 1 or -1 do
      used[slot], room = true, used[slot] and room or room - 1
    end
    if room == 0 then
      break
    end
  end
  return used
end

---A resource's home, if the API has room there; that is the same in every stage and permutation. Otherwise the highest
---slots that no other resource has or calls home, or nil if there are none.
---@param range shadelua.printer.SlotRange
---@param resource shadelua.Binding
---@param bindings? shadelua.Binding[]
---@return integer?
function slots.choose(range, resource, bindings)
  local count, home = math.max(resource.count or 1, 1), range.home(resource)
  local fits = home and home + count <= range.size
  if fits and count == 1 and not (range.yields and range.yields(resource)) then
    return home
  end
  local used = used_by_others(range, resource, bindings or {})
  for slot = home or 0, fits and home + count - 1 or -1 do
    fits = fits and not used[slot]
  end
  if fits then
    return home
  end
  local free = 0
  for slot = range.size - 1, 0, -1 do
    free = used[slot] and 0 or free + 1
    if free == count then
      return slot
    end
  end
end

return slots
