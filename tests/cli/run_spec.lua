local lfs = require "lfs"
local support = require "tests.support"

local function run(script, ...)
  return support.folder({ ["main.lua"] = script }):shadelua { "run", "main.lua", ... }
end

describe("shadelua run", function()
  it("passes every word after the script, options too", function()
    local script = 'print(arg[0], #arg, table.concat(arg, "|"), select("#", ...), ...)'
    local done = run(script, "--help", "a b", "--", "", "--color")
    assert.same({ 0, "" }, { done.status, done.stderr })
    assert.equal("main.lua\t5\t--help|a b|--||--color\t5\t--help\ta b\t--\t\t--color\n", done.stdout)
  end)

  it("runs -l files first, once each", function()
    local folder = support.folder { ["first.lua"] = 'print("first")', ["main.lua"] = 'print("main", ...)' }
    local done = folder:shadelua { "run", "-l", "first.lua", "--load=./first.lua", "main.lua", "-l" }
    assert.equal("first\nmain\t-l\n", done.stdout)
  end)

  it("gives the script the API, standard input and the exit status", function()
    local script = 'io.write(type(require("shadelua").parse), io.read("a")) os.exit(7)'
    local done = support.folder({ ["main.lua"] = script }):shadelua({ "run", "main.lua" }, { stdin = " in" })
    assert.same({ 7, "function in" }, { done.status, done.stdout })
  end)

  it("runs a script's finalisers as it ends, and keeps the status", function()
    local script = 'kept = setmetatable({}, { __gc = function() io.write("last") end }) '
    for ending, status in pairs { [""] = 0, ['error("no")'] = 1, ["os.exit(7, true)"] = 7 } do
      local done = run(script .. ending)
      assert.same({ status, "last" }, { done.status, done.stdout })
    end
  end)

  it("reads the script from standard input for -", function()
    assert.equal("a\n", support.shadelua({ "run", "-", "a" }, { stdin = "print(...)" }).stdout)
  end)

  it("passes over a byte-order mark and a #! line, and keeps the line numbers", function()
    local done = run('\u{FEFF}#!/usr/bin/env -S shadelua run\r\nerror("second")\r\n')
    support.assert_contains(done.stderr, 'main.lua:2:1: error: second\n  2 | error("second")\n')
  end)

  it("runs as a script's interpreter", function()
    local folder = support.folder { tool = '#!/usr/bin/env -S shadelua run\nprint("tool", ...)' }
    support.execute { "chmod", "+x", folder:file("tool") }
    local path = support.executable:match("^.*/") .. ":" .. os.getenv("PATH")
    assert.equal("tool\t-x\n", support.execute({ folder:file("tool"), "-x" }, { env = { PATH = path } }).stdout)
  end)

  it("shows an error with the script's own calls, and none of ours", function()
    local done = run('local function fail()\n  error("no good")\nend\nfail()\n')
    assert.equal(1, done.status)
    assert.matches("^main.lua:2:3: error: no good\n.*\nmain.lua:4:1: note: called from here\n", done.stderr)
    support.assert_lacks(done.stderr, "shadelua/")
  end)

  it("reports a syntax error, an error that is not a string, and endless recursion", function()
    for script, expected in pairs {
      ["\nlocal = 1"] = "main.lua:2:1: error: <name> expected",
      ["error({})"] = "main.lua:1:1: error: a table was raised",
      ["error()"] = "main.lua:1:1: error: nil",
      ["local function f() return 1 + f() end f()"] = "stack overflow",
    } do
      local done = run(script)
      assert.equal(1, done.status)
      support.assert_contains(done.stderr, expected)
      assert.is_true(#done.stderr < 2000)
    end
  end)

  it("renders a failure that the script does not catch", function()
    local done = run('require("shadelua").parse("fun f() f32 { return nope; }", { name = "s" }):compile("vulkan")')
    assert.equal(1, done.status)
    assert.matches(":1:22: error: [^\n]*nope", done.stderr)
  end)

  it("says which line of the script raised a failure that has no place", function()
    local done = run('\nlocal module = require("shadelua").load("absent.shade")')
    assert.matches("^shadelua: error: [^\n]*absent.shade.*\nmain.lua:2:1: note: called from here", done.stderr)
  end)

  it("names a script that it cannot read", function()
    local done = support.folder():shadelua { "run", "absent.lua" }
    assert.equal(1, done.status)
    assert.equal("shadelua: error: cannot read `absent.lua`: no such file or directory\n", done.stderr)
  end)

  it("fails when what the script wrote does not fit on the disk", function()
    local script = support.folder():write("main.lua", 'io.write("text")')
    local done = support.execute { "sh", "-c", '"$0" run "$1" >/dev/full', support.executable, script }
    assert.equal(1, done.status)
    support.assert_contains(done.stderr, "no space left")
  end)
end)

describe("the host", function()
  local SHADER = '#[stage("compute")] fun main() {}\n'

  it("runs through a symbolic link, found on PATH", function()
    local folder = support.folder { ["a.shade"] = SHADER }
    assert(lfs.link(support.executable, folder:file("linked"), true))
    local options = { cwd = folder.path, env = { PATH = folder.path } }
    local done = support.execute({ "linked", "compile", "a.shade" }, options)
    assert.same({ 0, "" }, { done.status, done.stderr })
    assert.is_true(folder:exists("a.spv"))
  end)

  it("never loads a file from the working folder in place of its own modules", function()
    local folder = support.folder { ["a.shade"] = SHADER }
    for _, name in ipairs { "argparse", "dkjson", "lfs", "shadelua", "shadelua/cli", "shadelua/ext/spirv_tools" } do
      folder:write(name .. ".lua", 'io.stderr:write("stray") os.exit(9)')
    end
    local arguments = { "compile", "a.shade", "--layout", "a.json" }
    local done = folder:shadelua(arguments, { env = { LUA_PATH = "./?.lua;;", LUA_INIT = "os.exit(9)" } })
    assert.same({ 0, "" }, { done.status, done.stderr })
  end)

  it("takes modules from SHADELUA_SOURCE, and calls a fault in one a bug", function()
    local source = support.folder { ["lua/shadelua/cli/targets.lua"] = "local missing\nreturn missing.field" }
    local done = support.shadelua({ "targets" }, { env = { SHADELUA_SOURCE = source.path } })
    assert.equal(3, done.status)
    assert.matches("^shadelua: error: internal error: .*this is a bug in shadelua", done.stderr)
    support.assert_lacks(done.stderr, "traceback")
  end)
end)
