-- Splits Shade text into declarations, statements and expressions, each of which remembers where it was written.
local lists = require "shadelua.lists"
local tokens = require "shadelua.repl.tokens"

local items = {}

---A file, or one input.
---@class shadelua.repl.Origin
---@field path string
---@field text string
---@field first_line integer

---A part of an origin.
---@class shadelua.repl.Piece
---@field text string
---@field origin shadelua.repl.Origin
---@field first integer where it starts in the origin's text

---Its text has the comments around it, and any `;` that was left out.
---@class shadelua.repl.Item: shadelua.repl.Piece
---@field kind "declaration"|"directive"|"statement"|"expression" a directive is a `$` form, which may be any of them
---@field keyword string the first word after any decorators, `pub` and stage
---@field names string[] that it declares
---@field code shadelua.repl.Token[] without comments
---@field head integer the keyword's index in `code`
---@field doc string[] the lines of its `///` comment
---@field is_decorated boolean

local DECLARATIONS = lists.set_of "use val var fun rec enum def"
local STATEMENTS = lists.set_of "if else while for switch break continue return discard $for $else {"
local ENDS_WITH_BLOCK = lists.set_of "fun rec enum if else while for switch $if $else $for {"
local STAGES = lists.set_of "vertex fragment pixel compute"
local ASSIGNMENTS = lists.set_of "= += -= *= /= %= &= |= ^= <<= >>="
local ELSES = lists.set_of "else $else"
local NOTHING = { text = "", depth = 0 }

---@param code shadelua.repl.Token[]
---@param index integer
---@return string
local function text_at(code, index)
  return (code[index] or NOTHING).text
end

---@param code shadelua.repl.Token[]
---@param opener integer
---@return integer index of what follows the closing bracket
local function past_brackets(code, opener)
  local index = opener + 1
  while code[index] and code[index].depth > code[opener].depth do
    index = index + 1
  end
  return index + 1
end

---@param code shadelua.repl.Token[]
---@param index integer where an item starts
---@return integer index of its keyword
local function find_head(code, index)
  while text_at(code, index) == "pub" or text_at(code, index) == "#" and text_at(code, index + 1) == "[" do
    index = text_at(code, index) == "pub" and index + 1 or past_brackets(code, index + 1)
  end
  local after_stage = text_at(code, index + 1) == "(" and past_brackets(code, index + 1) or index + 1
  return STAGES[text_at(code, index)] and text_at(code, after_stage) == "fun" and after_stage or index
end

---@param code shadelua.repl.Token[]
---@param head integer
---@return integer index of the item's last token
local function find_end(code, head)
  local ends_with_block = ENDS_WITH_BLOCK[text_at(code, head)]
  for index = head, #code do
    local token = code[index]
    local closes_block = ends_with_block and token.text == "}" and not ELSES[text_at(code, index + 1)]
    if token.depth == 0 and (token.text == ";" or closes_block) then
      return index
    end
  end
  return #code
end

---@param code shadelua.repl.Token[]
---@param spellings table<string, boolean>
---@return integer? index of the first of them outside all brackets
function items.find_outer(code, spellings)
  for index, token in ipairs(code) do
    if token.depth == 0 and spellings[token.text] then
      return index
    end
  end
end

---Two words in a row are another language's declaration (`float x`, `fn f`), which the parser explains as one.
---@param code shadelua.repl.Token[]
---@param head integer
---@return string
local function kind_of(code, head)
  local keyword, second = text_at(code, head), code[head + 1] or NOTHING
  if STATEMENTS[keyword] then
    return "statement"
  elseif DECLARATIONS[keyword] or head > 1 or keyword == "#" or keyword == "@" then
    return "declaration"
  elseif code[head].kind == "word" and second.kind == "word" and second.text ~= "as" then
    return "declaration"
  elseif keyword == "$if" or keyword:find("^%$") and second.text == "(" and past_brackets(code, 2) >= #code then
    return "directive"
  end
  return items.find_outer(code, ASSIGNMENTS) and "statement" or "expression"
end

