-- The Metal Shading Language. A function takes the module variables that it reaches as further parameters.
local names = require "shadelua.targets.msl.names"
local printer = require "shadelua.printer"
local textures = require "shadelua.targets.msl.textures"

local base = printer.base

---What a function needs of the entry points that reach it, which is known once its body is printed.
---@class shadelua.msl.Uses
---@field buffer_sizes? true
---@field subgroups? shadelua.ir.Node the first such operation

---@class shadelua.msl.Printer: shadelua.Printer
---@field uses shadelua.msl.Uses of the function being printed
---@field uses_of table<shadelua.ir.Function, shadelua.msl.Uses>
---@field rows table<shadelua.ir.Global, shadelua.Binding> of the layout, for each resource
---@field asserted table<shadelua.ir.Type, true>
---@field has_coherent? boolean
---@field barrier? string the call that each is spelled as
local Msl = printer.dialect {
  needed_passes = { "split-globals", "split-samplers", "split-varyings", "explicit-padding", "use-stand-ins" },
  reserved = names.reserved,
  reserved_prefixes = { "METAL_" },
  scalars = { f16 = "half", i64 = "long", u64 = "ulong" },
  suffixes = { f32 = "f", f16 = "h", i64 = "l", u64 = "ul" },
  operations = require "shadelua.targets.msl.operations",
  handle_type = textures.handle_type,
}
for _, part in ipairs { "data", "resources", "stages" } do
  Msl = printer.dialect(require("shadelua.targets.msl." .. part), Msl)
end
Msl = printer.dialect({ operations = textures.operations }, Msl)

local RESOURCES = { uniform = true, push = true, storage = true, sampler = true }

function Msl:is_reserved(name)
  return base.is_reserved(self, name) or names.is_in_family(name)
end

function Msl:print()
  setmetatable(self.namer.ever, { __index = names.library })
  return base.print(self)
end

function Msl:header()
  return { "#include <metal_stdlib>", "using namespace metal;" }
end

function Msl:begin()
  self.uses_of, self.rows, self.asserted = {}, {}, {}
  self:place_streams()
  for _, global in ipairs(self.module.globals) do
    self.has_coherent = self.has_coherent or global.coherent
    if self.names[global] and global.role ~= "spec" then
      -- It is a parameter or a local wherever it is used, and is named afresh there.
      self.namer.taken[self.names[global]] = nil
    end
  end
end

function Msl:is_one_variable()
  return false
end

function Msl:declare_global(global)
  if global.role == "spec" then
    self:declare_function_constant(global)
  elseif global.built_in == "helper_invocation" then
    self.names[global] = "simd_is_helper_thread()"
  elseif RESOURCES[global.role] then
    self:declare_resource(global)
  end
end

---The globals that a function must be given.
---@param definition shadelua.ir.Function
---@return shadelua.ir.Global[]
function Msl:globals_of(definition)
  local globals = {}
  for _, global in ipairs(definition.globals) do
    globals[#globals + 1] = global.role ~= "spec" and global.built_in ~= "helper_invocation" and global or nil
  end
  return globals
end

function Msl:parameter(node, name)
  if node.type.kind == "image" then
    return textures.handle_type(self, node.type, self:image_access(node)) .. " " .. name
  elseif node.pointer then
    return ("%sthread %s& %s"):format(node.access.write and "" or "const ", self:type(node.type), name)
  end
  return self:declaration(node.type, name)
end

-- A read whose value is dropped would only earn a warning.
function Msl:statement(node)
  if not (node.op == "load" and node.unused and not node.name) then
    base.statement(self, node)
  end
end

-- A statement such as `bool(f(uint(x)));` would declare a function.
function Msl:effect(node)
  local text = base.effect(self, node)
  local is_plain = node.type.kind == "void" or node.op == "call" or node.op:find("^atomic_")
  return is_plain and text or ("(void)(%s)"):format(text)
end

function Msl:arguments(call)
  local texts, callee_uses = base.arguments(self, call), self.uses_of[call.callee]
  for _, global in ipairs(self:globals_of(call.callee)) do
    texts[#texts + 1] = self.names[global]
  end
  texts[#texts + 1] = callee_uses.buffer_sizes and "_buffer_sizes" or nil
  self.uses.buffer_sizes = self.uses.buffer_sizes or callee_uses.buffer_sizes
  self.uses.subgroups = self.uses.subgroups or callee_uses.subgroups
  return texts
end

-- Several files may be linked into one library, so only entry points are seen from outside.
function Msl:signature(name, parameters, result)
  return (self.module.entries[1] and "static " or "static inline ") .. base.signature(self, name, parameters, result)
end

---Prints a function but for its heading, which depends on what the body turns out to use.
---@param definition shadelua.ir.Function
---@param prologue string[]
---@param returns? string
---@return integer heading its place in `self.lines`
function Msl:define_body(definition, prologue, returns)
  self.site, self.uses = definition, {}
  self.uses_of[definition] = self.uses
  self:mark(definition)
  self:open("")
  local heading = #self.lines
  for _, line in ipairs(prologue) do
    self:line(line)
  end
  if self.entry then
    -- Its heading will take several lines, so the next statement needs a directive.
    self:unmark()
  end
  self:body(definition, returns)
  self:close()
  return heading
end

function Msl:define(definition)
  local parameters = self:parameters(definition)
  for _, global in ipairs(self:globals_of(definition)) do
    self.names[global] = self.namer:scoped(global.name)
    local type = global.role == "input" and self:type(global.type) or self:reference_type(global)
    parameters[#parameters + 1] = type .. " " .. self.names[global]
  end
  local heading = self:define_body(definition, {})
  parameters[#parameters + 1] = self.uses.buffer_sizes and "constant uint* _buffer_sizes" or nil
  self.lines[heading] = self:signature(self.names[definition], parameters, definition.result) .. self.lines[heading]
end

return Msl
