-- What Tab does: completes commands, names, fields, targets and files.
local arguments = require "shadelua.arguments"
local commands = require "shadelua.repl.commands"
local cpu = require "shadelua.cpu"
local host = require "shadelua.host"
local manual = require "shadelua.repl.manual"
local scope = require "shadelua.repl.scope"

local completion = {}

local INDENT = "    "
local MOST_LISTED = 300

---Each gives the word that is being completed, and what it could become.
---@alias shadelua.repl.Completer fun(repl: shadelua.repl.Repl, text: string): string, string[]
---@type table<string, shadelua.repl.Completer>
local completers = {}

---@param prefix string
---@param names string[]
---@param list? string[] gains them
---@return string[]
local function prefixed(prefix, names, list)
  list = list or {}
  for _, name in ipairs(names) do
    list[#list + 1] = prefix .. name
  end
  return list
end

---@param repl shadelua.repl.Repl
---@return string[]
local function declared_names(repl)
  local names = {}
  for index, name in ipairs(scope.names(repl:session():module())) do
    names[index] = name.name
  end
  return names
end

---@param folder string empty, or ending in `/`
---@return string[] names with a `/` after each folder's
local function list_folder(folder)
  local names, path = {}, require("shadelua.repl.files").expand(folder)
  for _, name in ipairs(host.list_folder(path .. ".") or {}) do
    if name ~= "." and name ~= ".." and not name:find("%c") then
      names[#names + 1] = select(2, host.identify(path .. name)) == "folder" and name .. "/" or name
    end
  end
  return names
end

function completers.file(_, text)
  local folder = text:match("^.*/") or ""
  local names = {}
  for _, name in ipairs(list_folder(folder)) do
    names[#names + 1] = (text:find("^%.", #folder + 1) or not name:find("^%.")) and folder .. name or nil
  end
  return text, names
end

function completers.target(_, text)
  return text:match("%S*$"), require("shadelua.targets").names()
end

function completers.name(repl, text)
  return text:match("%S*$"), declared_names(repl)
end

function completers.topic(repl, text)
  return text:match("%S*$"), require("shadelua.repl.doc").names(repl:session())
end

function completers.option(repl, text)
  return text, scope.options(repl:session())
end

---@param repl shadelua.repl.Repl
---@param word string a dotted path
---@return string[]
local function modules(repl, word)
  local parent, names = word:match("^.*%.") or "", { "std.gpu", "std.math" }
  for _, folder in ipairs(repl:session():folders()) do
    for _, name in ipairs(list_folder(folder .. "/" .. parent:gsub("%.", "/"))) do
      local module = name:match("^([%a_][%w_]*)%.shade$") or name:match("^[%a_][%w_]*/$")
      names[#names + 1] = module and parent .. module:gsub("/", ".")
    end
  end
  return names
end

---@param session shadelua.repl.Session
---@param receiver string a value, or an enum
---@return string[] names that can follow it and a dot
local function parts_of(session, receiver)
  local module = session:module()
  local is_value, outcome = pcall(cpu.evaluate, module, { check_only = true }, receiver)
  local is_known, type = pcall(module.type, module, is_value and outcome.type or receiver)
  local names = {}
  for index, part in ipairs(is_known and (is_value and type.fields or not is_value and type.members) or {}) do
    names[index] = part.name
  end
  for lane = 1, is_known and is_value and type.lanes or 0 do
    names[lane] = ("xyzw"):sub(lane, lane)
  end
  return names
end

---@param repl shadelua.repl.Repl
---@return string[]
local function names_in_scope(repl)
  local names = prefixed("$", require("shadelua.comptime").names(), arguments.sorted_keys(manual.pages()))
  for _, scalar in ipairs(arguments.sorted_keys(manual.SCALARS)) do
    prefixed(scalar, { "", "x2", "x3", "x4" }, names)
    for columns = 2, scalar:find("^f") and 4 or 0 do
      prefixed(scalar .. "x" .. columns, { "x2", "x3", "x4" }, names)
    end
  end
  for _, name in ipairs(declared_names(repl)) do
    names[#names + 1] = not name:find(".", 1, true) and name or nil
  end
  return names
end

---After a dot come fields and imported names; or, if none fits, any function.
function completers.shade(repl, text)
  local module = text:match("%f[%w_]use%s+([%w_.]*)$")
  if module then
    return module, modules(repl, module)
  end
  local receiver, member = text:match("([%a_][%w_.%[%]]*)%.([%w_]*)$")
  if not receiver or receiver:find("%.$") then
    local marked = text:match("#%[[%w_]*$") or text:match('builtin%(("[%w_]*)$')
    return marked or text:match("%$?[%w_]*$"), names_in_scope(repl)
  end
  local word = receiver .. "." .. member
  local names = prefixed(receiver .. ".", parts_of(repl:session(), receiver), declared_names(repl))
  for _, name in ipairs(names) do
    if name:sub(1, #word) == word or member == "" then
      return word, names
    end
  end
  return member, names_in_scope(repl)
end

---@param value any
---@param names string[] gains its keys, and its methods
local function add_lua_keys(value, names)
  local metatable = type(getmetatable(value)) == "table" and getmetatable(value) or {}
  local members = rawget(metatable, "__members")
  for _, list in ipairs(members and { members.fields, members.methods } or {}) do
    table.move(list, 1, #list, #names + 1, names)
  end
  for _, holder in ipairs { value, rawget(metatable, "__index") } do
    for key in next, type(holder) == "table" and holder or {} do
      names[#names + 1] = type(key) == "string" and key:match("^%a[%w_]*$") or nil
    end
  end
end

function completers.lua(repl, text)
  local path, word = text:match("([%w_.:]-)([%w_]*)$")
  local value = require("shadelua.repl.lua_input").environment(repl) ---@type any
  local names = {}
  for key in path:gmatch("[%w_]+") do
    value = type(value) == "table" and value[key] or nil
  end
  add_lua_keys(path == "" and _G or value, names)
  return word, prefixed("", path == "" and { "gpu", "module", "shade", "variables" } or {}, names)
end

---@type shadelua.repl.Completer
local function candidates_for(repl, text)
  local name, rest = text:match("^%s*:(%S*)%s+(.*)$")
  local command = name and commands.find((name:gsub("!$", "")))
  if text:find("^%s*:%S*$") or command and command.name == "help" then
    local word, names = text:match("%S*$"), {}
    for index, listed in ipairs(commands.ALL) do
      names[index] = (word:match("^:?") .. listed.name) .. (listed.operands and not command and " " or "")
    end
    return word, names
  elseif not (command and command.operands) then
    return completers[repl.language](repl, text)
  end
  local position = select(2, rest:gsub("%S%s", "")) + 1
  return completers[command.operands[position] or command.operands[#command.operands]](repl, rest)
end

---@param names string[]
---@param width integer
---@return string
local function in_columns(names, width)
  local shown, widest = table.move(names, 1, math.min(#names, MOST_LISTED), 1, {}), 0
  for _, name in ipairs(shown) do
    widest = math.max(widest, #name + 2)
  end
  local rows, lines = math.ceil(#shown / math.max(1, width // widest)), {}
  for index, name in ipairs(shown) do
    local row = (index - 1) % rows + 1
    lines[row] = (lines[row] or "") .. name .. (shown[index + rows] and (" "):rep(widest - #name) or "")
  end
  lines[#lines + 1] = #names > #shown and ("and %d more"):format(#names - #shown) or nil
  return table.concat(lines, "\n") .. "\n"
end

---@param repl shadelua.repl.Repl
---@param before_cursor string
---@return string? insertion
---@return string? listing of the choices, when they have no more in common
function completion.complete(repl, before_cursor)
  if not before_cursor:find("%S") or before_cursor:find("[;{}]%s*$") then
    return INDENT
  end
  local word, candidates = candidates_for(repl, before_cursor)
  local is_match = {}
  for _, candidate in ipairs(candidates) do
    is_match[candidate] = candidate:sub(1, #word) == word or nil
  end
  local matches = arguments.sorted_keys(is_match)
  local common = matches[1] or word
  while matches[1] and matches[#matches]:sub(1, #common) ~= common or not utf8.len(common) and #common > #word do
    common = common:sub(1, -2)
  end
  if #common > #word or not matches[2] then
    return common:sub(#word + 1)
  end
  return nil, in_columns(matches, (repl.console:size()))
end

return completion
