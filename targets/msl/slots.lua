-- Metal has no sets. Buffers, textures and samplers each have one short table of slots, shared out among the sets.
local slots = {}

local BUFFERS = { key = "buffer", size = 29, per_set = 8 }
local TEXTURES = { key = "texture", size = 128, per_set = 16 }
local SAMPLERS = { key = "sampler", size = 16, per_set = 4 }

-- The last two of Metal's 31 buffer slots.
local PUSH, BUFFER_SIZES = 29, 30

local TABLES = {
  uniform = BUFFERS,
  storage = BUFFERS,
  texture = TEXTURES,
  combined = TEXTURES,
  image = TEXTURES,
  sampler = SAMPLERS,
}

---The resources of one set and binding.
---@class shadelua.msl.Claim
---@field set integer
---@field binding integer
---@field count integer
---@field entries table<integer|string, string|true> those that reach any of them, as a list and as a set
---@field slot? integer

---A combined handle stands for its sampler too, which may not be listed yet.
---@param resource shadelua.Binding
---@param slot_table table
---@return string? source its set and binding, if it takes slots of that table
local function source_in(resource, slot_table)
  local is_member = TABLES[resource.kind] == slot_table or resource.kind == "combined" and slot_table == SAMPLERS
  return is_member and resource.set and resource.set .. " " .. resource.binding or nil
end

