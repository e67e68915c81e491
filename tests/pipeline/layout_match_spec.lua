local helpers = require "tests.api.helpers"
local layouts = require "shadelua.layout"
local shade = require "shadelua"
local stages = require "tests.pipeline.stages"
local support = require "tests.support"

describe("layout-match, given a list,", function()
  local function case(index, changes, says)
    local layout = {
      { set = 0, binding = 0, kind = "uniform", name = "lens", size = 16, stages = { "vertex" } },
      { set = 1, binding = 2, kind = "combined", count = 3, type = "Sampler2D" },
      { kind = "push", size = 4 },
      { binding = 9, kind = "image" },
    }
    for key, value in pairs(changes) do
      layout[index][key] = value
    end
    return {
      vertex = { stages.uniform(0, 0, "lens", "zoom: f32x4;") },
      fragment = {
        stages.sampler(1, 2, "maps", "Sampler2D", 3),
        stages.push("look", "x: f32;"),
        stages.unused(stages.sampler(2, 0, "old", "Sampler2D")),
      },
      layout = layout,
      says = says,
      lines = index == 1 and { vertex = { 2 } } or { fragment = { index } },
    }
  end

  it("takes what fits, with room to spare", function()
    stages.passes(case(1, {}))
    stages.passes(case(1, { name = "camera", size = 64, type = "Lens", access = "read" }))
    stages.passes(case(2, { count = 0 }))
  end)

  for fault, changed in pairs {
    ["has nothing there"] =
      case(1, { binding = 5 }, { "`vertex.Lens`", "item 1 of the layout has `lens`", "binding 5" }),
    ["a storage buffer"] = case(1, { kind = "storage" }, { "a uniform block `vertex.Lens`", "item 1" }),
    ["only 12 bytes of its 16"] = case(1, { size = 12 }, {}),
    ["not show it to the vertex stage"] = case(1, { stages = { "fragment" } }, {}),
    ["only 2 of its 3"] = case(2, { count = 2 }, { "item 2" }),
    ["`SamplerCube`"] = case(2, { type = "SamplerCube" }, { "`Sampler2D`" }),
    ["only 0 bytes of its 4"] = case(3, { size = 0 }, { "`look`" }),
    ["no push constants"] = case(3, { kind = "uniform", binding = 7 }, { "`fragment.Look`" }),
  } do
    it("refuses one where it must say: " .. fault, function()
      table.insert(changed.says, fault)
      stages.fails("layout-match", changed)
    end)
  end

  it("compares a record with a type, and a write with the host's access", function()
    local module = shade.parse "rec A { x: f32; }\nrec B { x: u32; }\ncompute(1) fun run(a: *A) { a.x = 1; }"
    local function compile(row)
      return function() return shade.pipeline { compute = module, layout = { row } }:compile() end
    end
    assert.truthy(compile { name = "a", type = module:type "A" }().code)
    helpers.fails("pipeline", compile { name = "a", type = module:type "B" }, "`main.A`", "`main.B`", "`x` as `u32`")
    helpers.fails("pipeline", compile { binding = 0, access = "read" }, "allows only `read`")
  end)

  it("refuses a list that is wrong itself", function()
    local module = shade.parse "compute(1) fun run() { }"
    for says, layout in pairs {
      ["did you mean `binding`"] = { { bindng = 1 } },
      ["did you mean `uniform`"] = { { binding = 1, kind = "unifrom" } },
      ["whole number"] = { { binding = -1 } },
      ["has no `binding`"] = { { kind = "uniform" } },
      ["must be a table"] = { 3 },
      ["must be a list"] = { { binding = 0, stages = "vertex" } },
      ["no list of bindings"] = { binding = 0 },
      ["is version 2"] = { version = 2, bindings = {} },
      ["do not describe `A`"] =
        { bindings = { { binding = 0, type = "A" } }, types = { A = { kind = "array", size = 4 } } },
    } do
      helpers.fails("compile", function() shade.pipeline { compute = module, layout = layout } end, says)
    end
  end)
end)

describe("layout-match, given another pipeline,", function()
  local VERTEX = "rec Lens { zoom: f32x4; }\nvertex fun vs(lens: uniform Lens) f32x4 { return lens.zoom; }"
  local FRAGMENT = "fragment fun fs(%s) f32x4 { return sample(sky, f32x2(0)); }"
  local first = stages.parse(VERTEX, FRAGMENT:format "sky: Sampler2D, sea: Sampler2D", { name = "first" })

  local function forms(target)
    local result = first:compile(target)
    local path = support.folder():write("first.json", layouts.to_json(result.layout))
    return { first, result, result.layout, result.layout.bindings, path }
  end

  local function compile(vertex, parameters, layout, target)
    return function() return stages.parse(vertex, FRAGMENT:format(parameters), { layout = layout }):compile(target) end
  end

  it("takes it, its result, its layout or its layout file, on any target", function()
    for _, target in ipairs { "vulkan", "msl" } do
      for _, layout in ipairs(forms(target)) do
        assert.same({}, compile(VERTEX, "sky: Sampler2D", layout, target)().warnings)
        helpers.fails("pipeline", compile(VERTEX, "sea: Sampler2D, sky: Sampler2D", layout, target), "`sky` elsewhere")
      end
    end
  end)

  it("compares records, and gives the other's place", function()
    helpers.fails("pipeline", compile("\n" .. VERTEX:gsub("f32x4; }", "f32x4x4; }"):gsub("zoom; }", "zoom[0]; }"),
      "sky: Sampler2D", first), "the layout of `first`", "a.shade:3:", "a.shade:1:", "`zoom` as `f32x4x4`")
    helpers.fails("pipeline", compile(VERTEX:gsub("f32x4; }", "f32x4; n: u32; }"), "sky: Sampler2D", first),
      "only 16 bytes")
  end)

  it("refuses a file that is not a layout", function()
    local folder =
      support.folder { ["cut.json"] = '{ "bindings": [', ["deep.json"] = ("["):rep(300000), ["n.json"] = "3" }
    for _, name in ipairs(folder:list()) do
      helpers.fails("compile", compile(VERTEX, "sky: Sampler2D", folder:file(name)), "is not a layout")
    end
    helpers.fails("io", compile(VERTEX, "sky: Sampler2D", folder:file "none.json"), "cannot read")
    folder:write("huge.json", "[]" .. (" "):rep(8 << 20))
    helpers.fails("io", compile(VERTEX, "sky: Sampler2D", folder:file "huge.json"), "larger than 8 MB")
  end)
end)
