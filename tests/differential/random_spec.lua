local driver = require "tests.support.driver"
local generate = require "tests.differential.generator"
local lifting = require "tests.lifting.lifting"
local reduce = require "tests.differential.reduce"
local routes = require "tests.differential.routes"
local shade = require "shadelua"
local support = require "tests.support"

-- search.lua runs more. 8 has `f16`, and 16 has 64-bit types.
local SEEDS = { 1, 2, 3, 4, 5, 6, 8, 16 }

describe("a random program", function()
  for _, seed in ipairs(SEEDS) do
    it(("from seed %d means the same by every route"):format(seed), function()
      local program = generate(seed)
      local judge = routes.judge(program)
      for _, route in ipairs(routes.ALL) do
        if routes.can_run(route, program) then assert.is_falsy(judge(route), route.name) end
      end
    end)
  end

  -- A route that miscompiles what `from` matches.
  local function faulty(target, from, to)
    local function through(_, program)
      return shade.parse((program.source:gsub(from, to)))
    end
    return { target = target, through = through }
  end

  it("is told apart from one that differs", function()
    assert.matches("^data.trace is ", routes.judge(generate(1))(faulty("vulkan", "data.trace %+= trace", "%0 + 1")))
  end)

  it("shrinks to the statement that goes wrong", function()
    local shrunk = reduce(generate(1), faulty("cpu", "given.salt %+ len", "1 + %0"))
    assert.matches("\ncompute[^\n]*\n    data.trace %+= [^\n]*\n}\n$", shrunk)
    support.assert_lacks(shrunk, "fun body")
  end)

  it("is counted by the search, on each route that can run it", function()
    local script = support.root .. "/tests/differential/search.lua"
    local run = support.shadelua { "run", script, 7, 8, "shade", "lifted-glsl" }
    assert.matches("2 programs on shade%s+1 programs on lifted%-glsl%s+0 disagreements", run.stdout)
    assert.equal(0, run.status)
  end)
end)

describe("what random programs have found:", function()
  for _, target in ipairs { "vulkan", "opengl", "glsl", "glsl-es", "wgsl" } do
    it("a float divided by a constant zero, in all lanes or some, is infinite on " .. target, function()
      local source = [[
        compute(1) fun run(src: []const f32x2, res: []f32x2) {
            val zero = 0.0;
            res[0] = src[0] / 0.0; res[1] = src[0] / f32x2(0, 2); res[2] = src[0] / zero;
        }]]
      local found, huge = driver.run(source, { src = { 1.0, -3.0 }, res = 6 }, { target = target }).res, math.huge
      driver.expect(found, { huge, -huge, huge, -1.5, huge, -huge })
    end)
  end

  for _, target in ipairs { "vulkan", "opengl", "wgsl" } do
    it("two transposes that are not square multiply on " .. target, function()
      local source = [[
        compute(1) fun run(src: []const f32x2, res: []f32x4) {
            val tall = transpose(f32x4x2(src[0], src[1], src[1], src[0]));
            val both = tall * transpose(f32x2x2(src[0], src[1]));
            val negated = -tall * (2 * transpose(f32x2x2(src[0], src[1])));
            res[0] = both[0]; res[1] = both[1]; res[2] = negated[0];
        }]]
      local found = driver.run(source, { src = { 1.0, 2.0, 3.0, 4.0 }, res = 12 }, { target = target }).res
      driver.expect(found, { 7.0, 15.0, 15.0, 7.0, 10.0, 22.0, 22.0, 10.0, -14.0, -30.0, -30.0, -14.0 })
    end)
  end

  for _, target in ipairs { "vulkan", "opengl", "glsl", "glsl-es" } do
    it("an atomic function sees the store before it, though another follows, on " .. target, function()
      local source = [[
        rec Counts { first: u32; rest: [2]u32; }
        fun reset(counts: *Counts, to: u32) { *counts = Counts { first: to, rest: [2]u32 { to, to } }; }
        compute(1) fun run(plain: []u32, counts: *Counts, res: []u32) {
            plain[0] = 5; res[0] = atomic_add(&plain[0], 1); plain[0] = 9;
            plain[1] = 6; res[1] = atomic_load(&plain[1]); plain[1] = 9;
            reset(counts, 7); res[2] = atomic_compare_exchange(&counts.rest[1], 7, 1); reset(counts, 9);
        }]]
      local found = driver.run(source, { plain = 2, counts = 3, res = 3 }, { target = target })
      driver.expect(found.res, { 5, 6, 7 })
      driver.expect(found.plain, { 9, 9 })
    end)
  end

  it("code that guards an atomic function against Mesa can be read back", function()
    local module = shade.parse "compute(1) fun run(res: []u32) { res[0] = 5; res[1] = atomic_add(&res[0], 1); }"
    for target, name in pairs { opengl = "guarded.spv", glsl = "guarded.comp" } do
      local read_back = lifting.load(name, module:compile(target).code)
      driver.expect(driver.run(read_back, { [0] = 2 }, { target = "cpu" })[0], { 6, 5 })
    end
  end)

  it("an atomic function is not guarded against stores to other fields, or by other entry points", function()
    local module = shade.parse [[
      rec List { count: u32; items: []u32; }
      compute(1) fun clear(list: *List) { list.count = 0; }
      compute(1) fun append(list: *List) { list.items[atomic_add(&list.count, 1)] = 1; }
      compute(1) fun both(list: *List) { list.count = atomic_add(&list.count, 1); }]]
    local files = module:compile("glsl").files
    support.assert_lacks(files[2].code, "memoryBarrier")
    support.assert_contains(files[3].code, "memoryBarrierBuffer")
    local assembly = require("shadelua.ext.spirv_tools").disassemble(module:compile("opengl").code)
    assert.equal(1, select(2, assembly:gsub("Volatile", "")))
  end)

  it("each lane of a 64-bit vector is shifted by its own count in GLSL, when the driver knows both", function()
    local source = [[
      compute(1) fun run(res: []u64x2) {
          var wide = u64x2(1, 64);
          var counts = u32x2(1, 2);
          res[0] = wide << counts; res[1] = wide >> counts;
      }]]
    driver.expect(driver.run(source, { res = 8 }, { target = "glsl" }).res, { 2, 0, 256, 0, 0, 0, 16, 0 })
  end)

  it("a lane of a 64-bit vector keeps its value in GLSL, when the driver knows the index", function()
    local source = [=[
      compute(1) fun run(res: []i64) {
          var wide = i64x3(5, 7, 9);
          var at = 1;
          res[0] = wide[at]; res[1] = i64x2(3, 4)[at]; res[2] = (wide + 1)[at + 1];
          wide[at] += 1;
          res[3] = wide.y;
      }]=]
    driver.expect(driver.run(source, { res = 8 }, { target = "glsl" }).res, { 7, 0, 4, 0, 10, 0, 8, 0 })
  end)

  it("GLSL ES keeps all 32 bits of a search that finds no bit", function()
    local source =
      "var none: u32; compute(1) fun run(res: []u32) { res[0] = first_set_bit(none); res[1] = last_set_bit(none); }"
    driver.expect(driver.run(source, { res = 2 }, { target = "glsl-es" }).res, { -1, -1 })
  end)
end)
