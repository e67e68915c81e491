-- `:doc`: the user's declarations, the std modules, and whatever the manual knows.
local Module = require "shadelua.module"
local arguments = require "shadelua.arguments"
local core = require "shadelua.core"
local excerpt = require "shadelua.diagnostics.excerpt"
local items = require "shadelua.repl.items"
local manual = require "shadelua.repl.manual"
local scope = require "shadelua.repl.scope"
local try = require "shadelua.repl.try"

local doc = {}

local WIDEST_TEXT = 100
local WIDEST_VALUE = 200 -- a declaration that is longer is shown without its value

---A declaration without its comments, and a function without its body.
---@param item shadelua.repl.Item
---@return string
local function signature_of(item)
  local whole = items.piece(item, 1).text
  local is_long = #whole > WIDEST_VALUE and (item.keyword == "val" or item.keyword == "var")
  local cut = items.find_outer(item.code, { ["{"] = item.keyword == "fun", ["="] = is_long })
  return cut and items.piece(item, 1, cut - 1).text or whole
end

---@param names shadelua.core.ScopeName[]
---@param module string
---@return string[] signatures of its public declarations
local function members_of(names, module)
  local signatures = {}
  for _, name in ipairs(names) do
    if name.name:sub(1, #module + 1) == module .. "." then
      signatures[#signatures + 1] = signature_of(scope.declaration(name))
    end
  end
  return signatures
end

---@param names shadelua.core.ScopeName[]
---@param wanted string
---@return shadelua.repl.Page?
local function declaration_page(names, wanted)
  for _, name in ipairs(names) do
    if name.name == wanted then
      local item = scope.declaration(name)
      local code = table.concat({ signature_of(item), table.unpack(members_of(names, wanted)) }, "\n")
      return { code = code, text = { table.concat(item.doc, "\n") }, is_declaration = true }
    end
  end
end

---@return shadelua.core.ScopeName[]
local function std_names()
  return scope.names(Module.parse("use std.gpu;\nuse std.math;"))
end

---@param wanted string `math`, `math.PI` or `PI`
---@return shadelua.repl.Page?
local function std_page(wanted)
  local names = std_names()
  for _, prefix in ipairs { "", "gpu.", "math." } do
    local page = declaration_page(names, prefix .. wanted)
    if page then
      local module, member = (prefix .. wanted):match("^(%w+)%.(.*)$")
      page.text[2] = module and ("Import it with `use std.%s.{%s};`."):format(module, member)
      return page
    end
  end
end

---@param name string
---@return shadelua.repl.Page?
local function hook_page(name)
  for _, hook in ipairs(require("shadelua.comptime").names()) do
    if name == "$" .. hook then
      return { code = name .. "(...)", text = { "A hook that your Lua has defined." } }
    end
  end
end

---A declaration hides a built-in. A hook, a decorator or a built-in variable may be named without its marks.
---@param session shadelua.repl.Session
---@param name string
---@return shadelua.repl.Page?
function doc.find(session, name)
  local pages = manual.pages()
  return declaration_page(scope.names(session:module()), name)
    or pages[name:match("^#%[[%w_]+") or name]
    or manual.number_type(name)
    or std_page((name:gsub("^std%.", "")))
    or pages["$" .. name]
    or pages["#[" .. name]
    or pages['"' .. name .. '"']
    or hook_page(name)
end

---@param session shadelua.repl.Session
---@return string[] names that have a page
function doc.names(session)
  local names = arguments.sorted_keys(manual.pages())
  for _, list in ipairs { scope.names(session:module()), std_names() } do
    for _, name in ipairs(list) do
      names[#names + 1] = name.name
    end
  end
  return names
end

---@param console shadelua.repl.Console
---@param paragraph string
local function print_wrapped(console, paragraph)
  local width, line = math.min(WIDEST_TEXT, (console:size())), " "
  for word in paragraph:gmatch("%S+") do
    if #line + #word >= width and line ~= " " then
      console:print(line)
      line = " "
    end
    line = line .. " " .. excerpt.harmless(word)
  end
  console:print(line)
end

---@param repl shadelua.repl.Repl
---@param call shadelua.repl.Call
function doc.doc(repl, call)
  local session, name = repl:session(), call[1]:gsub("%(.*", "")
  if name:find("^:") then
    return require("shadelua.repl.commands").describe(repl, name:sub(2))
  end
  local page = doc.find(session, name)
  if not page then
    local failure = try(session.evaluate, session, call, { check_only = true })
    local habit = failure and (failure.diagnostics[1].hint or ""):match("^in Shade.*")
    local nearest = core.nearest(name, doc.names(session))
    local hint = habit or nearest and ("did you mean `%s`?"):format(nearest) or "Tab after `:doc` lists the names"
    arguments.refuse(("nothing is known of `%s`"):format(name), hint)
    return
  end
  repl.console:print(repl.console:highlight(page.code))
  for _, paragraph in ipairs(page.text) do
    if paragraph:find("%S") then
      print_wrapped(repl.console, paragraph)
    end
  end
end

return doc
