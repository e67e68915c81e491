-- The GLSL or SPIR-V behind a module. docs/foreign.md describes what users see.
local arguments = require "shadelua.arguments"
local core = require "shadelua.core"
local errors = require "shadelua.errors"
local interface = require "shadelua.foreign.interface"
local paths = require "shadelua.foreign.paths"

---@class shadelua.ForeignOptions
---@field include string[]
---@field options? table<string, any>
---@field stage? string
---@field source_clip? string

---The SPIR-V of a foreign module, in one version.
---@class shadelua.foreign.Unit: shadelua.core.SpirvFacts
---@field warnings shadelua.Diagnostic[]
---@field numbered table<integer, true> the ids of the variables whose number we chose
---@field is_opengl? boolean it came from OpenGL's GLSL
---@field loose_block? string
---@field defaults? table<string, any>
---@field is_validated? boolean

---@class shadelua.Foreign
---@field path string
---@field stem string
---@field glsl? shadelua.Glsl
---@field given_clip? string
---@field joined_stages? table<string, true> the stages of its pipeline, if it was joined to one
---@field package units table<string, shadelua.foreign.Unit> by version; a `.spv` file has only `given`
---@field package warnings shadelua.Diagnostic[] once it is lifted
---@field package lifted? shadelua.core.Checked
local Foreign = {}
Foreign.__index = Foreign

-- What is lifted, and what `shade.load` checks, is what the default target needs.
local USUAL_VERSION = "1.6"
local CLIP_SPACES = { vulkan = true, opengl = true, ["y-up"] = true }

---@param self shadelua.Foreign
---@param bytes string
---@return shadelua.foreign.Unit
local function read_unit(self, bytes)
  local unit, reason = core.read_spirv(bytes)
  if not unit then
    error(interface.damaged(self, bytes, reason --[[@as string]]))
  end
  ---@cast unit shadelua.foreign.Unit
  unit.warnings, unit.numbered = {}, {}
  return unit
end

---@param format "glsl"|"spirv"
---@param path string
---@param bytes string
---@param options shadelua.ForeignOptions
---@return shadelua.Foreign
function Foreign.new(format, path, bytes, options)
  if options.source_clip and not CLIP_SPACES[options.source_clip] then
    arguments.refuse(("there is no clip space `%s`"):format(options.source_clip), "write `vulkan`, `opengl` or `y-up`")
  end
  local stage = options.stage and paths.stage_named(options.stage)
  if options.stage and not stage then
    local hint = "write a stage as the layout file does, such as `vertex`, or as its extension, such as `frag`"
    arguments.refuse(("there is no stage `%s`"):format(options.stage), hint)
  end
  local stem = select(3, paths.classify(path))
  local self = setmetatable({ path = path, stem = stem, given_clip = options.source_clip, units = {} }, Foreign)
  if format == "spirv" then
    self.units.given = read_unit(self, bytes)
    interface.read(self, self.units.given)
  else
    local settings = { include = options.include, options = options.options, stage = stage }
    self.glsl = require("shadelua.foreign.glsl").new(path, bytes, settings)
  end
  return self
end

---Raises the errors of GLSL.
---@param version? string the version of SPIR-V that GLSL is to become
---@return shadelua.foreign.Unit
function Foreign:unit(version)
  version = version or USUAL_VERSION
  if self.glsl and not self.units[version] then
    local is_compiled, compiled = pcall(self.glsl.compile, self.glsl, version)
    if not is_compiled then
      -- If only the version is too old, the code of a newer one shows by name what the target lacks.
      return version ~= USUAL_VERSION and errors.is(compiled) and self:unit() or error(compiled, 0)
    end
    local unit = read_unit(self, compiled.code)
    unit.warnings, unit.is_opengl = compiled.warnings, compiled.is_opengl
    unit.loose_block, unit.defaults = compiled.loose_block, compiled.defaults
    for _, decoration in ipairs(compiled.decorations or {}) do
      unit.numbered[decoration.id] = true
    end
    self.units[version] = unit
  end
  return self.units.given or self.units[version]
end

---The layout file's tables with their places, for no target. Nothing is lifted.
---@param entry? string only this entry point
---@return shadelua.Interface
function Foreign:interface(entry)
  local unit, index = self:unit(), nil
  for position, name in ipairs(unit.entry_names) do
    index = index or name == entry and position or nil
  end
  if entry and not index then
    arguments.refuse(("`%s` has no entry point `%s`"):format(self.path, entry))
  end
  return (interface.read(self, unit, index))
end

---@param unit shadelua.foreign.Unit
---@return string clip the space that it was written for
function Foreign:source_clip(unit)
  return self.given_clip or unit.is_opengl and "opengl" or "vulkan"
end

---In GLSL, the first word that matches or else `main`. SPIR-V has only its file.
---@param pattern? string
---@param unit shadelua.foreign.Unit
---@return shadelua.Place
function Foreign:place_of_word(pattern, unit)
  return self.glsl and self.glsl:first_word(pattern, unit.is_opengl) or { file = self.path }
end

