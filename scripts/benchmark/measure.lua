-- Times shadelua beside glslang, and prints a table. scripts/bench runs it with the folder of the workloads.
local host = require "shadelua.host"
local shade = require "shadelua"
local shapes = require "scripts.benchmark.shapes"
local timing = require "scripts.benchmark.timing"

package.cpath = host.executable:match("^.*/") .. "?.so"
local peer = require "bench_peer"

local LOOP_PASSES = 200000
local TRANSFER_BYTES = 64 << 20

local folder = arg[1]
local compare, read = timing.compare, timing.read

---@param functions integer
---@return string stem of the workload's two files
---@return integer lines of the GLSL one
local function workload(functions)
  local stem = ("%s/%d"):format(folder, functions)
  return stem, select(2, read(stem .. ".comp"):gsub("\n", ""))
end

---glslang goes to SPIR-V whatever our target is.
---@param functions integer
---@param target string
local function compare_warm(functions, target)
  local stem, lines = workload(functions)
  local source, glsl = read(stem .. ".shade"), read(stem .. ".comp")
  source = target == "webgl2" and shapes.as_fragment_stage(source) or source
  shade.parse(source, { name = "workload" }):compile(target) -- so that what is timed is valid
  compare(("warm, %d lines, %s"):format(lines, target), function()
    assert(#shade.parse(source, { name = "workload" }):compile(target, { validate = false }).code > 0)
  end, function()
    assert(peer.compile(glsl) > 0)
  end)
end

---@param functions integer
local function compare_processes(functions)
  local stem, lines = workload(functions)
  compare(("whole process, %d lines"):format(lines), function()
    assert(peer.spawn(host.executable, "compile", "-t", "vulkan1.3", stem .. ".shade", "-o", stem .. ".ours.spv"))
  end, function()
    assert(peer.spawn("glslangValidator", "--target-env", "vulkan1.3", stem .. ".comp", "-o", stem .. ".theirs.spv"))
  end)
end

---@param name "series"|"collatz"|"calls"
local function compare_loops(name)
  local loops = dofile((arg[0]:gsub("[^/]*$", "loops.lua", 1)))
  local module = shade.parse(loops.SHADE, { name = "loops" })
  local expected = loops[name](LOOP_PASSES)
  compare(name, function()
    assert(math.abs(module:call(name, LOOP_PASSES) - expected) < 1e-3)
  end, function()
    assert(loops[name](LOOP_PASSES) == expected)
  end)
end

---The goal is three times the start-up of Lua, and 10 ms.
---@param name string
---@param start fun(): boolean?
local function compare_start_up(name, start)
  local ours, luas = {}, {}
  for round = 1, timing.ROUNDS do
    ours[round] = timing.batch(function()
      assert(start())
    end)
    luas[round] = timing.batch(function()
      assert(peer.spawn("lua5.4", "-e", ""))
    end)
  end
  local our_time, lua_time = 1000 * timing.median(ours), 1000 * timing.median(luas)
  print(("| %-27s | %8.3f ms | %9.3f ms | %8.3f ms |"):format(name, our_time, lua_time, 3 * lua_time + 10))
end

---A new buffer from a string and a new string from it, against two new copies of the string.
---@param kind shadelua.gpu.Kind
local function compare_transfer(kind)
  local device <close> = require("shadelua.gpu").open(kind)
  local bytes = ("0123456789abcdef"):rep(TRANSFER_BYTES // 16)
  local function up_and_back()
    local buffer <close> = device:buffer(bytes)
    return buffer:read()
  end
  assert(up_and_back() == bytes)
  compare(kind, up_and_back, function()
    return bytes:sub(1):sub(1)
  end)
end

timing.heading("source text to code", "shadelua", "glslang")
compare_warm(2, "vulkan1.3")
compare_warm(100, "vulkan1.3")
for _, target in ipairs { "glsl", "glsl-es", "webgl2", "wgsl", "msl", "hlsl" } do
  compare_warm(100, target)
end
compare_processes(10)

print()
timing.heading("scalar loop", "evaluator", "Lua 5.4")
compare_loops("series")
compare_loops("collatz")
compare_loops("calls")

print()
print('| REPL start-up               |    shadelua | lua5.4 -e "" |        goal |')
print("|-----------------------------|------------:|-------------:|------------:|")
compare_start_up("pipe", function()
  return peer.spawn(host.executable)
end)
compare_start_up("terminal, with libedit", function()
  return peer.reach_prompt(host.executable, "shade>")
end)

print()
timing.heading("64 MB up and back", "device", "two copies")
compare_transfer("vulkan")
compare_transfer("opengl")
compare_transfer("cpu")
