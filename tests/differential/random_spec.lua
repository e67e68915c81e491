local driver = require "tests.support.driver"
local generate = require "tests.differential.generator"
local routes = require "tests.differential.routes"

-- search.lua runs more.
local SEEDS = 10

describe("a random program", function()
  for seed = 1, SEEDS do
    it(("from seed %d means the same by every route"):format(seed), function()
      local program = generate(seed)
      local judge = routes.judge(program)
      for _, route in ipairs(routes.ALL) do
        if routes.can_run(route, program) then assert.is_falsy(judge(route), route.name) end
      end
    end)
  end

  it("is told apart from one that differs", function()
    local program = generate(1)
    local wrong = program.source:gsub("data.trace %+= trace", "%0 + 1")
    local route = {
      target = "vulkan",
      through = function()
        return require("shadelua").parse(wrong)
      end,
    }
    assert.matches("^data.trace is ", routes.judge(program)(route))
  end)
end)

describe("what random programs have found:", function()
  it("GLSL ES keeps all 32 bits of a search that finds no bit", function()
    local source =
      "var none: u32; compute(1) fun run(res: []u32) { res[0] = first_set_bit(none); res[1] = last_set_bit(none); }"
    driver.expect(driver.run(source, { res = 2 }, { target = "glsl-es" }).res, { -1, -1 })
  end)
end)
