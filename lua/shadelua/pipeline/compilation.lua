-- One call of `pipeline:compile`. Each module's stages are a part, a compilation of their own; the parts are numbered
-- and placed together before any makes code, and checked together after.
local Compilation = require "shadelua.compilation"
local Result = require "shadelua.result"
local arguments = require "shadelua.arguments"
local checks = require "shadelua.checks.registry"
local errors = require "shadelua.errors"
local join = require "shadelua.pipeline.join"
local numbering = require "shadelua.pipeline.numbering"
local slots = require "shadelua.targets.slots"
local stages = require "shadelua.pipeline.stages"

---@class shadelua.PipelineCompilation: shadelua.Compilation
---@field pipeline shadelua.Pipeline
---@field parts shadelua.Compilation[] in the order of their first stages
---@field host_layout? shadelua.HostLayout
local PipelineCompilation = setmetatable({}, Compilation)
PipelineCompilation.__index = PipelineCompilation

---The stages that one part makes.
---@class shadelua.StageGroup
---@field module shadelua.Module
---@field [integer] shadelua.PipelineStage

---@param pipeline shadelua.Pipeline
---@return shadelua.StageGroup[]
local function group_stages(pipeline)
  local groups, by_module, foreign = {}, {}, {}
  for _, stage in ipairs(pipeline.stages) do
    local module, is_compute = stage.module, stage.kind == "compute"
    if is_compute or module.foreign or not by_module[module] then
      local group = { module = module }
      groups[#groups + 1], by_module[module] = group, group
      foreign[#foreign + 1] = module.foreign and not is_compute and group or nil
    end
    table.insert(by_module[module], stage)
  end
  if foreign[1] then
    local modules = {}
    for index, group in ipairs(foreign) do
      modules[index] = group.module
    end
    for index, module in ipairs(require("shadelua.foreign").join(modules)) do
      foreign[index].module = module
    end
  end
  return groups
end

---@param self shadelua.PipelineCompilation
---@param group shadelua.StageGroup
---@param options shadelua.CompileOptions
---@return shadelua.Compilation
local function new_part(self, group, options)
  local own, indices = {}, {}
  for key, value in pairs(options) do
    own[key] = value
  end
  for index, stage in ipairs(group) do
    own.entry, indices[index] = stages.find(stage, self.target)
  end
  own.entry = not group[2] and own.entry or nil
  local part = Compilation.new(group.module, self.target, own)
  table.sort(indices)
  part.whole, part.is_brief, part.entries = self, false, group[2] and indices
  part:describe()
  for _, entry in ipairs(part.tables.entries) do
    entry.module, entry.foreign = part.tables.module, group.module.foreign and true or nil
  end
  return part
end

---@param self shadelua.PipelineCompilation
---@param name string
---@return boolean
local function takes_option(self, name)
  for _, stage in ipairs(self.pipeline.stages) do
    if stages.takes_option(stage.module, self.target, name) then
      return true
    end
  end
  return false
end

---@param self shadelua.PipelineCompilation
local function check_options_are_declared(self)
  for _, stage in ipairs(self.pipeline.stages) do
    for _, name in ipairs(arguments.sorted_keys(stage.module.shared_options or {})) do
      if not takes_option(self, name) then
        local hint = ("declare it with `#[option] val %s = ...;`"):format(name)
        self:add(errors.plain("compile", ("no module declares an option named `%s`"):format(name), hint).diagnostics)
      end
    end
  end
end

---Takes the diagnostics of a failure, so that one module's errors do not hide another's.
---@param self shadelua.PipelineCompilation
---@param failure any
local function absorb(self, failure)
  if not errors.is(failure) or failure.kind ~= "compile" and failure.kind ~= "unsupported" then
    error(failure, 0)
  end
  self:add(failure.diagnostics)
  self.is_truncated = self.is_truncated or failure.truncated
end

---@param pipeline shadelua.Pipeline
---@param target shadelua.Target
---@param options shadelua.CompileOptions
---@return shadelua.PipelineCompilation
function PipelineCompilation.new(pipeline, target, options)
  local self = { name = pipeline.name, pipeline = pipeline, target = target, parts = {}, diagnostics = {} }
  setmetatable(self, PipelineCompilation)
  for _, group in ipairs(group_stages(pipeline)) do
    local ok, part = pcall(new_part, self, group, options)
    if ok then
      self:add(part.diagnostics)
      self.parts[#self.parts + 1], part.diagnostics = part, self.diagnostics
    else
      absorb(self, part)
    end
  end
  self:raise_errors()
  check_options_are_declared(self)
  self:raise_errors()
  return self
end

---@return shadelua.Binding[]
function PipelineCompilation:bindings()
  return join.bindings(self.parts)
end

---@return shadelua.Entry[]
function PipelineCompilation:stage_entries()
  return (join.entries(self.parts))
end

---@return shadelua.Interface
function PipelineCompilation:interface()
  return join.interface(self.name, self.parts)
end

function PipelineCompilation:conclude()
  local tables = self:interface()
  tables.layout = self.host_layout
  for _, part in ipairs(self.parts) do
    part.is_checking = true
  end
  self:add(checks.run(tables, self.target, false, self.pipeline.warn) or {})
  self:raise_errors()
end

---@param self shadelua.PipelineCompilation
---@return shadelua.HostLayout?
local function host_layout(self)
  local layout = self.pipeline.layout --[[@as any]]
  if not (layout and layout.stages) then
    return layout
  end
  local other = PipelineCompilation.new(layout, self.target, {})
  other:place()
  return require("shadelua.pipeline.host_layout").of_tables(other:interface())
end

---Numbers the parts together, and gives each resource its slot.
function PipelineCompilation:place()
  numbering.apply(self.parts)
  for _, entry in ipairs(self:stage_entries()) do
    entry.parameters = nil
  end
  join.share(self.parts)
  slots.assign(self.target, self:bindings())
end

---`NAME.EXT` for an only file. Otherwise each has its first stage in its name, unless its extension tells that.
---@param self shadelua.PipelineCompilation
---@param program shadelua.Program
---@param is_alone boolean
---@return string
local function file_name(self, program, is_alone)
  local target, kind = self.target, program.entries[1].stage
  local own_extension = target.entry_name and target.stage_extensions[kind]
  local name = (is_alone or own_extension) and self.name or self.name .. "." .. stages.EXTENSIONS[kind]
  return Result.with_extension(name, own_extension or target.extension)
end

---@return shadelua.Result
function PipelineCompilation:run()
  checks.load_all()
  self.host_layout = host_layout(self)
  self:place()
  local programs = {}
  for _, part in ipairs(self.parts) do
    local made = part:emit()
    table.move(made, 1, #made, #programs + 1, programs)
    self.is_truncated = self.is_truncated or part.is_truncated
  end
  table.sort(programs, function(a, b)
    return stages.precedes(a.entries[1], b.entries[1])
  end)
  for _, program in ipairs(programs) do
    program.file_name = file_name(self, program, #programs == 1)
    for _, entry in ipairs(program.entries) do
      entry.file = program.code and program.file_name
    end
  end
  self:conclude()
  return Result.new(self, programs)
end

return PipelineCompilation
