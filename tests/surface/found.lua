-- By each heading of released.txt, a function that finds the names that this build has there.
local dkjson = require "dkjson"
local driver = require "tests.support.driver"
local names = require "tests.surface.names"
local shade = require "shadelua"
local support = require "tests.support"

local found = {}

local SAMPLE = support.root .. "/tests/api/sample.shade"
local SOURCE = [[
  enum Kind { Point } rec Body { kind: Kind; turn: f32x2x2; pos: f32x2; }
  compute(1) fun run(bodies: []Body) { }
  vertex fun place() f32x4 { return f32x4(1); }
  fragment fun paint() f32x4 { return f32x4(1); }]]
local RESOURCES = [[
  rec Point { position: f32x4; }
  vertex fun place() Point { return Point(); }
  fragment fun paint(point: Point, counts: []u32, map: Sampler2D, marks: Image2D[r32f]) {
      counts[0] = texture_levels(map);
      store(marks, i32x2(0), point.position);
  }]]

local function failure_of(...)
  return select(2, pcall(...))
end

-- The Lua API.

function found.modules()
  local exported = support.execute { support.tool("nm"), "-D", "--defined-only", support.executable .. ".so" }
  local set = {}
  for symbol in exported.stdout:gmatch(" T (%a%S*)") do
    set[symbol:gsub("^luaopen_", ""):gsub("_", ".")] = true
  end
  return set
end

for _, name in ipairs { "", ".build", ".checks", ".comptime", ".generators", ".generators.model", ".gpu", ".gpu.png",
                        ".layout", ".printer", ".spirv", ".targets" } do
  found["shadelua" .. name] = function() return names.members((require("shadelua" .. name))) end
end

function found.module()
  return names.members(shade.load(SAMPLE))
end

function found.result()
  return names.members(shade.parse(SOURCE):compile())
end

function found.pipeline()
  return names.members(shade.pipeline { vertex = shade.parse(SOURCE) })
end

function found.type()
  local module = shade.parse(SOURCE)
  return names.members(module:type "Body", module:type "[]Body", module:type "Kind", module:type "f32x2x2",
    module:type "f32x2")
end

function found.program()
  local set
  local function compile(_, program) set = names.members(program) end
  shade.parse(SOURCE):compile(shade.targets.vary(shade.targets.find "vulkan", { compile = compile }))
  return set
end

found["a hook's ctx"] = function()
  local set
  shade.comptime.define("surface", function(ctx)
    set = names.members(ctx)
    return 1
  end)
  shade.parse("val X: i32 = $surface();"):warnings()
  return set
end

function found.failure()
  local module = shade.parse "compute(1) fun run(xs: []f16) { xs[0] = 1; }"
  local includer = support.folder { ["lib.glsl"] = "float f();" }
  return names.members(failure_of(shade.parse, "fun"), failure_of(shade.targets.find, "none"),
    failure_of(module.compile, module, "vulkan1.0"), failure_of(shade.load, includer:file "lib.glsl"))
end

-- The refusal of a key lists those that there are.
local function options_of(...)
  local arguments = table.pack(...)
  arguments[arguments.n + 1] = { qqqqqq = 1 }
  local text = tostring(failure_of(table.unpack(arguments, 1, arguments.n + 1)))
  return text:match(" are (`[^\n]*)") or assert(text:match("it has ('[^\n]*)"), text)
end

found["options of functions"] = function()
  local module = shade.parse(SOURCE)
  local lists = {
    options_of(shade.load, SAMPLE),
    options_of(shade.parse, ""),
    options_of(shade.pipeline),
    options_of(module.compile, module, "vulkan"),
    options_of(module.call, module),
    options_of(shade.checks.define, "surface", print),
  }
  return names.matches(table.concat(lists, " "), "[%w_]+")
end

-- The devices.

local function on_device(make)
  return function() return names.members(make(driver.device("vulkan"), shade.parse(SOURCE))) end
