-- What the IR cannot hold is refused by name, at its line, and only for the targets that need the IR.
local lifting = require "tests.lifting.lifting"
local support = require "tests.support"

local OUT = "layout(location = 0) out vec4 o;"
local IN = "layout(location = 0) in vec4 i;"

-- The feature, the stage, the declarations, and the body of `main`.
local CASES = {
  { "NoContraction", "frag", IN .. OUT, "precise vec4 p = i * i + i; o = p;" },
  { "Invariant", "vert", IN .. "layout(location = 0) invariant out vec4 o;", "o = i;" },
  { "Component", "frag", OUT .. "layout(location = 0, component = 1) in float f;", "o = vec4(f);" },
  { "Index", "frag", "layout(location = 0, index = 1) out vec4 o;", "o = vec4(1);" },
  { "CullDistance", "vert", "", "gl_CullDistance[0] = 1;" },
  { "DerivativeControl", "frag", IN .. OUT, "o = dFdxFine(i);" },
  { "InterpolationFunction", "frag", IN .. OUT, "o = interpolateAtCentroid(i);" },
  {
    "InputAttachment",
    "frag",
    OUT .. "layout(input_attachment_index = 0, binding = 0) uniform subpassInput s;",
    "o = subpassLoad(s);",
  },
  {
    "OpImageTexelPointer",
    "comp",
    "layout(binding = 0, r32ui) uniform uimage2D m;",
    "imageAtomicAdd(m, ivec2(0), 1);",
  },
  { "OpMemoryBarrier", "comp", "", "memoryBarrier();" },
  {
    "comparison at a level",
    "frag",
    IN .. OUT .. "layout(binding = 0) uniform sampler2DShadow s;",
    "o = vec4(textureLod(s, i.xyz, 2));",
  },
  { "specialised array length", "comp", "layout(constant_id = 0) const int N = 2; shared int a[N];", "a[0] = 1;" },
  { "specialised workgroup size", "comp", "layout(local_size_x_id = 0) in;", "", is_placeless = true },
  {
    "Geometry",
    "geom",
    "layout(points) in; layout(points, max_vertices = 1) out;",
    "EmitVertex();",
    is_placeless = true,
  },
  {
    "block layout",
    "comp",
    "#extension GL_EXT_scalar_block_layout : require\nlayout(scalar, binding = 0) buffer B { vec3 at[4]; };",
    "at[1] = at[0];",
  },
}

describe("the reader refuses", function()
  for _, case in ipairs(CASES) do
    local feature, stage, declarations, body = table.unpack(case)
    it(feature, function()
      local source = ("#version 450\n%s\nvoid main() {\n  %s\n}\n"):format(declarations, body)
      local module = lifting.load("a." .. stage, source)
      local ok, failure = pcall(module.compile, module, "msl")
      assert.is_false(ok)
      assert.same({ "unsupported", feature }, { failure.kind, failure.feature })
      support.assert_contains(failure.message, feature)
      assert.matches("a%." .. stage .. "$", failure.diagnostics[1].file)
      if not case.is_placeless then support.assert_contains(failure.diagnostics[1].source, body) end
      assert.is_string(module:compile("vulkan").code)
    end)
  end
end)

it("a hint for GLSL does not offer `$if`", function()
  local module = lifting.load("a.frag", "#version 450\n" .. OUT .. "void main() { double d = o.x; o = vec4(d * d); }")
  local _, failure = pcall(module.compile, module, "wgsl")
  assert.equal("choose a target that allows `Float64`", failure.diagnostics[1].hint)
end)

describe("the reader warns", function()
  local function warning_of(name, source)
    return lifting.load(name, source):compile("msl").warnings[1].message
  end

  it("that it leaves out debugPrintfEXT", function()
    local source = '#version 450\n#extension GL_EXT_debug_printf : require\nvoid main() { debugPrintfEXT("%d", 1); }'
    support.assert_contains(warning_of("a.comp", source), "debugPrintfEXT")
  end)

  it("that OpenGL's rows are counted from the other end", function()
    local source = "#version 330\nuniform float size; out vec4 o; void main() { o = gl_FragCoord / size; }"
    support.assert_contains(warning_of("a.frag", source), "`gl_FragCoord.y` counts down")
  end)

  it("of rows only where y may be read, as the patcher does", function()
    for use, line in pairs { ["gl_FragCoord.xz"] = false, ["gl_FragCoord.st"] = 3, ["vec2(gl_FragCoord[1])"] = 3 } do
      local source = ("#version 330\nout vec4 o; void main() { o.xy = gl_FragCoord.zw;\no.zw = %s; }"):format(use)
      for _, target in ipairs { "msl", "vulkan" } do
        local warnings = lifting.load("a.frag", source):compile(target).warnings
        assert.same({ line or nil }, { warnings[1] and warnings[1].line, warnings[2] })
      end
    end
  end)
end)
