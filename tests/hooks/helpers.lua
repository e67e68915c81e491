local shade = require "shadelua"
local support = require "tests.support"

local helpers = {}

helpers.define = shade.comptime.define

-- The constant `X` of a snippet, or of a module.
function helpers.value_of(source)
  local module = type(source) == "string" and shade.parse(source) or source
  return require("shadelua.cpu").evaluate(require("shadelua.module").unwrap(module), {}, "X").value
end

-- The one error of a snippet or a module. As it is printed, it must hold each of the words.
function helpers.error_of(source, ...)
  local module = type(source) == "string" and shade.parse(source) or source
  local failure = require("tests.api.helpers").fails("compile", function() module:compile("vulkan") end)
  if #failure.diagnostics ~= 1 then error("expected one error, not:\n" .. tostring(failure), 2) end
  local printed = tostring(failure)
  for _, word in ipairs { ... } do
    support.assert_contains(printed, word)
  end
  return failure.diagnostics[1]
end

return helpers
