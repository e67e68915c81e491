-- What compute and render passes share. A pass checks each call and keeps a list of commands; the driver sees nothing
-- until `finish`, so an error leaves the pass as it was.
local Buffer = require "shadelua.gpu.buffer"
local glsl = require "shadelua.gpu.glsl"
local misuse = require "shadelua.gpu.misuse"
local object = require "shadelua.gpu.object"
local pipeline = require "shadelua.gpu.pipeline"

local pass = {}

---@class shadelua.gpu.Pass: shadelua.gpu.Object
---@field current? shadelua.gpu.Pipeline
---@field given table<string, shadelua.gpu.Given> by the slot's name, so that it carries over to the next pipeline
---@field commands shadelua.driver.Command[]
---@field last_commands shadelua.driver.Command[] that follow them
---@field uses { thing: shadelua.gpu.Object, what: string }[] what must stay open until the commands have run
---@field staged { resource: shadelua.driver.Resource, bytes: string }[] uniform values that still need a buffer
---@field finished? boolean
local Pass = {}

---@param class table
---@param device shadelua.gpu.Device
---@return any
function pass.new(class, device)
  return setmetatable({ device = device, given = {}, commands = {}, last_commands = {}, uses = {}, staged = {} }, class)
end

---@param self any
---@param class table
function pass.check_open(self, class)
  object.check_self(self, class)
  if self.finished then
    misuse.raise("the %s is finished; begin another", self.noun)
  end
end

---@param self shadelua.gpu.Pass
---@return shadelua.gpu.Pipeline
function pass.current(self)
  if not self.current then
    misuse.raise("the %s has no pipeline yet; call its `pipeline` first", self.noun)
  elseif self.current.closed then
    misuse.raise("the pipeline '%s' is closed", self.current.name)
  end
  return self.current
end

---@param slot shadelua.gpu.Slot|string
---@param resource any a buffer, a texture, a sampler, or a list of them for an array of descriptors
---@param extra? integer|shadelua.gpu.Sampler a buffer's offset in bytes, or a combined texture's sampler
function Pass:bind(slot, resource, extra)
  local found = pipeline.find_slot(pass.current(self), slot)
  local is_list = type(resource) == "table" and not getmetatable(resource)
  local given = { value = is_list and {} or resource, extra = extra }
  for index = 1, is_list and #resource or 0 do
    given.value[index] = object.inner(resource[index])
  end
  found:accept(self.device, given)
  self.given[found.name] = given
end

---@param slot shadelua.gpu.Slot|string a uniform or a push block
---@param value table|string its fields, or its bytes
function Pass:uniforms(slot, value)
  local found = pipeline.find_slot(pass.current(self), slot)
  self.given[found.name] = found:pack(value)
end

---@alias shadelua.gpu.Filled { slot: shadelua.gpu.Slot, index: integer, bound: shadelua.gpu.Bound }

