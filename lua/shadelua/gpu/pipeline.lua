-- What compute and render pipelines share: their slots and constants, worked out from their layout alone.
local Slot = require "shadelua.gpu.slot"
local Type = require "shadelua.type"
local glsl = require "shadelua.gpu.glsl"
local lists = require "shadelua.lists"
local misuse = require "shadelua.gpu.misuse"
local resources = require "shadelua.pipeline.resources"

local pipeline = {}

---@class shadelua.gpu.PipelineOptions
---@field constants? table<string, number|boolean> specialisation constants, by name
---@field clamp_indices? boolean true by default
---@field optimize? boolean
---@field target? string|shadelua.Target instead of the device's
---@field warn? string[] checks that only warn

---@class shadelua.gpu.Pipeline: shadelua.gpu.Object, shadelua.gpu.Compiled
---@field name string its stages' names
---@field slots shadelua.gpu.Slot[]
---@field slot_named table<string, shadelua.gpu.Slot> stages may call one slot by two names
---@field request shadelua.driver.Pipeline

pipeline.OPTIONS = { "clamp_indices", "constants", "optimize", "target", "warn" }

---@param self shadelua.gpu.Pipeline
---@param limit string
---@param needed integer
---@param what string
function pipeline.check_limit(self, limit, needed, what)
  local most = self.device.limits[limit]
  if most and needed > most then
    misuse.unsupported(limit, "%s needs %d for the limit '%s', and the device has %d", what, needed, limit, most)
  end
end

---A name that another resource has too is told apart by its module, or else by its stage.
---@param layout shadelua.Layout
---@param binding shadelua.Binding
---@return string
local function name_of(layout, binding)
  local prefix = nil
  for _, other in ipairs(layout.bindings) do
    local is_rival = other ~= binding and not other.added and (other.entries[1] or not binding.entries[1])
    local is_same_resource = other.kind == binding.kind and resources.share_binding(other, binding)
    if is_rival and other.name == binding.name and not is_same_resource then
      prefix = other.module == binding.module and binding.stages[1] or prefix or binding.module
    end
  end
  return prefix and prefix .. "." .. binding.name or binding.name
end

---@param layout shadelua.Layout
---@param binding shadelua.Binding
---@return boolean
local function is_foreign(layout, binding)
  for _, entry in ipairs(layout.entries) do
    if entry.foreign and entry.module == binding.module then
      return true
    end
  end
  return false
end

---@param self shadelua.gpu.Pipeline
---@param binding shadelua.Binding
---@param units? shadelua.gpu.Unit[]
---@return shadelua.gpu.Slot
local function slot_of(self, binding, units)
  local place = self.target.family == "spirv" and binding.slot or binding
  return setmetatable({
    name = name_of(self.layout, binding),
    kind = binding.kind,
    type = binding.type,
    types = self.layout.types,
    count = binding.count,
    used = binding.entries[1] ~= nil,
    is_written = binding.access ~= "read",
    is_foreign = is_foreign(self.layout, binding),
    set = place.set,
    binding = place.binding,
    units = units,
    levels_uniform = binding.levels_uniform,
  }, Slot)
end

---The slot that another stage has in the same place, under another name.
---@param self shadelua.gpu.Pipeline
---@param new shadelua.gpu.Slot
---@return shadelua.gpu.Slot?
local function find_twin(self, new)
  for _, old in ipairs(self.slots) do
    local is_same_place = old.kind == new.kind and old.set == new.set and old.binding == new.binding
    if old.used and new.used and is_same_place and (new.kind ~= "push" or old:spelling() == new:spelling()) then
      return old
    end
  end
end

