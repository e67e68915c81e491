-- Rewrites the words of OpenGL, ES and WebGL GLSL of any version as GLSL 4.50 has them.
local set_of = require("shadelua.lists").set_of
local PREFIX = require("shadelua.foreign.glsl.log").PREFIX

local modernize = {}

-- Extensions that 4.50 has in its core. glslang does not know them all.
local CORE_EXTENSIONS = set_of [[GL_OES_standard_derivatives GL_EXT_frag_depth GL_EXT_shader_texture_lod
  GL_EXT_draw_buffers GL_ARB_draw_buffers GL_EXT_gpu_shader4 GL_EXT_shadow_samplers GL_OES_texture_3D
  GL_EXT_texture_array GL_ARB_compatibility GL_ARB_uniform_buffer_object GL_ARB_draw_instanced
  GL_EXT_clip_cull_distance GL_ARB_conservative_depth GL_ARB_arrays_of_arrays GL_ARB_texture_query_levels]]

-- Names in older GLSL, and keywords in Vulkan's 4.50. A qualifier is a name wherever no other name follows it.
local QUALIFIERS = set_of [[sample patch buffer shared precise coherent restrict readonly writeonly flat smooth
  noperspective centroid]]
local KEYWORDS = set_of [[filter common partition active resource superp input output sampler samplerShadow
  subpassInput subpassInputMS textureBuffer]]
-- Names of ours or of Vulkan's, wherever they are not called.
local FUNCTIONS = set_of [[texture textureProj textureLod textureGrad layout texture1D texture2D texture3D textureCube
  texture2DArray texture2DRect]]
-- What older shaders often define for themselves, by the version from which they cannot.
local LATER_FUNCTIONS = {
  [130] = set_of [[texture textureLod textureProj textureGrad textureSize texelFetch round roundEven trunc modf sinh
    cosh tanh asinh acosh atanh isnan isinf transpose outerProduct]],
  [330] = set_of "inverse determinant",
}

-- What comes before the dimension in a function's old name, and what its new name starts with.
local SAMPLING_FAMILIES =
  { texture = "texture", shadow = "texture", texelFetch = "texelFetch", textureSize = "textureSize" }

local PRECISIONS = set_of "lowp mediump highp"
local RENAMED = {
  attribute = "in",
  gl_FragDepthEXT = "gl_FragDepth",
  gl_InstanceIDARB = "gl_InstanceID",
  gl_MaxDrawBuffersEXT = "gl_MaxDrawBuffers",
  sampler2DShadowEXT = "sampler2DShadow",
}

-- The fixed-function variables, as declarations of their own. `%s` is the name.
local LEGACY = {
  gl_FragColor = "layout(location = 0) out vec4 %s;",
  gl_Vertex = "in vec4 %s;",
  gl_Normal = "in vec3 %s;",
  gl_Color = "in vec4 %s;",
  gl_SecondaryColor = "in vec4 %s;",
  gl_FogCoord = "in float %s;",
  gl_FrontColor = "VARYING vec4 %s;",
  gl_FrontSecondaryColor = "VARYING vec4 %s;",
  gl_FogFragCoord = "VARYING float %s;",
  gl_NormalMatrix = "uniform mat3 %s;",
  gl_NormalScale = "uniform float %s;",
  gl_DepthRange = "uniform struct %sParameters { float near, far, diff; } %s;",
  gl_Fog = "uniform struct %sParameters { vec4 color; float density, start, end, scale; } %s;",
  gl_LightModel = "uniform struct %sParameters { vec4 ambient; } %s;",
  gl_FrontLightModelProduct = "uniform struct %ss { vec4 sceneColor; } %s;",
  gl_FrontLightProduct = "uniform struct %ss { vec4 ambient, diffuse, specular; } %s[8];",
  gl_FrontMaterial = "uniform struct %sParameters { vec4 emission, ambient, diffuse, specular; float shininess; } %s;",
  gl_LightSource = "uniform struct %sParameters { vec4 ambient, diffuse, specular, position, halfVector; "
    .. "vec3 spotDirection; float spotExponent, spotCutoff, spotCosCutoff, constantAttenuation, linearAttenuation, "
    .. "quadraticAttenuation; } %s[8];",
}
for _, form in ipairs { "", "Inverse", "Transpose", "InverseTranspose" } do
  for _, matrix in ipairs { "ModelView", "Projection", "ModelViewProjection", "Texture" } do
    LEGACY["gl_" .. matrix .. "Matrix" .. form] = matrix == "Texture" and "uniform mat4 %s[8];" or "uniform mat4 %s;"
  end
