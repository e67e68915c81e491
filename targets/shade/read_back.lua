-- Validates printed Shade by checking it again. The IR allows a little that Shade does not, such as two pointer
-- arguments that overlap, and this is where that is refused.
local shade = require "shadelua"

---@param diagnostics shadelua.Diagnostic[]
---@return shadelua.Diagnostic?
local function first_error(diagnostics)
  for _, diagnostic in ipairs(diagnostics) do
    if diagnostic.severity == "error" then
      return diagnostic
    end
  end
end

---@param program shadelua.Program
---@param code string
return function(program, code)
  local ok, failure = pcall(function()
    return shade.parse(code, { name = "converted" }):warnings(program.target)
  end)
  if ok then
    return
  elseif type(failure) ~= "table" then
    error(failure, 0)
  end
  local fault = assert(first_error(failure.diagnostics))
  local line = fault.source and fault.source:match("^%s*(.*)$")
  program:fail {
    message = ("this cannot be said on target `%s`: %s"):format(program.target.name, fault.message),
    feature = fault.feature or "shade-rules",
    place = program:interface().entries[1] and program:interface().entries[1].place,
    notes = { line and { message = ("the Shade would be `%s`"):format(line) } },
    hint = "`--no-validate` writes the Shade anyway, to be finished by hand",
  }
end
