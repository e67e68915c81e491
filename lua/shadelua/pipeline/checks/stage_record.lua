-- `stage-record`: the fragment stage's parameter is not the record that the vertex stage returns.
local checks = require "shadelua.checks"
local resources = require "shadelua.pipeline.resources"

---@type shadelua.Check
local function check(pipeline, report)
  local vertex, fragment = table.unpack(resources.drawing_stages(pipeline))
  -- A record of built-ins alone takes nothing from the vertex stage.
  if not (fragment and fragment.record and fragment.inputs[1]) or vertex.foreign then
    return
  end
  local returned, taken = pipeline.types[vertex.record], pipeline.types[fragment.record]
  -- Two roots may reach one file by different paths, and so know its records by different names.
  if returned == taken or returned and checks.same_place(returned, taken) then
    return
  elseif not returned and vertex.outputs[1] then
    return -- it has `#[output]` variables instead, which `varyings` judges
  end
  local notes = {
    { vertex, ("`%s` is declared here"):format(vertex.name) },
    { taken, ("`%s` is declared here"):format(fragment.record) },
    returned and { returned, ("`%s` is declared here"):format(vertex.record) },
  }
  local result = returned and ("`%s`"):format(vertex.record) or "no record"
  local message = "%s takes `%s`, but %s returns %s"
  message = message:format(resources.stage_title(fragment), fragment.record, resources.stage_title(vertex), result)
  report(fragment, message, {
    notes = notes,
    hint = "use one record for both; stages of two modules can import it",
  })
end

checks.define("stage-record", check, { pipeline = true })
