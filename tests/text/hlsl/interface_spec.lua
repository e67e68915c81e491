-- What a Direct3D host sees of a module, and what Direct3D refuses.
local backend = require "tests.text.backends.hlsl"
local driver = require "tests.support.driver"
local on_vulkan = require "tests.text.hlsl.on_vulkan"
local picture = require "tests.gpu.picture"
local support = require "tests.support"
local targets = require "shadelua.targets"

local function compile(source, settings)
  settings = settings or {}
  settings.target, settings.strip = settings.target or "hlsl", true
  local result = support.compile(source, settings)
  backend.accept(result)
  return result
end

local function registers_of(result)
  local registers = {}
  for _, row in ipairs(result.layout.bindings) do
    registers[row.name] = ("%s%d, space%d"):format(row.slot.class, row.slot.register, row.slot.space)
    local name = row.block_name or row.emitted_name
    assert.matches(("%s[%%[%%]%%d]* : register%%(%s%%)"):format(name, registers[row.name]), result.code)
    assert.is_table(result.layout.types[row.type])
  end
  return registers
end

local function fields_of(code, record)
  local fields = {}
  for field in code:match("struct " .. record .. " (%b{})"):gmatch("%s*([^{;]+);") do
    fields[#fields + 1] = field:gsub(" [%w_]+ :", "")
  end
  return fields
end

describe("hlsl's registers", function()
  local SOURCE = [[
    use std.gpu;
    rec Block { value: f32x4; }
    #[uniform(0, 0)] #[count(2)] var blocks: Block;
    #[uniform(0, 1)] var block: Block;
    #[storage(1, 0, "readonly")] var given: Block;
    #[storage(1, 1, "coherent")] var unwritten: Block;
    #[storage(1, 2)] #[count(3)] var taken: Block;
    #[sampler(2, 0)] #[count] var maps: Sampler2D;
    #[sampler(2, 1)] var shadow: ShadowSampler2D;
    #[storage(2, 2)] var image: Image2D[r32f];
    #[push] var pushed: Block;
    #[stage("compute")] fun run() {
        val i = gpu.global_id().x;
        val whole = blocks[i];
        taken[i].value = whole.value + block.value + given.value + unwritten.value + pushed.value
            + sample_level(maps[i], f32x2(0), 0) + sample_compare_level(shadow, f32x2(0), 1)
            + load(image, gpu.num_workgroups().xy);
    }]]

  it("follow the source's numbers, and an array has a space to itself", function()
    local result = compile(SOURCE)
    assert.same({
      blocks = "b0, space1000", block = "b1, space0", given = "t0, space1", unwritten = "u1, space1",
      taken = "u0, space2002", maps = "t0, space3000", maps_sampler = "s0, space3000", shadow = "t1, space2",
      shadow_sampler = "s1, space2", image = "u2, space2", pushed = "b1000, space0",
      shadelua_dispatch = "b1002, space0",
    }, registers_of(result))
    assert.same({ "descriptor-indexing" }, result.features)
    for _, text in ipairs {
      "blocks[NonUniformResourceIndex(i)]", "taken[NonUniformResourceIndex(i)]", "maps[NonUniformResourceIndex(i)]",
      "maps_sampler[NonUniformResourceIndex(i)]", "globallycoherent RWByteAddressBuffer unwritten",
      "RWTexture2D<float> image",
    } do
      support.assert_contains(result.code, text)
    end
  end)

  it("reach each buffer of an array", function()
    local code = compile([[
      rec Bins { low: i32; counts: []u32x2; }
      #[storage(0, 0, "coherent")] #[count(2)] var bins: Bins;
      #[stage("compute")] fun run() {
          val old = atomic_min(&bins[1].low, -1) + atomic_add(&bins[0].low, 1);
          atomic_add(&bins[1].low, i32(len(bins[0].counts)));
          bins[1].counts[1] = bins[0].counts[old];
      }]]).code
    support.assert_contains(code, "Store2_bins(bins[1], 16u, Load2_bins(bins[0], uint(old) * 8u + 8u));")
  end)

  it("conflict if arrays are told to stay in their sets", function()
    targets.define("hlsl-in-sets", { extends = "hlsl", array_spaces = 0 })
    local failure = support.failure(SOURCE, { target = "hlsl-in-sets" })
    assert.equal("slot-conflict", failure.diagnostics[1].check)
    support.assert_contains(failure.message, "`b` register 1")
  end)

  it("may be chosen by a user's target, with no space", function()
    targets.define("hlsl-flat", {
      extends = "hlsl",
      slot = function(_, resource) return { register = resource.binding + 4 } end,
    })
    local source = "fragment fun paint(map: Sampler2D) f32x4 { return sample(map, f32x2(0)); }"
    local result = compile(source, { target = "hlsl-flat" })
    support.assert_contains(result.code, "map : register(t4);")
    support.assert_contains(result.code, "map_sampler : register(s4);")
  end)

  it("are declared once for a handle that two stages take", function()
    local result = compile [[
      vertex fun place(map: Sampler2D) f32x4 { return sample_level(map, f32x2(0), 0); }
      fragment fun paint(map: Sampler2D) f32x4 { return sample(map, f32x2(0)); }]]
    assert.same({ map = "t0, space0", map_sampler = "s0, space0" }, registers_of(result))
    assert.equal(1, select(2, result.code:gsub("SamplerState", "")))
    assert.same({ "place", "paint" }, result.layout.bindings[2].entries)
  end)
