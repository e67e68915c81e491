-- Reads the README and the pages of docs/. docs/building.md says how their code blocks are told apart.
local support = require "tests.support"

local pages = {}

function pages.all()
  local paths = { "README.md" }
  for _, name in ipairs(support.list(support.root .. "/docs")) do
    paths[#paths + 1] = name:find("%.md$") and "docs/" .. name or nil
  end
  return paths
end

function pages.read(path)
  return support.read(support.root .. "/" .. path)
end

-- The code blocks of some Markdown, and the text without them. A block has its `line`, `language`, `mark` (the word
-- after that), `text`, and the `file` that the line before it or its first comment names.
function pages.split(markdown)
  local blocks, prose, open, label, number = {}, {}, nil, nil, 0
  for line in markdown:gmatch("[^\n]*\n") do
    number = number + 1
    local language, mark = line:match("^%s*```(%w*) ?(.*)\n")
    if open and language then
      open.text = table.concat(open)
      open.file = label or open.text:match("^[/-][/-] (%S+%.%a+)\n")
      blocks[#blocks + 1], open, label = open, nil, nil
    elseif open then
      open[#open + 1] = line
    elseif language then
      open = { line = number, language = language, mark = mark ~= "" and mark or nil }
    elseif line ~= "\n" then
      label = line:match("`([%w_/.-]+%.%a+)`:\n") or line:match("`([%w_/.-]+%.%a+)`]%b():\n")
      prose[#prose + 1] = line
    end
  end
  assert(not open, "a code block is never closed")
  return blocks, table.concat(prose)
end

return pages
