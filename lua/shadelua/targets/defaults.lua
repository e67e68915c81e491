-- What a target has unless it or its base says otherwise.
local slots = require "shadelua.targets.slots"

---@class shadelua.Target
---@field name string
---@field extends? string
---@field family string
---@field entry_name? string
---@field environment? string the API whose rules the validator applies
---@field compile fun(self: shadelua.Target, program: shadelua.Program): string?
---@field [string] any what `fields` declares
local defaults = {
  extension = ".txt",
  ---@type table<string, string>
  stage_extensions = {},
  ---@type table<string, string>
  fields = {},
  capabilities = { "Shader", "Matrix" },
  ---@type string[]
  extensions = {},
  ---@type table<string, integer>
  limits = {},
  ---@type table<string, integer>
  language_limits = {},
  ---@type table<string, table<string, integer|table>>
  instructions = {},
  flip_y = false,
  depth = "0..1",
  ---@type string[]
  passes = {},
  ---@type string[]
  stand_ins = {},
  spirv_version = "1.0",
  ---@type fun(self: shadelua.Target, resource: shadelua.Binding, bindings: shadelua.Binding[]): shadelua.Slot?
  slot = slots.default,
  slot_ranges = slots.default_ranges,
}

---@param program shadelua.Program
---@param _code? string
---@return string[]
function defaults:features(program, _code)
  local usage = require("shadelua.program").unwrap(program).usage
  return usage and require("shadelua.features").of_spirv(usage) or {}
end

---@param code string
---@return string
function defaults:disassemble(code)
  return self.family == "spirv" and require("shadelua.spirv").disassemble(code) or code
end

---Negating y mirrors each triangle.
---@return "cw"|"ccw"
function defaults:front_face()
  return self.flip_y and "cw" or "ccw"
end

---@param set integer
---@param binding integer
---@return integer set
---@return integer binding
function defaults:descriptor_binding(set, binding)
  return set, binding
end

---@param stage string
---@return (string|table)[]
function defaults:execution_modes(stage)
  return { stage == "fragment" and "OriginUpperLeft" or nil }
end

local BUILT_INS = {
  position = "Position",
  point_size = "PointSize",
  clip_distance = "ClipDistance",
  vertex_index = "VertexIndex",
  instance_index = "InstanceIndex",
  view_index = "ViewIndex",
  frag_coord = "FragCoord",
  point_coord = "PointCoord",
  front_facing = "FrontFacing",
  helper_invocation = "HelperInvocation",
  sample_index = "SampleId",
  frag_depth = "FragDepth",
  global_invocation = "GlobalInvocationId",
  local_invocation = "LocalInvocationId",
  workgroup_id = "WorkgroupId",
  num_workgroups = "NumWorkgroups",
  local_invocation_index = "LocalInvocationIndex",
  subgroup_size = "SubgroupSize",
  subgroup_invocation = "SubgroupLocalInvocationId",
}

---@param name string
---@return string?
function defaults:built_in(name)
  return BUILT_INS[name]
end

---@return string
function defaults:discard_instruction()
  local allows, is_core = require("shadelua.targets").allows, self.spirv_version == "1.6"
  if allows(self, "DemoteToHelperInvocation") and (is_core or allows(self, "SPV_EXT_demote_to_helper_invocation")) then
    return "OpDemoteToHelperInvocation"
  end
  return is_core and "OpTerminateInvocation" or "OpKill"
end

return defaults
