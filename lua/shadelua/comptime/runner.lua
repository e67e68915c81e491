-- Runs the hooks that one check of a module calls, and words their failures.
local Type = require "shadelua.type"
local arguments = require "shadelua.arguments"
local comptime = require "shadelua.comptime"
local core = require "shadelua.core"
local files = require "shadelua.comptime.files"
local registry = require "shadelua.comptime.registry"

local runner = {}

local DEFAULT_STEP_LIMIT = 100000000
-- Far below any machine's pace: the clock catches only loops around slow C functions, and a great many calls.
local STEPS_PER_SECOND = 25000000
local RUNAWAY_HINT = "look for a loop that never ends, or give `shade.comptime.define` a larger `step_limit`"

---@class shadelua.HookContext
---@field target shadelua.Target
---@field expected? shadelua.Type what the place of the call wants
---@field place "value"|"declarations"|"statements"
---@field read fun(path: string): string
---@field error fun(message: string)

-- What `ctx.error` and a failed `ctx.read` raise.
local Refusal = {}

---@return string
function Refusal:__tostring()
  return self.message
end

---@param message any
local function refuse(message)
  error(setmetatable({ message = tostring(message) }, Refusal))
end

---@param module shadelua.Module
---@param shader? string
---@param path string
---@return string bytes
local function read(module, shader, path)
  local bases = { shader and files.folder_of(shader) }
  for _, folder in ipairs(module.include) do
    bases[#bases + 1] = folder:gsub("/?$", "/", 1)
  end
  local allowed = table.move(bases, 1, #bases, 1, {})
  allowed[#allowed + 1] = module.path and files.folder_of(module.path)
  local bytes, found = files.read(path, bases, allowed)
  if not bytes then
    refuse(("cannot read `%s`: %s"):format(path:gsub("%c", "?"), found))
  end
  local index = 1
  while module.data_files[index] and module.data_files[index] ~= found do
    index = index + 1
  end
  module.data_files[index] = found
  return bytes --[[@as string]]
end

---@param module shadelua.Module
---@param target shadelua.Target
---@param call shadelua.core.HookCall
---@return shadelua.HookContext
local function new_context(module, target, call)
  local ctx = { target = target, place = call.place, expected = call.expected and Type.new(call.types, call.expected) }
  function ctx.read(path)
    if type(path) ~= "string" then
      error(path == ctx and "write `ctx.read(path)`, with a dot" or "`ctx.read` takes a path", 2)
    end
    return read(module, call.file, path)
  end
  function ctx.error(message)
    if message == ctx then
      error("write `ctx.error(message)`, with a dot", 2)
    end
    refuse(message)
  end
  return ctx
end

---@param name string
---@param raised any
---@return string
local function explain_error(name, raised)
  if getmetatable(raised) == Refusal then
    return ("`$%s`: %s"):format(name, raised.message)
  end
  -- Its `__tostring` is the hook's code too.
  local status, _, text = core.call_within(DEFAULT_STEP_LIMIT, 1, function()
    local is_plain = type(raised) == "table" and not getmetatable(raised)
    return is_plain and (type(raised.message) == "string" and raised.message or "it raised a table") or tostring(raised)
  end)
  return ("the hook `$%s` failed: %s"):format(name, status == "done" and text or "it raised a " .. type(raised))
end

---@param name string
---@param status string what ran out
---@param place? string
---@param step_limit integer
---@return string
local function explain_stop(name, status, place, step_limit)
  if status == "memory" then
    return ("the hook `$%s` was stopped: it took too much memory"):format(name)
  end
  local cause = status == "steps" and ("past its step limit of %d"):format(step_limit) or "too long for its step limit"
  return ("the hook `$%s` was stopped at %s: it ran %s"):format(name, place, cause)
end

---@param call shadelua.core.HookCall
---@param result any
---@return boolean succeeded
---@return any result_or_problem
---@return string? hint
local function accept_text(call, result)
  if not result then
    return true
  elseif type(result) ~= "string" then
    local problem = "`$%s` stands for %s here, so it must give text, but it gave %s"
    local hint = ("to use its value, write `val name = $%s(...);`"):format(call.name)
    return false, problem:format(call.name, call.place, arguments.describe(result)), hint
  elseif #result > core.source_limit then
    return false, ("the text that `$%s` gave is larger than %d MB"):format(call.name, core.source_limit >> 20)
  end
  return true, result
end

local NEEDS_NO_TYPE = { number = true, boolean = true, string = true }

---@param call shadelua.core.HookCall
---@param result any
---@param said_type any
---@return boolean succeeded
---@return any result_or_problem
---@return string? type_or_hint
local function accept_value(call, result, said_type)
  if call.expected then
    return true, result
  elseif type(said_type) == "string" or Type.is(said_type) then
    return true, result, tostring(said_type)
  elseif type(result) == "table" and call.beside then
    return true, result, call.beside
  elseif NEEDS_NO_TYPE[type(result)] then
    return true, result
  end
  local problem = "`$%s` gave %s, but where no type is expected it must give a number or a bool"
  local hint = type(result) == "table" and ("name the type: `val name: T = $%s(...);`"):format(call.name) or nil
  return false, problem:format(call.name, arguments.describe(result)), hint
end

---@param name string
---@return string problem
---@return string hint
local function explain_unknown(name)
  if registry.RESERVED[name] then
    local hint = name == "error" and 'write `$assert(false, "message")`' or "no hook can have this name"
    return ("there is no hook named `%s`: the name is reserved"):format(name), hint
  end
  local nearest = core.nearest(name, { "assert", table.unpack(comptime.names()) })
  local hint = nearest and ("did you mean `$%s`?"):format(nearest)
    or "define it with `shade.comptime.define`, in a Lua file that the command loads with `-l`"
  return ("there is no hook named `%s`"):format(name), hint
end

---@param call shadelua.core.HookCall
---@return any[]
local function arguments_of(call)
  local values = {}
  for index, value in ipairs(call.arguments) do
    values[index] = call.is_type[index] and Type.new(call.types, value) or value
  end
  return values
end

---@param module shadelua.Module
---@param target shadelua.Target
---@return fun(call: shadelua.core.HookCall): boolean, any, string? run_hook for a `shadelua.core.Request`
function runner.new(module, target)
  -- A hook that ran away once is not waited for again.
  local stopped, seconds_taken = {}, {}
  return function(call)
    local entry = registry.find(call.name)
    if not entry then
      return false, explain_unknown(call.name)
    elseif stopped[entry] then
      return false, stopped[entry]
    end
    local step_limit, ctx = entry.step_limit or DEFAULT_STEP_LIMIT, new_context(module, target, call)
    local taken = seconds_taken[entry] or 0
    local seconds_left = 1 + step_limit / STEPS_PER_SECOND - taken
    local status, seconds, result, second =
      core.call_within(step_limit, seconds_left, entry.hook, ctx, table.unpack(arguments_of(call)))
    seconds_taken[entry] = taken + seconds
    if status == "error" or status == "done" and result == nil and type(second) == "string" then
      return false, explain_error(call.name, status == "error" and result or second)
    elseif status ~= "done" then
      stopped[entry] = explain_stop(call.name, status, result, step_limit)
      return false, stopped[entry], status ~= "memory" and RUNAWAY_HINT or nil
    elseif call.place == "value" then
      return accept_value(call, result, second)
    end
    return accept_text(call, result)
  end
end

return runner
