-- Changes a session's declarations. New ones with errors are refused whole. Earlier ones that they break
-- are set aside, and come back when they check again.
local Session = require "shadelua.repl.session"
local arguments = require "shadelua.arguments"
local errors = require "shadelua.errors"
local items = require "shadelua.repl.items"
local shade = require "shadelua"
local try = require "shadelua.repl.try"

local declarations = {}

local WIDEST = { i32 = "i64", f32 = "f64" }

---Whether it is a `val` or a `var` with a value that may be worked out now.
---@param item shadelua.repl.Item
---@return integer? equals the index of its `=`
local function find_value(item)
  local is_plain = (item.keyword == "val" or item.keyword == "var") and not item.is_decorated
  return is_plain and items.find_outer(item.code, { ["="] = true }) or nil
end

---What `:forget` and messages call a declaration.
---@param item shadelua.repl.Item
---@return string
function declarations.label(item)
  return item.names[1] or item.keyword
end

---@param entry shadelua.repl.Item
---@param names table<string, boolean>
---@return shadelua.repl.Item? rest all of it, what remains of a list of imports, or nothing
local function without(entry, names)
  local kept = {}
  for _, name in ipairs(entry.names) do
    kept[#kept + 1] = not names[name] and name or nil
  end
  if #kept == #entry.names then
    return (entry.names[1] or not (names[entry.keyword] or names[entry.text])) and entry or nil
  elseif kept[1] and entry.keyword == "use" then
    return items.rewritten(entry, (entry.text:gsub("%b{}", "{" .. table.concat(kept, ", ") .. "}", 1)))
  end
end

---A new declaration takes its namesake's place in the order. A `$` form with no name replaces its like.
---@param entries shadelua.repl.Item[]
---@param added shadelua.repl.Item[]
---@param removed? table<string, boolean> more names to take out
---@return shadelua.repl.Item[]
function declarations.merge(entries, added, removed)
  local names, by_name = Session.copy(removed or {}), {}
  for _, item in ipairs(added) do
    for _, name in ipairs(item.names[1] and item.names or { item.text }) do
      names[name], by_name[name] = true, item
    end
  end
  local merged, is_placed = {}, {}
  for _, entry in ipairs(entries) do
    merged[#merged + 1] = without(entry, names)
    local successor = by_name[entry.names[1] or entry.text]
    if successor and not is_placed[successor] then
      merged[#merged + 1], is_placed[successor] = successor, true
    end
  end
  for _, item in ipairs(added) do
    merged[#merged + 1] = not is_placed[item] and item or nil
  end
  return merged
end

---@param session shadelua.repl.Session
---@param value shadelua.repl.Piece
---@param type? string as declared
---@param may_stay_untyped boolean
---@return shadelua.Outcome outcome with no value
local function check_value(session, value, type, may_stay_untyped)
  local failure, outcome = try(session.evaluate, session, value, { check_only = true, type = type })
  if not failure then
    return outcome
  end
  -- Only a literal that is too large for an `i32` fails alone and passes as an `i64`.
  local wide = { check_only = true, type = "i64" }
  if type or not may_stay_untyped or try(session.evaluate, session, value, wide) then
    error(failure)
  end
  return { type = "i32", is_literal = true }
end

---The same declaration, with the present value of `value` written out.
---@param session shadelua.repl.Session
---@param item shadelua.repl.Item
---@param value shadelua.repl.Piece
---@param options shadelua.RunOptions
---@return shadelua.repl.Item
local function frozen(session, item, value, options)
  local outcome = check_value(session, value, options.type, item.keyword == "val")
  if not outcome.type then
    arguments.refuse(("`%s` gives no value"):format(value.text))
  end
  local stays_untyped = outcome.is_literal and item.keyword == "val"
  options.type = stays_untyped and WIDEST[outcome.type] or options.type
  local head = item.origin.text:sub(item.first, item.code[item.head + 1].last)
  local typed_head = stays_untyped and head or head .. ": " .. outcome.type
  return items.rewritten(item, ("%s = %s;"):format(typed_head, session:evaluate(value, options).text))
end

---@param diagnostics shadelua.Diagnostic[]
---@param holders table<shadelua.Diagnostic, shadelua.repl.Item>
---@param is_old table<shadelua.repl.Item, boolean>
---@return shadelua.repl.Item[] broken the earlier declarations that have errors; none if anything else has
local function find_broken(diagnostics, holders, is_old)
  local broken, is_listed = {}, {}
  for _, diagnostic in ipairs(diagnostics) do
    local holder = holders[diagnostic]
    if diagnostic.severity == "error" and not is_old[holder] then
      return {}
    elseif diagnostic.severity == "error" and not is_listed[holder] then
      broken[#broken + 1], is_listed[holder] = holder, true
    end
  end
  return broken
end

---A `val` or a `var` outlives what it was made from, by keeping only its value.
---@param session shadelua.repl.Session
---@param entry shadelua.repl.Item
---@return shadelua.repl.Item?
local function with_own_value(session, entry)
  if find_value(entry) and session:find(entry.names[1]) == entry then
    local failure, item = try(frozen, session, entry, items.piece(entry, entry.head + 1, entry.head + 1), {})
    return not failure and item or nil
  end
end

---Takes entries out of a draft until it checks.
---@param session shadelua.repl.Session
---@param draft shadelua.repl.State
---@param may_go table<shadelua.repl.Item, boolean>
---@return shadelua.repl.Item[]? gone nothing if other entries have errors
---@return shadelua.Diagnostic[] diagnostics the first errors if any went or it failed, else its warnings
---@return table<shadelua.Diagnostic, shadelua.repl.Item> holders
local function settle(session, draft, may_go)
  local checks, diagnostics, holders = session:check(draft)
  local gone, broken = {}, find_broken(diagnostics, holders, may_go)
  while not checks and broken[1] do
    local successors, kept = {}, {}
    for _, entry in ipairs(broken) do
      successors[entry] = with_own_value(session, entry) or false
      if successors[entry] then
        may_go[successors[entry]] = true
      else
        gone[#gone + 1] = entry
      end
    end
    for _, entry in ipairs(draft.entries) do
      kept[#kept + 1] = successors[entry] == nil and entry or successors[entry] or nil
    end
    draft.entries = kept
    local now, now_holders
    checks, now, now_holders = session:check(draft)
    broken = find_broken(now, now_holders, may_go)
  end
  return checks and gone or nil, diagnostics, holders
end

---@param list shadelua.repl.Item[]
---@return table<shadelua.repl.Item, boolean>
local function set_of(list)
  local set = {}
  for _, item in ipairs(list) do
    set[item] = true
  end
  return set
end

---@param list shadelua.repl.Item[]
---@return string[]
local function labels_of(list)
  local labels = {}
  for index, entry in ipairs(list) do
    labels[index] = declarations.label(entry)
  end
  return labels
end

---Brings back what was set aside and now checks.
---@param session shadelua.repl.Session
---@param draft shadelua.repl.State which checks
local function revive(session, draft)
  local is_current, waiting = set_of(draft.entries), {}
  for _, entry in ipairs(declarations.merge(draft.aside, draft.entries)) do
    waiting[#waiting + 1] = not is_current[entry] and entry or nil
  end
  draft.aside = waiting
  if waiting[1] then
    local trial = Session.copy(draft)
    trial.entries = declarations.merge(draft.entries, waiting)
    local still_broken = settle(session, trial, set_of(waiting))
    if still_broken then
      draft.entries, draft.module, draft.aside = trial.entries, trial.module, still_broken
    end
  end
end

---@param diagnostics shadelua.Diagnostic[] the errors that they had
---@param gone shadelua.repl.Item[]
---@return shadelua.Diagnostic
local function warn_of_gone(diagnostics, gone)
  local cause = assert(errors.first(diagnostics))
  local message = gone[2] and "%s no longer check, and are set aside until they do"
    or "%s no longer checks, and is set aside until it does"
  return {
    severity = "warning",
    message = message:format(arguments.list(labels_of(gone))),
    notes = { errors.placed(cause, cause.message) },
  }
end

---Drops the value of each variable that has been declared again, or whose type has changed under it.
---@param session shadelua.repl.Session
---@param added shadelua.repl.Item[]
local function drop_stale_values(session, added)
  for _, item in ipairs(added) do
    for _, name in ipairs(item.names) do
      session.variables[name] = nil
    end
  end
  for _, name in ipairs(arguments.sorted_keys(session.variables)) do
    if not name:find(".", 1, true) then
      session:touch(name)
    end
  end
end

---Makes a draft the session's state, or raises its errors. One that adds nothing may not set anything aside.
---@param session shadelua.repl.Session
---@param draft shadelua.repl.State
---@param added shadelua.repl.Item[] the entries that are new in it
---@return shadelua.Diagnostic[] warnings about those
function declarations.adopt(session, draft, added)
  local is_old = set_of(session.state.entries)
  local gone, diagnostics, holders = settle(session, draft, is_old)
  if gone and gone[1] and not added[1] then
    local labels = labels_of(gone)
    local note = "nothing has changed, because this would break %s; first `:forget %s`"
    local last = diagnostics[#diagnostics]
    table.insert(last.notes, { message = note:format(arguments.list(labels), table.concat(labels, " ")) })
    gone = nil
  end
  if not gone then
    errors.raise(diagnostics)
  end
  ---@cast gone -nil
  revive(session, draft)
  table.move(gone, 1, #gone, #draft.aside + 1, draft.aside)
  session.state, session.foreign = draft, nil
  drop_stale_values(session, added)
  local warnings = { gone[1] and warn_of_gone(diagnostics, gone) }
  for _, diagnostic in ipairs(diagnostics) do
    local is_new = holders[diagnostic] and not is_old[holders[diagnostic]]
    warnings[#warnings + 1] = diagnostic.severity == "warning" and is_new and diagnostic or nil
  end
  return warnings
end

---Adds declarations that were typed. Each starts afresh, so an option loses its setting.
---@param session shadelua.repl.Session
---@param added shadelua.repl.Item[]
---@return shadelua.Diagnostic[] warnings
function declarations.add(session, added)
  local draft = session:draft()
  draft.entries = declarations.merge(draft.entries, added)
  for _, item in ipairs(added) do
    if session:find(declarations.label(item)) then
      draft.options[declarations.label(item)] = nil
    end
  end
  local warnings = declarations.adopt(session, draft, added)
  for _, item in ipairs(added) do
    if item.keyword == "var" and find_value(item) then
      session:touch(item.names[1])
    end
  end
  return warnings
end

---Adds one. If it is a `val` or a `var` whose value is no constant, that is worked out now, as in a function.
---@param session shadelua.repl.Session
---@param item shadelua.repl.Item
---@return shadelua.Diagnostic[] warnings
function declarations.add_live(session, item)
  local refusal, warnings = try(declarations.add, session, { item })
  local equals = find_value(item)
  if not refusal then
    return warnings
  elseif not equals or try(shade.parse, item.text) then
    error(refusal)
  end
  local options = { variables = Session.copy(session.variables) }
  options.type = equals > item.head + 2 and items.piece(item, item.head + 3, equals - 1).text or nil
  local failure, constant = try(frozen, session, item, items.piece(item, equals + 1), options)
  if failure then
    error(failure.diagnostics[1].file and failure or refusal)
  end
  local before = session.variables
  session.variables = options.variables
  failure, warnings = try(declarations.add, session, { constant })
  if failure then
    session.variables = before
    error(failure)
  end
  return warnings
end

return declarations