end
for index = 0, 7 do
  LEGACY["gl_MultiTexCoord" .. index], LEGACY["gl_TexCoord" .. index] = "in vec4 %s;", "VARYING vec4 %s;"
  LEGACY["gl_FragData" .. index] = ("layout(location = %d) out vec4 %%s;"):format(index)
end
-- Each element of these is a variable of its own, so that the unused ones take no location.
local SPLIT_ARRAYS = set_of "gl_FragData gl_TexCoord"
local FRAGMENT_NAMES = { gl_Color = "gl_FrontColor", gl_SecondaryColor = "gl_FrontSecondaryColor" }

---Macros and `#extension` lines are dealt with before the preprocessor runs.
---@param source shadelua.glsl.Source
---@return string preamble
---@return fun(text: string): string edit
function modernize.for_preprocessor(source)
  local lines = { "#undef VULKAN" }
  for name in (source.is_es and "GL_ES GL_OES_standard_derivatives GL_EXT_frag_depth GL_EXT_shader_texture_lod "
    .. "GL_EXT_draw_buffers" or ""):gmatch("%S+") do
    lines[#lines + 1] = ("#define %s 1"):format(name)
  end
  local version = tostring(source.version or source.is_es and 100 or 110)
  local function without_core(name)
    return CORE_EXTENSIONS[name] and "" or nil
  end
  return table.concat(lines, "\n") .. "\n", function(text)
    text = text:gsub("#[ \t]*extension[ \t]+([%w_]+)[ \t]*:[ \t]*%a+", without_core)
    return (text:gsub("%f[%w_]__VERSION__%f[^%w_]", version))
  end
end

---@param name string such as `texture2DProjLod`
---@return string? family such as `texture` or `shadow`
---@return string? modern
local function sampling_function(name)
  local family, rest = name:match("^(%a+)[123]D(%a*)$")
  if not family then
    family, rest = name:match("^(%a+)Cube(%a*)$")
  end
  if not SAMPLING_FAMILIES[family] then
    return nil
  end
  rest = rest:gsub("^Rect", ""):gsub("^Array", ""):gsub("EXT$", ""):gsub("ARB$", "")
  local is_known = rest:gsub("^Proj", ""):gsub("^Lod", ""):gsub("^Grad", ""):gsub("^Offset", "") == ""
  return is_known and family or nil, SAMPLING_FAMILIES[family] .. rest
end

---@class shadelua.glsl.Modernizer
---@field tokens shadelua.glsl.Tokens
---@field source shadelua.glsl.Source
---@field own_functions table<string, true> the user's, which 4.50 also has or older GLSL had
---@field prelude string[]
---@field is_declared table<string, true>

---@param m shadelua.glsl.Modernizer
---@param name string
---@return string
local function legacy_variable(m, name)
  if not m.is_declared[name] then
    m.is_declared[name] = true
    local declaration = LEGACY[name]:gsub("VARYING", m.source.stage == "fragment" and "in" or "out")
    table.insert(m.prelude, declaration:format(PREFIX .. name, PREFIX .. name))
  end
  return PREFIX .. name
end

---@param m shadelua.glsl.Modernizer
---@param index integer
---@return string?
local function modern_call(m, index)
  local tokens = m.tokens
  local name = tokens[index]
  if name == "ftransform" and tokens[index + 2] == ")" then
    tokens[index + 1] = ""
    return ("(%s * %s"):format(legacy_variable(m, "gl_ModelViewProjectionMatrix"), legacy_variable(m, "gl_Vertex"))
  end
  local family, modern = sampling_function(name)
  if family == "shadow" and not name:find("EXT$") then
    local last = tokens:closing(index + 1)
    tokens[last] = tokens[last] .. "), 1.0)"
    return "vec4(vec3(" .. modern
  end
  return family and modern
end

---@param m shadelua.glsl.Modernizer
---@param index integer
---@return string?
local function modern_built_in(m, index)
  local tokens = m.tokens
  local name = tokens[index]
  local has_index = tokens[index + 1] == "[" and tokens[index + 3] == "]"
  if SPLIT_ARRAYS[name] and has_index and LEGACY[name .. tokens[index + 2]] then
    name = name .. tokens[index + 2]
    tokens:erase(index + 1, index + 3)
  end
  name = m.source.stage == "fragment" and FRAGMENT_NAMES[name] or name
  return LEGACY[name] and legacy_variable(m, name) or nil
end

---@param m shadelua.glsl.Modernizer
---@param index integer
---@return string? word nothing to keep it
local function modern_word(m, index)
  local tokens = m.tokens
  local word, after = tokens[index], tokens[index + 1]
  local is_name = KEYWORDS[word]
    or m.own_functions[word]
    or FUNCTIONS[word] and after ~= "("
    or QUALIFIERS[word] and not tokens:is_name(index + 1) and not (tokens[index - 1] == ")" and after == ";")
  if is_name then
    return PREFIX .. word
  elseif word == "varying" then
    return (after == "in" or after == "out") and "" or m.source.stage == "fragment" and "in" or "out"
  elseif word:find("^gl_") then
    return RENAMED[word] or modern_built_in(m, index)
  elseif not m.source.is_es and (word == "precision" or PRECISIONS[word]) then
    -- They mean nothing on the desktop, so stages need not agree on them.
    tokens:erase(index, word == "precision" and PRECISIONS[after] and index + 3 or index - 1)
    return PRECISIONS[word] and "" or PRECISIONS[after] == nil and PREFIX .. word or nil
  end
  return RENAMED[word] or after == "(" and modern_call(m, index) or nil
end

---@param m shadelua.glsl.Modernizer
---@param declaration shadelua.glsl.Declaration
local function prepare(m, declaration)
  local name = declaration.declarators[1] and declaration.declarators[1].name
  if declaration.is_function then
    local version = m.source.version or 110
    local is_later = version < 130 and LATER_FUNCTIONS[130][name] or version < 300 and LATER_FUNCTIONS[330][name]
    m.own_functions[name] = (is_later or sampling_function(name) or name == "ftransform") and true or nil
  elseif SPLIT_ARRAYS[name] or LEGACY[name] then
    m.tokens:erase(declaration.first, declaration.last)
  end
  for _, layout in ipairs { "shared", "packed" } do
    local at = declaration.qualifiers[layout]
    if at and not m.tokens:is_name(at + 1) then
      m.tokens[at] = "std140"
    end
  end
end

---@param tokens shadelua.glsl.Tokens changed in place
---@param source shadelua.glsl.Source
---@return string prelude declarations that must come first, on one line
function modernize.rewrite(tokens, source)
  local m = { tokens = tokens, source = source, own_functions = {}, prelude = {}, is_declared = {} }
  for _, declaration in ipairs(tokens:declarations()) do
    prepare(m, declaration)
  end
  for index = 1, #tokens do
    if tokens:is_name(index) then
      tokens[index] = modern_word(m, index) or tokens[index]
    end
  end
  return table.concat(m.prelude, " ")
end

return modernize
