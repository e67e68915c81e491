-- A compute stage, ready to dispatch.
local misuse = require "shadelua.gpu.misuse"
local object = require "shadelua.gpu.object"
local pipeline = require "shadelua.gpu.pipeline"
local stage = require "shadelua.gpu.stage"

---@class shadelua.gpu.ComputePipeline: shadelua.gpu.Pipeline
---@field workgroup integer[]
local ComputePipeline = object.class "compute pipeline"

---@param self shadelua.gpu.ComputePipeline
local function check_workgroup(self)
  local size, what = self.workgroup, ("the workgroup of '%s'"):format(self.name)
  for axis, limit in ipairs { "workgroup_x", "workgroup_y", "workgroup_z" } do
    pipeline.check_limit(self, limit, size[axis], what)
  end
  pipeline.check_limit(self, "workgroup_invocations", size[1] * size[2] * size[3], what)
  pipeline.check_limit(self, "shared_bytes", self.stages[1].entry.shared_bytes or 0, what)
end

---@param device shadelua.gpu.Device
---@param module any
---@param entry any
---@param options? shadelua.gpu.PipelineOptions
---@return shadelua.gpu.ComputePipeline
function ComputePipeline.new(device, module, entry, options)
  options = misuse.options(options, "device:compute_pipeline", pipeline.OPTIONS)
  local is_pair = type(module) == "table" and not getmetatable(module) and entry == nil
  local compiled = stage.compile(device, { "compute" }, { is_pair and module or { module or false, entry } }, options)
  local self = pipeline.new(device, compiled, options)
  self.workgroup = self.stages[1].entry.workgroup
  check_workgroup(self)
  self.handle = object.drive(device, "pipeline", self.request)
  return setmetatable(self, ComputePipeline)
end

---@param name string
---@return shadelua.gpu.Slot
function ComputePipeline:slot(name)
  object.check_self(self, ComputePipeline)
  return pipeline.find_slot(self, name)
end

object.show(ComputePipeline, { "device", "layout", "warnings" }, { "close", "slot" })

return ComputePipeline
