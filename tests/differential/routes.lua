-- The ways to run a generated program, each of which must agree with the evaluator.
local driver = require "tests.support.driver"
local lifting = require "tests.lifting.lifting"
local shade = require "shadelua"

local routes = {}

-- Buffers go by binding, since GLSL gives them other names.
local DATA, GIVEN, POOL = 0, 1, 2

-- Where the GLSL targets put a push block.
local PUSH_AS_UNIFORM = 15

local function read_back(target, optimize)
  return function(module, program)
    local code = module:compile(program.needs.half and "vulkan" or target, { optimize = optimize }).code
    return lifting.load("random.spv", code)
  end
end

-- The same program with nothing for the checker to fold: literals pass through a call, and constants are variables.
local function unfolded(_, program)
  local assignments = {}
  local source = program.source:gsub("\nval ([%w_]+): (%S+) = ([^\n]*)", function(name, type, value)
    table.insert(assignments, ("    %s = %s\n"):format(name, value))
    return ("\nvar %s: %s;"):format(name, type)
  end)
  source = source:gsub("\ncompute[^\n]*\n", function(heading)
    return heading .. table.concat(assignments)
  end)
  source = source:gsub("\n +[^$ ][^\n]*", function(statement)
    return (statement:gsub("%f[%w_][iuf]%d%d%([-%d.]+%)", "opaque(%0)"))
  end)
  return shade.parse(source .. "fun opaque[T](x: T) T { return x; }")
end

local function from_glsl(module)
  return lifting.load("random.comp", module:compile("glsl").code)
end

local function converted(module, program)
  return lifting.as_shade(read_back("vulkan", true)(module, program))
end

local ONLY_32_BITS = { wide = true, half = true }

-- `through` turns the module into the one that is run. A route skips the programs that need what it `lacks`.
-- What the evaluator runs is also compiled for Vulkan and validated; no driver is to blame for a fault there.
routes.ALL = {
  { name = "unfolded", target = "cpu", through = unfolded },
  { name = "vulkan", target = "vulkan" },
  { name = "vulkan1.0", target = "vulkan1.0", lacks = { half = true } },
  { name = "optimized", target = "vulkan", optimize = true },
  { name = "ir", target = "vulkan", through = lifting.lifted },
  { name = "shade", target = "cpu", through = lifting.as_shade },
  { name = "lifted", target = "cpu", through = read_back("vulkan1.0") },
  { name = "optimized-cpu", target = "cpu", through = read_back("vulkan", true) },
  { name = "lifted-optimized", target = "wgsl", through = read_back("vulkan", true), lacks = { wide = true } },
  { name = "lifted-glsl", target = "cpu", through = from_glsl, lacks = { half = true }, has_no_push = true },
  { name = "converted", target = "vulkan", through = converted },
  { name = "opengl", target = "opengl", lacks = { wide = true, half = true, push = true } },
  { name = "glsl", target = "glsl", lacks = { half = true } },
  { name = "glsl-es", target = "glsl-es", lacks = ONLY_32_BITS },
  { name = "wgsl", target = "wgsl", lacks = { wide = true } },
  { name = "hlsl", target = "hlsl", lacks = ONLY_32_BITS },
  { name = "msl", target = "msl", lacks = { wide = true } },
}

function routes.find(name)
  for _, route in ipairs(routes.ALL) do
    if route.name == name then return route end
  end
end

function routes.can_run(route, program)
  for need in pairs(program.needs) do
    if route.lacks and route.lacks[need] then return false end
  end
  return true
end

local function first_difference(expected, actual, path)
  if type(expected) ~= "table" then
    return expected ~= actual and ("%s is %s, not %s"):format(path, actual, expected)
  end
  for key, part in pairs(expected) do
    local difference = first_difference(
      part,
      actual[key],
      (math.type(key) and "%s[%d]" or "%s.%s"):format(path, math.type(key) and key - 1 or key)
    )
    if difference then return difference end
  end
end

-- Returns a function that takes a route, and says how its result differs from the evaluator's, if it does.
function routes.judge(program)
  local module = shade.parse(program.source, { name = "random" })
  local data, pool = module:type("Data"), module:type("Pool")
  local given = module:type("Given"):pack(program.given)
  local pushed = program.pushed and module:type("Pushed"):pack(program.pushed)

  local function run(changed, route)
    local buffers = { [DATA] = data:pack(program.data), [GIVEN] = given, [POOL] = pool:pack(program.pool) }
    buffers[PUSH_AS_UNIFORM] = route.has_no_push and pushed and pushed .. ("\0"):rep(-#pushed % 16) or nil
    local settings = { target = route.target, optimize = route.optimize }
    settings.uniforms = not route.has_no_push and { pushed = pushed } or nil
    local words = driver.run(changed, buffers, settings)
    return { data = data:unpack(driver.pack(words[DATA])), pool = pool:unpack(driver.pack(words[POOL])) }
  end

  local expected, results = run(module, { target = "cpu" }), {}
  assert(not first_difference(expected, expected, ""), "the program gives a NaN, on which routes may differ")
  return function(route)
    local changed, key = route.through and route.through(module, program) or module, route
    if route.target == "cpu" then
      lifting.lifted(changed):compile("vulkan")
    elseif route.target == "vulkan" and not route.optimize then
      -- The driver takes most of the time, so it is not given the same SPIR-V twice.
      key = changed:compile("vulkan", { validate = false }).code
    end
    results[key] = results[key] or run(changed, route)
    local difference = first_difference(expected, results[key], "")
    return difference and difference:sub(2)
  end
end

return routes
