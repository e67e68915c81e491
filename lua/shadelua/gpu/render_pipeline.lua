-- A vertex and a fragment stage, ready to draw.
local Sampler = require "shadelua.gpu.sampler"
local Slot = require "shadelua.gpu.slot"
local blend = require "shadelua.gpu.blend"
local formats = require "shadelua.gpu.formats"
local lists = require "shadelua.lists"
local misuse = require "shadelua.gpu.misuse"
local object = require "shadelua.gpu.object"
local pipeline = require "shadelua.gpu.pipeline"
local stage = require "shadelua.gpu.stage"

---@class shadelua.gpu.RenderPipelineOptions: shadelua.gpu.PipelineOptions
---@field primitive? "triangles"|"triangle_strip"|"lines"|"line_strip"|"points"
---@field cull? "none"|"back"|"front"
---@field depth_compare? string "less" by default
---@field depth_write? boolean true by default
---@field blend? string|table

---@class shadelua.gpu.RenderPipeline: shadelua.gpu.Pipeline
---@field blends (shadelua.gpu.Blend|false)[] by attachment
---@field needs_depth boolean it was told how to test depth
---@field variants table<string, shadelua.driver.Object> the driver's pipelines, by their attachments' formats
local RenderPipeline = object.class "render pipeline"

local OPTIONS = { "blend", "cull", "depth_compare", "depth_write", "primitive", table.unpack(pipeline.OPTIONS) }
local PRIMITIVES = { "triangles", "triangle_strip", "lines", "line_strip", "points" }

---@param self shadelua.gpu.RenderPipeline
---@param options shadelua.gpu.RenderPipelineOptions
local function request_state(self, options)
  local request, vertex = self.request, self.stages[1].entry
  request.primitive = misuse.choice(options.primitive or PRIMITIVES[1], "the primitive", PRIMITIVES)
  request.front_face = self.layout.front_face
  request.cull = misuse.choice(options.cull or "none", "`cull`", { "none", "back", "front" })
  request.depth_compare = misuse.choice(options.depth_compare or "less", "`depth_compare`", Sampler.COMPARISONS)
  request.depth_write = misuse.flag(options.depth_write, "`depth_write`") ~= false
  self.needs_depth = options.depth_compare ~= nil or options.depth_write == true
  self.blends = blend.read(options.blend, self.device.limits.attachments)
  if request.primitive == "points" and not lists.has(vertex.built_ins, "point_size") then
    misuse.raise("to draw points, '%s' must write the built-in 'point_size'", vertex.name)
  end
  for _, output in ipairs(vertex.outputs) do
    pipeline.check_limit(self, "varyings", output.location + 1, ("the output '%s'"):format(output.name))
  end
end

---@param self shadelua.gpu.RenderPipeline
---@param attribute shadelua.Attribute of the latest stream
local function request_attribute(self, attribute)
  local types, what = self.layout.types, ("the attribute '%s'"):format(attribute.name)
  if not object.drive(self.device, "format", attribute).stream then
    misuse.unsupported(attribute.format, "%s is stored as '%s', which the device lacks", what, attribute.format)
  end
  local info = types[attribute.type]
  local locations = (info.columns and types[info.element] or info).size > 16 and 2 or 1
  for column = 0, (info.columns or 1) - 1 do
    local location = attribute.location + column * locations
    pipeline.check_limit(self, "attributes", location + locations, what)
    table.insert(self.request.attributes, {
      location = location,
      stream = #self.request.streams - 1,
      format = attribute.format,
      offset = attribute.offset + column * (info.stride or 0),
    })
  end
end

local LANE_FORMATS = { f = "float", i = "sint", u = "uint" }

