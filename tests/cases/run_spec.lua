local case = require "tests.cases.case"
local driver = require "tests.support.driver"
local shade = require "shadelua"
local support = require "tests.support"

local function check(self, module, target, optimize)
  local settings = { entry = "run", groups = self.groups, target = target, optimize = optimize }
  local words, code = driver.run(module, self.buffers, settings)
  assert(next(self.expected), "the case expects nothing")
  for binding, expected in pairs(self.expected) do
    driver.expect(words[binding], expected, "binding " .. binding)
  end
  if target ~= "cpu" then support.validate(code, target) end
end

for _, self in ipairs(case.all("run")) do
  describe("run/" .. self.name, function()
    for _, target in ipairs(driver.TARGETS) do
      it("gives its words on " .. target, function()
        check(self, shade.load(self.path), target)
      end)
    end

    it("gives its words on the cpu device", function()
      check(self, shade.load(self.path), "cpu")
    end)

    for _, target in ipairs(self.twin and { "vulkan1.0", "vulkan1.3" } or {}) do
      it("is no larger than glslang's module for its twin on " .. target, function()
        local ours, theirs = case.stripped_pair(self, target)
        assert(#ours <= #theirs, ("ours has %d bytes, and glslang's %d"):format(#ours, #theirs))
      end)
    end

    for _, target in ipairs { "vulkan1.4", "opengl" } do
      it("gives them optimised on " .. target, function()
        check(self, shade.load(self.path), target, true)
      end)

      it("gives them after a trip through the IR's text on " .. target, function()
        check(self, shade.read_ir(shade.load(self.path):ir(target)), target)
      end)
    end
  end)
end
