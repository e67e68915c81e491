-- Runs one input of Lua, and prints its results.
local Module = require "shadelua.module"
local arguments = require "shadelua.arguments"
local errors = require "shadelua.errors"
local host = require "shadelua.host"
local places = require "shadelua.repl.places"
local user_code = require "shadelua.cli.user_code"

local lua_input = {}

local DEEPEST_TABLE = 8
local WIDEST_TABLE = 80 -- one that is wider gets a line for each field

---@param text string
---@return string
local function quoted(text)
  local escaped = ("%q"):format(text):gsub("\\\n", "\\n")
  return utf8.len(text) and escaped or (escaped:gsub("[\x80-\xFF]", function(byte)
    return ("\\x%02X"):format(byte:byte())
  end))
end

---@param value table
---@return any[] keys but for those of its list, in order of spelling
local function other_keys(value)
  local keys = {}
  for key in next, value do
    if math.type(key) ~= "integer" or key < 1 or key > rawlen(value) then
      keys[#keys + 1] = key
    end
  end
  table.sort(keys, function(a, b)
    return arguments.precedes(tostring(a), tostring(b))
  end)
  return keys
end

---@param value any
---@param depth integer
---@param is_open table<table, boolean> the tables around it
---@return string
local function spell(value, depth, is_open)
  if type(value) == "string" then
    return quoted(value)
  elseif type(value) ~= "table" or not tostring(value):find("^table: ") then
    return tostring(value)
  elseif is_open[value] or depth > DEEPEST_TABLE then
    return "{...}"
  end
  is_open[value] = true
  local parts = {}
  for index = 1, rawlen(value) do
    parts[index] = spell(rawget(value, index), depth + 1, is_open)
  end
  for _, key in ipairs(other_keys(value)) do
    local name = type(key) == "string" and key:match("^[%a_][%w_]*$") or ("[%s]"):format(spell(key, depth + 1, is_open))
    parts[#parts + 1] = name .. " = " .. spell(rawget(value, key), depth + 1, is_open)
  end
  is_open[value] = nil
  local line = table.concat(parts, ", ")
  if #line <= WIDEST_TABLE or #parts == rawlen(value) and not line:find("{", 1, true) then
    return parts[1] and "{ " .. line .. " }" or "{}"
  end
  return "{\n  " .. table.concat(parts, ",\n"):gsub("\n", "\n  ") .. ",\n}"
end

---What typed Lua sees: the globals, with `shade`, `gpu`, `module` and `variables` behind them.
---@param repl shadelua.repl.Repl
---@return table
function lua_input.environment(repl)
  return setmetatable({}, {
    __newindex = _G,
    __index = function(_, name)
      if _G[name] ~= nil then
        return _G[name]
      elseif name == "module" then
        return Module.wrap(repl:session():current())
      elseif name == "variables" then
        return repl:session().variables
      end
      return name == "shade" and require "shadelua" or name == "gpu" and require "shadelua.gpu" or nil
    end,
  })
end

---An expression gives its values.
---@param text string
---@param first_line integer
---@param environment? table
---@return function?
---@return string? problem
local function compile(text, first_line, environment)
  local above, name = ("\n"):rep(first_line - 1), "=" .. places.TYPED
  local chunk, problem = load(above .. "return " .. text, name, "t", environment)
  if chunk then
    return chunk
  end
  local statements, statement_problem = load(above .. text, name, "t", environment)
  return statements, tostring(problem):find("<eof>$") and problem or statement_problem
end

---@param text string
---@return "open"|"whole"
function lua_input.progress(text)
  local chunk, problem = compile(text, 1)
  return not chunk and tostring(problem):find("<eof>$") and "open" or "whole"
end

---Calls the user's Lua, which Ctrl-C can stop. It may define hooks, so the module is made again afterwards.
---@param repl shadelua.repl.Repl
---@param work function
function lua_input.call(repl, work)
  local ok, finished, failure = pcall(host.call_interruptibly, xpcall, work, user_code.explain)
  repl:session().state.module = nil
  if host.take_interrupt() and not (ok and finished) then
    failure = errors.plain("io", "the evaluation was interrupted")
    failure.interrupted = true
    error(failure)
  elseif not (ok and finished) then
    error(errors.is(failure) and failure or errors.plain("io", tostring(failure or finished)))
  end
end

---@param repl shadelua.repl.Repl
---@param origin shadelua.repl.Origin
---@param from? integer where the Lua starts
function lua_input.run(repl, origin, from)
  local chunk, problem = compile(origin.text:sub(from or 1), origin.first_line, lua_input.environment(repl))
  if not chunk then
    local line, message = tostring(problem):match("^.-:(%d+): (.*)$")
    local failure = errors.plain("compile", message or tostring(problem))
    failure.diagnostics[1].file, failure.diagnostics[1].line = line and places.TYPED, math.tointeger(line)
    error(failure)
  end
  lua_input.call(repl, function()
    local results = table.pack(chunk())
    for index = 1, results.n do
      local result = results[index]
      local is_text = type(result) == "string" and utf8.len(result) and not result:find("[\0-\8\11-\31]")
      results[index] = is_text and result or spell(result, 1, {})
    end
    if results.n > 0 then
      repl.console:print(table.concat(results, "\t"))
    end
  end)
end

return lua_input
