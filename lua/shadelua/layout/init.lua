-- What scripts may do with a layout. docs/layout.md describes the file.
local arguments = require "shadelua.arguments"
local json = require "shadelua.layout.json"

---@class shadelua.layout
local layout = {}

---@param tables shadelua.Layout
---@return string text of the layout file
function layout.to_json(tables)
  arguments.expect(tables, "table", "the layout given to `to_json`")
  return json.encode(tables)
end

return layout
