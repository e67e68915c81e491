-- GLSL as an input: finds out which dialect a file is in, and has glslang make its SPIR-V.
local Source = require "shadelua.foreign.glsl.source"
local core = require "shadelua.core"
local errors = require "shadelua.errors"
local library = require "shadelua.foreign.glsl.library"
local log = require "shadelua.foreign.glsl.log"
local paths = require "shadelua.foreign.paths"

---@class shadelua.glsl.Compiled
---@field code string
---@field warnings shadelua.Diagnostic[]
---@field is_opengl? boolean
---@field decorations? shadelua.core.Decoration[] the numbers that the source left out
---@field loose_block? string
---@field defaults? table<string, any> the loose uniforms' initial values

---@class shadelua.Glsl
---@field source shadelua.glsl.Source
---@field pipeline? shadelua.glsl.Source[] its stages in order, once they have been looked for
---@field package declared? table<string, integer>
---@field package tokens? shadelua.glsl.Tokens
local Glsl = {}
Glsl.__index = Glsl

-- What only Vulkan's GLSL has.
local VULKAN_SIGNS = {
  "gl_VertexIndex", "gl_InstanceIndex", "push_constant", "constant_id", "input_attachment_index", "local_size_._id",
  "[(,]%s*set%s*=", "uniform%s+[iu]?texture[%d%u]", "uniform%s+sampler%s",
}

---@param path string
---@param bytes string
---@param options shadelua.ForeignOptions
---@return shadelua.Glsl
function Glsl.new(path, bytes, options)
  local settings = { include = options.include, macros = Source.macros(options.options or {}) }
  return setmetatable({ source = Source.new(path, bytes, settings, options.stage) }, Glsl)
end

---The same source, in a pipeline of these stages in place of the files that share its stem.
---@param pipeline shadelua.glsl.Source[]
---@return shadelua.Glsl
function Glsl:joined(pipeline)
  return setmetatable({ source = self.source, pipeline = pipeline }, Glsl)
end

---@param source shadelua.glsl.Source
---@return boolean
local function shows_vulkan(source)
  for _, pattern in ipairs(VULKAN_SIGNS) do
    if source.code:find(pattern) then
      return true
    end
  end
  return false
end

---Before 4.20 and ES 3.10 only an extension can give a binding, which early Vulkan shaders used. A file with no
---version may include the one that has it.
---@param source shadelua.glsl.Source
---@return boolean
local function is_old(source)
  if not source.version then
    return not source.code:find("#[ \t]*include")
  end
  return source.version < (source.is_es and 310 or 420) and not source.code:find("[(,]%s*binding%s*=")
end

---@param source shadelua.glsl.Source
---@return shadelua.ext.glslang.Request
local function strict_request(source)
  local is_own = source.version and source.version >= (source.is_es and 310 or 420)
  return source:request(is_own and source.version .. (source.is_es and " es" or "") or "450")
end

---@param source shadelua.glsl.Source
---@param minor integer
---@return string? code
---@return string log
local function compile_strictly(source, minor)
  local request = strict_request(source)
  request.spirv_minor = minor
  local codes, messages = library.compile(request, source)
  return codes and codes[1], messages
end

---A quick look for a declaration that has no number, which spares compiling each Vulkan shader's siblings.
---@param source shadelua.glsl.Source
---@return boolean
local function may_be_loose(source)
  for statement in source.code:gsub("#[^\n]*", ""):gsub("%b{}", ";"):gmatch("[^;]+") do
    local words = " " .. statement:gsub("%b()", " "):gsub("%s+", " ")
    local is_resource = words:find(" uniform %S") or words:find(" buffer %S")
    local is_varying = (words:find(" in %S") or words:find(" out %S")) and not words:find(" gl_")
    if is_resource and not statement:find("binding") or is_varying and not statement:find("location") then
      return true
    end
  end
  local code = source.code
  return is_old(source) or (code:find("gl_VertexID") or code:find("gl_InstanceID") or code:find("#%s*include")) ~= nil
end

---@param source shadelua.glsl.Source
---@param stage string
---@return shadelua.glsl.Source?
local function read_sibling(source, stage)
  local path, bytes = paths.sibling(source.path, stage)
  if not (path and bytes) then
    return nil
  end
  local is_stage, sibling = pcall(Source.new, path, bytes, source.settings, stage)
  if not is_stage and not errors.is(sibling) then
    error(sibling, 0)
  end
  return is_stage and sibling or nil
end

