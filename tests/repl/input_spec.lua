local helpers = require "tests.repl.helpers"
local support = require "tests.support"

local steps = helpers.steps

describe("piped input", function()
  it("has no greeting, prompt or colour, and keeps errors off standard output", function()
    for _, arguments in ipairs { {}, { "repl" } } do
      local run = support.shadelua(arguments, { stdin = "1 + 2\nnope\n\n2.5" })
      assert.same({ 0, "3 : i32\n2.5 : f32\n" }, { run.status, run.stdout })
      assert.equal("<input>:2:1: error: unknown name `nope`", run.stderr:match("[^\n]*"))
    end
  end)

  it("takes a byte-order mark, CRLF, --color and --diagnostics", function()
    assert.equal("1 : i32\n2 : i32\n", helpers.pipe("\u{FEFF}1\r\n(\r\n2)\r\n"))
    support.assert_contains(helpers.pipe("1\n", nil, "--color"), "\27[33m1\27[0m")
    support.assert_contains(helpers.pipe("1\n nope\n", nil, "--diagnostics", "json"), '"line":2,"column":2')
  end)

  it("prints a long value whole, and cuts a huge one short", function()
    assert.equal("[9000]u32 { " .. ("0"):rep(9000, ", ") .. " } : [9000]u32\n", helpers.pipe "[9000]u32()\n")
    local huge = helpers.pipe "[500000]u32()\n"
    assert.same({ "0, ... : [500000]u32\n", true }, { huge:sub(-21), #huge < 1000100 })
  end)

  it("stops at :quit, and when nobody reads", function()
    assert.equal("1 : i32\n", helpers.pipe("1\n:quit\n2\n"))
    local script = 'trap "" PIPE; yes 1 2>/dev/null | "$0" | head -1'
    assert.equal("1 : i32\n", support.execute({ "sh", "-c", script, support.executable }).stdout)
  end)

  it("reports what is left open at the end", function()
    support.assert_contains(helpers.pipe("fun f() {\n"), "<input>:1:")
  end)
end)

describe("an input", function()
  it("prints each expression with its type", function()
    steps {
      { "1 / 2; 1.0 / 2;", "0 : i32\n0.5 : f32" },
      { "16777216.0 as f32 + 1", "16777216.0 : f32" },
      { "f32x2(1, 2).yx < 2", "boolx2(false, true) : boolx2" },
      { "f32x3(-1, 0, 1) / 0", "f32x3(-inf, nan, inf) : f32x3" },
      { "enum K { A, B } rec R { k: K; } [1]R { R { k: K.B } }", "[1]R { R { k: K.B } } : [1]R" },
      { "fun nothing() { } nothing()" },
      { "$bayer(2)[1]", "[2]f32 { 0.875, 0.375 } : [2]f32" },
      { "// only a comment" },
    }
  end)

  it("goes on until its brackets close", function()
    steps {
      { "max(\n1, // )\n\n/* ( \n */ 2)", "2 : i32" },
      { '$assert(true, "(")' },
      { "/// One.\n#[test]\nfun one()\n{\n}" },
      { ":doc one", "#[test]\nfun one()\n  One." },
      { "(true ? 1\n: 2)", "1 : i32" },
      { "(1]", has = { "error" } },
      { "1 +", has = { "found the end of the input" } },
      { "fun headless()\n7", has = { "error", "7 : i32" } },
      { "fun open() {\n:type 1.0 as f64", has = { "error", "f64" } },
      { "if (true) { }\nelse { }", has = { "write `} else {` on one line" } },
    }
  end)

  it("keeps variables, and runs statements on them", function()
    steps {
      { "var n = 0; for (i in 0..5) { n += i; } n", "10 : i32" },
      { "rec P { at: f32x2; } var p: P; p.at.y = 3; p", "P { at: f32x2(0.0, 3.0) } : P" },
      { "fun next(x: *i32) i32 { *x += 1; return *x; }" },
      { "val first = n.next(); val second: i32 = n.next()" },
      { "i32x3(first, second, n)", "i32x3(11, 12, 12) : i32x3" },
      { "if (n > 0) { n = 1; } else { n = 2; } n", "1 : i32" },
      { "{ var inner = 4; n = inner; } n", "4 : i32" },
      { "$if (true) { n = 5; } $for (i in 0..2) { n += 1; } n", "7 : i32" },
      { "undeclared = 2", has = { "`var undeclared = ...`" } },
      { "#[storage(0, 0)] var store: P; store.at.x = 1", has = { "`:lua variables.store = ...`" } },
      { ":lua variables.store = {}\nval ONE = 1.0; store.at.x += ONE; store.at", "f32x2(1.0, 0.0) : f32x2" },
      { "first = 2", has = { "cannot assign" } },
      { "var n = n + 0.5", has = { "error" } },
      { "var n = n as f32 + 0.5; n", "7.5 : f32" },
    }
  end)

  it("changes nothing when it fails", function()
    steps {
      { "var n = 1; fun bump() i32 { n += 1; return n; }" },
      { "bump() / (n - 2)", has = { "division by zero" } },
      { "val bad: f32x2 = bump()", has = { "must be `f32x2`" } },
      { "val bump = bump() / (n - 2)", has = { "division by zero" } },
      { "fun bump() i32 { return nope; }", has = { "unknown name" } },
      { "val bad: Nope = bump()", has = { "<input>:11:10: error: unknown name `Nope`" } },
      { "bump()", "2 : i32" },
    }
  end)

  it("is stopped by the step limit", function()
    steps({ { "while (true) { }", has = { "step limit" } }, { "1", "1 : i32" } }, nil, "--step-limit", "1000")
  end)

  it("has errors that point at what was typed", function()
    local output = helpers.pipe [[
val a = 1; fun at(i: i32) i32 { return [2]i32 { 1, 2 }[i]; }
val b = 2
  /* é */ b; at(5)
:type b + nope
fn f() {}
exit
]]
    support.assert_contains(output, "<input>:1:40: error:")
    support.assert_contains(output, "1 | val a = 1; fun at(i: i32)")
    support.assert_contains(output, "<input>:3:14: note:")
    support.assert_contains(output, "<input>:4:11: error: unknown name `nope`\n  4 | :type b + nope\n")
    support.assert_contains(output, "`fun`, not `fn`")
    support.assert_contains(output, "`:quit`")
  end)

  it("survives any prefix of awkward text", function()
    local text = '#[a("\\"")] pub compute(1) fun f[T](x: T) { $if (x) { } } use a.{b, c}; val x: [2]f32 = $h(1); \0\xFF'
    local inputs = {}
    for length = 1, #text do
      inputs[length] = { text:sub(1, length) .. "\n:plot " .. text:sub(length), has = { "error" } }
    end
    steps(inputs)
  end)
end)

describe("a declaration", function()
  it("replaces its namesake, for what uses it too", function()
    steps {
      { "fun f() i32 { return 1; } fun g() i32 { return f() + 10; }" },
      { "fun f() i32 { return 2; } g()", "12 : i32" },
      { "val k = 1; val twice = 2 * k; var copy = k" },
      { "val k = k + 4" },
      { "i32x3(k, twice, copy)", "i32x3(5, 10, 1) : i32x3" },
      { "k as f32 * k", "25.0 : f32" },
      { "val big = 1 << 40" },
      { "val big = big + 1; big as u64", "1099511627777 : u64" },
      { "use std.math.{PI, TAU}" },
      { "val PI = 3; PI + floor(TAU)", "9.0 : f32" },
    }
  end)

  it("sets aside the functions that it breaks, until they check again", function()
    steps {
      { "fun f() i32 { return 1; } fun g() i32 { return f(); } fun h() i32 { return g() + 10; }" },
      { "var kept = f(); kept += 1" },
      { "fun f(x: i32) i32 { return x; }", has = { "warning: `g`, `h` no longer check", "<input>:1:" } },
      { "i32x2(f(5), kept)", "i32x2(5, 2) : i32x2" },
      { "h()", has = { "unknown", "`:list h`" } },
      { ":list h", "// set aside:\nfun h() i32 { return g() + 10; }" },
      { "fun g() i32 { return f(7); }" },
      { "h()", "17 : i32" },
      { "fun f() i32 { return 3; }", has = { "no longer check" } },
      { ":forget h" },
      { "fun f(x: i32) i32 { return -x; } g()", "-7 : i32" },
      { "h()", has = { "unknown" } },
    }
  end)

  it("is refused if it cannot stand without what it breaks", function()
    steps {
      { "fun f() i32 { return 1; } fun g() i32 { return f(); }" },
      { "fun f() i32 { return g(); }", has = { "error:" } },
      { "fun f(x: i32) i32 { return g(); }", has = { "error:" } },
      { "g()", "1 : i32" },
    }
  end)

  it("is not forgotten while a function needs it", function()
    steps {
      { "fun f() i32 { return 1; } fun g() i32 { return f(); } var kept = f(); kept += 1" },
      { ":forget f", has = { "would break `g`" } },
      { ":forget f g" },
      { ":forget f", has = { "`f` is not declared" } },
      { ":list", "var kept: i32 = 2;" },
    }
  end)

  it("starts a variable afresh when its type changes under it", function()
    steps {
      { "def T = f32x2; var v: T; v.x = 1" },
      { "def T = f32x3; v", "f32x3(0.0, 0.0, 0.0) : f32x3" },
    }
  end)

  it("may come from a hook or a $if", function()
    steps {
      { ':lua shade.comptime.define("make", function(_, n) return "/// Made.\\nval MADE = " .. n .. ";" end)' },
      { "$make(4)" },
      { "$make(4); MADE", "4 : i32" },
      { ":doc MADE", "val MADE = 4\n  Made." },
      { ":forget $make" },
      { "MADE", has = { "unknown name" } },
      { "$if (true) { val W = 1; } $else { val W = 2; } W", "1 : i32" },
      { "val W = 3; W", "3 : i32" },
      { "$assert(W == 4)", has = { "error" } },
    }
  end)
end)

describe("Lua", function()
  it("runs a line, or takes over until :shade", function()
    local output = helpers.pipe [[
fun sq(x: f32) f32 { return x * x; }
:lua module:call("sq", 3), { 1, k = { "a" } }, nil
:lua
total = 0
for i = 1, 3 do
  total = total + i
end
total, type(shade.load), type(gpu.open)
:shade sq(2)
"\0\xFF"
:shade
sq(4)
]]
    assert.equal('9.0\t{ 1, k = { "a" } }\tnil\n6\tfunction\tfunction\n4.0 : f32\n"\\0\\xFF"\n16.0 : f32\n', output)
  end)

  it("has errors with their line and no traceback", function()
    steps {
      { ":lua error('boom')", has = { "<input>:1:6: error: boom" }, lacks = { "traceback" } },
      { ":lua x = = 1", has = { "<input>:3:6: error: unexpected symbol" } },
      { ":lua error({})", has = { "a table was raised" } },
      { ":lua module:compile('nope')", has = { "there is no target `nope`" } },
      { ":lua local t = {} t.t = t return t", "{ t = {...} }" },
    }
  end)
end)
