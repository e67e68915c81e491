local support = require "tests.support"

describe("docs/builtins.md", function()
  it("is what scripts/generate_builtins.lua prints", function()
    local run = support.shadelua({ "run", "scripts/generate_builtins.lua", "core/ir/ops.def" }, { cwd = support.root })
    assert.equal("", run.stderr)
    assert.equal(run.stdout, support.read(support.root .. "/docs/builtins.md"))
  end)
end)
