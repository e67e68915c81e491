-- Turns glslang's log into diagnostics.
local errors = require "shadelua.errors"

local log = {}

-- Before each of our names in rewritten source. It is taken off again in messages and in the SPIR-V.
log.PREFIX = "shadelua_"

local MOST_DIAGNOSTICS = 100
local SEVERITIES = {
  ERROR = "error",
  ["INTERNAL ERROR"] = "error",
  UNIMPLEMENTED = "error",
  error = "error",
  ["Missing functionality"] = "error",
  WARNING = "warning",
}

-- Summaries, and remarks on what we asked for.
local NOISE = {
  "^%d+ compilation errors",
  "^compilation terminated",
  "^ignoring layout qualifier for uniform",
  "^all default precisions are highp",
}

local FAILED_INCLUDE = "^Could not process include directive for header name: (.*)"

-- A pattern, then the message and the hint to give instead. `%s` is the token.
local REWORDINGS = {
  { "^required extension not requested: GL_OES_EGL_image_ext", "no target has `%s`", "write `sampler2D` instead" },
  { "^undeclared identifier", "`%s` is not declared" },
  { "^no matching overloaded function found", "no function `%s` takes these arguments" },
  { FAILED_INCLUDE, "cannot find `%s`", "add its folder with `-I`" },
  { "^includes are nested too deeply for header name: (.*)", "`%s` includes itself", "add `#pragma once` to it" },
  { "^there are more than (%d+) includes", "there are more than %s includes", "add `#pragma once` to the files" },
}

-- The parser's names for punctuation.
local SYMBOLS = {
  LEFT_PAREN = "`(`", RIGHT_PAREN = "`)`", LEFT_BRACE = "`{`", RIGHT_BRACE = "`}`", LEFT_BRACKET = "`[`",
  RIGHT_BRACKET = "`]`", LEFT_ANGLE = "`<`", RIGHT_ANGLE = "`>`", COMMA = "`,`", SEMICOLON = "`;`", COLON = "`:`",
  EQUAL = "`=`", DOT = "`.`", IDENTIFIER = "name", FLOATCONSTANT = "number", INTCONSTANT = "number",
}
local SPLIT_ARRAYS = { gl_FragData = true, gl_TexCoord = true }

---@param text string
---@return boolean
local function is_noise(text)
  for _, pattern in ipairs(NOISE) do
    if text:find(pattern) then
      return true
    end
  end
  return false
end

---@param token string
---@param text string
---@param source shadelua.glsl.Source
---@return string message
---@return string? hint
local function worded(token, text, source)
  local included = text:match(FAILED_INCLUDE)
  if source.unreadable[included] then
    return ("cannot read `%s`: %s"):format(included, source.unreadable[included])
  elseif SPLIT_ARRAYS[token] then
    return ("the index of `%s` must be a number from 0 to 7"):format(token), "declare an array of your own instead"
  elseif text:find("^syntax error") then
    text = text:gsub("[A-Z_]+", SYMBOLS)
  end
  for _, rewording in ipairs(REWORDINGS) do
    local found, _, captured = text:find(rewording[1])
    if found then
      return rewording[2]:format(captured or token), rewording[3]
    end
  end
  text = text:gsub("' *([^']-) *'", "`%1`"):gsub("%s+", " "):gsub("^%u%l", string.lower):gsub("[%s.:]+$", "")
  return token == "" and text or ("`%s`: %s"):format(token, text)
end

---@param severity string
---@param text string what follows `ERROR: `
---@param source shadelua.glsl.Source
---@return shadelua.Diagnostic?
local function read_line(severity, text, source)
  local name, line, rest = text:match("^(.-):(%d+): (.*)$")
  local token, reason = (rest or text):match("^'(.-)' : +(.-) *$")
  reason = reason or (rest or text):gsub("^Linking [%w ]+ stages?: ", "")
  if is_noise(reason) then
    return nil
  end
  local place = name and source:place(name, math.tointeger(tonumber(line)) or 1, token)
  local message, hint = worded(token or "", reason, source)
  local diagnostic = errors.placed(place or { file = source.path }, message)
  diagnostic.severity, diagnostic.hint, diagnostic.notes = severity, hint, {}
  return diagnostic
end

---A line's later errors nearly always follow from its first, so only that is kept.
---@param text string
---@param source shadelua.glsl.Source
---@param has_failed? boolean so there must be an error
---@return shadelua.Diagnostic[]
function log.read(text, source, has_failed)
  local diagnostics, is_reported = {}, {}
  text = text:gsub("No function definition %(body%) found: *\n%s*([%w_]+)", "`%1` is called, but has no body\n")
  for label, rest in text:gsub(log.PREFIX, ""):gmatch("([%a ]+): ([^\n]*)") do
    local diagnostic = SEVERITIES[label] and read_line(SEVERITIES[label], rest, source)
    local key = diagnostic and diagnostic.severity .. diagnostic.file .. ":" .. (diagnostic.line or diagnostic.message)
    if key and not is_reported[key] then
      if #diagnostics == MOST_DIAGNOSTICS then
        rawset(diagnostics, "truncated", true)
        break
      end
      diagnostics[#diagnostics + 1], is_reported[key] = diagnostic, true
    end
  end
  if has_failed and not errors.first(diagnostics) then
    diagnostics[#diagnostics + 1] = read_line("error", "glslang refuses it, and gives no reason", source)
  end
  return diagnostics
end

return log
