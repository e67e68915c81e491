local shaders = require "tests.support.shaders"
local support = require "tests.support"

describe("wrong usage", function()
  for line, expected in pairs {
    ["frobnicate"] = "unknown command `frobnicate`",
    ["a.shade"] = "write `shadelua compile a.shade`",
    ["compile"] = "needs a file",
    ["compile a.shade a.shade"] = "takes one file",
    ["compile a.shade -t vulkan -t opengl"] = "takes one target",
    ["compile a.shade --strp"] = "did you mean `--strip`?",
    ["compile a.shade -o"] = "requires an argument",
    ["compile a.shade --output="] = "empty",
    ["compile a.shade -o x.spv -o y.spv"] = "at most 1 time",
    ["compile a.shade --emit elf"] = "`code`, `asm`, `ir`, `c-array`",
    ["compile a.shade --color=pink"] = "`auto`, `always`, `never`",
    ["compile a.shade -D =3"] = "-D NAME=VALUE",
    ["compile a.shade -g --strip"] = "only one",
    ["compile a.shade --set colour=red"] = "colour",
    ["compile a.shade -t cpu"] = "makes no code",
    ["check"] = "at least one file",
    ["check a.shade -o a.spv"] = "unknown option `-o`",
    ["run"] = "needs a script",
    ["targets a.shade"] = "takes no file",
  } do
    it(("exits 2 for `shadelua %s`"):format(line), function()
      local arguments, folder = {}, support.folder { ["a.shade"] = shaders.COMPUTE }
      for word in line:gmatch("%S+") do
        arguments[#arguments + 1] = word
      end
      local done = folder:shadelua(arguments)
      assert.same({ 2, "" }, { done.status, done.stdout })
      assert.matches("^shadelua: error: ", done.stderr)
      support.assert_contains(done.stderr, expected)
      assert.same({ "a.shade" }, folder:list())
    end)
  end
end)

describe("a plain command line", function()
  local options = require "shadelua.cli.options"
  local Report = require "shadelua.cli.report"

  local function parse(name, words)
    return { pcall(options.parse, name, require("shadelua.cli." .. name), words, Report.new()) }
  end

  it("is read without argparse", function()
    local folder = support.folder { ["a.shade"] = shaders.COMPUTE }
    folder:write("spy.lua", "io.write(type(package.loaded.argparse))")
    assert.equal("nil", folder:shadelua({ "compile", "-l", "spy.lua", "a.shade", "--strip", "-o", "a.spv" }).stdout)
    assert.equal("table", folder:shadelua({ "compile", "-lspy.lua", "a.shade" }).stdout)
  end)

  it("means what argparse takes it to", function()
    local WORDS = { "a", "", "-", "-o", "--output", "-t", "-e", "-O", "-q", "--emit", "asm", "-j", "--nothing" }
    for _, name in ipairs { "compile", "convert" } do
      for number = 0, (#WORDS) ^ 4 - 1, 283 do
        local words = {}
        for place = 1, 4 do
          words[place] = WORDS[number // (#WORDS) ^ (place - 1) % #WORDS + 1]
        end
        -- A closing `--` means nothing, but only argparse reads it.
        local expected = parse(name, table.move(words, 1, 4, 1, { [5] = "--" }))
        assert.same(expected, parse(name, words), table.concat(words, " "))
      end
    end
  end)
end)

describe("--help", function()
  it("lists commands whose own help lists only options that the manual describes", function()
    local manual, commands = support.read(support.root .. "/docs/command.md"), {}
    for command in support.shadelua({ "--help" }).stdout:gmatch("\n   (%l+) ") do
      commands[#commands + 1] = command
      support.assert_contains(manual, "| `shadelua " .. command)
      local done = support.shadelua { command, "--help" }
      assert.same({ 0, "" }, { done.status, done.stderr })
      assert.matches("^Usage: shadelua " .. command, done.stdout)
      for option in done.stdout:gmatch("\n   (%-[%w-]+)") do
        support.assert_contains(manual, "| `" .. option)
      end
    end
    assert.equal("compile", commands[1])
  end)
end)

describe("--version", function()
  it("prints the name and the version", function()
    local done = support.shadelua { "--version" }
    assert.equal(0, done.status)
    assert.matches("^shadelua %d+%.%d+%.%d+\n$", done.stdout)
  end)
end)

describe("shadelua targets", function()
  it("lists each target with its base and where it was defined", function()
    local define = '\nrequire("shadelua.targets").define("%s", { extends = "vulkan1.1" })\n'
    local folder = support.folder { ["mine.lua"] = define:format("loaded") }
    folder:write("path/found.lua", define:format("found"))
    local done = folder:shadelua({ "targets", "-l", "mine.lua" }, { env = { SHADELUA_TARGETS = "path" } })
    assert.same({ 0, "" }, { done.status, done.stderr })
    assert.matches("\nloaded +vulkan1%.1 +mine%.lua:2\n", done.stdout)
    assert.matches("\nfound +vulkan1%.1 +path/found%.lua:2\n", done.stdout)
    for _, name in ipairs { "cpu", "opengl", "vulkan", "vulkan1.0", "vulkan1.4" } do
      assert.matches("\n" .. name .. " +%S+ +built in\n", done.stdout)
    end
  end)
end)
