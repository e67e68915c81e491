-- Keeps several threads busy with every kind of input and target. `scripts/test --threads` runs it to look for races.
local Project = require "tests.build.project"
local shade = require "shadelua"
local support = require "tests.support"

local TARGETS = { "vulkan", "vulkan1.0", "glsl", "msl", "wgsl", "hlsl", "shade" }
local HOOKS = 'require("shadelua").comptime.define("size", function(ctx, path) return #ctx.read(path) end)'

-- Each kind of input twice, so that two threads can be in the same code at once.
local function sources()
  local files = { ["hooks.lua"] = HOOKS, ["in/data.txt"] = "data", ["in/tint.h"] = "uniform vec4 tint;" }
  for copy = 1, 2 do
    local kernel = Project.kernel("u32(sin(math.PI / 7) * 100.5)", "use std.math;")
    for name, text in pairs {
      ["kernel.shade"] = kernel,
      ["hooked.shade"] = Project.kernel '$size("data.txt")',
      ["text.ir"] = shade.parse(kernel):ir(),
      ["binary.spv"] = support.compile(kernel).code,
      ["old.frag"] = '#include "tint.h"\nvoid main() { gl_FragColor = tint * 0.1; }',
      ["es.frag"] = "#version 300 es\nout highp vec4 colour; void main() { colour = vec4(0.3); }",
      ["scene.vert"] = support.read(support.root .. "/tests/lifting/shaders/scene.vert"),
    } do
      files[("in/%d%s"):format(copy, name)] = text
    end
    files[("bad/%d.shade"):format(copy)] = Project.kernel "missing"
    files[("bad/%d.frag"):format(copy)] = "void main() { missing(); }"
    files[("bad/%d.spv"):format(copy)] = files["in/1binary.spv"]:sub(1, -5)
  end
  return files
end

local function assert_same_trees(folder, first, second)
  local compared = support.execute({ "diff", "-r", "--exclude=.*", first, second }, { cwd = folder.path })
  assert.same({ 0, "" }, { compared.status, compared.stdout })
end

describe("four threads give what one does", function()
  it("in `convert`, with inputs that fail among them", function()
    local folder, runs = support.folder(sources()), {}
    for _, threads in ipairs { "1", "4" } do
      local words = { "convert", "in", "bad", "-l", "hooks.lua", "-q", "-o", threads, "-j", threads }
      for _, target in ipairs(TARGETS) do
        table.insert(words, "--target=" .. target)
      end
      runs[threads] = folder:shadelua(words)
    end
    assert.equal(1, runs["4"].status)
    assert.same(runs["1"], runs["4"])
    assert.is_true(#folder:list "4/hlsl" >= 20)
    assert_same_trees(folder, "1", "4")
  end)

  it("in `build`, with and without the optimiser", function()
    local project = Project.new(([[
      build.load "hooks.lua"
      build.project { targets = { "%s" } }
      build.shaders { "in/*.shade", "in/*.frag", "in/*.vert", "in/*.spv" }
    ]]):format(table.concat(TARGETS, '", "')), sources())
    for _, threads in ipairs { "1", "4" } do
      project:build("-q", "--out", threads, "-j", threads)
      project:build("-q", "--out", threads, "-j", threads, "--profile", "release", "-t", "vulkan")
    end
    assert.is_true(project:exists "4/vulkan/release/obj/in/2old.frag.spv")
    for _, target in ipairs(TARGETS) do
      assert_same_trees(project.folder, "1/" .. target, "4/" .. target)
    end
  end)
end)

if support.is_sanitized "libtsan" then
  -- Only the REPL, on the main thread, has any business with the flag that Ctrl-C sets.
  it("ThreadSanitizer sees a race that a declared file is made to cause", function()
    local folder = support.folder { ["race.lua"] = 'require("shadelua.host").take_interrupt()' }
    folder:write("in/a.shade", Project.kernel "1")
    folder:write("in/b.shade", Project.kernel "2")
    local words = { "convert", "in", "-o", "out", "-j2", "-l", "race.lua" }
    local run = folder:shadelua(words, { env = { TSAN_OPTIONS = "" } })
    support.assert_contains(run.stderr, "ThreadSanitizer: data race")
  end)
end
