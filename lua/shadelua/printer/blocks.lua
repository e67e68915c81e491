-- What a block of statements does.
local blocks = {}

---Whether a `break` leaves the loop or the switch that this is a block of.
---@param block shadelua.ir.Block
---@return boolean
function blocks.breaks(block)
  for _, node in ipairs(block) do
    if node.op == "break" or node.op == "if" and (blocks.breaks(node.body) or blocks.breaks(node.otherwise)) then
      return true
    end
  end
  return false
end

return blocks
