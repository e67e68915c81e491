-- Checking what a target's functions give.
local arguments = require "shadelua.arguments"
local errors = require "shadelua.errors"

local answers = {}

---@type table<function, function> the target's own function, by the one that checks its answers
local guarded = setmetatable({}, { __mode = "k" })

---@param own function a target's
---@param guard function that calls it and checks its answer
---@return function member to stand in its place
function answers.guard(own, guard)
  if guarded[own] then
    return own
  end
  guarded[guard] = own
  return guard
end

---Raises an error at the function that gave a wrong answer.
---@param target shadelua.Target
---@param member string
---@param answer any
---@param wanted string
function answers.refuse(target, member, answer, wanted)
  local message = "`%s` of target `%s` gives %s, but must give %s"
  local failure = errors.plain("compile", message:format(member, target.name, arguments.describe(answer), wanted))
  local info, diagnostic = debug.getinfo(guarded[target[member]] or target[member], "S"), failure.diagnostics[1]
  if info.what == "Lua" and not info.source:find("lua/shadelua/", 1, true) then
    diagnostic.file = info.source:match("^@(.*)") or info.short_src
    diagnostic.line, diagnostic.column = info.linedefined, 1
  end
  error(failure)
end

---@param target shadelua.Target
---@param member string
---@param answer any
---@return integer word an integer that fits a `u32`
function answers.word(target, member, answer)
  local word = type(answer) == "number" and math.tointeger(answer)
  if not word or word < 0 or word > 0xFFFFFFFF then
    answers.refuse(target, member, answer, "integers from 0 to 4294967295")
  end
  return word --[[@as integer]]
end

return answers
