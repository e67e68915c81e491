-- What a render pass draws to: its textures, how they start, and where their samples are averaged.
local Texture = require "shadelua.gpu.texture"
local formats = require "shadelua.gpu.formats"
local lists = require "shadelua.lists"
local misuse = require "shadelua.gpu.misuse"
local object = require "shadelua.gpu.object"
local pass = require "shadelua.gpu.pass"

local attachments = {}

---@class shadelua.gpu.RenderOptions
---@field colors? shadelua.gpu.Texture[]
---@field clear? number[]|(number[]|false)[] one colour, or one for each; without it they keep what they hold
---@field depth? shadelua.gpu.Texture|boolean true makes one
---@field clear_depth? number|false 1 by default, unless the pass keeps its colours
---@field resolve? (shadelua.gpu.Texture|false)[] for each multisampled colour, where its mean goes

---@param self shadelua.gpu.RenderPass
---@param texture any
---@param what string
---@param is_depth boolean
local function check_attachment(self, texture, what, is_depth)
  object.check(texture, Texture, self.device, what)
  local first = self.colors[1] or texture
  if not texture.uses.attachment or (formats.find(texture.format).depth or false) ~= is_depth then
    local format = is_depth and "the format 'depth32f'" or "a colour format that the device draws to"
    misuse.raise("%s must be a 2d texture with one level, in %s", what, format)
  elseif texture.width ~= first.width or texture.height ~= first.height or texture.samples ~= first.samples then
    misuse.raise("%s must have the size and samples of the first", what)
  elseif lists.has(self.colors, texture) then
    misuse.raise("%s is already an attachment of the pass", what)
  end
  pass.use(self, texture, what)
end

---@param self shadelua.gpu.RenderPass
---@param options shadelua.gpu.RenderOptions
local function add_colors(self, options)
  local colors, clear, most = options.colors or {}, options.clear, self.device.limits.attachments
  local is_list = type(colors) == "table" and not getmetatable(colors)
  if not is_list or #colors > most or (#colors == 0 and (options.depth or true) == true) then
    misuse.raise("a render pass's colors must be a list of 1 to %d textures, unless it has a depth texture", most)
  end
  local is_one_each = type(clear) == "table" and (type(clear[1]) == "table" or clear[1] == false)
  if is_one_each and #clear ~= #colors then
    misuse.raise("clear has %d colours, but the pass has %d attachments", #clear, #colors)
  end
  for index = 1, #colors do
    local texture = object.inner(colors[index])
    check_attachment(self, texture, "attachment " .. index, false)
    self.colors[index] = texture
    local color = (is_one_each and clear or { [index] = clear })[index]
    self.commands[#self.commands + 1] = color and texture:clear_command(color) or nil
  end
end

---@param self shadelua.gpu.RenderPass
---@param options shadelua.gpu.RenderOptions
local function add_depth(self, options)
  local depth, value, first = object.inner(options.depth), options.clear_depth, self.colors[1]
  if value == nil and (depth == true or options.clear or not first) then
    value = 1
  elseif value and (type(value) ~= "number" or value ~= value or value < 0 or value > 1) then
    misuse.raise("clear_depth must be a number from 0 to 1, not %s", misuse.describe(value))
  end
  if depth == true then
    local size = { width = first.width, height = first.height, samples = first.samples, format = "depth32f" }
    depth = Texture.new(self.device, size)
  end
  check_attachment(self, depth, "the depth attachment", true)
  self.depth = depth --[[@as shadelua.gpu.Texture]]
  self.commands[#self.commands + 1] = value and self.depth:clear_command { value } or nil
end

---@param self shadelua.gpu.RenderPass
---@param index integer
---@param to any
local function add_resolve(self, index, to)
  local from, what = self.colors[index], "resolve texture " .. index
  object.check(to, Texture, self.device, what)
  if not from or from.samples == 1 or formats.find(from.format).texel ~= "f32" then
    misuse.raise("%s needs attachment %d to have several samples, in a format of fractions", what, index)
  elseif to.samples > 1 or not to.uses.attachment then
    misuse.raise("%s must be a 2d texture with one level and one sample", what)
  elseif to.width ~= from.width or to.height ~= from.height or to.format ~= from.format then
    misuse.raise("%s must have the size and format of attachment %d", what, index)
  end
  table.insert(self.last_commands, { operation = "resolve", texture = from.handle, to = pass.use(self, to, what) })
end

---Gives a new pass its `colors` and `depth`, and the commands that go before and after its draws.
---@param self shadelua.gpu.RenderPass
---@param options any
function attachments.add(self, options)
  options = misuse.options(options, "device:render", { "colors", "clear", "depth", "clear_depth", "resolve" })
  self.colors = {}
  add_colors(self, options)
  if options.depth then
    add_depth(self, options)
  elseif options.clear_depth then
    misuse.raise("the pass has a clear_depth, but no `depth` attachment")
  end
  local resolve = options.resolve or {}
  if type(resolve) ~= "table" or getmetatable(resolve) then
    misuse.raise("a render pass's resolve must be a list of textures, not %s", misuse.describe(resolve))
  end
  for index, texture in ipairs(resolve) do
    if texture then
      add_resolve(self, index, object.inner(texture))
    end
  end
end

return attachments
