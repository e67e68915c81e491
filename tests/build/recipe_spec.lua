local Project = require "tests.build.project"
local core = require "shadelua.core"
local dkjson = require "dkjson"
local lfs = require "lfs"
local support = require "tests.support"

local kernel, contains = Project.kernel, support.assert_contains
local LIT = kernel("SHADOWS ? TAPS : 0", "#[option] val SHADOWS = true; #[option] val TAPS: u32 = 1;")
local GLSL = "#version 450\nlayout(location = 0) out vec4 colour;\nvoid main() { colour = vec4(LEVEL); }\n"
local DRAW = [[
  rec Point { position: f32x4; uv: f32x2; }
  rec Look { tint: f32x4; }
  vertex fun vs() Point { return Point { position: f32x4(0), uv: f32x2(0) }; }
  fragment fun fs(point: Point, look: uniform Look) f32x4 { return look.tint * point.uv.x; }
]]

describe("a recipe", function()
  it("mirrors its sources, with the bytes and layout that `compile` gives", function()
    local project = Project.new([[
      build.project { include = { "lib" }, targets = { "vulkan", "wgsl", "glsl" } }
      build.shaders { "fx/**.shade", "*.{frag,glsl}", exclude = { "fx/old/**" }, options = { LEVEL = 0.5 } }
    ]], {
      ["fx/a.shade"] = kernel("n.N", "use n;"), ["fx/deep/draw.shade"] = DRAW, ["fx/old/c.shade"] = "broken",
      ["fx/.hidden.shade"] = "broken", ["lib/n.shade"] = "pub val N: u32 = 1;",
      ["sky.frag"] = GLSL, ["only_included.glsl"] = "#define X 1\n",
    })
    project:build()
    assert.same({
      "glsl/debug/obj/fx/a.comp", "glsl/debug/obj/fx/deep/draw.fs.frag", "glsl/debug/obj/fx/deep/draw.vs.vert",
      "glsl/debug/obj/sky.frag", "vulkan/debug/obj/fx/a.spv", "vulkan/debug/obj/fx/deep/draw.spv",
      "vulkan/debug/obj/sky.frag.spv", "wgsl/debug/obj/fx/a.wgsl", "wgsl/debug/obj/fx/deep/draw.wgsl",
      "wgsl/debug/obj/sky.frag.wgsl",
    }, project:outputs())
    project.folder:shadelua { "compile", "fx/a.shade", "--project", ".", "--layout", "a.json" }
    assert.equal(project:read("a.spv"), project:read("out/vulkan/debug/obj/fx/a.spv"))
    assert.equal(project:read("a.json"), project:read("out/vulkan/debug/obj/fx/a.spv.layout.json"))
    assert.equal("fx.a", dkjson.decode(project:read("a.json")).module)
    assert.is_true(project:exists("out/glsl/debug/obj/fx/deep/draw.vs.vert.layout.json"))
    support.validate(project:read("out/vulkan/debug/obj/sky.frag.spv"))
  end)

  it("matches patterns by name, by folder and through links, and never leaves obj/", function()
    local source = kernel(1)
    local project = Project.new([[
      build.shaders { "a/**/x?.shade", "a/*/x1.shade", "b/*.shade", "../outside.shade" }
    ]], { ["a/x1.shade"] = source, ["a/p/x1.shade"] = source, ["a/p/q/xé.shade"] = source, ["a/px1.shade"] = "",
          ["a/x12.shade"] = "", ["b/[1] (%).shade"] = source, ["b/c/d.shade"] = "" })
    project:shell("mkdir in && mv a b Shadefile.lua in/ && ln -s .. in/a/p/loop")
    project:write("outside.shade", source)
    project:build("in")
    assert.same({ "__/outside.spv", "a/p/q/xé.spv", "a/p/x1.spv", "a/x1.spv", "b/[1] (%).spv" },
      project:outputs("in/out/vulkan/debug/obj"))
  end)

  it("names each permutation that `where` keeps, and compiles it with those options", function()
    local project = Project.new([[
      build.project { targets = { "vulkan", "glsl" } }
      build.shaders { "lit.shade", permutations = { TAPS = { 5, 9 }, SHADOWS = { false, true } },
        where = function(o, target) return target.name == "vulkan" and (o.SHADOWS or o.TAPS == 5) end }
      build.shaders { "sky.frag", permutations = { LEVEL = { 0.5, "1.0/3.0" } }, targets = { "glsl" } }
    ]], { ["lit.shade"] = LIT, ["sky.frag"] = GLSL })
    project:build()
    assert.same({
      "glsl/debug/obj/sky.LEVEL-0.5.frag", "glsl/debug/obj/sky.LEVEL-1.0%2F3.0.frag",
      "vulkan/debug/obj/lit.SHADOWS-false.TAPS-5.spv", "vulkan/debug/obj/lit.SHADOWS-true.TAPS-5.spv",
      "vulkan/debug/obj/lit.SHADOWS-true.TAPS-9.spv",
    }, project:outputs())
    project.folder:shadelua { "compile", "lit.shade", "-DTAPS=9" }
    assert.equal(project:read("lit.spv"), project:read("out/vulkan/debug/obj/lit.SHADOWS-true.TAPS-9.spv"))
  end)

  it("gives a shared option to the sources that declare it, and refuses one that none does", function()
    local files = { ["lit.shade"] = LIT, ["plain.shade"] = kernel(1) }
    local project = Project.new('build.project { options = { TAPS = 3 } }\nbuild.shaders { "*.shade" }', files)
    project:build("-DSHADOWS=false")
    local outputs = project:manifest().outputs
    assert.same({ { TAPS = 3, SHADOWS = "false" }, {} }, { outputs[1].options, outputs[2].options })
    assert.equal("shadelua: error: no module declares an option named `TAP`\n", project:failure("-DTAP=1"))
    project:recipe('build.shaders { "*.shade",\n options = { TAP = 3 } }')
    contains(project:failure(), "Shadefile.lua:3:14: error: no module declares an option named `TAP`")
    project:recipe('build.shaders { "*.shade", permutations = { TAPS = { 1 } } }')
    contains(project:failure(), "Shadefile.lua:2:45: error: no module of `plain.shade` declares an option named `TAPS`")
  end)

  it("keeps profiles and targets side by side", function()
    local project = Project.new([[
      build.project { targets = { "vulkan", "wgsl" },
        profiles = { capture = { debug = true, options = { TAPS = 7 } } } }
      build.shaders { "lit.shade", set = { "flip_y=false" } }
    ]], { ["lit.shade"] = LIT })
    project:build()
    project:build("--profile", "release", "-t", "vulkan")
    project:build("--profile", "capture", "-t", "vulkan")
    assert.equal("0 built, 1 up to date\n", project:build("-t", "wgsl"))
    assert.equal(4, #project:manifest().outputs)
    for profile, flags in pairs { release = { "-O", "--strip" }, capture = { "-g", "-DTAPS=7" } } do
      project.folder:shadelua { "compile", "lit.shade", table.unpack(flags) }
      assert.equal(project:read("lit.spv"), project:read("out/vulkan/" .. profile .. "/obj/lit.spv"))
    end
    assert.is_false(dkjson.decode(project:read("out/vulkan/debug/obj/lit.spv.layout.json")).flip_y)
    contains(project:failure("--profile", "relaese"), "did you mean `release`?")
    assert.equal("1 removed\n", project:build("--clean", "--profile", "release"))
    assert.equal(3, #project:outputs())
  end)

  it("builds a pipeline with its checks and host code", function()
    local project = Project.new([[
      build.project { targets = { "vulkan", "glsl" } }
      local first = build.pipeline { name = "first", vertex = "draw.shade:vs", fragment = "draw.shade:fs",
        host = { "c", "lua" } }
      build.pipeline { name = "second", vertex = "draw.shade:vs", fragment = "sky.frag", layout = first,
        permutations = { LEVEL = { 1 } }, targets = { "vulkan" } }
    ]], { ["draw.shade"] = DRAW, ["sky.frag"] = GLSL })
    project:build()
    assert.same({ "first.frag", "first.h", "first.lua", "first.vert" }, project:outputs("out/glsl/debug/pipelines"))
    assert.same({ "first.h", "first.lua", "first.spv", "second.LEVEL-1.frag.spv", "second.LEVEL-1.vert.spv" },
      project:outputs("out/vulkan/debug/pipelines"))
    assert.equal(0, project:shell("cc -fsyntax-only -x c out/vulkan/debug/pipelines/first.h").status)

    local misfit = 'name = "p", vertex = "draw.shade:vs", fragment = "draw.shade:fs", '
      .. 'layout = { { set = 0, binding = 0, kind = "storage" } }'
    project:recipe(("build.pipeline { %s }"):format(misfit))
    contains(project:failure(), "reported by the check `layout-match`")
    project:recipe(('build.pipeline { %s, warn = { "layout-match" } }'):format(misfit))
    assert.matches("^0 draw.shade:%d+:%d+: warning", ("%d %s"):format(project:try().status, project:try().stderr))
  end)

  it("writes the manifest of the committed sample", function()
    local project = Project.new([[
      build.shaders { "lit.shade", permutations = { TAPS = { 9 } } }
      build.pipeline { name = "draw", vertex = "draw.shade:vs", fragment = "draw.shade:fs", host = { "c" } }
      build.rule { outputs = { "out/note.txt" }, run = function(ctx) io.open(ctx.outputs[1], "w"):write("note") end }
    ]], { ["lit.shade"] = LIT, ["draw.shade"] = DRAW })
    project:build()
    for _, output in ipairs(project:manifest().outputs) do
      assert.equal(core.digest(project:read("out/" .. output.path)), output.hash)
      assert.equal(output.layout and core.digest(project:read("out/" .. output.layout)), output.interface_hash)
    end
    assert.equal("99aa06d3014798d86001c324468d497f", core.digest("")) -- xxHash's own test vector
    local function without_hashes(text) return (text:gsub('hash": "%x+"', 'hash": ""')) end
    local sample = support.read(support.root .. "/tests/build/manifest-1.json")
    assert.equal(without_hashes(sample), without_hashes(project:read("out/manifest.json")))
  end)

  it("gives the same bytes from any folder, in any output folder and at any -j", function()
    local project = Project.new([[
      build.project { include = { "lib" }, targets = { "glsl", "msl", "vulkan" }, debug = true }
      build.shaders { "fx/*" }
    ]], { ["fx/a.shade"] = kernel("n.f()", "use n;"), ["lib/n.shade"] = "pub fun f() u32 { return 1; }",
          ["fx/sky.frag"] = GLSL:gsub("layout", '#include "level.glsl"\nlayout'),
          ["lib/level.glsl"] = "#define LEVEL 1\n" })
    project:build("-j1")
    local elsewhere = support.folder()
    assert.equal(0, elsewhere:shadelua({ "build", project.folder.path, "--out", "there", "-j4" }).status)
    assert(lfs.link(elsewhere:file("there"), project:file("there"), true))
    Project.assert_same_tree(project:tree(), project:tree("there"))
    assert.equal("0 built, 6 up to date\n", project:shell("cd fx && shadelua build ..").stdout)
  end)

  it("shows paths from the working folder", function()
    local project = Project.new('build.shaders { "fx/*.shade" }', { ["fx/a.shade"] = kernel("nope") })
    local stderr = project:shell("cd fx && shadelua build ..").stderr
    assert.matches("^%.%./fx/a%.shade:2:%d+: error: ", stderr)
    contains(stderr, "while making `../out/vulkan/debug/obj/fx/a.spv`")
  end)
end)

describe("a mistake in a recipe", function()
  local cases = {
    { 'build.project { target = { "wgsl" } }', "2:17: error: `build.project` has no field `target`", "`targets`?" },
    { 'build.shaders { "a.shade",\n  permutation = {} }', "3:3: error: `build.shaders` has no", "`permutations`?" },
    { 'build.pipeline { name = "p", fragmnet = "a" }', "2:30: error: `build.pipeline` has no", "`fragment`?" },
    { 'build.rule { output = { "x" } }', "2:14: error: `build.rule` has no field `output`", "`outputs`?" },
    { "build.project { profiles = { p = { optimise = true } } }", "2:36: error: in `profiles`", "`optimize`?" },
    { "build.shader {}", "2:1: error: `shadelua.build` has no `shader`", "`shaders`?" },
    { 'build.shaders { "a.shade", kind = "static" }', '2:28: error: in `kind`, a shader module has no "static" form' },
    { 'build.project { kind = "shared" }', "2:17: error: ", 'no "shared" form' },
    { 'build.pipeline { name = "p", kind = "executable" }', "2:30: error: ", 'no "executable" form' },
    { 'build.project { include = "lib" }', "2:17: error: `include` must be a list", 'write `{ "lib" }`' },
    { 'build.project { targets = { "vulkn" } }\nbuild.shaders { "a.shade" }', "2:30: error: there is no target",
      "`targets/vulkn.lua` beside the recipe" },
    { 'build.shaders "a.shade"', "2:1: error: `build.shaders` takes a table" },
    { "build.shaders {}", "2:1: error: `build.shaders` needs a list" },
    { 'build.shaders { "a.shade", permutations = { N = 5 } }', "2:45: error: in `permutations`, `N` must be a list" },
    { 'build.shaders { "a.shade", permutations = { N = { 1, 1 } } }', "2:45: error: ", "the value 1 twice" },
    {
      'local p = {} for n = 1, 70 do p["N" .. n] = { 1, 2 } end\nbuild.shaders { "a.shade", permutations = p }',
      "3:28: error: there are more than 100000 permutations",
    },
    { 'build.shaders { "a.shade", options = { N = {} } }', "2:40: error: in `options`, `N` must be a boolean" },
    { 'build.shaders { "a.shade", set = { "flipy=1" } }', "2:1: error: `--set flipy=1`", "flip_y" },
    { 'build.shaders { "a.shade", debug = true, strip = true }', "2:42: error: `debug` adds" },
    { 'build.shaders { "a.shade", where = function(o) return o.N.x end }', "2:1: error: attempt to index" },
    { 'build.shaders { "a.shade" }\nbuild.shaders { "*.shade" }', "3:1: error: two steps make",
      "Shadefile.lua:2:18: note" },
    { 'build.shaders { "b.shade" }', "2:18: error: cannot read `b.shade`" },
    { 'build.pipeline { compute = "a.shade" }', "2:1: error: `build.pipeline` needs `name`" },
    { 'build.pipeline { name = "p" }', "2:1: error: a pipeline needs a stage" },
    { 'build.pipeline { name = "p", compute = "a.shade:mian" }', "2:1: error: ", "`main`?" },
    { 'build.pipeline { name = "p", compute = "a.shade", host = { "cc" } }', "2:61: error: there is no format `cc`" },
    { 'build.pipeline { name = "p", compute = "a.shade", layout = { { bindng = 0 } } }',
      "2:51: error: ", "`binding`?" },
    { 'build.rule { outputs = { "out/manifest.json" }, run = print }',
      "2:27: error: `out/manifest.json` is the build's" },
    { 'build.rule { inputs = { "x" }, outputs = { "x" }, run = print }', "2:14: error: a step needs its own output" },
    { 'build.rule { inputs = { "." }, outputs = { "x" }, run = print }', "2:26: error: ", "write `FOLDER/**`" },
    { 'build.project { out = "." }', "2:17: error: the output folder `.` holds the recipe" },
    { "build.project {}\nbuild.project {}", "3:1: error: `build.project` is called twice" },
    { 'build.load "none.lua"', "2:1: error: cannot read `none.lua`" },
    { 'build.load { "a.lua" }', "2:1: error: `build.load` takes a path, not a table" },
    { 'build:shaders { "a.shade" }', "2:1: error: `build:shaders` has a colon", "with a dot" },
    { "os.exit()", "2:1: error: `os.exit` would report success" },
    { 'require "none"', "2:1: error: module 'none' not found" },
    { "build.shaders {", "2:1: error: unexpected symbol" },
    { "build.project { a = 1 }\nbuild.shaders { 5 }", "2:17: error: ", "Shadefile.lua:3:1: error: in `build.shaders`" },
  }
  for _, case in ipairs(cases) do
    it("is an error at its line: " .. case[1], function()
      local project = Project.new(case[1], { ["a.shade"] = kernel(1) })
      local stderr = project:failure()
      assert.equal("Shadefile.lua:" .. case[2], stderr:sub(1, #case[2] + 14))
      contains(stderr, case[3] or "")
      support.assert_lacks(stderr, "shadelua/")
      assert.is_false(project:exists("out/vulkan"))
    end)
  end

  it("is an error when two steps turn out to make one file", function()
    local project = Project.new('build.shaders { "sky.*", targets = { "glsl" } }',
      { ["sky.frag"] = GLSL:gsub("LEVEL", 1), ["sky.shade"] = "fragment fun main() f32x4 { return f32x4(1); }" })
    for _ = 1, 2 do
      contains(project:failure(), "error: two steps make `out/glsl/debug/obj/sky.frag`")
    end
    project:remove("sky.frag")
    project:assert_recovers()
  end)

  it("is a warning when a pattern matches nothing", function()
    local done = Project.new('build.shaders { "fx/*.shade" }'):try()
    assert.same({ 0, "0 built\n" }, { done.status, done.stdout })
    contains(done.stderr, "Shadefile.lua:2:18: warning: no file matches `fx/*.shade`")
  end)

  it("is told apart from wrong usage", function()
    local project = Project.new("")
    for _, words in ipairs { { "-j0" }, { "--list", "--clean" }, { "a", "b" }, { "-g", "--strip" } } do
      assert.equal(2, project:try(table.unpack(words)).status)
    end
    contains(project:failure("nowhere"), "there is no Shadefile.lua in `nowhere`")
    contains(project.folder:shadelua({ "run", "-" }, { stdin = 'require("shadelua.build").project {}' }).stderr,
      "can only be called while `shadelua build` runs")
  end)
end)
