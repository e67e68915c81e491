local members = require "shadelua.targets.members"
local support = require "tests.support"

it("docs/targets.md describes every member of a target", function()
  local text = support.read(support.root .. "/docs/targets.md")
  for name in pairs(members.standard) do
    assert(text:find("`" .. name .. "[`(]"), name)
  end
end)
