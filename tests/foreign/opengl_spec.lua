-- OpenGL's, ES's and WebGL's GLSL.
local api = require "tests.api.helpers"
local driver = require "tests.support.driver"
local helpers = require "tests.foreign.helpers"
local shade = require "shadelua"
local support = require "tests.support"

local by_name = helpers.by_name

-- The layout of each file, compiled alone.
local function layouts(files, ...)
  local folder, found = support.folder(files), {}
  for index, name in ipairs { ... } do
    local result = shade.load(folder:file(name)):compile "vulkan1.1"
    support.validate(result.code, "vulkan1.1")
    found[index] = result.layout
  end
  return table.unpack(found)
end

local function layout_of(name, text)
  return layouts({ [name] = text }, name)
end

local function offsets(layout)
  return by_name(helpers.fields(layout, "Uniforms"), "offset")
end

local VERTEX = [[
  attribute vec3 place;
  attribute mat2 turn;
  attribute vec2 coordinate;
  uniform mat4 view;
  uniform float time;
  uniform sampler2D heights;
  varying vec2 uv;
  varying float fog[2];
  varying vec3 extra;
  void main() {
      uv = turn * coordinate; fog[1] = time; extra = place;
      gl_Position = view * texture2DLod(heights, uv, 0.0);
  }]]
local FRAGMENT = [[
  precision mediump float;
  varying float fog[2];
  varying vec2 uv;
  uniform sampler2D texture;
  uniform sampler2D heights;
  uniform vec3 tint;
  uniform float time;
  void main() {
      vec4 sample = texture2D(texture, uv) + texture2D(heights, uv);
      gl_FragColor = sample * vec4(tint, time * fog[1]);
  }]]

