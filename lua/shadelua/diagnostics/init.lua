-- Renders diagnostics, for people and as JSON.
local excerpt = require "shadelua.diagnostics.excerpt"

local diagnostics = {}

-- The terminal's codes for each part.
local STYLES = { error = "1;31", warning = "1;33", note = "1;36", hint = "1;32", gutter = "1;34", message = "1" }

---@alias shadelua.Paint fun(style: string, text: string): string

---@type shadelua.Paint
local function plain(_, text)
  return text
end

---@type shadelua.Paint
local function colored(style, text)
  return ("\27[%sm%s\27[0m"):format(STYLES[style], text)
end

---Later lines are indented, so that only a diagnostic's first line starts at the margin.
---@param message string
---@return string
local function indented(message)
  return (excerpt.shortened(message):gsub("\n\t", "\n"):gsub("[^\n]+", excerpt.harmless):gsub("\n", "\n    "))
end

---@param place shadelua.Place
---@return string
local function location(place)
  local parts = { excerpt.harmless(place.file or "shadelua"), place.line, place.line and place.column }
  return table.concat(parts, ":") .. ":"
end

---@class shadelua.Page
---@field lines string[]
---@field paint shadelua.Paint
---@field margin string as wide as the diagnostic's longest line number

---@param page shadelua.Page
---@param kind string
---@param place shadelua.Note|shadelua.Diagnostic
local function add_placed(page, kind, place)
  local lines, paint = page.lines, page.paint
  local message = indented(place.message)
  lines[#lines + 1] = ("%s %s %s"):format(
    paint("message", location(place)),
    paint(kind, kind .. ":"),
    kind == "note" and message or paint("message", message)
  )
  if not (place.source and place.line) then
    return
  end
  local shown, indent, width = excerpt.of(place.source, place.column or 1, place.length or 1)
  local number = (page.margin .. place.line):sub(-#page.margin)
  lines[#lines + 1] = paint("gutter", number .. " |") .. " " .. shown
  lines[#lines + 1] = paint("gutter", page.margin .. " |") .. (" "):rep(indent + 1) .. paint(kind, ("^"):rep(width))
end

---@param page shadelua.Page
---@param kind string
---@param message string
local function add_remark(page, kind, message)
  local start = page.paint("gutter", page.margin .. " =")
  page.lines[#page.lines + 1] = ("%s %s %s"):format(start, page.paint(kind, kind .. ":"), indented(message))
end

---@param diagnostic shadelua.Diagnostic
---@return string
local function margin_of(diagnostic)
  local highest = diagnostic.line or 0
  for _, note in ipairs(diagnostic.notes or {}) do
    highest = math.max(highest, note.line or 0)
  end
  return (" "):rep(#tostring(highest) + 2)
end

---@param page shadelua.Page
---@param diagnostic shadelua.Diagnostic
local function add_diagnostic(page, diagnostic)
  page.margin = margin_of(diagnostic)
  add_placed(page, diagnostic.severity, diagnostic)
  for _, note in ipairs(diagnostic.notes or {}) do
    if note.file then
      add_placed(page, "note", note)
    else
      add_remark(page, "note", note.message)
    end
  end
  if diagnostic.form then
    add_remark(page, "note", "needed by " .. excerpt.of(diagnostic.form:match("[^\n]*"), 1, 1))
  end
  if diagnostic.hint then
    add_remark(page, "hint", diagnostic.hint)
  end
end

---@class shadelua.RenderOptions
---@field color? boolean
---@field truncated? boolean end with a note that there were more

local TRUNCATED = { severity = "note", message = "too many diagnostics to show; mend these and run again", notes = {} }

---Text for a person, in whole lines.
---@param list shadelua.Diagnostic[]
---@param options? shadelua.RenderOptions
---@return string
function diagnostics.render(list, options)
  options = options or {}
  local page = { lines = {}, paint = options.color and colored or plain, margin = "" }
  for _, diagnostic in ipairs(list) do
    add_diagnostic(page, diagnostic)
    page.lines[#page.lines + 1] = ""
  end
  if options.truncated then
    add_placed(page, "note", TRUNCATED)
    page.lines[#page.lines + 1] = ""
  end
  return table.concat(page.lines, "\n")
end

local JSON_KEYS = {
  "severity", "message", "file", "line", "column", "length", "source", "notes", "hint", "feature", "form", "check",
}
local IS_PROSE = { message = true, hint = true }

---@param fields table a diagnostic or a note
---@return table
local function json_object(fields)
  local object = {}
  for _, key in ipairs(JSON_KEYS) do
    local value = IS_PROSE[key] and fields[key] and excerpt.shortened(fields[key]) or fields[key]
    object[key] = type(value) == "string" and excerpt.valid_utf8(value) or value
  end
  return object
end

---@param diagnostic table
---@return string
local function json_line(diagnostic)
  local object = json_object(diagnostic)
  object.notes = {}
  for index, note in ipairs(diagnostic.notes or {}) do
    object.notes[index] = json_object(note)
  end
  return require("dkjson").encode(object, { keyorder = JSON_KEYS }) .. "\n"
end

---One line of JSON for each diagnostic.
---@param list shadelua.Diagnostic[]
---@param options? shadelua.RenderOptions
---@return string
function diagnostics.to_json(list, options)
  local lines = {}
  for index, diagnostic in ipairs(list) do
    lines[index] = json_line(diagnostic)
  end
  if options and options.truncated then
    lines[#lines + 1] = json_line(TRUNCATED)
  end
  return table.concat(lines)
end

return diagnostics
