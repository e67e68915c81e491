-- Holds the public surface to released.txt, and that to the manual.
local found = require "tests.surface.found"
local names = require "tests.surface.names"

local headings = {}

for heading, pages, list in names.read("tests/surface/released.txt"):gmatch("%f[^\n]%[(.-)%] ([^\n]*)([^[]*)") do
  local released = names.matches(list, "%S+")
  headings[heading] = true

  describe(heading, function()
    it("has the released names and no others", function()
      local present = found[heading]()
      assert.same({}, names.without(released, present), "these have been released, so they must stay")
      assert.same({}, names.without(present, released), "make these private, or document and add them to released.txt")
    end)

    it("has each name in the manual", function()
      assert.same({}, names.without(released, names.documented(pages)), "these are missing from: " .. pages)
    end)
  end)
end

describe("released.txt", function()
  it("has a heading for each part of the surface", function()
    assert.same({}, names.without(names.keys(found), headings))
  end)
end)

describe("the API", function()
  local support = require "tests.support"

  it("sets no global", function()
    local script = [[
      local shade = require "shadelua"
      local module = shade.parse "compute(1) fun run(xs: []f32) { xs[0] = $gaussian(1, 1.0)[0]; }"
      for _, name in ipairs(shade.targets.names()) do
        pcall(module.compile, module, name)
      end
      shade.gpu.open("cpu"):compute_pipeline(module)
      shade.generators.generate("c", module:compile().layout)
    ]]
    local list = 'for name in pairs(_G) do print(name) end'
    local ours = support.shadelua({ "run", "-" }, { stdin = script .. list })
    local stock = support.execute({ support.tool("lua5.4"), "-E", "-" }, { stdin = list })
    assert.equal("", ours.stderr)
    assert.same(names.matches(stock.stdout, "%S+"), names.matches(ours.stdout, "%S+"))
  end)
end)
