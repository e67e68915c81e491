-- The statements that WGSL writes its own way.
local statements = {}

local MOST_LABELS = 16383 -- Tint's, with the `default`

-- There is always a `default`, and an arm ends by itself.
function statements.switch(p, node)
  p:open("switch (" .. p:expression(node[1]) .. ")")
  local has_default, count = false, 1
  for _, each in ipairs(node.arms) do
    count = count + #each.labels
    local labels, body = p:items(each.labels), each.body
    labels[#labels + 1], has_default = each.default and "default" or nil, has_default or each.default
    p:open(each.labels[1] and "case " .. table.concat(labels, ", ") or "default")
    p:block(body, 1, body[1] and body[#body].op == "break" and #body - 1 or nil)
    p:close()
  end
  if not has_default then
    p:line("default {}")
  end
  if count > MOST_LABELS then
    p:unsupported("label-count", ("a `switch` of more than %d labels"):format(MOST_LABELS - 1), node)
  end
  p:close()
end

---@param globals shadelua.ir.Global[]
---@return string[]
local function barriers_for(globals)
  local has_buffer, has_image = false, false
  for _, global in ipairs(globals) do
    if global.role == "storage" and global.access.write then
      has_buffer = has_buffer or global.type.kind ~= "image"
      has_image = has_image or global.type.kind == "image" and global.access.read == true
    end
  end
  local barriers = { "workgroupBarrier();", has_buffer and "storageBarrier();" or nil }
  barriers[#barriers + 1] = has_image and "textureBarrier();" or nil
  return barriers
end

---@param p shadelua.WgslPrinter
function statements.barrier(p, node)
  if node.varying then
    local hint = "WGSL must see that the whole workgroup reaches it: no branch around it, and no `return`, `break` or "
      .. "`continue` on the way to it, may depend on an invocation's id or on memory that is written"
    p:unsupported("varying-barrier", "a `barrier` that only some invocations may reach", node, hint)
  end
  p.barriers = p.barriers or barriers_for(p.globals)
  for _, barrier in ipairs(p.barriers) do
    p:line(barrier)
  end
end

-- WGSL's may fail even though the value was as expected.
function statements.atomic_compare_exchange(p, node)
  local operands = {}
  for index = 1, 3 do
    local text = (index == 1 and "&" or "") .. p:expression(node[index])
    operands[index] = index > 1 and node[index].op == "constant" and text or p:temporary()
    if operands[index] ~= text then
      p:line(("let %s = %s;"):format(operands[index], text))
    end
  end
  local outcome, attempt = p:temporary(), ("atomicCompareExchangeWeak(%s)"):format(table.concat(operands, ", "))
  p:line(("var %s = %s;"):format(outcome, attempt))
  p:open(("while (!%s.exchanged && %s.old_value == %s)"):format(outcome, outcome, operands[2]))
  p:line(("%s = %s;"):format(outcome, attempt))
  p:close()
  if node.name or not node.unused then
    p:line(("let %s = %s.old_value;"):format(p:name(node), outcome))
  end
end

return statements
