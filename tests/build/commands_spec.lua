local Project = require "tests.build.project"
local dkjson = require "dkjson"
local support = require "tests.support"

local kernel, contains = Project.kernel, support.assert_contains

local function rich_project()
  return Project.new([[
    build.project { include = { "lib" }, targets = { "vulkan", "glsl", "mine" }, options = { N = 2.0 } }
    build.load "hooks.lua"
    build.shaders { "fx/*.shade", "out/made.shade" }
    build.shaders { "sky.frag", permutations = { LEVEL = { 1.0, "1 + 1" }, OFF = { false } }, targets = { "msl" } }
    build.pipeline { name = "p", compute = "fx/plain.shade", host = { "c" }, targets = { "wgsl" } }
    build.rule { inputs = { "fx/plain.shade" }, outputs = { "out/made.shade" }, run = function(ctx)
      io.open(ctx.outputs[1], "w"):write(io.open(ctx.inputs[1]):read("a"))
    end }
  ]], {
    ["fx/it's $a.shade"] = kernel("n.N + $seven()", "use n;"), ["fx/plain.shade"] = kernel(1),
    ["lib/n.shade"] = "#[option] pub val N: u32 = 1;",
    ["sky.frag"] = "#version 450\nlayout(location = 0) out vec4 c;\nvoid main() { c = vec4(LEVEL / 4); }\n",
    ["hooks.lua"] = 'require("shadelua").comptime.define("seven", function() return (require "seven") end)',
    ["seven.lua"] = "return 7",
    ["targets/mine.lua"] = 'require("shadelua.targets").define("mine", { extends = "msl" })',
  })
end

