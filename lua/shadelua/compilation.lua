-- One call of `module:compile`: selects entry points, places resources, has the target make each file, runs the checks.
local Program = require "shadelua.program"
local Result = require "shadelua.result"
local answers = require "shadelua.targets.answers"
local arguments = require "shadelua.arguments"
local checks = require "shadelua.checks.registry"
local core = require "shadelua.core"
local errors = require "shadelua.errors"
local slots = require "shadelua.targets.slots"
local targets = require "shadelua.targets.registry"

---@class shadelua.CompileOptions
---@field entry? string keep only this entry point
---@field optimize? boolean
---@field validate? boolean true by default
---@field debug? boolean
---@field strip? boolean
---@field clamp_indices? boolean run the pass `clamp-indices` too

---@class shadelua.Compilation
---@field name string the module's
---@field target shadelua.Target
---@field options shadelua.CompileOptions
---@field checked shadelua.core.Checked
---@field entry? integer the chosen entry point's index
---@field entries? integer[] those of several, in order
---@field whole? shadelua.PipelineCompilation of which it is a part
---@field numbers? shadelua.Numbers what the pipeline has changed
---@field selected shadelua.core.Program what `describe` leaves for `emit`
---@field diagnostics shadelua.Diagnostic[]
---@field tables shadelua.Interface brief until someone needs it whole
---@field is_brief boolean
---@field is_truncated? boolean
---@field foreign? shadelua.Foreign
---@field write_spirv? fun(self: any, program: shadelua.Program, target: shadelua.Target): string around the IR
---@field is_checking boolean the checks have started and not returned
local Compilation = {}
Compilation.__index = Compilation

local MOST_DIAGNOSTICS = 100 -- of each severity

checks.load_basic()

---@param module shadelua.Module
---@param names string[]
---@param name string
---@return integer
local function find_entry(module, names, name)
  for index, candidate in ipairs(names) do
    if candidate == name then
      return index
    end
  end
  local message = ("`%s` has no entry point `%s`"):format(module.path or module.name, name)
  local nearest = core.nearest(name, names)
  local hint = names[1] and "its entry points are " .. arguments.list(names) or "it is a library module, with no stage"
  error(errors.plain("compile", message, nearest and ("did you mean `%s`? %s"):format(nearest, hint) or hint))
end

