-- Finishes the C reader's tables: places, built-ins' names, and what only the GLSL knew.
local arguments = require "shadelua.arguments"
local core = require "shadelua.core"
local errors = require "shadelua.errors"
local places = require "shadelua.foreign.places"

local interface = {}

-- Those whose name in Shade is not SPIR-V's in lower case.
local BUILT_IN_NAMES = {
  VertexId = "vertex_index",
  InstanceId = "instance_index",
  SampleId = "sample_index",
  GlobalInvocationId = "global_invocation",
  LocalInvocationId = "local_invocation",
  SubgroupLocalInvocationId = "subgroup_invocation",
}

---@param name string SPIR-V's
---@return string name Shade's, or one in its style
function interface.built_in_name(name)
  return BUILT_IN_NAMES[name] or name:gsub("([a-z])([A-Z])", "%1_%2"):gsub("[A-Z]", function(letter)
    return string.char(letter:byte() + 32)
  end)
end

---@param foreign shadelua.Foreign
---@param unit shadelua.foreign.Unit
---@param name string
---@param details shadelua.core.ItemDetails
---@return shadelua.Place
local function place_of(foreign, unit, name, details)
  return places.deferred(function()
    local glsl = foreign.glsl
    local declared = glsl
      and (glsl:declaration_of(details.block and details.block .. "." .. name or name, unit.is_opengl)
        or glsl:declaration_of(name, unit.is_opengl))
    if declared or not details.line then
      return declared or { file = foreign.path }
    end
    -- glslang puts lines of its own before the text in SPIR-V 1.0.
    local text = unit.sources[details.file]
    text = text and text:match("^// OpModuleProcessed.-\n#line 1\n(.*)") or text
    return places.at(details.file, text, details.line, name)
  end)
end

---@param tables shadelua.Interface
---@param visit fun(item: table, list: string)
local function each_item(tables, visit)
  for _, list in ipairs { "entries", "bindings", "spec" } do
    for _, item in ipairs(tables[list]) do
      visit(item, list)
    end
  end
  for _, entry in ipairs(tables.entries) do
    for _, list in ipairs { "inputs", "outputs" } do
      for _, item in ipairs(entry[list]) do
        visit(item, list)
      end
    end
  end
end

---@param tables shadelua.Interface
---@param unit shadelua.foreign.Unit
local function add_defaults(tables, unit)
  for _, binding in ipairs(unit.defaults and next(unit.defaults) and tables.bindings or {}) do
    for _, field in ipairs(binding.name == unit.loose_block and tables.types[binding.type].fields or {}) do
      field.default = unit.defaults[field.name]
    end
  end
end

---HLSL has no combined handles, so it reads a combined descriptor as a texture and a sampler at one binding.
---@param bindings shadelua.Binding[]
local function mark_halves(bindings)
  for _, sampler in ipairs(bindings) do
    for _, texture in ipairs(sampler.kind == "sampler" and bindings or {}) do
      if texture.kind == "texture" and texture.set == sampler.set and texture.binding == sampler.binding then
        texture.combined, sampler.combined = true, true
      end
    end
  end
end

---An extension that our grammar lacks may bring instructions that only look like damage.
---@param bytes string
---@return string?
local function unknown_extension(bytes)
  for name in bytes:gmatch("\10\0.\0(SPV_[%w_]+)\0") do
    if not core.knows_name("extension", name) and name ~= "SPV_KHR_non_semantic_info" then
      return name
    end
  end
end

---@param foreign shadelua.Foreign
---@param bytes string
---@param reason string
---@return shadelua.Error
function interface.damaged(foreign, bytes, reason)
  local extension = unknown_extension(bytes)
  if extension then
    local message = ("this uses the extension `%s`, which is newer than this build's SPIRV-Headers"):format(extension)
    local diagnostic = { severity = "error", file = foreign.path, message = message, notes = { { message = reason } } }
    local failure = errors.new("unsupported", { diagnostic })
    failure.feature, failure.form = extension, "OpExtension " .. extension
    diagnostic.feature, diagnostic.form = failure.feature, failure.form
    return failure
  end
  local message = foreign.glsl and "glslang cannot make valid SPIR-V of this: " or "this is not valid SPIR-V: "
  return errors.new("compile", { { severity = "error", file = foreign.path, message = message .. reason, notes = {} } })
end

---The block that a task stage hands to a mesh stage has no location, and is no varying. Anything else must have one.
---@param foreign shadelua.Foreign
---@param unit shadelua.foreign.Unit
---@param entry shadelua.Entry
local function require_locations(foreign, unit, entry)
  for _, list in ipairs { "inputs", "outputs" } do
    local is_handed_over = entry.stage == (list == "inputs" and "mesh" or "task")
    for index = #entry[list], 1, -1 do
      local varying = entry[list][index]
      if not varying.location and is_handed_over then
        table.remove(entry[list], index)
      elseif not varying.location then
        local reason = ("the %s `%s` of `%s` has no location"):format(list:sub(1, -2), varying.name, entry.name)
        error(interface.damaged(foreign, unit.code, reason))
      end
    end
  end