---For OpenGL's code on a target that counts rows from the top. Nothing tells a shader the height of its image, so this
---cannot be made up for.
---@param unit shadelua.foreign.Unit
---@param details shadelua.core.ItemDetails of an entry point
---@return shadelua.Diagnostic? warning if it may read the y of `gl_FragCoord`
function Foreign:warn_of_rows(unit, details)
  local place = nil
  for _, built_in in ipairs(details.built_ins) do
    if built_in.is_used and built_in.name == "FragCoord" then
      place = not self.glsl and { file = self.path } or self.glsl:first_use_of_row(unit.is_opengl)
    end
  end
  if place then
    local message = "`gl_FragCoord.y` counts down from the top here, and up from the bottom in OpenGL"
    local warning = errors.placed(place, message)
    warning.severity, warning.notes = "warning", {}
    warning.hint = "where the direction matters, subtract it from the height of the attachment"
    return warning
  end
end

---Whether a later stage of its pipeline takes over the position that this one writes.
---@param stage string
---@return boolean
function Foreign:hands_on_position(stage)
  local function has(later)
    if self.joined_stages then
      return self.joined_stages[later] == true
    end
    return paths.sibling(self.path, later) ~= nil
  end
  return stage ~= "geometry" and has "geometry" or stage == "vertex" and has "tessellation_evaluation"
end

---Raises an error unless it is valid SPIR-V. What is newer than our grammar is also newer than our validator.
---@param unit shadelua.foreign.Unit
function Foreign:validate(unit)
  for _, capability in ipairs(unit.capabilities) do
    unit.is_validated = unit.is_validated or unit.extensions[1] and not core.knows_name("capability", capability)
  end
  local excess = not unit.is_validated and core.spirv_excess(unit.code)
  if excess then
    local message = "this is too large to validate: " .. excess
    errors.raise { { severity = "error", file = self.path, message = message, notes = {} } }
  elseif not unit.is_validated then
    local is_valid, message = require("shadelua.ext.spirv_tools").validate(unit.code, "spv" .. unit.version, true)
    if not is_valid then
      error(interface.damaged(self, unit.code, message --[[@as string]]))
    end
    unit.is_validated = true
  end
end

---Its code as IR, which is the same for every target. Raises what the IR cannot hold.
---@return shadelua.core.Checked
---@return shadelua.Diagnostic[] warnings
function Foreign:lift()
  if not self.lifted then
    local unit = self:unit()
    self:validate(unit)
    local lifted, diagnostics = core.lift_spirv(unit.code, self.stem, self.path, self:source_clip(unit))
    for _, diagnostic in ipairs(diagnostics) do
      diagnostic.file = diagnostic.file or self.path
    end
    if not lifted then
      errors.raise(diagnostics)
    end
    if self:source_clip(unit) == "opengl" then
      local tables, details = interface.read(self, unit)
      for _, entry in ipairs(tables.entries) do
        diagnostics[#diagnostics + 1] = self:warn_of_rows(unit, details[entry])
      end
    end
    self.lifted = lifted
    self.warnings = table.move(diagnostics, 1, #diagnostics, #unit.warnings + 1, { table.unpack(unit.warnings) })
  end
  return self.lifted, self.warnings
end

---@return string[] paths of the other files that have been read
function Foreign:dependencies()
  return self.glsl and self.glsl:dependencies() or {}
end

---@param modules shadelua.Module[]
---@return table<string, true> stages
---@return shadelua.glsl.Source[] sources of those that are GLSL and draw, in order
local function stages_of(modules)
  local stages, by_stage, sources = {}, {}, {}
  for _, module in ipairs(modules) do
    local foreign = module.foreign
    if foreign and foreign.glsl then
      stages[foreign.glsl.source.stage], by_stage[foreign.glsl.source.stage] = true, foreign.glsl.source
    elseif foreign then
      for _, entry in ipairs(foreign:interface().entries) do
        stages[entry.stage] = true
      end
    end
  end
  for _, stage in ipairs(paths.GRAPHICS) do
    sources[#sources + 1] = by_stage[stage]
  end
  return stages, sources
end

---Makes these modules the stages of one pipeline, whatever their files are called.
---@param modules shadelua.Module[]
---@return shadelua.Module[] joined one for each; those of Shade are the same
function Foreign.join(modules)
  local stages, sources = stages_of(modules)
  local joined, copies = {}, {}
  for index, module in ipairs(modules) do
    local foreign = module.foreign
    if foreign and not copies[module] then
      local glsl, pipeline = foreign.glsl, nil
      for _, source in ipairs(sources) do
        pipeline = glsl and source == glsl.source and sources or pipeline
      end
      copies[module] = module.of_foreign(module.name, setmetatable({
        path = foreign.path,
        stem = foreign.stem,
        given_clip = foreign.given_clip,
        joined_stages = stages,
        glsl = glsl and glsl:joined(pipeline or { glsl.source }),
        units = { given = foreign.units.given },
      }, Foreign))
    end
    joined[index] = copies[module] or module
  end
  return joined
end

return Foreign
