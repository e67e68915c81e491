-- A whole file: what is in it, what each thing is called, and its order.
local rows = require "shadelua.printer.rows"

---@class shadelua.Printer
local Printer = {}

---The row of the layout's `bindings` for a resource. One that a pass made has none until the dialect adds it.
---@param global shadelua.ir.Global
---@return shadelua.Binding?
function Printer:binding(global)
  if global.texture or not (global.set or global.role == "push") then
    return nil
  end
  local bindings, found = self.layout.bindings, nil
  for _, row in ipairs(rows.named(bindings, global.name)) do
    if (row.module == global.module or row.modules) and row.set == global.set and row.binding == global.binding then
      -- Parameters of two stages may differ in their type alone.
      local user = self.users[global]
      if user and rows.is_reached(bindings, row, user.name) then
        return row
      end
      found = found or row
    end
  end
  return found
end

---The row of the layout's `entries`.
---@param entry shadelua.ir.Entry
---@return shadelua.Entry
function Printer:layout_entry(entry)
  return rows.find(self.layout.entries, entry.name, "stage", entry.stage)
end

---The row of the layout's `spec`.
---@param global shadelua.ir.Global
---@return shadelua.SpecConstant
function Printer:layout_spec(global)
  return rows.find(self.layout.spec, global.name, "id", global.spec_id)
end

---Whether two stages' globals, which are one row of the layout, are to be declared once.
---@param ... shadelua.ir.Global the first, and another
---@return boolean
function Printer:is_one_variable(...) -- luacheck: no unused args
  return true
end

