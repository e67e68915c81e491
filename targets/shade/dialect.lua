-- The printer's dialect for Shade, and the order of a file.
local printer = require "shadelua.printer"
local tidy = require "shadelua.targets.shade.tidy"

---@class shadelua.shade.Printer: shadelua.Printer
---@field signatures table<shadelua.ir.Entry, shadelua.shade.Signature>
---@field is_parameter table<shadelua.ir.Global, true> those that stand in a signature
---@field field_marks table<shadelua.ir.Field, string> the decorators that a signature puts on a field
---@field module_names table<shadelua.ir.Global, string> of the other globals
---@field mentioned table<shadelua.ir.Global, boolean> by those names
---@field functions_used table<string, true> the built-in ones
---@field declares_locations table<string, true> the roles of the module variables that have one
---@field types string[] declarations
---@field constants string[] likewise
---@field site { id?: integer, file?: string, line?: integer }
---@field field_namer shadelua.printer.Namer
---@field text? shadelua.shade.Text
local Shade = {
  -- A pointer in Shade can lead into any memory, so no function needs copying.
  passes = { "inline-values", "simplify-steps" },
  suffixes = { u32 = "" },
  line_directive = false,
}

for _, part in ipairs { "expressions", "statements", "declarations", "stages", "names", "author", "wrapping" } do
  for name, member in pairs(require("shadelua.targets.shade." .. part)) do
    Shade[name] = member
  end
end

local GROUPS = {
  spec = 1,
  uniform = 2,
  push = 2,
  storage = 2,
  sampler = 2,
  input = 3,
  output = 4,
  shared = 5,
  private = 6,
}

---@param a shadelua.ir.Global
---@param b shadelua.ir.Global
---@return boolean
local function is_declared_first(a, b)
  for _, key in ipairs { "spec_id", "set", "binding", "location", "id" } do
    if a[key] ~= b[key] then
      return (a[key] or math.huge) < (b[key] or math.huge)
    end
  end
  return false
end

---The module's variables: a paragraph for each role, in the order of their numbers.
---@param p shadelua.shade.Printer
---@return string[]
local function declare_globals(p)
  local groups, paragraphs = { {}, {}, {}, {}, {}, {} }, {}
  for _, global in ipairs(p.module.globals) do
    local is_only_a_result = global.built_in and not (global.declared or p.mentioned[global])
    if p.module_names[global] and not is_only_a_result then
      table.insert(groups[GROUPS[global.role]], global)
    end
  end
  for _, group in ipairs(groups) do
    table.sort(group, is_declared_first)
    local lines = {}
    for _, global in ipairs(group) do
      local comments = global.built_in and {} or p:comments_about(global.name)
      table.move(comments, 1, #comments, #lines + 1, lines)
      p.site = {}
      p:need_global(global)
      lines[#lines + 1] = p:wrapped(p:global_declaration(global), "")
    end
    paragraphs[#paragraphs + 1] = lines[1] and table.concat(lines, "\n") or nil
  end
  return paragraphs
end

---@param p shadelua.shade.Printer
---@param definition shadelua.ir.Function
---@param entry? shadelua.ir.Entry
---@return string
local function function_text(p, definition, entry)
  local scope = p.namer:enter()
  p.site, p.current, p.entry, p.lines = definition, definition, entry, {}
  if entry then
    p:need_entry(entry)
    p:entry_point(entry)
  else
    tidy(definition, p.module)
    p:define(definition)
    definition.body = nil
  end
  p.namer:leave(scope)
  return table.concat(p.lines, "\n")
end

---@param p shadelua.shade.Printer
---@return string[]
local function define_functions(p)
  local is_main, texts = {}, {}
  for _, entry in ipairs(p.module.entries) do
    is_main[entry.main] = true
  end
  for _, definition in ipairs(p.module.functions) do
    texts[#texts + 1] = not is_main[definition] and function_text(p, definition) or nil
  end
  for _, entry in ipairs(p.module.entries) do
    texts[#texts + 1] = function_text(p, entry.main, entry)
  end
  return texts
end

---Finds what the stages' signatures and the names depend on. Bodies are dropped, to be made again in their turn.
---@param p shadelua.shade.Printer
local function survey(p)
  p.functions_used, p.declares_locations = {}, {}
  for _, global in ipairs(p.module.globals) do
    p.declares_locations[global.role] = global.location and global.declared or p.declares_locations[global.role]
  end
  for _, definition in ipairs(p.module.functions) do
    p:note_functions(definition.body or {})
    definition.body = nil
  end
  for _, entry in ipairs(p.module.entries) do
    tidy(entry.main, p.module)
  end
end

function Shade:print()
  self.signatures, self.is_parameter, self.field_marks = {}, {}, {}
  self.module_names, self.mentioned, self.types, self.constants = {}, {}, {}, {}
  for _, entry in ipairs(self.module.entries) do
    for _, global in ipairs(entry.globals) do
      self.users[global] = self.users[global] or entry
    end
  end
  survey(self)
  self:plan_stages()
  self:name_module()

  local header = table.concat(self:header(), "\n")
  local functions = define_functions(self)
  local globals = declare_globals(self)
  for index, text in ipairs(self.constants) do
    self.constants[index] = self:wrapped(text, "")
  end
  local paragraphs = {}
  for _, texts in ipairs { { header, table.concat(self.constants, "\n") }, self.types, globals, functions } do
    for _, text in ipairs(texts) do
      paragraphs[#paragraphs + 1] = text ~= "" and text or nil
    end
  end
  return table.concat(paragraphs, "\n\n") .. "\n"
end

return printer.dialect(Shade)
