local api = require "tests.api.helpers"
local driver = require "tests.support.driver"
local helpers = require "tests.foreign.helpers"
local shade = require "shadelua"
local support = require "tests.support"

local fails, where = api.fails, helpers.where

local EMPTY = "#version 450\nvoid main() {}\n"

local function refused(name, text, ...)
  return (fails("compile", function() helpers.module(name, text) end, ...))
end

local function stage_of(name, text, options)
  return helpers.module(name, text or EMPTY, options):compile("vulkan").layout.entries[1].stage
end

-- The word that a compute stage stores, whose expression is `VALUE`.
local function value_of(module)
  local device = driver.device()
  local buffer, pass = device:buffer(4), device:compute()
  pass:pipeline(device:compute_pipeline(module))
  pass:bind("Out", buffer)
  pass:dispatch(1)
  pass:finish()
  return (string.unpack("<f", buffer:bytes()))
end

local STORE = "layout(binding = 0) buffer Out { float word; };\nvoid main() { word = VALUE; }\n"

describe("a GLSL file's stage", function()
  it("comes from its extension, in either case", function()
    for name, stage in pairs {
      ["a.vert"] = "vertex", ["a.vs"] = "vertex", ["a.VERT"] = "vertex", ["a.vert.glsl"] = "vertex",
      ["a.b.Frag.GLSL"] = "fragment", ["a.fs"] = "fragment", ["a.fsh"] = "fragment", ["a.comp"] = "compute",
    } do
      assert.equal(stage, stage_of(name), name)
    end
  end)

  it("comes from a pragma before that, and from the option before either", function()
    local text = "#version 450\n// #pragma shader_stage(vertex)\n#pragma shader_stage( compute )\nvoid main() {}"
    assert.equal("compute", stage_of("a.glsl", text))
    assert.equal("compute", stage_of("a.vert", text))
    assert.equal("compute", stage_of("a.txt", text))
    assert.equal("fragment", stage_of("a.vert", text, { stage = "frag" }))
  end)

  it("must be known, and a file with no main says that it is only for including", function()
    assert.is_nil(refused("a.glsl", EMPTY, "which stage", "--stage").include_only)
    assert.is_true(refused("a.glsl", "float f();").include_only)
    assert.is_true(refused("a.frag", "// main\n", "no `main`").include_only)
    local includer = { ["a.frag"] = '#version 330\n#include "a.h"', ["a.h"] = "" }
    assert.is_true(fails("compile", function() helpers.load(includer, "a.frag") end, "no `main`").include_only)
    local failure = refused("a.glsl", "\n#pragma shader_stage(pixle)\n" .. EMPTY)
    assert.equal("a.glsl:2:1", where(failure.diagnostics[1]))
    assert.equal(2, support.folder({ ["a.glsl"] = EMPTY }):shadelua({ "check", "a.glsl", "--stage", "x" }).status)
  end)

  it("stays in the output's name", function()
    local folder = support.folder {
      ["src/blur.frag"] = EMPTY, ["src/soft.frag.glsl"] = EMPTY, ["src/raw.glsl"] = EMPTY,
    }
    folder:shadelua { "compile", "src/blur.frag" }
    folder:shadelua { "compile", "src/soft.frag.glsl", "-t", "glsl" }
    folder:shadelua { "compile", "src/raw.glsl", "--stage", "compute", "-t", "msl" }
    assert.same({ "blur.frag.spv", "raw.metal", "soft.frag", "src" }, folder:list())
    assert.equal(2, folder:shadelua({ "compile", "blur.frag.spv" }).status)
  end)
end)

describe("GLSL's options", function()
  it("are macros", function()
    local text = "#version 450\n#if defined(OFF) || defined(NO)\n#error\n#endif\n"
      .. "#define VALUE ON + YES + N * HALF + SUM\n"
    local options = { ON = true, YES = "true", OFF = false, NO = "false", N = 6, HALF = 0.5, SUM = "(3 + 7)", IDLE = 1 }
    assert.equal(15, value_of(helpers.module("a.comp", text .. STORE, { options = options })))
  end)

  it("cannot add lines of their own", function()
    for _, options in ipairs { { A = "1\n#error" }, { A = "1 \\" }, { A = "/*" }, { ["A B"] = 1 }, { A = {} } } do
      fails("compile", function() helpers.module("a.comp", EMPTY, { options = options }) end, "macro")
    end
  end)
end)

describe("#include", function()
  local FILES = {
    ["fx/a.comp"] = '#version 450\n#include "near.glsl"\n#include <far.glsl>\n#include "near.glsl"\n' .. STORE,
    ["fx/near.glsl"] = "#pragma once\nconst float NEAR = 1;",
    ["fx/far.glsl"] = "#error the include folders come first",
    ["my lib/far.glsl"] = '#include "inner/value.glsl"',
    ["my lib/inner/value.glsl"] = '#version 450\n#include "two.glsl"\n#define VALUE NEAR + TWO',
    ["my lib/inner/two.glsl"] = "const float TWO = 2;",
  }

  it("looks beside the file and in the include folders, and is recorded", function()
    local folder = support.folder(FILES)
    assert.equal(3, value_of(shade.load(folder:file "fx/a.comp", { include = { folder:file "my lib" } })))
    assert.equal(0, folder:shadelua({ "compile", "fx/a.comp", "-I", "my lib/", "--depfile", "a.d" }).status)
    local rule = folder:read("a.d"):gsub("%s*\\\n%s*", " "):match "[^\n]*"
    local far = "my\\ lib/far.glsl my\\ lib/inner/value.glsl my\\ lib/inner/two.glsl"
    assert.equal("a.comp.spv: fx/a.comp fx/near.glsl " .. far, rule)
  end)

  it("reports what is missing, and what includes itself", function()
    local failure = refused("a.comp", '#version 450\n\n#include "no.h"\n' .. STORE)
    assert.same({ "cannot find `no.h`", "a.comp:3:1" }, { failure.message, where(failure.diagnostics[1]) })
    local files = { ["a.comp"] = EMPTY .. '#include "a.h"', ["a.h"] = '#include "a.h"\n#include "a.h"' }
    fails("compile", function() helpers.load(files, "a.comp") end, "`a.h` includes itself")
  end)
end)

