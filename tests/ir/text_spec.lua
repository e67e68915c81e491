local corpus = require "tests.ir.corpus"
local driver = require "tests.support.driver"
local shade = require "shadelua"
local support = require "tests.support"

local function check(module, target)
  local first, second = corpus.check_round_trip(module, target)
  assert.same(first.layout, second.layout)
end

describe("the IR's text reads back to the same text, code and layout:", function()
  for _, shader in ipairs(corpus.shaders()) do
    it(shader.name, function()
      check(shade.load(shader.path, shader.settings), "vulkan")
    end)
  end

  it("numbers at the edges of their types", function()
    check(shade.parse [[
      rec Out { a: [7]f32; b: [3]f64; c: [2]i64; d: u64; e: [2]f16; }
      compute(1) fun run(out: *Out) {
          out.a = [_]f32 { -0.0, 1e-45, 3.4028235e38, 1.0 / 3, 1.0 / 0, bitcast(f32, 0xFF800001 as u32), 0.0 / 0 };
          out.b = [_]f64 { 5e-324, 1.7976931348623157e308, 0.1 };
          out.c = [_]i64 { -9223372036854775808, 9223372036854775807 };
          out.d = 18446744073709551615;
          out.e = [_]f16 { 6e-8, 65504 };
      }]], "vulkan")
  end)

  it("constants that are zero, however they are spelt", function()
    check(shade.parse [[
      rec Pair { a: f32; b: [2]i32; }
      val NONE = [2]i32 { 0, 0 };
      fun zero() Pair { var p: Pair; p.a = 1; p.a = 0; return p; }
      val WORKED_OUT = zero();
      compute(1) fun run(out: []Pair) { out[0] = Pair(); out[1] = Pair { a: 0, b: NONE }; out[2] = WORKED_OUT; }
    ]], "vulkan")
  end)

  it("names that repeat, or are the text form's own words", function()
    check(shade.parse([[
      rec array { field: f32; results: f32; const: f32; }
      fun let[T](then: T) T { val x = then; { val x = x + x; return x; } }
      compute(1) fun entry(module: *array) { module.const = let(module.field) + let(1) as f32 + module.results; }
    ]], { name = 'a "module" (é);' }), "vulkan")
  end)

  it("the deepest code that parses", function()
    local ladder = ("if (x == 1) { x = 2; } else "):rep(700) .. "{}"
    local body = ("if (x > 0) { "):rep(190) .. ladder .. ("}"):rep(190)
    check(shade.parse("compute(1) fun run(io: []i32) { var x = io[0]; " .. body .. " io[0] = x; }"), "vulkan")
  end)
end)

describe("the IR's text", function()
  it("starts with its version", function()
    assert.matches("^%(shadelua%-ir 1\n", shade.parse("fun one() {}"):ir())
  end)

  it("may be saved with a byte-order mark and CRLF", function()
    local text = shade.parse("pub fun one() f32 { return 1; }"):ir("vulkan")
    assert.equal(text, shade.read_ir("\u{FEFF}" .. text:gsub("\n", "\r\n")):ir("vulkan"))
  end)
end)

-- These files stand for what users have stored. Never change one: add another.
describe("stored text", function()
  for _, sample in ipairs(corpus.samples()) do
    it("opens and gives valid code: " .. sample.name, function()
      local result = corpus.check_round_trip(shade.load(sample.path), "vulkan")
      support.validate(result.code, result.layout.entries[1] and "vulkan" or "spv1.6")
    end)
  end

  it("means what it meant", function()
    local module = shade.load(support.root .. "/tests/ir/version1/control.ir")
    for _, target in ipairs { "vulkan1.0", "vulkan" } do
      local words = driver.run(module, { out = 12 }, { target = target }).out
      driver.expect(words, { 11, 17, 10, 30, 20, -1, 5, -25, 780, -8388608, 1, 11 })
    end
  end)

  it("has a sample of every operation", function()
    local used = { constant = true, global = true, parameter = true, result = true }
    for _, sample in ipairs(corpus.samples()) do
      for word in sample.text:gmatch("%(([%w_]+)") do
        used[word] = true
      end
    end
    local count = 0
    for name in support.read(support.root .. "/core/ir/ops.def"):gmatch('\nOP%([%w_]+,%s*"([%w_]+)"') do
      assert(used[name], "no sample has " .. name)
      count = count + 1
    end
    assert.is_true(count > 100)
  end)
end)
