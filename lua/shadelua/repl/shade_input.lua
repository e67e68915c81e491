-- Runs one input of Shade: keeps its declarations, runs its statements and prints its expressions.
local declarations = require "shadelua.repl.declarations"
local errors = require "shadelua.errors"
local items = require "shadelua.repl.items"
local try = require "shadelua.repl.try"

local shade_input = {}

local MOST_SHOWN, MOST_PIPED = 4000, 1000000 -- characters of a value
local COMMANDS_BY_HABIT = { help = ":help", quit = ":quit", exit = ":quit" }

---@param repl shadelua.repl.Repl
---@param outcome shadelua.Outcome
local function show(repl, outcome)
  local console = repl.console
  local text, most = assert(outcome.text), console.is_interactive and MOST_SHOWN or MOST_PIPED
  if #text > most then
    text = (text:sub(1, most):match("^.*,") or text:sub(1, most)) .. " ..."
  end
  text = text:gsub("0%.0 / 0%.0", "nan"):gsub("1%.0 / 0%.0", "inf")
  console:print(console:highlight(text) .. console:paint("faint", " : " .. outcome.type))
end

---@param repl shadelua.repl.Repl
---@param item shadelua.repl.Item
local function evaluate(repl, item)
  local session = repl:session()
  local failure, result = try(session.evaluate, session, items.piece(item, 1))
  if failure then
    local meant = not session:find(item.keyword) and COMMANDS_BY_HABIT[item.keyword]
    local first = failure.diagnostics[1]
    first.hint = meant and ("commands start with a colon: `%s`"):format(meant) or first.hint
    error(failure)
  elseif result.text then
    show(repl, result)
  end
end

---@param repl shadelua.repl.Repl
---@param item shadelua.repl.Item
local function execute(repl, item)
  if item.keyword == "else" or item.keyword == "$else" then
    local message = ("the `%s` has already run"):format((item.keyword:gsub("else", "if")))
    error(errors.plain("compile", message, ("write `} %s {` on one line"):format(item.keyword)))
  end
  local session = repl:session()
  local failure = try(session.execute, session, item)
  if failure then
    local first = failure.diagnostics[1]
    if not first.hint and first.message == ("unknown name `%s`"):format(item.keyword) then
      first.hint = ("declare it first: `var %s = ...`"):format(item.keyword)
    end
    error(failure)
  end
end

---@param repl shadelua.repl.Repl
---@param item shadelua.repl.Item
local function declare(repl, item)
  repl:report(declarations.add_live(repl:session(), item))
end

---A `$` form is tried in each place where it could stand. If none takes it, the likeliest one's error is reported.
---@param repl shadelua.repl.Repl
---@param item shadelua.repl.Item
local function run_directive(repl, item)
  local ways = { declare, execute, evaluate }
  if item.code[#item.code].text == ")" and item.keyword ~= "$assert" then
    ways = { evaluate, declare, execute }
  end
  local first_failure
  for _, way in ipairs(ways) do
    local failure = try(way, repl, item)
    if not failure then
      return
    end
    first_failure = first_failure or failure
  end
  error(first_failure, 0)
end

local RUNNERS = { declaration = declare, directive = run_directive, statement = execute, expression = evaluate }

---Declarations that stand together may use one another in any order, and so may replace one another's types.
---@param repl shadelua.repl.Repl
---@param group shadelua.repl.Item[]
local function run_group(repl, group)
  if group[2] then
    local failure, warnings = try(declarations.add, repl:session(), group)
    if not failure then
      return repl:report(warnings)
    end
    local has_variable = false
    for _, item in ipairs(group) do
      has_variable = has_variable or item.keyword == "val" or item.keyword == "var"
    end
    if not has_variable then
      error(failure)
    end
  end
  for _, item in ipairs(group) do
    RUNNERS[item.kind](repl, item)
  end
end

shade_input.progress = items.progress

---It stops at the first error.
---@param repl shadelua.repl.Repl
---@param origin shadelua.repl.Origin
---@param from? integer where the Shade starts
function shade_input.run(repl, origin, from)
  local list, group = items.split(origin, from), {}
  for index, item in ipairs(list) do
    group[#group + 1] = item
    if item.kind ~= "declaration" or not list[index + 1] or list[index + 1].kind ~= "declaration" then
      run_group(repl, group)
      group = {}
    end
  end
end

return shade_input