---@param target shadelua.Target
---@param slot_table table
---@param bindings shadelua.Binding[]
---@return shadelua.msl.Claim[] in order of set and binding
---@return table<string, shadelua.msl.Claim> by the source's set and binding
local function gather_claims(target, slot_table, bindings)
  local claims, by_place, by_source = {}, {}, {}
  for _, resource in ipairs(bindings) do
    local source = source_in(resource, slot_table)
    if source then
      local set, binding = target:descriptor_binding(resource.set, resource.binding)
      local place = set .. " " .. binding
      local claim = by_place[place] or { set = set, binding = binding, count = 1, entries = {} }
      claims[#claims + 1] = not by_place[place] and claim or nil
      claim.count = math.max(claim.count, resource.count or 1)
      for _, entry in ipairs(resource.entries or {}) do
        claim.entries[#claim.entries + 1], claim.entries[entry] = entry, true
      end
      by_place[place], by_source[source] = claim, claim
    end
  end
  table.sort(claims, function(a, b)
    return a.set < b.set or a.set == b.set and a.binding < b.binding
  end)
  return claims, by_source
end

---Gives a claim the first run of slots, from `first` to `last`, that is free in each of the tables in `used`.
---@param claim shadelua.msl.Claim
---@param first integer
---@param last integer
---@param used table<integer, boolean>[] each also holds the slot after the last
local function settle(claim, first, last, used)
  for start = first, last, first <= last and 1 or -1 do
    local is_free = true
    for _, taken in ipairs(used) do
      local slot = start
      while is_free and slot < start + claim.count do
        is_free, slot = not taken[slot], slot + 1
      end
    end
    if is_free then
      for _, taken in ipairs(used) do
        for slot = start, start + claim.count - 1 do
          taken[slot] = true
        end
      end
      claim.slot = start
      return
    end
  end
end

---Each claim takes the slot that its set and binding give it. Where two meet, one that lies in its set's own share
---stays, or else the earlier; the other takes the highest that are free.
---@param claims shadelua.msl.Claim[]
---@param slot_table table
---@return boolean whether all found room
local function spread(claims, slot_table)
  local size, per_set = slot_table.size, slot_table.per_set
  local used = { { [size] = true } }
  for _, wants_own_share in ipairs { true, false } do
    for _, claim in ipairs(claims) do
      local home = claim.set * per_set + claim.binding
      if wants_own_share == (claim.count == 1 and claim.binding < per_set and home < size) then
        settle(claim, home % size, home % size, used)
      end
    end
  end
  for _, claim in ipairs(claims) do
    if not claim.slot then
      settle(claim, size - 1, 0, used)
    end
    if not claim.slot then
      return false
    end
  end
  return true
end

---For when room is short. Each stage has its own tables, so claims that never meet may share a slot.
---@param claims shadelua.msl.Claim[]
---@param size integer
local function pack(claims, size)
  local used_by = {}
  for _, claim in ipairs(claims) do
    local used = {}
    for index, entry in ipairs(claim.entries) do
      used_by[entry] = used_by[entry] or { [size] = true }
      used[index] = used_by[entry]
    end
    claim.slot = nil
    if used[1] then
      settle(claim, 0, size - 1, used)
    end
  end
end

---The slots of one table, shared out among the first `count` of a list of bindings.
---@class shadelua.msl.Plan
---@field target shadelua.Target
---@field count integer
---@field by_source table<string, shadelua.msl.Claim>

---@type table<shadelua.Binding[], table<table, shadelua.msl.Plan>> by the list, and then by the table
local plans = setmetatable({}, { __mode = "k" })

---Whether a resource claims nothing that a plan has not allowed for.
---@param plan shadelua.msl.Plan
---@param resource shadelua.Binding
---@param slot_table table
---@return boolean
local function allows_for(plan, resource, slot_table)
  local source = source_in(resource, slot_table)
  local claim = plan.by_source[source]
  if not claim then
    return not source
  end
  for _, entry in ipairs(resource.entries or {}) do
    if not claim.entries[entry] then
      return false
    end
  end
  return (resource.count or 1) <= claim.count
end

---Each resource of a compile is asked about in turn, and one plan answers for them all.
---@param target shadelua.Target
---@param slot_table table
---@param resource shadelua.Binding
---@param bindings shadelua.Binding[]
---@return shadelua.msl.Plan
local function plan_for(target, slot_table, resource, bindings)
  local plan = plans[bindings] and plans[bindings][slot_table]
  if plan and plan.target == target and plan.count <= #bindings and allows_for(plan, resource, slot_table) then
    while bindings[plan.count + 1] and allows_for(plan, bindings[plan.count + 1], slot_table) do
      plan.count = plan.count + 1
    end
    if plan.count == #bindings then
      return plan
    end
  end
  local claims, by_source = gather_claims(target, slot_table, { resource, table.unpack(bindings) })
  if not spread(claims, slot_table) then
    pack(claims, slot_table.size)
  end
  plan = { target = target, count = #bindings, by_source = by_source }
  plans[bindings] = plans[bindings] or {}
  plans[bindings][slot_table] = plan
  return plan
end

---@param bindings shadelua.Binding[] with the stage's earlier streams
---@param entry string
---@return integer?
local function stream_slot(bindings, entry)
  local anywhere, in_stage = {}, {}
  for _, other in ipairs(bindings) do
    local first, is_in_stage = other.slot and other.slot.buffer, false
    for _, name in ipairs(other.entries) do
      is_in_stage = is_in_stage or name == entry
    end
    for slot = first or 0, first and math.min(first + other.count, BUFFERS.size) - 1 or -1 do
      anywhere[slot], in_stage[slot] = true, in_stage[slot] or is_in_stage
    end
  end
  local claim = { set = 0, binding = 0, count = 1, entries = {} }
  settle(claim, BUFFERS.size - 1, 0, { anywhere })
  if not claim.slot then
    settle(claim, BUFFERS.size - 1, 0, { in_stage })
  end
  return claim.slot
end

---@param self shadelua.Target
---@param resource shadelua.Binding a stream is one too, of the kind "stream"
---@param bindings shadelua.Binding[]
---@return shadelua.Slot?
function slots.slot(self, resource, bindings)
  local slot_table = TABLES[resource.kind] or BUFFERS
  local slot
  if resource.kind == "stream" then
    slot = stream_slot(bindings, resource.entries[1])
  elseif not resource.set then
    slot = resource.kind == "push" and PUSH or BUFFER_SIZES
  else
    slot = plan_for(self, slot_table, resource, bindings).by_source[resource.set .. " " .. resource.binding].slot
  end
  return slot and { [slot_table.key] = slot }
end

---A resource takes slots only in the table of its kind, whatever other keys a user's `slot` gave.
---@param resource shadelua.Binding
---@return shadelua.SlotRange[]
function slots.ranges(_, resource)
  local key = (TABLES[resource.kind] or BUFFERS).key
  local first = resource.slot[key]
  return { first and { space = key, first = first, count = resource.count } or nil }
end

return slots
