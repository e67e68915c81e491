-- Takes any bytes from one of the parsers through to emission, and says what went wrong. A refusal is not a fault.
local Module = require "shadelua.module"
local core = require "shadelua.core"
local diagnostics = require "shadelua.diagnostics"
local errors = require "shadelua.errors"
local foreign = require "shadelua.foreign"
local generators = require "shadelua.generators"
local shade = require "shadelua"

local oracle = {}

-- Compiling validates, so invalid SPIR-V is an internal error.
local function compiling(target, options)
  return function(module)
    return module:compile(target, options).layout
  end
end

local function describe_to_host(module)
  local layout = module:compile("vulkan", { validate = false }).layout
  for _, name in ipairs(generators.names()) do
    generators.generate(name, layout)
  end
end

-- The first stage of each kind that draws, or else the first of all.
local function as_pipeline(module)
  local stages, entries = {}, module:compile("vulkan", { validate = false }).layout.entries
  for _, entry in ipairs(entries) do
    if entry.stage ~= "compute" then stages[entry.stage] = stages[entry.stage] or { module, entry.name } end
  end
  stages.compute = not next(stages) and entries[1] and { module, entries[1].name } or nil
  return shade.pipeline(stages):compile(#entries % 2 == 0 and "msl" or "vulkan").layout
end

local function read_back(text)
  local ok, again = pcall(Module.read_ir, text)
  if not ok then error("the IR does not read back: " .. tostring(again), 0) end
  return again
end

local function round_trip(module)
  local text = module:ir("vulkan")
  local again = read_back(text)
  if again:ir("vulkan") ~= text then error("the IR reads back as another text", 0) end
  again:compile("vulkan")
end

local SPIRV_ROUTES = {
  { "vulkan", compiling "vulkan" },
  { "vulkan1.0", compiling "vulkan1.0" },
  { "vulkan1.1 -g", compiling("vulkan1.1", { debug = true }) },
  { "vulkan1.2 --strip", compiling("vulkan1.2", { strip = true }) },
  { "opengl", compiling "opengl" },
}

local OTHER_ROUTES = { { "ir", round_trip }, { "reflect", describe_to_host }, { "pipeline", as_pipeline } }
for _, target in ipairs { "glsl", "glsl-es", "webgl2", "msl", "wgsl", "hlsl", "shade" } do
  table.insert(OTHER_ROUTES, { target, compiling(target) })
end

local OPENERS = { shade = Module.parse, ir = Module.read_ir }

function OPENERS.spirv(code)
  return Module.of_foreign("main", foreign.new("spirv", "main.spv", code, { include = {} }))
end

-- The validator is skipped for code that is newer than it, so the reader must hold on its own.
local function lift_unvalidated(code)
  local lifted = core.lift_spirv(code, "main", "main.spv", #code % 8 == 0 and "vulkan" or "opengl")
  if lifted then
    local module = Module.read_ir "(shadelua-ir 1 (module main))"
    module.lifted = lifted
    read_back(module:ir("vulkan"))
  end
end

local function with_traceback(failure)
  return errors.is(failure) and failure or debug.traceback(tostring(failure), 2)
end

local function show(failure)
  diagnostics.to_json(failure.diagnostics)
  return tostring(failure)
end

-- What `action` gives, or nothing. A fault is added to `faults`.
local function attempt(faults, route, action, argument)
  local ok, outcome = xpcall(action, with_traceback, argument)
  if ok then return outcome or true end
  local is_refusal, message = false, outcome
  if errors.is(outcome) then
    is_refusal, message = xpcall(show, with_traceback, outcome)
  end
  if not is_refusal or outcome.kind == "internal" then
    table.insert(faults, { route = route, message = message })
  end
end

-- The faults that an input shows, each with `route` and `message`, and whether it became SPIR-V. `format` is "shade",
-- "ir" or "spirv". `is_quick` takes only one or two routes, always the same for the same bytes.
function oracle.faults(format, bytes, is_quick)
  local faults = {}
  if format == "spirv" then attempt(faults, "lift", lift_unvalidated, bytes) end
  local module = attempt(faults, "read", OPENERS[format], bytes)
  local choice = tonumber(core.digest(bytes):sub(1, 8), 16)

  local function take(routes)
    local is_emitted = false
    for _, route in ipairs(is_quick and { routes[choice % #routes + 1] } or routes) do
      is_emitted = attempt(faults, route[1], route[2], module) ~= nil or is_emitted
    end
    choice = choice // #routes
    return is_emitted
  end

  local is_emitted = module ~= nil and take(SPIRV_ROUTES)
  if is_emitted or module and not is_quick then take(OTHER_ROUTES) end
  return faults, is_emitted
end

-- The same for faults that differ only in their names, numbers and details.
function oracle.kind_of(fault)
  local first_line = fault.message:match("^[^\n]*"):gsub("^shadelua: error: ", "")
  return (first_line:gsub("%b``", "_"):gsub("%b''", "_"):gsub("%b[]", ""):gsub("([^:%d])%d+", "%1N"))
end

return oracle
