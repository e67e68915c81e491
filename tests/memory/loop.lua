-- Compiles again and again in one state, never with the same names or text, and prints the memory that it takes.
--
--   build/shadelua run tests/memory/loop.lua FOLDER COUNT [KIND]
--
-- After a quarter of the rounds, and after all, it prints the kilobytes at the peak, resident, and in Lua's heap.
-- It takes the kinds in turn, unless one is named; the last three only then. FOLDER is for its files.
local shade = require "shadelua"

local folder, count, only_kind = arg[1], math.tointeger(arg[2]), arg[3]

local SHADER = [[
use std.math;
rec Lens@ { zoom@: f32x4; }
rec Spark@ { position: f32x4; tint@: f32x4; }
fun scale@[T](x: T) T { return x * @.5; }
pub fun twice@(x: u32) u32 { return x * 2; }
vertex fun place@(corner: f32x4, lens@: uniform Lens@) Spark@ {
    return Spark@ { position: scale@(corner) * lens@.zoom@, tint@: f32x4(math.PI) };
}
fragment fun paint@(spark: Spark@) f32x4 { return spark.tint@; }
]]
local KERNEL = "compute(1) fun fill@(data@: []f32) { data@[0] = %s; }"
local GLSL = [[
#version 450
layout(binding = 0) buffer Data@ { float value@; };
void main() { value@ = %s; }
]]
local TEXT_TARGETS = { "glsl", "glsl-es", "msl", "wgsl", "hlsl", "shade" }

local round = 0

local function fresh(text)
  return (text:gsub("@", round))
end

local function parse(text)
  return shade.parse(fresh(text), { name = fresh "module@" })
end

local function load(extension, text)
  local path = ("%s/file%d.%s"):format(folder, round, extension)
  local file = assert(io.open(path, "wb"))
  assert(file:write(text))
  file:close()
  local _ <close> = setmetatable({}, { __close = function() os.remove(path) end })
  return shade.load(path)
end

local function fails(kind, action)
  return function()
    local ok, failure = pcall(action)
    assert(not ok and failure.kind == kind and #tostring(failure) > 0, failure)
  end
end

local function text_target()
  return TEXT_TARGETS[math.random(#TEXT_TARGETS)]
end

shade.comptime.define("half", function(_, number) return number / 2 end)
shade.comptime.define("broken", function(_, number) error("broken at " .. number) end)

local function spirv_of_kernel()
  return parse(KERNEL:format "@"):compile("vulkan", { validate = false }).code
end

local function pipeline(fragment_source)
  local vertex = parse(SHADER)
  local fragment = fragment_source and parse(fragment_source) or vertex
  return shade.pipeline { vertex = { vertex, fresh "place@" }, fragment = { fragment, fresh "paint@" } }
end

-- Modules that outlive their compiles.
local lasting = parse(SHADER .. "pub fun ratio(x: u32) u32 { return 1 / x; }")
local lasting_broken = parse("use std.math; fun wrong() f32 { return math.PI + unknown; }")

local KINDS = {
  again = function() return lasting:compile("vulkan", { validate = false }).layout end,
  again_text = function() return lasting:compile(text_target(), { validate = false }) end,
  again_call = function() return lasting:call("twice0", round) end,
  again_generic = function() return lasting:call("scale0", 1.5) end,
  again_type = function() return lasting:type "[4]Lens0" end,
  again_bad_call = fails("compile", function() lasting:call("ratio", 0) end),
  again_bad_type = fails("compile", function() lasting:type "Missing" end),
  again_broken = fails("compile", function() lasting_broken:compile("vulkan") end),

  spirv = function() return parse(SHADER):compile("vulkan").layout end,
  old_spirv = function() return parse(KERNEL:format "@"):compile("opengl", { debug = true }):disassemble() end,
  text = function() return parse(SHADER):compile(text_target()).layout end,
  call = function() return parse(SHADER):call(fresh "twice@", round) end,
  type = function() return parse(SHADER):type(fresh "Lens@"):pack {} end,
  hook = function() return parse(KERNEL:format "$half(@.0)"):compile("vulkan", { validate = false }) end,
  pipeline = function() return pipeline():compile("vulkan", { validate = false }) end,
  ir = function() return shade.read_ir(parse(KERNEL:format "@"):ir()):compile(text_target()) end,
  glsl = function() return load("comp", fresh(GLSL:format "@")):compile(round % 2 == 0 and "vulkan" or "wgsl") end,
  foreign = function() return load("spv", spirv_of_kernel()):compile(round % 2 == 0 and "vulkan" or "msl") end,

  bad_syntax = fails("compile", function() parse(SHADER .. "fun broken@(") end),
  bad_type = fails("compile", function() parse(KERNEL:format "unknown@ + true"):compile("vulkan") end),
  bad_hook = fails("compile", function() parse(KERNEL:format "$broken(@)"):compile("vulkan") end),
  bad_pipeline = fails("pipeline", function()
    pipeline("rec In@ { other@: u32x2; } fragment fun paint@(it: In@) f32x4 { return f32x4(1); }"):compile("vulkan")
  end),
  bad_target = fails("no-target", function() parse(SHADER):compile(fresh "target@") end),
  unsupported = fails("unsupported", function() parse(KERNEL:format "f32(f64(data@[1]) * 3)"):compile("wgsl") end),
  bad_glsl = fails("compile", function() load("comp", fresh(GLSL:format "unknown@")) end),
  bad_spirv = fails("compile", function() load("spv", spirv_of_kernel():sub(1, -5)) end),
  bad_ir = fails("compile", function()
    shade.read_ir(fresh "(shadelua-ir 1 (module main@) (function $f@ (return %x@)))")
  end),
}
local names = require("shadelua.arguments").sorted_keys(KINDS)

-- Nearly all of their memory is outside Lua's heap. The second fails late, with its lowered copy still held.
local LARGE = KERNEL:format "0; $for (i in 0..1000) { data@[i] += 1; } data@[0] = f32(f64(data@[1]) * 3)"
local lasting_large = parse(LARGE)
shade.targets.define("plain", { extends = "vulkan", capabilities = { "Shader" } })

function KINDS.large()
  return parse(LARGE):warnings()
end

KINDS.again_large = fails("unsupported", function() lasting_large:compile "plain" end)

-- A leak, to show that one is seen.
local kept = {}
function KINDS.kept()
  table.insert(kept, parse(SHADER))
end

local function kilobytes_of(field)
  local status <close> = assert(io.open("/proc/self/status"))
  return tonumber(status:read("a"):match(field .. ":%s*(%d+)"))
end

-- Nothing calls the collector until the last round, so the peak is what a user's loop would reach.
local function run_until(last)
  while round < last do
    round = round + 1
    KINDS[only_kind or names[round % #names + 1]]()
  end
  for _ = 1, 3 do -- what has a finaliser, and then what that held
    collectgarbage()
  end
  print(kilobytes_of "VmHWM", kilobytes_of "VmRSS", math.floor(collectgarbage "count"))
end

math.randomseed(1)
run_until(count // 4)
run_until(count)
