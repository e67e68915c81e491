-- Cuts Shade, or a language like it, into tokens. It judges nothing: that is left to the compiler.
local tokens = {}

---@class shadelua.repl.Token
---@field kind "word"|"number"|"string"|"comment"|"symbol"
---@field text string
---@field first integer
---@field last integer
---@field depth integer how many brackets enclose it; a bracket is outside itself

local CLOSERS = { ["("] = ")", ["["] = "]", ["{"] = "}" }
local IS_CLOSER = { [")"] = true, ["]"] = true, ["}"] = true }

-- The first that matches is taken.
local PATTERNS = {
  { "word", "^%$?[%a_][%w_]*" },
  { "number", "^%d[%w_]*%.%d[%w_]*" },
  { "number", "^%d[%w_]*" },
  { "comment", "^//[^\n]*" },
  { "comment", "^/%*.-%*/" },
  { "comment", "^/%*.*" },
  { "symbol", "^<<=" },
  { "symbol", "^>>=" },
  { "symbol", "^[-+*/%%&|^<>=!]=" },
  { "symbol", "^.[\x80-\xBF]*" },
}

---@param text string
---@param quote integer
---@return integer last the closing quote, or else the end of the line
local function end_of_string(text, quote)
  local position = text:find('["\\\n]', quote + 1)
  while position and text:sub(position, position) == "\\" do
    position = text:find('["\\\n]', position + 2)
  end
  return position or #text
end

---@param text string
---@param first integer
---@return string kind
---@return integer last
local function scan(text, first)
  if text:sub(first, first) == '"' then
    return "string", end_of_string(text, first)
  end
  local index, last = 0, nil
  while not last do
    index = index + 1
    last = select(2, text:find(PATTERNS[index][2], first))
  end
  return PATTERNS[index][1], last
end

---How far a text that is growing has been read.
---@class shadelua.repl.Bookmark
---@field position? integer
---@field awaited? string[] the closing brackets

---@param text string
---@param bookmark? shadelua.repl.Bookmark where to start, which is moved on
---@return shadelua.repl.Token[]
---@return boolean is_open a bracket or a comment has yet to close, and no bracket has closed wrongly
function tokens.of(text, bookmark)
  bookmark = bookmark or {}
  local list, awaited, is_mismatched = {}, bookmark.awaited or {}, false
  local first = text:find("%S", bookmark.position)
  while first do
    local kind, last = scan(text, first)
    local spelling = text:sub(first, last)
    if IS_CLOSER[spelling] then
      is_mismatched = table.remove(awaited) ~= spelling or is_mismatched
    end
    list[#list + 1] = { kind = kind, text = spelling, first = first, last = last, depth = #awaited }
    awaited[#awaited + 1] = CLOSERS[spelling]
    first = text:find("%S", last + 1)
  end
  local final = list[1] and list[#list].text or ""
  local is_in_comment = final:find("^/%*") ~= nil and not final:find("%*/$", 3)
  bookmark.position, bookmark.awaited = is_in_comment and list[#list].first or #text + 1, awaited
  return list, is_in_comment or #awaited > 0 and not is_mismatched
end

return tokens
