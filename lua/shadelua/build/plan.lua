-- Turns a recipe into steps.
local contents = require "shadelua.build.contents"
local environment = require "shadelua.build.environment"
local errors = require "shadelua.errors"
local foreign_paths = require "shadelua.foreign.paths"
local home = require "shadelua.build.home"
local paths = require "shadelua.build.paths"
local permutations = require "shadelua.build.permutations"
local places = require "shadelua.build.places"
local settings = require "shadelua.build.settings"
local sources = require "shadelua.build.sources"
local targets = require "shadelua.targets.registry"

---@class shadelua.build.StepTarget
---@field digest string
---@field name string
---@field files string[] where it and its bases are defined
---@field is_inline boolean the step needs something that the recipe itself defines

---A compile has a `target` and a `permutation`, and a rule has `outputs`.
---@class shadelua.build.Step
---@field name string its first output; it ends in `.*` if only compiling tells what the files are called
---@field declaration shadelua.build.Declaration
---@field settings shadelua.build.Settings
---@field target? shadelua.build.StepTarget
---@field permutation? shadelua.build.Permutation
---@field source? string unless it is a pipeline or a rule
---@field is_named? boolean the recipe names its source, with no wildcard
---@field folder? string of its outputs
---@field outputs? string[]
---@field needs? shadelua.build.Step[] those that make its declared inputs

---@class shadelua.build.Plan
---@field recipe shadelua.build.Recipe
---@field request shadelua.build.Request
---@field state shadelua.build.State
---@field shadelua string the digest of the command
---@field resolve fun(path: string): string where a path of the recipe leads
---@field trees table<string, true> the output folders, each ending in `/`
---@field steps shadelua.build.Step[] in the recipe's order, with the rules first
---@field by_name table<string, shadelua.build.Step>
---@field generated string[] what the rules make
---@field rule_of table<string, shadelua.build.Step> by each of those
---@field warnings shadelua.Diagnostic[]
---@field private errors shadelua.Diagnostic[]
---@field private last_clash? shadelua.build.Declaration
local Plan = {}
Plan.__index = Plan

local DEFAULT_OUT = "out"
local DEFAULT_TARGETS = { "vulkan" }

---@param given string
---@param place? shadelua.build.Place
---@return string
local function tree_folder(given, place)
  local folder = paths.normal(home.adopt(home.absolute(given)))
  if paths.within(home.absolute(".") .. "/", (home.absolute(folder):gsub("/?$", "/", 1))) then
    local message = ("the output folder `%s` holds the recipe"):format(given)
    local failure = errors.plain("compile", message, "give the outputs a folder of their own")
    error(place and errors.new("compile", { places.give(failure.diagnostics[1], place, "out") }) or failure)
  end
  return folder
end

---The folder of the outputs, the manifest and the state.
---@param recipe shadelua.build.Recipe
---@param request shadelua.build.Request
---@return string
function Plan.out(recipe, request)
  return request.out and tree_folder(request.out)
    or tree_folder(recipe.project.given.out or DEFAULT_OUT, recipe.project.place)
end

---`--out` moves whatever the recipe puts in its own output folder.
---@param recipe shadelua.build.Recipe
---@param out string
---@return fun(path: string): string
local function resolver(recipe, out)
  local own = paths.normal(recipe.project.given.out or DEFAULT_OUT) .. "/"
  return function(path)
    path = paths.normal(paths.is_absolute(path) and home.adopt(path) or path)
    local rest = paths.within(path .. "/", own)
    return rest and paths.normal(out .. "/" .. rest) or path
  end
end

---@param recipe shadelua.build.Recipe
---@param out string
---@return table<string, true> folders that hold outputs, each ending in `/`
function Plan.trees_of(recipe, out)
  local trees = { [out .. "/"] = true, [paths.normal(recipe.project.given.out or DEFAULT_OUT) .. "/"] = true }
  for _, declaration in ipairs(recipe.declarations) do
    if declaration.given.out then
      trees[tree_folder(resolver(recipe, out)(declaration.given.out), declaration.place) .. "/"] = true
    end
  end
  return trees
end

