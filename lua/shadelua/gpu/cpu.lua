-- The driver of the cpu device, which runs compute stages in the evaluator. core/ext/gpu/driver.d.lua is its contract.
local core = require "shadelua.core"
local errors = require "shadelua.errors"

local cpu = {}

---@param class table
---@return table
local function closable(class)
  class.__index = class
  -- Its memory is Lua's, and goes once nothing refers to it.
  function class:close()
    for key in pairs(self) do
      self[key] = nil
    end
  end
  return class
end

local Buffer, Driver, Plain = closable {}, closable {}, closable {}

---@param offset integer
---@param contents string
function Buffer:write(offset, contents)
  core.write_bytes(self.bytes, offset, contents)
end

---@param offset integer
---@param length integer
---@return string
function Buffer:read(offset, length)
  return core.read_bytes(self.bytes, offset, length)
end

---@param _ boolean it always validates
---@param step_limit? integer
---@return shadelua.driver.Device
function cpu.open(_, step_limit)
  return setmetatable({ step_limit = step_limit }, Driver)
end

---@return shadelua.driver.Info
function Driver.info()
  local features = { float16 = true, float64 = true, int64 = true, subgroups = true, ["descriptor-indexing"] = true }
  local limits = {
    sets = 32,
    push_bytes = 1 << 16,
    uniform_bytes = 1 << 30,
    storage_bytes = 1 << 30,
    shared_bytes = 1 << 24,
    uniform_alignment = 4,
    storage_alignment = 4,
    workgroup_invocations = 1024,
    workgroup_x = 1024,
    workgroup_y = 1024,
    workgroup_z = 1024,
    groups = { 0x7FFFFFFF, 65535, 65535 },
  }
  return { name = "shadelua's evaluator", features = features, limits = limits }
end

---@return string[]
function Driver.messages()
  return {}
end

---@param size integer
---@return shadelua.driver.Buffer
function Driver.buffer(_, size)
  return setmetatable({ bytes = core.new_bytes(size) }, Buffer)
end

---@param request { format: string }
---@return shadelua.driver.FormatUses
function Driver.format(_, request)
  local filter, storage = not request.format:find("int"), request.format ~= "depth32" and request.format ~= "srgb8x4"
  return { filter = filter, storage = storage, attachment = false, blend = false, stream = false }
end

---@param request shadelua.driver.Texture
---@return shadelua.driver.Object?
function Driver.texture(_, request)
  if request.samples > 1 then
    return nil
  end
  local encoding, bits, lanes = request.format:gsub("depth", "float"):gsub("srgb", "unorm"):match("^(%a+)(%d+)x?(%d?)$")
  local texture = { encoding = encoding, bits = tonumber(bits), lanes = tonumber(lanes) or 1, layers = request.layers }
  texture.is_srgb = request.format == "srgb8x4" or nil
  for number = 0, request.levels - 1 do
    local level = { count = request.layers }
    for _, extent in ipairs { "width", "height", "depth" } do
      level[extent] = math.max(request[extent] >> number, 1)
      level.count = level.count * level[extent]
    end
    level.size = level.count * texture.lanes * texture.bits // 8
    level.bytes, texture[number + 1] = core.new_bytes(level.size), level
  end
  return setmetatable(texture, Plain)
end

---@param request shadelua.driver.Sampler
---@return shadelua.driver.Object
function Driver.sampler(_, request)
  local filter = request.linear and "linear" or "nearest"
  return setmetatable({ filter = filter, wrap = request.wrap, compare = request.compare or "never" }, Plain)
end

---@param request shadelua.driver.Pipeline
---@return shadelua.driver.Object
function Driver.pipeline(_, request)
  return setmetatable({ stage = request.stages[1] }, Plain)
end

---@param contents string
---@return table resource
local function block_of(contents)
  local bytes = core.new_bytes(#contents)
  core.write_bytes(bytes, 0, contents)
  return { bytes = bytes, offset = 0, size = #contents }
end

---By operation.
---@type table<string, fun(command: shadelua.driver.Command, step_limit: integer?)>
local runners = {}

function runners.dispatch(command, step_limit)
  local stage, resources = command.pipeline.stage, { push = command.push and block_of(command.push) }
  for _, constant in ipairs(stage.constants) do
    resources["spec " .. constant.id] = block_of(constant.bytes)
  end
  for _, resource in ipairs(command.resources) do
    local key = ("%d %d %d"):format(resource.set, resource.binding, resource.index)
    local buffer = resource.buffer --[[@as any]]
    resources[key] = buffer and { bytes = buffer.bytes, offset = resource.offset, size = resource.size } or resource
  end
  local request = { entry = stage.entry, x = command.x, y = command.y, z = command.z, step_limit = step_limit }
  local fault = core.dispatch(stage.checked, request, resources)
  if fault then
    errors.raise(fault)
  end
end

-- Only a new texture is cleared, to zeros.
function runners.clear(command)
  for _, level in ipairs(command.texture) do
    core.write_bytes(level.bytes, 0, ("\0"):rep(level.size))
  end
end

function runners.copy(command)
  local level = command.texture[command.level + 1]
  local from, to = level.bytes, command.buffer.bytes
  if command.to_texture then
    from, to = to, from
  end
  core.write_bytes(to, 0, core.read_bytes(from, 0, level.size))
end

---@param work { commands: shadelua.driver.Command[] }
function Driver:submit(work)
  for _, command in ipairs(work.commands) do
    runners[command.operation](command, self.step_limit)
  end
end

return cpu
