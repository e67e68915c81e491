local lfs = require "lfs"
local pages = require "tests.docs.pages"
local support = require "tests.support"

local function prose_of(path)
  return select(2, pages.split(pages.read(path)))
end

local function has_heading(path, anchor)
  for heading in prose_of(path):gmatch("%f[^\n%z]#+ ([^\n]*)") do
    if heading:lower():gsub("[^%w _-]", ""):gsub(" ", "-") == anchor then return true end
  end
end

it("every link leads to a file, and to a heading of it", function()
  for _, path in ipairs(pages.all()) do
    for file, anchor in prose_of(path):gsub("`[^`\n]*`", ""):gmatch("%]%(([^)#]*)#?([^)]*)%)") do
      local target = file == "" and path or (path:match("^.*/") or "") .. file
      local is_there = file:find("^https://")
        or lfs.attributes(support.root .. "/" .. target) and (anchor == "" or has_heading(target, anchor))
      assert(is_there, ("%s links to %s#%s"):format(path, file, anchor))
    end
  end
end)

it("each row of a table has as many cells as its heading", function()
  for _, path in ipairs(pages.all()) do
    local bars_in_heading
    for line in pages.read(path):gmatch("[^\n]*\n") do
      local bars = select(2, line:gsub("\\|", ""):gsub("|", ""))
      bars_in_heading = line:find("^|") and (bars_in_heading or bars)
      assert(not bars_in_heading or bars == bars_in_heading, ("%s: %s"):format(path, line))
    end
  end
end)

it("the README's table has every page", function()
  local readme = pages.read("README.md")
  for _, path in ipairs { table.unpack(pages.all(), 2) } do
    support.assert_contains(readme, ("| [%s](%s) |"):format(path:match("[^/]*$"), path))
  end
end)

it("docs/building.md names each package that scripts/setup installs", function()
  local page = pages.read("docs/building.md")
  for package in pages.read("scripts/setup"):match("<<'ROWS'(.-)\nROWS"):gmatch("\n%l+ +(%S+)") do
    assert(page:find("[` ]" .. package:gsub("%p", "%%%0") .. "[` ]"), package)
  end
end)
