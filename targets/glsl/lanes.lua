-- Reading a vector's lane at a run-time index, which Mesa 22 gets wrong in two ways.
local printer = require "shadelua.printer"

local base, helper = printer.base, printer.helper

local lanes = {}

-- It ignores a swizzle of a buffer's vector, even one that only its optimiser puts there.
local lane_of = helper("$1[$2]")

-- It folds a lane of 64-bit integers to 0, if it can work out the index.
local LONG_LANE_OF = {
  [2] = helper("$2 == 0u ? $1.x : $1.y"),
  [3] = helper("$2 == 0u ? $1.x : $2 == 1u ? $1.y : $1.z"),
  [4] = helper("$2 == 0u ? $1.x : $2 == 1u ? $1.y : $2 == 2u ? $1.z : $1.w"),
}

---@param node shadelua.ir.Node an `index` or an `element`
---@return boolean
local function is_long_lane(node)
  local type = node[1].type
  return type.kind == "vector" and (type.scalar == "i64" or type.scalar == "u64") and not node[2].value
end

---@type shadelua.printer.Speller
function lanes.index(p, node)
  local whole, index = node[1], node[2]
  if is_long_lane(node) then
    local unsigned = { op = "convert", type = p:lanes("u32", 1), index }
    local lane = { op = "index", type = node.type, whole, unsigned }
    return LONG_LANE_OF[whole.type.lanes](p, lane)
  end
  local is_computed = not p.names[whole] and whole.op ~= "load" and whole.op ~= "constant"
  if whole.type.kind == "vector" and is_computed and not index.value then
    return lane_of(p, node)
  end
  return base.operations.index(p, node)
end

---@type shadelua.printer.Speller
function lanes.load(p, node)
  local place = node[1]
  if place.op == "element" and is_long_lane(place) then
    return lanes.index(p, place)
  end
  return p:expression(place)
end

---`+=` and its kin would read the lane too.
---@param p shadelua.Printer
---@param store shadelua.ir.Node
---@return string
function lanes.assignment(p, store)
  local place = store[1]
  if place.op == "element" and is_long_lane(place) then
    return p:expression(place) .. " = " .. p:expression(store[2])
  end
  return base.assignment(p, store)
end

return lanes
