-- Makes foreign SPIR-V obey a SPIR-V target, by changing its words.
local core = require "shadelua.core"
local cost = require "shadelua.spirv.cost"
local decisions = require "shadelua.spirv.decisions"
local defaults = require "shadelua.targets.defaults"
local environment_of = require "shadelua.spirv.environment"
local errors = require "shadelua.errors"
local interface = require "shadelua.foreign.interface"
local needs = require "shadelua.foreign.needs"
local optimize = require "shadelua.spirv.optimize"

local patch = {}

---@return shadelua.ext.spirv_tools
local function tools()
  return (require "shadelua.ext.spirv_tools")
end

---What the target calls a built-in. One that Shade lacks is left as it is.
---@param target shadelua.Target
---@param name string SPIR-V's
---@return string?
local function built_in_for(target, name)
  local ours = interface.built_in_name(name)
  return not defaults:built_in(ours) and name or target:built_in(ours)
end

---@param version string
---@return integer
local function version_number(version)
  return 10 + tonumber(version:sub(-1)) --[[@as integer]]
end

---False if the code must be lifted and written again: it uses what the target's version of SPIR-V lacks, or needs
---the base instance added to OpenGL's `InstanceId`.
---@param foreign shadelua.Foreign
---@param unit shadelua.foreign.Unit
---@param target shadelua.Target
---@return boolean
function patch.is_enough(foreign, unit, target)
  if target.built_in ~= defaults.built_in and target:built_in("instance_index") == "InstanceId" then
    local tables, details = interface.read(foreign, unit)
    for _, entry in ipairs(tables.entries) do
      for _, built_in in ipairs(details[entry].built_ins) do
        if built_in.is_used and built_in.name == "InstanceIndex" then
          return false
        end
      end
    end
  end
  if unit.version <= target.spirv_version or needs.lacks_capability(unit, target) then
    return true
  elseif core.spirv_excess(unit.code) then
    return false
  end
  local older = assert(core.patch_spirv(unit.code, { version = version_number(target.spirv_version) }))
  return tools().validate(older, environment_of({ entries = unit.entry_names }, target), true) == true
end

---@class shadelua.foreign.Job
---@field compilation shadelua.foreign.Compilation
---@field program shadelua.Program
---@field target shadelua.Target
---@field changes shadelua.core.Patch
---@field usage shadelua.core.Usage
---@field is_at_home boolean OpenGL's code is for OpenGL's window, so its rows still count from the bottom
---@field turns_rows boolean the code counts rows from the bottom, and the target from the top

---@param job shadelua.foreign.Job
---@param entry shadelua.Entry
local function decide_entry(job, entry)
  local details, target = job.compilation.details[entry], job.target
  for _, mode in ipairs(decisions.modes_of(target, entry.stage)) do
    mode.model = details.model
    mode[1] = job.is_at_home and mode[1] == "OriginUpperLeft" and "OriginLowerLeft" or mode[1]
    table.insert(job.changes.modes, mode)
  end
  if job.turns_rows then
    job.compilation:add { job.compilation.foreign:warn_of_rows(job.compilation.unit, details) }
  end
  for _, built_in in ipairs(details.built_ins) do
    local wanted = built_in_for(target, built_in.name)
    if wanted ~= built_in.name and type(wanted) == "string" and built_in.id then
      table.insert(job.changes.decorations, { id = built_in.id, kind = "BuiltIn", value = wanted })
    elseif wanted ~= built_in.name and built_in.is_used then
      local name = interface.built_in_name(built_in.name)
      local message = ("target `%s` does not have the built-in `%s`"):format(target.name, name)
      job.program:report { message = message, place = entry.place, feature = name, form = "BuiltIn " .. built_in.name }
    end
  end
end

---As in Shade, a buffer or image that nothing writes is `NonWritable`, which spares a device feature.
---@param job shadelua.foreign.Job
---@param binding shadelua.Binding
local function decide_stores(job, binding)
  local details, is_marked = job.compilation.details[binding], false
  if not details.may_write or binding.kind ~= "storage" and binding.kind ~= "image" then
    return
  end
  for _, entry in ipairs(job.program.entries) do
    local key = entry.stage == "fragment" and "fragment_stores" or needs.BEFORE_RASTER[entry.stage] and "vertex_stores"
    for _, name in ipairs(key and binding.entries or {}) do
      if name == entry.name and details.is_written then
        job.usage[key] = true
      elseif name == entry.name and not is_marked then
        is_marked = true
        table.insert(job.changes.decorations, { id = details.id, kind = "NonWritable" })
      end
    end
  end
end

