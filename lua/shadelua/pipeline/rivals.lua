-- Finds the resources that may be in each other's way, without comparing every pair.

---Of one entry point, by their indices in `bindings`.
---@class shadelua.Claims
---@field all integer[]
---@field anywhere integer[]
---@field at table<string, integer[]>

---@param found table<integer, true>
---@param indices? integer[]
local function add_all(found, indices)
  for _, index in ipairs(indices or {}) do
    found[index] = true
  end
end

---@param claims shadelua.Claims
---@param index integer
---@param places? string[]
---@param found table<integer, true>
local function claim(claims, index, places, found)
  add_all(found, places and claims.anywhere or claims.all)
  table.insert(claims.all, index)
  if not places then
    return table.insert(claims.anywhere, index)
  end
  for _, place in ipairs(places) do
    claims.at[place] = claims.at[place] or {}
    add_all(found, claims.at[place])
    table.insert(claims.at[place], index)
  end
end

---Gives a function to call with each index of `bindings` in turn and the places that it takes, or nil if those are too
---many to list. That lists, in order, the earlier ones that have an entry point and perhaps a place in common with it.
---@param pipeline shadelua.Interface
---@return fun(index: integer, places?: string[]): integer[]
return function(pipeline)
  local by_entry = {}
  local all_stages = pipeline.pipeline and { "" } -- those of a pipeline count as one
  return function(index, places)
    local found, earlier = {}, {}
    for _, entry in ipairs(all_stages or pipeline.bindings[index].entries) do
      by_entry[entry] = by_entry[entry] or { all = {}, anywhere = {}, at = {} }
      claim(by_entry[entry], index, places, found)
    end
    for other in pairs(found) do
      earlier[#earlier + 1] = other ~= index and other or nil
    end
    table.sort(earlier)
    return earlier
  end
end
