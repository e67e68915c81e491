-- What WGSL would refuse if it were spelled plainly: constants that it works out, and text that reads as a template.
local backend = require "tests.text.backends.wgsl"
local driver = require "tests.support.driver"
local helpers = require "tests.text.wgsl.helpers"
local shade = require "shadelua"
local support = require "tests.support"

local accepted, gives, refused = helpers.accepted, helpers.gives, helpers.refused

describe("on wgsl, a constant", function()
  it("may be infinite or a NaN, alone, in a table or as a variable's first value", function()
    gives([[
      use std.math.{INF};
      rec Range { low: f32; high: f32x2; }
      val EDGES = [3]f32 { -INF, 1, INF };
      var nearest: Range = Range { low: INF, high: f32x2(1, -INF) };
      var kept: f32 = INF;
      fun forget() { nearest.high.x = 2; }
      compute(1) fun run(src: []const i32, res: []u32) {
          forget();
          res[0] = bitcast(u32, EDGES[src[0] + 0]);
          res[1] = bitcast(u32, nearest.high.y);
          res[2] = bitcast(u32, min(nearest.low, 1));
          res[3] = is_inf(kept) as u32 + is_nan(f32(src[1]) + bitcast(f32, 0x7FC00000)) as u32;
          res[4] = bitcast(u32, (f32x2(INF, 3) * f32(src[0])).x);
      }]], { src = { 2, 0 } }, { 0x7F800000, 0xFF800000, 1.0, 2, 0x7F800000 })
    accepted("compute(1) fun run(res: []f16) { res[0] = (1.0 / 0.0) as f32 as f16; res[1] = 65504; res[2] = 6e-8; }")
  end)

  it("keeps its bits, though WGSL reads it as a 64-bit float first", function()
    local words, lines = { 0x15AE43FD, 0x95AE43FD, 0x7F7FFFFF, 0x00800000, 0x00000001, 0x807FFFFF }, {}
    for index, word in ipairs(words) do
      lines[index] = ("res[%d] = bitcast(f32, 0x%X as u32);"):format(index - 1, word)
    end
    gives(("compute(1) fun run(res: []f32) { %s }"):format(table.concat(lines)), {}, words)
  end)

  it("may be an edge, a bound or a count that WGSL refuses", function()
    accepted([[
      compute(1) fun run(xs: []f32, ns: []i32) {
          xs[0] = smoothstep(1, 1, xs[1]) + clamp(xs[2], 3, 2) + xs[3] / 0 + xs[4] % 0;
          xs[1] = smoothstep(f32x2(0, 1), f32x2(1), f32x2(xs[1])).x + clamp(f32x2(xs[2]), f32x2(0, 3), f32x2(2)).y;
          ns[0] = clamp(ns[1], 3, 2) + (ns[2] << 40) + (ns[3] >> -1) + extract_bits(ns[4], 30, 8);
          ns[1] = insert_bits(ns[5], 1, 40, 40);
          ns[2] = false && ns[0] / 0 > 1 / (0 as i32) ? 1 : 0;
      }]])
  end)

  it("that has a name wraps and overflows as a variable would", function()
    gives([[
      var nothing: f32;
      var far: u32 = 9;
      compute(1) fun run(res: []u32) {
          val big: u32 = 0xFFFFFFFF;
          val huge = 3e38 as f32;
          res[0] = big + 2;
          res[1] = big << 4;
          res[2] = bitcast(u32, huge * huge);
          res[3] = -big;
          res[4] = bitcast(u32, 1 / nothing);
          if (far < 2) { res[5] = [2]u32 { 1, 2 }[far] + 1 / (far - 9); }
      }]], {}, { 1, 0xFFFFFFF0, 0x7F800000, 1, 0x7F800000, 0 })
  end)

  it("is not worked out even if the IR leaves that to do", function()
    local text = shade.parse([[compute(1) fun run(res: []u32, xs: []f32) {
      val n: u32 = 0xFFFFFFFF; val x = 0 as f32; var m = n; var y = x;
      res[0] = (m << 4) * 3; xs[0] = log(y) + 1 / y; }]], { name = "test" }):ir("wgsl")
    local edited, count = text:gsub("%(load %%m[%w_.]*%)", "(copy (u32 4294967295))")
    edited = edited:gsub("%(load %%y[%w_.]*%)", "(copy (f32 0.0))")
    assert(count == 1, text)
    backend.accept(shade.read_ir(edited):compile("wgsl"))
  end)
end)