---The stage's streams, and a tightly packed one for each `#[input]` variable.
---@param layout shadelua.Layout
---@param vertex shadelua.gpu.Stage
---@return shadelua.Stream[]
local function streams_of(layout, vertex)
  local streams, fed = {}, {}
  for index, stream in ipairs(layout.streams) do
    streams[index] = stream
    for _, attribute in ipairs(stream.attributes) do
      fed[attribute.location] = true
    end
  end
  for _, input in ipairs(vertex.entry.inputs) do
    if not fed[input.location] then
      local kind, bits, lanes = input.type:match("^([fiu])(%d%d)x?%d-x?(%d?)$")
      if not kind then
        misuse.raise("the input '%s' is a %s, which no stream can hold", input.name, input.type)
      end
      local format = LANE_FORMATS[kind] .. bits .. (lanes == "" and "" or "x" .. lanes)
      local attribute = { name = input.name, location = input.location, offset = 0, type = input.type, format = format }
      local stride = layout.types[input.type].size
      streams[#streams + 1] =
        { name = input.name, step = "vertex", stride = stride, type = input.type, attributes = { attribute } }
    end
  end
  return streams
end

---@param self shadelua.gpu.RenderPipeline
local function request_streams(self)
  local layout, request = self.layout, self.request
  request.streams, request.attributes = {}, {}
  for _, stream in ipairs(streams_of(layout, self.stages[1])) do
    local slot = { name = stream.name, kind = "stream", type = stream.type, types = layout.types, stream = stream }
    slot.count, slot.used, slot.binding = 1, true, #request.streams
    pipeline.add_slot(self, setmetatable(slot, Slot))
    pipeline.check_limit(self, "stream_stride", stream.stride, slot:title())
    table.insert(request.streams, { stride = stream.stride, per_instance = stream.step == "instance" })
    for _, attribute in ipairs(stream.attributes) do
      request_attribute(self, attribute)
    end
  end
end

---@param device shadelua.gpu.Device
---@param vertex shadelua.gpu.StageSource
---@param fragment shadelua.gpu.StageSource
---@param options? shadelua.gpu.RenderPipelineOptions
---@return shadelua.gpu.RenderPipeline
function RenderPipeline.new(device, vertex, fragment, options)
  options = misuse.options(options, "device:render_pipeline", OPTIONS)
  local compiled = stage.compile(device, { "vertex", "fragment" }, { vertex, fragment }, options)
  local self = pipeline.new(device, compiled, options)
  self.variants = {}
  request_state(self, options)
  request_streams(self)
  return setmetatable(self, RenderPipeline)
end

---@param name string
---@return shadelua.gpu.Slot
function RenderPipeline:slot(name)
  object.check_self(self, RenderPipeline)
  return pipeline.find_slot(self, name)
end

---@param self shadelua.gpu.RenderPipeline
---@param index integer
---@param texture shadelua.gpu.Texture
---@param lanes integer
---@param writes string
---@return shadelua.driver.Color
local function request_color(self, index, texture, lanes, writes)
  local color, mix = { format = formats.find(texture.format).driver_name, lanes = lanes }, self.blends[index]
  if not mix or lanes == 0 then
    return color
  elseif not texture.uses.blend then
    misuse.unsupported("blend", "%s to attachment %d, whose format '%s' cannot blend", writes, index, texture.format)
  elseif lanes < 4 and blend.reads_alpha(mix.color) then
    misuse.raise("%s which has no alpha to blend by; write an f32x4", writes)
  end
  color.color, color.alpha = mix.color, mix.alpha
  return color
end

---@param self shadelua.gpu.RenderPipeline
---@param textures shadelua.gpu.Texture[]
---@return shadelua.driver.Color[]
local function request_colors(self, textures)
  local colors, types, fragment = {}, self.layout.types, self.stages[2].entry
  for index, texture in ipairs(textures) do
    colors[index] = request_color(self, index, texture, 0, "")
  end
  for _, output in ipairs(fragment.outputs) do
    local writes = ("'%s' writes '%s', a %s,"):format(fragment.name, output.name, output.type)
    local lane, lanes = output.type, 1
    while types[lane].element do
      lane, lanes = types[lane].element --[[@as string]], types[lane].lanes or 1
    end
    for index = output.location + 1, output.location + (types[output.type].length or 1) do
      if not textures[index] then
        misuse.raise("%s to attachment %d, but the pass has %d", writes, index, #textures)
      elseif formats.find(textures[index].format).texel:sub(1, 1) ~= lane:sub(1, 1) then
        misuse.raise("%s to an attachment of the format '%s'", writes, textures[index].format)
      end
      colors[index] = request_color(self, index, textures[index], lanes, writes)
    end
  end
  return colors
end

---The driver's pipeline for drawing to these textures. It is made on first use, as it depends on their formats.
---@param colors shadelua.gpu.Texture[]
---@param depth? shadelua.gpu.Texture
---@return shadelua.driver.Object
function RenderPipeline:variant(colors, depth)
  if self.needs_depth and not depth then
    misuse.raise("'%s' tests depth, but the pass has no `depth` attachment", self.name)
  end
  local request, samples = self.request, (depth or colors[1]).samples
  local key = samples .. (depth and " depth" or "")
  for _, texture in ipairs(colors) do
    key = key .. " " .. texture.format
  end
  if not self.variants[key] then
    request.colors, request.samples, request.has_depth = request_colors(self, colors), samples, depth ~= nil
    self.variants[key] = object.drive(self.device, "pipeline", request)
  end
  return self.variants[key]
end

function RenderPipeline:close()
  object.expect(self, RenderPipeline)
  self.closed = true
  for _, variant in pairs(self.variants) do
    variant:close()
  end
end

object.show(RenderPipeline, { "device", "layout", "warnings" }, { "close", "slot" })

return RenderPipeline