---@param self shadelua.Printer
---@return shadelua.ir.Global[] those of the entry points, or all of a library's
local function choose_globals(self)
  for _, entry in ipairs(self.module.entries) do
    for _, global in ipairs(entry.globals) do
      self.users[global] = self.users[global] or entry
    end
  end
  local globals = {}
  for _, global in ipairs(self.module.globals) do
    if self.users[global] or not self.module.entries[1] then
      globals[#globals + 1] = global
    end
  end
  return globals
end

---Names a row of the layout's `bindings`, which may be another stage's, in `self.names`.
---@param row shadelua.Binding
function Printer:name_binding(row)
  self.names[row] = self.namer:global(row.name)
end

---A resource is named first, and with those of the other stages in mind, so that each stage's file agrees on it.
---@param self shadelua.Printer
local function name_bindings(self)
  local entries = self.module.entries
  local alone = #entries == 1 and entries[1].stage == "compute" and entries[1].name
  local bindings = self.program:bindings()
  for _, row in ipairs(alone and rows.seen_by(bindings, alone) or bindings) do
    if not row.added then
      self:name_binding(row)
    end
  end
end

---What earlier files of a compile have called the records in a resource, in the order of `records_in`.
---@type table<shadelua.Binding, string[]>
local record_names = setmetatable({}, { __mode = "k" })

---Adds to `found` each record that a type is or holds, once.
---@param type shadelua.ir.Type
---@param found table<integer|shadelua.ir.Type, shadelua.ir.Type|true>
---@return shadelua.ir.Type[] found
local function records_in(type, found)
  if type.kind == "array" then
    records_in(type.element, found)
  elseif type.fields and not found[type] then
    found[#found + 1], found[type] = type, true
    for _, field in ipairs(type.fields) do
      records_in(field.type, found)
    end
  end
  return found
end

---Stages link only if they call a resource's records the same, whatever namesakes those have in each.
---@param self shadelua.Printer
---@param globals shadelua.ir.Global[]
---@param visit fun(type: shadelua.ir.Type, names: string[], index: integer)
local function each_linked_record(self, globals, visit)
  local entry = self.module.entries[1]
  for _, global in ipairs(self.target.entry_name and entry and entry.stage ~= "compute" and globals or {}) do
    local row = self:binding(global)
    if row then
      record_names[row] = record_names[row] or {}
      for index, type in ipairs(records_in(global.type, {})) do
        visit(type, record_names[row], index)
      end
    end
  end
end

---@param self shadelua.Printer
---@param globals shadelua.ir.Global[]
local function name_records(self, globals)
  each_linked_record(self, globals, function(type, names, index)
    self.names[type] = self.names[type] or names[index] and self.namer:global(names[index])
  end)
  for _, type in ipairs(self.module.records) do
    if type.fields then
      self.names[type] = self.names[type] or self.namer:global(type.name)
      self.type_names[self.names[type]] = true
    end
  end
  each_linked_record(self, globals, function(type, names, index)
    names[index] = names[index] or self.names[type]
  end)
  for _, type in ipairs(self.module.records) do
    if type.fields then
      self:name_fields(type)
    end
  end
end

---@param self shadelua.Printer
---@param globals shadelua.ir.Global[]
local function name_globals(self, globals)
  local first_of = {}
  for _, global in ipairs(globals) do
    local row = self:binding(global)
    local first = first_of[row]
    if first and self:is_one_variable(first, global) then
      self.aliases[global] = first
    else
      table.insert(self.globals, global)
      self.names[global] = not first and self.names[row] or self.namer:global(global.name)
    end
    if row and not first then
      first_of[row], row.emitted_name = global, self.names[global]
    end
  end
end

---@param self shadelua.Printer
---@return table<shadelua.ir.Function, shadelua.ir.Entry>
local function name_entries(self)
  local entry_of = {}
  for _, entry in ipairs(self.module.entries) do
    local name = self.target.entry_name
    if name then
      self.namer.taken[name], self.namer.ever[name] = true, true
    end
    self.names[entry.main] = name or self.namer:global(entry.name)
    self:layout_entry(entry).emitted_name = self.names[entry.main]
    entry_of[entry.main] = entry
  end
  return entry_of
end

---Declares a module variable as `self.names[global]`, or sets that to how the code is to refer to it. This one knows
---only private variables.
---@param global shadelua.ir.Global
function Printer:declare_global(global)
  if global.role ~= "private" then
    self:unsupported(global.built_in or global.role, ("the %s `%s`"):format(global.role, global.name))
    return
  end
  self:declare(("%s = %s;"):format(self:declaration(global.type, self.names[global]), self:initializer(global.initial)))
end

---Is called once everything has a name, before anything is declared.
function Printer:begin() end

---@param self shadelua.Printer
local function flush_lines(self)
  local lines = self.lines
  self.printed[#self.printed + 1] = lines[1] and table.concat(lines, "\n") or nil
  self.lines, self.line_offset = {}, self.line_offset + #lines
end

---@param self shadelua.Printer
---@param definition shadelua.ir.Function
---@param entry? shadelua.ir.Entry
local function print_function(self, definition, entry)
  local scope = self.namer:enter()
  self.site, self.current, self.entry, self.temporaries = definition, definition, entry, 0
  if self.lines[1] or self.printed[1] then
    self.lines[#self.lines + 1] = ""
  end
  if entry then
    self:need_entry(entry)
    self:entry_point(entry)
  else
    self:define(definition)
  end
  self.namer:leave(scope)
  flush_lines(self)
  definition.body = nil
end

---@return string
function Printer:print()
  local globals = choose_globals(self)
  local entry_of = name_entries(self)
  name_bindings(self)
  name_records(self, globals)
  name_globals(self, globals)
  local functions = {}
  for _, definition in ipairs(self.module.functions) do
    if self.has_body[definition] and not entry_of[definition] then
      functions[#functions + 1], self.names[definition] = definition, self.namer:global(definition.name)
    end
  end

  self:begin()
  for _, global in ipairs(self.globals) do
    self.site = global
    self:need_global(global)
    self:declare_global(global)
  end
  for alias, global in pairs(self.aliases) do
    self.names[alias] = self.names[global]
  end
  for _, definition in ipairs(functions) do
    print_function(self, definition)
  end
  for _, entry in ipairs(self.module.entries) do
    print_function(self, entry.main, entry)
  end

  local header, sections = self:header(), {}
  flush_lines(self)
  for _, lines in ipairs { header, self.declarations, self.printed } do
    sections[#sections + 1] = lines[1] and table.concat(lines, "\n") or nil
  end
  return table.concat(sections, "\n\n") .. "\n"
end

return Printer