describe("on wgsl, a specialisation constant", function()
  it("may have any value without failing the pipeline", function()
    local source = [[
      #[spec(0)] val N: u32 = 0;
      #[spec(1)] val X: f32 = 0;
      fun share(total: u32) u32 { return N == 0 ? 7 : total / N; }
      compute(1) fun run(res: []u32) {
          val small = [2]u32 { 5, 6 };
          res[0] = share(res[0]);
          res[1] = N < 2 ? small[N] : 0;
          res[2] = (3 as u32 << N) + (N - 1);
          res[3] = is_inf(1 / X) as u32;
      }]]
    gives(source, { res = { 80, 0, 0, 0 } }, { 7, 5, 2, 1 })
    gives(source, { res = { 80, 0, 0, 0 } }, { 2, 0, 807, 0 }, { constants = { N = 40, X = 2.0 } })
  end)

  it("goes by its name if WGSL cannot give it its id", function()
    local source = [[
      #[spec(70000)] val loop: i32 = 1;
      #[spec(9)] val NEAR: i32 = 2;
      compute(1) fun run(res: []i32) { res[0] = loop * 10 + NEAR; }]]
    local spec = accepted(source).layout.spec
    assert.same({ "loop_", "9" }, { spec[1].key, spec[2].key })
    gives(source, {}, { 34 }, { constants = { loop = 3, NEAR = 4 } })
  end)

  it("cannot start infinite", function()
    refused("use std.math;\n#[spec(0)] val FAR: f32 = math.INF; //!\ncompute(1) fun run() {}", "FAR")
  end)
end)

describe("on wgsl", function()
  it("comparisons are not read as a template", function()
    gives([[
      fun both(p: bool, q: bool) i32 { return p as i32 * 2 + q as i32; }
      compute(1) fun run(src: []const i32, res: []i32) {
          val a = src[0]; val b = src[1];
          res[0] = both(a < b, a > b);
          res[1] = (a < b >> 1) as i32;
          res[2] = both(b > 0 && a < b, b >= a);
          res[3] = i32x2(boolx2(a < b, b >> 1 > a)).y;
          res[4] = select(a > b, a < b, b < a) as i32 + [2]bool { a < b, b > a }[a] as i32;
      }]], { src = { 1, 8 } }, { 2, 1, 3, 1, 1 })
  end)

  it("a name may be anything that WGSL reserves or predeclares", function()
    local names, lines = {}, {}
    for name in ([[loop let fn ref self type of set target storage read write private function vec3f mat2x2f array ptr
        rgba8unorm r32float textureLoad arrayLength __x _a _t1 x__y run_time_f32 run_out]]):gmatch("%S+") do
      names[#names + 1], lines[#lines + 1] = name, ("var %s = res[0] + 1;"):format(name)
    end
    gives(("rec struct { enable: u32; __y: u32; }\ncompute(1) fun alias(res: []u32) { %s res[0] = %s + %s; }"):format(
      table.concat(lines),
      table.concat(names, " + "),
      "struct { enable: len(res), __y: 2 }.enable"
    ), {}, { #names + 1 })
  end)

  it("only core WGSL is used for swizzles and pointers", function()
    local code = accepted([[
      rec Body { at: f32x4; }
      fun nudge(body: *Body) { body.at.zx += f32x2(1, 2); }
      compute(1) fun run(bodies: []Body) { var own = bodies[0]; nudge(&own); nudge(&bodies[1]); bodies[0] = own; }
    ]]).code
    assert.is_nil(code:find("%.[xyzw][xyzw]+ %p?= "), code)
    support.assert_contains(code, "(*body).at")
    support.assert_lacks(code, "ptr<storage")
  end)

  it("statements nest as deep as Tint allows, and values are as large", function()
    local function nested(depth, ladder)
      local opening = ("if (res[0] > 0) { "):rep(depth) .. ("res[2] = 1; } else if (res[1] > 0) { "):rep(ladder)
      return ("compute(1) fun run(res: []u32) { %s res[1] = 1; %s } //!"):format(opening, ("}"):rep(depth))
    end
    accepted(nested(62, 1))
    refused(nested(62, 2), "nested")
    refused(nested(63, 0), "nested")
    local large = "compute(1) fun run(res: []u32) {\nvar all: [%d]u32; //!\nall[res[0] + 1] = 1; res[0] = all[2]; }"
    accepted(large:format(16384))
    refused(large:format(16385), "`[16385]u32`")
    refused("rec All { words: [20000]u32; }\ncompute(1) fun run(a: *All, b: *All) { *a = *b; } //!", "`All`")
  end)

  it("labels are as many as Tint allows", function()
    local function switch(count)
      local labels = support.repeated(count, "@,"):gsub("\n", "")
      return ("compute(1) fun run(res: []u32) { switch (res[0]) { case %s { res[1] = 1; } } } //!"):format(labels)
    end
    accepted(switch(16382))
    refused(switch(16383), "labels")
  end)

  it("an instruction is WGSL's function, for the types that it takes", function()
    local declared = '#[op("wgsl", "core", "countLeadingZeros")] fun zeros[T](x: T) T;\n'
    local source = declared .. "compute(1) fun run(res: []u32) { res[0] = zeros(res[0]); }"
    assert.same({ 29 }, driver.run(source, { res = { 5 } }, { target = "wgsl" }).res)
    accepted('#[op("wgsl", "core", "acosh")] fun f(x: f32) f32;\ncompute(1) fun run(res: []f32) { res[0] = f(0); }')
    refused(declared .. "compute(1) fun run(res: []f32) { res[0] = zeros(res[0]); } //!", "countLeadingZeros")
  end)
end)
