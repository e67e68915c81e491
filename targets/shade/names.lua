-- Names. Shade lets a declaration hide a built-in function, so only those that the module uses are kept clear.
local tree = require "shadelua.targets.shade.tree"

---@class shadelua.shade.Printer
local Shade = {}

local KEYWORDS = {}
for word in ([[as break case continue def default discard else enum false for fun if in pub rec return switch true use
  val var while union uni _]]):gmatch("%S+") do
  KEYWORDS[word] = true
end

local SCALARS = { bool = true, i32 = true, u32 = true, i64 = true, u64 = true, f16 = true, f32 = true, f64 = true }

-- Operations whose names are not those of functions, or not always.
local OPERATORS = {}
for op in ([[constant global parameter result loop call var load store field element descriptor copy construct splat
  extract index swizzle convert add subtract multiply divide remainder negate and or xor not less greater product
  conditional]]):gmatch("%S+") do
  OPERATORS[op] = true
end

---Makes a namer keep underscores as they are, which Shade allows anywhere.
---@param namer shadelua.printer.Namer
---@param is_reserved fun(name: string): boolean
---@return shadelua.printer.Namer
local function with_rule(namer, is_reserved)
  local function legal(_, wanted)
    local name = wanted:gsub("[^A-Za-z0-9_]+", "_"):gsub("^%d", "_%0")
    return (name == "" and "unnamed") or is_reserved(name) and name .. "_" or name
  end
  return setmetatable({ legal = legal, is_reserved = is_reserved }, { __index = namer })
end

---Notes the built-in functions that a body calls.
---@param body shadelua.ir.Block
function Shade:note_functions(body)
  local used = self.functions_used
  local function note(node)
    local op = node.op
    if not OPERATORS[op] then
      used[self.function_name(op)] = true
    elseif op == "constant" and not node.text and node.type.class == "float" then
      used.bitcast = true
    end
  end
  tree.each_statement(body, function(statement)
    statement.stands = true
    note(statement)
    tree.each_operand(statement, note)
  end)
end

---@param global shadelua.ir.Global
---@return string
local function wanted_name(global)
  return global.built_in and (global.name:find("^gl_") or global.name:find("^_%d*$")) and global.built_in or global.name
end

---Gives out the module's names: first those that a host knows things by.
function Shade:name_module()
  local used = self.functions_used
  self.field_namer = with_rule(self.namer, function(name)
    return KEYWORDS[name] == true
  end)
  self.namer = with_rule(self.namer, function(name)
    local scalar = name:match("^(%w-)x[234]$") or name
    scalar = scalar:match("^(%w-)x[234]$") or scalar
    return KEYWORDS[name] or used[name] or SCALARS[scalar] or self.is_predeclared_handle(name)
  end)
  local namer, names, of_entries = self.namer, self.names, {}
  for _, entry in ipairs(self.module.entries) do
    names[entry.main] = namer:global(entry.name)
    self:layout_entry(entry).emitted_name, of_entries[names[entry.main]] = names[entry.main], true
  end
  -- A parameter keeps its name, so nothing that its stage may mention can have it.
  local of_parameters = {}
  for _, signature in pairs(self.signatures) do
    for _, list in ipairs { signature.inputs, signature.resources } do
      for _, parameter in ipairs(list) do
        of_parameters[parameter.name], namer.ever[parameter.name] = true, true
      end
    end
  end
  for _, is_built_in in ipairs { false, true } do
    for _, global in ipairs(self.module.globals) do
      if not self.is_parameter[global] and (global.built_in ~= nil) == is_built_in then
        names[global] = namer:global(wanted_name(global))
        self.module_names[global] = names[global]
      end
    end
  end
  for _, type in ipairs(self.module.records) do
    names[type] = namer:global(namer.ever[type.name] and type.fields and type.name .. "Block" or type.name)
    if type.fields then
      self:name_fields(type)
    end
  end
  for _, definition in ipairs(self.module.functions) do
    names[definition] = names[definition] or namer:global(definition.name)
  end
  for name in pairs(of_parameters) do
    namer.taken[name] = not of_entries[name] and namer.taken[name] or nil
  end
end

return Shade
