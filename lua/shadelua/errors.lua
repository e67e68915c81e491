-- The tables that failures are raised as.
local errors = {}

---@alias shadelua.ErrorKind "compile"|"no-target"|"unsupported"|"pipeline"|"io"|"internal"

---@class shadelua.Error
---@field kind shadelua.ErrorKind
---@field message string what the first error says
---@field diagnostics shadelua.Diagnostic[] warnings too; at least one is an error
---@field truncated? boolean there were more diagnostics than are listed
---@field target? string "no-target": the name that was asked for
---@field targets? string[] "no-target": the names there are
---@field feature? string "unsupported": what the target lacks
---@field form? string "unsupported": the IR text of what needs it
---@field interrupted? boolean a run on the CPU was stopped from outside
---@field include_only? boolean GLSL with no `main`
---@field cause? string in a build, the same for failures that differ only in their path
---@field word? string in a build, what to point at in the recipe
---@field ir? string "internal": the IR that went wrong
local Error = { __name = "shadelua.Error" }

---@return string
function Error:__tostring()
  return (require("shadelua.diagnostics").render(self.diagnostics):gsub("\n+$", ""))
end

---@param value any what `pcall` caught
---@return boolean
function errors.is(value)
  return getmetatable(value) == Error
end

---@param diagnostics shadelua.Diagnostic[]
---@return shadelua.Diagnostic?
function errors.first(diagnostics)
  for _, diagnostic in ipairs(diagnostics) do
    if diagnostic.severity == "error" then
      return diagnostic
    end
  end
end

---@param kind shadelua.ErrorKind
---@param diagnostics shadelua.Diagnostic[] at least one is an error
---@return shadelua.Error
function errors.new(kind, diagnostics)
  local first = assert(errors.first(diagnostics))
  return setmetatable({ kind = kind, message = first.message, diagnostics = diagnostics }, Error)
end

---An error that has no place in a source.
---@param kind shadelua.ErrorKind
---@param message string
---@param hint? string
---@return shadelua.Error
function errors.plain(kind, message, hint)
  return errors.new(kind, { { severity = "error", message = message, hint = hint, notes = {} } })
end

---Raises the failure that these diagnostics amount to. It is "unsupported" only if nothing else is wrong with the
---source, and "pipeline" if only checks object.
---@param diagnostics shadelua.Diagnostic[] at least one is an error
function errors.raise(diagnostics)
  local kind, unsupported = "pipeline", nil
  for _, diagnostic in ipairs(diagnostics) do
    if diagnostic.severity == "error" and not diagnostic.check then
      unsupported = unsupported or diagnostic.feature and diagnostic
      kind = diagnostic.feature and kind ~= "compile" and "unsupported" or "compile"
    end
  end
  local failure = errors.new(kind, diagnostics)
  failure.truncated = rawget(diagnostics, "truncated")
  rawset(diagnostics, "truncated", nil)
  if unsupported then
    failure.feature, failure.form = unsupported.feature, unsupported.form
  end
  error(failure)
end

---Raises a bug in shadelua.
---@param message string
---@param ir string
function errors.internal(message, ir)
  local hint = "this is a bug in shadelua; please report it with the command and its input"
  local failure = errors.plain("internal", "internal error: " .. message, hint)
  failure.ir = ir
  error(failure)
end

---A diagnostic or a note at a place, which may be left out.
---@param place? shadelua.Place
---@param message string
---@return any
function errors.placed(place, message)
  place = place or {}
  return {
    message = message,
    file = place.file,
    line = place.line,
    column = place.column,
    length = place.length,
    source = place.source,
  }
end

return errors