describe("GLSL's errors", function()
  it("are all reported, in our format, each in its own file", function()
    for _, version in ipairs { "450", "330", "300 es" } do
      local folder = support.folder {
        ["a.frag"] = "// é\n#version " .. version
          .. '\n#include "b.h"\nvoid main() {\n  /* é */ int x = absent;\n  f(1, 2);\n}',
        ["b.h"] = "\nvoid f(int x) { x = true; }",
      }
      local run = folder:shadelua { "check", "a.frag" }
      local starts = {}
      for line in run.stderr:gmatch "%f[^\n%z]%S+: error: [^\n]*" do
        starts[#starts + 1] = line
      end
      assert.same({
        "b.h:2:1: error: `assign`: cannot convert from `const bool` to `in highp int`",
        "a.frag:5:19: error: `absent` is not declared",
        "a.frag:6:3: error: no function `f` takes these arguments",
      }, { (starts[1]:gsub("mediump", "highp")), starts[2], starts[3], starts[4] })
      support.assert_contains(run.stderr, "/* é */ int x = absent;")
      assert.equal(1, run.status)
    end
  end)

  it("are worded in the source's terms", function()
    refused("a.frag", "void main() { discard }", "unexpected `}`, expecting `;`")
    refused("a.frag", "#version 450\nvoid f();\nvoid main() { f(); }", "`f` is called, but has no body")
    refused("a.frag", "void main() { int i; gl_FragData[i] = vec4(1); }", "index of `gl_FragData`")
    assert.equal("a.frag:3:1", where(refused("a.frag", "#version 450\n#if 1\nvoid main() {}\n").diagnostics[1]))
  end)

  it("include a version that there is not", function()
    local failure = refused("a.frag", "\n#version 451\nvoid main() {}", "version")
    assert.equal("a.frag:2:1", where(failure.diagnostics[1]))
  end)

  it("from the checks point at both declarations, in the branch that is compiled", function()
    local failure = fails("pipeline", function()
      helpers.load({
        ["a.comp"] = '#version 450\n#include "b.h"\n#if 0\nbuffer B { int b; };\n#else\n'
          .. "layout(binding = 1) buffer B { int b; };\n#endif\nvoid main() { b = first.a; }",
        ["b.h"] = "layout(binding = 1) uniform A {\n  int a;\n} first;",
      }, "a.comp"):compile "vulkan"
    end, "binding-conflict")
    local diagnostic = failure.diagnostics[1]
    assert.same({ "b.h:3:3", "a.comp:6:28" }, { where(diagnostic), where(diagnostic.notes[1]) })
  end)
end)

it("GLSL is read as people save it", function()
  local text = "\n// Grüße\n  #  version 310 es\n#define VALUE \\\n 7.0\n" .. STORE
  local utf16 = "\255\254" .. text:gsub(utf8.charpattern, function(c) return string.pack("<I2", utf8.codepoint(c)) end)
  local expected = helpers.module("a.comp", text):compile("vulkan").code
  for _, saved in ipairs {
    "\239\187\191" .. text:gsub("\n", "\r\n"), (text:gsub("\n", "\r")), (text:gsub("ü", "\252")), text .. "\0",
    text .. "// no line end", utf16,
  } do
    assert.equal(expected, helpers.module("a.comp", saved):compile("vulkan").code)
  end
end)

it("glslang is loaded only for GLSL", function()
  local code = helpers.module("a.comp", EMPTY):compile("vulkan").code
  assert.equal("nil\ntable\n", api.script([[
    local shade = require "shadelua"
    for _, path in ipairs { "a.spv", "a.comp" } do
      shade.load(path):compile "vulkan"
      print(type(package.loaded["shadelua.ext.glslang"]))
    end]], { ["a.spv"] = code, ["a.comp"] = EMPTY }))
end)

it("several threads compile GLSL at once, and get what one does", function()
  local files = { ["a.h"] = "uniform vec4 tint;", ["a.vert"] = "#version 450\nvoid main() { gl_Position = vec4(N); }" }
  files["b.frag"] = '#include "a.h"\nvoid main() { gl_FragColor = tint * float(N); }'
  files["task.lua"] = [[return function(job)
    local module = require("shadelua").load(job % 2 == 0 and "a.vert" or "b.frag", { options = { N = job } })
    return module:compile(job % 3 == 0 and "vulkan1.0" or "vulkan"):disassemble()
  end]]
  local script = [[
    local jobs = {}
    for job = 1, 24 do jobs[job] = job end
    require("shadelua.workers").run {
      task = "task", jobs = jobs, load = {}, threads = THREADS,
      done = function(_, text, failure) print(assert(text, failure)) end,
    }]]
  local alone = api.script(script:gsub("THREADS", "1"), files)
  support.assert_contains(alone, "%float_24")
  assert.equal(alone, api.script(script:gsub("THREADS", "4"), files))
end)
