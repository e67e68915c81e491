local Module = require "shadelua.module"
local cpu = require "shadelua.cpu"
local fails = require("tests.api.helpers").fails

local module = Module.parse [[
  rec Body { pos: f32x2; kind: Kind; } enum Kind: u32 { Point, Spot = 4 }
  var count = 0;
  fun next() i32 { count += 1; return count; }
  fun both(a: *i32, b: *i32) { *a = *b; }
  fun nested[T](x: T) T { return nested(x); }
]]

describe("an expression's text", function()
  it("reads back as the same value", function()
    for _, text in ipairs {
      "f32x3(0.1, -0.0, 1e-45)", "f32x2(1.0 / 0.0, -1.0 / 0.0)", "i32x2(-2147483648, 7)", "boolx2(true, false)",
      "u64x2(18446744073709551615, 0)", "f64x2x2(f64x2(0.1, 0.2), f64x2(1.0, 2.0))", "Kind.Spot", "9 as Kind",
      "[1]Body { Body { pos: f32x2(1.0, 2.5), kind: Kind.Point } }", "f32x2(0.0 / 0.0, 1.0)",
    } do
      assert.equal(text, cpu.evaluate(module, {}, text).text)
    end
  end)

  it("comes with its type", function()
    assert.same({ value = 3, text = "3", type = "i32", is_literal = true }, cpu.evaluate(module, {}, "1 + 2"))
    assert.same({ value = 3, text = "3.0", type = "f64" }, cpu.evaluate(module, { type = "f64" }, "1 + 2"))
    assert.same({ type = "i32" }, cpu.evaluate(module, { check_only = true }, "1 / count"))
    assert.same({}, cpu.evaluate(module, {}, "assert(true)"))
  end)
end)

describe("statements", function()
  it("change the variables that they are given", function()
    local options = { variables = { count = 5 } }
    cpu.execute(module, options, "for (i in 0..3) { next(); } count *= 2;")
    assert.equal(17, cpu.evaluate(module, options, "next()").value)
  end)

  it("are held to the rules of a function's body, and an error spoils nothing", function()
    for text, word in pairs {
      ["return;"] = "must be in a function", ["break;"] = "loop", ["var x = 1; both(&x, &x);"] = "overlap",
      ["nested(1);"] = "recursive", ["val x = ;"] = "<input>:1:9", ["val x = 1 / count;"] = "<input>:1:11",
    } do
      fails("compile", function() cpu.execute(module, {}, text) end, word)
      assert.equal(1, module:call("next"))
    end
  end)
end)

it("an expression can be made into a function", function()
  local f, outcome = cpu.compile(module, { parameters = "x: f32, at: f32x2" }, "at * x")
  assert.same({ "f32x2", { 2, 4 }, { 3, 0 } }, { outcome.type, f(2, { 1, 2 }), f(3, { 1, 0 }) })
end)
