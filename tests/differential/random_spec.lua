local driver = require "tests.support.driver"
local generate = require "tests.differential.generator"
local routes = require "tests.differential.routes"

-- search.lua runs more. 8 has `f16`, and 16 has 64-bit types.
local SEEDS = { 1, 2, 3, 4, 5, 6, 8, 16 }

describe("a random program", function()
  for _, seed in ipairs(SEEDS) do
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
  for _, target in ipairs { "vulkan", "opengl", "glsl", "glsl-es", "wgsl" } do
    it("a float divided by a constant zero, in all lanes or some, is infinite on " .. target, function()
      local source = [[
        compute(1) fun run(src: []const f32x2, res: []f32x2) {
            val zero = 0.0;
            res[0] = src[0] / 0.0; res[1] = src[0] / f32x2(0, 2); res[2] = src[0] / zero;
        }]]
      local found, huge = driver.run(source, { src = { 1.0, -3.0 }, res = 6 }, { target = target }).res, math.huge
      driver.expect(found, { huge, -huge, huge, -1.5, huge, -huge })
    end)
  end

  it("GLSL ES keeps all 32 bits of a search that finds no bit", function()
    local source =
      "var none: u32; compute(1) fun run(res: []u32) { res[0] = first_set_bit(none); res[1] = last_set_bit(none); }"
    driver.expect(driver.run(source, { res = 2 }, { target = "glsl-es" }).res, { -1, -1 })
  end)
end)
