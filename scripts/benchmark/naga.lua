-- Times text to SPIR-V beside naga only parsing and validating. Its argument is the folder of the workloads.
local host = require "shadelua.host"
local shade = require "shadelua"
local timing = require "scripts.benchmark.timing"

package.cpath = host.executable:match("^.*/") .. "?.so"
if not package.searchpath("bench_naga", package.cpath) then
  print("naga: skipped, as wgpu-native is missing. `scripts/setup bench` takes it from conda-forge.")
  return
end
local naga = require "bench_naga"

local source, wgsl = timing.read(arg[1] .. "/100.shade"), timing.read(arg[1] .. "/100.wgsl")
local lines = select(2, timing.read(arg[1] .. "/100.comp"):gsub("\n", ""))

-- The first fault is found by the parser, and the second only by the validator.
assert(not naga.accepts(wgsl .. "fn"))
assert(not naga.accepts(wgsl .. "@compute @workgroup_size(0) fn empty() {}"))

timing.heading("against parsing WGSL", "shadelua", "naga " .. naga.version)
timing.compare(("warm, %d lines, vulkan1.3"):format(lines), function()
  assert(#shade.parse(source, { name = "workload" }):compile("vulkan1.3", { validate = false }).code > 0)
end, function()
  assert(naga.accepts(wgsl))
end)
