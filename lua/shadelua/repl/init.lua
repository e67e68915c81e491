-- The REPL's loop: gathers lines into inputs, runs each, and reports what goes wrong. docs/repl.md describes it.
local Console = require "shadelua.repl.console"
local host = require "shadelua.host"
local reader = require "shadelua.repl.reader"

local TYPED = "<input>"

---@class shadelua.repl.Language
---@field progress fun(text: string, bookmark: shadelua.repl.Bookmark): "open"|"headed"|"whole"
---@field run fun(repl: shadelua.repl.Repl, origin: shadelua.repl.Origin)

---@class shadelua.repl.Repl
---@field console shadelua.repl.Console
---@field language "shade"|"lua"
---@field is_done? boolean
---@field private settings shadelua.repl.SessionSettings
---@field private started? shadelua.repl.Session
---@field private reader shadelua.repl.Reader
---@field private lines string[] all that have been read
---@field private pending? integer the first line of an input that is not whole yet
---@field private bookmark shadelua.repl.Bookmark in that input
---@field private is_headed? boolean that input goes on only if a `{` comes next
local Repl = {}
Repl.__index = Repl

---@param style shadelua.cli.Style
---@param settings shadelua.repl.SessionSettings
---@return shadelua.repl.Repl
function Repl.new(style, settings)
  return setmetatable({ console = Console.new(style), language = "shade", settings = settings, lines = {} }, Repl)
end

---The compiler is loaded only when it is first needed, so that the prompt comes sooner.
---@return shadelua.repl.Session
function Repl:session()
  self.started = self.started or require("shadelua.repl.session").new(self.settings)
  return self.started
end

function Repl:reset()
  self.started = nil
end

---Lua's errors have a line and no more.
---@private
---@param place shadelua.Place
function Repl:finish_place(place)
  local line = place.file == TYPED and not place.source and self.lines[place.line]
  if line then
    place.source, place.column = line, line:match("^%s*:lua%s+()") or line:find("%S") or 1
    place.length = #line
  end
  place.file = place.file and place.file:gsub("^%./", "")
end

---The compiler speaks of files and scripts.
---@param diagnostic shadelua.Diagnostic
---@param session shadelua.repl.Session
local function reword(diagnostic, session)
  local unknown = diagnostic.message:match("^unknown [%l ]+ `([%w_]+)`")
  local variable = (diagnostic.hint or ""):match("a value for `(.-)` in `variables`$")
  if variable then
    local key = variable:find(".", 1, true) and ("[%q]"):format(variable) or "." .. variable
    diagnostic.hint = ("give it one with `:lua variables%s = ...`"):format(key)
  elseif unknown and session:find(unknown, session.state.aside) then
    diagnostic.hint = ("a later declaration broke it; `:list %s` shows it"):format(unknown)
  elseif diagnostic.file == TYPED then
    diagnostic.message = diagnostic.message:gsub("the end of the file", "the end of the input")
  elseif not diagnostic.file then
    diagnostic.message = diagnostic.message:gsub("as `%-%-texture ", "as `:render NAME ")
  end
end

---@param raised any
---@return shadelua.Error
local function explain(raised)
  local has_diagnostics = type(raised) == "table" and getmetatable(raised) and rawget(raised, "diagnostics")
  return has_diagnostics and raised or require("shadelua.cli.user_code").explain(raised)
end

---Calls `work`, and reports its failure if it raises one.
---@param work function
---@param ... any
function Repl:attempt(work, ...)
  local ok, failure = xpcall(work, explain, ...)
  if host.take_interrupt() or not ok and failure.interrupted then
    self.console:write(self.console.is_interactive and "\n" or "")
  end
  if ok then
    return
  elseif type(failure) ~= "table" then -- Lua calls no handler when memory runs out
    failure = require("shadelua.errors").plain("io", tostring(failure))
  end
  self:report(failure.diagnostics, failure.truncated)
end

---@param diagnostics shadelua.Diagnostic[]
---@param is_truncated? boolean
function Repl:report(diagnostics, is_truncated)
  self:session():locate(diagnostics)
  for _, diagnostic in ipairs(diagnostics) do
    self:finish_place(diagnostic)
    reword(diagnostic, self:session())
    for _, note in ipairs(diagnostic.notes) do
      self:finish_place(note)
    end
  end
  self.console:report(diagnostics, is_truncated)
end

---@private
---@param text string
---@return shadelua.repl.Language
function Repl:language_of(text)
  local is_command = text:find("^%s*:") and not text:find("^%s*::")
  return (require("shadelua.repl." .. (is_command and "commands" or self.language .. "_input")))
end

---An input of several lines comes back as one, unless a comment or a long string would change its meaning.
---@private
---@param text string
function Repl:remember(text)
  local can_join = not (text:find("//", 1, true) or text:find("--", 1, true) or text:find("%[=*%["))
  for line in (can_join and text:gsub("%s*\n%s*", " ") or text):gmatch("[^\n]+") do
    self.reader.remember(line)
  end
end

---@private
---@param last integer the line that ends it
function Repl:run_pending(last)
  local origin = { path = TYPED, text = table.concat(self.lines, "\n", self.pending, last), first_line = self.pending }
  self.pending, self.is_headed = nil, nil
  self:remember(origin.text)
  self:attempt(self:language_of(origin.text).run, self, origin)
end

---@private
---@param line string
function Repl:take(line)
  local lines = self.lines
  lines[#lines + 1] = line:gsub("^\u{FEFF}", ""):gsub("\r$", ""):gsub("\r", " ")
  if self.pending and (self.is_headed and not line:find("^%s*{") or require("shadelua.repl.commands").is_one(line)) then
    self:run_pending(#lines - 1)
  end
  if not (self.pending or lines[#lines]:find("%S")) then
    return
  end
  if not self.pending then
    self.pending, self.bookmark = #lines, {}
  end
  local text = table.concat(lines, "\n", self.pending)
  local progress = self:language_of(text).progress(text, self.bookmark)
  self.is_headed = progress == "headed"
  if progress == "whole" then
    self:run_pending(#lines)
  end
end

---Returns at `:quit` or the end of the input.
function Repl:run()
  local console = self.console
  self.reader = reader.open(self)
  if console.is_interactive then
    console:print(("shadelua %s. Type Shade, or :help. Ctrl-D leaves."):format(host.version))
  end
  while not (self.is_done or console.is_closed) do
    local prompt = self.language .. ">"
    local line, was_interrupted = self.reader.read(self.pending and ("."):rep(#prompt) or prompt)
    if line then
      self:take(line)
    else
      console:write(console.is_interactive and "\n" or "")
      self.is_done = not was_interrupted
      if self.pending and self.is_done then
        self:run_pending(#self.lines)
      end
      self.pending = nil
    end
  end
end

return Repl
