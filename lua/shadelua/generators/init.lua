-- The languages in which a layout can be spelled for a host. docs/host-code.md describes them.
local arguments = require "shadelua.arguments"
local errors = require "shadelua.errors"

---@class shadelua.generators
local generators = {}

---@alias shadelua.Generator fun(layout: shadelua.Layout, options: { name: string }): string

---@type table<string, { run: shadelua.Generator, extension: string }>
local defined = {}

local BUILT_IN = { "c", "json", "lua" }

---@param name string the language, as `--format` names it
---@param run shadelua.Generator
---@param options? { extension?: string } of its files; its name by default
function generators.define(name, run, options)
  arguments.name(name, "a generator's name")
  arguments.expect(run, "function", ("the generator `%s`"):format(name))
  options = arguments.options(options, { extension = "string" }, "generators.define")
  local extension = (options.extension or name):gsub("^%.", "")
  if defined[name] then
    arguments.refuse(("the generator `%s` is already defined"):format(name), "give this one another name")
  elseif not extension:find("^[A-Za-z0-9_+-][A-Za-z0-9_.+-]*$") then
    arguments.refuse(("`%s` cannot end a file's name"):format(extension), 'give an `extension` such as ".rs"')
  end
  defined[name] = { run = run, extension = "." .. extension }
end

---@return string[] sorted
function generators.names()
  return arguments.sorted_keys(defined)
end

---The extension of a language's files, with its dot. It raises an error if there is no such language.
---@param name string
---@return string
function generators.extension(name)
  if not defined[name] then
    local hint = arguments.suggest(name, generators.names(), "formats")
    error(errors.plain("compile", ("there is no format `%s`"):format(tostring(name)), hint))
  end
  return defined[name].extension
end

---@param name string the language
---@param layout shadelua.Layout
---@param options? { name?: string } what the declarations' names begin with; the pipeline's or module's by default
---@return string text
---@return string extension
function generators.generate(name, layout, options)
  local extension = generators.extension(name)
  options = arguments.options(options, { name = "string" }, "generators.generate")
  if type(layout) ~= "table" or type(layout.types) ~= "table" then
    arguments.refuse("`generators.generate` takes a layout, not " .. arguments.describe(layout), "give `result.layout`")
  end
  local title = options.name or layout.pipeline or layout.module or "shaders"
  local text = defined[name].run(require("shadelua.layout.tables").copy(layout), { name = title })
  arguments.expect(text, "string", ("what the generator `%s` returns"):format(name))
  return text, extension
end

-- The built-in generators define themselves as a user's do, so they need this module while it is still loading.
package.loaded["shadelua.generators"] = generators
for _, name in ipairs(BUILT_IN) do
  require("shadelua.generators." .. name)
end

return generators
