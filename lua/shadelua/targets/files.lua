-- The files that define targets on first use: the built-in ones, and `NAME.lua` in a recipe's `targets/`
-- or in the folders of SHADELUA_TARGETS.
local errors = require "shadelua.errors"
local host = require "shadelua.host"

local files = {}

---The folder beside a recipe, which ends in `/` and is searched first.
---@type string?
files.project_folder = nil

---@return string[] folders each ending in `/`
local function folders()
  local list = { files.project_folder }
  for folder in (os.getenv("SHADELUA_TARGETS") or ""):gmatch("[^:]+") do
    list[#list + 1] = folder:gsub("/*$", "/", 1)
  end
  return list
end

---@param name string
---@return boolean
function files.is_name(name)
  return name:find("^[%w_][%w_.+-]*$") ~= nil
end

local BUILT_IN = {}
for _, name in ipairs(host.target_names()) do
  BUILT_IN[name] = true
end

---@param name string
---@return boolean
function files.is_built_in(name)
  return BUILT_IN[name] or false
end

---@param name string
---@return function?
function files.built_in(name)
  return host.target_chunk(name)
end

---@param name string
---@return string? path
function files.find(name)
  for _, folder in ipairs(files.is_name(name) and folders() or {}) do
    if select(2, host.identify(folder .. name .. ".lua")) == "file" then
      return folder .. name .. ".lua"
    end
  end
end

---@param path string
---@return function
function files.load(path)
  local chunk, problem = loadfile(path, "t")
  if chunk then
    return chunk
  end
  ---@cast problem string
  local line, message = problem:match("^.-:(%d+): (.*)$")
  local failure = errors.plain(line and "compile" or "io", message or problem)
  if line then
    local diagnostic = failure.diagnostics[1]
    diagnostic.file, diagnostic.line, diagnostic.column = path, math.tointeger(line), 1
  end
  error(failure)
end

---The names that have a file, in no order.
---@return string[]
function files.names()
  local names = host.target_names()
  for _, folder in ipairs(folders()) do
    for _, file in ipairs(host.list_folder(folder) or {}) do
      local name = file:match("^(.*)%.lua$")
      names[#names + 1] = name and files.find(name) and name or nil
    end
  end
  return names
end

return files
