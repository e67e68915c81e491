-- Buffers: bytes on a device, and perhaps the type of what they hold.
local Type = require "shadelua.type"
local misuse = require "shadelua.gpu.misuse"
local object = require "shadelua.gpu.object"

---@class shadelua.gpu.Buffer: shadelua.gpu.Object
---@field size integer in bytes
---@field type? shadelua.Type of the whole: a runtime array, or one record
---@field index_size? integer of an index buffer
---@field handle shadelua.driver.Buffer
local Buffer = object.class "buffer"

local MAX_SIZE = 0xFFFFFFFF
local ZEROS_AT_ONCE = 1 << 20

---@param given shadelua.Type
---@param contents any
---@return shadelua.Type
local function whole_type(given, contents)
  local info = given.types[given.key]
  local last = info.fields and given.types[info.fields[#info.fields].type]
  local is_unsized = info.length == 0 or (last and last.length == 0)
  local is_one_record = info.fields and type(contents) == "table" and type(next(contents)) == "string"
  return (is_unsized or is_one_record) and given or given:array()
end

---@param whole? shadelua.Type
---@param contents any
---@return string
local function to_bytes(whole, contents)
  if type(contents) == "string" then
    return contents
  elseif not whole or type(contents) ~= "table" then
    local wanted = whole and "a table or a string of bytes" or "a string of bytes, as it has no type"
    misuse.raise("a buffer must be given %s, not %s", wanted, misuse.describe(contents))
  end
  ---@cast whole -?
  return misuse.within("a buffer of " .. whole.name, whole.pack, whole, contents)
end

---@param whole? shadelua.Type
---@param size integer
local function check_size(whole, size)
  if size == 0 or size > MAX_SIZE then
    misuse.raise("a buffer holds from 1 to %d bytes, not %d", MAX_SIZE, size)
  elseif whole and whole.stride and size % whole.stride ~= 0 then
    misuse.raise("%d bytes are not a whole number of %s, of %d bytes each", size, whole.element.name, whole.stride)
  elseif whole and size < whole.size then
    misuse.raise("%d bytes cannot hold a %s, of %d bytes", size, whole.name, whole.size)
  end
end

---@param device shadelua.gpu.Device
---@param given any
---@param contents any
---@param index_size? integer
---@return shadelua.gpu.Buffer
function Buffer.new(device, given, contents, index_size)
  local whole, bytes, size
  if Type.is(given) then
    whole = whole_type(given, contents)
  elseif contents == nil and (type(given) == "string" or type(given) == "number") then
    contents = given
  else
    misuse.raise("a buffer is made from a type and its values, bytes or a size, not %s", misuse.describe(given))
  end
  if type(contents) == "number" then
    if whole and not whole.stride then
      misuse.raise("a buffer of %s needs a table or bytes, not a count", whole.name)
    end
    local unit = whole and whole.stride or 1
    size = unit * misuse.integer(contents, "a buffer's length", 1, MAX_SIZE // unit)
  else
    bytes = to_bytes(whole, contents)
    size = #bytes
  end
  check_size(whole, size)

  object.account_for(size)
  local handle = object.drive(device, "buffer", size)
  if bytes then
    handle:write(0, bytes)
  else
    local zeros = ("\0"):rep(math.min(size, ZEROS_AT_ONCE))
    for offset = 0, size - 1, #zeros do
      handle:write(math.min(offset, size - #zeros), zeros)
    end
  end
  return setmetatable({ device = device, handle = handle, size = size, type = whole, index_size = index_size }, Buffer)
end

---@param device shadelua.gpu.Device
---@param indices any
---@param lane any
---@return shadelua.gpu.Buffer
function Buffer.of_indices(device, indices, lane)
  local size = misuse.choice(lane or "u32", "the type of indices", { "u32", "u16" }) == "u16" and 2 or 4
  if type(indices) == "table" and not getmetatable(indices) then
    local parts, code, most = {}, "I" .. size, (1 << 8 * size) - 1
    for place = 1, #indices do
      parts[place] = code:pack(misuse.integer(indices[place], "an index", 0, most))
    end
    indices = table.concat(parts)
  elseif type(indices) ~= "string" then
    misuse.raise("indices must be a list of integers or a string of bytes, not %s", misuse.describe(indices))
  elseif #indices % size ~= 0 then
    misuse.raise("%d bytes are not a whole number of indices, of %d bytes each", #indices, size)
  end
  return Buffer.new(device, indices, nil, size)
end

---@param offset? integer
---@param length? integer by default, up to the end
---@return string
function Buffer:bytes(offset, length)
  object.check_self(self, Buffer)
  offset = misuse.integer(offset or 0, "the offset", 0, self.size)
  return self.handle:read(offset, misuse.integer(length or self.size - offset, "the length", 0, self.size - offset))
end

---What it holds, in the form that it was made from: values if it has a type, and else bytes.
---@return any
function Buffer:read()
  local bytes = Buffer.bytes(self)
  return self.type and self.type:unpack(bytes) or bytes
end

---@param contents table|string values of the buffer's type, or bytes
---@param offset? integer in bytes
function Buffer:write(contents, offset)
  object.check_self(self, Buffer)
  offset = misuse.integer(offset or 0, "the offset", 0, self.size)
  local bytes = to_bytes(self.type, contents)
  if type(contents) == "table" then
    self:check_boundary(offset, "the offset")
  end
  if #bytes > self.size - offset then
    misuse.raise("%d bytes at offset %d do not fit a buffer of %d bytes", #bytes, offset, self.size)
  end
  self.handle:write(offset, bytes)
end

---Raises unless one of the buffer's values starts at `offset`.
---@param offset integer
---@param what string
function Buffer:check_boundary(offset, what)
  local whole = self.type
  if whole and offset % (whole.stride or self.size) ~= 0 then
    misuse.raise("%s, %d, is inside a %s", what, offset, (whole.element or whole).name)
  end
end

object.show(Buffer, { "device", "size", "type" }, { "bytes", "close", "read", "write" })

return Buffer
