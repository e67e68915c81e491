-- A source line as a terminal should show it, and the columns that an underline must cover there.
local excerpt = {}

local TAB_WIDTH = 4
local MOST_SHOWN = 120 -- characters of a long line
local SHOWN_BEFORE = 40 -- how many of them come before the place
local LONGEST_MESSAGE = 4000 -- bytes
local ELLIPSIS = "..."
local REPLACEMENT = "\u{FFFD}"

-- Blocks of code points, as { first, last, columns }. Any other takes one column.
local WIDTHS = {
  { 0x0300, 0x036F, 0 }, -- combining marks
  { 0x1100, 0x115F, 2 }, -- Hangul
  { 0x1AB0, 0x1AFF, 0 },
  { 0x1DC0, 0x1DFF, 0 },
  { 0x200B, 0x200D, 0 }, -- joiners
  { 0x20D0, 0x20FF, 0 },
  { 0x3099, 0x309A, 0 }, -- the voicing marks of kana
  { 0x2E80, 0xA4CF, 2 }, -- Chinese and Japanese
  { 0xAC00, 0xD7A3, 2 },
  { 0xF900, 0xFAFF, 2 },
  { 0xFE00, 0xFE0F, 0 }, -- variation selectors
  { 0xFE20, 0xFE2F, 0 },
  { 0xFE30, 0xFE6F, 2 },
  { 0xFEFF, 0xFEFF, 0 },
  { 0xFF01, 0xFF60, 2 }, -- full-width forms
  { 0xFFE0, 0xFFE6, 2 },
  { 0x1F300, 0x1F64F, 2 }, -- emoji
  { 0x1F680, 0x1F6FF, 2 },
  { 0x1F900, 0x1FAFF, 2 },
  { 0x20000, 0x3FFFD, 2 },
}

---@param code integer
---@return integer
local function width_of(code)
  if code < WIDTHS[1][1] then
    return 1
  end
  for _, block in ipairs(WIDTHS) do
    if code >= block[1] and code <= block[2] then
      return block[3]
    end
  end
  return 1
end

---Replaces each byte that is not part of a UTF-8 character.
---@param text string
---@return string
function excerpt.valid_utf8(text)
  local parts, start = {}, 1
  while true do
    local length, bad = utf8.len(text, start)
    if length then
      return table.concat(parts) .. text:sub(start)
    end
    parts[#parts + 1] = text:sub(start, bad - 1) .. REPLACEMENT
    start = bad + 1
  end
end

---@param control string
---@return string
local function picture_of(control)
  return utf8.char(control == "\127" and 0x2421 or 0x2400 + control:byte())
end

---Swaps each character that could drive a terminal, break a line or reorder text for one that is only seen.
---@param text string
---@return string
function excerpt.harmless(text)
  text = text:gsub("[\0-\31\127]", picture_of)
  text = text:gsub("\xC2[\x80-\x9F]", REPLACEMENT) -- U+0080 to U+009F
  text = text:gsub("\xE2\x80[\xA8-\xAE]", REPLACEMENT) -- U+2028 to U+202E
  return (text:gsub("\xE2\x81[\xA6-\xA9]", REPLACEMENT)) -- U+2066 to U+2069
end

---Leaves out the middle of a message that quotes something huge.
---@param message string
---@return string
function excerpt.shortened(message)
  if #message <= LONGEST_MESSAGE then
    return message
  end
  local head = message:sub(1, LONGEST_MESSAGE // 2):gsub("[\xC0-\xFF][\x80-\xBF]*$", "")
  local tail = message:sub(-LONGEST_MESSAGE // 4):gsub("^[\x80-\xBF]+", "")
  return head .. " " .. ELLIPSIS .. " " .. tail
end

---@param line string
---@param column integer of the first character to underline, from 1; it may be past the end
---@param length integer
---@return string shown
---@return integer indent the columns before the underline
---@return integer width the underline's columns, at least 1
function excerpt.of(line, column, length)
  line = excerpt.valid_utf8(line)
  local count = utf8.len(line) or 0
  column = math.min(column, count + 1)
  local first = math.max(1, math.min(column - SHOWN_BEFORE, count - MOST_SHOWN + 1))
  local last = math.min(count, first + MOST_SHOWN - 1)
  local window = line:sub(utf8.offset(line, first), utf8.offset(line, last + 1) - 1)

  local parts = { first > 1 and ELLIPSIS or "" }
  local position, indent, width = #parts[1], #parts[1], 0
  local index = first
  for _, code in utf8.codes(window) do
    local is_tab = code == 9
    local columns = is_tab and TAB_WIDTH - position % TAB_WIDTH or width_of(code)
    parts[#parts + 1] = is_tab and (" "):rep(columns) or utf8.char(code)
    position = position + columns
    if index < column then
      indent = position
    elseif index < column + length then
      width = width + columns
    end
    index = index + 1
  end
  parts[#parts + 1] = last < count and ELLIPSIS or ""
  return excerpt.harmless(table.concat(parts)), indent, math.max(width, 1)
end

return excerpt
