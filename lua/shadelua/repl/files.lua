-- `:load`, `:reload` and `:save`.
local Module = require "shadelua.module"
local arguments = require "shadelua.arguments"
local core = require "shadelua.core"
local declarations = require "shadelua.repl.declarations"
local errors = require "shadelua.errors"
local foreign_paths = require "shadelua.foreign.paths"
local host = require "shadelua.host"
local items = require "shadelua.repl.items"
local lua_input = require "shadelua.repl.lua_input"
local try = require "shadelua.repl.try"

local files = {}

---@param path string
---@return string path with `~/` spelled out
function files.expand(path)
  local home = os.getenv("HOME")
  return home and path:find("^~/") and home .. path:sub(2) or path
end

---@param list string[]
---@param path string of something that exists
---@return integer? index of any path to it
local function find_file(list, path)
  for index, known in ipairs(list) do
    if host.identify(known) == host.identify(path) then
      return index
    end
  end
end

---@param path string
---@return string
local function read(path)
  local bytes, reason = core.read_source(path)
  if not bytes then
    error(errors.plain("io", ("cannot read `%s`: %s"):format(path, reason)))
  end
  return bytes
end

---@param entries shadelua.repl.Item[]
---@param path string
---@return shadelua.repl.Item[]
local function from_elsewhere(entries, path)
  local others = {}
  for _, entry in ipairs(entries) do
    others[#others + 1] = entry.origin.path ~= path and entry or nil
  end
  return others
end

---Puts a file's declarations in a draft, in place of their namesakes and of those that the file gave before.
---@param draft shadelua.repl.State
---@param path string
---@param text string
---@param added shadelua.repl.Item[] gains them
local function merge_file(draft, path, text, added)
  local list = items.split { path = path, text = text, first_line = 1 }
  draft.entries = declarations.merge(from_elsewhere(draft.entries, path), list)
  draft.aside = from_elsewhere(draft.aside, path)
  table.move(list, 1, #list, #added + 1, added)
end

---Files that change together are checked together.
---@param repl shadelua.repl.Repl
---@param paths string[]
local function load_shade(repl, paths)
  local session = repl:session()
  local draft, added = session:draft(), {}
  for _, path in ipairs(paths) do
    Module.load(path):refuse_syntax_errors()
    merge_file(draft, path, core.decode(read(path)), added)
    local folder = path:match("^.*/") or "."
    if not find_file({ ".", table.unpack(draft.folders) }, folder) then
      table.insert(draft.folders, 1, folder)
    end
  end
  repl:report(declarations.adopt(session, draft, added))
  for _, name in ipairs(arguments.sorted_keys(session.variables)) do
    if name:find(".", 1, true) then
      session.variables[name] = nil -- the import that holds it has been read again too
    end
  end
end

---@param session shadelua.repl.Session
---@param module shadelua.Module
---@param draft shadelua.repl.State
---@return shadelua.Diagnostic[] warnings
local function adopt_as_shade(session, module, draft)
  local added = {}
  merge_file(draft, module.path .. " as Shade", module:compile("shade").code, added)
  return declarations.adopt(session, draft, added)
end

---The module is what commands look at. Written as Shade, it also joins the declarations, so that it can be called.
---@param repl shadelua.repl.Repl
---@param path string
---@param draft shadelua.repl.State
function files.load_foreign(repl, path, draft)
  local session = repl:session()
  local format, named_stage = foreign_paths.classify(path)
  local options = format == "glsl" and draft.options or nil
  local stage = format == "glsl" and not named_stage and session.stage or nil
  local module = Module.load(path, { include = session.include, options = options, stage = stage })
  module:refuse_syntax_errors()
  local failure, warnings = try(adopt_as_shade, session, module, draft)
  session.state.options, session.foreign = draft.options, module
  repl:report(module.foreign and module.foreign:unit().warnings or {})
  if failure then
    local message = ("`%s` can be looked at, but not called: %s"):format(path, failure.message)
    warnings = { { severity = "warning", message = message, notes = {} } }
  end
  repl:report(warnings)
end

---@param repl shadelua.repl.Repl
---@param path string
local function load_lua(repl, path)
  local chunk = require("shadelua.cli.user_code").load(path)
  require("shadelua.targets.registry").forget_file(path)
  lua_input.call(repl, chunk)
end

---@param path string
---@return "shade"|"lua"|"foreign"
local function kind_of(path)
  local is_foreign = path:find("%.[Ii][Rr]$") or foreign_paths.classify(path)
  return path:find("%.lua$") and "lua" or is_foreign and "foreign" or "shade"
end

---A file with errors is remembered too, so that `:reload` can try it again.
---@param repl shadelua.repl.Repl
---@param call { [1]: string }
function files.load(repl, call)
  local session, path = repl:session(), files.expand(call[1])
  read(path)
  local index = find_file(session.files, path)
  path = index and table.remove(session.files, index) or path
  table.insert(session.files, path)
  if kind_of(path) == "lua" then
    load_lua(repl, path)
  elseif kind_of(path) == "shade" then
    load_shade(repl, { path })
  else
    files.load_foreign(repl, path, session:draft())
  end
end

---A file with errors does not hold the others back.
---@param repl shadelua.repl.Repl
function files.reload(repl)
  local session, paths = repl:session(), { lua = {}, shade = {}, foreign = {} }
  local current = session.foreign and session.foreign.path
  for _, path in ipairs(session.files) do
    table.insert(paths[kind_of(path)], path)
  end
  if not (session.files[1] or session.state.entries[1]) then
    arguments.refuse("there is nothing to reload", "read a file with `:load FILE`")
  end
  for _, path in ipairs(paths.lua) do
    repl:attempt(load_lua, repl, path)
  end
  if not paths.shade[1] then
    load_shade(repl, {})
  elseif not paths.shade[2] or try(load_shade, repl, paths.shade) then
    for _, path in ipairs(paths.shade) do
      repl:attempt(load_shade, repl, { path })
    end
  end
  for _, path in ipairs(paths.foreign) do
    repl:attempt(files.load_foreign, repl, path, session:draft())
  end
  if not current and session.files[#session.files] ~= paths.foreign[#paths.foreign] then
    session.foreign = nil
  end
end

---@param entries shadelua.repl.Item[]
---@return string
local function source_of(entries)
  local parts = {}
  for index, entry in ipairs(entries) do
    local following = entries[index + 1]
    local stands_apart = following and (following.keyword ~= entry.keyword or (entry.text .. following.text):find("\n"))
    parts[index] = entry.text .. (stands_apart and "\n\n" or "\n")
  end
  return table.concat(parts)
end

---A file is replaced unasked only if it is empty, or this session wrote it and nobody has changed it since.
---@param session shadelua.repl.Session
---@param path string
---@param name string as it was typed
local function refuse_to_replace(session, path, name)
  if select(2, host.identify(path)) ~= "file" then
    return
  end
  local saved, present = session.saved[core.real_path(path)], read(path)
  if present ~= "" and present ~= saved then
    local message = saved and "`%s` has changed since it was saved" or "`%s` already exists"
    error(errors.plain("io", message:format(name), ("`:save! %s` replaces it"):format(name)))
  end
end

---An import or a data file that the session found may be out of the saved file's reach.
---@param repl shadelua.repl.Repl
---@param path string
local function warn_of_imports(repl, path)
  local session = repl:session()
  local function checks(include)
    return select(2, host.identify(path)) == "file" and pcall(function()
      Module.load(path, { include = include }):warnings()
    end)
  end
  if not checks(session.include) and checks(session:folders()) then
    local hint = ("compile it with `-I %s`"):format(table.concat(session:folders(), " -I "))
    local message = ("`%s` uses files that are not beside it"):format(path)
    repl:report { { severity = "warning", message = message, hint = hint, notes = {} } }
  end
end

---@param repl shadelua.repl.Repl
---@param call shadelua.repl.Call
function files.save(repl, call)
  local session, path = repl:session(), files.expand(call[1])
  if kind_of(path) ~= "shade" then
    arguments.refuse(("`:save` writes Shade, but `%s` names another format"):format(path), "end it in `.shade`")
  elseif not session.state.entries[1] then
    arguments.refuse("there are no declarations to save")
  elseif not call.is_forced then
    refuse_to_replace(session, path, call[1])
  end
  local content = source_of(session.state.entries)
  session:module():warnings() -- raises any errors, and finds the imports
  require("shadelua.cli.outputs").write({ { path = path, content = content } }, session:module():dependencies())
  session.saved[core.real_path(path) or path] = content
  warn_of_imports(repl, path)
end

return files
