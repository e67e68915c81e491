-- What a `Shadefile.lua` calls. docs/build.md describes it.
local arguments = require "shadelua.arguments"
local contents = require "shadelua.build.contents"
local fields = require "shadelua.build.fields"
local home = require "shadelua.build.home"
local recipe = require "shadelua.build.recipe"
local trace = require "shadelua.build.trace"

---@class shadelua.build
---@field profile string the name of the one being built
local build = {}

---@param path any
---@param call string
---@return string
local function expect_path(path, call)
  if not fields.is_text(path) then
    local message = ("`build.%s` takes a path, not %s"):format(call, arguments.describe(path))
    recipe.refuse(message, ('write `build.%s "PATH"`'):format(call))
  end
  return path
end

---Sets the fields that every `shaders` and `pipeline` starts from.
---@param definition table
function build.project(definition)
  recipe.declare("project", definition)
end

---Runs a file of targets, hooks and checks, here and on every worker.
---@param path string
function build.load(path)
  recipe.load(expect_path(path, "load"))
end

---Compiles each file that matches, for each target and permutation.
---@param definition table
function build.shaders(definition)
  recipe.declare("shaders", definition)
end

---Checks and compiles stages together, for each target and permutation.
---@param definition table
---@return table pipeline to give as another's `layout`
function build.pipeline(definition)
  local token = setmetatable({}, { __name = "shadelua.build.Pipeline" })
  fields.pipelines[token] = recipe.declare("pipeline", definition)
  return token
end

---Makes files with a function.
---@param definition { inputs?: string[], outputs: string[], run: fun(ctx: shadelua.build.RuleContext) }
function build.rule(definition)
  recipe.declare("rule", definition)
end

---A path from the recipe's folder, as `io.open` needs it.
---@param path string
---@return string
function build.path(path)
  return home.locate(expect_path(path, "path"))
end

local MEMBERS = arguments.sorted_keys(build)

return setmetatable(build, {
  __index = function(_, name)
    if name == "profile" then
      trace.note(contents.PROFILE)
      return contents.profile
    end
    local hint = arguments.suggest(name, { "profile", table.unpack(MEMBERS) }, "members")
    recipe.refuse(("`shadelua.build` has no `%s`"):format(tostring(name)), hint)
  end,
})
