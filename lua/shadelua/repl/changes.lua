-- `:set`, `:forget` and `:reset`.
local arguments = require "shadelua.arguments"
local declarations = require "shadelua.repl.declarations"
local errors = require "shadelua.errors"
local scope = require "shadelua.repl.scope"

local changes = {}

---@param repl shadelua.repl.Repl
local function list_options(repl)
  local session, lines = repl:session(), {}
  for index, name in ipairs(scope.options(session)) do
    local outcome = session:evaluate { text = name, first = 1, origin = { path = "", text = name, first_line = 1 } }
    lines[index] = ("%s = %s : %s"):format(name, outcome.text, outcome.type)
  end
  repl.console:print(lines[1] and table.concat(lines, "\n") or "there is no `#[option]` to set")
end

---As for `-D`, a bare name is `true`. An empty value gives the option its own again.
---@param repl shadelua.repl.Repl
---@param call shadelua.repl.Call
function changes.set(repl, call)
  if not call[1] then
    return list_options(repl)
  end
  local name, equals, value = call.text:match("^([%a_][%w_]*)%s*(=?)%s*(.-);?$")
  if not name or equals == "" and value ~= "" then
    arguments.refuse(("`:set` cannot read `%s`"):format(call.text), "write `:set NAME=VALUE`")
  end
  local session = repl:session()
  local draft = session:draft()
  draft.options[name] = equals == "" or value ~= "" and value or nil
  if session.foreign then
    return require("shadelua.repl.files").load_foreign(repl, session.foreign.path, draft)
  end
  local checks, diagnostics = session:check(draft, name)
  if not checks then
    errors.raise(diagnostics)
  end
  declarations.adopt(session, draft, {})
end

---@param repl shadelua.repl.Repl
---@param call shadelua.repl.Call
function changes.forget(repl, call)
  local session, known, removed = repl:session(), {}, {}
  for _, entry in ipairs(declarations.merge(session.state.entries, session.state.aside)) do
    for _, name in ipairs(entry.names[1] and entry.names or { entry.keyword }) do
      known[name] = true
    end
  end
  for name in call.text:gmatch("[^%s,]+") do
    if not known[name] then
      local hint = arguments.suggest(name, arguments.sorted_keys(known), "declarations")
      arguments.refuse(("`%s` is not declared"):format(name), hint)
    end
    removed[name] = true
  end
  local draft = session:draft()
  draft.entries = declarations.merge(draft.entries, {}, removed)
  draft.aside = declarations.merge(draft.aside, {}, removed)
  declarations.adopt(session, draft, {})
  for name in pairs(removed) do
    session.variables[name] = nil
  end
end

---@param repl shadelua.repl.Repl
function changes.reset(repl)
  repl:reset()
end

return changes
