-- Asks a target what the SPIR-V writer needs to know.
local answers = require "shadelua.targets.answers"
local arguments = require "shadelua.arguments"
local core = require "shadelua.core"
local targets = require "shadelua.targets.registry"

local decisions = {}

local VERSIONS = { ["1.0"] = 10, ["1.1"] = 11, ["1.2"] = 12, ["1.3"] = 13, ["1.4"] = 14, ["1.5"] = 15, ["1.6"] = 16 }

---@param target shadelua.Target
---@param stage string
---@return table[]
function decisions.modes_of(target, stage)
  local given, modes = target:execution_modes(stage) or {}, {}
  local wanted = 'a list of names, or of `{ "Name", number... }`'
  if not arguments.is_list(given) then
    answers.refuse(target, "execution_modes", given, wanted)
  end
  for index, item in ipairs(given) do
    local mode = type(item) == "table" and item or { item }
    if type(mode[1]) ~= "string" then
      answers.refuse(target, "execution_modes", item, wanted)
    end
    modes[index] = { mode[1] }
    for position = 2, #mode do
      modes[index][position] = answers.word(target, "execution_modes", mode[position])
    end
  end
  return modes
end

---@param target shadelua.Target
---@param handle shadelua.core.Program
---@return table<string, string>
local function built_ins_of(target, handle)
  local chosen = {}
  for _, name in ipairs(core.built_ins(handle)) do
    local answer = target:built_in(name)
    if answer and type(answer) ~= "string" then
      answers.refuse(target, "built_in", answer, "a name, or nil if it has none")
    end
    chosen[name] = answer
  end
  return chosen
end

---@param program shadelua.Program
---@return shadelua.Binding[]
function decisions.bindings_of(program)
  local bindings = program.compilation.tables.bindings
  for index = 1, #bindings do
    local slot = bindings[index].slot
    if bindings[index].set and not (slot and math.type(slot.set or "") and math.type(slot.binding or "")) then
      answers.refuse(program.target, "slot", slot, "`{ set = N, binding = N }` for SPIR-V")
    end
  end
  return bindings
end

---@param program shadelua.Program
---@param handle shadelua.core.Program
---@param target shadelua.Target
---@return shadelua.core.Decisions
function decisions.ask(program, handle, target)
  local modes = {}
  for _, entry in ipairs(program.entries) do
    modes[entry.stage] = modes[entry.stage] or decisions.modes_of(target, entry.stage)
  end
  local discard = target:discard_instruction()
  if type(discard) ~= "string" then
    answers.refuse(target, "discard_instruction", discard, "an instruction's name")
  end
  return {
    name = target.name,
    version = VERSIONS[target.spirv_version],
    is_opengl = target.environment == "opengl4.5",
    allowed = targets.facts(target).allowed,
    entry_name = target.entry_name,
    discard = discard,
    modes = modes,
    built_ins = built_ins_of(target, handle),
    bindings = decisions.bindings_of(program),
  }
end

return decisions
