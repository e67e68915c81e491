local driver = require "tests.support.driver"
local fails = require("tests.api.helpers").fails
local helpers = require "tests.hooks.helpers"
local shade = require "shadelua"
local support = require "tests.support"

local define, error_of, value_of = helpers.define, helpers.error_of, helpers.value_of

local TYPES = "rec Body { pos: f32x2; kind: Kind; } enum Kind: u32 { Point, Spot = 4 }\n"

local function give(value, second)
  define("given", function() return value, second end)
end

describe("a hook's result", function()
  it("takes the expected type", function()
    for _, case in ipairs {
      { "f32", 0.1, 0.10000000149011612 }, { "f64", 0.1, 0.1 }, { "f16", 0.1, 0.0999755859375 },
      { "f32", 3, 3.0 }, { "u32", 4294967295, 4294967295 }, { "i32", 2.0, 2 }, { "u64", -1, -1 },
      { "bool", false, false },
      { "Kind", "Spot", "Spot" }, { "Kind", 4, "Spot" }, { "boolx2", { true, false }, { true, false } },
      { "f32x2x3", { { 1, 2, 3 }, { 4, 5, 6 } }, { { 1, 2, 3 }, { 4, 5, 6 } } },
      { "[2]Body", { { pos = { 1, 2 } }, { kind = "Spot" } },
        { { pos = { 1, 2 }, kind = "Point" }, { pos = { 0, 0 }, kind = "Spot" } } },
    } do
      give(case[2])
      assert.same(case[3], value_of(("%sval X: %s = $given();"):format(TYPES, case[1])), case[1])
    end
  end)

  it("is a literal, a bool or a string where no type is expected", function()
    give(3)
    assert.same({ 1, 1.5, 3, 3 }, value_of [[
      val N = $given();
      val X = f32x4(($given() / 2) as f32, N * 0.5, len([$given()]i32()) as f32, (N + 0 as u32) as f32);
    ]])
    give(2.75)
    assert.equal(2, value_of "val X = $given() as u32;")
    give(true)
    assert.equal(1, value_of "$if ($given()) { val X = $given() as i32; } $else { val X = 0; }")
    give "console"
    assert.is_true(value_of 'val X = $given() == "console";')
  end)

  it("may come with its type", function()
    give({ { pos = { 1, 2 } } }, "[1]Body")
    assert.same({ 1, 2 }, value_of(TYPES .. "val X = $given()[0].pos;"))
    define("zero", function(_, type) return {}, type end)
    assert.same({ pos = { 0, 0 }, kind = "Point" }, value_of(TYPES .. "val X = $zero(Body);"))
    give({}, "Bodie")
    error_of(TYPES .. "val X = $given();", "Bodie", "did you mean `Body`?", "main.shade:2:9: error")
  end)

  it("is told the type of every place that has one", function()
    local seen = {}
    define("zero", function(ctx)
      seen[#seen + 1] = tostring(ctx.expected)
      return ctx.expected:unpack(("\0"):rep(ctx.expected.size))
    end)
    support.compile(TYPES .. [[
      val A: [3]f32 = $zero();
      fun take(a: f32x3, b: u32x2) { }
      fun run(on: bool) i32x2 {
        var b: Body = $zero();
        b.kind = $zero();
        take($zero(), $zero());
        f32x3().take($zero());
        val c = Body { pos: $zero() };
        val d = [1]f32x4 { $zero() };
        val e = $zero() as u32x4;
        val f: boolx2 = on ? $zero() : $zero();
        if (c == $zero()) { } else if ($zero()) { }
        return $zero();
      }
    ]])
    local places = "[3]f32 Body Kind f32x3 u32x2 u32x2 f32x2 f32x4 u32x4 boolx2 boolx2 Body bool i32x2"
    assert.equal(places, table.concat(seen, " "))
  end)

  it("reaches the GPU", function()
    give { 1.5, 2.5, 4.0 }
    local source = "val T: [3]f32 = $given(); compute(1) fun run(o: []f32) { o[0] = T[o[1] as i32]; }"
    driver.expect(driver.run(source, { o = { 0.0, 2.0 } }).o, { 4.0 })
  end)

  it("of the wrong shape is an error with the path", function()
    for _, case in ipairs {
      { "[2]Body", { { pos = { 1, 2, 3 } }, {} }, "`[0].pos` must be `f32x2` (a list of 2), but is a list of 3" },
      { "[2]Body", { {}, { pos = { 1, "2" } } }, '`[1].pos[1]` must be `f32` (a number), but is the string "2"' },
      { "[2]Body", { {}, { poss = 1, zz = 2 } }, "`[1].poss` is not a field of `Body`", "did you mean `pos`?" },
      { "[2]Body", { {} }, "the result of `$given` must be `[2]Body` (a list of 2), but is a list of 1" },
      { "Body", { kind = "Spott" }, "`.kind`", "names no member of `Kind`", "did you mean `Spot`?" },
      { "Body", { { 1, 2 } }, "must be `Body` (a table of its fields), but is a list of 1" },
      { "f32x2x2", { 1, 2, 3, 4 }, "a list of 2 columns" }, { "f32x2", 1, "but is the number 1" },
      { "f32x2", { x = 1, y = 2 }, "a table with no list items" }, { "bool", 1, "true or false" },
      { "u32", -1, "does not fit in `u32`" }, { "i32", 1 << 31, "does not fit in `i32`" }, { "i32", 0.5, "an integer" },
      { "i64", 2.0 ^ 63, "does not fit" }, { "u32", 0 / 0, "nan" }, { "f32", 1e39, "does not fit in `f32`" },
      { "f32", print, "a function" }, { "f32", nil, "but is nil" },
    } do
      give(case[2])
      local error = error_of(("%sval X: %s = $given();"):format(TYPES, case[1]), table.unpack(case, 3, 4))
      assert.equal(2, error.line)
    end
  end)

  it("takes the type of a vector or a matrix on an operator's left or first in a built-in, if it is a list", function()
    give { 1, 2 }
    assert.same({ 4, 12 }, value_of [[
      fun f(v: u32x2) u32x2 { var sum = v + $given(); sum *= $given(); return sum; }
      val X = f(u32x2(3, 4));
    ]])
    assert.same({ 11, 3 }, value_of "val X = f32x2(dot(f32x2(3, 4), $given()), i32x2(3, 0).max($given()).x as f32);")
    error_of("val X = f32x3() - $given();", "`f32x3`", "a list of 2")
    give { { 1, 2 }, { 3, 4 } }
    assert.same({ { 1, 2 }, { 3, 4 } }, value_of "val X = f32x2x2() + $given();")
    give(2)
    assert.same({ 2, 6 }, value_of "val X = f32x2(1, 3) * $given();")
  end)

  it("must be simple where no type is expected", function()
    give { 1, 2 }
    error_of("val X = $given();", "gave a table", "val name: T = $given(...)")
    give(nil)
    error_of("val X = $given() + 1;", "gave nil")
    give "text"
    error_of("val X = $given();", "string")
    give(1 << 40)
    error_of("fun f() { val x = $given(); }", "does not fit in `i32`")
  end)
end)

describe("a hook's arguments", function()
  local got
  before_each(function()
    define("spy", function(ctx, ...) got = { ctx = ctx, ... } end)
  end)

  it("are constants and strings, as Lua values", function()
    support.compile(TYPES .. [[
      fun twice(x: u32) u32 { return 2 * x; }
      $spy(1, 0.1, 1 << 40, ~0, false, "a\n", Kind.Spot, twice(4), f32x2(1, 2), [1]Body(), size_of(Body), $target.name);
    ]])
    got.ctx = nil
    local bodies = { { pos = { 0, 0 }, kind = "Point" } }
    assert.same({ 1, 0.1, 1 << 40, -1, false, "a\n", "Spot", 8, { 1, 2 }, bodies, 16, "vulkan" }, got)
    assert.same({ "integer", "float" }, { math.type(got[1]), math.type(got[9][1]) })
  end)

  it("are types, which a hook can walk", function()
    support.compile(TYPES .. [[
      #[layout("std140")] rec Scene { body: Inner; taps: [3]f32; view: f32x4x3; }
      #[layout("std140")] rec Inner { kind: Kind; }
      def Alias = Scene;
      $spy(Alias, []u32, Sampler2D);
    ]])
    local scene, rows = got[1], {}
    for index, field in ipairs(scene.fields) do
      rows[index] = ("%s: %s @ %d"):format(field.name, field.type, field.offset)
    end
    assert.same({ "body: Inner @ 0", "taps: [3]f32 @ 16", "view: f32x4x3 @ 64" }, rows)
    assert.same({ "Scene", "record", 128, "a Scene" }, { scene.name, scene.kind, scene.size, "a " .. scene })
    local taps, view = scene:field("taps"), scene:field("view")
    assert.same({ "[3]f32", 3, 16, "f32" }, { taps.name, taps.length, taps.stride, taps.element.name })
    assert.same({ 4, 3, "f32" }, { view.columns, view.rows, view.lane_type })
    assert.same({ name = "Spot", value = 4 }, scene:field("body"):field("kind").members[2])
    assert.same({ "[]u32", 0, "Sampler2D", "combined" }, { got[2].name, got[2].length, got[3].name, got[3].kind })
    fails("compile", function() scene:field("tap") end, "`Scene` has no field `tap`", "did you mean `taps`?")
  end)

  it("name types as the place of the call would", function()
    local names = {}
    define("name", function(_, type) names[#names + 1] = type.name end)
    local folder = support.folder {
      ["lib/rays.shade"] = "pub rec Ray { t: f32; } pub rec Hit { t: f32; } pub fun f[T](x: T) { $name([2]T); }",
      ["main.shade"] = [[
        use lib.rays as r; use lib.rays.{Hit};
        rec Own { t: f32; }
        $name(r.Ray); $name([2]r.Hit); $name(Own);
        fun g() { r.f(Own()); }
      ]],
    }
    shade.load(folder:file "main.shade"):compile("vulkan")
    assert.same({ "r.Ray", "[2]Hit", "Own", "[2]T" }, names)
  end)

  it("come with the target and the place", function()
    support.compile("$spy();", { target = "opengl" })
    assert.equal(shade.targets.find("opengl"), got.ctx.target)
    assert.same({ "declarations" }, { got.ctx.place, got.ctx.expected })
    support.compile("fun f() { $for (i in 0..3) { val twice = 2 * i; $spy(twice); } }")
    assert.same({ "statements", 4 }, { got.ctx.place, got[1] })
  end)

  it("must be known while compiling, or the hook is not run", function()
    got = nil
    error_of("fun f(x: f32) { $spy(x); }", "a hook's argument must be a constant", "`x`")
    error_of("var v = 1; $spy(v + 1);", "`v`")
    error_of("fun f() { } $spy(f);", "`f` is a function")
    error_of("$spy(nothing);", "unknown name `nothing`")
    error_of("$spy(1 << 70);", "does not fit in a Lua integer")
    error_of("$spy(" .. ("1, "):rep(201) .. ");", "at most 200")
    assert.is_nil(got)
  end)
end)

describe("defining a hook", function()
  it("refuses the reserved names", function()
    for name in ("if else for while switch assert error warning print target option import embed type"):gmatch("%S+") do
      fails("compile", function() define(name, print) end, ("`$%s` is reserved"):format(name))
    end
    error_of('$error("no");', "reserved", "$assert(false")
  end)

  it("refuses what could never be called", function()
    fails("compile", function() define("$x", print) end, "cannot name a hook")
    fails("compile", function() define("a.b", print) end, "cannot name a hook")
    fails("compile", function() define(1, print) end, "must be a string")
    fails("compile", function() define("x", {}) end, "must be a function")
    fails("compile", function() define("x", print, { steps = 1 }) end, "no option `steps`")
    fails("compile", function() define("x", print, { step_limit = 0 }) end, "positive integer")
  end)

  it("mends a module that failed for want of it", function()
    local module = shade.parse "val X = $defined_late();"
    error_of(module, "there is no hook named `defined_late`", "-l")
    define("defined_late", function() return 5 end)
    assert.equal(5, value_of(module))
    error_of("val X = $defined_lat();", "did you mean `$defined_late`?")
  end)
end)
