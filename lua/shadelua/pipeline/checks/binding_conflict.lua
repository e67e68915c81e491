-- `binding-conflict`: one entry point reaches two variables at one set and binding, whatever their roles.
local checks = require "shadelua.checks"
local resources = require "shadelua.pipeline.resources"

---Whether the sets and bindings only rise, as they mostly do.
---@param bindings shadelua.Binding[]
---@return boolean
local function are_rising(bindings)
  local set, binding = -1, -1
  for index = 1, #bindings do
    local each = bindings[index]
    if each.set then
      if each.set < set or each.set == set and each.binding <= binding then
        return false
      end
      set, binding = each.set, each.binding
    end
  end
  return true
end

---@type shadelua.Check
local function check(pipeline, report)
  local bindings = pipeline.bindings
  if are_rising(bindings) then
    return
  end
  local rivals_of = require("shadelua.pipeline.rivals")(pipeline)
  for later, second in ipairs(bindings) do
    for _, earlier in ipairs(rivals_of(later, { second.set and resources.spell_binding(second) })) do
      local first = bindings[earlier]
      local entry = resources.share_binding(first, second)
        and not (first.combined and second.combined and first.kind ~= second.kind)
        and resources.common_entry(pipeline, first, second)
      if entry then
        local one, other = resources.title(pipeline, first), resources.title(pipeline, second)
        local message = "%s and %s are both at set %d, binding %d, and `%s` reaches both"
        report(second, message:format(one, other, first.set, first.binding, entry.name), {
          notes = {
            { first, ("%s, %s, is declared here"):format(one, resources.describe(first)) },
            { nil, ("%s is %s"):format(other, resources.describe(second)) },
          },
          hint = "give one of them another binding",
        })
      end
    end
  end
end

checks.define("binding-conflict", check, { brief = true })
