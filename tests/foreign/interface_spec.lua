local helpers = require "tests.foreign.helpers"
local json = require "dkjson"
local shade = require "shadelua"
local support = require "tests.support"

local by_name, named = helpers.by_name, helpers.named

describe("the interface of foreign code", function()
  local result = helpers.module("all.frag", helpers.EVERYTHING):compile "vulkan"
  local layout = result.layout

  it("has each resource's kind, count and access, and who reaches it", function()
    local rows = {}
    for _, row in ipairs(layout.bindings) do
      local columns = { row.kind, row.set or "-", row.binding or "-", row.count, row.access, #row.entries }
      rows[row.name] = table.concat(columns, " ")
    end
    assert.same({
      scene = "uniform 1 2 1 read 1",
      Counts = "storage 0 1 1 read_write 1",
      Peeked = "storage 0 2 1 read 1",
      shadows = "combined 0 3 6 read 1",
      volume = "texture 0 4 1 read 1",
      plain = "sampler 0 5 1 read 1",
      target = "image 0 6 1 write 1",
      tally = "image 0 7 1 read_write 1",
      earlier = "input_attachment 0 8 1 read 1",
      idle = "combined 0 9 1 read 0",
      push = "push - - 1 read 1",
    }, rows)
    assert.equal(1, named(layout.bindings, "earlier").attachment)
    assert.same({ skipped = true }, by_name(helpers.fields(layout, "push"), "unused"))
    assert.same({ "fragment-stores" }, result.features)
  end)

  it("describes handles as Shade's are described", function()
    local ours = shade.parse([[
      #[sampler(0, 0)] #[count(6)] var shadows: ShadowSampler2DArray;
      #[sampler(0, 1)] var volume: Texture3D[u32];
      #[sampler(0, 2)] var plain: Sampler;
      #[storage(0, 3)] var target: Image2D[rgba16f];
      fragment fun main() { }]]):compile("vulkan").layout
    for _, binding in ipairs(ours.bindings) do
      assert.equal(binding.type, named(layout.bindings, binding.name).type)
      assert.same(ours.types[binding.type], layout.types[binding.type])
    end
  end)

  it("has offsets, strides and lengths", function()
    local fields, types = helpers.fields(layout, "scene"), layout.types
    assert.same({ view = 0, bones = 64, lights = 160, weights = 304 }, by_name(fields, "offset"))
    local bones, lights, weights = types[fields[2].type], types[fields[3].type], types[fields[4].type]
    assert.same({ 48, 2, 16, 8, 48 }, { bones.stride, bones.length, weights.stride, weights.length, lights.stride })
    local bone = types[bones.element]
    assert.same({ 4, 3, 16, true, 48 }, { bone.columns, bone.rows, bone.stride, bone.row_major, bone.size })
    assert.same({ at = 0, reach = 12, turn = 16 }, by_name(types[lights.element].fields, "offset"))
    local points = types[helpers.fields(layout, "Counts")[2].type]
    assert.same({ 16, 0, "f32x3" }, { points.stride, points.length, points.element })
  end)

  it("has varyings, with a block's members each on its own", function()
    local entry = layout.entries[1]
    assert.same({ uv = 0, cell = 1, frame = 2, fog = 4, spare = 5 }, by_name(entry.inputs, "location"))
    assert.same({ uv = "perspective", cell = "flat", frame = "linear", fog = "perspective", spare = "perspective" },
      by_name(entry.inputs, "interpolation"))
    assert.equal("centroid", named(entry.inputs, "uv").sampling)
    assert.same({ spare = 2 }, by_name(entry.inputs, "component"))
    assert.same({ frame = true, spare = true }, by_name(entry.inputs, "unused"))
    assert.same({ blend = 1 }, by_name(entry.outputs, "index"))
    assert.same({ "frag_coord" }, entry.built_ins)
  end)

  it("has specialisation constants", function()
    assert.same({ TAPS = 3, GAIN = 5, FANCY = 6 }, by_name(layout.spec, "id"))
    assert.same({ TAPS = 4, GAIN = 0.1, FANCY = true }, by_name(layout.spec, "default"))
  end)

  it("is the same from the SPIR-V, in either byte order", function()
    local swapped = result.code:gsub("....", string.reverse)
    for _, code in ipairs { result.code, swapped } do
      local again = helpers.module("all.frag.spv", code):compile "vulkan"
      assert.same(layout, again.layout)
      assert.equal("all.frag.spv", again.files[1].name)
      assert.equal("\3\2\35\7", again.code:sub(1, 4))
    end
  end)

  it("agrees with SPIRV-Cross", function()
    local folder = support.folder { ["a.spv"] = result.code }
    local theirs = json.decode(support.execute({ support.tool "spirv-cross", folder:file "a.spv", "--reflect" }).stdout)
    local count = 0
    for _, list in ipairs { "ubos", "ssbos", "push_constants", "textures", "images", "separate_images" } do
      for _, resource in ipairs(theirs[list]) do
        local ours = named(layout.bindings, resource.name == "Scene" and "scene" or resource.name)
        assert.same({ resource.set, resource.binding }, { ours.set, ours.binding })
        for index, member in ipairs(theirs.types[resource.type] and theirs.types[resource.type].members or {}) do
          local field = layout.types[ours.type].fields[index]
          local stride = member.array_stride or member.matrix_stride
          assert.same({ member.offset, stride }, { field.offset, layout.types[field.type].stride })
          count = count + 1
        end
      end
    end
    assert.equal(9, count)
  end)

  it("takes the outer array off what tessellation and geometry stages have for each vertex", function()
    local control = helpers.module("a.tesc", [[
      #version 450
      layout(vertices = 3) out;
      layout(location = 0) in vec3 normal[];
      layout(location = 0) out vec2 pair[][2];
      layout(location = 2) patch out float levels[4];
      void main() { pair[gl_InvocationID][0] = normal[0].xy; levels[0] = 1; gl_TessLevelOuter[0] = 1; }
    ]]):compile "vulkan"
    local entry = control.layout.entries[1]
    assert.equal("tessellation_control", entry.stage)
    assert.same({ name = "normal", location = 0, type = "f32x3", per_vertex = true, interpolation = "perspective",
      sampling = "center" }, entry.inputs[1])
    assert.same({ pair = "[2]f32x2", levels = "[4]f32" }, by_name(entry.outputs, "type"))
    assert.same({ levels = true }, by_name(entry.outputs, "patch"))
    assert.same({ "invocation_id", "tess_level_outer" }, entry.built_ins)
    assert.same({ "tessellation-shaders" }, control.features)

    local geometry = helpers.module("a.geom", [[
      #version 450
      layout(points) in; layout(points, max_vertices = 1) out;
      layout(location = 1) in Data { vec2 uv; float fog; } data[];
      layout(location = 0) out float fog;
      void main() { fog = data[0].fog; gl_Position = gl_in[0].gl_Position; EmitVertex(); }
    ]]):compile "vulkan"
    assert.same({ uv = 1, fog = 2 }, by_name(geometry.layout.entries[1].inputs, "location"))
    assert.same({ "position" }, geometry.layout.entries[1].built_ins)
    assert.same({ "geometry-shaders" }, geometry.features)
  end)

  it("has a workgroup's size and memory, in every version", function()
    local module = helpers.module("a.comp", [[
      #version 450
      layout(local_size_x = 8, local_size_y = 2, local_size_x_id = 7) in;
      shared vec4 tile[16]; shared uint count; shared float idle[99];
      void main() { tile[count] = vec4(gl_WorkGroupSize.x); }
    ]])
    for _, target in ipairs { "vulkan1.0", "vulkan" } do
      local tables = module:compile(target).layout
      assert.same({ { 8, 2, 1 }, 260 }, { tables.entries[1].workgroup, tables.entries[1].shared_bytes })
      assert.same({ { name = "local_size_x", id = 7, type = "u32", default = 8 } }, tables.spec)
    end
  end)

  it("follows the scalar layout, and names that feature", function()
    local scalar = helpers.module("a.comp", [[
      #version 450
      #extension GL_EXT_scalar_block_layout : require
      struct Item { vec4 colour; float size; };
      layout(scalar, binding = 0) buffer Items { float first; Item items[]; };
      void main() { items[1].size = first; }
    ]]):compile "vulkan"
    local items = scalar.layout.types[helpers.fields(scalar.layout, "Items")[2].type]
    local item = scalar.layout.types[items.element]
    assert.same({ 20, 20, 4 }, { items.stride, item.size, item.align })
    assert.same({ "scalar-block-layout" }, scalar.features)
  end)

  it("is printed by `reflect` even where `vulkan` lacks the stage, unless a target is named", function()
    local folder = support.folder { ["a.rgen"] = [[
      #version 460
      #extension GL_EXT_ray_tracing : require
      layout(binding = 4) uniform accelerationStructureEXT world;
      layout(location = 0) rayPayloadEXT vec3 payload;
      void main() { traceRayEXT(world, 0, 255, 0, 0, 0, vec3(0), 0, vec3(1), 1, 0); }
    ]] }
    local tables = json.decode(folder:shadelua({ "reflect", "a.rgen" }).stdout)
    assert.same({ "ray_generation", "acceleration_structure" }, { tables.entries[1].stage, tables.bindings[1].kind })
    support.assert_contains(folder:shadelua({ "reflect", "a.rgen", "-t", "vulkan" }).stderr, "`RayTracingKHR`")
  end)
end)

describe("the interface of SPIR-V from other compilers", function()
  -- Two entry points of one name, a decoration group, a write through a parameter, a texture and a sampler at one
  -- binding, lines, and a source language that our validator does not know.
  local module = helpers.assemble([[
    OpCapability Shader
    OpCapability VariablePointersStorageBuffer
    OpCapability DenormPreserve
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %writer "main" %data
    OpEntryPoint Fragment %reader "main" %data %map %compare
    OpExecutionMode %writer LocalSize 4 1 1
    OpExecutionMode %writer DenormPreserve 32
    OpExecutionMode %reader OriginUpperLeft
    %file = OpString "a.hlsl"
    OpSource HLSL 600 %file "// first
  float x = data[0];"
    OpName %data "data"
    OpName %map "map"
    OpName %compare "compare"
    OpDecorate %block Block
    OpMemberDecorate %block 0 Offset 0
    OpDecorate %group DescriptorSet 2
    %group = OpDecorationGroup
    OpGroupDecorate %group %data
    OpDecorate %data Binding 1
    OpDecorate %map DescriptorSet 0
    OpDecorate %map Binding 3
    OpDecorate %compare DescriptorSet 0
    OpDecorate %compare Binding 3
    %void = OpTypeVoid
    %float = OpTypeFloat 32
    %int = OpTypeInt 32 0
    %vec2 = OpTypeVector %float 2
    %block = OpTypeStruct %float
    %image = OpTypeImage %float 2D 2 0 0 1 Unknown
    %sampler = OpTypeSampler
    %both = OpTypeSampledImage %image
    %to_block = OpTypePointer StorageBuffer %block
    %to_float = OpTypePointer StorageBuffer %float
    %to_image = OpTypePointer UniformConstant %image
    %to_sampler = OpTypePointer UniformConstant %sampler
    %plain = OpTypeFunction %void
    %taking = OpTypeFunction %void %to_float
    %zero = OpConstant %int 0
    %one = OpConstant %float 1
    %uv = OpConstantNull %vec2
    %data = OpVariable %to_block StorageBuffer
    %map = OpVariable %to_image UniformConstant
    %compare = OpVariable %to_sampler UniformConstant
    %set = OpFunction %void None %taking
    %place = OpFunctionParameter %to_float
    %1 = OpLabel
    OpStore %place %one
    OpReturn
    OpFunctionEnd
    %writer = OpFunction %void None %plain
    %2 = OpLabel
    %3 = OpAccessChain %to_float %data %zero
    %4 = OpFunctionCall %void %set %3
    OpReturn
    OpFunctionEnd
    %reader = OpFunction %void None %plain
    %5 = OpLabel
    OpLine %file 2 1
    %6 = OpAccessChain %to_float %data %zero
    %7 = OpLoad %float %6
    %8 = OpLoad %image %map
    %9 = OpLoad %sampler %compare
    %10 = OpSampledImage %both %8 %9
    %11 = OpImageSampleDrefImplicitLod %float %10 %uv %7
    OpReturn
    OpFunctionEnd
  ]], "spv1.5")
  local code = support.read(module.path):gsub(string.pack("<I4I4", 5, 600), string.pack("<I4I4", 77, 600))
  module = helpers.module("a.spv", code)

  it("says what each entry point does", function()
    local whole = module:compile "vulkan"
    assert.same({ ["main.compute"] = "main", ["main.fragment"] = "main" },
      by_name(whole.layout.entries, "emitted_name"))
    local data = named(whole.layout.bindings, "data")
    assert.same({ 2, 1, "read_write", { "main.compute", "main.fragment" } },
      { data.set, data.binding, data.access, data.entries })
    assert.equal("denorm-preserve-32", whole.features[#whole.features])

    local reader = module:compile("vulkan", { entry = "main.fragment" })
    assert.equal("read", named(reader.layout.bindings, "data").access)
    assert.same({ map = "DepthTexture2D", compare = "ShadowSampler", data = data.type },
      by_name(reader.layout.bindings, "type"))
    assert.same({ map = true, compare = true }, by_name(reader.layout.bindings, "combined"))
    support.assert_lacks(reader:disassemble(), "GLCompute")
    assert.equal(1, #module:compile("vulkan", { entry = "main.compute" }).layout.bindings)
  end)

  it("gives a variable the place of its first use", function()
    local foreign = require("shadelua.module").unwrap(module).foreign
    local place = named(foreign:interface("main.fragment").bindings, "data").place
    assert.same({ "a.hlsl", 2, 13, 4 }, { place.file, place.line, place.column, place.length })
  end)
end)
