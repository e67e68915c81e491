local driver = require "tests.support.driver"
local lowered = require "tests.passes.lowered"
local programs = require "tests.passes.programs"
local support = require "tests.support"

local LOCAL = "OpVariable %S+ Function"

local function stage(body, declarations)
  return ("%s\ncompute(1) fun run(src: []const i32, res: []i32) {\n%s\n}"):format(declarations or "", body)
end

local function check(source, src, res)
  lowered.check(source, { src = src, res = #res }, { res = res })
end

-- `template` for each `#` from 0 to count - 1.
local function numbered(count, template)
  local lines = {}
  for index = 1, count do
    lines[index] = template:gsub("#", tostring(index - 1))
  end
  return table.concat(lines, "\n")
end

describe("promote-variables", function()
  it("keeps the meaning of random control flow", function()
    for batch = 1, 5 do
      local source, words = programs.batch(batch * 100, 8)
      driver.expect(driver.run(source, { src = programs.SEEDS, res = #words }).res, words, "batch " .. batch)
    end
  end)

  it("carries values that swap around a loop, in no memory", function()
    local source = stage [[
      var a = 1; var b = 2; var c = 3;
      for (var i = 0; i < src[0]; i += 1) { val t = a; a = b; b = c; c = t * 10; }
      res[0] = a; res[1] = b; res[2] = c;
    ]]
    check(source, { 4 }, { 20, 30, 100 })
    assert.equal(0, lowered.count(source, LOCAL))
  end)

  it("promotes vectors, matrices, records and arrays that are written at constant places", function()
    local source = stage(
      [[
        var r: Mixed;
        if (src[0] > 0) { r.v.y = 5; r.m[1][0] = 2; } else { r.list[1] = 9; }
        r.v.xz = i32x2(r.v.y + 1, 7);
        res[0] = r.v.x; res[1] = r.v.z; res[2] = r.m[1].x as i32; res[3] = r.list[1];
      ]],
      "rec Mixed { v: i32x3; m: f32x2x2; list: [2]i32; }"
    )
    check(source, { 1 }, { 6, 7, 2, 0 })
    check(source, { 0 }, { 1, 7, 0, 9 })
    assert.equal(0, lowered.count(source, LOCAL))
  end)

  it("leaves in memory a vector that a loop changes, but not one that lives inside a pass", function()
    local source = stage [[
      var sum: i32x2;
      for (i in 0..src[0]) { var part = i32x2(i); if (i > 1) { part.y = 10; } sum += part; }
      res[0] = sum.x; res[1] = sum.y;
    ]]
    check(source, { 4 }, { 6, 21 })
    assert.equal(1, lowered.count(source, LOCAL))
    assert.equal(1, lowered.count(source, "%%sum = " .. LOCAL))
  end)

  it("gives a switch with no default the old value", function()
    local source = stage "var x = 4; switch (src[0]) { case 1 { x = 5; } } res[0] = x;"
    check(source, { 1 }, { 5 })
    check(source, { 2 }, { 4 })
  end)

  for name, case in pairs {
    ["that an arm which returns changes"] = { 0, "if (src[1] > 0) { x = 2; res[1] = x; return; }" },
    ["that nothing reads afterwards"] = { 0, "var y = 0; if (src[1] > 0) { y = src[2]; res[1] = y; }" },
    ["that only feeds itself"] = { 1, "var y = 0; for (i in 0..src[1]) { y += 2; res[i] = 1; }" },
    ["that a loop changes only as it leaves"] = { 2, "for (i in 0..src[1]) { if (src[i] > 0) { x = i; break; } }" },
    ["beyond one for each join that needs it"] = { 1, "if (src[1] > 0) { x += 1; x *= 2; } else { x = 3; }" },
  } do
    it("makes no phi for a variable " .. name, function()
      assert.equal(case[1], lowered.count(stage(("var x = src[0]; %s res[0] = x;"):format(case[2])), "OpPhi"))
    end)
  end

  it("stays valid when a variable turns out to hold an index or a divisor that may not be used", function()
    local source = stage [[
      var far = 7; var below = -1; var zero = 0;
      val v = i32x2(src[0]); val list = [2]i32 { src[0], 2 }; var cells = list;
      if (src[0] > 5) { cells[far] = v[far] + list[below] + src[below] / zero; }
      res[0] = cells[1];
    ]]
    check(source, { 1 }, { 2 })
    support.validate(support.compile(source).code)
  end)

  it("keeps the output linear when many variables meet many exits", function()
    local function source(count)
      local declared, arms = numbered(count, "var v# = 1;"), numbered(count, "case # { v# = src[1]; }")
      return stage(("%s switch (src[0]) { %s } %s"):format(declared, arms, numbered(count, "res[0] += v#;")))
    end
    assert.is_true(#support.compile(source(1000)).code < 4.5 * #support.compile(source(250)).code)
    check(source(250), { 200, 51 }, { 300 })
  end)

  it("promotes thousands of variables that each have a branch", function()
    local source = stage(numbered(2000, "var v# = 1; if (src[0] > #) { v# = 2; } res[0] += v#;"))
    assert.equal(0, lowered.count(source, LOCAL, { validate = false }))
    assert.equal(2000, lowered.count(source, "OpSelect ", { validate = false }))
  end)
end)

describe("remove-dead-code", function()
  it("drops unused arithmetic, and keeps calls and atomics whose results are unused", function()
    local source = stage(
      "val unused = sin(src[0] as f32); val old = atomic_add(&res[0], 3); val got = bump(res);",
      "fun bump(xs: []i32) i32 { xs[1] = 8; return 1; }"
    )
    assert.equal(0, lowered.count(source, " Sin "))
    check(source, { 1 }, { 3, 8 })
  end)
end)

describe("spill-indexed-values", function()
  it("copies a value once, however often it is indexed", function()
    local source = stage(
      "val xs = make(src[0]); for (i in 0..3) { res[i] = xs[i] + xs[2 - i] * 100; }",
      "fun make(n: i32) [3]i32 { return [3]i32 { n, n + 1, n + 2 }; }"
    )
    check(source, { 4 }, { 604, 505, 406 })
    assert.equal(1, lowered.count(source, LOCAL))
  end)

  it("keeps a constant in one private variable, for all functions", function()
    local source = stage(
      "res[0] = GRID[src[0]][src[1]]; res[1] = corner(src[1]);",
      "val GRID = [2][2]i32 { [2]i32 { 1, 2 }, [2]i32 { 3, 4 } }; fun corner(i: i32) i32 { return GRID[i][i]; }"
    )
    check(source, { 0, 1 }, { 2, 4 })
    assert.equal(1, lowered.count(source, "OpVariable %S+ Private"))
    assert.equal(0, lowered.count(source, LOCAL))
  end)

  it("indexes what was loaded, not what the memory holds later", function()
    check(stage "var xs = [2]i32 { 1, 2 }; val old = xs; xs[src[0]] = 9; res[0] = old[src[0]];", { 1 }, { 2 })
    local source = "compute(1) fun run(res: [][2]i32) { val old = res[0]; res[0][1] = 9; res[1][0] = old[old[0]]; }"
    lowered.check(source, { res = { 1, 2, 0, 0 } }, { res = { 1, 9, 2 } })
  end)

  it("reads a copy of a uniform block in place", function()
    local source = [=[
      rec Table { rows: [2]i32x4; }
      compute(1) fun run(table: uniform Table, res: []i32) { val all = table; res[0] = all.rows[res[0]].y; }
    ]=]
    lowered.check(source, { table = { 1, 2, 3, 4, 5, 6, 7, 8 }, res = { 1 } }, { res = { 6 } })
    assert.equal(0, lowered.count(source, LOCAL))
  end)

  it("spills parameters, matrices, fields, and values that a loop carries into its step", function()
    local source = stage(
      [=[
        res[0] = column(f32x2x2(1, 2, 3, 4), src[0]);
        var xs = [2]i32 { 1, 2 };
        for (var i = 0; i < 6; i += pick(Box { xs: xs }, src[0]) + (true ? xs : xs)[src[0]]) { res[1] += 1; }
        for (i in 0..3) { val ys = xs; xs[1] += ys[src[0]]; }
        res[2] = xs[1];
      ]=],
      [[
        rec Box { xs: [2]i32; }
        fun column(m: f32x2x2, i: i32) i32 { return m[i][i] as i32; }
        fun pick(box: Box, i: i32) i32 { return box.xs[i]; }
      ]]
    )
    check(source, { 1 }, { 4, 2, 16 })
  end)
end)