end)

describe("hlsl's stages", function()
  it("give a varying the same register in both, whatever the fragment stage leaves out", function()
    local source = [[
      #[builtin("clip_distance")] var clip: [5]f32;
      #[output(3)] var last: f32;
      #[output(1)] var id: u32;
      #[output(0)] var uv: f32x2;
      #[builtin("position")] var position: f32x4;
      #[builtin("front_facing")] val front: bool;
      #[input(3)] val given: f32;
      #[output(0)] var colour: f32x4;
      #[stage("vertex")] #[invariant] fun place() { clip[4] = 1; last = 2; id = 3; uv = f32x2(4); position = f32x4(1); }
      #[stage("fragment")] fun paint() { colour = f32x4(front ? given : 0); }]]
    local located = { "float4 TEXCOORD0", "nointerpolation uint4 TEXCOORD1", "float4 TEXCOORD2", "float4 TEXCOORD3" }
    local outputs = fields_of(compile(source, { entry = "place" }).code, "place_output")
    assert.same({ "precise float4 SV_Position", table.unpack(located) }, { table.unpack(outputs, 1, 5) })
    assert.same({ "float4 SV_ClipDistance0", "float SV_ClipDistance1" }, { table.unpack(outputs, 6) })
    located[5] = "bool SV_IsFrontFace"
    local inputs = fields_of(compile(source, { entry = "paint" }).code, "paint_input")
    assert.same({ "float4 SV_Position", table.unpack(located) }, inputs)
  end)

  it("have no built-in that the code does not reach", function()
    local code = compile([[
      #[builtin("frag_depth")] var depth: f32;
      #[builtin("point_coord")] val at: f32x2;
      #[builtin("sample_index")] val number: u32;
      #[stage("fragment")] fun paint() {}]]).code
    support.assert_lacks(code, "SV_Depth")
    support.assert_lacks(code, "SV_SampleIndex")
  end)

  it("add the draw's bases, and list them only where they are read", function()
    local source = [[
      use std.gpu;
      rec Out { position: f32x4; id: u32; }
      vertex fun vs(at: f32x2) Out {
          return Out { position: f32x4(at, 0, 1), id: gpu.vertex_index() + gpu.instance_index() };
      }
      fragment fun fs(v: Out) f32 { return f32(v.id); }]]
    local layout = compile(source).layout
    assert.same({ "draw", { "vs" } }, { layout.bindings[1].holds, layout.bindings[1].entries })
    assert.same({ "vs_5_1", "ps_5_1" }, { layout.entries[1].profile, layout.entries[2].profile })
    assert.equal("TEXCOORD0", layout.entries[1].inputs[1].semantic)
    targets.define("hlsl-with-bases", { extends = on_vulkan, bases = { 2, 5 } })
    assert.equal("7777", picture.of(source, picture.COVER, { target = "hlsl-with-bases" })[1])
  end)

  it("discard, and tell a helper", function()
    local source = picture.VS .. [[
      #[builtin("helper_invocation")] val is_helper: bool;
      fun keep(x: f32) f32 { if (x > 2) { return x; } discard; }
      fragment fun fs(#[builtin("frag_coord")] at: f32x4) f32 { return is_helper ? 0 : keep(at.x); }]]
    assert.equal("..2.53.5", picture.of(source, picture.COVER, { target = on_vulkan })[1])
    support.assert_contains(compile(source).code, "is_helper = true; discard;")
  end)

  for name, source in pairs {
    ["clip"] = [[
      #[builtin("clip_distance")] var clip: [1]f32;
      vertex fun vs(at: f32x2) f32x4 {
          clip[0] = at.x;
          if (at.y > 0) { return f32x4(at, 0, 1); }
          return f32x4(at, 0.5, 1);
      }
      fragment fun fs() f32 { return 1; }]],
    ["give frag_coord.w as a reciprocal"] = [[
      vertex fun vs(at: f32x2) f32x4 { return f32x4(at, 0, 1) * 4; }
      fragment fun fs(#[builtin("frag_coord")] at: f32x4) f32 { return at.w; }]],
    ["pass matrices, arrays and each interpolation"] = [[
      rec Out {
          position: f32x4; turn: f32x2x2; #[location(5)] list: [2]i32;
          #[interpolate("linear", "centroid")] x: f32; y: f32;
      }
      vertex fun vs(at: f32x2) Out {
          return Out { position: f32x4(at, 0, 1) * (2 + at.x), turn: f32x2x2(1, 2, 3, 4),
                       list: [2]i32 { 5, -6 }, x: at.x, y: at.y };
      }
      fragment fun fs(v: Out) f32 {
          val i = i32(v.position.x) & 1;
          return round(v.turn[i].y + f32(v.list[i]) + v.x * 8 + v.y * 16);
      }]],
  } do
    it(name .. " as Vulkan's do", function()
      assert.same(picture.of(source, picture.COVER), picture.of(source, picture.COVER, { target = on_vulkan }))
    end)
  end
end)

describe("hlsl refuses", function()
  targets.define("hlsl-for-fxc", { extends = "hlsl", shader_model = 5.1 })

  -- Each is the feature, what the message names, the source with the fault on its second line, and perhaps the profile
  -- with which a newer shader model takes it.
  for _, case in ipairs {
    { "point_size", "point_size",
      '\n#[builtin("point_size")] var size: f32;\nvertex fun vs() f32x4 { size = 2; return f32x4(); }' },
    { "point_coord", "point_coord", 'fragment fun fs(\n#[builtin("point_coord")] at: f32x2) f32 { return at.x; }' },
    { "64-bit attributes", "`wide`", "vertex fun vs(\nwide: f64) f32x4 { return f32x4(f32(wide)); }" },
    { "attachments", "`far`", '\n#[output(8)] var far: f32;\n#[stage("fragment")] fun fs() { far = 1; }' },
    { "ClipDistance", "`clip`",
      '\n#[builtin("clip_distance")] var clip: [9]f32;\nvertex fun vs() f32x4 { clip[8] = 2; return f32x4(); }' },
    { "shared_bytes", "`tile`", "\n#[shared] var tile: [8193]f32;\ncompute(1) fun run() { tile[0] = 1; }" },
    { "uniform_bytes", "`big`",
      "rec Big { all: [4097]f32x4; }\nfragment fun fs(big: uniform Big) f32x4 { return big.all[1]; }" },
    { "Int64", "`u64`", "compute(1) fun run(res: []u32) {\nres[0] = u32(u64(res[1]) * 5000000000 >> 32); }", "cs_6_0" },
    { "Float16", "`f16`", "compute(1) fun run(res: []f16x2) {\nres[0].y += res[1].x; }", "cs_6_2" },
    { "GroupNonUniformArithmetic", "subgroup_add",
      "compute(1) fun run(res: []u32) {\nres[0] = subgroup_add(res[1]); }", "cs_6_0" },
    { "MultiView", "view_index",
      'fragment fun fs(\n#[builtin("view_index")] view: u32) u32 { return view; }', "ps_6_1" },
    { "sample", "Sampler2D[u32]",
      "fragment fun fs(map: Sampler2D[u32]) u32x4 {\nreturn sample(map, f32x2(0)); }", "ps_6_7" },
    { "barrier", "barrier",
      'compute(2) fun run(#[builtin("local_invocation_index")] i: u32) {\nif (i == 0) { barrier(); } }', "cs_6_0" },
    { "StorageImageMultisample", "Image2DMS", [[
      compute(1) fun run(
          image: Image2DMS[rgba8]) {
          store(image, texture_size(image) - 1, 1, load(image, i32x2(0), 2)); }]], "cs_6_7" },
  } do
    local feature, named, source, profile = table.unpack(case)
    it(feature .. (profile and " before " .. profile or ""), function()
      local target = profile and "hlsl-for-fxc" or "hlsl"
      local failure = support.failure(source, { target = target })
      local diagnostic = failure.diagnostics[#failure.diagnostics]
      assert.same({ "unsupported", feature, 2 }, { failure.kind, diagnostic.feature, diagnostic.line })
      support.assert_contains(diagnostic.message, named)
      support.assert_contains(diagnostic.message, target)
      if profile then assert.equal(profile, compile(source).layout.entries[1].profile) end
    end)
  end
end)

describe("for FXC and DXC, hlsl", function()
  local function run(source, buffers, target)
    local expected = driver.run(source, buffers).res
    local out, code = driver.run(source, buffers, { target = target or "hlsl" })
    assert.same(expected, out.res)
    return code
  end

  it("writes at a run-time index only into a variable that is an array", function()
    local code = run([=[
      rec Stack { count: u32; items: [4]i32; }
      rec World { stacks: [2]Stack; turn: f32x3x2; }
      var world = World { turn: f32x3x2(1, 2, 3, 4, 5, 6) };
      fun put(stack: *Stack, item: i32) u32 { stack.items[stack.count] = item; stack.count += 1; return stack.count; }
      fun put_two(stack: *Stack, item: i32) { stack.put(item); stack.put(-item); }
      fun swap(column: *f32x2) f32 { *column = column.yx; return column.x; }
      compute(1) fun run(src: []const i32, res: []i32) {
          var stack: Stack;
          var both = World { stacks: [2]Stack { stack, Stack { count: 1 } } };
          stack.put_two(7);
          res[0] = i32(put(&both.stacks[src[0]], 8) + put(&world.stacks[src[0]], 9));
          var lanes = i32x3(1, 2, 3);
          lanes[src[1]] += 10;
          world.turn[src[1]][src[0]] = 20;
          world.turn[src[0]].x = 30;
          both.turn = world.turn;
          res[1] = i32(swap(&both.turn[src[1]]));
          for (i in 0..3) { res[2 + i] = lanes[i] + i32(both.turn[i][src[0]] * 100 + both.turn[i].x * 10000); }
          for (i in 0..2) {
              res[5 + i] = stack.items[i] + both.stacks[1].items[i] * 100 + world.stacks[1].items[i] * 10000;
          }
      }]=], { src = { 1, 2 }, res = 7 })
    support.assert_contains(code, "put(inout Stack stack[1], int item)")
    assert.not_matches("turn%[%a", code)
    assert.not_matches("lanes%[[^\n]*=", code)
  end)

  it("picks a float's lane by comparing, so that an infinity beside it does no harm", function()
    local source = "compute(1) fun run(src: []const f32x2, res: []f32) { val v = 1 / src[0]; res[0] = v[len(src)]; }"
    support.assert_contains(run(source, { src = { 0.0, 4.0 }, res = 1 }), "_b == 0u ? _a.x : _a.y")
  end)

  it("renames what only they reserve", function()
    local code = compile([[
      enum Technique { Low }
      rec String { PASS: i32; uint16_t2x2: Technique; }
      val RAY_FLAG_NONE = [2]i32 { 4, 5 };
      fun WaveActiveSum(s: String) i32 { return RAY_FLAG_NONE[s.PASS]; }]]).code
    for _, name in ipairs { "String_", "PASS_", "uint16_t2x2_", "RAY_FLAG_NONE_", "WaveActiveSum_" } do
      support.assert_contains(code, name)
    end
  end)

  it("keeps the signature of a library's function that writes so", function()
    local code = compile("rec Stack { count: u32; items: [4]i32; } fun put(s: *Stack) { s.items[s.count] = 1; }").code
    support.assert_contains(code, "put(inout Stack s)")
    assert.matches("s = s_1%[0%];", code)
  end)

  it("gives a literal its type before a shift, and a loop's counter a name to itself", function()
    local code = run([[
      compute(1) fun run(src: []const u32, res: []i32) {
          res[0] = -8 >> src[0];
          res[1] = (src[0] == 1 ? -16 : 16) >> src[0];
          for (i in 0..2) { res[2] += i; }
          val i = 2.5;
          res[3] = i32(i * f32(src[0]));
      }]], { src = { 1 }, res = 4 })
    support.assert_contains(code, "int(-8) >>")
    support.assert_contains(code, "? -16 : 16) >>")
    support.assert_contains(code, "float i_1 =")
  end)

  it("keeps a loop that only returns out of the entry point", function()
    local source = "compute(1) fun run(res: []u32) { while (true) { if (res[0] == 5) { return; } res[0] += 1; } }"
    support.assert_contains(run(source, { res = 1 }), "run_body();")
  end)

  it("marks the loops that take derivatives, through calls too", function()
    local code = compile([[
      fun tap(map: Sampler2D, at: f32) f32 { return sample(map, f32x2(at)).x; }
      fragment fun paint(map: Sampler2D) f32 {
          var sum = 0.0;
          while (sum < 3) { sum += tap(map, sum); }
          while (sum < 9) { sum *= 2; }
          return sum;
      }]]).code
    support.assert_contains(code, "[loop] while (sum < 3.0f)")
    support.assert_contains(code, "    while (sum < 9.0f)")
  end)

  it("spells a switch with `if` when it is told to", function()
    targets.define("hlsl-without-switches", { extends = "hlsl", switches = false })
    local code = run([[
      compute(1) fun run(res: []i32) {
          for (i in 0..6) {
              switch (i) {
                  case 1, 3 { if (i == 3) { break; } res[i] = 10; }
                  default { res[i] = 20; }
                  case 2 { continue; }
                  case 5 { return; }
              }
              switch (i) { default { res[i] += 1; } }
              switch (i) { case 4 { res[i] += 2; } }
          }
      }]], { res = 6 }, "hlsl-without-switches")
    support.assert_lacks(code, "switch (")
  end)
end)
