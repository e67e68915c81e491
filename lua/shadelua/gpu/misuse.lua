-- The errors that a script gets for asking the wrong thing of a device, and the checks of arguments that raise them.
local arguments = require "shadelua.arguments"
local errors = require "shadelua.errors"
local lists = require "shadelua.lists"

local misuse = {}

---The nearest call that is not shadelua's own.
---@return shadelua.Note?
local function call_site()
  for level = 2, math.maxinteger do
    local frame = debug.getinfo(level, "Sl")
    if not frame then
      return nil
    elseif frame.currentline > 0 and not frame.source:find("lua/shadelua/", 1, true) then
      return { message = ("called at %s:%d"):format(frame.short_src, frame.currentline) }
    end
  end
end

---@param kind shadelua.ErrorKind
---@param message string
---@param feature? string
function misuse.raise_kind(kind, message, feature)
  local failure = errors.plain(kind, message)
  failure.feature = feature
  failure.diagnostics[1].notes = { call_site() }
  error(failure)
end

---@param format string
function misuse.raise(format, ...)
  misuse.raise_kind("pipeline", format:format(...))
end

---@param feature string what the device lacks
---@param format string
function misuse.unsupported(feature, format, ...)
  misuse.raise_kind("unsupported", format:format(...), feature)
end

---Calls a function that raises strings, and raises them as misuse of `what`.
---@param what string
---@param action function
---@return any
function misuse.within(what, action, ...)
  local ok, result = pcall(action, ...)
  if ok then
    return result
  end
  misuse.raise("%s: %s", what, errors.is(result) and result.message or tostring(result):gsub("^[^\n]-:%d+: ", ""))
end

---@param value any
---@return string
function misuse.describe(value)
  local kind = type(value)
  if kind == "string" then
    return #value <= 40 and not value:find("[^ -~]") and ("'%s'"):format(value) or "a string"
  elseif kind == "number" or kind == "boolean" or kind == "nil" then
    return tostring(value)
  end
  local class = getmetatable(value)
  return "a " .. (type(class) == "table" and rawget(class, "noun") or kind)
end

---@param names string[]
---@return string
function misuse.list(names)
  return #names == 0 and "none" or "'" .. table.concat(names, "', '") .. "'"
end

---@param value any
---@param what string
---@param least integer
---@param most? integer by default, what a u32 holds
---@return integer
function misuse.integer(value, what, least, most)
  most = most or 0xFFFFFFFF
  local integer = type(value) == "number" and math.tointeger(value)
  if not integer or integer < least or integer > most then
    misuse.raise("%s must be an integer from %d to %d, not %s", what, least, most, misuse.describe(value))
  end
  return integer --[[@as integer]]
end

---@param value any
---@param what string
---@return boolean?
function misuse.flag(value, what)
  if value ~= nil and type(value) ~= "boolean" then
    misuse.raise("%s must be true or false, not %s", what, misuse.describe(value))
  end
  return value
end

---@param value any
---@param what string
---@param choices string[]
---@return any value
function misuse.choice(value, what, choices)
  if not lists.has(choices, value) then
    misuse.raise("%s must be one of %s, not %s", what, misuse.list(choices), misuse.describe(value))
  end
  return value
end

---A table of options, which may be left out, with no key but `names`.
---@param options any
---@param what string
---@param names string[]
---@return table
function misuse.options(options, what, names)
  if options ~= nil and type(options) ~= "table" then
    misuse.raise("%s must be given a table, not %s", what, misuse.describe(options))
  end
  local unknown = {}
  for key in pairs(options or {}) do
    unknown[#unknown + 1] = not lists.has(names, key) and misuse.describe(key) or nil
  end
  table.sort(unknown, arguments.precedes)
  if unknown[1] then
    misuse.raise("%s has no %s; it has %s", what, unknown[1], misuse.list(names))
  end
  return options or {}
end

return misuse
