-- Textures, which serve as storage images and attachments too.
local Buffer = require "shadelua.gpu.buffer"
local formats = require "shadelua.gpu.formats"
local misuse = require "shadelua.gpu.misuse"
local object = require "shadelua.gpu.object"

---@class shadelua.gpu.TextureOptions
---@field file? string a PNG, which gives the size and the first level
---@field width? integer
---@field height? integer
---@field depth? integer of a "3d" one
---@field layers? integer of an array; a cube's faces count
---@field levels? integer
---@field samples? integer
---@field shape? string "2d" by default
---@field format? string "rgba8" by default
---@field data? table|string the first level

---@class shadelua.gpu.Texture: shadelua.gpu.Object
---@field width integer
---@field height integer
---@field depth integer
---@field layers integer
---@field levels integer
---@field samples integer
---@field shape string
---@field format string
---@field uses shadelua.driver.FormatUses
local Texture = object.class "texture"

local OPTIONS = { "width", "height", "depth", "layers", "levels", "samples", "shape", "format", "data", "file" }
local SHAPES = { "1d", "2d", "3d", "cube", "1d_array", "2d_array", "cube_array" }
local MAX_EXTENT, MAX_BYTES = 1 << 16, 0xFFFFFFFF

---@param options shadelua.gpu.TextureOptions
---@return table
local function read_shape(options)
  local shape = misuse.choice(options.shape or "2d", "a texture's shape", SHAPES)
  local function extent(name, default, least, most)
    return misuse.integer(options[name] or default, ("a %s texture's %s"):format(shape, name), least, most)
  end
  local faces = shape:find("^cube") and 6 or 1
  local self = { shape = shape, width = extent("width", nil, 1, MAX_EXTENT) }
  if faces == 6 then
    self.height = extent("height", self.width, self.width, self.width)
  else
    self.height = extent("height", 1, 1, shape:find("^1d") and 1 or MAX_EXTENT)
  end
  self.depth = extent("depth", 1, 1, shape == "3d" and MAX_EXTENT or 1)
  self.layers = extent("layers", faces, faces, shape:find("array$") and MAX_EXTENT or faces)
  if self.layers % faces ~= 0 then
    misuse.raise("a cube_array texture has 6 layers for each cube, so it cannot have %d", self.layers)
  end
  local most_levels = 1
  while math.max(self.width, self.height, self.depth) >> most_levels > 0 do
    most_levels = most_levels + 1
  end
  self.levels = extent("levels", 1, 1, most_levels)
  self.samples = extent("samples", 1, 1, shape:find("^2d") and self.levels == 1 and 64 or 1)
  if self.samples & (self.samples - 1) ~= 0 then
    misuse.raise("a texture's samples must be a power of two, not %d", self.samples)
  end
  return self
end

---@param options shadelua.gpu.TextureOptions
---@return shadelua.gpu.TextureOptions
local function with_file(options)
  for _, name in ipairs { "width", "height", "data" } do
    if options[name] ~= nil then
      misuse.raise("a texture takes its %s from its `file`, so it cannot be given one", name)
    end
  end
  local image = require("shadelua.gpu.png").load(options.file, options.format)
  local slices = misuse.integer(options.layers or options.depth or options.shape == "cube" and 6 or 1, "the layers", 1)
  if image.height % slices ~= 0 then
    misuse.raise("'%s' has %d rows, which do not divide into %d layers", options.file, image.height, slices)
  end
  image.height = image.height // slices
  return setmetatable(image, { __index = options }) --[[@as shadelua.gpu.TextureOptions]]
end

