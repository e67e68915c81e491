-- Runs shaders on a GPU, on a software driver, or in the evaluator.
local Device = require "shadelua.gpu.device"
local misuse = require "shadelua.gpu.misuse"
local object = require "shadelua.gpu.object"

local gpu = {}

-- In the order of preference.
local KINDS = { "vulkan", "opengl", "cpu" }

---@class shadelua.gpu.OpenOptions
---@field target? string|shadelua.Target what pipelines are compiled for; by default the newest that the device runs
---@field validate? boolean turns on the driver's own checks, and raises what they report
---@field step_limit? integer for each invocation on the cpu device
---@field quiet? boolean say nothing of falling back to the cpu device

---@param kind? shadelua.gpu.Kind by default, the first that opens
---@param options? shadelua.gpu.OpenOptions
---@return shadelua.gpu.Device
function gpu.open(kind, options)
  options = misuse.options(options, "gpu.open", { "quiet", "step_limit", "target", "validate" })
  local device = Device.open_first(kind == nil and KINDS or { misuse.choice(kind, "the device", KINDS) }, options)
  if device.kind == "cpu" and device.passed_over[1] and not (options.quiet or options.target) then
    local notes = {}
    for index, reason in ipairs(device.passed_over) do
      notes[index] = { message = reason }
    end
    local message = "there is no GPU driver, so this falls back to the cpu device, which runs compute stages only"
    local warning = { severity = "warning", message = message, notes = notes }
    io.stderr:write(require("shadelua.diagnostics").render { warning })
  end
  return object.outer(device)
end

return gpu