end

found.device = on_device(function(device) return device end)
found.buffer = on_device(function(device, module) return device:buffer(module:type "Body", 1) end)
found.texture = on_device(function(device) return device:texture { width = 1 } end)
found.sampler = on_device(function(device) return device:sampler { compare = "less" } end)
found.slot = on_device(function(device, module) return device:compute_pipeline(module):slot "bodies" end)
found["a device's pipeline"] = on_device(function(device, module)
  return device:compute_pipeline(module), device:render_pipeline(module, module)
end)
found.pass = on_device(function(device)
  return device:compute(), device:render { colors = { device:texture { width = 1 } } }
end)
found["a device's limits"] = on_device(function(device)
  return device.limits, driver.device("opengl").limits, driver.device("cpu").limits
end)

found["options of devices"] = function()
  local device, module = driver.device("vulkan"), shade.parse(SOURCE)
  local texture = device:texture { width = 1 }
  local lists = {
    options_of(shade.gpu.open, "cpu"),
    options_of(device.texture, device),
    options_of(device.sampler, device),
    options_of(device.render, device),
    options_of(device.render_pipeline, device, module, module),
    options_of(texture.save, texture, "unwritten.png"),
  }
  return names.matches(table.concat(lists, " "), "[%w_]+")
end

-- Targets.

local function built_in_targets()
  return require("shadelua.host").target_names()
end

function found.targets()
  return names.of_list(built_in_targets())
end

found["a target's members"] = function()
  local set = names.keys(require("shadelua.targets.members").standard)
  for _, name in ipairs(built_in_targets()) do
    names.keys(shade.targets.find(name), set)
  end
  return set
end

function found.passes()
  return names.of_list(require("shadelua.core").passes)
end

found["stand-ins"] = function()
  return names.of_list(require("shadelua.core").stand_ins)
end

function found.printer()
  return names.keys(shade.printer.base)
end

-- What is defined in a fresh state, since other specs add their own.
local function defined_in(registry)
  return function()
    local script = ('print(table.concat(require("shadelua.%s").names(), " "))'):format(registry)
    return names.matches(support.shadelua({ "run", "-" }, { stdin = script }).stdout, "%S+")
  end
end

found.checks, found.hooks, found.generators = defined_in "checks", defined_in "comptime", defined_in "generators"

-- The command.

local function commands()
  return names.matches(support.shadelua({ "--help" }).stdout, "\n   (%l+) ")
end

found.commands = commands

for command in pairs(commands()) do
  found["shadelua " .. command] = function()
    local set = {}
    for label in support.shadelua({ command, "--help" }).stdout:gmatch("\n   (%-[%w-]+,? ?[%l-]*)") do
      names.matches(label, "%f[-]%-[%w-]+", set)
    end
    return set
  end
end

found["the REPL's commands"] = function()
  return names.matches(support.shadelua({}, { stdin = ":help\n" }).stdout, "\n:(%l+)")
end

found["environment variables"] = function()
  return names.in_files({ "lua", "targets", "core" }, "%.[cl]u?a?$", 'getenv%("(SHADELUA_[%u_]+)"')
end

found["a recipe's fields"] = function()
  local recipe, set = 'require("shadelua.build").%s { qqqqqq = 1 }', {}
  for _, call in ipairs { "project", "shaders", "pipeline", "rule" } do
    local refusal = support.folder({ ["Shadefile.lua"] = recipe:format(call) }):shadelua({ "build" }).stderr
    names.matches(refusal:match("the fields are [^\n]*"), "`(.-)`", set)
  end
  return set
end

function found.CMake()
  local package = names.read("scripts/cmake/add_shaders.cmake")
  local set = names.matches(package:match('cmake_parse_arguments%b()'):match('".*'), "[%u_]+")
  names.matches(package, "\nfunction%((%l[%w_]*)", set)
  return names.matches(names.read("CMakeLists.txt"), "\noption%(([%w_]+)", set)
