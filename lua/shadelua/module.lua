-- A module: parsed once, and checked for each target on first use.
local Compilation = require "shadelua.compilation"
local arguments = require "shadelua.arguments"
local core = require "shadelua.core"
local errors = require "shadelua.errors"
local facade = require "shadelua.facade"
local targets = require "shadelua.targets.registry"

---@class shadelua.Module
---@field foreign? shadelua.Foreign of GLSL or SPIR-V
---@field name string the file's stem (with its stage, if it is foreign), or the name that `parse` was given
---@field path? string if it was read from a file
---@field package workspace? shadelua.core.Workspace of Shade source
---@field package lifted? shadelua.core.Checked of IR text, which is the same for every target
---@field package options (string|number)[] names and values in turn
---@field shared_options? table<string, any> those of a pipeline, which it need not declare
---@field include string[] the folders where `use` looks
---@field data_files string[] those that hooks have read
---@field package syntax_errors? shadelua.Diagnostic[]
---@field package by_target table<shadelua.Target, { [1]: shadelua.core.Checked, [2]: shadelua.Diagnostic[] }>
local Module = { __name = "shadelua.Module" }
Module.__index = Module

Module.wrap, Module.unwrap = facade.define(Module, "module", {
  fields = { "name", "path" },
  methods = { "call", "compile", "dependencies", "ir", "type", "warnings" },
})

---@class shadelua.LoadOptions
---@field name? string of text that is not a file
---@field include? string[] folders where `use` looks
---@field options? table<string, boolean|number|string> values for `#[option]`s, or GLSL's macros
---@field stage? string of GLSL, whatever its file says
---@field source_clip? string the clip space that GLSL or SPIR-V was written for

local LOAD_OPTIONS = { include = "table", options = "table", stage = "string", source_clip = "string" }
local PARSE_OPTIONS = { name = "string", include = "table", options = "table" }
local READ_IR_OPTIONS = { name = "string" }
local IR_OPTIONS = { entry = "string" }
local COMPILE_OPTIONS = {
  entry = "string",
  optimize = "boolean",
  validate = "boolean",
  debug = "boolean",
  strip = "boolean",
  clamp_indices = "boolean",
}

local NONE = {}

---Searched after each module's own folders: those that `shadelua run` is given.
---@type string[]
Module.common_include = NONE

