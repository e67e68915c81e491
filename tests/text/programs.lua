-- Programs that shader compilers have got wrong. Each defines `check`, which fills `res` from `src`. The inputs come
-- from a block, so that nothing is folded. `absent` is a pattern that the output must not hold.
local MIN = -0x80000000

return {
  {
    name = "signed % takes the dividend's sign, and never uses the language's own",
    src = { -7, 7, 3, -3 },
    expected = { -1, 1, -1, 1, -1, 1 },
    absent = "[%w_%])] %%=? ",
    body = [[
      res[0] = src[0] % src[2]; res[1] = src[1] % src[3]; res[2] = src[0] % src[3];
      var x = src[1]; x %= src[2]; res[3] = x;
      val both = i32x2(src[0], src[1]) % src[2]; res[4] = both.x; res[5] = both.y;]],
  },
  {
    name = "float % truncates and mod floors",
    src = { -7, 3 },
    expected = { -1, 2, 1, -2 },
    body = [[
      val a = f32(src[0]); val b = f32(src[1]);
      res[0] = i32(round(a % b)); res[1] = i32(round(mod(a, b)));
      res[2] = i32(round((f32x2(-a) % -b).y)); res[3] = i32(round(mod(f32x2(-a), -b).y));]],
  },
  {
    name = "shift counts are masked and integers wrap",
    src = { 1, 33, -8, 0x7FFFFFFF, MIN },
    expected = { 2, -4, 0x7FFFFFFC, MIN, MIN, 1, 0x7FFFFFFF, 2, MIN, 1 },
    body = [[
      res[0] = src[0] << src[1]; res[1] = src[2] >> src[1]; res[2] = i32(u32(src[2]) >> src[1]);
      res[3] = src[3] + src[0]; res[4] = -src[4]; res[5] = src[3] * src[3]; res[6] = src[4] - 1;
      res[7] = src[0] << 33; res[8] = abs(src[4]); res[9] = (src[3] + 1 < src[3]) as i32;]],
  },
  {
    name = "literals keep every bit",
    src = { 0, 1 },
    expected = {
      MIN, -1, 0x7F800000, 0xFF800000, 0x7F7FFFFF, 0x3DCCCCCD, 0x00800000, 0x4B800001, 1, MIN + 1, 0x7F000000,
    },
    declarations = [[
      val INF: f32 = 1.0 / 0.0;
      val FLOATS = [7]f32 { INF, -INF, 3.4028234e38, 0.1, 1.17549435e-38, 16777218, 1.7014118e38 };]],
    body = [[
      res[0] = src[0] + -2147483648; res[1] = i32(u32(src[0]) | 0xFFFFFFFF);
      for (i in 0..6) { res[2 + i] = bitcast(i32, FLOATS[src[0] + i]); }
      res[8] = is_nan(select(src[1] == 1, INF - INF, 0.0)) as i32; res[9] = src[1] - -2147483648;
      res[10] = bitcast(i32, FLOATS[src[0] + 6]);]],
  },
  {
    name = "a run-time index picks from a swizzle, and not from the vector under it",
    src = { 1, 20, 30, 40 },
    expected = { 40, 40, 30, 40 },
    body = [=[
      val at = src[0];
      res[0] = (given.words[0].zw)[at]; res[1] = (given.words[0].zw + 0)[at];
      res[2] = (true ? given.words[0].wz : i32x2())[at]; res[3] = (given.words[0].zw * 1)[at as u32];]=],
  },
  {
    name = "literals beside bools and counts keep full precision",
    src = { 1, 0, 31 },
    expected = { 100001, 100001, 100001, 100001, 100001, 100001, 3100000, 0x12345678, 0x1234567, 100001, 100001 },
    body = [=[
      val yes = src[0] == 1; val pair = boolx2(yes, src[1] == 1);
      res[0] = yes ? 100001 : 2; res[1] = i32(yes) * 100001; res[2] = i32(f32(yes) * 100001);
      res[3] = i32(select(pair, f32x2(100001), f32x2(3)).x); res[4] = select(pair, i32x2(100001), i32x2(3)).x;
      res[5] = i32x2(7, 100001)[src[0]]; res[6] = count_ones(src[2] | 0x7FFFFFFF) * 100000;
      res[7] = insert_bits(0, 0x12345678, u32(src[1]), u32(src[2]));
      res[8] = extract_bits(0x12345678, u32(src[0] * 4), 28);
      res[9] = i32((yes ? 100001.0 : 2.0) * 1.0); res[10] = (pair as i32x2 * 100001).x;]=],
  },
  {
    name = "names that other languages reserve are renamed without new clashes",
    src = { 1, 2 },
    expected = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12 },
    declarations = [[
      rec vec3 { float: i32; float_: i32; texture: i32; }
      rec Ray { vec3: vec3; }
      var gl_FragCoord = 3;
      var _ = 4;
      fun inversesqrt(sampler2D: i32) i32 { return sampler2D; }
      fun frac(half: i32, a__b: i32, a_b: i32) i32 { return half + a__b * a_b; }
      fun metal(loop: i32) i32 { val loop_ = loop; { val loop = loop_ + 1; return loop; } }]],
    body = [[
      val ray = Ray { vec3: vec3 { float: src[0], float_: src[1] } };
      res[0] = ray.vec3.float; res[1] = ray.vec3.float_; res[2] = gl_FragCoord; res[3] = _;
      val _t1 = inversesqrt(5); val GL_ES = frac(0, 2, 3); val webgl_x = metal(6); val __LINE__ = 8 * src[0];
      res[4] = _t1; res[5] = GL_ES; res[6] = webgl_x; res[7] = __LINE__;
      val uint = u32(src[0]); val float4 = f32(uint); val vec4f = i32(float4); val lerp = min(vec4f, 5);
      res[8] = lerp * 9; { val min = lerp * 10; res[9] = min; val int = i32(u32(min) + uint); res[10] = int; }
      val NULL = 6; val main = src[1]; res[11] = NULL * main;]],
  },
  {
    name = "brackets keep Shade's precedence",
    src = { 6, 3, 2, 1 },
    expected = { 6, 9, 5, 6, 1, 48, 7, 1, 1, -9, 2, 1, 3, 1 },
    body = [[
      val a = src[0]; val b = src[1]; val c = src[2]; val d = src[3];
      res[0] = -(-a); res[1] = a - -b; res[2] = a - (b - c); res[3] = a / (b / c); res[4] = (a & b == c) as i32;
      res[5] = a << c + d; res[6] = a | b & c ^ b; res[7] = (a < b || c > d && d < a) as i32;
      res[8] = ((a < b) == (c < d)) as i32; res[9] = -(a + b); res[10] = (a > b ? c > d : false) ? c : d;
      res[11] = select(a < b, 0, (c > d) as i32); res[12] = (i32x2(a, b) + i32x2(0)).y; res[13] = ~~d;]],
  },
  {
    name = "effects happen once, in order, and only where the source has them",
    src = { 1, 0 },
    expected = { 12, 3, 3, 14, 5, 65, 8, 5, 7, 98 },
    declarations = [[
      var count = 0;
      fun next() i32 { count += 1; return count; }
      fun pair(a: i32, b: i32) i32 { return a * 10 + b; }]],
    body = [[
      res[0] = pair(next(), next());
      if (src[1] == 1 && next() > 0 || src[0] == 1 || next() > 0) { res[1] = next(); }
      res[2] = src[0] == 1 ? count : next();
      var cells = [8]i32 { 10, 10, 10, 10, 10, 10, 10, 10 };
      cells[next()] += count; res[3] = cells[4];
      res[4] = count * 0 + next();
      res[5] = count + next() * 10;
      var a = 1; var b = 2;
      for (i in 0..src[0] + 2) { val old = a; a = b; b = old + b; }
      res[6] = b; res[7] = a;
      select(src[1] == 1, next(), 0); res[8] = count;
      val lanes = i32x2(next(), next()); res[9] = pair(lanes.y, lanes.x);]],
  },
  {
    name = "continue leaves a switch, and a loop's local is zeroed on every pass",
    src = { 5, 1 },
    expected = { 321, 5, 5, 6, 12 },
    declarations = "fun step(i: *i32) bool { *i += 1; return *i < 4; }",
    body = [[
      for (i in 0..src[0]) {
          switch (i) {
              case 0 { continue; }
              case 1, 3 { res[0] += 10; }
              default { if (i == 4) { break; } res[0] += 1; continue; }
          }
          res[0] += 100;
      }
      for (i in 0..src[0]) {
          var sum: i32; var cells: [40]i32;
          sum += 1; cells[src[1] ] += 1; res[1] += sum; res[2] += cells[1];
      }
      var n = 0;
      while (step(&n)) { res[3] += n; }
      for (var k = 0; k < 7; k += k > 2 && src[1] == 1 ? 3 : 1) { if (k == 0) { continue; } res[4] += k; }]],
  },
  {
    name = "arrays of arrays and of records are values",
    src = { 1, 2 },
    expected = { 6, 60, 3, 1, 0, 7 },
    declarations = [[
      rec Cell { grid: [2][3]i32; on: bool; }
      var cells: [20]Cell;
      fun scaled(grid: [2][3]i32) [2][3]i32 { var made = grid; made[1][2] *= 10; return made; }]],
    body = [[
      val grid = [2][3]i32 { [3]i32 { 1, 2, 3 }, [3]i32 { 4, 5, src[1] * 3 } };
      val other = scaled(grid); val row = grid[src[0] - 1];
      res[0] = grid[src[0] ][src[1] ]; res[1] = other[1][src[1] ]; res[2] = row[2]; res[3] = (grid != other) as i32;
      res[4] = cells[src[1] ].grid[1][1];
      cells[3].grid[1] = [3]i32 { 7, 8, 9 }; res[5] = cells[src[0] + 2].grid[1][0];]],
  },
}
