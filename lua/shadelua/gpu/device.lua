-- A device: an open driver, and the maker of everything else.
local Buffer = require "shadelua.gpu.buffer"
local ComputePass = require "shadelua.gpu.compute_pass"
local ComputePipeline = require "shadelua.gpu.compute_pipeline"
local RenderPass = require "shadelua.gpu.render_pass"
local RenderPipeline = require "shadelua.gpu.render_pipeline"
local Sampler = require "shadelua.gpu.sampler"
local Texture = require "shadelua.gpu.texture"
local errors = require "shadelua.errors"
local misuse = require "shadelua.gpu.misuse"
local object = require "shadelua.gpu.object"
local stage = require "shadelua.gpu.stage"

---@alias shadelua.gpu.Kind "vulkan"|"opengl"|"cpu"

---@class shadelua.gpu.Device: shadelua.gpu.Object
---@field kind shadelua.gpu.Kind
---@field name string the driver's name for it
---@field target shadelua.Target what its pipelines are compiled for
---@field spare_target? string for a pipeline that needs what `target` lacks
---@field passed_over string[] why each device that was tried before it was not taken
---@field targets string[] the built-in targets that it runs, oldest first
---@field features table<string, boolean>
---@field limits shadelua.driver.Limits
---@field draws boolean whether it has render passes
---@field handle shadelua.driver.Device
local Device = object.class "device"

local DRIVERS = { vulkan = "shadelua.ext.vulkan", opengl = "shadelua.ext.opengl", cpu = "shadelua.gpu.cpu" }
local PACKAGES = { vulkan = "libvulkan-dev", opengl = "libegl-dev and libgl-dev" }

---@param kind shadelua.gpu.Kind
---@param options shadelua.gpu.OpenOptions
---@return shadelua.driver.Device
local function open_driver(kind, options)
  local validate, step_limit = options.validate, options.step_limit
  if validate == nil then
    validate = (os.getenv("SHADELUA_VALIDATE") or "") ~= ""
  end
  step_limit = step_limit ~= nil and misuse.integer(step_limit, "the step limit", 1, math.maxinteger) or nil
  local is_built, driver = pcall(require, DRIVERS[kind])
  if not is_built then
    local message = "cannot open the %s device: %s; building it takes Debian's %s"
    misuse.unsupported(kind, message, kind, driver, PACKAGES[kind])
  end
  local ok, result = pcall(driver.open, validate, step_limit)
  if not ok then
    misuse.unsupported(kind, "cannot open the %s device: %s", kind, errors.is(result) and result.message or result)
  end
  return result
end

---@param kind string
---@param info shadelua.driver.Info
---@return string[]
local function targets_of(kind, info)
  if kind == "opengl" then
    return { "glsl", "glsl-es", "webgl2", "opengl" }
  elseif kind == "cpu" then
    return { "cpu" }
  end
  local names = {}
  for minor = 0, math.min(info.minor_version, 4) do
    names[#names + 1] = "vulkan1." .. minor
  end
  return names
end

---@param kind shadelua.gpu.Kind
---@param options shadelua.gpu.OpenOptions
---@param passed_over string[]
---@return shadelua.gpu.Device
local function open(kind, options, passed_over)
  local handle = open_driver(kind, options)
  local info = handle:info()
  local fields = {
    kind = kind,
    name = info.name,
    targets = targets_of(kind, info),
    spare_target = kind == "opengl" and not options.target and "glsl" or nil,
    passed_over = passed_over,
    features = info.features,
    limits = info.limits,
    draws = info.draws or false,
    handle = handle,
  }
  fields.device = setmetatable(fields, Device)
  fields.target = stage.find_target(fields.device, options.target or fields.targets[#fields.targets])
  return fields.device
end

---The first of these that opens and runs the target. If none does, this raises why the first did not.
---@param kinds shadelua.gpu.Kind[]
---@param options shadelua.gpu.OpenOptions
---@return shadelua.gpu.Device
function Device.open_first(kinds, options)
  local passed_over, first_failure = {}, nil
  for index, kind in ipairs(kinds) do
    local ok, result = pcall(open, kind, options, passed_over)
    if ok then
      return result
    end
    local failure = result --[[@as shadelua.Error]]
    if not errors.is(failure) or failure.kind ~= "unsupported" then
      error(failure, 0)
    elseif first_failure then
      table.insert(first_failure.diagnostics[1].notes, index - 1, { message = failure.message })
    end
    passed_over[index], first_failure = failure.message, first_failure or failure
  end
  error(first_failure)
end

---Raises unless the device draws.
---@param things string what was asked for
function Device:check_draws(things)
  object.check_self(self, Device)
  if not self.draws then
    local reason = self.kind == "cpu" and "it runs compute stages only" or "they need Vulkan 1.3"
    misuse.unsupported("rendering", "the %s device has no %s; %s", self.kind, things, reason)
  end
end

---@param type shadelua.Type|string|integer the type of its elements; or, for an untyped buffer, its bytes or its size
---@param contents? table|string|integer a list of elements, their bytes, or how many
---@return shadelua.gpu.Buffer
function Device:buffer(type, contents)
  object.check_self(self, Device)
  return Buffer.new(self, type, contents)
end

---@param indices integer[]|string counted from 0; or their bytes
---@param type? "u32"|"u16"
---@return shadelua.gpu.Buffer
function Device:index_buffer(indices, type)
  object.check_self(self, Device)
  return Buffer.of_indices(self, indices, type)
end

---@param module shadelua.Module
---@param entry? string may be left out if the module has one compute stage
---@param options? shadelua.gpu.PipelineOptions
---@return shadelua.gpu.ComputePipeline
function Device:compute_pipeline(module, entry, options)
  object.check_self(self, Device)
  return ComputePipeline.new(self, module, entry, options)
end

---@return shadelua.gpu.ComputePass
function Device:compute()
  object.check_self(self, Device)
  return ComputePass.new(self)
end

---@param options shadelua.gpu.TextureOptions|string or the path of a PNG file
---@return shadelua.gpu.Texture
function Device:texture(options)
  object.check_self(self, Device)
  return Texture.new(self, options)
end

---@param options? shadelua.gpu.SamplerOptions
---@return shadelua.gpu.Sampler
function Device:sampler(options)
  object.check_self(self, Device)
  return Sampler.new(self, options)
end

---@param vertex shadelua.gpu.StageSource
---@param fragment shadelua.gpu.StageSource
---@param options? shadelua.gpu.RenderPipelineOptions
---@return shadelua.gpu.RenderPipeline
function Device:render_pipeline(vertex, fragment, options)
  Device.check_draws(self, "render pipelines")
  return RenderPipeline.new(self, vertex, fragment, options)
end

---@param options shadelua.gpu.RenderOptions
---@return shadelua.gpu.RenderPass
function Device:render(options)
  Device.check_draws(self, "render passes")
  return RenderPass.new(self, options)
end

local METHODS = {
  "buffer", "index_buffer", "texture", "sampler", "compute_pipeline", "render_pipeline", "compute", "render", "close",
}
object.show(Device, { "kind", "name", "target", "draws", "features", "limits", "passed_over" }, METHODS)

return Device
