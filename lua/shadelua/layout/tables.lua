-- Makes the layout file's tables from a module's interface.
local answers = require "shadelua.targets.answers"

local layout = {}

layout.VERSION = 1

---@param value any
---@param left_out? string a key to drop at every depth
---@return any
local function copy(value, left_out)
  if type(value) ~= "table" then
    return value
  end
  local result = {}
  for key, item in pairs(value) do
    if key ~= left_out then
      -- A place may be worked out only when it is read.
      result[key] = key == "place" and item or copy(item, left_out)
    end
  end
  return result
end

layout.copy = copy

---@param tables table a copy of the interface
---@param target shadelua.Target
---@return any
local function add_heading(tables, target)
  local front_face = target:front_face()
  if front_face ~= "cw" and front_face ~= "ccw" then
    answers.refuse(target, "front_face", front_face, '"cw" or "ccw"')
  end
  tables.version, tables.target = layout.VERSION, target.name
  tables.flip_y, tables.depth, tables.front_face = target.flip_y, target.depth, front_face
  return tables
end

---@param interface shadelua.Interface
---@param target shadelua.Target
---@param features string[]
---@return shadelua.Layout
function layout.new(interface, target, features)
  local tables = add_heading(copy(interface, "place"), target)
  tables.features = copy(features)
  return tables
end

---The same tables with their places, and without `features`.
---@param interface shadelua.Interface
---@param target shadelua.Target
---@return shadelua.Interface
function layout.for_checks(interface, target)
  return add_heading(copy(interface), target)
end

return layout
