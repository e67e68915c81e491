local json = require "dkjson"
local lfs = require "lfs"
local support = require "tests.support"

local function fragment(value)
  return ("#version 450\nlayout(location = 0) out vec4 colour;\nvoid main() { colour = vec4(%s); }\n"):format(value)
end

local VERTEX = "#version 450\nvoid main() { gl_Position = vec4(gl_VertexIndex); }\n"
local DOUBLES = "compute(1) fun run(xs: []f64) { xs[0] = 1; }"
local PAIR = "vertex fun place() f32x4 { return f32x4(1); } fragment fun paint() f32x4 { return f32x4(1); }"

-- Every file below a folder, by its path from there.
local function tree_of(path, inside, files)
  files = files or {}
  for _, name in ipairs(support.list(path)) do
    if lfs.attributes(path .. "/" .. name, "mode") == "directory" then
      tree_of(path .. "/" .. name, (inside or "") .. name .. "/", files)
    else
      files[(inside or "") .. name] = support.read(path .. "/" .. name)
    end
  end
  return files
end

local function code_in(folder, name)
  local names = {}
  local files = tree_of(folder:file(name))
  for path in pairs(files) do
    if not path:find("%.layout%.json$") then
      names[#names + 1] = path
      assert.equal(1, json.decode(files[path .. ".layout.json"]).version)
    end
  end
  table.sort(names, require("shadelua.arguments").precedes)
  return table.concat(names, " ")
end

local function convert(folder, status, line)
  local arguments = { "convert" }
  for word in line:gmatch("%S+") do
    arguments[#arguments + 1] = word
  end
  local run = folder:shadelua(arguments)
  assert.equal(status, run.status, run.stderr)
  return run
end

describe("convert", function()
  it("mirrors the tree, with a layout file beside each output", function()
    local folder = support.folder {
      ["in/a.frag"] = fragment(1),
      ["in/deep/er/b.vert.glsl"] = VERTEX,
      ["in/deep/c.spv"] = support.compile("compute(1) fun main() { }").code,
      ["in/pair.shade"] = PAIR,
      ["in/notes.txt"] = "",
      ["in/.cache/d.frag"] = "broken",
    }
    convert(folder, 0, "in -o one")
    assert.equal("a.frag.spv deep/c.spv deep/er/b.vert.spv pair.spv", code_in(folder, "one"))
    support.validate(folder:read("one/a.frag.spv"))
    convert(folder, 0, "in/ -o made/two/ -t glsl -t wgsl -t glsl")
    assert.equal("a.frag deep/c.comp deep/er/b.vert pair.paint.frag pair.place.vert", code_in(folder, "made/two/glsl"))
    assert.equal("a.frag.wgsl deep/c.wgsl deep/er/b.vert.wgsl pair.wgsl", code_in(folder, "made/two/wgsl"))
    convert(folder, 0, "in/deep/er/b.vert.glsl in/a.frag in/./a.frag -o files -t msl")
    assert.equal("a.frag.metal b.vert.metal", code_in(folder, "files"))
  end)

  it("goes on after a failure, keeps that file's old output, and groups the causes", function()
    local files = { ["in/good.frag"] = fragment(1), ["in/wide.shade"] = DOUBLES, ["out/wgsl/bad1.frag.wgsl"] = "old" }
    for index = 1, 5 do
      files[("in/bad%d.frag"):format(index)] = fragment("missing")
    end
    local folder = support.folder(files)
    local run = convert(folder, 1, "in -o out -t wgsl -t vulkan --report logs/report.json")
    support.assert_contains(run.stdout, table.concat({
      "7 shaders",
      "wgsl: 1 converted, 6 failed",
      "     5  errors in the source",
      "          in/bad1.frag",
      "          in/bad2.frag",
      "          in/bad3.frag",
      "          and 2 more",
      "     1  unsupported: Float64",
      "          in/wide.shade",
      "vulkan: 2 converted, 5 failed",
    }, "\n"))
    assert.equal(1, select(2, run.stderr:gsub("in/bad4%.frag:3:%d+: error", "")))
    assert.equal("old", folder:read("out/wgsl/bad1.frag.wgsl"))
    assert.equal("good.frag.spv wide.spv", code_in(folder, "out/vulkan"))

    local report = json.decode(folder:read("logs/report.json"))
    assert.same({ 1, 7, 14 }, { report.version, report.shaders, #report.conversions })
    assert.same({ cause = "unsupported: Float64", inputs = { "in/wide.shade" } }, report.targets[1].causes[2])
    local refused, converted = report.conversions[13], report.conversions[14]
    assert.same({ "wgsl", "failed" }, { refused.target, refused.status })
    assert.same({ "unsupported", "Float64" }, { refused.kind, refused.feature })
    assert.equal(1, refused.diagnostics[1].line)
    assert.same({ "out/vulkan/wide.spv", "out/vulkan/wide.spv.layout.json" }, converted.outputs)
  end)

  it("passes over what can only be included, and counts it", function()
    local folder = support.folder {
      ["in/a.frag"] = fragment("ONE + TWO"):gsub("\n", '\n#include "one.glsl"\n#include "two.h"\n', 1),
      ["in/one.glsl"] = "const float ONE = 1.0;",
      ["in/two.h"] = "#define TWO 2.0\n",
      ["in/host.h"] = "struct Host;",
      ["in/part.vert"] = "float part() { return 1.0; }",
      ["in/lib.shade"] = "pub fun one() f32 { return 1; }",
    }
    local report = json.decode(convert(folder, 0, "in -o out -t msl --report -").stdout)
    assert.same({ "in/lib.shade", "in/one.glsl", "in/part.vert", "in/two.h" }, report.include_only)
    assert.equal("a.frag.metal", code_in(folder, "out"))
    convert(folder, 0, "in/lib.shade -o named -t msl")
    assert.equal("lib.metal", code_in(folder, "named"))
  end)

  it("warns of a stage whose `main` is mistyped, as a recipe does", function()
    local folder = support.folder {
      ["in/typo.frag"] = fragment(1):gsub("main", "mian"),
      ["in/old.vs"] = "void Main() { gl_Position = vec4(1.0); }",
      ["in/header.glsl"] = "#version 450\n",
      ["in/part.vert"] = "// #version 450\nfloat part() { return 1.0; }",
      ["Shadefile.lua"] = 'require("shadelua.build").shaders { "in/*" }',
    }
    for _, run in ipairs { convert(folder, 0, "in -o converted"), folder:shadelua { "build" } } do
      local warned = {}
      for path in run.stderr:gmatch "(%S+): warning: this looks like a stage, but has no `main`" do
        warned[#warned + 1] = path
      end
      assert.same({ 0, { "in/old.vs", "in/typo.frag" } }, { run.status, warned })
    end
  end)

  it("gives the same bytes, diagnostics and report on any number of threads", function()
    local files = { ["tint.lua"] = 'require("shadelua").comptime.define("tint", function() return 0.5 end)' }
    for index = 1, 18 do
      local sources = { fragment(index), fragment("missing" .. index), fragment("\n#ifdef X\n#endif\n1") }
      files[("in/%d/s.frag"):format(index)] = sources[index % 3 + 1]
    end
    files["in/hook.shade"] = "fragment fun paint() f32x4 { return f32x4($tint()); }"
    local outcomes = {}
    for index, threads in ipairs { 1, 4 } do
      local folder = support.folder(files)
      local line = "in -o out -t shade -t glsl --set entry_name=start -l tint.lua --report out/r.json -j "
      local run = convert(folder, 1, line .. threads)
      outcomes[index] = { run.stdout, run.stderr, tree_of(folder:file("out")) }
    end
    assert.same(outcomes[1], outcomes[2])
    support.assert_contains(outcomes[2][3]["glsl/hook.frag"], "void start()")
  end)

  it("writes nothing if it would overwrite an input", function()
    local files = { ["in/a.shade"] = PAIR, ["in/z.frag"] = fragment(1), ["in/one.h"] = "" }
    files["in/y.vert"] = VERTEX .. '#include "one.h"\n'
    local folder = support.folder(files)
    assert(lfs.link("in", folder:file("link"), true))
    for _, line in ipairs { "in -o in -t glsl", "in -o link -t shade", "in -o in --report in/one.h" } do
      support.assert_contains(convert(folder, 2, line).stderr, "would overwrite the input")
      assert.same({ "a.shade", "one.h", "y.vert", "z.frag" }, folder:list("in"))
    end
    support.assert_contains(convert(folder, 2, "in -o out --report out/a.spv").stderr, "two outputs")
    assert.equal(files["in/z.frag"], folder:read("in/z.frag"))
  end)

  it("gives an output to one input only", function()
    local folder = support.folder {
      ["a/s.frag"] = fragment(0.25),
      ["a/s.frag.glsl"] = fragment(0.5),
      ["b/s.frag"] = fragment(0.75),
    }
    local run = convert(folder, 1, "a b -o out -t wgsl")
    support.assert_contains(run.stderr, "a/s.frag.glsl: error: `out/s.frag.wgsl` is already the output of `a/s.frag`")
    support.assert_contains(run.stdout, "2  another input has the same output")
    support.assert_contains(folder:read("out/s.frag.wgsl"), "0.25")
  end)

  it("takes one format of a tree that holds its own SPIR-V", function()
    local folder = support.folder { ["in/s.frag"] = fragment(1) }
    convert(folder, 0, "in -o in")
    local both = convert(folder, 1, "in -o out -t msl")
    support.assert_contains(both.stderr, "`--from glsl`")
    support.assert_contains(both.stdout, "choose one format with `--from`")
    convert(folder, 0, "in -o in --from glsl")
    support.assert_contains(convert(folder, 0, "in -o out -t msl --from spirv").stdout, "1 shader\n")
  end)

  it("does not search its own output, or follow a link in a circle", function()
    local folder = support.folder { ["in/s.frag"] = fragment(1) }
    assert(lfs.link(".", folder:file("in/again"), true))
    for _ = 1, 2 do
      support.assert_contains(convert(folder, 0, "in -o in/out -t shade").stdout, "1 shader\n")
    end
  end)

  it("applies --stage and -D only where they mean something", function()
    local folder = support.folder {
      ["in/plain.glsl"] = fragment("LEVEL"),
      ["in/told.glsl"] = VERTEX .. "#pragma shader_stage(vertex)\n",
      ["in/named.vert"] = VERTEX,
      ["in/option.shade"] = "#[option] val LEVEL: f32 = 1; fragment fun paint() f32x4 { return f32x4(LEVEL); }",
      ["in/none.shade"] = DOUBLES,
    }
    convert(folder, 0, "in -o out -t glsl --stage fragment -D LEVEL=0.375")
    assert.equal("named.vert none.comp option.frag plain.frag told.vert", code_in(folder, "out"))
    support.assert_contains(folder:read("out/option.frag"), "0.375")
    support.assert_contains(folder:read("out/plain.frag"), "0.375")
  end)

  it("takes a recipe's targets and include folders", function()
    local folder = support.folder {
      ["Shadefile.lua"] = 'require("shadelua.build").project { include = { "lib" } }',
      ["targets/mine.lua"] = 'require("shadelua.targets").define("mine", { extends = "msl" })',
      ["lib/one.glsl"] = "const float ONE = 1.0;",
      ["in/a.frag"] = fragment("ONE"):gsub("\n", '\n#include "one.glsl"\n', 1),
      ["in/b.vert"] = VERTEX,
    }
    convert(folder, 0, "in -o out -t mine --project . -j 2")
    assert.equal("a.frag.metal b.vert.metal", code_in(folder, "out"))
  end)

  it("reports what it cannot read or write, and converts the rest", function()
    local folder = support.folder {
      ["in/a/s.frag"] = fragment(1),
      ["in/b/s.frag"] = fragment(1),
      ["in/c.spv"] = "junk",
      ["out/a"] = "",
    }
    assert(lfs.link("nowhere", folder:file("in/gone.frag"), true))
    local run = convert(folder, 1, "missing in -o out")
    for _, part in ipairs { "read `missing`", "read `in/gone.frag`", "`out/a", "in/c.spv" } do
      support.assert_contains(run.stderr, part)
    end
    support.assert_contains(run.stdout, "1 converted, 3 failed")
    assert.is_true(folder:exists("out/b/s.frag.spv"))
  end)

  it("refuses wrong usage, and a folder with no shaders", function()
    local folder = support.folder { ["in/s.frag"] = fragment(1), ["empty/notes.txt"] = "" }
    for _, line in ipairs { "", "in", "in -o -", "in -o in/s.frag" } do
      convert(folder, 2, line)
    end
    for _, option in ipairs { "-t cpu", "-j 0", "--from hlsl" } do
      convert(folder, 2, "in -o out " .. option)
    end
    support.assert_contains(convert(folder, 1, "empty -o out").stderr, "there are no shaders in `empty`")
    assert.is_false(not not folder:exists("out"))
  end)

  it("keeps an awkward name as text", function()
    local folder = support.folder { ['in/a "\27[2J\n\255.frag'] = "void main() { missing; }" }
    local run = convert(folder, 1, "in -o out --report r.json")
    support.assert_lacks(run.stdout .. run.stderr, "\27")
    assert.equal('in/a "\27[2J\n\u{FFFD}.frag', json.decode(folder:read("r.json")).conversions[1].input)
  end)

  it("shows a progress bar on a terminal only, and no summary with -q", function()
    local folder = support.folder { ["in/a.frag"] = fragment(1), ["in/b.frag"] = fragment(2) }
    local quiet = convert(folder, 0, "in -o out -q")
    assert.equal("", quiet.stdout .. quiet.stderr .. convert(folder, 0, "in -o out").stderr)
    local line = support.quote(support.executable) .. " convert in -o out"
    local on_terminal = { support.tool("script"), "-qec", line, "/dev/null" }
    local run = support.execute(on_terminal, { cwd = folder.path, env = { TERM = "xterm" } })
    assert.matches("%] 1/2 in/a%.frag.*\27%[K2 shaders", run.stdout)
  end)
end)
