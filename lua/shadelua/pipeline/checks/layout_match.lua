-- `layout-match`: the pipeline does not fit the `layout` given to it. The layout may hold more than the pipeline needs.
local bytes = require "shadelua.pipeline.bytes"
local checks = require "shadelua.checks"
local lists = require "shadelua.lists"
local resources = require "shadelua.pipeline.resources"
local types = require "shadelua.pipeline.types"

---@param row shadelua.HostBinding
---@param binding shadelua.Binding
---@return boolean
local function is_in_place_of(row, binding)
  if row.binding then
    return row.set == binding.set and row.binding == binding.binding
  end
  return row.kind == "push" and binding.kind == "push" or row.kind ~= "push" and row.name == binding.name
end

---@param row shadelua.HostBinding
---@return string
local function describe(row)
  local text = row.kind and resources.describe(row) or row.type and ("the type `%s`"):format(row.type) or "a binding"
  return row.name and ("`%s`, %s"):format(row.name, text) or text
end

---@param all shadelua.Types
---@param binding shadelua.Binding
---@param row shadelua.HostBinding
---@return string? fault
---@return shadelua.Disagreement?
local function type_fault(all, binding, row)
  local info = all[binding.type]
  local other = row.types and row.types[row.type] ---@type shadelua.TypeInfo?
  local unqualified = binding.type:gsub("[^%]]+%.", "")
  local found, agree = nil, not row.type or row.type == binding.type or row.type == unqualified
  if other and info.size and other.size then
    found = bytes.compare(all, binding.type, row.types, row.type)
    agree = not found
  elseif other then
    agree = not (info.size or other.size) and types.take_one_descriptor(info, other)
  end
  if not agree then
    return "has " .. describe(row), found
  end
  local size = row.size or other and other.length ~= 0 and other.size
  if size and info.size and info.size > size then
    return ("has only %d bytes of its %d"):format(size, info.size)
  end
end

---What the layout has instead of what the binding needs, if it does not fit.
---@param all shadelua.Types
---@param binding shadelua.Binding
---@param row shadelua.HostBinding
---@return string? fault
---@return shadelua.Disagreement?
local function find_fault(all, binding, row)
  local count = row.count or 1
  if row.kind and not resources.kinds_agree(row, binding) then
    return "has " .. describe(row)
  elseif count ~= 0 and binding.count > count then
    return ("has only %d of its %d descriptors"):format(count, binding.count)
  elseif row.access and row.access ~= "read_write" and row.access ~= binding.access then
    return ("allows only `%s`, and it needs `%s`"):format(row.access, binding.access)
  end
  for _, kind in ipairs(row.stages and binding.stages or {}) do
    if not lists.has(row.stages, kind) then
      return ("does not show it to the %s stage"):format((kind:gsub("_", " ")))
    end
  end
  return type_fault(all, binding, row)
end

---@param row shadelua.HostBinding
---@return { [1]: table, [2]: string }
local function note_on(row)
  local place = row.binding and ", at " .. resources.spell_binding(row) or ""
  return { row, ("%s has %s%s"):format(row.origin, describe(row), place) }
end

---@param layout shadelua.HostLayout
---@param binding shadelua.Binding
---@return shadelua.HostBinding[] in_place
---@return shadelua.HostBinding? namesake that is elsewhere
local function find_rows(layout, binding)
  local rows, namesake = {}, nil
  for _, row in ipairs(layout.bindings) do
    if is_in_place_of(row, binding) then
      rows[#rows + 1] = row
    elseif row.name == binding.name and not resources.is_anonymous(row.name) then
      namesake = namesake or row
    end
  end
  return rows, namesake
end

---@param pipeline shadelua.Interface
---@param report shadelua.Report
---@param binding shadelua.Binding
local function check_binding(pipeline, report, binding)
  local layout = pipeline.layout --[[@as shadelua.HostLayout]]
  local rows, namesake = find_rows(layout, binding)
  local fault = binding.set and "has nothing there" or "has no push constants" ---@type string?
  local notes = {}
  for _, row in ipairs(rows) do
    local found
    fault, found = find_fault(pipeline.types, binding, row)
    if not fault and namesake and row.name and row.name ~= binding.name then
      fault = ("has `%s` there, and `%s` elsewhere"):format(row.name, binding.name)
    elseif not fault then
      return
    end
    notes = found and bytes.notes(found, "the pipeline", layout.title) or {}
    table.insert(notes, 1, note_on(row))
  end
  notes[#notes + 1] = namesake and note_on(namesake)
  local place = binding.set and " at " .. resources.spell_binding(binding) or ""
  local title, kind = resources.title(pipeline, binding), resources.describe(binding)
  local message = ("the pipeline needs %s, %s%s, but %s %s"):format(title, kind, place, layout.title, fault)
  local hint = namesake and namesake.binding and "give it the layout's set and binding"
  report(binding, message, { notes = notes, hint = hint or "change the layout, or the shader" })
end

---@type shadelua.Check
local function check(pipeline, report)
  for _, binding in ipairs(pipeline.layout and pipeline.bindings or {}) do
    if binding.entries[1] and not binding.added then
      check_binding(pipeline, report, binding)
    end
  end
end

checks.define("layout-match", check, { pipeline = true })
