-- The capability that a scalar type, a built-in variable or an operation needs, where it needs one.
local capabilities = {}

capabilities.of_scalar = { f16 = "Float16", f64 = "Float64", i64 = "Int64", u64 = "Int64" }

capabilities.of_built_in = {
  clip_distance = "ClipDistance",
  view_index = "MultiView",
  sample_index = "SampleRateShading",
  subgroup_size = "GroupNonUniform",
  subgroup_invocation = "GroupNonUniform",
}

capabilities.of_operation = {
  subgroup_add = "GroupNonUniformArithmetic",
  subgroup_min = "GroupNonUniformArithmetic",
  subgroup_max = "GroupNonUniformArithmetic",
  subgroup_ballot = "GroupNonUniformBallot",
  subgroup_broadcast_first = "GroupNonUniformBallot",
  subgroup_elect = "GroupNonUniform",
}

return capabilities