---@param code shadelua.repl.Token[]
---@param head integer of a declaration's keyword
---@param names string[] gains those that it declares
local function add_names(code, head, names)
  if code[head].text ~= "use" then
    names[#names + 1] = code[head + 1] and code[head + 1].text
    return
  end
  for index = head + 1, #code do
    local following = text_at(code, index + 1)
    if code[index].kind == "word" and code[index].text ~= "as" and following ~= "." and following ~= "as" then
      names[#names + 1] = code[index].text
    elseif code[index].text == ";" then
      return
    end
  end
end

---A `$if` declares what stands directly in its arms.
---@param code shadelua.repl.Token[]
---@param head integer
---@return string[]
local function names_of(code, head)
  local names = {}
  if DECLARATIONS[text_at(code, head)] then
    add_names(code, head, names)
  elseif text_at(code, head) == "$if" then
    for index, token in ipairs(code) do
      if token.depth == 1 and DECLARATIONS[token.text] then
        add_names(code, index, names)
      end
    end
  end
  return names
end

---@param text string
---@param from? integer
---@return shadelua.repl.Token[] code
---@return shadelua.repl.Token[] comments
local function separate(text, from)
  local code, comments = {}, {}
  for _, token in ipairs((tokens.of(text, { position = from }))) do
    table.insert(token.kind == "comment" and comments or code, token)
  end
  return code, comments
end

---@param origin shadelua.repl.Origin
---@param code shadelua.repl.Token[]
---@param head integer
---@param comments shadelua.repl.Token[] before it, inside it and after it
---@return shadelua.repl.Item
local function new_item(origin, code, head, comments)
  local final, keyword, doc = code[#code], text_at(code, head), {}
  local first, last = code[1].first, final.last
  for _, comment in ipairs(comments) do
    first, last = math.min(first, comment.first), math.max(last, comment.last)
    doc[#doc + 1] = comment.first < (code[head] or final).first and comment.text:match("^/// ?(.*)") or nil
  end
  local is_ended = final.text == ";" or ENDS_WITH_BLOCK[keyword] or final.depth > 0 or keyword == ""
  return {
    kind = kind_of(code, head),
    keyword = keyword,
    names = names_of(code, head),
    code = code,
    head = head,
    doc = doc,
    is_decorated = items.find_outer(code, { ["#"] = true }) ~= nil,
    origin = origin,
    first = first,
    text = origin.text:sub(first, final.last) .. (is_ended and "" or ";") .. origin.text:sub(final.last + 1, last),
  }
end

---@param text string
---@param comment shadelua.repl.Token
---@param final shadelua.repl.Token an item's last
---@param following? shadelua.repl.Token the next item's first
---@return boolean
local function belongs_before(text, comment, final, following)
  if not following or comment.first < final.first then
    return true
  end
  local is_on_its_line = not text:sub(final.last, comment.first):find("\n")
  return comment.first < following.first and is_on_its_line and not comment.text:find("^///")
end

---@param origin shadelua.repl.Origin
---@param from? integer what comes before this byte is passed over
---@return shadelua.repl.Item[]
function items.split(origin, from)
  local code, comments = separate(origin.text, from)
  local list, start, next_comment = {}, 1, 1
  while code[start] do
    local head = find_head(code, start)
    local last, own_comments = find_end(code, head), {}
    while comments[next_comment] and belongs_before(origin.text, comments[next_comment], code[last], code[last + 1]) do
      own_comments[#own_comments + 1], next_comment = comments[next_comment], next_comment + 1
    end
    if code[start].text ~= ";" then
      list[#list + 1] = new_item(origin, table.move(code, start, last, 1, {}), head - start + 1, own_comments)
    end
    start = last + 1
  end
  return list
end

---The text from one of an item's tokens to another, short of its `;`.
---@param item shadelua.repl.Item
---@param from integer
---@param to? integer the last by default
---@return shadelua.repl.Piece
function items.piece(item, from, to)
  local code = item.code
  to = to or code[#code].text == ";" and #code - 1 or #code
  local first = code[from] and code[from].first or code[#code].last + 1
  return { origin = item.origin, first = first, text = item.origin.text:sub(first, code[to].last) }
end

---@param piece shadelua.repl.Piece
---@return integer line
---@return integer line_start a byte of the origin's text
function items.line_of(piece)
  local before = piece.origin.text:sub(1, piece.first - 1)
  return piece.origin.first_line + select(2, before:gsub("\n", "")), before:match("^.*\n()") or 1
end

---An item like `item` but for its text.
---@param item shadelua.repl.Item
---@param text string
---@return shadelua.repl.Item
function items.rewritten(item, text)
  return items.split({ path = item.origin.path, text = text, first_line = items.line_of(item) })[1]
end

---Whether the text needs more lines: "open" if it does, and "headed" if it ends where a `{` should come.
---@param text string
---@param bookmark shadelua.repl.Bookmark the same for each line of one input
---@return "open"|"headed"|"whole"
function items.progress(text, bookmark)
  if select(2, tokens.of(text, bookmark)) then
    return "open"
  end
  local code = separate(text)
  local final = code[#code]
  if not final and text:find("^%s*///") then
    return "open"
  elseif not final or final.text == ";" or final.text == "}" then
    return "whole"
  end
  local list = items.split { path = "", text = text, first_line = 1 }
  local keyword = list[#list].keyword
  return keyword == "" and "open" or ENDS_WITH_BLOCK[keyword] and keyword ~= "{" and "headed" or "whole"
end

return items
