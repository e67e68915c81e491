-- What a target's `compile` is given: the part of a module that goes into one file, lowered by the target's passes.
local arguments = require "shadelua.arguments"
local core = require "shadelua.core"
local errors = require "shadelua.errors"
local facade = require "shadelua.facade"
local members = require "shadelua.targets.members"
local targets = require "shadelua.targets.registry"

---@class shadelua.Program
---@field name string the module's
---@field target shadelua.Target
---@field options shadelua.CompileOptions
---@field entries { name: string, stage: string }[] none for a library module
---@field facade shadelua.Program what the target is given
---@field code? string what `compile` gave
---@field file_name? string given by a pipeline
---@field usage? shadelua.core.Usage what the SPIR-V writer found
---@field compilation shadelua.Compilation
---@field package entry? integer
---@field package held? shadelua.core.Program
---@field package more_passes? integer
---@field package done integer the passes that have run on `held`
local Program = { __name = "shadelua.Program" }
Program.__index = Program

Program.wrap, Program.unwrap = facade.define(Program, "program", {
  fields = { "name", "target", "options", "entries" },
  methods = {
    "add_binding",
    "bindings",
    "describe",
    "fail",
    "interface",
    "ir",
    "lower",
    "pipeline_entries",
    "report",
    "sources",
    "tables",
  },
})

---@param compilation shadelua.Compilation
---@param entry? integer its only entry point's index in the module
---@param entries shadelua.Entry[]
---@param selected? shadelua.core.Program a copy that it may keep
---@return shadelua.Program
function Program.new(compilation, entry, entries, selected)
  local self = setmetatable({
    name = compilation.name,
    target = compilation.target,
    options = compilation.options,
    entries = entries,
    compilation = compilation,
    entry = entry,
    held = selected,
    more_passes = compilation.options.clamp_indices and targets.pass_set { "clamp-indices" } or nil,
    done = 0,
    code = nil,
    usage = nil,
  }, Program)
  self.facade = Program.wrap(self)
  return self
end

---@return integer? index of its only entry point in the module; nothing if it has them all
function Program:entry_index()
  return self.entry
end

---Raises these diagnostics, with all that were reported before and all that the checks find.
---@param diagnostics shadelua.Diagnostic[] at least one is an error
function Program:raise(diagnostics)
  self.compilation:add(diagnostics)
  self.compilation:conclude()
end

---The set of passes that the target has asked for.
---@return integer
function Program:passes()
  return targets.facts(self.target).passes | (self.more_passes or 0)
end

---The core's object, lowered.
---@param more? integer passes to run besides the target's
---@return shadelua.core.Program
function Program:handle(more)
  local handle, passes = self.held or self.compilation:select(self.entry), self:passes() | (more or 0)
  self.held = handle
  if passes & ~self.done ~= 0 then
    local faults, pass = core.lower(handle, passes, targets.facts(self.target).pass_options)
    if faults and pass then
      errors.internal(("the pass `%s` left invalid IR: %s"):format(pass, faults[1].message), core.print_ir(handle))
    elseif faults then
      self:raise(faults)
    end
    self.done = self.done | passes
  end
  return handle
end

---Runs more passes than the target's `passes`.
---@param names string[]
function Program:lower(names)
  members.check(self.target.name, "passes", names, self.target.fields)
  self.more_passes = (self.more_passes or 0) | targets.pass_set(names)
  self:handle()
end

---Frees the lowered IR. It is made again if it is asked for.
function Program:release()
  if self.held then
    core.free_program(self.held)
    self.held, self.done = nil, 0
  end
end

---The lowered IR, as text.
---@return string
function Program:ir()
  return core.print_ir(self:handle())
end

---@param self shadelua.Program
---@return shadelua.core.Program
local function printable_handle(self)
  local handle = self:handle()
  local failure = core.weigh(handle)
  if failure then
    self:raise(failure)
  end
  return handle
end

---The lowered module as plain tables. docs/printer.md describes them.
---@return shadelua.ir.Module
function Program:tables()
  return core.tables(printable_handle(self))
end

