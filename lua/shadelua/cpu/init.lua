-- Runs Shade on the CPU: a function by its name, an expression, statements, or a module's tests.
local arguments = require "shadelua.arguments"
local core = require "shadelua.core"
local errors = require "shadelua.errors"
local functions = require "shadelua.cpu.functions"
local targets = require "shadelua.targets.registry"

local cpu = {}

---@class shadelua.CallOptions
---@field [1]? string the function's name
---@field target? string|shadelua.Target `cpu` by default
---@field step_limit? integer
---@field variables? table<string, any> module variables: read before a run, and written back after one that succeeds

---@class shadelua.RunOptions: shadelua.CallOptions
---@field interrupt? lightuserdata a `sig_atomic_t` that stops the run once it is set; the error has `interrupted`
---@field path? string what messages call the text
---@field type? string that an expression must have
---@field parameters? string of the function that `compile` makes: `x: f32, y: f32`
---@field check_only? boolean give an expression's type and run nothing

---Empty when there is no value.
---@class shadelua.Outcome
---@field value? any
---@field text? string an expression that gives the value where its type is expected
---@field type? string
---@field is_literal? boolean the expression had no type of its own

local NO_OPTIONS = {}

---@param succeeded boolean?
---@param value any
---@param text any
---@param type string?
---@return any value
---@return string? text
---@return string? type
local function raise_unless(succeeded, value, text, type)
  if succeeded then
    return value, text, type
  end
  local failure = errors.new("compile", value)
  failure.interrupted = text or nil
  error(failure)
end

---@param checked shadelua.core.Checked
---@param handle integer
---@param options shadelua.RunOptions
---@param wants_text boolean
---@param ... any
---@return any value
---@return string? text
---@return string? type
local function run(checked, handle, options, wants_text, ...)
  local step_limit, interrupt, variables = options.step_limit, options.interrupt, options.variables
  return raise_unless(core.run(checked, handle, step_limit, interrupt, variables, wants_text, ...))
end

---@param options shadelua.CallOptions
---@return shadelua.Target
local function target_of(options)
  return targets.resolve(options.target or "cpu")
end

local CALL_OPTIONS = { "step_limit", "target", "variables" }

---@param options table
local function check_call_options(options)
  for _, key in ipairs(arguments.sorted_keys(options)) do
    if key ~= "1" and key ~= "step_limit" and key ~= "target" and key ~= "variables" then
      local hint = arguments.suggest(key, CALL_OPTIONS, "options")
      arguments.refuse(("`module:call` has no option `%s`"):format(key), hint)
    end
  end
  local limit = options.step_limit
  if limit ~= nil and (type(limit) ~= "number" or (math.tointeger(limit) or 0) < 1) then
    arguments.refuse(("`step_limit` must be a positive integer, not %s"):format(arguments.describe(limit)))
  end
  arguments.expect(options.variables == nil and {} or options.variables, "table", "`variables`")
end

---@param checked shadelua.core.Checked
---@param variables table<string, any>
local function check_variable_names(checked, variables)
  local names, is_known = core.variable_names(checked), {}
  for _, name in ipairs(names) do
    is_known[name] = true
  end
  for _, name in ipairs(arguments.sorted_keys(variables)) do
    if not is_known[name] then
      arguments.refuse(("there is no module variable `%s`"):format(name), arguments.suggest(name, names, "variables"))
    end
  end
end

---`module:call`.
---@param module shadelua.Module
---@param callee string|shadelua.CallOptions
---@param ... any
---@return any
function cpu.call_method(module, callee, ...)
  local options, name = NO_OPTIONS, callee
  if type(callee) == "table" then
    check_call_options(callee)
    options, name = callee --[[@as shadelua.RunOptions]], callee[1]
  end
  local checked, handle = functions.find(module, target_of(options), name --[[@as string]], ...)
  if options.variables then
    check_variable_names(checked, options.variables)
  end
  return (run(checked, handle, options, false, ...))
end

---@param module shadelua.Module
---@param options shadelua.RunOptions
---@param text string
---@param is_statements boolean
---@return shadelua.core.Checked
---@return integer handle
---@return shadelua.Outcome
local function make(module, options, text, is_statements)
  local snippet = { path = options.path or "<input>", text = text, is_statements = is_statements, type = options.type }
  for name, type in (options.parameters or ""):gmatch("([%w_]+)%s*:%s*([^,]+)") do
    snippet[#snippet + 1] = { name = name, type = type }
  end
  return module:inquire(target_of(options), core.make_function, snippet)
end

---Works out an expression in the scope of the module.
---@param module shadelua.Module
---@param options shadelua.RunOptions
---@param text string
---@return shadelua.Outcome
function cpu.evaluate(module, options, text)
  local checked, handle, outcome = make(module, options, text, false)
  if not options.check_only then
    outcome.value, outcome.text = run(checked, handle, options, true)
  end
  return outcome
end

---Runs statements in the scope of the module.
---@param module shadelua.Module
---@param options shadelua.RunOptions
---@param text string
---@return shadelua.Outcome
function cpu.execute(module, options, text)
  local checked, handle, outcome = make(module, options, text, true)
  if not options.check_only then
    run(checked, handle, options, false)
  end
  return outcome
end

---Makes an expression into a function of `options.parameters`.
---@param module shadelua.Module
---@param options shadelua.RunOptions
---@param text string
---@return fun(...: any): any
---@return shadelua.Outcome outcome with no value
function cpu.compile(module, options, text)
  local checked, handle, outcome = make(module, options, text, false)
  return function(...)
    return (run(checked, handle, options, false, ...))
  end, outcome
end

---@class shadelua.Test
---@field name string
---@field run fun() raises the test's failure

---The module's own tests, in the order in which they are written.
---@param module shadelua.Module
---@param options shadelua.RunOptions
---@return shadelua.Test[]
function cpu.tests(module, options)
  local checked = module:checked(target_of(options))
  local found, tests = core.tests(checked), {}
  table.sort(found, function(a, b)
    return a.order < b.order
  end)
  for index, test in ipairs(found) do
    tests[index] = {
      name = test.name,
      run = function()
        local passed, diagnostics, was_interrupted =
          core.run(checked, test.handle, options.step_limit, options.interrupt, nil, false)
        if not passed then
          table.insert(diagnostics[1].notes, { message = ("in the test `%s`"):format(test.name) })
          raise_unless(false, diagnostics, was_interrupted)
        end
      end,
    }
  end
  return tests
end

return cpu