---@param module shadelua.Module
---@param target shadelua.Target
---@param options shadelua.CompileOptions
---@param entry_names string[]? needed if the options choose one
---@param warnings shadelua.Diagnostic[]
---@return any compilation as yet with no `checked`
function Compilation.start(module, target, options, entry_names, warnings)
  return setmetatable({
    name = module.name,
    target = target,
    options = {
      entry = options.entry,
      optimize = options.optimize or false,
      validate = options.validate ~= false,
      debug = options.debug or false,
      strip = options.strip or false,
      clamp_indices = options.clamp_indices,
    },
    checked = false,
    entry = options.entry and find_entry(module, entry_names or {}, options.entry),
    diagnostics = table.move(warnings, 1, #warnings, 1, {}),
    selected = false,
    tables = false,
    is_checking = false,
    is_brief = target.slot == slots.default and checks.are_brief(),
  }, Compilation)
end

---@param module shadelua.Module
---@param target shadelua.Target
---@param options shadelua.CompileOptions
---@return shadelua.Compilation
function Compilation.new(module, target, options)
  if module.foreign then
    return require("shadelua.foreign.compilation").new(module, target, options)
  end
  local checked, warnings = module:checked(target)
  local self = Compilation.start(module, target, options, options.entry and core.entry_names(checked), warnings)
  self.checked = checked
  return self
end

---@return string[] names of all the module's entry points, chosen or not
function Compilation:entry_names()
  return core.entry_names(self.checked)
end

---@param list shadelua.Diagnostic[]
---@param new shadelua.Diagnostic
---@return boolean is_repeat
---@return integer count of those as severe
local function compare(list, new)
  local count = 0
  for _, old in ipairs(list) do
    if old.message == new.message and old.file == new.file and old.line == new.line and old.column == new.column then
      return true, count
    end
    count = count + (old.severity == new.severity and 1 or 0)
  end
  return false, count
end

---Leaves out repeats, since each stage's file reports what the stages share.
---@param diagnostics shadelua.Diagnostic[]
function Compilation:add(diagnostics)
  local list = self.diagnostics
  for _, diagnostic in ipairs(diagnostics) do
    local is_repeat, count = compare(list, diagnostic)
    if not is_repeat and count < MOST_DIAGNOSTICS then
      list[#list + 1] = diagnostic
    elseif not is_repeat then
      self.is_truncated = true
    end
  end
  self.is_truncated = self.is_truncated or rawget(diagnostics, "truncated")
end

---@param self shadelua.Compilation
local function raise(self)
  rawset(self.diagnostics, "truncated", self.is_truncated)
  errors.raise(self.diagnostics)
end

function Compilation:raise_errors()
  if self.diagnostics[1] and errors.first(self.diagnostics) then
    raise(self)
  end
end

---@param handle shadelua.core.Program a selection that no pass has touched
function Compilation:fit_to_pipeline(handle)
  local numbers = self.numbers
  if numbers then
    core.renumber(handle, numbers.bindings, numbers.outputs, numbers.inputs)
    core.unlist_inputs(handle, numbers.dropped)
  end
end

---A new copy of the IR, which no pass has touched.
---@param entry? integer
---@return shadelua.core.Program
function Compilation:select(entry)
  local target = self.target
  local handle, diagnostics
  if self.entries and not entry then
    handle, diagnostics = core.select(self.checked, target.name, target.family, table.unpack(self.entries))
  else
    handle, diagnostics = core.select(self.checked, target.name, target.family, entry)
  end
  if not handle then
    self:add(diagnostics)
    raise(self)
  end
  self:fit_to_pipeline(handle --[[@as shadelua.core.Program]])
  return handle --[[@as shadelua.core.Program]]
end

---@return string
function Compilation:ir()
  local handle = self:select(self.entry)
  local text = core.print_ir(handle)
  core.free_program(handle)
  return text
end

---@param self shadelua.Compilation
---@param handle shadelua.core.Program
---@return shadelua.Interface
local function describe_whole(self, handle)
  local tables = core.interface(handle, self.whole and "pipeline" or "whole")
  for _, entry in ipairs(tables.entries) do
    entry.emitted_name = self.target.entry_name or entry.name
  end
  for _, binding in ipairs(tables.bindings) do
    binding.emitted_name = binding.name
  end
  return tables
end

---The interface with its types and places.
---@return shadelua.Interface
function Compilation:interface()
  if self.is_brief then
    local handle = self:select(self.entry)
    local tables = describe_whole(self, handle)
    core.free_program(handle)
    for index, binding in ipairs(tables.bindings) do
      binding.slot = self.tables.bindings[index].slot
    end
    self.tables, self.is_brief = tables, false
  end
  return self.tables
end

---The rows of all the files that will run together, which is more than its own in a pipeline.
---@return shadelua.Binding[]
function Compilation:bindings()
  return self.whole and self.whole:bindings() or self:interface().bindings
end

---Runs the checks, and raises if they or anything before them found an error.
function Compilation:conclude()
  if self.whole then
    return self.whole:conclude()
  end
  self.is_checking = true
  local found = checks.run(self.tables, self.target, self.is_brief)
  if found and self.is_brief then
    found = checks.run(self:interface(), self.target, false)
  end
  self.is_checking = false
  if found then
    self:add(found)
  end
  self:raise_errors()
end

---@param self shadelua.Compilation
---@param handle shadelua.core.Program|false the selection, if one has been made
---@return shadelua.Program[]
local function split_into_programs(self, handle)
  local entries = self.tables.entries
  if #entries <= 1 or not self.target.entry_name then
    return { Program.new(self, self.entry, entries, handle or nil) }
  elseif handle then
    core.free_program(handle)
  end
  local programs = {}
  for index, entry in ipairs(entries) do
    programs[index] = Program.new(self, self.entries and self.entries[index] or index, { entry })
  end
  return programs
end

---A Lua error in a built-in target is our bug. One in a user's passes through, with its stack.
---@param self shadelua.Compilation
---@param program shadelua.Program
---@return any code
local function compile(self, program)
  local target = self.target
  if not targets.facts(target).is_built_in then
    return target:compile(program.facade)
  end
  local ok, code = pcall(target.compile, target, program.facade)
  if ok then
    return code
  elseif errors.is(code) then
    error(code)
  elseif self.is_checking then
    arguments.refuse("a check failed: " .. tostring(code))
  end
  errors.internal(tostring(code), self:ir())
end

---Sets `tables`, as yet with no slots.
function Compilation:describe()
  self.selected = self:select(self.entry)
  self.tables = self.is_brief and core.interface(self.selected, "brief") or describe_whole(self, self.selected)
end

---Has the target make each file, once the bindings have their slots.
---@return shadelua.Program[]
function Compilation:emit()
  local programs = split_into_programs(self, self.selected)
  for _, program in ipairs(programs) do
    local code = compile(self, program)
    if code ~= nil and type(code) ~= "string" then
      answers.refuse(self.target, "compile", code, "a string, or nil for no file")
    end
    program.code = code
    program:release()
  end
  return programs
end

---@return shadelua.Result
function Compilation:run()
  self:describe()
  slots.assign(self.target, self.tables.bindings)
  local programs = self:emit()
  self:conclude()
  return Result.new(self, programs)
end

return Compilation
