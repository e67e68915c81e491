local shade = require "shadelua"
local support = require "tests.support"

local repeated = support.repeated

local BUFFERS = ("abcdefgh"):gsub(".", "%0: []const i32, ")

local CASES = {
  { "constants that wait for one another", repeated(3000, "val c@ = c& + 1;") .. "val c3000 = 1;", "over 2000 deep" },
  { "records that double", "rec R0 { a: u32; }" .. repeated(25, "rec R& { a: R@; b: R@; }"), "`R15` is too large" },
  { "an untyped number that doubles", "val a0 = ~1;" .. repeated(60, "val a& = a@ + a@;"), "10000 operations" },
  {
    "generic copies that double",
    repeated(30, "fun g@[T](x: T) { g&([1]T { x }); g&([2]T()); }") .. "fun g30[T](x: T) { } fun top() { g0(1); }",
    "10000 copies",
  },
  { "unrolled passes", "fun f() { $for (i in 0..400) { $for (j in 0..400) { } } }", "100000 unrolled passes" },
  {
    "unrolled instructions",
    "fun f(p: *i32) { $for (i in 0..99999) { " .. ("*p += i;"):rep(20) .. " } }",
    "3000000 instructions",
  },
  {
    "instructions of generic copies",
    "fun g[N](a: [N]i32, p: *i32) { " .. ("*p += a[0];"):rep(400) .. " }"
      .. "fun f(p: *i32) { $for (i in 1..9000) { g([i]i32(), p); } }",
    "3000000 instructions",
  },
  { "unrolled blocks", "fun f() { $for (i in 0..99999) { " .. ("{}"):rep(300) .. " } }", "20000000 statements" },
  {
    "constants that each stay within the step limit",
    "fun f(n: u32) u32 { for (i in 0..400) { var a: [1000000]u32; a[i] = n; } return n; }"
      .. repeated(200, "val A@ = f(@);"),
    "steps in all",
  },
  { "long names", ("val %s = 1;"):format(("a"):rep(1001)), "at most 1000 characters" },
  {
    "copies for each order of buffers",
    repeated(40, ("fun f@(%s) { f&(b, c, d, e, f, g, h, a); f&(b, a, c, d, e, f, g, h); }"):format(BUFFERS))
      .. ("fun f40(%s) {} compute(1) fun run(%s) { f0(a, b, c, d, e, f, g, h); }"):format(BUFFERS, BUFFERS),
    "20000 copies of functions",
  },
  {
    "indices on the way into a buffer",
    ("rec Deep { a: %su32; } fun take(%s) {}"):format(("[1]"):rep(18), repeated(15, "p@: *const u32,"))
      .. "compute(1) fun run(at: []u32, deep: *const Deep) { val i = at[0];"
      .. ("take(%s); }"):format(("&deep.a" .. ("[i]"):rep(18) .. ","):rep(15)),
    "more than 255 arguments",
    "wgsl",
  },
  {
    "constants that double",
    "def T0 = [2]i32; val a0 = T0 { 1, 2 };" .. repeated(19, "def T& = [2]T@; val a& = T& { a@, a@ };")
      .. ("fun f(i: i32) i32 { return a19%s; }"):format(("[i]"):rep(20)),
    "too large to print",
    "glsl",
  },
  {
    "resources to find slots for",
    repeated(2049, "#[sampler(9, @)] var t@: Sampler2D;") .. "compute(1) fun run() { }",
    "more than 2048 resources",
    "wgsl",
  },
  { "functions and variables", repeated(10100, "var g@: u32; fun f@() { }"), "10100 functions times 10100 variables" },
  { "endless constants", "fun f() u32 { while (true) { } }" .. repeated(200, "val A@ = f();"), "step limit" },
}

describe("past a limit", function()
  for _, case in ipairs(CASES) do
    it(case[1] .. " give an error with a line", function()
      local failure = support.failure(case[2], { target = case[4] })
      assert.equal("compile", failure.kind)
      assert.matches(case[3], failure.diagnostics[1].message, 1, true)
      assert.is_number(failure.diagnostics[1].line)
    end)
  end
end)

describe("a diagnostic stays short:", function()
  it("on a very long line", function()
    local diagnostic = support.failure("fun f() { val é = 1; nope(); }" .. (" "):rep(40000)).diagnostics[1]
    assert.same({ 1, 15 }, { diagnostic.line, diagnostic.column })
    assert.is_nil(diagnostic.source)
  end)

  it("with a very long message", function()
    local folder = support.folder { ["a.shade"] = ('$assert(false, "<%s>");'):format(("é"):rep(10000)) }
    local text = folder:shadelua({ "check", "a.shade" }).stderr
    assert.matches("<éé[^\n]*é %.%.%. é[^\n]*é>\n", text)
    assert.is_true(#text < 4000 and utf8.len(text) ~= nil)
    assert.matches("é ... é", folder:shadelua({ "check", "a.shade", "--diagnostics", "json" }).stderr, 1, true)
  end)

  it("with a long cycle of imports", function()
    local folder = support.folder()
    for index = 0, 49 do
      folder:write(("m%d.shade"):format(index), ("use m%d;"):format((index + 1) % 50))
    end
    local _, failure = pcall(function() shade.load(folder:file "m0.shade"):compile "vulkan" end)
    assert.equal(20, #failure.diagnostics[1].notes)
  end)
end)

describe("the search for a name that was meant", function()
  local function hint_among(count)
    local others = repeated(count, "fun some_other_name_@() { }")
    return support.failure(others .. "fun the_name_that_fits() { the_name_that_fist(); }").diagnostics[1].hint
  end

  it("covers a large module, and gives up in a huge one", function()
    assert.equal("did you mean `the_name_that_fits`?", hint_among(5000))
    assert.is_nil(hint_among(10000))
  end)
end)

describe("a pipe", function()
  it("is not waited for as an import", function()
    local folder = support.folder { ["a.shade"] = "use pipe;" }
    assert.equal(0, support.execute({ "mkfifo", folder:file "pipe.shade" }).status)
    support.assert_contains(folder:shadelua({ "check", "a.shade" }).stderr, "not a regular file")
  end)
end)
