-- A list of draws to the same attachments.
local Buffer = require "shadelua.gpu.buffer"
local RenderPipeline = require "shadelua.gpu.render_pipeline"
local attachments = require "shadelua.gpu.attachments"
local lists = require "shadelua.lists"
local misuse = require "shadelua.gpu.misuse"
local object = require "shadelua.gpu.object"
local pass = require "shadelua.gpu.pass"

---@class shadelua.gpu.RenderPass: shadelua.gpu.Pass
---@field colors shadelua.gpu.Texture[]
---@field depth? shadelua.gpu.Texture
---@field variant? shadelua.driver.Object of the current pipeline
---@field draws? shadelua.driver.Command[] those that the next may follow with no barrier
local RenderPass = pass.class "render pass"

local MAX_COUNT = 0x7FFFFFFF
local INDICES_AT_ONCE = 128

---@param device shadelua.gpu.Device
---@param options shadelua.gpu.RenderOptions
---@return shadelua.gpu.RenderPass
function RenderPass.new(device, options)
  local self = pass.new(RenderPass, device)
  attachments.add(self, options)
  return self
end

---@param pipeline shadelua.gpu.RenderPipeline
function RenderPass:pipeline(pipeline)
  pass.check_open(self, RenderPass)
  object.check(pipeline, RenderPipeline, self.device, "the pipeline")
  self.variant, self.current = pipeline:variant(self.colors, self.depth), pipeline
end

---@param self shadelua.gpu.RenderPass
---@param filled shadelua.gpu.Filled
---@param counts table<string, integer> by a stream's step
local function check_filled(self, filled, counts)
  local slot, stream, texture = filled.slot, filled.slot.stream, filled.bound.texture
  if stream and filled.bound.size // stream.stride < counts[stream.step] then
    local held = filled.bound.size // stream.stride
    misuse.raise("%s holds %d elements, and the draw needs %d", slot:title(), held, counts[stream.step])
  elseif texture and (texture == self.depth or lists.has(self.colors, texture)) then
    misuse.raise("the texture for %s is also an attachment of the pass", slot:title())
  end
end

---@param self shadelua.gpu.RenderPass
---@return shadelua.driver.Command[] draws
local function begin_drawing(self)
  local command = { operation = "render", colors = {}, depth = self.depth and self.depth.handle, draws = {} }
  for index, texture in ipairs(self.colors) do
    command.colors[index] = { texture = texture.handle }
  end
  table.insert(self.commands, command)
  return command.draws
end

---@param self shadelua.gpu.RenderPass
---@param command shadelua.driver.Command
---@param vertices integer how many each per-vertex stream must hold
---@param instances any
---@param first_instance any
local function add_draw(self, command, vertices, instances, first_instance)
  command.first_instance = misuse.integer(first_instance or 0, "the first instance", 0, MAX_COUNT)
  command.instances = misuse.integer(instances or 1, "the number of instances", 0, MAX_COUNT - command.first_instance)
  local counts = { vertex = vertices, instance = command.first_instance + command.instances }
  local filled, writes = pass.fill_slots(self), false
  for _, item in ipairs(filled) do
    check_filled(self, item, counts)
    writes = writes or item.slot.is_written or false
  end
  command.pipeline = self.variant
  pass.add_resources(self, command, filled)
  -- A draw that writes a buffer or an image needs a barrier on each side.
  local draws = not writes and self.draws or begin_drawing(self)
  draws[#draws + 1], self.draws = command, not writes and draws or nil
end

---@param vertices integer
---@param instances? integer
---@param first_vertex? integer from 0
---@param first_instance? integer
function RenderPass:draw(vertices, instances, first_vertex, first_instance)
  pass.check_open(self, RenderPass)
  local first = misuse.integer(first_vertex or 0, "the first vertex", 0, MAX_COUNT)
  local count = misuse.integer(vertices, "the number of vertices", 0, MAX_COUNT - first)
  add_draw(self, { operation = "draw", first = first, count = count }, first + count, instances, first_instance)
end

---@param bytes string
---@param size integer of an index
---@return integer largest or -1
local function largest_index(bytes, size)
  local largest, code = -1, "I" .. size
  local batch, at = code:rep(INDICES_AT_ONCE), 1
  while at <= #bytes do
    local values = { string.unpack(#bytes - at >= INDICES_AT_ONCE * size and batch or code, bytes, at) }
    at = table.remove(values)
    largest = math.max(largest, table.unpack(values))
  end
  return largest
end

---@param self shadelua.gpu.RenderPass
---@param indices any
---@return shadelua.gpu.Buffer
local function index_buffer(self, indices)
  if type(indices) == "table" and not getmetatable(indices) then
    return Buffer.of_indices(self.device, indices)
  end
  object.check(indices, Buffer, self.device, "what draw_indexed takes first, its indices,")
  local held = indices.type and (indices.type.element or indices.type)
  if held and (held.lane_type ~= "u32" or held.size ~= (indices.type.stride or held.size)) then
    misuse.raise("indices must be a buffer of u32, but this one holds %s", held.name)
  end
  return indices
end

---@param indices shadelua.gpu.Buffer|integer[] counted from 0
---@param count? integer by default, all from `first_index` on
---@param instances? integer
---@param first_index? integer from 0
---@param base_vertex? integer added to each index
---@param first_instance? integer
function RenderPass:draw_indexed(indices, count, instances, first_index, base_vertex, first_instance)
  pass.check_open(self, RenderPass)
  local buffer = index_buffer(self, indices)
  local size = buffer.index_size or 4
  local held = buffer.size // size
  local first = misuse.integer(first_index or 0, "the first index", 0, held)
  count = misuse.integer(count or held - first, "the number of indices", 0, MAX_COUNT)
  if first + count > held then
    misuse.raise("the index buffer holds %d indices, and the draw needs %d", held, first + count)
  end
  local base = misuse.integer(base_vertex or 0, "the base vertex", 0, MAX_COUNT)
  local vertices = base + largest_index(buffer:bytes(first * size, count * size), size) + 1
  local command = { operation = "draw", first = first, count = count, base_vertex = base, index_size = size }
  add_draw(self, command, count > 0 and vertices or 0, instances, first_instance)
  command.buffer = pass.use(self, buffer, "the indices")
end

object.show(RenderPass, { "device" }, { "pipeline", "bind", "uniforms", "draw", "draw_indexed", "finish", "close" })

return RenderPass
