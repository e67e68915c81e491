-- Finds rows of the layout. A module may make a file for each of many stages, so each list is indexed only once.
local rows = {}

---@class shadelua.printer.RowIndex
---@field count integer how many rows it has taken in; a list only ever grows
---@field named table<string, table[]>
---@field reached_by table<string, table<table, integer>> by entry point, the position of each binding that it reaches
---@field unreached integer[] the positions of the other bindings

---@type table<table[], shadelua.printer.RowIndex>
local indices = setmetatable({}, { __mode = "k" })

---@param list table[]
---@return shadelua.printer.RowIndex
local function index_of(list)
  local index = indices[list] or { count = 0, named = {}, reached_by = {}, unreached = {} }
  for position = index.count + 1, #list do
    local row = list[position]
    index.named[row.name] = index.named[row.name] or {}
    table.insert(index.named[row.name], row)
    for _, entry in ipairs(row.entries or {}) do
      index.reached_by[entry] = index.reached_by[entry] or {}
      index.reached_by[entry][row] = position
    end
    if row.entries and not row.entries[1] then
      table.insert(index.unreached, position)
    end
  end
  indices[list], index.count = index, #list
  return index
end

---@param list table[]
---@param name string
---@return table[]
function rows.named(list, name)
  return index_of(list).named[name] or {}
end

---The row of that name which has a value at a key.
---@param list table[]
---@param name string
---@param key string
---@param value any
---@return any row
function rows.find(list, name, key, value)
  for _, row in ipairs(rows.named(list, name)) do
    if row[key] == value then
      return row
    end
  end
  error(("the layout lacks `%s`"):format(name))
end

---@param bindings shadelua.Binding[]
---@param row shadelua.Binding of the source
---@param entry string
---@return boolean
function rows.is_reached(bindings, row, entry)
  local reached = index_of(bindings).reached_by[entry]
  return reached ~= nil and reached[row] ~= nil
end

---The bindings that an entry point reaches, and those that none does, in their order.
---@param bindings shadelua.Binding[]
---@param entry string
---@return shadelua.Binding[]
function rows.seen_by(bindings, entry)
  local index = index_of(bindings)
  local positions, seen = table.move(index.unreached, 1, #index.unreached, 1, {}), {}
  for _, position in pairs(index.reached_by[entry] or {}) do
    positions[#positions + 1] = position
  end
  table.sort(positions)
  for count, position in ipairs(positions) do
    seen[count] = bindings[position]
  end
  return seen
end

return rows
