-- Colours Shade, and well enough what the targets print.
local lists = require "shadelua.lists"
local tokens = require "shadelua.repl.tokens"

local KEYWORDS = lists.set_of [[
  as break case continue def default discard else enum false for fun if in pub rec return switch true use val var while
  compute const constant device fn fragment instance kernel layout let loop out static struct uniform using vertex
]]
local TYPES = lists.set_of "bool double float half int uint void"
local TYPE_PATTERNS = {
  "^[fiu]%d%d[x%d]*$", "^boolx?%d$", "^[biud]?vec%d%a?$", "^d?mat%d[x%d]*%a?$", "^float%d[x%d]*$", "^u?int%d$",
}

---@param token shadelua.repl.Token
---@return string? style
local function style_of(token)
  local word = token.text
  if token.kind ~= "word" then
    return token.kind ~= "symbol" and token.kind or nil
  elseif KEYWORDS[word] or word:find("^%$") or word:find("^Op%u") then
    return "keyword"
  end
  for _, pattern in ipairs(TYPE_PATTERNS) do
    if TYPES[word] or word:find(pattern) then
      return "type"
    end
  end
end

---@param console shadelua.repl.Console
---@param code string
---@return string
return function(console, code)
  local parts, position = {}, 1
  for _, token in ipairs((tokens.of(code))) do
    local style = style_of(token)
    if style then
      parts[#parts + 1] = code:sub(position, token.first - 1) .. console:paint(style, token.text)
      position = token.last + 1
    end
  end
  return table.concat(parts) .. code:sub(position)
end