---As `tables`, but a function's `body` is made when it is first read, and again after it has been set to nil. A
---printer that drops each body in turn needs a fraction of the memory, which then stays in the processor's cache.
---@return shadelua.ir.Module
---@return table<shadelua.ir.Function, true> has_body
function Program:lazy_tables()
  local handle, done = printable_handle(self), self.done
  local module, shared = core.outline(handle)
  local has_body, lazy = {}, {}
  function lazy.__index(definition, key)
    if key ~= "body" then
      return nil
    elseif self.done ~= done then
      arguments.refuse("the program has changed since the printer began", "call `program:lower` before `printer.print`")
    end
    definition.body = core.body(handle, shared, definition.id)
    return definition.body
  end
  for _, definition in ipairs(module.functions) do
    if definition.body then
      has_body[definition], definition.body = true, nil
      setmetatable(definition, lazy)
    end
  end
  return module, has_body
end

---Where a node, a function or a global of `tables` is in the user's source, and its IR text.
---@param id integer
---@return shadelua.ir.Description?
function Program:describe(id)
  return core.describe(self:handle(), id)
end

---The user's files that the module was made from, as far as their text is known.
---@return shadelua.ir.Source[]
function Program:sources()
  return core.sources(self:handle())
end

---The tables that become the layout file, with places. All the files of one compile share them, and `compile` may
---change them.
---@return shadelua.Interface
function Program:interface()
  return self.compilation:interface()
end

---The bindings of `interface`, and in a pipeline those of the other modules too.
---@return shadelua.Binding[]
function Program:bindings()
  return self.compilation:bindings()
end

---The stages of the pipeline that it is part of, in order; none if its module is compiled alone.
---@return shadelua.Entry[]
function Program:pipeline_entries()
  local whole = self.compilation.whole
  return whole and whole:stage_entries() or {}
end

---@param list any[]
---@param names any[]
local function add_missing(list, names)
  local has = {}
  for _, name in ipairs(list) do
    has[name] = true
  end
  for _, name in ipairs(names) do
    list[#list + 1] = not has[name] and name or nil
  end
end

---Lists a resource that the target had to add, split or join, and asks `slot` for its place unless it has one.
---@param resource table `name`, `kind` and `type`, and whatever else a binding has
---@return shadelua.Binding binding the earlier one, if another file of this compile added the same
function Program:add_binding(resource)
  arguments.expect(resource, "table", "the resource given to `add_binding`")
  local interface = self:interface()
  local binding = { access = "read", count = 1, module = interface.module, emitted_name = resource.name, added = true }
  for key, value in pairs(resource) do
    binding[key] = value
  end
  for _, key in ipairs { "name", "kind", "type" } do
    arguments.expect(binding[key], "string", ("the `%s` of an added binding"):format(key))
  end
  local reached_by = {}
  for index, entry in ipairs(self.entries) do
    reached_by[index] = entry.name
  end
  reached_by, binding.entries = resource.entries or reached_by, {}

  local all = self:bindings()
  for _, old in ipairs(all) do
    -- In a pipeline, a set and a binding tell one resource whichever module declares it.
    local is_same = old.added and old.name == binding.name and old.type == binding.type
      and (old.module == binding.module or old.set and self.compilation.whole)
    if is_same and old.set == binding.set and old.binding == binding.binding then
      add_missing(old.entries, reached_by)
      add_missing(interface.bindings, { old })
      return old
    end
  end
  add_missing(binding.entries, reached_by)
  binding.slot = binding.slot or self.target:slot(binding, all)
  table.insert(interface.bindings, binding)
  return binding
end

---@class shadelua.Finding
---@field message string
---@field place? shadelua.Place
---@field severity? "error"|"warning"
---@field hint? string
---@field notes? { message: string, place?: shadelua.Place }[]
---@field feature? string what the target lacks, which makes the failure "unsupported"
---@field form? string the IR text of what needs it

---Records a diagnostic and goes on. After an error, the compile fails once `compile` returns.
---@param finding shadelua.Finding
function Program:report(finding)
  arguments.expect(finding, "table", "what `report` is given")
  arguments.expect(finding.message, "string", "a report's `message`")
  local diagnostic = errors.placed(finding.place, finding.message)
  diagnostic.severity = finding.severity == "warning" and "warning" or "error"
  diagnostic.hint, diagnostic.feature, diagnostic.form = finding.hint, finding.feature, finding.form
  diagnostic.notes = {}
  for index, note in ipairs(finding.notes or {}) do
    diagnostic.notes[index] = errors.placed(note.place or note, note.message)
  end
  self.compilation:add { diagnostic }
end

---Reports an error and raises the failure at once.
---@param finding shadelua.Finding
function Program:fail(finding)
  self:report(finding)
  self.compilation:conclude()
end

return Program
