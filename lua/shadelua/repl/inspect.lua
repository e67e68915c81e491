-- `:type`, `:list`, `:bindings`, `:targets` and `:test`.
local arguments = require "shadelua.arguments"
local cpu = require "shadelua.cpu"
local try = require "shadelua.repl.try"

local inspect = {}

---A function has no type, so it shows its signature.
---@param repl shadelua.repl.Repl
---@param call shadelua.repl.Call
function inspect.type(repl, call)
  local session, console = repl:session(), repl.console
  call.text = call.text:gsub(";$", "")
  local failure, result = try(session.evaluate, session, call, { check_only = true })
  if not failure then
    local remark = result.is_literal and console:paint("faint", " (a literal: it takes the type it meets)") or ""
    return console:print(result.type and console:highlight(result.type) .. remark or "no value")
  end
  local page = call.text:find("^[%w_.]+$") and require("shadelua.repl.doc").find(session, call.text)
  if not (page and page.is_declaration) then
    error(failure)
  end
  console:print(console:highlight(page.code))
end

---@param repl shadelua.repl.Repl
---@param call shadelua.repl.Call
function inspect.list(repl, call)
  local session = repl:session()
  local entries, aside = session.state.entries, session.state.aside
  if call[1] then
    entries, aside = { session:find(call[1]) }, { session:find(call[1], aside) }
  end
  if call[1] and not (entries[1] or aside[1]) then
    arguments.refuse(("`%s` is not declared"):format(call[1]), "`:list` shows all that is")
  end
  for _, entry in ipairs(entries) do
    repl.console:print(repl.console:highlight(entry.text))
  end
  for _, entry in ipairs(aside) do
    repl.console:print(repl.console:highlight("// set aside:\n" .. entry.text))
  end
end

---@param slot? table
---@return string
local function spell_slot(slot)
  if slot and slot.set then
    return ("set %d, binding %d"):format(slot.set, slot.binding)
  end
  local parts = {}
  for index, key in ipairs(arguments.sorted_keys(slot or {})) do
    parts[index] = ("%s %s"):format(key, (slot or {})[key])
  end
  return parts[1] and table.concat(parts, ", ") or "-"
end

---@param layout shadelua.Layout
---@return string[][] rows
local function binding_rows(layout)
  local function local_name(type)
    return (type:gsub("%f[%w_]" .. tostring(layout.module):gsub("%p", "%%%0") .. "%.", ""))
  end
  local rows = { { "NAME", "KIND", "TYPE", "ACCESS", "SLOT", "ENTRIES" } }
  for _, binding in ipairs(layout.bindings) do
    local count = binding.count ~= 1 and ("[%s]"):format(binding.count > 0 and binding.count or "") or ""
    local entries = binding.entries[1] and table.concat(binding.entries, " ") or "-"
    local type, slot = local_name(binding.type), spell_slot(binding.slot)
    rows[#rows + 1] = { binding.name .. count, binding.kind, type, binding.access, slot, entries }
  end
  for _, stream in ipairs(layout.streams) do
    local place = stream.slot and spell_slot(stream.slot) or ("location %d"):format(stream.attributes[1].location)
    rows[#rows + 1] = { stream.name, stream.step .. " stream", local_name(stream.type), "read", place, stream.entry }
  end
  for _, constant in ipairs(layout.spec) do
    rows[#rows + 1] = { constant.name, "spec", local_name(constant.type), "read", ("id %d"):format(constant.id), "-" }
  end
  return rows
end

---@param repl shadelua.repl.Repl
---@param call shadelua.repl.Call
function inspect.bindings(repl, call)
  local rows = binding_rows(repl:session():current():compile(call[1] or "vulkan").layout)
  repl.console:print_table(rows[2] and rows or { { "the module has no bindings" } }, rows[2] ~= nil)
end

---@param repl shadelua.repl.Repl
function inspect.targets(repl)
  repl.console:write(require("shadelua.cli.targets").listing())
end

---@param repl shadelua.repl.Repl
---@param call shadelua.repl.Call
function inspect.test(repl, call)
  local session, console = repl:session(), repl.console
  local counts = { [true] = 0, [false] = 0 }
  for _, test in ipairs(cpu.tests(session:module(), session:run_options())) do
    if test.name:find(call[1] or "", 1, true) then
      local failure = try(test.run)
      local passed = not failure
      counts[passed] = counts[passed] + 1
      console:print(console:paint(passed and "green" or "red", passed and "ok     " or "FAILED ") .. test.name)
      repl:report(failure and failure.diagnostics or {})
    end
  end
  console:print(("%d passed, %d failed"):format(counts[true], counts[false]))
end

return inspect
