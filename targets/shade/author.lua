-- What only the source's text knows: the author's comments, blank lines, names for numbers and letters for lanes.
-- None of it can change what the code means.
local source = require "shadelua.targets.shade.source"

---@class shadelua.shade.Printer
local Shade = {}

---@class shadelua.shade.Text
---@field files table<string, shadelua.shade.Line[]>
---@field lines shadelua.shade.Line[] of all the files
---@field numbers table<string, number> what each macro or constant stands for, if that is one literal
---@field declarations? shadelua.shade.Declarations

---By name, the indices in `lines` of those that look as if they declare it.
---@class shadelua.shade.Declarations
---@field records table<string, integer[]>
---@field variables table<string, integer[]>

---@param literal string?
---@return number?
local function number_of(literal)
  local digits = literal and literal:match("^[%s(]*(%-?[%d.][%w.+-]*)[%s)]*$")
  return digits and tonumber((digits:gsub(digits:find("[xX]") and "[uU]$" or "[uUfF]$", "")))
end

---@param p shadelua.shade.Printer
---@return shadelua.shade.Text
local function text_of(p)
  if p.text then
    return p.text
  end
  local text = { files = {}, lines = {}, numbers = {} }
  for _, each in ipairs(p.program.options.strip and {} or p.program:sources()) do
    text.files[each.file] = source.lines(each.text)
    table.move(text.files[each.file], 1, #text.files[each.file], #text.lines + 1, text.lines)
  end
  for _, line in ipairs(text.lines) do
    local name, literal = line.code:match("^%s*#%s*define%s+([%w_]+)%s(.*)$")
    if not name then
      name, literal = line.code:match("^%s*const%s[%w%s]-([%w_]+)%s*=([^;]*);")
    end
    if not name then
      name, literal = line.code:match("%f[%w_]val%s+(%u[%w_]*)[:%w%s]*=([^;]*);")
    end
    if name then
      text.numbers[name] = text.numbers[name] or number_of(literal)
    end
  end
  p.text = text
  return text
end

---@param p shadelua.shade.Printer
---@return string code of the source line that is being printed
local function current_code(p)
  local lines = text_of(p).files[p.site.file]
  return lines and lines[p.site.line] and lines[p.site.line].code or ""
end

---@param number number?
---@param constant shadelua.ir.Node
---@return boolean
local function is_value_of(number, constant)
  if not number or math.type(number) ~= math.type(constant.value) or constant.type.kind ~= "scalar" then
    return false
  end
  return (constant.type.scalar == "f32" and ("f"):unpack(("f"):pack(number)) or number) == constant.value
end

---The name by which the source line gave a number, declared as an untyped constant.
---@param constant shadelua.ir.Node a scalar
---@return string?
function Shade:name_of_number(constant)
  local numbers, found = text_of(self).numbers, nil
  for word in (next(numbers) and current_code(self) or ""):gmatch("[%w_.]+") do
    local literal = number_of(word)
    if literal and (literal == math.abs(constant.value) or is_value_of(literal, constant)) then
      return nil
    end
    found = found or numbers[word] and is_value_of(numbers[word], constant) and word
  end
  local literal = found and self:literal(constant)
  return found and self:once(found .. " " .. literal, found, function(name)
    table.insert(self.constants, ("val %s = %s;"):format(name, literal))
  end) or nil
end

local COLOURS = { x = "r", y = "g", z = "b", w = "a" }

---Lanes as `rgba`, if the source line had them so.
---@param lanes string of `xyzw`
---@return string
function Shade:letters(lanes)
  local code, colours = current_code(self), lanes:gsub(".", COLOURS)
  return code:find("%." .. colours .. "%f[^%w_]") and not code:find("%." .. lanes .. "%f[^%w_]") and colours or lanes
end

---Takes the comments on a line and above it, and says whether a blank line sets them off.
---@param lines shadelua.shade.Line[]
---@param number integer
---@return string[] comments
---@return boolean is_set_off
local function take_comments(lines, number)
  local first, comments, is_set_off = number, {}, false
  while first > 1 and lines[first - 1].code == "" do
    first = first - 1
  end
  for index = first, number do
    local line = lines[index]
    is_set_off = is_set_off or not line.text:find("%S")
    comments[#comments + 1], line.comment = line.comment, nil
  end
  lines[number].is_taken = true
  return comments, is_set_off
end

---@param index table<string, integer[]>
---@param name string
---@param number integer
local function note_line(index, name, number)
  index[name] = index[name] or {}
  table.insert(index[name], number)
end

---Whether a word or a closing brace comes just before a place in a line, as a type does before a name.
---@param code string
---@param position integer
---@return boolean
local function follows_type(code, position)
  repeat
    position = position - 1
  until position == 0 or code:find("^%S", position)
  return position > 0 and code:find("^[%w_}]", position) ~= nil
end

---@param lines shadelua.shade.Line[]
---@return shadelua.shade.Declarations
local function find_declarations(lines)
  local records, variables = {}, {}
  for number, line in ipairs(lines) do
    for start, name in line.code:gmatch("%f[%w_]()([%w_]+)%s*[;[=]") do
      if follows_type(line.code, start --[[@as integer]]) then
        note_line(variables, name, number)
      end
    end
    local start, name = line.code:match("%f[%w_]()([%w_]+)%s*{?%s*$")
    if name and follows_type(line.code, start) then
      note_line(records, name, number)
    end
  end
  return { records = records, variables = variables }
end

---@param numbers integer[] in order
---@param least integer
---@return integer?
local function first_from(numbers, least)
  local low, high = 1, #numbers + 1
  while low < high do
    local middle = (low + high) // 2
    if numbers[middle] < least then
      low = middle + 1
    else
      high = middle
    end
  end
  return numbers[low]
end

---The comments about a GLSL variable, structure or member, whose lines SPIR-V does not record.
---@param name string
---@param record? string the structure that has it; or the name again, for the structure itself
---@return string[]
function Shade:comments_about(name, record)
  local text = text_of(self)
  text.declarations = text.declarations or find_declarations(text.lines)
  local number = (text.declarations.records[record] or {})[1]
  if name ~= record then
    number = first_from(text.declarations.variables[name] or {}, number or 1)
  end
  return number and not text.lines[number].is_taken and take_comments(text.lines, number) or {}
end

---The comments that a file opens with, which is where its licence is.
---@return string[]
function Shade:header()
  local main = self.module.entries[1] and self.module.entries[1].main or self.module.functions[#self.module.functions]
  local comments, taken = {}, {}
  for _, line in ipairs(text_of(self).files[main and main.file] or {}) do
    if line.code ~= "" and not line.code:find("^%s*#%s*[ve]") then
      break
    elseif line.code ~= "" or not line.text:find("%S") then
      -- What stands just above a declaration is about that.
      for _, each in ipairs(taken) do
        comments[#comments + 1], each.comment = each.comment, nil
      end
      taken = {}
    else
      taken[#taken + 1] = line
    end
  end
  return comments
end

function Shade:mark(node)
  local lines = text_of(self).files[node.file]
  if not (lines and lines[node.line]) or lines[node.line].is_taken then
    return
  end
  local comments, is_set_off = take_comments(lines, node.line)
  local last = self.lines[#self.lines]
  if is_set_off and last and last ~= "" and not last:find("{$") then
    self.lines[#self.lines + 1] = ""
  end
  for _, comment in ipairs(comments) do
    self.lines[#self.lines + 1] = self.margin .. comment
  end
end

return Shade
