-- The run cases, through the reader: their twins in GLSL, and our own SPIR-V.
local case = require "tests.cases.case"
local driver = require "tests.support.driver"
local lifting = require "tests.lifting.lifting"
local shade = require "shadelua"

local function check(self, module, target, label)
  local words = driver.run(module, self.buffers, { groups = self.groups, target = target })
  for binding, expected in pairs(self.expected) do
    driver.expect(words[binding], expected, ("binding %d, %s"):format(binding, label))
  end
end

for _, self in ipairs(case.all("run")) do
  describe("run/" .. self.name, function()
    if self.twin then
      local function load() return shade.load(self.twin) end
      lifting.on_every_route("has a twin that gives its words", load, function(...)
        check(self, ...)
      end)
    end

    it("gives its words when its SPIR-V is read back", function()
      for _, optimize in ipairs { false, true } do
        local target = optimize and "vulkan1.0" or "vulkan"
        local code = shade.load(self.path):compile(target, { entry = "run", optimize = optimize }).code
        check(self, lifting.lifted(lifting.load("case.spv", code)), "vulkan", optimize and "optimised" or "plain")
      end
    end)
  end)
end
