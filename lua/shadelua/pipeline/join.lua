-- Makes one interface of the parts of a pipeline.
local lists = require "shadelua.lists"
local merge = require "shadelua.layout.merge"
local stages = require "shadelua.pipeline.stages"
local types = require "shadelua.pipeline.types"

local join = {}

---@param list any[]
---@param item any
local function add_once(list, item)
  if not lists.has(list, item) then
    list[#list + 1] = item
  end
end

---@param one shadelua.Binding
---@param other shadelua.Binding
---@return boolean
local function are_namesakes(one, other)
  return one.name == other.name and one.set == other.set and one.binding == other.binding
end

---@param shared shadelua.Binding
---@param row shadelua.Binding
local function absorb(shared, row)
  for _, name in ipairs(row.entries) do
    add_once(shared.entries, name)
  end
  if shared.module ~= row.module then
    shared.modules = shared.modules or { shared.module }
    add_once(shared.modules, row.module)
  end
  shared.access = shared.access == row.access and row.access or "read_write"
  shared.readonly, shared.numbered = shared.readonly and row.readonly, shared.numbered and row.numbered
end

---@param earlier shadelua.Binding[]
---@param row shadelua.Binding
---@param part shadelua.Compilation
---@return shadelua.Binding?
local function find_alike(earlier, row, part)
  for _, other in ipairs(earlier) do
    local is_alike = are_namesakes(other, row) and other.kind == row.kind and other.count == row.count
    -- Two that one part holds stay two, for `binding-conflict` to see.
    if is_alike and not lists.has(part.tables.bindings, other) then
      if types.are_identical(part.tables.types, other.type, row.type) then
        return other
      end
    end
  end
end

---Gives the parts one table of types, and one row for each resource that several reach and declare alike, so that all
---that a target says of it holds in every file.
---@param parts shadelua.Compilation[]
function join.share(parts)
  local all_types, reached = {}, {}
  for _, part in ipairs(parts) do
    merge.move_types(part.tables, all_types)
    -- A compute stage is a pipeline of its own to every API.
    local bindings = part.tables.entries[1].stage ~= "compute" and part.tables.bindings or {}
    for index, row in ipairs(bindings) do
      local shared = row.entries[1] and find_alike(reached, row, part)
      if shared then
        absorb(shared, row)
        bindings[index] = shared
      elseif row.entries[1] then
        reached[#reached + 1] = row
      end
    end
  end
end

---@param parts shadelua.Compilation[]
---@return shadelua.Binding[] the rows of all, once each
function join.bindings(parts)
  local rows, is_listed = {}, {}
  for _, part in ipairs(parts) do
    for _, row in ipairs(part.tables.bindings) do
      rows[#rows + 1], is_listed[row] = not is_listed[row] and row or nil, true
    end
  end
  return rows
end

---@param parts shadelua.Compilation[]
---@return shadelua.Entry[] entries of all, in the order in which they run
---@return table<shadelua.Entry, shadelua.Compilation> part_of
function join.entries(parts)
  local entries, part_of = {}, {}
  for _, part in ipairs(parts) do
    for _, entry in ipairs(part.tables.entries) do
      entries[#entries + 1], part_of[entry] = entry, part
    end
  end
  table.sort(entries, stages.precedes)
  return entries, part_of
end

---The rows with their `stages`. One that is only declared is left out if another stands for it.
---@param parts shadelua.Compilation[]
---@param entries shadelua.Entry[]
---@param part_of table<shadelua.Entry, shadelua.Compilation>
---@return shadelua.Binding[]
local function listed_bindings(parts, entries, part_of)
  local all, rows = join.bindings(parts), {}
  for index, row in ipairs(all) do
    row.stages = {}
    for _, entry in ipairs(entries) do
      if lists.has(row.entries, entry.name) and lists.has(part_of[entry].tables.bindings, row) then
        table.insert(row.stages, entry.stage)
      end
    end
    local is_repeat = false
    for other_index, other in ipairs(row.entries[1] and {} or all) do
      is_repeat = is_repeat or are_namesakes(row, other) and (other.entries[1] or other_index < index)
    end
    rows[#rows + 1] = not is_repeat and row or nil
  end
  return rows
end

---@param list shadelua.SpecConstant[]
---@param constant shadelua.SpecConstant
local function add_constant(list, constant)
  for _, other in ipairs(list) do
    if merge.are_equal(other, constant) then
      return
    end
  end
  list[#list + 1] = constant
end

---@param name string the pipeline's
---@param parts shadelua.Compilation[]
---@return shadelua.Interface
function join.interface(name, parts)
  local first, entries, part_of = parts[1].tables, join.entries(parts)
  local whole = { pipeline = name, module = first.module, entries = entries, streams = {}, spec = {} }
  for _, part in ipairs(parts) do
    local tables = part.tables
    whole.module = whole.module == tables.module and whole.module or nil
    table.move(tables.streams, 1, #tables.streams, #whole.streams + 1, whole.streams)
    for _, constant in ipairs(tables.spec) do
      add_constant(whole.spec, constant)
    end
  end
  whole.bindings, whole.types = listed_bindings(parts, entries, part_of), first.types
  return whole
end

return join