---@param self shadelua.Glsl
---@return shadelua.glsl.Source[]
local function pipeline_of(self)
  local own = self.source
  if not self.pipeline then
    local stages, is_graphics = {}, false
    for _, stage in ipairs(paths.GRAPHICS) do
      is_graphics = is_graphics or stage == own.stage
    end
    for _, stage in ipairs(is_graphics and paths.GRAPHICS or { own.stage }) do
      stages[#stages + 1] = stage == own.stage and own or read_sibling(own, stage)
    end
    self.pipeline = stages
  end
  return self.pipeline
end

---A stage that would pass for Vulkan GLSL is OpenGL's if another of its pipeline is.
---@param self shadelua.Glsl
---@param minor integer
---@return boolean
local function has_opengl_peer(self, minor)
  for _, peer in ipairs(pipeline_of(self)) do
    if peer ~= self.source and not shows_vulkan(peer) then
      if may_be_loose(peer) and not compile_strictly(peer, minor) then
        return (pcall(require("shadelua.foreign.glsl.loose").compile, peer, { peer }, minor, true))
      end
    end
  end
  return false
end

---@param self shadelua.Glsl
---@param minor integer
---@return shadelua.glsl.Compiled
local function compile(self, minor)
  local source = self.source
  local is_vulkan = shows_vulkan(source)
  if is_vulkan or not is_old(source) then
    local code, messages = compile_strictly(source, minor)
    if code and (is_vulkan or not has_opengl_peer(self, minor)) then
      return { code = code, warnings = log.read(messages, source) }
    elseif messages:find("Missing entry point", 1, true) then
      source:refuse_for_no_main()
    end
  end
  for _, peer in ipairs(pipeline_of(self)) do
    is_vulkan = is_vulkan or shows_vulkan(peer) and not is_old(source)
  end
  return require("shadelua.foreign.glsl.loose").compile(source, pipeline_of(self), minor, not is_vulkan)
end

---Raises the source's errors.
---@param version string of SPIR-V
---@return shadelua.glsl.Compiled compiled with every number given, and the files' own names and texts
function Glsl:compile(version)
  local compiled = compile(self, tonumber(version:sub(-1)) --[[@as integer]])
  if errors.first(compiled.warnings) then
    errors.raise(compiled.warnings)
  end
  local patch = { sources = self.source.files, name_prefix = log.PREFIX, decorations = compiled.decorations }
  compiled.code = assert(core.patch_spirv(compiled.code, patch))
  return compiled
end

---glslang gives no line for a declaration, so it is looked for in the preprocessed text.
---@param name string a variable, a function, a block, or `block.member`
---@param is_opengl? boolean
---@return shadelua.Place?
function Glsl:declaration_of(name, is_opengl)
  local source = self.source
  if not self.tokens then
    local modernize = require "shadelua.foreign.glsl.modernize"
    local request = is_opengl and source:request("450", modernize.for_preprocessor(source)) or strict_request(source)
    request.loose_block = is_opengl and "Uniforms" or nil
    local texts = library.preprocess(request, source)
    self.tokens = require("shadelua.foreign.glsl.tokens").new(texts and texts[1] or "")
    self.declared = self.tokens:declared_names()
  end
  local at = self.declared[name]
  return at and source:place(self.tokens.files[at], self.tokens.lines[at], self.tokens[at])
end

---The first word that matches, or else `main`.
---@param pattern? string
---@param is_opengl? boolean
---@return shadelua.Place?
function Glsl:first_word(pattern, is_opengl)
  local main, tokens = self:declaration_of("main", is_opengl), assert(self.tokens)
  for at, token in ipairs(tokens) do
    if pattern and token:find(pattern) then
      return self.source:place(tokens.files[at], tokens.lines[at], token)
    end
  end
  return main
end

---The first `gl_FragCoord` that is not followed by a swizzle that leaves out y.
---@param is_opengl? boolean
---@return shadelua.Place?
function Glsl:first_use_of_row(is_opengl)
  self:declaration_of("main", is_opengl)
  local tokens = assert(self.tokens)
  for at, token in ipairs(tokens) do
    if token == "gl_FragCoord" and (tokens[at + 1] ~= "." or tokens[at + 2]:find "[ygt]") then
      return self.source:place(tokens.files[at], tokens.lines[at], token)
    end
  end
end

---The files that it includes, then the other stages that were read and what they include.
---@return string[]
function Glsl:dependencies()
  local found, is_listed = {}, { [self.source.path] = true }
  for _, source in ipairs { self.source, table.unpack(self.pipeline or {}) } do
    for _, file in ipairs(source.files) do
      found[#found + 1], is_listed[file.path] = not is_listed[file.path] and file.path or nil, true
    end
  end
  return found
end

return Glsl