---What each slot that the pipeline uses would hold now.
---@param self shadelua.gpu.Pass
---@return shadelua.gpu.Filled[]
function pass.fill_slots(self)
  local current, filled = pass.current(self), {}
  for _, slot in ipairs(current.slots) do
    local given = self.given[slot.name]
    if slot.used and not given then
      local method = (slot.kind == "uniform" or slot.kind == "push") and "uniforms" or "bind"
      misuse.raise("%s of '%s' was never set; set it with `%s`", slot:title(), current.name, method)
    end
    for index, bound in ipairs(slot.used and slot:accept(self.device, given) or {}) do
      filled[#filled + 1] = { slot = slot, index = index - 1, bound = bound }
    end
  end
  return filled
end

---@param self shadelua.gpu.Pass
---@param thing? shadelua.gpu.Object
---@param what string
---@return any handle
function pass.use(self, thing, what)
  if thing then
    table.insert(self.uses, { thing = thing, what = what })
    return thing.handle
  end
end

---@param self shadelua.gpu.Pass
---@param filled shadelua.gpu.Filled
---@param place table a slot or one of its units
---@return shadelua.driver.Resource
local function resource_at(self, filled, place)
  local bound, title = filled.bound, filled.slot:title()
  return {
    set = place.set,
    binding = place.binding,
    index = filled.index,
    kind = place.kind,
    buffer = pass.use(self, bound.buffer, title),
    offset = bound.offset,
    size = bound.size,
    texture = pass.use(self, bound.texture, title),
    sampler = pass.use(self, bound.sampler, title),
  }
end

---Makes a combined descriptor of a texture or a sampler, and the other that is already in its place.
---@param resources shadelua.driver.Resource[]
---@param half shadelua.driver.Resource
local function add_half(resources, half)
  for _, whole in ipairs(resources) do
    if whole.set == half.set and whole.binding == half.binding and whole.index == half.index then
      whole.kind = "combined"
      whole.texture, whole.sampler = whole.texture or half.texture, whole.sampler or half.sampler
    end
  end
end

---Two stages may have push blocks that hold different parts of the same bytes.
---@param filled shadelua.gpu.Filled[]
---@param size integer
---@return string
local function push_bytes(filled, size)
  local bytes = ("\0"):rep(size)
  for _, item in ipairs(filled) do
    local types = item.slot.types
    for _, field in ipairs(item.slot.kind == "push" and types[item.slot.type].fields or {}) do
      local last = field.offset + types[field.type].size
      if not field.unused then
        bytes = bytes:sub(1, field.offset) .. item.bound.bytes:sub(field.offset + 1, last) .. bytes:sub(last + 1)
      end
    end
  end
  return bytes
end

---Completes a dispatch or a draw, which has passed every check.
---@param self shadelua.gpu.Pass
---@param command shadelua.driver.Command
---@param filled shadelua.gpu.Filled[]
function pass.add_resources(self, command, filled)
  local current = pass.current(self)
  local push = current.request.push_size > 0 and push_bytes(filled, current.request.push_size) or nil
  command.resources, command.streams = {}, {}
  command.integers = glsl.integers(current, filled, command.first_instance)
  pass.use(self, current, ("'%s'"):format(current.name))
  for _, item in ipairs(filled) do
    local slot, bytes = item.slot, item.slot.kind == "push" and push or item.bound.bytes
    if slot.kind == "push" and not slot.units then
      command.push = push
    elseif slot.stream then
      command.streams[slot.binding + 1] = resource_at(self, item, slot)
    elseif slot.joins then
      add_half(command.resources, resource_at(self, item, slot))
    else
      for _, place in ipairs(slot.units or { slot }) do
        local resource = resource_at(self, item, place)
        table.insert(command.resources, resource)
        -- OpenGL rounds a uniform block's size up.
        self.staged[#self.staged + 1] = bytes and { resource = resource, bytes = bytes .. ("\0"):rep(-#bytes % 16) }
      end
    end
  end
end

---Puts every uniform value of the pass into one buffer.
---@param self shadelua.gpu.Pass
---@return shadelua.gpu.Buffer?
local function stage_uniforms(self)
  if #self.staged == 0 then
    return nil
  end
  local parts, size = {}, 0
  for index, staged in ipairs(self.staged) do
    staged.resource.offset, staged.resource.size = size, #staged.bytes
    parts[index] = staged.bytes .. ("\0"):rep(-#staged.bytes % self.device.limits.uniform_alignment)
    size = size + #parts[index]
  end
  local buffer = Buffer.new(self.device, table.concat(parts))
  for _, staged in ipairs(self.staged) do
    staged.resource.buffer = buffer.handle
  end
  return buffer
end

---Runs the pass and waits for it.
function Pass:finish()
  for _, use in ipairs(self.uses) do
    if use.thing.closed then
      misuse.raise("the %s for %s was closed before the pass finished", use.thing.noun, use.what)
    end
  end
  local _ <close> = stage_uniforms(self)
  local commands = table.move(self.last_commands, 1, #self.last_commands, #self.commands + 1, self.commands)
  self.finished, self.given, self.commands, self.last_commands, self.uses, self.staged = true, {}, {}, {}, {}, {}
  object.drive(self.device, "submit", { commands = commands })
end

---A class of passes, with the methods that all have.
---@param noun string
---@return table
function pass.class(noun)
  local class = object.class(noun)
  for name, method in pairs(Pass) do
    class[name] = function(self, ...)
      pass.check_open(self, class)
      method(self, ...)
    end
  end
  return class
end

return pass
