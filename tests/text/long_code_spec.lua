-- Other compilers limit nesting, so what is emitted for long code must be shallow.
local backend = require "tests.text.backend"
local driver = require "tests.support.driver"
local foreign = require "tests.foreign.helpers"
local shade = require "shadelua"
local support = require "tests.support"

local function ladder(count, link)
  return (support.repeated(count, link .. " else"):gsub(" else\n$", "\n"):gsub(" and ", " && "))
end

-- These read the same in Shade and in GLSL. The last leaves its loop's pass from far down a ladder.
local ASSIGNS = ladder(200, "if (x == @) { x = @ * 3; }") .. "else { x = -1; }"
local RETURNS = ladder(70, "if (x > @ and x / 2 <= @) { return &; }") .. "else { return 0; }"
local CONTINUES = "while (x > 0) { x -= 13;" .. ladder(70, "if (x == @) { y += @; if (y % 2 == 0) { continue; } }")
  .. "y *= 3; }"
local SUM = "x" .. (" + x"):rep(1999)

local FUNCTIONS = ([[
fun assigns(from: i32) i32 { var x = from; %s return x; }
fun returns(x: i32) i32 { %s }
fun continues(from: i32) i32 { var x = from; var y = 0; %s return y; }
fun mixed(x: i32) i32 { return assigns(x) + returns(x) * 1000 + continues(x) + %s; }
]]):format(ASSIGNS, RETURNS, CONTINUES, SUM)

local GLSL = ([[
#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Io { int io[]; };
int assigns(int x) { %s return x; }
int returns(int x) { %s }
int continues(int x) { int y = 0; %s return y; }
void main() {
  int x = int(gl_GlobalInvocationID.x);
  io[x] = assigns(x) + returns(x) * 1000 + continues(x) + %s;
}
]]):format(ASSIGNS, RETURNS, CONTINUES, SUM)

local COUNT = 202

describe("a 200-way ladder and a 2,000-term sum", function()
  local modules, wanted = {}, {}

  lazy_setup(function()
    local stage = "use std.gpu; compute(1) fun run(io: []i32) { val i = gpu.global_id().x; io[i] = mixed(i as i32); }"
    modules.Shade = shade.parse(FUNCTIONS .. stage, { name = "long" })
    modules.GLSL = foreign.module("long.comp", GLSL)
    -- The optimiser turns the assignments into a phi at each link.
    modules["SPIR-V"] = foreign.module("long.spv", modules.GLSL:compile("vulkan1.1", { optimize = true }).code)
    for x = 0, COUNT - 1 do
      wanted[x + 1] = modules.Shade:call("mixed", x)
    end
    assert.equal(-1 + modules.Shade:call("continues", 201) + 201 * 2000, wanted[COUNT])
  end)

  -- WGSL allows the least nesting.
  for source, targets in pairs {
    Shade = { "glsl-es", "hlsl", "msl", "wgsl" },
    GLSL = { "wgsl", "shade" },
    ["SPIR-V"] = { "glsl" },
  } do
    for _, target in ipairs(targets) do
      it(("run as %s, from %s"):format(target, source), function()
        local settings = { target = target, groups = { COUNT } }
        driver.expect(driver.run(modules[source], { [0] = COUNT }, settings)[0], wanted)
      end)
    end
  end

  it("are accepted as webgl2", function()
    local stage = "fragment fun paint(#[builtin(\"frag_coord\")] at: f32x4) i32 { return mixed(at.x as i32); }"
    backend.find("webgl2").accept(support.compile(FUNCTIONS .. stage, { target = "webgl2" }))
  end)

  it("compile on worker threads", function()
    local folder = support.folder { ["in/a.shade"] = FUNCTIONS, ["in/b.comp"] = GLSL }
    local run = folder:shadelua { "convert", "in", "-o", "out", "-t", "shade", "-j", "2" }
    assert.equal(0, run.status, run.stderr)
    assert.is_true(folder:exists "out/b.comp.shade")
  end)

  it("run in the REPL", function()
    local run = support.shadelua({ "repl" }, { stdin = FUNCTIONS .. "mixed(199)\n" })
    support.assert_contains(run.stdout, wanted[200] .. " : i32")
  end)
end)
