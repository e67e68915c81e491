-- What the code needs of its target and of a device, and the errors when the target lacks it.
local capabilities = require "shadelua.printer.capabilities"
local targets = require "shadelua.targets"

---@class shadelua.Printer
local Printer = {}

local SOURCE_NAMES = { image_load = "load", image_store = "store" }

---Reports that the target lacks something, once for each feature, and goes on; the compile fails at its end.
---@param feature string a capability's name, if there is one
---@param subject string for the message: "`f64`", "an unbounded array of descriptors"
---@param node? { id?: integer } where; by default, the statement or declaration being printed
---@param hint? string
---@return string placeholder to stand in the code
function Printer:unsupported(feature, subject, node, hint)
  if not self.refused[feature] then
    self.refused[feature] = true
    local id = node and node.id or self.site and self.site.id
    local description = id and self.program:describe(id) or {}
    self.program:report {
      message = ("%s is not available on target `%s`"):format(subject, self.target.name),
      feature = feature,
      form = description.form,
      place = description.place,
      hint = hint,
    }
  end
  return "unsupported"
end

---@param node shadelua.ir.Node
---@param hint? string
---@return string placeholder
function Printer:unsupported_operation(node, hint)
  local name = SOURCE_NAMES[node.op] or node.op
  if node.too_wide then
    local subject = ("`%s` of `%s`"):format(name, node[1].type.name)
    return self:unsupported(name, subject, node, "GPUs have no 64-bit form of it; convert to 32 bits first")
  end
  return self:unsupported(name, ("`%s`"):format(name), node, hint)
end

---Notes that a device needs an optional feature to run the code.
---@param feature string such as "float64"
function Printer:feature(feature)
  self.features[feature] = true
end

---Is told of each capability that the code uses, the first time. A dialect asks for its extension here.
---@param _ string
function Printer:enable(_) end

---Uses a capability, which the target must allow.
---@param capability string SPIR-V's name
---@param subject string what needs it
---@param node? { id?: integer }
---@return boolean
function Printer:need(capability, subject, node)
  if self.enabled[capability] then
    return true
  elseif not targets.allows(self.target, capability) then
    local hint = 'choose a target that allows `%s`, or guard the code with `$if ($target.has("%s"))`'
    self:unsupported(capability, subject, node, hint:format(capability, capability))
    return false
  end
  self.enabled[capability] = true
  local usage = { capabilities = { capability } }
  for _, feature in ipairs(require("shadelua.features").of_spirv(usage)) do
    self:feature(feature)
  end
  self:enable(capability)
  return true
end

---@param scalar string
function Printer:need_scalar(scalar)
  if capabilities.of_scalar[scalar] then
    self:need(capabilities.of_scalar[scalar], ("`%s`"):format(scalar))
  end
end

---@param node shadelua.ir.Node a `descriptor`
function Printer:need_index(node)
  if node.varying then
    self:need("ShaderNonUniform", ("an index into `%s` that varies by invocation"):format(node[1].name), node)
  end
end

---@param global shadelua.ir.Global
function Printer:need_global(global)
  if capabilities.of_built_in[global.built_in] then
    self:need(capabilities.of_built_in[global.built_in], ("the built-in `%s`"):format(global.built_in))
  elseif global.sampling == "sample" then
    self:need("SampleRateShading", ("`%s`, which is interpolated for each sample,"):format(global.name))
  elseif global.count == 0 then
    self:need("RuntimeDescriptorArray", ("`%s`, an unbounded array of descriptors,"):format(global.name))
  end
  if global.type.kind == "image" and global.type.multisampled then
    self:need("StorageImageMultisample", ("`%s`"):format(global.type.name))
  end
end

---@param entry shadelua.ir.Entry
function Printer:need_entry(entry)
  for _, global in ipairs(entry.main.globals) do
    if entry.stage ~= "compute" and global.role == "storage" and entry.main.access[global].write then
      self:feature(entry.stage .. "-stores")
    end
  end
end

return Printer