describe("--list", function()
  for _, script in ipairs {
    "shadelua build --list %s | sh -e",
    "cd fx && shadelua build .. --list %s | sh -e",
  } do
    it("gives commands that make what a build does: " .. script, function()
      for _, flags in ipairs { { "-g" }, { "--profile=release", "-DN=5" } } do
        local built, listed = rich_project(), rich_project()
        built:build(table.unpack(flags))
        local done = listed:shell(script:format(table.concat(flags, " ")))
        assert.same({ 0, "" }, { done.status, done.stderr })
        local expected = built:tree()
        expected["manifest.json"] = nil
        Project.assert_same_tree(expected, listed:tree())
      end
    end)
  end

  it("puts a compile after the one whose code or layout file it names", function()
    local project = Project.new([[
      build.pipeline { name = "p", compute = "a.shade", layout = "out/vulkan/debug/obj/a.spv.layout.json" }
      build.shaders { "out/vulkan/debug/obj/a.spv", targets = { "wgsl" } }
      build.shaders { "a.shade" }
    ]], { ["a.shade"] = kernel(1) })
    local done = project:shell("shadelua build --list | sh -e")
    assert.same({ 0, "" }, { done.status, done.stderr })
    project:build()
    project:write("a.shade", "broken")
    assert.equal("0 built, 1 failed, 2 skipped\n", project:try().stdout)
  end)

  it("writes nothing, and spells a plain step out", function()
    local project = rich_project()
    local lines, path = project:build("--list"), "out/vulkan/debug/obj/fx/plain.spv"
    local line = "\nshadelua compile fx/plain.shade -t vulkan -I lib -I . -l hooks.lua -o %s --layout %s.layout.json"
    contains(lines, line:format(path, path))
    assert.is_false(project:exists("out"))
    local steps = Project.json_lines(project:build("--list", "--diagnostics", "json"))
    assert.equal(select(2, lines:gsub("\n", "")), #steps)
    assert.same({ step = "out/made.shade", inputs = { "fx/plain.shade" }, outputs = { "out/made.shade" }, needs = {},
      command = { "shadelua", "compile", "--project", ".", "--build-step", "out/made.shade", "--profile", "debug" },
    }, steps[1])
  end)

  it("gives commands that Ninja can run and keep up to date", function()
    local ninja, project = support.tool("ninja"), rich_project()
    assert(os.rename(project:file("fx/it's $a.shade"), project:file("fx/a.shade")))
    local rules = { "rule step\n  command = $words --depfile $out.d\n  depfile = $out.d" }
    for _, step in ipairs(Project.json_lines(project:build("--list", "--diagnostics=json", "-tvulkan"))) do
      local words = table.concat(step.command, " ")
      rules[#rules + 1] = ("build %s: step %s\n  words = %s"):format(step.step, table.concat(step.inputs, " "), words)
    end
    project:write("build.ninja", table.concat(rules, "\n") .. "\n")
    assert.equal(0, project:shell(ninja).status)
    contains(project:shell(ninja).stdout, "no work to do")
    contains(project:shell("touch -d '1 minute' lib/n.shade && " .. ninja).stdout, "[1/1] shadelua compile fx/a.shade")
  end)

  it("has a --build-step that is refused when misused", function()
    local folder = rich_project().folder
    contains(folder:shadelua({ "compile", "--build-step", "out/none" }).stderr, "the recipe has no step `out/none`")
    assert.equal(2, folder:shadelua({ "compile", "--build-step", "out/made.shade", "-o", "x" }).status)
    assert.equal(2, folder:shadelua({ "compile", "fx/plain.shade", "--profile", "release" }).status)
  end)
end)

describe("--project", function()
  it("gives other commands the recipe's include folders, Lua files and targets, from any folder", function()
    local project = rich_project()
    project:write("fx/a.shade", kernel("n.N + $seven()", "use n; #[test] fun t() { assert($seven() == 7); }"))
    project:write("script.lua", 'print(require("shadelua").targets.find("mine").family)')
    project:write("loads.lua", 'print(require("shadelua").parse("use n; fun f() u32 { return 41; }"):call("f"))')
    assert.equal("41\n", project:shell("shadelua run -I lib loads.lua").stdout)
    for command, expected in pairs {
      ["check a.shade -t mine"] = "", ["reflect a.shade"] = '"module": "fx.a"', ["test a.shade"] = "1 passed",
      ["targets"] = "mine", ["run ../script.lua"] = "msl", ["run ../loads.lua"] = "41",
    } do
      local done = project:shell("cd fx && shadelua --project .. " .. command)
      assert.same({ 0, "" }, { done.status, done.stderr })
      contains(done.stdout, expected)
    end
    local depfile = project:shell("cd fx && shadelua compile a.shade --project .. --depfile -").stdout
    for _, path in ipairs { "../fx/a.shade", "../lib/n.shade", "../hooks.lua", "seven.lua", "../Shadefile.lua" } do
      contains(depfile, path)
    end
    assert.is_false(project:exists("out"))
  end)
end)

describe("--watch", function()
  it("prints a line for each change, and outlives errors", function()
    local project = Project.new('build.load "hooks.lua"\nbuild.shaders { "fx/*.shade" }', {
      ["fx/a.shade"] = kernel("n.N", "use lib.n;"), ["lib/n.shade"] = "pub val N: u32 = 1;", ["hooks.lua"] = "",
    })
    local script = [[shadelua build --watch --diagnostics json 2>errors & echo $!; wait]]
    local path = support.executable:match("^.*/") .. ":" .. os.getenv("PATH")
    local watcher = assert(io.popen(("cd %s && PATH=%s timeout 120 sh -c %s")
      :format(support.quote(project.folder.path), support.quote(path), support.quote(script))))
    local process
    finally(function()
      support.execute { "kill", process }
      watcher:close()
    end)
    -- The events up to the next build that does something, in short.
    local function next_events()
      local events = {}
      for line in watcher:lines() do
        local event = dkjson.decode(line)
        if type(event) == "number" then
          process = event
        elseif event.path then
          events[#events + 1] = ("%s %s %s"):format(event.event, event.path:match("[^/]*$"), event.interface_changed)
        elseif event.event == "abandoned" or event.failed > 0 then
          return event.event == "abandoned" and "abandoned" or "failed"
        elseif events[1] then
          return table.concat(events, ", ")
        end
      end
    end
    local function after(name, content)
      project:write("next", content)
      assert(os.rename(project:file("next"), project:file(name)))
      return next_events()
    end
    assert.equal("changed a.spv true", next_events())
    assert.equal("changed a.spv false", after("lib/n.shade", "pub val N: u32 = 2;"))
    assert.equal("changed b.spv true", after("fx/b.shade", kernel(1)))
    assert.equal("failed", after("fx/b.shade", kernel("m.M", "use lib.m;")))
    assert.equal("changed b.spv false", after("lib/m.shade", "pub val M: u32 = 2;"))
    project:remove("out/vulkan/debug/obj/fx/b.spv")
    assert.matches("^changed b%.spv", next_events())
    assert.equal("abandoned", after("hooks.lua", "error('broken')"))
    project:remove("fx/a.shade")
    assert.equal("removed a.spv nil", after("hooks.lua", ""))
    assert.equal("broken", Project.json_lines(project:read("errors"))[2].message)
  end)
end)

describe("the progress bar", function()
  it("is drawn on a terminal, and erased", function()
    local script = support.tool("script")
    local project = Project.new('build.shaders { "*.shade" }', { ["a.shade"] = kernel(1), ["b.shade"] = kernel(2) })
    local shown = project:shell("TERM=xterm " .. script .. " -qec 'shadelua build' /dev/null").stdout
    assert.matches("^\r\27%[K%[#+ +%] 1/2 out/vulkan/debug/obj/a%.spv.*\r\27%[K2 built\r\n$", shown)
  end)
end)
