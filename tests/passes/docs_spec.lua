local core = require "shadelua.core"
local support = require "tests.support"

local PAGE = support.read(support.root .. "/docs/passes.md")

describe("docs/passes.md", function()
  it("has a row for each pass, in their order", function()
    local listed = {}
    for name in PAGE:match("^(.*)\n## Statements and expressions"):gmatch "\n| `([%l-]+)` |" do
      listed[#listed + 1] = name
    end
    assert.same(core.passes, listed)
  end)

  it("names each stand-in", function()
    for _, name in ipairs(core.stand_ins) do
      support.assert_contains(PAGE:match "## Stand%-ins.*", "`" .. name .. "`")
    end
  end)
end)