---@param device shadelua.gpu.Device
---@param options shadelua.gpu.TextureOptions|string
---@return shadelua.gpu.Texture
function Texture.new(device, options)
  options = misuse.options(type(options) == "string" and { file = options } or options, "device:texture", OPTIONS)
  options = options.file ~= nil and with_file(options) or options
  local self, format = read_shape(options), formats.find(options.format or "rgba8")
  local uses = object.drive(device, "format", { format = format.driver_name })
  uses.storage = uses.storage and (self.samples == 1 or device.features["multisample-storage-textures"])
  uses.attachment = uses.attachment and self.shape == "2d" and self.levels == 1
  local request = { format = format.driver_name, storage = uses.storage, attachment = uses.attachment }
  local bytes = self.width * self.height * self.depth * self.layers * self.samples * format.size
  self.handle = bytes <= MAX_BYTES and object.drive(device, "texture", setmetatable(request, { __index = self }))
  if not self.handle then
    local size = ("%d x %d x %d"):format(self.width, self.height, self.depth * self.layers)
    local message = "the device cannot make a %s texture of '%s' with %s texels and %d sample(s)"
    misuse.unsupported(format.name, message, self.shape, format.name, size, self.samples)
  end
  object.account_for(bytes)
  self.device, self.format, self.uses = device, format.name, uses
  self = setmetatable(self, Texture)
  object.drive(device, "submit", { commands = { self:clear_command { 0, 0, 0, 0 } } })
  if options.data ~= nil then
    self:write(options.data)
  end
  return self
end

---@param color any
---@return shadelua.driver.Command
function Texture:clear_command(color)
  return { operation = "clear", texture = self.handle, value = formats.clear_value(formats.find(self.format), color) }
end

---@param self shadelua.gpu.Texture
---@param level any
---@return shadelua.driver.Command copy of the level, still without its buffer
---@return integer count of its texels
local function copy_command(self, level)
  object.check_self(self, Texture)
  if self.samples > 1 then
    misuse.raise("a multisampled texture cannot be read or written from Lua; fetch its samples in a shader")
  end
  level = misuse.integer(level or 0, "the level", 0, self.levels - 1)
  local copy = { operation = "copy", texture = self.handle, level = level }
  for _, extent in ipairs { "width", "height", "depth" } do
    copy[extent] = math.max(self[extent] >> level, 1)
  end
  return copy, copy.width * copy.height * copy.depth * self.layers
end

---Replaces a level: row by row from the top, then slice by slice or layer by layer.
---@param data table|string texels, or their bytes
---@param level? integer from 0
function Texture:write(data, level)
  local copy, count = copy_command(self, level)
  local format = formats.find(self.format)
  if type(data) ~= "table" and type(data) ~= "string" then
    misuse.raise("a texture must be given a list of texels or a string of bytes, not %s", misuse.describe(data))
  end
  local bytes = type(data) == "table" and formats.pack(format, data) or data
  if #bytes ~= count * format.size then
    local message = "level %d of the texture has %d texels (%d bytes), but was given %d bytes"
    misuse.raise(message, copy.level, count, count * format.size, #bytes)
  end
  local staging <close> = Buffer.new(self.device, bytes)
  copy.buffer, copy.to_texture = staging.handle, true
  object.drive(self.device, "submit", { commands = { copy } })
end

---@param level? integer from 0
---@return string
function Texture:bytes(level)
  local copy, count = copy_command(self, level)
  local staging <close> = Buffer.new(self.device, count * formats.find(self.format).size)
  copy.buffer = staging.handle
  object.drive(self.device, "submit", { commands = { copy } })
  return staging:bytes()
end

---@param level? integer from 0
---@return table texels in the order that `write` takes
function Texture:read(level)
  local bytes = Texture.bytes(self, level)
  return formats.unpack(formats.find(self.format), bytes)
end

---Writes a PNG file, whole or not at all. Slices and layers go one below the other.
---@param path string
---@param options? { level?: integer, bits?: integer }
function Texture:save(path, options)
  options = misuse.options(options, "texture:save", { "bits", "level" })
  local copy, count = copy_command(self, options.level)
  local data = self:bytes(copy.level)
  local image = { width = copy.width, height = count // copy.width, format = self.format, data = data }
  require("shadelua.gpu.png").save(path, image, options.bits)
end

object.show(
  Texture,
  { "device", "width", "height", "depth", "layers", "levels", "samples", "shape", "format" },
  { "bytes", "close", "read", "save", "write" }
)

return Texture