---@param include? string[]
---@return string[] copy with the common ones added
local function include_folders(include)
  if include and not arguments.is_list(include) then
    arguments.refuse("`include` must be a list of folders")
  end
  local folders = {}
  for index, folder in ipairs(include or NONE) do
    folders[index] = arguments.name(folder, "a folder of `include`")
  end
  return table.move(Module.common_include, 1, #Module.common_include, #folders + 1, folders)
end

---A float stays one, so that the core spells it exactly; but a whole one may also set an integer.
---@param name string
---@param value any
---@return string|number
local function option_value(name, value)
  if math.type(value) == "float" then
    local integer = math.tointeger(value)
    return integer and (integer ~= 0 or 1 / value > 0) and tostring(integer) or value
  elseif type(value) == "number" or type(value) == "boolean" then
    return tostring(value)
  elseif type(value) ~= "string" or value:find("\0", 1, true) then
    local message = "the option `%s` must be a boolean, a number or an enum member's name, not %s"
    arguments.refuse(message:format(name, arguments.describe(value)))
  end
  return value
end

---@param values? table<string, any>
---@return (string|number)[]
local function option_list(values)
  if not values then
    return NONE
  end
  for name in pairs(values) do
    arguments.name(name, "a key of `options`")
  end
  local list = {}
  for index, name in ipairs(arguments.sorted_keys(values)) do
    list[2 * index - 1], list[2 * index] = name, option_value(name, values[name])
  end
  return list
end

---@param text any
---@param what string
local function check_text(text, what)
  arguments.expect(text, "string", what)
  if #text > core.source_limit then
    error(errors.plain("io", ("%s is larger than %d MB"):format(what, core.source_limit >> 20)))
  end
end

---@param text string
---@param name string
---@param path? string
---@param options shadelua.LoadOptions
---@return shadelua.Module
local function from_source(text, name, path, options)
  local values, include = option_list(options.options), include_folders(options.include)
  local workspace, syntax_errors = core.parse(text, path or name .. ".shade", not path and name or nil, include)
  return setmetatable({
    name = name,
    path = path,
    workspace = workspace,
    options = values,
    include = include,
    data_files = {},
    syntax_errors = syntax_errors,
    by_target = {},
  }, Module)
end

---@param text string
---@param name string
---@param path? string
---@return shadelua.Module
local function from_ir(text, name, path)
  local lifted, diagnostics = core.read_ir(text, path or name .. ".ir")
  if not lifted then
    errors.raise(diagnostics)
  end
  local module = { name = name, path = path, lifted = lifted, options = NONE, data_files = NONE, by_target = {} }
  return setmetatable(module, Module)
end

local SPIRV_MAGIC = { ["\3\2\35\7"] = true, ["\7\35\2\3"] = true }

---A file whose name does not give its format is foreign if it is given a stage, or looks it.
---@param bytes string
---@param path string
---@param options shadelua.LoadOptions
---@return shadelua.Module?
local function from_foreign(bytes, path, options)
  local format, _, _, name = require("shadelua.foreign.paths").classify(path)
  local looks_like_glsl = options.stage or bytes:find("#[ \t]*version[ \t]+%d") or bytes:find("#[ \t]*pragma%s")
  format = SPIRV_MAGIC[bytes:sub(1, 4)] and "spirv" or format or looks_like_glsl and "glsl" or nil
  if not format then
    return nil
  end
  for key in pairs(options.options or NONE) do
    arguments.name(key, "a key of `options`")
  end
  local foreign = require("shadelua.foreign").new(format, path, bytes, {
    include = include_folders(options.include),
    options = options.options,
    stage = options.stage,
    source_clip = options.source_clip,
  })
  return Module.of_foreign(name, foreign)
end

---@param name string
---@param foreign shadelua.Foreign
---@return shadelua.Module
function Module.of_foreign(name, foreign)
  local module = { name = name, path = foreign.path, foreign = foreign, options = NONE, data_files = NONE }
  module.by_target = {}
  return setmetatable(module, Module)
end

---Unlike `shade.load`, this leaves a source's syntax errors to be reported with all its others.
---@param path string
---@param options? shadelua.LoadOptions
---@return shadelua.Module
function Module.load(path, options)
  options = arguments.options(options, LOAD_OPTIONS, "shade.load")
  local text, reason = core.read_source(arguments.name(path, "the path given to `shade.load`"))
  if not text then
    error(errors.plain("io", ("cannot read `%s`: %s"):format(path, reason)))
  end
  local file = path:match("[^/]*$")
  local name, extension = file:match("^(.+)%.([^.]*)$")
  if not file:find(".%.[Ii][Rr]$") then
    return extension ~= "shade" and from_foreign(text, path, options) or from_source(text, name or file, path, options)
  end
  local option = option_list(options.options)[1]
  if option then
    arguments.refuse(("no module declares the option `%s`"):format(option), "options are fixed once a module is IR")
  end
  return from_ir(text, name, path)
end

---@param text string
---@param options? shadelua.LoadOptions
---@return shadelua.Module
function Module.parse(text, options)
  options = arguments.options(options, PARSE_OPTIONS, "shade.parse")
  check_text(text, "the text given to `shade.parse`")
  local name = options.name or "main"
  name = arguments.name(name:sub(-6) == ".shade" and name:sub(1, -7) or name, "a module's name")
  return from_source(text, name, nil, options)
end

---@param text string
---@param options? { name?: string }
---@return shadelua.Module
function Module.read_ir(text, options)
  options = arguments.options(options, READ_IR_OPTIONS, "shade.read_ir")
  check_text(text, "the text given to `shade.read_ir`")
  return from_ir(text, arguments.name(options.name or "main", "a module's name"))
end

---@return shadelua.Module self
function Module:refuse_syntax_errors()
  if self.syntax_errors then
    errors.raise(self.syntax_errors)
  elseif self.foreign then
    self.foreign:unit()
  end
  return self
end

---What the checker needs to know of a target, for one run.
---@param target shadelua.Target
---@return shadelua.core.Request
function Module:request(target)
  local facts, run_hook = targets.facts(target), nil
  return {
    name = target.name,
    family = target.family,
    allowed = facts.allowed,
    ask = facts.ask,
    options = self.options,
    shares_options = self.shared_options ~= nil,
    run_hook = function(call)
      run_hook = run_hook or require("shadelua.comptime.runner").new(self, target)
      return run_hook(call)
    end,
  }
end

---@param self shadelua.Module
---@param target shadelua.Target
---@return shadelua.core.Checked?
---@return shadelua.Diagnostic[]
local function check(self, target)
  if self.workspace then
    return core.check(self.workspace, self:request(target))
  end
  local lifted, warnings = self.lifted --[[@as shadelua.core.Checked]], NONE
  if self.foreign then
    lifted, warnings = self.foreign:lift()
  end
  local diagnostics = core.check_instructions(lifted, self:request(target))
  table.move(warnings, 1, #warnings, #diagnostics + 1, diagnostics)
  return not errors.first(diagnostics) and lifted or nil, diagnostics
end

---The module's IR for a target. Raises its errors.
---@param target shadelua.Target
---@return shadelua.core.Checked
---@return shadelua.Diagnostic[] warnings not to be changed
function Module:checked(target)
  local known = self.by_target[target]
  if not known then
    local checked, diagnostics = check(self, target)
    if not checked then
      errors.raise(diagnostics)
    end
    known = { checked, diagnostics }
    self.by_target[target] = known
  end
  return known[1], known[2]
end

---Puts a question to the checker, and raises its errors. It cannot go on from one, so it then starts afresh.
---@param target shadelua.Target
---@param ask fun(checked: shadelua.core.Checked, request: shadelua.core.Request, ...: any): any, any
---@param ... any
---@return shadelua.core.Checked
---@return any answer
---@return any detail
function Module:inquire(target, ask, ...)
  local checked = self:checked(target)
  local ok, answer, detail = pcall(ask, checked, self:request(target), ...)
  if ok and answer then
    return checked, answer, detail
  end
  self.by_target[target] = nil
  if ok then
    errors.raise(detail)
  end
  error(answer, 0)
end

---Runs a function on the CPU.
---@param callee string|shadelua.CallOptions its name, or a table that holds the name first
---@param ... any
---@return any
function Module:call(callee, ...)
  return require("shadelua.cpu").call_method(self, callee, ...)
end

---@param target? string|shadelua.Target `vulkan` by default
---@param options? shadelua.CompileOptions
---@return shadelua.Result
function Module:compile(target, options)
  options = arguments.options(options, COMPILE_OPTIONS, "module:compile")
  return Compilation.new(self, targets.resolve(target or "vulkan"), options):run()
end

---The IR before the target's passes, as text.
---@param target? string|shadelua.Target `cpu` by default
---@param options? { entry?: string }
---@return string
function Module:ir(target, options)
  options = arguments.options(options, IR_OPTIONS, "module:ir")
  return Compilation.new(self, targets.resolve(target or "cpu"), options):ir()
end

---@param target? string|shadelua.Target `cpu` by default
---@return shadelua.Diagnostic[] warnings that checking gave
function Module:warnings(target)
  local _, warnings = self:checked(targets.resolve(target or "cpu"))
  return table.move(warnings, 1, #warnings, 1, {})
end

-- By their text. The checker keeps each question for as long as the module lives, so none is put twice.
---@type table<shadelua.core.Checked, table<string, shadelua.Type>>
local types_of = setmetatable({}, { __mode = "k" })

---@param text string as the module would spell it: `Body`, `[4]lib.Ray`, `[]f32`
---@param target? string|shadelua.Target `cpu` by default
---@return shadelua.Type
function Module:type(text, target)
  check_text(arguments.name(text, "a type's name"), "a type's name")
  target = targets.resolve(target or "cpu")
  local checked = self:checked(target)
  local known = types_of[checked] or {}
  if not known[text] then
    local _, types, key = self:inquire(target, core.describe_type, text)
    if self.foreign then
      require("shadelua.foreign.interface").complete_types(types, self.foreign)
    end
    types_of[checked], known[text] = known, require("shadelua.type").new(types, key)
  end
  return known[text]
end

---Its own file, then the modules and data that checking has read for any target so far.
---@return string[]
function Module:dependencies()
  local paths = self.workspace and core.imports(self.workspace)
    or self.foreign and self.foreign:dependencies()
    or {}
  if self.path then
    table.insert(paths, 1, self.path)
  end
  return table.move(self.data_files, 1, #self.data_files, #paths + 1, paths)
end

return Module
