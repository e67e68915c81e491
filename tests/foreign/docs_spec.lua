local paths = require "shadelua.foreign.paths"
local support = require "tests.support"

local page = support.read(support.root .. "/docs/foreign.md")

describe("docs/foreign.md", function()
  it("lists extensions that give the stages beside them", function()
    local count = 0
    for stages, extensions in page:match("| stage | extensions |\n[^\n]*\n(.-)\n\n"):gmatch "| ([^|]*) | ([^|]*) |" do
      local next_group = extensions:gmatch "`(.-)`"
      for stage in stages:gmatch "`(.-)`" do
        for extension in next_group():gmatch "%S+" do
          assert.equal(stage, (select(2, paths.classify("a." .. extension))))
          count = count + 1
        end
      end
    end
    assert.equal(32, count)
  end)
end)
