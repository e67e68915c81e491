-- Compiles GLSL that Vulkan's rules refuse: old versions, loose uniforms, and no locations or bindings. The stages of a
-- pipeline are linked, which gives them one block of loose uniforms, and are then numbered together.
local Tokens = require "shadelua.foreign.glsl.tokens"
local core = require "shadelua.core"
local errors = require "shadelua.errors"
local library = require "shadelua.foreign.glsl.library"
local log = require "shadelua.foreign.glsl.log"
local modernize = require "shadelua.foreign.glsl.modernize"
local numbering = require "shadelua.foreign.glsl.numbering"
local uniforms = require "shadelua.foreign.glsl.uniforms"

local loose = {}

local LEFT_OUT = "another stage of its pipeline has errors, so this one is numbered without it"
local NOT_LINKED = "the stages of its pipeline do not link, so they may not agree on the block of loose uniforms"

---@class shadelua.glsl.Job
---@field source shadelua.glsl.Source the one that was asked for
---@field minor integer of SPIR-V's version
---@field is_opengl boolean
---@field block string what the loose uniforms are called
---@field warnings shadelua.Diagnostic[]

---@param list any[]
---@param more any[]
local function append(list, more)
  table.move(more, 1, #more, #list + 1, list)
end

---A source, preprocessed and rewritten.
---@class shadelua.glsl.Rewritten
---@field source shadelua.glsl.Source
---@field tokens shadelua.glsl.Tokens
---@field heading string
---@field initializers shadelua.glsl.Initializer[]
---@field warnings shadelua.Diagnostic[]

---@param source shadelua.glsl.Source
---@param tokens shadelua.glsl.Tokens
---@param at integer the uniform's name
---@param severity "error"|"warning"
---@param message string of that name
---@return shadelua.Diagnostic
local function about_uniform(source, tokens, at, severity, message)
  local name = tokens[at]:gsub("^" .. log.PREFIX, "")
  local diagnostic = errors.placed(source:place(tokens.files[at], tokens.lines[at], name), message:format(name))
  diagnostic.severity, diagnostic.notes = severity, {}
  return diagnostic
end

---@param source shadelua.glsl.Source
---@param is_opengl boolean
---@return shadelua.glsl.Rewritten?
---@return shadelua.Diagnostic[]? failure
local function rewrite(source, is_opengl)
  local version = source.version == 460 and "460" or "450"
  local request = is_opengl and source:request(version, modernize.for_preprocessor(source)) or source:request(version)
  -- Under the rules of the compile that follows, glslang sets up one table of built-ins, not two.
  request.loose_block = "Uniforms"
  local texts, messages = library.preprocess(request, source)
  if not texts then
    return nil, log.read(messages, source, true)
  end
  local tokens = Tokens.new(texts[1])
  local prelude = is_opengl and modernize.rewrite(tokens, source) or ""
  -- What was rewritten is read afresh, since one token may have become several or none.
  tokens = is_opengl and Tokens.new(tokens:text()) or tokens
  local repeated = uniforms.find_repeat(tokens)
  if repeated and tokens:is_name(repeated + 1) then
    -- The repeated name is the type, so the word before it is likely a macro that the host would have defined.
    return nil, { about_uniform(source, tokens, repeated - 1, "error", "`%s` is not a qualifier or a defined macro") }
  elseif repeated then
    return nil, { about_uniform(source, tokens, repeated, "error", "`%s` is declared or used before this declaration") }
  end
  return {
    source = source,
    tokens = tokens,
    heading = ("#version %s\n%s\n"):format(version, prelude),
    initializers = uniforms.rewrite(tokens),
    warnings = log.read(messages, source),
  }
end

---@param stages shadelua.glsl.Rewritten[]
---@return string
local function block_name(stages)
  local is_taken, name = {}, "Uniforms"
  for _, stage in ipairs(stages) do
    for _, token in ipairs(stage.tokens) do
      is_taken[token] = true
    end
  end
  while is_taken[name] do
    name = "Loose" .. name
  end
  return name
end

---@param stages shadelua.glsl.Rewritten[]
---@param job shadelua.glsl.Job
---@return string[]? codes
---@return string log
local function link(stages, job)
  local request = { spirv_minor = job.minor, loose_block = job.block, loose_binding = uniforms.UNBOUND }
  for index, stage in ipairs(stages) do
    request[index] = {
      stage = stage.source.stage,
      name = stage.source.files[1].name,
      text = stage.heading .. stage.tokens:text(),
      preamble = "#extension GL_GOOGLE_cpp_style_line_directive : enable\n",
    }
  end
  return library.compile(request, job.source)
end

---A block holds a `bool` as a number.
---@param value any
---@return any
local function as_stored(value)
  if type(value) ~= "table" then
    return value == true and 1 or value == false and 0 or value
  end
  local stored = {}
  for key, item in pairs(value) do
    stored[key] = as_stored(item)
  end
  return stored
end

---Has glslang work out the uniforms' initial values, by compiling the stage with a variable for each.
---@param stage shadelua.glsl.Rewritten
---@param job shadelua.glsl.Job
---@param defaults table<string, any> filled in
---@return shadelua.Diagnostic[] diagnostics for that stage's user
local function find_defaults(stage, job, defaults)
  local tokens, diagnostics = stage.tokens, {}
  if not stage.initializers[1] then
    return diagnostics
  end
  for _, initializer in ipairs(stage.initializers) do
    tokens[initializer.after] = tokens[initializer.after] .. initializer.probe
  end
  local codes, messages = link({ stage }, job)
  if not codes then
    return log.read(messages:gsub(uniforms.DEFAULT_PREFIX, ""), stage.source, true)
  end
  local values = core.spirv_initial_values(codes[1])
  for index, initializer in ipairs(stage.initializers) do
    local value = as_stored(values[uniforms.DEFAULT_PREFIX .. initializer.name])
    local message = value and "the host must now give `%s` its initial value, since it is in a uniform block"
      or "the initial value of `%s` is not a constant"
    diagnostics[index] = about_uniform(stage.source, tokens, initializer.at, value and "warning" or "error", message)
    diagnostics[index].hint = value and "the layout file has the value, as the field's `default`"
    defaults[initializer.name:gsub("^" .. log.PREFIX, "")] = value
  end
  return diagnostics
end

---@param stages shadelua.glsl.Rewritten[]
---@param codes string[]
---@param is_opengl boolean
---@return shadelua.glsl.NumberedStage[]
local function number(stages, codes, is_opengl)
  local numbered = {}
  for index, stage in ipairs(stages) do
    local tables, details = core.spirv_interface(codes[index], "")
    if not tables then
      error(errors.plain("compile", ("cannot read the interface of `%s`: %s"):format(stage.source.path, details)))
    end
    for _, binding in ipairs(tables.bindings) do
      -- Later releases of glslang make up a uniform for it, which nothing would bind.
      if binding.name:find("[", 1, true) then
        local message = "glslang cannot compile `%s`, which indexes a parameter's samplers, in `%s`"
        error(errors.plain("compile", message:format(binding.name, stage.source.path), "pass the element instead"))
      end
    end
    local ranks = Tokens.new(stage.heading:gsub("^[^\n]*", "#line 1") .. stage.tokens:text()):declared_names()
    numbered[index] = { tables = tables, details = details, ranks = ranks, decorations = {} }
  end
  numbering.assign(numbered, is_opengl)
  return numbered
end

---@param own shadelua.glsl.Source
---@param message string
---@param cause shadelua.Diagnostic[]
---@return shadelua.Diagnostic
local function disagreement(own, message, cause)
  local first = assert(errors.first(cause))
  return { severity = "warning", file = own.path, message = message, notes = { errors.placed(first, first.message) } }
end

---@param code string
---@param block string
---@return { name: string, type: string }[]? fields nil if it has no loose uniforms
local function loose_fields(code, block)
  local tables = core.spirv_interface(code, "")
  for _, binding in ipairs(tables and tables.bindings or {}) do
    if binding.name == block then
      return assert(tables).types[binding.type].fields
    end
  end
end

---glslang's linker says that types must match, but not which.
---@param stages shadelua.glsl.Rewritten[]
---@param codes string[]
---@param block string
---@return integer count of the stages that have loose uniforms
---@return shadelua.Diagnostic[] notes at each declaration of a uniform that has two types
local function compare_blocks(stages, codes, block)
  local count, notes, earlier = 0, {}, {}
  local function add_note(stage, field)
    local at = stage.tokens:declared_names()[field.name]
    local message = ("`%%s` is `%s` in the %s stage"):format(field.type, stage.source.stage)
    local about = at and about_uniform(stage.source, stage.tokens, at, "warning", message)
    notes[#notes + 1] = about and errors.placed(about, about.message)
  end
  for index, stage in ipairs(stages) do
    local fields = loose_fields(codes[index], block)
    count = count + (fields and 1 or 0)
    for _, field in ipairs(fields or {}) do
      local first = earlier[field.name] or { stage = stage, field = field }
      earlier[field.name] = first
      if first.field.type ~= field.type then
        add_note(first.stage, first.field)
        add_note(stage, field)
      end
    end
  end
  return count, notes
end

---Compiles the stages one by one, since they do not link. Another stage that has errors is left out.
---@param own shadelua.glsl.Rewritten
---@param stages shadelua.glsl.Rewritten[]
---@param job shadelua.glsl.Job
---@param link_log string
---@return shadelua.glsl.Rewritten[] stages
---@return string[] codes
---@return string log of `own`
local function compile_apart(own, stages, job, link_log)
  local sound, codes, own_log = {}, {}, ""
  for _, stage in ipairs(stages) do
    local made, messages = link({ stage }, job)
    if made then
      sound[#sound + 1], codes[#codes + 1], own_log = stage, made[1], stage == own and messages or own_log
    elseif stage == own and messages:find("Missing entry point", 1, true) then
      own.source:refuse_for_no_main()
    elseif stage == own then
      errors.raise(log.read(messages, own.source, true))
    else
      table.insert(job.warnings, disagreement(own.source, LEFT_OUT, log.read(messages, stage.source, true)))
    end
  end
  local sharers, notes = compare_blocks(sound, codes, job.block)
  if #sound == #stages and sharers > 1 then
    local warning = disagreement(own.source, NOT_LINKED, log.read(link_log, own.source, true))
    warning.notes = notes[1] and notes or warning.notes
    table.insert(job.warnings, warning)
  end
  return sound, codes, own_log
end

---@param own shadelua.glsl.Rewritten
---@param sources shadelua.glsl.Source[]
---@param job shadelua.glsl.Job
---@return shadelua.glsl.Rewritten[] stages
---@return string[] codes
local function compile_stages(own, sources, job)
  local stages = {}
  for _, source in ipairs(sources) do
    local stage, failure = own, nil
    if source ~= own.source then
      stage, failure = rewrite(source, job.is_opengl) --[[@as shadelua.glsl.Rewritten]]
    end
    stages[#stages + 1] = stage
    job.warnings[#job.warnings + 1] = failure and disagreement(own.source, LEFT_OUT, failure)
  end
  job.block = block_name(stages)
  local codes, messages = link(stages, job)
  if not codes then
    stages, codes, messages = compile_apart(own, stages, job, messages)
  end
  local own_lines = messages:gsub("%u+: ([%l_]+)_%d+:[^\n]*", function(stage)
    return stage ~= own.source.stage and "" or nil
  end)
  append(job.warnings, log.read(own_lines, own.source))
  return stages, codes
end

---@param source shadelua.glsl.Source
---@param sources shadelua.glsl.Source[] its pipeline's, itself included, in order
---@param minor integer
---@param is_opengl boolean else it is Vulkan GLSL that leaves out numbers
---@return shadelua.glsl.Compiled
function loose.compile(source, sources, minor, is_opengl)
  local own, failure = rewrite(source, is_opengl)
  if not own then
    errors.raise(failure --[[@as shadelua.Diagnostic[] ]])
  end
  ---@cast own shadelua.glsl.Rewritten
  local job = { source = source, minor = minor, is_opengl = is_opengl, warnings = own.warnings, block = "" }
  local stages, codes = compile_stages(own, sources, job)
  local numbered = number(stages, codes, is_opengl)
  local compiled = { warnings = job.warnings, is_opengl = is_opengl, defaults = {}, loose_block = job.block }
  for index, stage in ipairs(stages) do
    local found = find_defaults(stage, job, compiled.defaults)
    if stage == own then
      compiled.code, compiled.decorations = codes[index], numbered[index].decorations
      append(job.warnings, found)
    end
  end
  return compiled
end

return loose
