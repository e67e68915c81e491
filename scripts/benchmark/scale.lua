-- How time and memory grow with the source. scripts/bench runs it with the folder of the workloads.
local filesystem = require "shadelua.filesystem"
local host = require "shadelua.host"
local shade = require "shadelua"
local shapes = require "scripts.benchmark.shapes"
local timing = require "scripts.benchmark.timing"

package.cpath = host.executable:match("^.*/") .. "?.so"
local peer = require "bench_peer"

local SHAPES = { "functions", "one_function", "modules" }
local TARGETS = {
  "vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3", "vulkan1.4", "opengl",
  "glsl", "glsl-es", "webgl2", "wgsl", "msl", "hlsl", "shade",
}
local SMALL, LARGE = 100, 1000 -- functions
local FEWEST_ROUNDS, SECONDS_FOR_MORE = 3, 0.6

local folder = arg[1]

---@param functions integer
---@return integer
local function lines_in(functions)
  return select(2, timing.read(("%s/%d.comp"):format(folder, functions)):gsub("\n", ""))
end

---Writes a workload's modules, unless they are there already.
---@param shape string
---@param functions integer
---@param target string
---@return string path of the root
local function root_of(shape, functions, target)
  local is_fragment = target == "webgl2"
  local home = ("%s/%s-%d-%s"):format(folder, shape, functions, is_fragment and "fragment" or "compute")
  if filesystem.mkdir(home) then
    local workload = timing.read(("%s/%d.shade"):format(folder, functions))
    for name, text in pairs(shapes[shape](is_fragment and shapes.as_fragment_stage(workload) or workload)) do
      local file <close> = assert(io.open(("%s/%s.shade"):format(home, name), "wb"))
      assert(file:write(text))
    end
  end
  return home .. "/main.shade"
end

---The processor's seconds for one compile, with its share of collecting the garbage.
---@param path string
---@param target string
---@param count integer
---@return number
local function time(path, target, count)
  local start = os.clock()
  for _ = 1, count do
    assert(#shade.load(path):compile(target, { validate = false }).code > 0)
  end
  collectgarbage()
  return (os.clock() - start) / count
end

---Each turn of the large source stands between two of the small one, which are about as long.
---@param shape string
---@param target string
---@return number seconds for the large one
---@return number ratio
local function measure(shape, target)
  local small_root, large_root = root_of(shape, SMALL, target), root_of(shape, LARGE, target)
  local count = LARGE // SMALL // 2
  shade.load(small_root):compile(target) -- so that what is timed is valid
  time(large_root, target, 1)
  local times, ratios, start = {}, {}, os.clock()
  local before = time(small_root, target, count)
  repeat
    local seconds, after = time(large_root, target, 1), time(small_root, target, count)
    times[#times + 1], ratios[#ratios + 1] = seconds, 2 * seconds / (before + after)
    before = after
  until #times >= FEWEST_ROUNDS and #times % 2 == 1 and os.clock() - start >= SECONDS_FOR_MORE
  return timing.median(times), timing.median(ratios)
end

---@param target string
---@return number
local function peak_megabytes(target)
  local root, output = root_of("functions", LARGE, target), folder .. "/scaled"
  local ok, kilobytes = peer.spawn(host.executable, "compile", "--no-validate", "-t", target, root, "-o", output)
  assert(ok)
  return kilobytes / 1024
end

-- A child's peak is never less than this process's, so these come first.
local peaks = {}
for _, target in ipairs(TARGETS) do
  peaks[target] = peak_megabytes(target)
end

local title = ("%d to %d lines"):format(lines_in(SMALL), lines_in(LARGE))
print(("| %-22s |      more functions | one longer function |        more modules | peak memory |"):format(title))
print("|------------------------|--------------------:|--------------------:|--------------------:|------------:|")
for _, target in ipairs(TARGETS) do
  local cells = {}
  for index, shape in ipairs(SHAPES) do
    local seconds, ratio = measure(shape, target)
    cells[index] = ("%.1f times, %4.0f ms"):format(ratio, 1000 * seconds)
  end
  print(("| %-22s | %19s | %19s | %19s | %8.1f MB |"):format(target, cells[1], cells[2], cells[3], peaks[target]))
end
