-- Runs the code blocks of one page, in order and in one folder.
local case = require "tests.language.case"
local driver = require "tests.support.driver"
local lfs = require "lfs"
local luassert = require "luassert"
local pages = require "tests.docs.pages"
local repl = require "tests.repl.helpers"
local shade = require "shadelua"
local support = require "tests.support"

local examples = {}

local BUILD = support.executable:match("^(.*)/")
local ENVIRONMENT = { PATH = BUILD .. ":" .. os.getenv("PATH"), LC_ALL = "C", SHADELUA_VALIDATE = "1" }

-- A line of `...` stands for any lines, and a tab may be shown as two spaces.
local function assert_shows(shown, printed)
  shown, printed = shown:gsub("\t", "  "), printed:gsub("\t", "  ")
  local pattern = shown:gsub("%p", "%%%0"):gsub("%f[^\n%z]%%%.%%%.%%%.\n", ".-")
  if not printed:find("^" .. pattern .. "$") then luassert.equal(shown, printed) end
end

local function run_commands(page, text)
  assert(text:find("^%$ "), "a transcript starts with a prompt")
  for entry in text:gsub("%f[^\n%z]%$ ", "\0"):gmatch("%Z+") do
    local command, shown = entry:match("^(.-)\n(.*)")
    local options = { cwd = page.folder.path, env = ENVIRONMENT }
    local done = support.execute({ "sh", "-c", "exec 2>&1; " .. command }, options)
    assert_shows(shown, done.stdout)
    luassert.equal(shown:find(": error: ", 1, true) and 1 or 0, done.status, command)
  end
end

local function run_repl(page, text)
  local input, output = {}, {}
  for line in text:gmatch("[^\n]*\n") do
    local typed = line:match("^%l+> (.*)") or line:match("^%.%.%.%.+ (.*)")
    table.insert(typed and input or output, typed or line)
  end
  assert_shows(table.concat(output), repl.pipe(table.concat(input), page.folder))
end

local LANGUAGES = {}

function LANGUAGES.console(page, block)
  (block.text:find("^shade> ") and run_repl or run_commands)(page, block.text)
end

function LANGUAGES.lua(page, block, following)
  local shown = {}
  for line in block.text:gmatch("%-%-> ([^\n]*\n)") do
    shown[#shown + 1] = line
  end
  if following and following.language == "text" and not following.mark then
    shown, following.is_compared = { following.text }, true
  end
  assert(shown[1], "this script shows nothing that it prints")
  local done = page.folder:shadelua({ "run", "-" }, { stdin = block.text, env = ENVIRONMENT })
  luassert.same({ 0, "", table.concat(shown) }, { done.status, done.stderr, (done.stdout:gsub("\t", " ")) })
end

-- A line whose comment starts with "error:" is a fault, and the words in backquotes after it are in the message.
function LANGUAGES.shade(page, block)
  local source = block.text:gsub("// error:([^\n]*)", function(comment)
    return "//~ " .. (comment .. "`"):gsub("[^`]*`([^`]*)`?", "%1 ")
  end)
  case.check(source .. table.concat(page.imports))
end

function LANGUAGES.lisp(_, block)
  luassert.is_true(#shade.read_ir(block.text):compile("vulkan").code > 0)
end

local MARKS = {}

function MARKS.fragment(_, block)
  for path in block.text:gmatch("%f[%w/]%l+/[%w_/.]+") do
    assert(not path:find("^scripts/") and not path:find("^tests/") or lfs.attributes(support.root .. "/" .. path), path)
  end
end

function MARKS.output(page, block)
  assert_shows(block.text, page.folder:read(block.file))
end

function MARKS.excerpt(page, block)
  support.assert_contains(page.folder:read(block.file), block.text)
end

local function write_file(page, block)
  local stem = block.file:match("([^/.]*)[^/]*$")
  local is_used = stem == "Shadefile"
  for _, other in ipairs(page.blocks) do
    is_used = is_used or other ~= block and other.text:find(stem, 1, true)
  end
  assert(is_used, "no other block uses " .. block.file)
  page.folder:write(block.file, block.text)
  if block.language == "shade" then table.insert(page.imports, ("//! %s\n%s"):format(block.file, block.text)) end
end

local function refuse()
  error("this block is neither run nor marked as a fragment; docs/building.md lists the forms", 0)
end

-- Gives the page's blocks, and a function that runs the one at an index. It must be called for each in turn.
function examples.open(markdown)
  local page = { blocks = pages.split(markdown), imports = {}, folder = support.folder() }
  assert(lfs.link(BUILD, page.folder:file("build"), true))
  support.execute { "cp", "-r", support.root .. "/examples", page.folder.path }
  return page.blocks, function(index)
    local block = page.blocks[index]
    if block.text:find("shadelua.gpu", 1, true) or block.text:find("shadelua render", 1, true) then driver.device() end
    local run = block.mark and (MARKS[block.mark] or refuse) or block.file and write_file or LANGUAGES[block.language]
    if not block.is_compared then (run or refuse)(page, block, page.blocks[index + 1]) end
  end
end

return examples
