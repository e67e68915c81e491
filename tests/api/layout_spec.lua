local dkjson = require "dkjson"
local helpers = require "tests.api.helpers"
local layout = require "shadelua.layout"
local shade = require "shadelua"
local support = require "tests.support"

local SAMPLE = support.root .. "/tests/api/sample"

local function by_name(rows)
  local found = {}
  for _, row in ipairs(rows) do
    found[row.name] = row
  end
  return found
end

describe("the layout file", function()
  it("is the committed sample, from each way of asking", function()
    local expected, folder = support.read(SAMPLE .. ".layout.json"), support.folder()
    assert.same({ status = 0, stdout = expected, stderr = "" }, support.shadelua { "reflect", SAMPLE .. ".shade" })
    assert.equal(0, folder:shadelua({ "compile", SAMPLE .. ".shade", "--layout", "out.json" }).status)
    assert.equal(expected, folder:read "out.json")
    assert.same(dkjson.decode(expected), shade.load(SAMPLE .. ".shade"):compile().layout)
  end)

  it("describes every type that it names, on every target", function()
    local module = shade.parse [[
      rec Lens { zoom: f32x4; turns: [2]f32x4x4; }
      rec Passed { position: f32x4; uv: f32x2; }
      vertex fun put(corner: f32x2, lens: uniform Lens) Passed { return Passed { position: lens.zoom, uv: corner }; }
      fragment fun paint(passed: Passed, map: Sampler2D) f32x4 { return sample(map, passed.uv); }
    ]]
    for _, name in ipairs(require("shadelua.host").target_names()) do
      local tables = module:compile(name).layout
      local function walk(value)
        for key, item in pairs(value) do
          assert.are_not.equal("place", key)
          if key == "type" or key == "element" then assert(tables.types[item], name .. ": " .. item) end
          if type(item) == "table" then walk(item) end
        end
      end
      walk(tables)
      assert.same(tables, dkjson.decode(layout.to_json(tables)))
      assert.same({ name, 2 }, { tables.target, #tables.entries })
      assert.same({ 0, 1 }, { by_name(tables.bindings).lens.binding, by_name(tables.bindings).map.binding })
    end
  end)

  it("agrees with the decorations in the code", function()
    local result = shade.load(SAMPLE .. ".shade"):compile()
    local text = result:disassemble()
    for _, binding in ipairs(result.layout.bindings) do
      if binding.slot then
        local id = "%%" .. binding.emitted_name .. "[_0]*"
        assert.matches(("%s DescriptorSet %d\n"):format(id, binding.slot.set), text)
        assert.matches(("%s Binding %d\n"):format(id, binding.slot.binding), text)
      end
    end
    for index, field in ipairs(result.layout.types["sample.Lens"].fields) do
      assert.matches(("OpMemberDecorate %%%%Lens%%S* %d Offset %d\n"):format(index - 1, field.offset), text)
    end
  end)

  it("gives access and entries by what is compiled", function()
    local module = shade.parse [[
      rec Knob { x: f32; }
      #[storage(0, 0)] var knob: Knob;
      #[storage(0, 1, "writeonly")] var sink: Knob;
      #[uniform(0, 2)] var idle: Knob;
      compute(1) fun fill() { knob.x = 1; }
      compute(1) fun copy() { sink.x = knob.x; }
    ]]
    local all = by_name(module:compile().layout.bindings)
    assert.same({ "read_write", { "fill", "copy" } }, { all.knob.access, all.knob.entries })
    assert.same({ "write", { "copy" }, {} }, { all.sink.access, all.sink.entries, all.idle.entries })
    assert.equal("read", by_name(module:compile("vulkan", { entry = "copy" }).layout.bindings).knob.access)
  end)

  it("tells the host how the picture was adjusted", function()
    local window = helpers.target { extends = "opengl", flip_y = false }
    for target, expected in pairs {
      vulkan = { true, "0..1", "ccw" },
      opengl = { true, "-1..1", "cw" },
      [helpers.target { extends = "wgsl", flip_y = true }] = { true, "0..1", "cw" },
      [window] = { false, "-1..1", "ccw" },
    } do
      local tables = support.compile("vertex fun at() f32x4 { return f32x4(1); }", { target = target }).layout
      assert.same(expected, { tables.flip_y, tables.depth, tables.front_face })
    end
  end)

  it("spells any default, and any name, as JSON", function()
    local text = layout.to_json(support.compile([[
      #[spec(0)] val A: f32 = 1; #[spec(1)] val B: f32 = -1.0 / 0.0; #[spec(2)] val C: u64 = 0xFFFFFFFFFFFFFFFF;
      #[spec(3)] val D: f64 = 0.1 + 0.2; #[spec(4)] val E: bool = false; #[spec(5)] val F: f32 = 1e30;
      compute(1) fun run() { }
    ]], { name = 'a "b"\\\n\xE9' }).layout)
    local defaults = {}
    for default in text:gmatch('"default": (%S+) }') do
      defaults[#defaults + 1] = default
    end
    assert.same({ "1.0", '"-inf"', "18446744073709551615", "0.30000000000000004", "false", "1e+30" }, defaults)
    assert.equal('a "b"\\\n\u{FFFD}', dkjson.decode(text).module)
    support.assert_contains(layout.to_json(support.compile("").layout), '"types": {}')
  end)
end)

describe("features", function()
  local function kernel(type, body)
    return ("compute(1) fun run(xs: []%s) { %s }"):format(type, body or "xs[0] = 1;")
  end
  local function reading(built_in)
    return ('fragment fun run(#[builtin("%s")] n: u32) f32x4 { return f32x4(n as f32); }'):format(built_in)
  end
  for _, case in ipairs {
    { kernel "f32" },
    { "fun unreached() f64 { return 1; }" .. kernel "f32" },
    { kernel "f16", "float16" },
    { kernel("f64", "xs[0] = xs[1] as i64 as f64;"), "float64", "int64" },
    { kernel("u32", "xs[0] = subgroup_add(xs[1]);"), "subgroups" },
    { "fragment fun run() { discard; }", "demote" },
    { "vertex fun run(xs: []f32) f32x4 { return f32x4(xs[0]); }" },
    { "vertex fun run(xs: []f32) f32x4 { xs[0] = 1; return f32x4(1); }", "vertex-stores" },
    { "fragment fun run(xs: []f32) { xs[0] = 1; }", "fragment-stores" },
    { reading "sample_index", "sample-shading" },
    { reading "view_index", "multiview" },
    { "compute(1) fun run(t: Image2DMS[rgba8]) { }", "multisample-storage-textures" },
    { "#[sampler(0, 0)] #[count] var maps: Sampler2D; fragment fun run() { }", "descriptor-indexing" },
    {
      '#[builtin("clip_distance")] var d: [1]f32; vertex fun run() f32x4 { d[0] = 1; return f32x4(1); }',
      "clip-distance",
    },
  } do
    it("are exact for: " .. case[1], function()
      local result = support.compile(case[1])
      assert.same({ table.unpack(case, 2) }, result.features)
      assert.same(result.features, result.layout.features)
    end)
  end
end)

describe("shadelua reflect", function()
  local SHARED = "use lens;\n%s fun %s(view: uniform lens.Lens) f32x4 { return view.tint; }"
  local FILES = {
    ["lens.shade"] = "pub rec Lens { tint: f32x4; }",
    ["a.shade"] = SHARED:format("vertex", "place"),
    ["b.shade"] = SHARED:format("fragment", "paint"),
    ["bad.shade"] = "fun f() f32 { return nothing; }",
    ["other/lens.shade"] = "rec Lens { x: f32; } compute(1) fun run(l: uniform Lens) { }",
  }

  it("joins several files", function()
    local run = support.folder(FILES):shadelua { "reflect", "a.shade", "b.shade", "-t", "opengl" }
    local tables = dkjson.decode(run.stdout)
    assert.same({ "opengl", 2, 1 }, { tables.target, #tables.entries, #tables.bindings })
    assert.same({ "place", "paint" }, tables.bindings[1].entries)
  end)

  it("prints nothing if a file has errors", function()
    local run = support.folder(FILES):shadelua { "reflect", "a.shade", "bad.shade" }
    assert.same({ 1, "" }, { run.status, run.stdout })
    support.assert_contains(run.stderr, "nothing")
  end)

  it("keeps apart two types of one name", function()
    local run = support.folder(FILES):shadelua { "reflect", "a.shade", "other/lens.shade" }
    local joined = require("dkjson").decode(run.stdout)
    assert.same({ "lens.Lens", "lens.Lens (2)" }, { joined.bindings[1].type, joined.bindings[2].type })
    assert.same({ 16, 4 }, { joined.types["lens.Lens"].size, joined.types["lens.Lens (2)"].size })
  end)
end)
