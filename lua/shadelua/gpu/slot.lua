-- A slot of a pipeline, and whether something may be bound to it.
local Buffer = require "shadelua.gpu.buffer"
local Sampler = require "shadelua.gpu.sampler"
local Texture = require "shadelua.gpu.texture"
local Type = require "shadelua.type"
local formats = require "shadelua.gpu.formats"
local lists = require "shadelua.lists"
local misuse = require "shadelua.gpu.misuse"
local object = require "shadelua.gpu.object"

---@class shadelua.gpu.Slot
---@field name string
---@field kind shadelua.BindingKind|"stream"
---@field type string a key of `types`
---@field types table<string, shadelua.TypeInfo>
---@field count integer of descriptors
---@field used boolean whether a stage reaches it
---@field is_written? boolean
---@field is_foreign? boolean it was declared in GLSL or SPIR-V
---@field set? integer where the target put it
---@field binding? integer a stream's is its place among the streams, from 0
---@field stream? shadelua.Stream
---@field joins? shadelua.gpu.Slot the earlier half of its combined descriptor
---@field levels_uniform? string for GLSL ES
---@field units? shadelua.gpu.Unit[] for GLSL, where it goes; `set` and `binding` are then the source's
local Slot = { noun = "slot", __name = "shadelua.gpu slot" }
Slot.__index = Slot

---What a script gave to `bind` or `uniforms`.
---@class shadelua.gpu.Given
---@field value any
---@field extra? any an offset or a sampler
---@field record? string the spelling of the type that `uniforms` packed `value` as

---What one descriptor, stream or push block is to hold.
---@class shadelua.gpu.Bound
---@field bytes? string
---@field buffer? shadelua.gpu.Buffer
---@field offset? integer
---@field size? integer
---@field texture? shadelua.gpu.Texture
---@field sampler? shadelua.gpu.Sampler

local spellings = setmetatable({}, { __mode = "k" })

