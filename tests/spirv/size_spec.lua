-- Kinds of code that the twins in tests/cases have little of, beside glslang's modules for the same programs.
local driver = require "tests.support.driver"
local support = require "tests.support"

local SHADE = "use std.gpu;\n%s\ncompute(1) fun run(n: []i32) {\n%s\n}"
local GLSL = "#version 450\n%s\nlayout(std430, binding = 0) buffer N { int n[]; };\nvoid main() {\n%s\n}"

-- Each side is its declarations and its statements. The buffer starts as 0, 1, 2, 3.
local function check(ours, theirs, expected)
  local source = SHADE:format(table.unpack(ours))
  driver.expect(driver.run(source, { n = { 0, 1, 2, 3 } }).n, expected)
  local twin = support.folder():write("twin.comp", GLSL:format(table.unpack(theirs)))
  local size = #support.compile(source, { target = "vulkan1.3", strip = true }).code
  local limit = #support.stripped_by_glslang(twin, "vulkan1.3")
  assert(size <= limit, ("ours has %d bytes, and glslang's %d"):format(size, limit))
end

describe("a stripped module is no larger than glslang's", function()
  it("when it does little but read built-ins through std.gpu", function()
    check(
      { "", "n[gpu.global_id().x] = (gpu.local_id().x + gpu.workgroup_id().x + gpu.num_workgroups().x) as i32;" },
      { "", "n[gl_GlobalInvocationID.x] = int(gl_LocalInvocationID.x + gl_WorkGroupID.x + gl_NumWorkGroups.x);" },
      { 1, 1 }
    )
  end)

  it("when it stores deep into a local", function()
    local statements = ("a.inner.cells[1].x += n[3];"):rep(10) .. "n[0] = a.inner.cells[1].x;"
    check(
      { "rec Inner { cells: [2]i32x2; } rec Outer { inner: Inner; }", "var a: Outer;" .. statements },
      {
        "struct Inner { ivec2 cells[2]; }; struct Outer { Inner inner; };",
        "Outer a = Outer(Inner(ivec2[](ivec2(0), ivec2(0))));" .. statements,
      },
      { 30 }
    )
  end)

  it("when a long ladder sets several variables", function()
    local rungs = {}
    for rung = 1, 20 do
      rungs[rung] = ("if (k == %d) { %s = k; }"):format(rung, ({ "a", "b", "c", "d" })[rung % 4 + 1])
    end
    local statements = table.concat(rungs, " else ") .. "n[0] = a + 10 * b + 100 * c + 1000 * d;"
    check(
      { "", "var a = 0; var b = 0; var c = 0; var d = 0; val k = n[2];" .. statements },
      { "", "int a = 0, b = 0, c = 0, d = 0, k = n[2];" .. statements },
      { 200 }
    )
  end)
end)
