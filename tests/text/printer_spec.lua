-- What the shared printer's output reads like, and how a user bends it. The suites prove that it is right.
local backend = require "tests.text.backends.glsl"
local printer = require "shadelua.printer"
local support = require "tests.support"
local targets = require "shadelua.targets"

local function print_glsl(source, settings)
  settings = settings or { strip = true }
  settings.target = settings.target or "glsl"
  local result = support.compile(source, settings)
  backend.accept(result)
  return result.code
end

describe("printed code", function()
  it("keeps the author's names, loops and expressions", function()
    support.assert_contains(print_glsl [[
rec Ray { origin: f32x3; steps: i32; }
fun march(ray: *Ray, limit: f32) f32 {
    var depth = 0.0;
    for (i in 0..ray.steps) {
        val at = ray.origin * (depth + 1) - 2;
        if (at.x > limit && i > 2) { break; }
        if (at.y < 0) {
            depth += length(at) * -0.5;
        } else if (at.z < 0) {
            continue;
        } else {
            depth = i > 3 ? 1 : depth;
        }
    }
    while (ray.steps != 0) { ray.steps = ray.steps >> 1 & 0xFF; }
    for (var i = 8; i > 0; i -= 2) { depth *= 2; }
    return depth;
}]], [[
float march(inout Ray ray, float limit) {
    float depth = 0.0;
    int _t1 = ray.steps;
    for (int i = 0; i < _t1; i += 1) {
        vec3 at = ray.origin * (depth + 1.0) - 2.0;
        if (at.x > limit && i > 2) { break; }
        if (at.y < 0.0) {
            depth += length(at) * -0.5;
        } else if (at.z < 0.0) {
            continue;
        } else {
            depth = i > 3 ? 1.0 : depth;
        }
    }
    while (ray.steps != 0) { ray.steps = (ray.steps >> 1u) & 255; }
    for (int i = 8; i > 0; i -= 2) { depth *= 2.0; }
    return depth;
}
]])
  end)

  it("declares a table once, under its name", function()
    local code = print_glsl "val TAPS = [2]f32 { 1, 2 };\nfun tap(i: i32) f32 { return TAPS[i] + TAPS[1 - i]; }"
    support.assert_contains(code, "const float TAPS[2] = float[2](1.0, 2.0);")
    support.assert_contains(code, "return TAPS[i] + TAPS[1 - i];")
  end)

  it("ties each statement to its line, in whichever file", function()
    local folder = support.folder {
      ["far.shade"] = [[
        // the first line
        pub fun far(x: i32) i32 {
            // a remark

            val at5 = x + 1; val at5_too = at5 * 2;




            val at10 = at5_too - 1;
            return at10;
        }]],
      ["near.shade"] = [[
        use far;
        fun near(x: i32) i32 {
            if (x > 0) { return 0; }
            for (i in 0..x) {
                val at5 = far.far(
                    i);
                if (at5 > 3) { return at5; } }
            val at8 = x * 3; if (at8 > 9) { if (x == 5) { return 1; } return 2; }
            else if (x == -9) { return 3; }
            return at8;
        }]],
    }
    local code, line, checked = require("shadelua").load(folder:file("near.shade")):compile("glsl").code, 1, 0
    for text in code:gmatch("([^\n]*)\n") do
      local wanted = text:match("int at(%d+)") or text:match("x == %-(%d+)")
      if wanted then
        assert.equal(tonumber(wanted), line, code)
        checked = checked + 1
      end
      line = tonumber(text:match("^#line (%d+)")) or line + 1
    end
    assert.equal(6, checked)
  end)

  it("survives deep nesting and long chains", function()
    local chain = {}
    for index = 1, 90 do
      chain[index] = ("if (x == %d) { return %d; }"):format(index, index)
    end
    local source = "fun pick(x: i32) i32 { %s %s return x%s; }"
    local nest = ("if (x > 0) { "):rep(60) .. ("}"):rep(60)
    print_glsl(source:format(table.concat(chain, " else "), nest, (" + x"):rep(150)))
  end)
end)

describe("a user's target", function()
  it("changes a built-in dialect", function()
    local dialect = printer.dialect({
      reserved_prefixes = { "gl_", "engine_" },
      operations = { inverse_sqrt = printer.helper("$T(1) / sqrt($1)") },
      indent = "\t",
    }, targets.find("glsl").dialect)
    local target = targets.define("exact-glsl", { extends = "glsl", dialect = dialect })
    local code = print_glsl("fun f(engine_x: f32x2) f32x2 { return inverse_sqrt(engine_x); }", { target = target })
    support.assert_contains(code, "\treturn vec2(1) / sqrt(_a);")
    support.assert_contains(code, "inverse_sqrt_f32x2(x_engine_x)")
    support.assert_contains(print_glsl "fun f(x: f32) f32 { return inverse_sqrt(x); }", "inversesqrt(x)")
  end)

  it("chooses the slots", function()
    local target = targets.define("slotted-glsl", {
      extends = "glsl",
      slot = function(_, resource) return { binding = resource.set * 4 + resource.binding + 1 } end,
    })
    local result = support.compile([[
      #[sampler(1, 0)] val picture: Texture2D;
      #[sampler(1, 1)] val smooth: Sampler;
      compute(1) fun run(res: []f32x4) { res[0] = sample_level(combine(picture, smooth), f32x2(0), 0); }
    ]], { target = target })
    backend.accept(result)
    support.assert_contains(result.code, "layout(binding = 5) uniform sampler2D picture_smooth;")
    support.assert_contains(result.code, "layout(std430, binding = 1) buffer")
  end)

  it("spells its own instructions", function()
    local instructions = { core = { twice = { operands = 1, spelling = "$1 * 2.0" } } }
    local target = targets.define("instructed-glsl", { extends = "glsl", instructions = instructions })
    support.assert_contains(print_glsl([[
      #[op("glsl", "core", "twice")] fun twice(x: f32) f32;
      #[op("glsl", "core", "asinh")] fun asinh(x: f32) f32;
      fun f(x: f32) f32 { return -twice(x + 1) / asinh(x); }]], { target = target }), "-((x + 1.0) * 2.0) / asinh(x)")
  end)
end)

describe("docs/printer.md", function()
  local page = support.read(support.root .. "/docs/printer.md")

  it("names every method of the printer", function()
    for name, member in pairs(printer.base) do
      assert(type(member) ~= "function" or page:find("`" .. name .. "[`(]"), name)
    end
  end)
end)
