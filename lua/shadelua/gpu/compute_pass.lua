-- A list of dispatches, each of which sees what those before it wrote.
local ComputePipeline = require "shadelua.gpu.compute_pipeline"
local misuse = require "shadelua.gpu.misuse"
local object = require "shadelua.gpu.object"
local pass = require "shadelua.gpu.pass"

---@class shadelua.gpu.ComputePass: shadelua.gpu.Pass
local ComputePass = pass.class "compute pass"

local AXES = { "x", "y", "z" }

---@param device shadelua.gpu.Device
---@return shadelua.gpu.ComputePass
function ComputePass.new(device)
  return pass.new(ComputePass, device)
end

---@param pipeline shadelua.gpu.ComputePipeline
function ComputePass:pipeline(pipeline)
  pass.check_open(self, ComputePass)
  object.check(pipeline, ComputePipeline, self.device, "the pipeline")
  self.current = pipeline
end

---Counts workgroups.
---@param x integer
---@param y? integer
---@param z? integer
function ComputePass:dispatch(x, y, z)
  pass.check_open(self, ComputePass)
  local current, groups = pass.current(self), { x, y or 1, z or 1 }
  for index, axis in ipairs(AXES) do
    groups[index] = misuse.integer(groups[index], "the groups along " .. axis, 0, self.device.limits.groups[index])
  end
  local command = { operation = "dispatch", pipeline = current.handle, x = groups[1], y = groups[2], z = groups[3] }
  pass.add_resources(self, command, pass.fill_slots(self))
  table.insert(self.commands, command)
end

---Counts invocations, which are rounded up to whole workgroups.
---@param x integer
---@param y? integer
---@param z? integer
function ComputePass:dispatch_for(x, y, z)
  pass.check_open(self, ComputePass)
  local counts, current = { x, y or 1, z or 1 }, pass.current(self) --[[@as shadelua.gpu.ComputePipeline]]
  for index, axis in ipairs(AXES) do
    local size = current.workgroup[index]
    local most = size * self.device.limits.groups[index]
    counts[index] = (misuse.integer(counts[index], "the invocations along " .. axis, 0, most) + size - 1) // size
  end
  self:dispatch(counts[1], counts[2], counts[3])
end

object.show(
  ComputePass,
  { "device" },
  { "pipeline", "bind", "uniforms", "dispatch", "dispatch_for", "finish", "close" }
)

return ComputePass
