-- Copies of tables that cannot be changed, at any depth.
local arguments = require "shadelua.arguments"

local read_only = {}

local DEEPEST = 32

local views = setmetatable({}, { __mode = "k" })

---A view of `data`, which nobody else may keep.
---@param data table
---@param target string the name of the target that it is part of
---@param is_whole? boolean it is the target itself, which prints as its name
---@return table
function read_only.view(data, target, is_whole)
  local view = setmetatable({}, {
    __index = data,
    __newindex = function(_, key)
      local message = ("cannot set `%s`: the target `%s` is read-only"):format(tostring(key), target)
      arguments.refuse(message, "define a new target that `extends` it")
    end,
    __len = function()
      return #data
    end,
    __pairs = function()
      return function(_, key)
        return next(data, key)
      end
    end,
    __tostring = is_whole and function()
      return target
    end or nil,
    __metatable = false,
  })
  views[view] = true
  return view
end

---@param value any
---@param target string
---@param depth? integer
---@return any
function read_only.copy(value, target, depth)
  if type(value) ~= "table" or views[value] then
    return value
  elseif depth == DEEPEST then
    arguments.refuse(("a table of the target `%s` holds itself, or is more than %d deep"):format(target, DEEPEST))
  end
  local data = {}
  for key, item in pairs(value) do
    data[key] = type(item) == "table" and read_only.copy(item, target, (depth or 0) + 1) or item
  end
  return read_only.view(data, target)
end

return read_only
