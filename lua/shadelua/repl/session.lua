-- What a REPL has been told: its declarations, the module that they make, and the values of its variables.
local Module = require "shadelua.module"
local arguments = require "shadelua.arguments"
local cpu = require "shadelua.cpu"
local errors = require "shadelua.errors"
local places = require "shadelua.repl.places"
local try = require "shadelua.repl.try"

local MODULE_NAME = "repl"
local MODULE_PATH = MODULE_NAME .. ".shade"
local SNIPPET_PATH = "<snippet>"

---Replaced as a whole, and only by one that checks.
---@class shadelua.repl.State
---@field entries shadelua.repl.Item[] the declarations
---@field aside shadelua.repl.Item[] those that later ones have broken
---@field options table<string, boolean|string>
---@field folders string[] those of the files that were loaded
---@field module? shadelua.Module made on first use

---@class shadelua.repl.Session
---@field state shadelua.repl.State
---@field variables table<string, any>
---@field files string[] that `:reload` reads
---@field saved table<string, string> what `:save` last wrote, by real path
---@field foreign? shadelua.Module loaded from a file that is not Shade, and current until the declarations change
---@field include string[]
---@field stage? string of a GLSL file whose name gives none
---@field step_limit? integer
---@field interrupt lightuserdata
local Session = {}
Session.__index = Session

---@class shadelua.repl.SessionSettings
---@field include string[]
---@field options table<string, boolean|string>
---@field stage? string of a GLSL file whose name gives none
---@field step_limit? integer
---@field interrupt lightuserdata

---@generic T: table
---@param original T
---@return T
function Session.copy(original)
  local copy = {}
  for key, value in pairs(original) do
    copy[key] = value
  end
  return copy
end

---@param settings shadelua.repl.SessionSettings
---@return shadelua.repl.Session
function Session.new(settings)
  return setmetatable({
    state = { entries = {}, aside = {}, options = settings.options, folders = {} },
    variables = {},
    files = {},
    saved = {},
    include = settings.include,
    stage = settings.stage,
    step_limit = settings.step_limit,
    interrupt = settings.interrupt,
  }, Session)
end

---A copy of the state, to be changed and then adopted.
---@return shadelua.repl.State
function Session:draft()
  local state, copy = self.state, Session.copy
  return {
    entries = copy(state.entries),
    aside = copy(state.aside),
    options = copy(state.options),
    folders = copy(state.folders),
  }
end

---@param state? shadelua.repl.State
---@return string[] folders where `use` looks
function Session:folders(state)
  local folders = Session.copy((state or self.state).folders)
  folders[#folders + 1] = "."
  return table.move(self.include, 1, #self.include, #folders + 1, folders)
end

---A new module. A setting may outlive its option or come before it, so each gets a declaration that is never taken.
---@param state shadelua.repl.State
---@param required_option? string one that gets none
---@return shadelua.Module
function Session:parse(state, required_option)
  local texts = {}
  for index, entry in ipairs(state.entries) do
    texts[index] = entry.text
  end
  for _, name in ipairs(arguments.sorted_keys(state.options)) do
    if name ~= required_option and name:find("^[%a_][%w_]*$") then
      table.insert(texts, ("$if (false) { #[option] val %s = 0; }"):format(name))
    end
  end
  local options = { name = MODULE_NAME, include = self:folders(state), options = state.options }
  return Module.parse(table.concat(texts, "\n"), options)
end

---@param diagnostics shadelua.Diagnostic[] changed in place
---@param state? shadelua.repl.State
---@return table<shadelua.Diagnostic, shadelua.repl.Item> holders
function Session:locate(diagnostics, state)
  return places.restore(diagnostics, MODULE_PATH, (state or self.state).entries)
end

---Gives the state its module if that checks.
---@param state shadelua.repl.State
---@param required_option? string
---@return boolean checks
---@return shadelua.Diagnostic[] diagnostics
---@return table<shadelua.Diagnostic, shadelua.repl.Item> holders
function Session:check(state, required_option)
  local module = self:parse(state, required_option)
  local failure, warnings = try(function()
    return module:refuse_syntax_errors():warnings()
  end)
  state.module = not failure and module or nil
  local diagnostics = failure and failure.diagnostics or warnings
  return not failure, diagnostics, self:locate(diagnostics, state)
end

---The module that the declarations make.
---@return shadelua.Module
function Session:module()
  self.state.module = self.state.module or self:parse(self.state)
  return self.state.module
end

---The module that commands look at.
---@return shadelua.Module
function Session:current()
  return self.foreign or self:module()
end

---@param name string
---@param entries? shadelua.repl.Item[] the declarations by default
---@return shadelua.repl.Item?
function Session:find(name, entries)
  for _, entry in ipairs(entries or self.state.entries) do
    for _, declared in ipairs(entry.names) do
      if declared == name then
        return entry
      end
    end
  end
end

---@param options? shadelua.RunOptions
---@return shadelua.RunOptions
function Session:run_options(options)
  options = options or {}
  options.path, options.step_limit, options.interrupt = SNIPPET_PATH, self.step_limit, self.interrupt
  options.variables = options.variables or self.variables
  return options
end

---Calls `work`, and moves the places that its failure has in the snippet to where `piece` was written.
---@param piece shadelua.repl.Piece
---@param work function
---@param ... any
---@return any
---@return any
function Session.within(piece, work, ...)
  local ok, result, detail = pcall(work, ...)
  if ok then
    return result, detail
  elseif errors.is(result) then
    places.restore(result.diagnostics, SNIPPET_PATH, { piece })
  end
  error(result, 0)
end

---@param piece shadelua.repl.Piece an expression
---@param options? shadelua.RunOptions
---@return shadelua.Outcome
function Session:evaluate(piece, options)
  return (Session.within(piece, cpu.evaluate, self:module(), self:run_options(options), piece.text))
end

---@param piece shadelua.repl.Piece statements
function Session:execute(piece)
  Session.within(piece, cpu.execute, self:module(), self:run_options(), piece.text)
end

---Fixes a variable's present value in `variables`, or drops the one that is there if it does not fit the type.
---@param name string
function Session:touch(name)
  local is_known, read = pcall(cpu.compile, self:module(), self:run_options(), name)
  if is_known and not pcall(read) then
    self.variables[name] = nil
  end
end

return Session