---A stage in GLSL may declare only the start of a block.
---@param one shadelua.TypeInfo
---@param other shadelua.TypeInfo
---@return boolean
local function is_longer(one, other)
  if not (one.fields and other.fields) then
    return false
  end
  return one.fields[#one.fields].offset > other.fields[#other.fields].offset or one.size > other.size
end

---@param self shadelua.gpu.Pipeline
---@param slot shadelua.gpu.Slot
function pipeline.add_slot(self, slot)
  local twin, namesake = find_twin(self, slot), self.slot_named[slot.name]
  if twin then
    twin.is_written = twin.is_written or slot.is_written
    twin.is_foreign = twin.is_foreign or slot.is_foreign
    twin.type = is_longer(slot.types[slot.type], twin.types[twin.type]) and slot.type or twin.type
    if twin.units then
      table.move(slot.units, 1, #slot.units, #twin.units + 1, twin.units)
    end
  elseif namesake and namesake.used and slot.used then
    slot.name = "vertex." .. slot.name -- only a stream can still have another slot's name
  end
  self.slots[#self.slots + 1] = not twin and slot or nil
  self.slot_named[slot.name] = twin or slot
end

---@param self shadelua.gpu.Pipeline
---@param slot shadelua.gpu.Slot
---@param counts table<string, integer> descriptors so far, by limit
local function check_descriptor(self, slot, counts)
  local title = slot:title()
  if slot.count == 0 then
    misuse.unsupported("descriptor-indexing", "%s has no bound; a device needs one, as in #[count(8)]", title)
  elseif not resources.COUNTS_AS[slot.kind] or lists.has({ "rect", "buffer" }, slot.types[slot.type].dimension) then
    misuse.unsupported(slot.type, "%s is a %s, which a device has nothing to bind to", title, slot.type)
  end
  for _, unit in ipairs(slot.units or { slot }) do
    pipeline.check_limit(self, "sets", (unit.set or 0) + 1, title)
    pipeline.check_limit(self, unit.kind .. "_bindings", unit.binding + slot.count, title)
  end
  pipeline.check_limit(self, slot.kind .. "_bytes", slot.types[slot.type].size or 0, title)
  for _, limit in ipairs(resources.COUNTS_AS[slot.kind]) do
    counts[limit] = (counts[limit] or 0) + slot.count
    pipeline.check_limit(self, limit, counts[limit], title)
  end
end

---HLSL's compilers put a texture and its sampler at one binding, which is then one combined descriptor.
---@param self shadelua.gpu.Pipeline
---@param slot shadelua.gpu.Slot
local function request_descriptor(self, slot)
  local list = self.request.slots
  -- OpenGL numbers each kind apart.
  for index, other in ipairs(self.device.kind ~= "opengl" and list or {}) do
    if other.set == slot.set and other.binding == slot.binding then
      local kinds = other.kind .. " " .. slot.kind
      if (kinds ~= "texture sampler" and kinds ~= "sampler texture") or other.count ~= slot.count then
        misuse.raise("%s shares set %d, binding %d with a %s", slot:title(), slot.set, slot.binding, other.kind)
      end
      list[index] = { set = slot.set, binding = slot.binding, kind = "combined", count = slot.count }
      slot.joins = other --[[@as shadelua.gpu.Slot]]
      return
    end
  end
  list[#list + 1] = slot
end

---@param self shadelua.gpu.Pipeline
local function request_slots(self)
  local request, counts = self.request, {}
  for _, slot in ipairs(self.slots) do
    if slot.used and slot.kind == "push" then
      request.push_size = math.max(request.push_size, (slot.types[slot.type].size + 3) & ~3)
      pipeline.check_limit(self, slot.units and "uniform_bytes" or "push_bytes", request.push_size, slot:title())
    elseif slot.used then
      check_descriptor(self, slot, counts)
      request_descriptor(self, slot)
    end
  end
  table.sort(request.slots, function(a, b)
    return a.set < b.set or (a.set == b.set and a.binding < b.binding)
  end)
end

---@param self shadelua.gpu.Pipeline
---@param constant shadelua.SpecConstant
---@param value any
local function request_constant(self, constant, value)
  local what, scalar = ("constant '%s'"):format(constant.name), Type.new(self.layout.types, constant.type)
  local bytes = misuse.within(what, scalar.pack, scalar, value)
  for _, stage in ipairs(self.request.stages) do
    if stage.is_text then
      stage.code = glsl.specialise(stage.code, constant, scalar:unpack(bytes))
    elseif #bytes > 4 and self.device.kind == "opengl" then
      misuse.unsupported(scalar.name, "%s is a %s, and OpenGL sets only 32-bit ones", what, scalar.name)
    end
    table.insert(stage.constants, { id = constant.id, bytes = bytes })
  end
end

---@param self shadelua.gpu.Pipeline
---@param values any
local function request_constants(self, values)
  local names, setter_of = {}, {}
  for _, constant in ipairs(self.layout.spec) do
    names[#names + 1] = not lists.has(names, constant.name) and constant.name or nil
  end
  values = misuse.options(values, ("`constants` of '%s'"):format(self.name), names)
  for _, constant in ipairs(self.layout.spec) do
    if values[constant.name] ~= nil and not setter_of[constant.id] then
      request_constant(self, constant, values[constant.name])
      setter_of[constant.id] = constant
    end
  end
  for _, constant in ipairs(self.layout.spec) do
    local setter = setter_of[constant.id]
    if setter and (setter.type ~= constant.type or values[setter.name] ~= values[constant.name]) then
      local message = "the constants '%s' and '%s' share the id %d, so they need one type and one value"
      misuse.raise(message, setter.name, constant.name, constant.id)
    end
  end
end

---@param self shadelua.gpu.Pipeline
local function request_stages(self)
  local family = self.target.family
  for index, stage in ipairs(self.stages) do
    self.request.stages[index] = {
      stage = stage.entry.stage,
      code = stage.code,
      checked = family == "cpu" and stage.module:checked(self.target) or nil,
      is_text = family == "glsl",
      entry = family == "cpu" and stage.entry.name or stage.entry.emitted_name,
      constants = {},
    }
  end
end

---@param device shadelua.gpu.Device
---@param compiled shadelua.gpu.Compiled
---@param options shadelua.gpu.PipelineOptions
---@return any pipeline still without its class and its driver's pipeline
function pipeline.new(device, compiled, options)
  local self, names = compiled --[[@as shadelua.gpu.Pipeline]], {}
  for index, stage in ipairs(self.stages) do
    names[index] = stage.entry.name
  end
  self.device, self.name, self.slots, self.slot_named = device, table.concat(names, " + "), {}, {}
  for _, feature in ipairs(self.layout.features) do
    if not device.features[feature] then
      misuse.unsupported(feature, "'%s' needs the feature '%s', which %s lacks", self.name, feature, device.name)
    end
  end

  local is_text = self.target.family == "glsl"
  local units = is_text and glsl.units(self.layout) or {}
  self.request = { stages = {}, slots = {}, push_size = 0, named = is_text and glsl.names(self) or {} }
  for _, binding in ipairs(self.layout.bindings) do
    if not binding.added then
      pipeline.add_slot(self, slot_of(self, binding, units[binding]))
    end
  end
  request_stages(self)
  request_slots(self)
  request_constants(self, options.constants)
  return self
end

---@param self shadelua.gpu.Pipeline
---@param wanted any a slot of this pipeline, or its name
---@return shadelua.gpu.Slot
function pipeline.find_slot(self, wanted)
  local is_slot = getmetatable(wanted) == Slot
  local found = self.slot_named[is_slot and wanted.name or wanted]
  if not found or (is_slot and found ~= wanted) then
    local names = {}
    for index, slot in ipairs(self.slots) do
      names[index] = slot.name
    end
    local what = is_slot and ("'%s' of another pipeline"):format(wanted.name) or misuse.describe(wanted)
    misuse.raise("'%s' lacks the slot %s; it has %s", self.name, what, misuse.list(names))
  end
  return found
end

return pipeline
