-- Searching lists, and making sets.
local lists = {}

---@param list any[]
---@param item any
---@return boolean
function lists.has(list, item)
  for index = 1, #list do
    if list[index] == item then
      return true
    end
  end
  return false
end

---@param patterns string[]
---@param text string
---@return boolean
function lists.any_matches(patterns, text)
  for index = 1, #patterns do
    if text:find(patterns[index]) then
      return true
    end
  end
  return false
end

---@param words string separated by spaces
---@return table<string, true>
function lists.set_of(words)
  local set = {}
  for word in words:gmatch("%S+") do
    set[word] = true
  end
  return set
end

return lists
