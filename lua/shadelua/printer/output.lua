-- Lines of code, their indentation, and the directives that tie them to the source.

---@class shadelua.Printer
local Printer = {}

-- A blank line or two read better than a directive.
local MOST_BLANK_LINES = 2
local LONGEST_JOINED_LINE = 120
local CLOSING_BRACE = ("}"):byte()

local function escape(character)
  return ("\\%03o"):format(character:byte())
end

---A path as a C string, with nothing in it that could end a string, a line or a comment, or form a trigraph.
---@param path string
---@return string
function Printer:quote(path)
  return '"' .. path:gsub('[\0-\31\127-\255"\\*?]', escape) .. '"'
end

---What says that the next line comes from there. A dialect with no such thing sets this to false.
---@param line integer
---@param file? string only if it has changed
---@return string
function Printer:line_directive(line, file)
  return file and ("#line %d %s"):format(line, self:quote(file)) or "#line " .. line
end

---Says that the next line stands for this statement or function.
---@param node { file?: string, line?: integer }
function Printer:mark(node)
  local line = node.line
  if not (line and self.marks_lines) then
    return
  end
  self.marked_line = line
  local lines = self.lines
  local count, file = #lines, node.file
  local gap = line - (count + self.line_offset)
  if file ~= self.file or gap < 0 or gap > MOST_BLANK_LINES then
    lines[count + 1] = self:line_directive(line, file ~= self.file and file or nil)
    self.file, self.line_offset = file, line - count - 1
  elseif gap > 0 then
    for index = count + 1, count + gap do
      lines[index] = ""
    end
  end
end

---Gives the next mark a directive, after text whose lines cannot be counted.
function Printer:unmark()
  self.line_offset = math.maxinteger // 2
end

---Adds one line to the functions' code.
---@param text string with no line end in it
function Printer:line(text)
  local lines = self.lines
  lines[#lines + 1] = self.margin .. text
end

---Adds `heading {`, and indents what follows.
---@param heading string
function Printer:open(heading)
  local lines, margin = self.lines, self.margin
  lines[#lines + 1] = margin .. heading .. " {"
  self.margin = margin .. self.indent
  self.opened, self.opened_offset = heading:byte() ~= CLOSING_BRACE and #lines, self.line_offset
  self.opened_line = self.marks_lines and #lines - 1 + self.line_offset or self.site.line
end

---Keeps the block that has just been opened off its heading's line, however short it is.
function Printer:keep_open()
  self.opened = false
end

---Puts a block of one short statement on its heading's line, if the author had it there.
---@param self shadelua.Printer
---@return boolean
local function join_block(self)
  local lines, opened = self.lines, self.opened
  if not opened or self.site.line ~= self.opened_line then
    return false
  end
  local count = #lines - opened
  if count ~= (self.line_offset == self.opened_offset and 1 or 2) then
    return false
  end
  local joined = ("%s %s }"):format(lines[opened], lines[#lines]:sub(#self.margin + #self.indent + 1))
  if #joined > LONGEST_JOINED_LINE then
    return false
  end
  lines[opened], lines[opened + 1], lines[opened + 2] = joined, nil, nil
  self.line_offset = self.opened_offset
  return true
end

---Ends what `open` began.
---@param heading? string of a block that follows on the same line, such as "else"
function Printer:close(heading)
  self.margin = self.margin:sub(#self.indent + 1)
  if heading then
    self:open("} " .. heading)
  elseif not join_block(self) then
    self:line("}")
  end
  self.opened = false
end

---Adds text before the functions, and after all that was declared while it was being made.
---@param text string
function Printer:declare(text)
  local declarations = self.declarations
  local previous = declarations[#declarations]
  if previous and (text:find("\n", 1, true) or previous:find("\n", 1, true)) then
    declarations[#declarations + 1] = ""
  end
  declarations[#declarations + 1] = text
end

---Adds a line at the top, once: an extension, say. `header` places these.
---@param text string
function Printer:directive(text)
  if not self.directives[text] then
    self.directives[text] = true
    table.insert(self.directives, text)
  end
end

---The first lines of the file. It is asked last, when all that the code needs is known.
---@return string[]
function Printer:header()
  return table.move(self.directives, 1, #self.directives, 1, {})
end

---@param heading string
---@param lines string[]
---@return string
function Printer:braced(heading, lines)
  return ("%s {\n%s%s\n}"):format(heading, self.indent, table.concat(lines, "\n" .. self.indent))
end

return Printer
