local support = require "tests.support"

local page = support.read(support.root .. "/docs/repl.md")

it("docs/repl.md lists every command as :help does", function()
  for _, command in ipairs(require("shadelua.repl.commands").ALL) do
    support.assert_contains(page, ("`:%s`"):format((command.name .. " " .. command.usage):gsub(" $", "")))
  end
end)
