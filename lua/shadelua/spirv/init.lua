-- Writing SPIR-V, for any target's `compile`.
local Program = require "shadelua.program"
local arguments = require "shadelua.arguments"
local core = require "shadelua.core"
local cost = require "shadelua.spirv.cost"
local decisions = require "shadelua.spirv.decisions"
local environment_of = require "shadelua.spirv.environment"
local errors = require "shadelua.errors"
local targets = require "shadelua.targets.registry"

---@class shadelua.spirv
local spirv = {}

---@return shadelua.ext.spirv_tools
local function tools()
  return (require "shadelua.ext.spirv_tools")
end

local COMBINE_SAMPLERS = targets.pass_set { "combine-samplers" }
local EXPLICIT_PADDING = targets.pass_set { "explicit-padding" }
local TOO_TIGHT = { metal = true, scalar = true }

---A host could not bind combined handles by the layout file, and no API takes padding inside an aggregate's alignment.
---@param program shadelua.Program
local function refuse_text_passes(program)
  local target, passes, refused = program.target, program:passes(), nil
  if passes & COMBINE_SAMPLERS ~= 0 then
    refused = "`combine-samplers`"
  elseif passes & EXPLICIT_PADDING ~= 0 then
    local is_tight = TOO_TIGHT[target.storage_layout] or TOO_TIGHT[target.push_layout]
      or TOO_TIGHT[target.uniform_layout] or target.uniform_layout == "std430"
    refused = is_tight and "`explicit-padding` for a layout that is tighter than Vulkan's"
  end
  if refused then
    local message = "`passes` of target `%s` has %s, after which SPIR-V cannot be written"
    arguments.refuse(message:format(target.name, refused), "leave that pass to text targets")
  end
end

---@param program shadelua.Program
---@param target shadelua.Target
---@return string? code
---@return any usage_or_diagnostics
local function write(program, target)
  local handle, options = program:handle(core.spirv_passes), program.options
  local decided = decisions.ask(program, handle, target)
  return core.write_spirv(handle, decided, options.debug, options.strip, options.optimize)
end

---Which of the target's decisions made the code invalid, found by taking its first ancestor's instead.
---@param program shadelua.Program
---@param target shadelua.Target
---@return string?
local function faulty_decision(program, target)
  local root = target
  while targets.facts(root).base do
    root = targets.facts(root).base --[[@as shadelua.Target]]
  end
  local modes, built_in = root.execution_modes, root.built_in
  for _, trial in ipairs {
    { "`execution_modes`", { execution_modes = modes } },
    { "`built_in`", { built_in = built_in } },
    { "`execution_modes` and `built_in`", { execution_modes = modes, built_in = built_in } },
  } do
    local code = write(program, targets.vary(target, trial[2]))
    if code and tools().validate(code, environment_of(program, target)) then
      return trial[1]
    end
  end
end

---A rejected `#[op]` is an error in the source, and a rejected decision one in the target. Anything else is our bug.
---@param program shadelua.Program
---@param target shadelua.Target
---@param code string
local function validate(program, target, code)
  local is_valid, message, instruction = tools().validate(code, environment_of(program, target))
  if is_valid then
    return
  end
  ---@cast message string
  local in_source = core.blame_call(program:handle(), instruction, message)
  local decision = faulty_decision(program, target)
  if decision then
    program:fail { message = ("%s of target `%s` makes invalid SPIR-V: %s"):format(decision, target.name, message) }
  elseif in_source then
    program:raise(in_source)
  end
  program.compilation:conclude()
  errors.internal("the validator refuses the SPIR-V: " .. message, program:ir())
end

---Writes a program as the target decides, then validates and optimises it as the compile's options say.
---@param given shadelua.Program
---@param target? shadelua.Target the program's by default
---@return string code
function spirv.write(given, target)
  local program = Program.unwrap(given)
  if not program then
    local hint = "write `spirv.write(program, self)`"
    arguments.refuse("`spirv.write` takes a program, not " .. arguments.describe(given), hint)
  end
  target = targets.resolve(target or program.target, "the second argument of `spirv.write`")
  refuse_text_passes(program)
  if program.compilation.write_spirv then
    return program.compilation:write_spirv(program, target)
  end
  local code, usage = write(program, target)
  if not code then
    program:raise(usage)
  end
  ---@cast code string
  program.usage = usage
  local options = program.options
  -- Only the validator knows what types an instruction takes, and the optimiser must be given valid code.
  local is_wanted = options.validate or options.optimize or usage.has_instructions
  if is_wanted and cost.permits(program, code, usage.has_instructions) then
    validate(program, target, code)
  end
  if not options.optimize then
    return code
  end
  return require("shadelua.spirv.optimize")(program, code, environment_of(program, target))
end

---@param code string
---@return string
function spirv.disassemble(code)
  arguments.expect(code, "string", "the code to disassemble")
  if #code % 4 ~= 0 then
    arguments.refuse("the code is not SPIR-V: it is not a whole number of words")
  end
  local text, message = tools().disassemble(code)
  return text or error(errors.plain("compile", "the code is not SPIR-V: " .. message))
end

---Those of the names that this build's SPIRV-Headers have, for a target that must also work with older ones.
---@param kind "capability"|"extension"
---@param ... string[]
---@return string[]
function spirv.known(kind, ...)
  local known = {}
  for _, names in ipairs { ... } do
    for _, name in ipairs(names) do
      known[#known + 1] = core.knows_name(kind, name) and name or nil
    end
  end
  return known
end

return spirv