---@param job shadelua.foreign.Job
local function decide_bindings(job)
  local decorations, details = assert(job.changes.decorations), job.compilation.details
  for _, binding in ipairs(decisions.bindings_of(job.program)) do
    if details[binding] and binding.set then
      table.insert(decorations, { id = details[binding].id, kind = "DescriptorSet", value = binding.slot.set })
      table.insert(decorations, { id = details[binding].id, kind = "Binding", value = binding.slot.binding })
      decide_stores(job, binding)
    end
  end
end

---@param job shadelua.foreign.Job
---@return string
local function patched(job)
  local compilation, options, target = job.compilation, job.program.options, job.target
  local changes, unit = job.changes, compilation.unit
  changes.version = unit.version > target.spirv_version and version_number(target.spirv_version) or nil
  changes.entry, changes.entry_name = job.program:entry_index(), target.entry_name
  changes.strip = options.strip and "all" or compilation.foreign.glsl and not options.debug and "lines" or nil
  local is_done, code = pcall(core.patch_spirv, unit.code, changes)
  if errors.is(code) then
    error(code)
  elseif not is_done then
    local message = "`execution_modes` or `built_in` of target `%s` gives a name that SPIR-V does not have"
    job.program:fail { message = message:format(target.name) }
  end
  return code --[[@as string]]
end

-- From the source's range of z to the target's: the factors of z and of w.
local DEPTH_CHANGES = { ["0..1 -1..1"] = { 2, -1 }, ["-1..1 0..1"] = { 0.5, 0.5 } }

---@param job shadelua.foreign.Job
---@param code string
---@return string
local function in_clip_space(job, code)
  local foreign, target = job.compilation.foreign, job.target
  local clip = foreign:source_clip(job.compilation.unit)
  local flips = (clip == "vulkan") ~= target.flip_y
  local depth = DEPTH_CHANGES[(clip == "opengl" and "-1..1 " or "0..1 ") .. target.depth]
  local last, negates_ddy
  for _, entry in ipairs(job.program.entries) do
    local is_last = (flips or depth) and needs.BEFORE_RASTER[entry.stage] and not foreign:hands_on_position(entry.stage)
    last, negates_ddy = is_last and entry or last, negates_ddy or entry.stage == "fragment" and job.turns_rows
  end
  if not (last or negates_ddy) then
    return code
  end
  local z_scale, z_offset = table.unpack(last and depth or { 1, 0 })
  local changed = core.change_clip_space(code, last and flips and -1 or 1, z_scale, z_offset, negates_ddy)
  if not changed then
    local message = "the positions of a mesh stage cannot be moved from `%s` clip space to that of target `%s`"
    job.program:fail { message = message:format(clip, target.name), place = last.place, feature = "clip-space" }
  end
  return changed --[[@as string]]
end

---@param job shadelua.foreign.Job
---@param code string
---@param environment string
local function validate(job, code, environment)
  local is_valid, message = tools().validate(code, environment)
  if is_valid then
    return
  elseif job.target.spirv_version >= "1.5" and tools().validate(code, environment, true) then
    table.insert(job.usage.features, "scalar-block-layout")
    return
  end
  local foreign = job.compilation.foreign
  foreign:validate(job.compilation.unit)
  message = ("this is not valid for target `%s`: %s"):format(job.target.name, message)
  job.program:fail { message = message, place = { file = foreign.path } }
end

---@param compilation shadelua.foreign.Compilation
---@param program shadelua.Program
---@param target shadelua.Target
---@return string code
function patch.write(compilation, program, target)
  local unit, options = compilation.unit, program.options
  local usage = { capabilities = unit.capabilities, features = needs.float_controls(unit) }
  local changes = { decorations = {}, modes = {} }
  local job = { compilation = compilation, program = program, target = target, changes = changes, usage = usage }
  local is_bottom_up = compilation.foreign:source_clip(unit) == "opengl"
  job.is_at_home = is_bottom_up and target.environment == "opengl4.5" and not target.flip_y
  job.turns_rows, program.usage = is_bottom_up and not job.is_at_home, usage
  decide_bindings(job)
  if compilation.only_describes then
    compilation.foreign:validate(unit)
    return unit.code
  end
  for _, entry in ipairs(program.entries) do
    decide_entry(job, entry)
  end
  needs.report(compilation, program, target)
  if errors.first(compilation.diagnostics) then
    compilation.foreign:validate(unit)
    compilation:conclude()
  end

  local code, environment = in_clip_space(job, patched(job)), environment_of(program, target)
  local place = { file = compilation.foreign.path }
  if (options.validate or options.optimize) and cost.permits(program, code, false, place) then
    validate(job, code, environment)
  end
  return options.optimize and optimize(program, code, environment, place) or code
end

return patch
