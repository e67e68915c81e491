-- The command's Lua state has its own allocator, and so its own `warn`.
local support = require "tests.support"

describe("the command's Lua state", function()
  it("keeps strings and lists of every size while others come and go", function()
    local kept = {}
    for round = 1, 20 do
      for size = round % 3 + 1, 300, 3 do
        local list = {}
        for index = 1, size // 8 do
          list[index] = size + index
        end
        kept[size] = { text = string.char(size % 251):rep(size), list = list }
      end
      collectgarbage("step")
    end
    for size = 1, 300 do
      assert.equal(string.char(size % 251):rep(size), kept[size].text)
      for index = 1, size // 8 do
        assert(kept[size].list[index] == size + index)
      end
    end
  end)

  it("shows warnings only between `@on` and `@off`", function()
    local folder = support.folder { ["w.lua"] = 'warn("a") warn("@on") warn("b", "@c") warn("@off") warn("d")' }
    assert.equal("Lua warning: b@c\n", folder:shadelua { "run", "w.lua" }.stderr)
  end)
end)