describe("the stages of one stem", function()
  it("agree on varyings, bindings and the block of loose uniforms, though they are compiled apart", function()
    for _, version in ipairs { "", "#version 100\n", "#version 120\n", "#version 450\n" } do
      local vertex, fragment = layouts({ ["a.vs"] = version .. VERTEX, ["a.fs"] = version .. FRAGMENT }, "a.vs", "a.fs")
      assert.same({ place = 0, turn = 1, coordinate = 3 }, by_name(vertex.entries[1].inputs, "location"))
      assert.same({ extra = 0, fog = 1, uv = 3 }, by_name(vertex.entries[1].outputs, "location"))
      assert.same({ fog = 1, uv = 3 }, by_name(fragment.entries[1].inputs, "location"))
      assert.same({ gl_FragColor = 0 }, by_name(fragment.entries[1].outputs, "location"))
      assert.same({ Uniforms = 0, heights = 1 }, by_name(vertex.bindings, "binding"))
      assert.same({ Uniforms = 0, heights = 1, texture = 2 }, by_name(fragment.bindings, "binding"))
      assert.same({ view = 0, time = 64, tint = 80 }, offsets(vertex))
      assert.same(helpers.fields(vertex, "Uniforms"), helpers.fields(fragment, "Uniforms"))
    end
  end)

  it("depend on each other", function()
    local module, folder = helpers.load({ ["a.vert"] = VERTEX, ["a.FRAG"] = FRAGMENT, ["b.frag"] = FRAGMENT }, "a.vert")
    assert.same({ folder:file "a.vert", folder:file "a.FRAG" }, module:dependencies())
  end)

  it("keep the numbers that one of them gives, and match blocks by their type's name", function()
    local vertex, geometry, fragment = layouts({
      ["a.vert"] = [[#version 330 core
        layout(location = 2) in vec4 place; in float size;
        layout(std140) uniform Camera { mat4 view; };
        out Data { vec3 normal; mat2 frame; } sent; out float age;
        void main() { sent.normal = place.xyz; age = size; gl_Position = view * place; }]],
      ["a.geom"] = [[#version 330 core
        layout(points) in; layout(points, max_vertices = 1) out;
        in float age[]; in Data { vec3 normal; mat2 frame; } taken[];
        out vec3 a; out vec3 b;
        void main() { a = b = taken[0].normal * age[0]; EmitVertex(); }]],
      ["a.frag"] = [[#version 430
        layout(location = 0) in vec3 b; in vec3 a;
        layout(binding = 3, shared) uniform Camera { mat4 view; };
        layout(location = 7) uniform sampler2D map;
        out vec4 second; layout(location = 0) out vec4 first;
        void main() { first = second = view * texture(map, a.xy + b.xy); }]],
    }, "a.vert", "a.geom", "a.frag")
    assert.same({ place = 2, size = 0 }, by_name(vertex.entries[1].inputs, "location"))
    assert.same({ normal = 0, frame = 1, age = 3 }, by_name(vertex.entries[1].outputs, "location"))
    assert.same({ normal = 0, frame = 1, age = 3 }, by_name(geometry.entries[1].inputs, "location"))
    assert.same({ a = 1, b = 0 }, by_name(geometry.entries[1].outputs, "location"))
    assert.same({ a = 1, b = 0 }, by_name(fragment.entries[1].inputs, "location"))
    assert.same({ a = true }, by_name(fragment.entries[1].inputs, "numbered"))
    assert.same({ first = 0, second = 1 }, by_name(fragment.entries[1].outputs, "location"))
    assert.same({ Camera = 3 }, by_name(vertex.bindings, "binding"))
    assert.same({ Camera = 3, map = 0 }, by_name(fragment.bindings, "binding"))
  end)

  it("warn when the other is broken or will not link", function()
    for fragment, expected in pairs {
      ["void main() { oops; }"] = "another stage of its pipeline has errors",
      ["#error\nvoid main() {}"] = "another stage of its pipeline has errors",
      ["uniform vec2 time; void main() { gl_FragColor = time.xxxx; }"] = "do not link",
    } do
      local warnings = helpers.load({ ["a.vert"] = VERTEX, ["a.frag"] = fragment }, "a.vert"):compile("vulkan").warnings
      assert.equal(1, #warnings)
      support.assert_contains(warnings[1].message, expected)
    end
  end)

  it("are told where a loose uniform has two types", function()
    local files = {
      ["a.vert"] = "uniform float time;\nvoid main() { gl_Position = vec4(time); }",
      ["a.frag"] = "\nuniform vec2 time;\nvoid main() { gl_FragColor = time.xxxx; }",
    }
    local notes = helpers.load(files, "a.vert"):compile("vulkan").warnings[1].notes
    assert.same({ "`time` is `f32` in the vertex stage", 1 }, { notes[1].message, notes[1].line })
    assert.same({ "`time` is `f32x2` in the fragment stage", 2 }, { notes[2].message, notes[2].line })
  end)

  it("give way to the stages of a pipeline", function()
    local folder = support.folder { ["a.vert"] = VERTEX, ["a.frag"] = "void main() {}", ["b.frag"] = FRAGMENT }
    local stages = { vertex = shade.load(folder:file "a.vert"), fragment = shade.load(folder:file "b.frag") }
    local layout = shade.pipeline(stages):compile("vulkan").layout
    assert.same({ fog = 1, uv = 3 }, by_name(layout.entries[2].inputs, "location"))
    assert.same({ view = 0, time = 64, tint = 80 }, offsets(layout))
  end)
end)

describe("loose uniforms", function()
  it("keep their initial values, as defaults in the layout file", function()
    local module = helpers.module("a.frag", [[
      #version 330
      const float BASE = 0.25;
      struct Fog { vec2 range; bool is_on; };
      uniform float gain = BASE * 2.0, plain;
      uniform vec3 tint = vec3(1, 0.1, 0);
      uniform int steps[] = int[](-1, 2);
      uniform mat2 turn = mat2(2.0);
      uniform Fog fog = Fog(vec2(0, 9), true);
      out vec4 colour;
      void main() { colour = vec4(tint * gain, steps[1]); }]])
    for _, target in ipairs { "vulkan", "msl" } do
      local result = module:compile(target)
      assert.same({
        gain = 0.5, tint = { 1, 0.1, 0 }, steps = { -1, 2 }, turn = { { 2, 0 }, { 0, 2 } },
        fog = { range = { 0, 9 }, is_on = 1 },
      }, by_name(helpers.fields(result.layout, "Uniforms"), "default"))
      assert.equal("a.frag:4:21", helpers.where(result.warnings[1]))
    end
    local varying = "#version 330\nuniform float a;\nuniform float b = a;\nvoid main() {}"
    api.fails("compile", function() helpers.module("a.frag", varying) end, "`b` is not a constant")
  end)

  it("give up the samplers in their structs, parameters too", function()
    local layout = layout_of("a.frag", [[
      #version 330
      struct Maps { sampler2D colour, bumps; };
      struct Material { float shine; Maps maps; samplerCube sky[2]; };
      uniform Material material;
      uniform Maps layers[3];
      out vec4 colour;
      vec4 paint(Maps maps, vec2 uv) { return texture(maps.colour, uv); }
      vec4 light(Material material) { return material.shine * texture(material.maps.bumps, vec2(1)); }
      void main() {
          colour = light(material) + paint(layers[2], vec2(0)) + paint(material.maps, vec2(1));
          colour += texture(material.sky[1], vec3(0)) + texture(layers[1].bumps, vec2(0));
      }]])
    assert.same({
      Uniforms = 1, material_maps_colour = 1, material_maps_bumps = 1, material_sky = 2,
      layers_colour = 3, layers_bumps = 3,
    }, by_name(layout.bindings, "count"))
  end)

  it("cannot take a name that is in use, but may take a field's, a local's or a built-in's", function()
    local earlier_uses = { "uniform vec2 a;", "float a;", "float b = a;", "uniform B { int a; };", "void a() {}" }
    for _, earlier in ipairs(earlier_uses) do
      local text = earlier .. "\nuniform float a[2];\nvoid main() {}"
      local failure = api.fails("compile", function() helpers.module("a.frag", text) end, "`a` is declared or used")
      assert.equal("a.frag:2:15", helpers.where(failure.diagnostics[1]))
    end
    local layout = layout_of("a.frag", [[
      struct S { float a; }; const float K = vec2(1).x; layout(binding = 1) uniform B { int b; } block;
      float f(float c) { float d = c; return d; }
      uniform float a, b, c, d, x, binding, step;
      void main() {}]])
    assert.equal(7, #helpers.fields(layout, "Uniforms"))
  end)

  it("take another name for their block if that one is in use", function()
    local layout = layout_of("a.vert", "uniform Uniforms { vec4 a; }; uniform vec4 b; void main() {}")
    assert.same({ LooseUniforms = 0, Uniforms = 1 }, by_name(layout.bindings, "binding"))
  end)

  it("do not share a binding with another kind of resource, as OpenGL lets them", function()
    local layout = layout_of("a.comp", [[
      #version 430
      layout(binding = 0) buffer Data { vec4 data; };
      layout(binding = 0) uniform sampler2D map;
      layout(binding = 1, rgba8) uniform image2D image;
      uniform vec2 at;
      void main() { data = textureLod(map, at, 0) + imageLoad(image, ivec2(0)); }]])
    assert.same({ Data = 0, image = 1, Uniforms = 2, map = 3 }, by_name(layout.bindings, "binding"))
  end)
end)

describe("old GLSL", function()
  it("sees its own macros, and may use later keywords and functions as its own names", function()
    local layout = layout_of("a.frag", [[
      #extension GL_OES_standard_derivatives : enable
      #extension GL_EXT_draw_buffers : require
      #extension GL_EXT_frag_depth : require
      #if !defined(GL_ES) || __VERSION__ != 100 || defined(VULKAN)
      #error
      #endif
      precision mediump float;
      uniform samplerCube sampler;
      uniform float flat, filter, buffer;
      varying vec3 patch;
      float round(float x) { return floor(x + 0.5); }
      mat2 inverse(mat2 m) { return m; }
      vec4 texture(vec3 at) { return textureCubeLodEXT(sampler, at, dFdx(at.x)); }
      void main() {
          gl_FragData[0] = texture(patch) * round(flat);
          gl_FragData[2] = vec4(inverse(mat2(filter))[0], buffer, 1);
          gl_FragDepthEXT = 0.5;
      }]])
    assert.same({ flat = 0, filter = 4, buffer = 8 }, offsets(layout))
    assert.same({ gl_FragData0 = 0, gl_FragData2 = 2 }, by_name(layout.entries[1].outputs, "location"))
    assert.same({ "frag_depth" }, layout.entries[1].built_ins)
  end)

  it("may use the fixed-function variables", function()
    local vertex, fragment = layouts({
      ["a.vert"] = [[#version 110
        void main() {
            gl_TexCoord[1] = gl_TextureMatrix[0] * gl_MultiTexCoord0;
            gl_FrontColor = gl_Color * dot(gl_NormalMatrix * gl_Normal, gl_LightSource[0].position.xyz);
            gl_Position = ftransform();
        }]],
      ["a.frag"] = [[#version 110
        uniform sampler2DShadow depths;
        void main() { gl_FragColor = gl_Color * shadow2DProj(depths, gl_TexCoord[1]).r * gl_FrontMaterial.diffuse; }]],
    }, "a.vert", "a.frag")
    assert.same({ gl_MultiTexCoord0 = 0, gl_Color = 1, gl_Normal = 2, gl_Vertex = 3 },
      by_name(vertex.entries[1].inputs, "location"))
    assert.same({ gl_FrontColor = 0, gl_TexCoord1 = 1 }, by_name(fragment.entries[1].inputs, "location"))
    assert.same(by_name(vertex.entries[1].outputs, "location"), by_name(fragment.entries[1].inputs, "location"))
    assert.is_number(offsets(fragment).gl_ModelViewProjectionMatrix)
  end)
end)

describe("the picture", function()
  -- A triangle over the half of clip space where y is positive, at a depth of 0.5 and coloured by its y.
  local function files(version)
    return {
      ["a.vert"] = "#version " .. version .. [[

        layout(location = 0) out float height;
        const vec2 CORNERS[3] = vec2[](vec2(-3, 0), vec2(3, 0), vec2(0, 3));
        void main() {
            height = CORNERS[INDEX].y;
            gl_Position = vec4(CORNERS[INDEX], 0.5, 1) * 2.0;
            if (height > 0.0) return;
        }]],
      ["a.frag"] = "#version " .. version .. [[

        layout(location = 0) in float height;
        layout(location = 0) out vec4 colour;
        void main() { colour = vec4(height, gl_FragCoord.z, dFdy(height), 1); }]],
    }
  end

  local function rows(version, index, clip, target)
    local folder, device = support.folder(files(version)), driver.device_for(target)
    for _, name in ipairs { "a.vert", "a.frag" } do
      folder:write(name, (folder:read(name):gsub("INDEX", index)))
    end
    local vertex = shade.load(folder:file "a.vert", { source_clip = clip })
    local fragment = shade.load(folder:file "a.frag", { source_clip = clip })
    local image = device:texture { width = 1, height = 2, format = "rgba32f" }
    local draw = device:render { colors = { image }, clear = { 0, 0, 0, 0 } }
    draw:pipeline(device:render_pipeline({ vertex, "main" }, { fragment, "main" }, { target = target }))
    draw:draw(3)
    draw:finish()
    return { string.unpack("<ffffffff", image:bytes()) }
  end

  for _, target in ipairs { "vulkan1.1", "opengl", "glsl" } do
    it("is kept on " .. target, function()
      assert.same({ 0, 0, 0, 0, 0.5, 0.5, 1, 1, 33 }, rows("450", "gl_VertexIndex", nil, target))
      assert.same({ 0.5, 0.5, -1, 1, 0, 0, 0, 0, 33 }, rows("450", "gl_VertexIndex", "y-up", target))
      assert.same({ 0.5, 0.75, 1, 1, 0, 0, 0, 0, 33 }, rows("450", "gl_VertexIndex", "opengl", target))
      assert.same({ 0.5, 0.75, 1, 1, 0, 0, 0, 0, 33 }, rows("450", "gl_VertexID", nil, target))
      assert.same({ 0.5, 0.75, 1, 1, 0, 0, 0, 0, 33 }, rows("410", "gl_VertexID", nil, target))
    end)
  end

  it("is moved by the last stage that writes the position", function()
    local folder = support.folder {
      ["a.vert"] = "#version 330\nin vec4 at; void main() { gl_Position = at; }",
      ["a.geom"] = [[#version 330
        layout(points) in; layout(points, max_vertices = 2) out;
        void emit() { EmitVertex(); }
        void main() { gl_Position = gl_in[0].gl_Position; emit(); EmitVertex(); }]],
    }
    local function additions(name)
      local result = shade.load(folder:file(name)):compile "vulkan"
      support.validate(result.code)
      return select(2, result:disassemble():gsub("OpFAdd", ""))
    end
    assert.same({ 0, 2 }, { additions "a.vert", additions "a.geom" })
  end)

  it("of an early Vulkan shader, which gives bindings by an extension, is Vulkan's", function()
    local result = helpers.load({
      ["a.vert"] = [[#version 400
        #extension GL_ARB_shading_language_420pack : enable
        layout(std140, binding = 0) uniform Camera { vec4 at; };
        void main() { gl_Position = at; }]],
      ["a.frag"] = "#version 400\nlayout(location = 0) out vec4 colour; void main() { colour = vec4(1); }",
    }, "a.vert"):compile "vulkan"
    support.assert_lacks(result:disassemble(), "OpFAdd")
  end)

  it("of a vertex stage that would pass for Vulkan's is OpenGL's if its fragment stage is", function()
    local vertex = "#version 450\nlayout(location = 0) in vec4 at; void main() { gl_Position = at; }"
    for declaration, is_moved in pairs {
      ["uniform vec4 c;"] = true,
      ["layout(binding = 0) uniform C { vec4 c; };"] = false,
    } do
      local fragment = "#version 450\n" .. declaration .. " layout(location = 0) out vec4 o; void main() { o = c; }"
      local result = helpers.load({ ["a.vert"] = vertex, ["a.frag"] = fragment }, "a.vert"):compile "vulkan"
      assert.equal(is_moved, result:disassemble():find "OpFAdd" ~= nil)
    end
  end)
end)

describe("what OpenGL accepts in silence", function()
  it("may have atomic counters at the binding of a storage block", function()
    local layout = layout_of("a.comp", [[#version 430
      layout(local_size_x = 1) in;
      layout(binding = 0) uniform atomic_uint next;
      layout(binding = 0) buffer Items { uint items[]; };
      void main() { items[atomicCounterIncrement(next)] = 1u; }]])
    assert.same({ Items = 0, gl_AtomicCounterBlock_0 = 1 }, by_name(layout.bindings, "binding"))
  end)

  it("may be both coherent and volatile", function()
    local layout = layout_of("a.comp", [[#version 450
      layout(binding = 0) coherent volatile buffer Flags { uint first, second; };
      layout(binding = 1, r32ui) coherent volatile uniform uimage2D marks;
      void main() { first = second + imageLoad(marks, ivec2(0)).x; }]])
    assert.same({ Flags = 0, marks = 1 }, by_name(layout.bindings, "binding"))
  end)

  it("may fetch texels as GL_EXT_gpu_shader4 does", function()
    local layout = layout_of("a.frag", [[#version 120
      #extension GL_EXT_gpu_shader4 : enable
      uniform sampler2D map;
      void main() { gl_FragColor = texelFetch2D(map, textureSize2D(map, 0) - 1, 0); }]])
    assert.same({ map = 0 }, by_name(layout.bindings, "binding"))
  end)

  it("is told what to write for an external sampler", function()
    local _, failure = pcall(layout_of, "a.frag", [[#version 100
      #extension GL_OES_EGL_image_external : require
      uniform samplerExternalOES video;
      void main() { gl_FragColor = texture2D(video, vec2(0)); }]])
    assert.equal("no target has `samplerExternalOES`", failure.diagnostics[1].message)
  end)

  it("is told of a macro that its host would have defined", function()
    local _, failure = pcall(layout_of, "a.frag", "varying vec2 uv; uniform MEDIUM vec2 scale; void main() {}")
    assert.equal("`MEDIUM` is not a qualifier or a defined macro", failure.message)
  end)

  it("gets no warning for a precision qualifier", function()
    local module = helpers.module("a.frag", [[#version 300 es
      precision highp float;
      uniform highp sampler2DArray layers;
      out vec4 colour;
      void main() { colour = texture(layers, vec3(0)); }]])
    assert.same({}, module:compile("vulkan").warnings)
  end)
end)
