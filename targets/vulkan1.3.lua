-- Vulkan 1.3.
local spirv = require "shadelua.spirv"
local targets = require "shadelua.targets"

local base = targets.find("vulkan1.2")

targets.define("vulkan1.3", {
  extends = base,
  spirv_version = "1.6",
  environment = "vulkan1.3",
  capabilities = spirv.known("capability", base.capabilities, {
    "DemoteToHelperInvocation", "DotProduct", "DotProductInputAll", "DotProductInput4x8Bit",
    "DotProductInput4x8BitPacked",
  }),
  extensions = spirv.known("extension", base.extensions, {
    "SPV_EXT_demote_to_helper_invocation", "SPV_KHR_integer_dot_product", "SPV_KHR_non_semantic_info",
    "SPV_KHR_terminate_invocation",
  }),
})
