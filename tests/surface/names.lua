-- Sets of names, and the ways to collect them.
local lfs = require "lfs"
local support = require "tests.support"

local names = {}

function names.read(path)
  return support.read(support.root .. "/" .. path)
end

-- The files at or under some paths from the project's folder, those whose names match.
function names.files(paths, pattern, found)
  found = found or {}
  for _, path in ipairs(paths) do
    if lfs.attributes(support.root .. "/" .. path, "mode") == "directory" then
      for _, name in ipairs(support.list(support.root .. "/" .. path)) do
        names.files({ path .. "/" .. name }, pattern, found)
      end
    elseif path:find(pattern) then
      found[#found + 1] = path
    end
  end
  return found
end

function names.matches(text, pattern, set)
  set = set or {}
  for name in text:gmatch(pattern) do
    set[name] = true
  end
  return set
end

function names.in_files(paths, file_pattern, pattern, set)
  set = set or {}
  for _, path in ipairs(names.files(paths, file_pattern)) do
    names.matches(names.read(path), pattern, set)
  end
  return set
end

function names.of_list(list, set)
  set = set or {}
  for _, name in ipairs(list) do
    set[name] = true
  end
  return set
end

function names.keys(value, set)
  set = set or {}
  for key in pairs(value) do
    set[tostring(key)] = true
  end
  return set
end

-- The keys at every depth, but for those of a table under a key in `maps`, which are the user's names.
function names.deep_keys(root, maps, set)
  local seen = {}
  local function visit(value, is_map)
    if type(value) ~= "table" or seen[value] then return end
    seen[value] = true
    for key, item in pairs(value) do
      if type(key) == "string" and not is_map then set[key] = true end
      visit(item, not is_map and maps[key])
    end
  end
  visit(root)
  return set
end

local words

-- What these objects show to `pairs`, or give when they are indexed by any word of our Lua source.
function names.members(...)
  words = words or names.in_files({ "lua" }, "%.lua$", "[%a_][%w_]*")
  local set = {}
  for _, object in ipairs { ... } do
    names.keys(object, set)
    for word in pairs(words) do
      local ok, member = pcall(function() return object[word] end)
      set[word] = set[word] or ok and member ~= nil or nil
    end
  end
  return set
end

-- The names in `set` that `other` lacks, sorted.
function names.without(set, other)
  local list = {}
  for name in pairs(set) do
    list[#list + 1] = not other[name] and name or nil
  end
  table.sort(list, require("shadelua.arguments").precedes)
  return list
end

-- The words that stand as code on some pages of the manual, between backticks or in a block. A path is all code.
function names.documented(pages)
  local set = {}
  local function add(code)
    names.matches(code:gsub("%-D(%u)", "%1"), "[%w_]+", set)
    names.matches(code, "[%w_.-]+", set)
    return ""
  end
  for page in pages:gmatch("%S+") do
    if page:find("/") then
      add(names.read(page))
    else
      names.read("docs/" .. page .. ".md"):gsub("```(.-)```", add):gsub("`([^`]+)`", add)
    end
  end
  return set
end

return names