---@param place shadelua.build.Place
---@param message string
---@param hint? string
---@param word? string
---@return shadelua.Diagnostic
function Plan:refuse(place, message, hint, word)
  table.insert(self.errors, places.error(place, message, hint, word))
  return self.errors[#self.errors]
end

---@param path string
---@param step shadelua.build.Step
---@param other shadelua.build.Step
---@return shadelua.Diagnostic
function Plan.clash(path, step, other)
  local message = ("two steps make `%s`"):format(home.show(path))
  local hint = step.source and step.source == other.source and "name the source once, or `exclude` it from a pattern"
  local diagnostic = places.error(step.declaration.place, message, hint or "rename one, or leave it out", step.source)
  local note = other.source and ("the other, from `%s`, is declared here"):format(home.show(other.source))
  diagnostic.notes[1] = places.note(other.declaration.place, note or "the other is declared here", other.source)
  return diagnostic
end

---@param step shadelua.build.Step
function Plan:add(step)
  local other = self.by_name[step.name] or self.rule_of[step.name]
  if other then
    -- One slip in a recipe may make thousands.
    self.errors[#self.errors + 1] = self.last_clash ~= step.declaration and Plan.clash(step.name, step, other) or nil
    self.last_clash = step.declaration
  end
  self.steps[#self.steps + 1], self.by_name[step.name] = step, step
end

---@param declaration shadelua.build.Declaration
function Plan:add_rule(declaration)
  local step = { declaration = declaration, outputs = {} }
  for index, given in ipairs(declaration.given.outputs) do
    local path = self.resolve(given)
    if path == self.state.manifest or paths.within(path .. "/", self.state.folder) or self.trees[path .. "/"] then
      self:refuse(declaration.place, ("`%s` is the build's own"):format(given), "give the output another name", given)
    elseif given:find("[*?]") then
      self:refuse(declaration.place, ("the output `%s` is a pattern"):format(given), "name each file", given)
    elseif self.rule_of[path] then
      table.insert(self.errors, Plan.clash(path, step, self.rule_of[path]))
    end
    step.outputs[index], self.rule_of[path], self.generated[#self.generated + 1] = path, step, path
  end
  step.name = step.outputs[1]
  self.steps[#self.steps + 1], self.by_name[step.name] = step, step
end

---Calls `work`, and keeps a failure that has no place as an error at the declaration.
---@param place shadelua.build.Place
---@param word string
---@param work function
---@param ... any
---@return any result
function Plan:attempt(place, word, work, ...)
  local ok, result = xpcall(work, require("shadelua.cli.user_code").explain, ...)
  if not ok and not (errors.is(result) and result.kind ~= "internal") then
    error(result, 0)
  end
  for _, diagnostic in ipairs(not ok and result.diagnostics or {}) do
    table.insert(self.errors, places.give(diagnostic, place, word))
  end
  return ok and result or nil
end

---@param declaration shadelua.build.Declaration
---@param target shadelua.Target
---@return shadelua.build.StepTarget
function Plan:describe_target(declaration, target)
  local inline = self.recipe.inline
  local described = { name = target.name, files = {}, is_inline = inline.has_checks }
  for _, language in ipairs(declaration.given.host or {}) do
    described.is_inline = described.is_inline or inline.generators[language] == true
  end
  local origin = targets.origin(target.name)
  while origin and not origin.built_in do
    table.insert(described.files, home.adopt(origin.file))
    described.is_inline = described.is_inline or inline.targets[origin.name] == true
    origin = origin.extends and targets.origin(origin.extends)
  end
  return settings.sealed(described)
end

---`-t` takes the place of the project's targets, and narrows a declaration's own.
---@param declaration shadelua.build.Declaration
---@param set string[]
---@return shadelua.Target[]
function Plan:targets_of(declaration, set)
  local own, asked, project = declaration.given.targets, self.request.targets, self.recipe.project
  local is_wanted, found = {}, {}
  for _, name in ipairs(asked or own or project.given.targets or DEFAULT_TARGETS) do
    is_wanted[name] = true
  end
  for _, name in ipairs(own or asked or project.given.targets or DEFAULT_TARGETS) do
    local place = ((own or declaration.given.set) and declaration or project).place
    found[#found + 1] = is_wanted[name] and self:attempt(place, name, environment.target, name, set) or nil
    is_wanted[name] = nil
  end
  return found
end

---One target and permutation of a declaration.
---@class shadelua.build.Variant
---@field target shadelua.build.StepTarget
---@field permutation shadelua.build.Permutation
---@field tree string `out/TARGET/PROFILE/`
---@field ending string of the name of a source's step

---@param declaration shadelua.build.Declaration
---@return shadelua.build.Variant[]
---@return shadelua.build.Settings
function Plan:variants_of(declaration)
  local shared, options = settings.of(self, declaration)
  local all, variants, where = permutations.of(declaration, options), {}, declaration.given.where
  local out = declaration.given.out and self.resolve(declaration.given.out) or self.state.out
  for _, target in ipairs(self:targets_of(declaration, shared.set)) do
    local described = self:describe_target(declaration, target)
    local tree = ("%s/%s/%s/"):format(out, target.name, self.request.profile)
    local extension = target.entry_name and ".*" or require("shadelua.result").with_extension("", target.extension)
    for _, permutation in ipairs(all) do
      if not where or where(permutations.copy(permutation.options), target) then
        local ending = permutation.tag .. extension
        variants[#variants + 1] = { target = described, permutation = permutation, tree = tree, ending = ending }
      end
    end
  end
  return variants, shared
end

---Where a source's outputs go below `obj/`, which they never leave.
---@param source string
---@return string folder
---@return string name the module's
function Plan:mirror(source)
  local own = self.recipe.project.given.out or DEFAULT_OUT
  local generated = self.request.out and self.rule_of[source] and paths.within(source, self.state.out .. "/")
  local folder, file = (generated and paths.normal(own .. "/" .. generated) or source):match("^/?(.-)([^/]*)$")
  local format, _, _, name = foreign_paths.classify(file)
  return (folder:gsub("%f[^/\0]%.%./", "__/")), format and name or file:match("^(.+)%.[^.]*$") or file
end

---@param declaration shadelua.build.Declaration
function Plan:add_shaders(declaration)
  local given = declaration.given
  local variants, shared = self:variants_of(declaration)
  local excluded = sources.globs(self, given.exclude or {})
  local found, is_named = sources.expand(self, declaration, given, self.generated, excluded)
  for _, source in ipairs(found) do
    local folder, name = self:mirror(source)
    for _, variant in ipairs(variants) do
      local obj = variant.tree .. "obj/" .. folder
      self:add {
        name = obj .. name .. variant.ending,
        declaration = declaration,
        settings = shared,
        target = variant.target,
        permutation = variant.permutation,
        source = source,
        is_named = is_named[source],
        folder = obj,
      }
    end
  end
end

---@param declaration shadelua.build.Declaration
function Plan:add_pipeline(declaration)
  local given = declaration.given
  for _, language in ipairs(given.host or {}) do
    self:attempt(declaration.place, language, require("shadelua.generators").extension, language)
  end
  for _, name in ipairs(given.warn or {}) do
    self:attempt(declaration.place, name, require("shadelua.checks.registry").expect_name, name)
  end
  local variants, shared = self:variants_of(declaration)
  for _, variant in ipairs(variants) do
    self:add {
      name = ("%spipelines/%s%s.*"):format(variant.tree, given.name, variant.permutation.tag),
      declaration = declaration,
      settings = shared,
      target = variant.target,
      permutation = variant.permutation,
      folder = variant.tree .. "pipelines/",
    }
  end
end

---Raises the recipe's errors.
---@param recipe shadelua.build.Recipe
---@param request shadelua.build.Request
---@param state shadelua.build.State
---@return shadelua.build.Plan
function Plan.new(recipe, request, state)
  local self = setmetatable({ recipe = recipe, request = request, state = state }, Plan)
  self.shadelua, self.resolve = contents.of_shadelua(), resolver(recipe, state.out)
  self.trees = Plan.trees_of(recipe, state.out)
  self.steps, self.by_name, self.generated, self.rule_of, self.warnings, self.errors = {}, {}, {}, {}, {}, {}
  for _, declaration in ipairs(recipe.declarations) do
    if declaration.call == "rule" then
      self:add_rule(declaration)
    end
  end
  for _, declaration in ipairs(recipe.declarations) do
    if declaration.call == "shaders" then
      self:add_shaders(declaration)
    elseif declaration.call == "pipeline" then
      self:add_pipeline(declaration)
    end
  end
  if self.errors[1] then
    error(errors.new("compile", self.errors))
  end
  return self
end

return Plan
