local Project = require "tests.build.project"
local host = require "shadelua.host"
local support = require "tests.support"

it("the examples' recipe builds for every target that makes code", function()
  local project = Project.new("")
  project:build(support.root .. "/examples", "--out", "out")
  local expected = {}
  for _, name in ipairs(host.target_names()) do
    expected[name] = name ~= "cpu" or nil
  end
  local built = {}
  for _, output in ipairs(project:manifest().outputs) do
    if output.target then built[output.target] = true end
  end
  assert.same(expected, built)
  assert.equal("blur.spv", ("<s4"):unpack(project:read("out/vulkan.pack")))
end)