end

---@param foreign shadelua.Foreign
---@param unit shadelua.foreign.Unit
---@param entry? integer only this entry point
---@return shadelua.Interface
---@return table<table, shadelua.core.ItemDetails> details by item
function interface.read(foreign, unit, entry)
  local tables, details = core.spirv_interface(unit.code, foreign.stem, entry)
  if not tables then
    error(interface.damaged(foreign, unit.code, details --[[@as string]]))
  end
  ---@cast details table<table, shadelua.core.ItemDetails>
  each_item(tables, function(item, list)
    item.place = place_of(foreign, unit, item.name, details[item])
    item.emitted_name = details[item].entry_name or list == "bindings" and item.name or nil
    item.numbered = unit.numbered[details[item].id]
    for _, index in ipairs(details[item].unused_fields or {}) do
      tables.types[item.type].fields[index].unused = true
    end
  end)
  for _, item in ipairs(tables.entries) do
    require_locations(foreign, unit, item)
    local names = {}
    for _, built_in in ipairs(details[item].built_ins) do
      names[interface.built_in_name(built_in.name)] = built_in.is_used or names[interface.built_in_name(built_in.name)]
    end
    item.built_ins = arguments.sorted_keys(names)
  end
  add_defaults(tables, unit)
  mark_halves(foreign.glsl and {} or tables.bindings)
  return tables, details
end

---@param lifted shadelua.TypeInfo
---@param original shadelua.TypeInfo
local function copy_unused_fields(lifted, original)
  local is_unused = {}
  for _, field in ipairs(original.fields or {}) do
    is_unused[field.offset] = field.unused
  end
  for _, field in ipairs(lifted.fields or {}) do
    field.unused = is_unused[field.offset]
  end
end

---@param types table<string, shadelua.TypeInfo>
---@param key string
---@return shadelua.TypeInfo
local function innermost(types, key)
  local info = types[key]
  return info.kind == "array" and innermost(types, info.element) or info
end

---The IR holds a row-major matrix as its transpose, but a host must still write it by rows. This gives such fields of a
---lifted type, and of those inside it, the types that they were declared with.
---@param types table<string, shadelua.TypeInfo>
---@param key string
---@param original_types table<string, shadelua.TypeInfo>
---@param original_key string
local function restore_row_major(types, key, original_types, original_key)
  local originals = {}
  for _, field in ipairs(innermost(original_types, original_key).fields or {}) do
    originals[field.name] = field
  end
  for _, field in ipairs(innermost(types, key).fields or {}) do
    local original = originals[field.name]
    local declared = original and original.offset == field.offset and original.type
    if declared and innermost(original_types, declared).row_major then
      field.type = declared
      ---@type string?
      local missing = declared
      while missing and not types[missing] do
        types[missing], missing = original_types[missing], original_types[missing].element
      end
    elseif declared then
      restore_row_major(types, field.type, original_types, declared)
    end
  end
end

---Gives the tables of lifted code what the IR does not hold.
---@param tables shadelua.Interface
---@param foreign shadelua.Foreign
---@param unit shadelua.foreign.Unit
function interface.complete(tables, foreign, unit)
  local read, originals = interface.read(foreign, unit), {}
  each_item(read, function(item, list)
    originals[list .. " " .. item.name] = item
  end)
  each_item(tables, function(item, list)
    local original = originals[list .. " " .. item.name]
    if original then
      item.place, item.numbered, item.unused = original.place, original.numbered, original.unused
      item.combined = original.combined
      if list == "bindings" then
        restore_row_major(tables.types, item.type, read.types, original.type)
      end
      if item.kind == "push" then
        copy_unused_fields(tables.types[item.type], read.types[original.type])
      end
    end
  end)
  -- The IR knows only where a record is first used.
  for _, info in pairs(tables.types) do
    for _, field in ipairs(info.fields or {}) do
      info.place, field.place = nil, nil
    end
  end
  add_defaults(tables, unit)
end

---Does the same for what `module:type` describes.
---@param types table<string, shadelua.TypeInfo>
---@param foreign shadelua.Foreign
function interface.complete_types(types, foreign)
  local read = interface.read(foreign, foreign:unit())
  for _, key in ipairs(arguments.sorted_keys(types)) do
    if read.types[key] then
      restore_row_major(types, key, read.types, key)
    end
  end
end

return interface
