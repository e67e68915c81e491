-- Programs that SPIRV-Tools' optimiser gets wrong when it is used plainly.
local driver = require "tests.support.driver"
local shade = require "shadelua"
local support = require "tests.support"

local function optimized(source, buffers)
  local module = shade.parse(source)
  local result = module:compile("vulkan", { optimize = true })
  assert.same({}, result.warnings)
  support.validate(result.code)
  return driver.run(module, buffers, { optimize = true }).res
end

describe("optimised code", function()
  it("keeps a change to a vector in a local array", function()
    local source = [[
      compute(1) fun run(src: []const f32, res: []f32) {
          var points: [3]f32x2;
          if (src[0] > 0) { points[1].y = src[1]; }
          res[0] = points[1].y;
      }]]
    driver.expect(optimized(source, { src = { 1.0, 7.0 }, res = 1 }), { 7.0 })
  end)

  it("is valid when loops that always return are inlined in a loop", function()
    local source = [[
      fun count(res: []u32) u32 {
          for (a in 0..3) { for (b in 0..3) { res[1] += 1; return 5; } }
          return 0;
      }
      compute(1) fun run(res: []u32) { for (i: u32 in 0..res[2]) { res[0] = count(res); } }]]
    driver.expect(optimized(source, { res = { 0, 0, 4 } }), { 5, 4 })
  end)

  it("multiplies by a matrix with a column of zeros", function()
    local source = [[
      fun both(m: f32x2x2, v: f32x2) f32x4 { return f32x4(v * m, m * v); }
      compute(1) fun run(res: []f32x4) { res[0] = both(f32x2x2(1, 2, 0, 0), f32x2(3, 4)); }]]
    driver.expect(optimized(source, { res = 4 }), { 11.0, 0.0, 3.0, 6.0 })
  end)

  it("casts the bits of a lane of a vector of zeros", function()
    local source = [[
      fun joined(low: u32x2) u64 { return bitcast(u64, u32x2(low.y, 9)); }
      compute(1) fun run(res: []u64) { res[0] = joined(u32x2()); }]]
    driver.expect(optimized(source, { res = { 1, 1 } }), { 0, 9 })
  end)

  it("divides halves by constants", function()
    local source = [[
      fun ratio(a: f16, b: f16) f16 { return a / b; }
      compute(1) fun run(src: []const f32, res: []f32) {
          res[0] = (-(src[0] as f16) / 4) as f32; res[1] = (3 / -(src[0] as f16)) as f32; res[2] = ratio(1, 8) as f32;
      }]]
    driver.expect(optimized(source, { src = { 6.0 }, res = 3 }), { -1.5, -0.5, 0.125 })
  end)

  it("keeps the value of a negated quotient", function()
    local source = [[
      fun seventh(x: u32) u32 { return x / 7; }
      compute(1) fun run(src: []const u32, res: []u32) {
          res[0] = -(src[0] / 7); res[1] = -seventh(src[0]); res[2] = -(700 / src[0]);
          res[3] = -(src[1] as i32 / -2147483648) as u32;
      }]]
    driver.expect(optimized(source, { src = { 70, 0x80000000 }, res = 4 }), { -10, -10, -10, -1 })
  end)

  it("keeps the value of a negated quotient in GLSL", function()
    local module = shade.load(support.folder():write("negate.comp", [[
      #version 450
      layout(binding = 0) buffer Block { uvec2 pair; uint one; };
      void main() { pair = -(pair / 7u); one = -(one / 7u); }]]))
    driver.expect(driver.run(module, { [0] = { 70, 14, 21, 0 } }, { optimize = true })[0], { -10, -2, -3 })
  end)
end)

describe("code that the optimiser spoils is kept as it was, with a warning:", function()
  local function assert_kept(module)
    local result = module:compile("vulkan", { optimize = true, validate = false })
    support.validate(result.code)
    assert.equal(1, #result.warnings)
    assert.equal("warning", result.warnings[1].severity)
    support.assert_contains(result.warnings[1].message, "is not optimised")
  end

  it("Shade", function()
    local source = [[
      fun stride(res: []u32) u32 { res[1] += 1; if (res[0] > 0) { return 2; } else { return 2; } }
      compute(1) fun run(res: []u32) { for (var i: u32 = 0; i < res[2]; i += stride(res)) {} }]]
    assert_kept(shade.parse(source))
    driver.expect(driver.run(source, { res = { 0, 0, 6 } }, { optimize = true }).res, { 0, 3 })
  end)

  it("GLSL", function()
    assert_kept(shade.load(support.folder():write("spoilt.comp", [[
      #version 450
      layout(binding = 0) buffer Block { uint res[]; };
      uint stride() { res[1] += 1u; if (res[0] > 0u) { return 2u; } else { return 2u; } }
      void main() { for (uint i = 0u; i < res[2]; i += stride()) {} }]])))
  end)
end)
