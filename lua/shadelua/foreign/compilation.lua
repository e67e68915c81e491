-- Compiling a foreign module. A SPIR-V target gets its words patched; any other, its code lifted to the IR.
local Compilation = require "shadelua.compilation"
local core = require "shadelua.core"
local interface = require "shadelua.foreign.interface"

---@class shadelua.foreign.Compilation: shadelua.Compilation
---@field module shadelua.Module
---@field foreign shadelua.Foreign
---@field unit shadelua.foreign.Unit
---@field details table<table, shadelua.core.ItemDetails> of the items of `tables`, unless the code is lifted
---@field only_describes? boolean what the target lacks is no error, and the code is not for use
local Lifted = setmetatable({}, Compilation)
Lifted.__index = Lifted

function Lifted:describe()
  Compilation.describe(self)
  interface.complete(self.tables, self.foreign, self.unit)
end

---Foreign code has no `$if`, so a hint that offers one loses that half.
---@param diagnostics shadelua.Diagnostic[]
function Lifted:add(diagnostics)
  for _, diagnostic in ipairs(diagnostics) do
    diagnostic.hint = diagnostic.hint and diagnostic.hint:gsub(", or guard the code with `%$if.*", "")
  end
  Compilation.add(self, diagnostics)
end

---@class shadelua.foreign.Patched: shadelua.foreign.Compilation
local Patched = setmetatable({}, Compilation)
Patched.__index = Patched

---@return string[]
function Patched:entry_names()
  return self.unit.entry_names
end

---A SPIR-V target may still ask for the IR.
---@param entry? integer
---@return shadelua.core.Program
function Patched:select(entry)
  self.checked = self.module:checked(self.target)
  return Compilation.select(self, entry)
end

function Patched:describe()
  self.tables, self.details = interface.read(self.foreign, self.unit, self.entry)
  for _, entry in ipairs(self.tables.entries) do
    entry.emitted_name = self.target.entry_name or entry.emitted_name
  end
end

---What `spirv.write` gives.
---@param program shadelua.Program
---@param target shadelua.Target
---@return string
function Patched:write_spirv(program, target)
  return require("shadelua.foreign.patch").write(self, program, target)
end

local compilation = {}

---@param module shadelua.Module
---@param target shadelua.Target
---@param options shadelua.CompileOptions
---@param only_describes? boolean
---@return shadelua.foreign.Compilation
function compilation.new(module, target, options, only_describes)
  local foreign, is_patched = assert(module.foreign), target.family == "spirv"
  local unit = foreign:unit(is_patched and target.spirv_version or nil)
  is_patched = is_patched and (only_describes or require("shadelua.foreign.patch").is_enough(foreign, unit, target))
  local self
  if is_patched then
    self = setmetatable(Compilation.start(module, target, options, unit.entry_names, unit.warnings), Patched)
  else
    local checked, warnings = module:checked(target)
    self = setmetatable(Compilation.start(module, target, options, core.entry_names(checked), warnings), Lifted)
    self.checked, unit = checked, foreign:unit()
  end
  self.module, self.foreign, self.unit = module, foreign, unit
  self.is_brief, self.only_describes = false, only_describes
  return self
end

return compilation
