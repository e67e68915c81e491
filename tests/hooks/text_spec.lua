local driver = require "tests.support.driver"
local helpers = require "tests.hooks.helpers"
local shade = require "shadelua"
local support = require "tests.support"

local define, error_of, value_of = helpers.define, helpers.error_of, helpers.value_of

define("text", function(_, text) return text end)

describe("a hook's text", function()
  it("is read as declarations, which every function and later form can see", function()
    define("accessors", function(_, record)
      local lines = {}
      for index, field in ipairs(record.fields) do
        lines[index] = ("fun get_%s(r: %s) %s { return r.%s; }"):format(field.name, record, field.type, field.name)
      end
      return table.concat(lines, "\n")
    end)
    local source = [[
      compute(1) fun run(o: []f32) { o[0] = get_mass(Body { mass: o[0] }) + get_pos(Body { pos: f32x2(K) }).y; }
      $accessors(Body);
      $text("val K = 2; use std.math;");
      $assert(K == 2 && math.PI > 3);
      rec Body { pos: f32x2; mass: f32; }
    ]]
    driver.expect(driver.run(source, { o = { 0.5 } }).o, { 2.5 })
  end)

  it("may declare stages, options, tests and public names", function()
    local folder = support.folder {
      ["lib.shade"] = '$text("#[option] pub val GAIN = 1; pub fun one() i32 { return GAIN; }");',
      ["main.shade"] = 'use lib; val X = lib.one(); $text("compute(2) fun run() { } #[test] fun made() { }");',
    }
    local module = shade.load(folder:file "main.shade", { options = { GAIN = 7 } })
    assert.equal(7, value_of(module))
    assert.equal("run", module:compile("vulkan").layout.entries[1].name)
    assert.equal("made", require("shadelua.cpu").tests(require("shadelua.module").unwrap(module), {})[1].name)
  end)

  it("is read as statements, in the scope of the call", function()
    assert.equal(23, value_of [[
      fun f() i32 {
        $text("var sum = 20;");
        for (i in 0..9) { $text("if (i == 3) { break; } sum += i;"); }
        $text("return sum;");
      }
      val X = f();
    ]])
  end)

  it("may be empty, or call other hooks", function()
    define("nothing", function() end)
    assert.equal(4, value_of '$nothing(); fun f() { $nothing(); $text(""); } $text("$text(\\"val X = 4;\\");");')
  end)

  it("is made afresh for each target, each generic copy and each pass, and never on a side not taken", function()
    local calls = {}
    define("note", function(ctx, value) calls[#calls + 1] = ctx.target.name .. " " .. tostring(value) end)
    local module = shade.parse [[
      fun f[T](x: T) { $note(T); }
      fun g() { f(1); f(1.0); f(2); $for (i in 0..2) { $note(i); } $if (false) { $note(9); $unknown(); } }
    ]]
    module:compile("vulkan")
    module:compile("vulkan")
    assert.same({ "vulkan 0", "vulkan 1", "vulkan i32", "vulkan f32" }, calls)
    module:compile("vulkan1.1")
    assert.equal("vulkan1.1 f32", calls[8])
  end)

  it("must be a string", function()
    define("lines", function() return { "val A = 1;" } end)
    error_of("$lines();", "stands for declarations", "a table")
    error_of("fun f() { $lines(); }", "stands for statements")
  end)

  it("cannot be the step of a loop", function()
    error_of('fun f() { for ($text("var i = 0;"); i < 3; $text("return;")) { } }', "the step of a `for`")
  end)

  it("compiles with debug information", function()
    local source = '$text("fun one() f32 { return 1; }"); compute(1) fun run(o: []f32) { $text("o[0] = one();"); }'
    support.validate(support.compile(source, { debug = true }).code)
  end)
end)

describe("an error in a hook's text", function()
  local function assert_shown(error, line, generated_line, generated)
    assert.same({ "main.shade", line }, { error.file, error.line })
    support.assert_contains(error.source, "$text(")
    local note = error.notes[1]
    assert.same({ "<$text>", generated_line, generated }, { note.file, note.line, note.source })
  end

  it("is reported at the call, and shows the text", function()
    local error = error_of('\n$text("val A = 1;\\nval B: bool = 2.5;");', "must be `bool`")
    assert_shown(error, 2, 2, "val B: bool = 2.5;")
    assert.equal(15, error.notes[1].column)
    assert_shown(error_of('fun f() {\n\n$text("val x = y;"); }', "unknown name `y`"), 3, 1, "val x = y;")
  end)

  it("of syntax hides the errors that would only follow from it", function()
    assert_shown(error_of('$text("val = 1;"); val B = A;', "expected"), 1, 1, "val = 1;")
    assert_shown(error_of('fun f() i32 { $text("val a = (1; return a;"); }', "expected"), 1, 1, "val a = (1; return a;")
    assert_shown(error_of('fun f() { $text("} fun g() {"); }', "`}`"), 1, 1, "} fun g() {")
  end)

  it("shows each level of nested calls", function()
    local error = error_of [[$text("\n$text(\"val A: Nope;\");");]]
    assert.same({ "val A: Nope;", '$text("val A: Nope;");' }, { error.notes[1].source, error.notes[2].source })
  end)

  it("shows the text where it is only a related place", function()
    local error = error_of('$text("fun f(x: i32) { }");\nfun g() { f(); }', "`f` is declared here")
    assert.same({ 2, 1, "fun f(x: i32) { }" }, { error.line, error.notes[1].line, error.notes[2].source })
  end)

  it("is shown so when a target or the evaluator finds it", function()
    local source = '\n$text("compute(1) fun run(o: []f64) { o[0] = sin(o[1]); }");'
    local error = support.failure(source, { name = "main" }).diagnostics[1]
    assert_shown(error, 2, 1, "compute(1) fun run(o: []f64) { o[0] = sin(o[1]); }")
    local module = shade.parse '$text("fun f(x: i32) i32 { return 1 / x; }");'
    local _, failure = pcall(module.call, module, "f", 0)
    assert_shown(failure.diagnostics[1], 1, 1, "fun f(x: i32) i32 { return 1 / x; }")
  end)

  it("stops a hook that keeps calling itself", function()
    define("again", function() return "$again(); $again();" end)
    error_of("$again();", "`$again`", "32 deep")
    error_of("fun f() { $again(); }", "`$again`", "32 deep")
    define("typed", function() return {}, "[len($typed())]f32" end)
    error_of("val X = $typed();", "`$typed`", "32 deep")
  end)
end)