end

-- Shade.

found["built-in functions"] = function()
  local set = {}
  for name, columns in names.read("core/ir/ops.def"):gmatch('\nOP%([%w_]+,%s*"([%w_]+)"([^\n]*)') do
    set[name:gsub("^image_", "")] = (columns:find("OP_FUNCTION") or columns:find("_MATHS")) and true or nil
  end
  return set
end

function found.decorators()
  return names.matches(names.read("core/check/decorators.h"), 'X%([%u_]+, "([%l_]+)", ON_')
end

found["built-in variables"] = function()
  return names.matches(names.read("core/ir/interface.h"), 'X%([%u_]+, "([%l_]+)", %u')
end

function found.std()
  local set = {}
  for _, path in ipairs(names.files({ "core/std" }, "%.shade$")) do
    local module = shade.parse(("use std.%s;"):format(path:match("([%w_]+)%.shade$")))
    if pcall(module.warnings, module) then names.matches(names.read(path), "\npub %l+ ([%w_]+)", set) end
  end
  return set
end

found["the IR's operations"] = function()
  local set = names.matches(names.read("core/ir/ops.def"), '\nOP%([%w_]+,%s*"([%w_]+)"')
  set.parameter, set.result = nil, nil -- the text has no such instruction
  return set
end

-- Stored formats.

local TEXT_TARGETS = { "glsl", "glsl-es", "webgl2", "wgsl", "msl", "hlsl" }

-- Between them, these have each kind of row on each target.
local function samples()
  local foreign = require "tests.foreign.helpers"
  local module, glsl = shade.parse(RESOURCES), foreign.module("all.frag", foreign.EVERYTHING)
  local subjects = {
    glsl,
    shade.pipeline { vertex = module, fragment = module, compute = shade.parse(SOURCE) },
    shade.pipeline { vertex = foreign.module("a.vert", "#version 450\nvoid main() { }") },
    shade.parse "compute(1) fun run(res: []u32) { res[0] = atomic_add(&res[1], 1); }",
  }
  local paths = { "tests/api/sample.shade", "tests/text/shaders", "tests/text/metal/everything.shade",
    "tests/lifting/shaders" }
  for _, path in ipairs(names.files(paths, "")) do
    subjects[#subjects + 1] = shade.load(support.root .. "/" .. path)
  end
  return subjects
end

found["the layout file"] = function()
  local set = {}
  for _, subject in ipairs(samples()) do
    for _, target in ipairs { "vulkan", "opengl", table.unpack(TEXT_TARGETS) } do
      local ok, result = pcall(subject.compile, subject, target, { validate = false })
      if ok then names.deep_keys(result.layout, { types = true }, set) end
    end
  end
  return set
end

found["a program's tables"] = function()
  local set = {}
  for _, name in ipairs(TEXT_TARGETS) do
    local target = shade.targets.vary(shade.targets.find(name), {
      compile = function(_, program)
        program:lower(shade.printer.passes)
        names.deep_keys(program:tables(), { lanes = true }, set)
      end,
    })
    for _, subject in ipairs(samples()) do
      pcall(subject.compile, subject, target)
    end
  end
  return set
end

found["the manifest"] = function()
  -- The spec of recipes holds the program to this sample.
  return names.deep_keys(dkjson.decode(names.read("tests/build/manifest-1.json")), { options = true }, {})
end

found["the report of convert"] = function()
  local folder = support.folder {
    ["in/good.shade"] = "compute(1) fun run() { }",
    ["in/wide.shade"] = "compute(1) fun run(xs: []f16) { xs[0] = 1; }",
  }
  local report = folder:shadelua({ "convert", "in", "-o", "out", "-t", "vulkan1.0", "--report", "-" }).stdout
  return names.deep_keys(dkjson.decode(report), {}, {})
end

return found
