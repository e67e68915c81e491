require("tests.text.suite")("shade", describe, it)

it("keeps a pointer that an instruction writes through writable", function()
  local support = require "tests.support"
  local code = support.compile([[
    #[op("spirv", "GLSL.std.450", "Modf")] fun split(x: f32, whole: *f32) f32;
    fun through(x: f32, whole: *f32) f32 { return split(x, whole); }
  ]], { target = "shade" }).code
  support.assert_contains(code, "fun split(x: f32, whole: *f32) f32;")
end)
