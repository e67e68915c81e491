-- Places in foreign source, whose tools give a line and seldom a column.
local places = {}

local LONGEST_QUOTED_LINE = 32 << 10

---@param text string
---@param number integer
---@return string?
local function line_of(text, number)
  local start = 1
  for _ = 2, number do
    start = select(2, text:find("\n", start, true))
    if not start then
      return nil
    end
    start = start + 1
  end
  return number > 0 and text:match("[^\n]*", start) or nil
end

---@param line string
---@param word string
---@return integer? first
---@return integer? last
local function find_word(line, word)
  if word:find("^[%w_]+$") then
    return line:find("%f[%w_]" .. word .. "%f[^%w_]")
  end
  return line:find(word, 1, true)
end

---Points at `word` if the line has it, or else at the whole line.
---@param file string
---@param text? string the file's, if it is known
---@param line integer
---@param word? string
---@return shadelua.Place
function places.at(file, text, line, word)
  local source = text and line_of(text, line)
  if not (source and #source <= LONGEST_QUOTED_LINE and utf8.len(source)) then
    return { file = file, line = math.max(line, 1), column = 1 }
  end
  local first, last = find_word(source, word or "")
  if not first or last < first then
    first, last = source:find("[^ \t].*")
  end
  local column, length = utf8.len(source, 1, (first or 1) - 1), first and utf8.len(source, first, last)
  return { file = file, line = line, column = (column or 0) + 1, length = length or 1, source = source }
end

local Deferred = {}
local finders = setmetatable({}, { __mode = "k" })

---@param place shadelua.Place
---@return shadelua.Place
local function resolve(place)
  local find = finders[place]
  finders[place] = nil
  for key, value in pairs(find()) do
    rawset(place, key, value)
  end
  return setmetatable(place, nil)
end

function Deferred:__index(key)
  return resolve(self)[key]
end

function Deferred:__pairs()
  return next, resolve(self), nil
end

---A place that is looked for only if someone reads it, since few compiles report anything.
---@param find fun(): shadelua.Place
---@return shadelua.Place
function places.deferred(find)
  local place = setmetatable({}, Deferred)
  finders[place] = find
  return place
end

return places
