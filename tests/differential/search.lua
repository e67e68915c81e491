-- Runs many generated programs, prints each disagreement with its seed, and counts the programs that each route ran.
--
--   build/shadelua run tests/differential/search.lua FIRST LAST [ROUTE...]
--   build/shadelua run tests/differential/search.lua SEED [ROUTE]   prints that program, shrunk if ROUTE fails on it
local script = arg[0]:find("^/") and arg[0] or require("lfs").currentdir() .. "/" .. arg[0]
local root = script:match("^(.*)/tests/differential/search%.lua$")
package.path = ("%s/?.lua;%s/?/init.lua;%s"):format(root, root, package.path)
local driver = require "tests.support.driver"
local generate = require "tests.differential.generator"
local routes = require "tests.differential.routes"
local support = require "tests.support"

-- A driver may crash or hang, so the programs run in other processes, this many in each.
local BATCH, SECONDS_FOR_A_BATCH = 200, 1800

-- Nearly all the time goes into Mesa's compiler. Its cache would only fill up.
local DRIVER_SETTINGS = "GALLIVM_PERF=nopt LP_NUM_THREADS=0 MESA_SHADER_CACHE_DISABLE=true"

-- Debian 12's lavapipe is slower than the one that scripts/setup installs, and miscompiles more programs.
local function vulkan_driver()
  local manifest = not os.getenv("VK_DRIVER_FILES") and support.current_lavapipe()
  return manifest and "VK_DRIVER_FILES=" .. support.quote(manifest) or ""
end

local function route_named(name)
  return routes.find(name) or error(("there is no route `%s`"):format(name), 0)
end

local function chosen_routes()
  local chosen = {}
  for index = 3, #arg do
    chosen[index - 2] = route_named(arg[index])
  end
  return chosen[1] and chosen or routes.ALL
end

-- Prints "start SEED ROUTE" before each run, and "end" after it with any fault.
local function run_batch(first, last)
  local function announced(seed, name, action, ...)
    io.write(("start %d %s\n"):format(seed, name)):flush()
    local ok, result = pcall(action, ...)
    local fault = (not ok or type(result) == "string") and tostring(result):sub(1, 400):gsub("%s+", " ") or ""
    io.write(("end %s\n"):format(fault))
    return ok and result
  end
  -- The current lavapipe does not load once EGL has brought in older libraries.
  for _, route in ipairs(chosen_routes()) do
    if route.target ~= "cpu" then pcall(driver.device, "vulkan") end
  end
  for seed = first, last do
    local program = generate(seed)
    local judge = announced(seed, "evaluator", routes.judge, program)
    for _, route in ipairs(judge and chosen_routes() or {}) do
      if routes.can_run(route, program) then announced(seed, route.name, judge, route) end
    end
  end
end

local function search(first, last)
  local runs, faults = {}, 0
  local function report(seed, name, fault)
    faults = faults + 1
    io.write(("seed %d, %s: %s\n"):format(seed, name, fault)):flush()
  end
  local environment = ("SHADELUA_BATCH=1 %s %s"):format(DRIVER_SETTINGS, vulkan_driver())
  local executable, path = support.quote(support.executable), support.quote(script)
  local command = ("%s timeout %d %s run %s"):format(environment, SECONDS_FOR_A_BATCH, executable, path)
  while first <= last do
    local batch_end, seed, name = math.min(first + BATCH - 1, last), first, "evaluator"
    local batch = assert(io.popen(("%s %d %d %s"):format(command, first, batch_end, table.concat(arg, " ", 3))))
    for line in batch:lines() do
      if line:find("^start ") then
        seed, name = line:match("(%d+) (.*)")
        runs[name] = (runs[name] or 0) + 1
      elseif line:find("^end .") then
        report(seed, name, line:sub(5))
      end
    end
    local has_ended, _, status = batch:close()
    if not has_ended then report(seed, name, ("the process ended with status %d"):format(status)) end
    first = (has_ended and batch_end or math.tointeger(seed)) + 1
  end
  for _, route in ipairs { { name = "evaluator" }, table.unpack(chosen_routes()) } do
    print(("%6d programs on %s"):format(runs[route.name] or 0, route.name))
  end
  print(("%6d disagreements"):format(faults))
  return faults == 0
end

local first, last = math.tointeger(arg[1]), math.tointeger(arg[2])
if not first then
  io.stderr:write("usage: search.lua FIRST LAST [ROUTE...], or search.lua SEED [ROUTE]\n")
  os.exit(2)
elseif not last then
  local program = generate(first)
  io.write(arg[2] and require("tests.differential.reduce")(program, route_named(arg[2])) or program.source)
elseif os.getenv("SHADELUA_BATCH") then
  run_batch(first, last)
else
  chosen_routes()
  os.exit(search(first, last), true)
end