---A type's name and all that its layout depends on. Two modules may each have a different record of one name.
---@param types table<string, shadelua.TypeInfo>
---@param name string
---@return string
local function spell(types, name)
  local info = types[name]
  if not spellings[info] then
    -- The keys of arrays and matrices differ between a foreign module and its lifted code, and a pipeline numbers
    -- its stages' records of one name.
    local shape = info.columns and ("%dx%d %s"):format(info.columns, info.rows, info.row_major)
    local parts = { shape or info.length or name:gsub(" %(%d+%)$", ""), info.size, info.stride }
    if info.kind == "array" or info.kind == "matrix" then
      parts[#parts + 1] = spell(types, info.element)
    end
    for _, field in ipairs(info.fields or {}) do
      parts[#parts + 1] = ("%s@%d:%s"):format(field.name, field.offset, spell(types, field.type))
    end
    spellings[info] = "(" .. table.concat(parts, " ") .. ")"
  end
  return spellings[info]
end

---@return string
function Slot:spelling()
  return spell(self.types, self.type)
end

---@return string
function Slot:title()
  local is_uniform = self.kind == "uniform" or self.kind == "push"
  return ("%s '%s'"):format(is_uniform and "uniform" or self.kind == "stream" and "stream" or "slot", self.name)
end

---The runtime array that is all that the slot holds, if there is one.
---@param slot shadelua.gpu.Slot
---@return shadelua.TypeInfo?
local function elements_of(slot)
  local info = slot.types[slot.type]
  if info.fields and #info.fields == 1 and info.fields[1].offset == 0 then
    info = slot.types[info.fields[1].type]
  end
  return info.length == 0 and info or nil
end

---@param slot shadelua.gpu.Slot
---@param whole shadelua.Type
local function check_buffer_type(slot, whole)
  local held, elements = whole.element or whole, elements_of(slot)
  local spelling = spell(held.types, held.key)
  local wanted = slot.type
  if spelling == slot:spelling() then
    return
  elseif elements then
    wanted = elements.element --[[@as string]]
    if spelling == spell(slot.types, wanted) and (whole.stride or whole.size) == elements.stride then
      return
    end
  end
  local message = "%s takes a buffer of %s, but this one holds %s"
  misuse.raise(message, slot:title(), wanted, (held.name == wanted and "another layout of " or "") .. held.name)
end

---@param slot shadelua.gpu.Slot
---@param device shadelua.gpu.Device
---@param buffer any
---@param offset any
---@param alignment integer
---@return integer offset
local function check_buffer(slot, device, buffer, offset, alignment)
  local title = slot:title()
  object.check(buffer, Buffer, device, "what is bound to " .. title)
  if buffer.type then
    check_buffer_type(slot, buffer.type)
  end
  offset = misuse.integer(offset or 0, "the offset for " .. title, 0, buffer.size - 1)
  buffer:check_boundary(offset, "the offset for " .. title)
  if offset % alignment ~= 0 then
    misuse.raise("the offset for %s, %d, must be a multiple of %d on this device", title, offset, alignment)
  end
  return offset
end

---By a slot's kind: checks what is given for one descriptor.
---@type table<string, fun(slot: shadelua.gpu.Slot, device: shadelua.gpu.Device, ...: any): shadelua.gpu.Bound>
local binders = {}

function binders.storage(slot, device, buffer, offset)
  offset = check_buffer(slot, device, buffer, offset, device.limits[slot.kind .. "_alignment"])
  local info, elements, size = slot.types[slot.type], elements_of(slot), buffer.size - offset
  local last = info.fields and slot.types[info.fields[#info.fields].type]
  local title, most = slot:title(), device.limits[slot.kind .. "_bytes"]
  if elements and size % elements.stride ~= 0 then
    local message = "%s takes whole elements of %s, of %d bytes each, but the buffer gives it %d bytes"
    misuse.raise(message, title, elements.element, elements.stride, size)
  elseif size < info.size then
    misuse.raise("%s takes a %s, of %d bytes, but the buffer gives it %d", title, slot.type, info.size, size)
  elseif last and last.length ~= 0 then
    size = info.size
  end
  if size > most then
    misuse.unsupported(slot.kind .. "_bytes", "%s is given %d bytes, and the device binds only %d", title, size, most)
  end
  return { buffer = buffer, offset = offset, size = size }
end

binders.uniform = binders.storage

function binders.push(slot)
  misuse.raise("%s is a push block, so it takes values: set it with `uniforms`", slot:title())
  return {}
end

function binders.stream(slot, device, buffer, offset)
  local stride = slot.stream.stride
  offset = check_buffer(slot, device, buffer, offset, math.min(stride & -stride, 4))
  if buffer.type and (buffer.type.stride or buffer.size) ~= stride then
    misuse.raise("%s is stored in %d bytes for each element, so give it a buffer of bytes", slot:title(), stride)
  end
  return { buffer = buffer, offset = offset, size = buffer.size - offset }
end

function binders.texture(slot, device, texture)
  local info, title = slot.types[slot.type], slot:title()
  object.check(texture, Texture, device, "what is bound to " .. title)
  local format, shape = formats.find(texture.format), info.dimension .. (info.arrayed and "_array" or "")
  if texture.shape ~= shape then
    misuse.raise("%s takes a %s texture, not a %s one", title, shape, texture.shape)
  elseif (texture.samples > 1) ~= (info.multisampled or false) then
    misuse.raise("%s takes a texture with %s", title, info.multisampled and "several samples" or "one sample")
  elseif format.texel ~= info.element or (info.depth and not format.depth) then
    local wanted = info.depth and "depths" or info.element
    misuse.raise("%s takes a texture of %s, not one of the format '%s'", title, wanted, format.name)
  end
  return { texture = texture }
end

function binders.image(slot, device, texture)
  local bound, wanted = binders.texture(slot, device, texture), slot.types[slot.type].format
  if wanted and texture.format ~= wanted then
    misuse.raise("%s takes a texture of the format '%s', not '%s'", slot:title(), wanted, texture.format)
  elseif not texture.uses.storage then
    misuse.unsupported(texture.format, "%s: the device has no storage images of '%s'", slot:title(), texture.format)
  end
  return bound
end

function binders.sampler(slot, device, sampler)
  local info = slot.types[slot.type]
  object.check(sampler, Sampler, device, "the sampler for " .. slot:title())
  local compares = info.shadow or info.depth or false
  if (sampler.compare ~= nil) ~= compares then
    misuse.raise("%s takes a sampler %s `compare`", slot:title(), compares and "with" or "without")
  end
  return { sampler = sampler }
end

function binders.combined(slot, device, texture, sampler)
  local bound = binders.texture(slot, device, texture)
  bound.sampler = binders.sampler(slot, device, sampler).sampler
  if sampler.filter == "linear" and not sampler.compare and not texture.uses.filter then
    misuse.raise("%s: the format '%s' needs a sampler whose filter is 'nearest'", slot:title(), texture.format)
  end
  return bound
end

---GLSL's blocks hold a `bool` as a `u32`.
---@param types table<string, shadelua.TypeInfo>
---@param key? string
---@param value any
---@return any
local function with_bools_stored(types, key, value)
  local info = types[key]
  if key == "u32" and type(value) == "boolean" then
    return value and 1 or 0
  elseif not info or type(value) ~= "table" then
    return value
  end
  local stored, field_types = {}, {}
  for _, field in ipairs(info.fields or {}) do
    field_types[field.name] = field.type
  end
  for index, part in pairs(value) do
    stored[index] = with_bools_stored(types, field_types[index] or info.element, part)
  end
  return stored
end

---@param value any a table of fields, or bytes
---@return shadelua.gpu.Given
function Slot:pack(value)
  if (self.kind ~= "uniform" and self.kind ~= "push") or self.count > 1 then
    misuse.raise("%s is not one uniform or push block: set it with `bind`", self:title())
  end
  local record = Type.new(self.types, self.type)
  if type(value) ~= "string" then
    if type(value) ~= "table" or getmetatable(value) == Buffer then
      misuse.raise("%s takes a table of the fields of %s, not %s", self:title(), self.type, misuse.describe(value))
    end
    value = self.is_foreign and with_bools_stored(self.types, self.type, value) or value
    value = misuse.within(self:title(), record.pack, record, value)
  elseif #value ~= record.size then
    misuse.raise("%s takes a %s, of %d bytes, but was given %d", self:title(), self.type, record.size, #value)
  end
  return { value = value, record = self:spelling() }
end

---Raises unless what was given suits the slot.
---@param device shadelua.gpu.Device
---@param given shadelua.gpu.Given
---@return shadelua.gpu.Bound[] one for each descriptor
function Slot:accept(device, given)
  if given.record then
    if given.record ~= self:spelling() then
      misuse.raise("%s takes a %s, but was last set to another record", self:title(), self.type)
    end
    return { { bytes = self:pack(given.value).value } }
  end
  local is_list = type(given.value) == "table" and not getmetatable(given.value)
  if self.count > 1 and not (is_list and #given.value == self.count) then
    misuse.raise("%s takes a list of %d resources", self:title(), self.count)
  elseif given.extra ~= nil and lists.has({ "texture", "image", "sampler" }, self.kind) then
    misuse.raise("%s takes no offset or sampler, but was given %s", self:title(), misuse.describe(given.extra))
  end
  local values, bound = is_list and #given.value == self.count and given.value or { given.value }, {}
  for index = 1, self.count do
    bound[index] = binders[self.kind](self, device, values[index], given.extra)
  end
  return bound
end

object.show(Slot, { "name", "kind", "type" }, {})

return Slot
