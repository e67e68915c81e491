local lfs = require "lfs"
local shaders = require "tests.support.shaders"
local support = require "tests.support"

local FILES = { "main.shade", "numbers.shade", "old.spv" }

local folder

before_each(function()
  folder = support.folder { ["main.shade"] = shaders.IMPORTER, ["numbers.shade"] = shaders.LIBRARY }
  folder:write("old.spv", "old")
end)

local function compile(...)
  return folder:shadelua { "compile", "main.shade", ... }
end

-- Runs a shell line in which `compile` is `shadelua compile main.shade`.
local function shell(line)
  local script = 'compile() { "$0" compile main.shade "$@"; }; ' .. line
  return support.execute({ "bash", "-c", script, support.executable }, { cwd = folder.path })
end

local function assert_fails(done, status, message)
  assert.equal(status, done.status, done.stderr)
  support.assert_contains(done.stderr, message)
end

local function assert_untouched()
  assert.same(FILES, folder:list())
  assert.equal("old", folder:read("old.spv"))
end

describe("a failed run leaves the old output and no other file", function()
  it("when the source has errors", function()
    folder:write("numbers.shade", shaders.BROKEN)
    assert_fails(compile("-o", "old.spv", "--layout", "a.json", "--depfile", "a.d"), 1, "numbers.shade:1:")
    assert_fails(compile("-o", "new/"), 1, "numbers.shade:1:")
    assert_untouched()
  end)

  it("when a later output has no folder", function()
    local done = compile("-o", "old.spv", "--layout", "a.json", "--depfile", "absent/a.d")
    assert_fails(done, 1, "cannot write `absent/a.d`: no such file or directory")
    support.assert_contains(done.stderr, "make the folder `absent/` first")
    assert_untouched()
  end)

  it("when an output is a folder", function()
    assert_fails(compile("-o", "old.spv", "--layout", "."), 1, "cannot write `.`: it is a folder")
    assert_untouched()
  end)

  it("when a device is full", function()
    assert_fails(compile("-o", "old.spv", "--layout", "/dev/full"), 1, "cannot write `/dev/full`: no space left")
    assert_fails(shell("compile -o - --layout old.spv >/dev/full"), 1, "to standard output: no space left")
    assert_untouched()
  end)

  it("when a file can take only part of its bytes", function()
    assert_fails(shell("ulimit -f 1; compile --emit c-array -o old.spv"), 1, "cannot write `old.spv`: file too large")
    assert_untouched()
  end)

  it("when a pipe is closed", function()
    local done = shell("exec 3> >(:); wait $!; compile -o - --layout old.spv >&3")
    assert_fails(done, 1, "to standard output: broken pipe")
    assert_untouched()
  end)

  it("when two outputs are one file", function()
    assert_fails(compile("-o", "old.spv", "--layout", "./old.spv"), 2, "two outputs")
    assert_fails(compile("-o", "new.spv", "--depfile", folder:file("new.spv")), 2, "two outputs")
    assert_fails(compile("-o", "-", "--layout", "/dev/stdout"), 2, "two outputs")
    assert_untouched()
  end)
end)

describe("an output", function()
  it("replaces the file behind a chain of symbolic links, which need not exist", function()
    folder:write("out/keep", "")
    assert(lfs.link("../old.spv", folder:file("out/near"), true))
    assert(lfs.link(folder:file("out/near"), folder:file("far"), true))
    assert(lfs.link("out/new.json", folder:file("dangling"), true))
    assert.equal(0, compile("-o", "far", "--layout", "dangling").status)
    for _, link in ipairs { "far", "out/near", "dangling" } do
      assert.equal("link", lfs.symlinkattributes(folder:file(link), "mode"))
    end
    assert.equal(compile("-o", "-").stdout, folder:read("old.spv"))
    assert.is_true(folder:exists("out/new.json"))
  end)

  it("cannot be a link to itself", function()
    assert(lfs.link("loop", folder:file("loop"), true))
    assert_fails(compile("-o", "loop"), 1, "too many levels of symbolic links")
  end)

  it("goes through a named pipe or a descriptor, which stay what they are", function()
    local code = compile("-o", "-").stdout
    assert.equal(code, shell("mkfifo pipe; compile -o pipe & cat pipe; wait").stdout)
    assert.equal("named pipe", lfs.attributes(folder:file("pipe"), "mode"))
    assert.equal(0, shell("compile -o /dev/fd/3 3>>old.spv").status)
    assert.equal("old" .. code, folder:read("old.spv"))
  end)

  it("may share a device with another", function()
    assert.equal(0, compile("-o", "/dev/null", "--layout", "/dev/null").status)
    assert.equal("char device", lfs.attributes("/dev/null", "mode"))
  end)

  it("keeps an old file's permissions, and gives a new one the umask's", function()
    assert.equal(0, shell("chmod 604 old.spv; umask 027; compile -o old.spv --layout new.json").status)
    assert.equal("rw----r--", lfs.attributes(folder:file("old.spv"), "permissions"))
    assert.equal("rw-r-----", lfs.attributes(folder:file("new.json"), "permissions"))
  end)

  it("may have the longest name that a file can", function()
    assert.equal(0, compile("-o", ("x"):rep(255)).status)
    assert.is_true(folder:exists(("x"):rep(255)))
  end)
end)

describe("an input is never overwritten", function()
  local function assert_refused(input, run)
    local before = folder:read(input)
    assert_fails(run(), 2, "would overwrite the input")
    assert.equal(before, folder:read(input))
  end

  it("however its path is spelled", function()
    assert(lfs.link("main.shade", folder:file("symbolic"), true))
    assert(lfs.link(folder:file("main.shade"), folder:file("hard")))
    assert(lfs.link(".", folder:file("here"), true))
    for _, path in ipairs { "main.shade", folder:file("./main.shade"), "symbolic", "hard", "here/main.shade" } do
      assert_refused("main.shade", function() return compile("-o", path) end)
    end
    assert_refused("main.shade", function() return shell("compile -o - >>main.shade") end)
  end)

  it("by any of the outputs", function()
    for _, option in ipairs { "-o", "--layout", "--depfile" } do
      assert_refused("numbers.shade", function() return compile(option, "numbers.shade") end)
    end
    assert.same(FILES, folder:list())
  end)

  it("by the default name", function()
    compile("--emit", "ir")
    assert_refused("main.ir", function() return folder:shadelua { "compile", "main.ir", "--emit", "ir" } end)
  end)

  it("when it is a Lua file", function()
    folder:write("hooks.lua", 'require "helper"')
    folder:write("helper.lua", "return {}")
    folder:write("path/mine.lua", 'require("shadelua.targets").define("mine", { extends = "vulkan" })')
    for _, path in ipairs { "hooks.lua", "helper.lua", "path/mine.lua" } do
      assert_refused(path, function()
        return shell("SHADELUA_TARGETS=path compile -l hooks.lua -t mine -o " .. path)
      end)
    end
  end)
end)

describe("--depfile", function()
  it("lists the source, its imports and the Lua files, and no built-in module", function()
    folder:write("main.shade", "use std.math;\n" .. shaders.IMPORTER)
    folder:write("hooks.lua", "")
    assert.equal("main.spv: main.shade numbers.shade hooks.lua\n", compile("-l", "hooks.lua", "--depfile", "-").stdout)
  end)

  it("refuses a path that the format cannot hold", function()
    assert_fails(compile("-o", "a\nb.spv", "--depfile", "a.d"), 1, "a depfile cannot name")
    assert_untouched()
  end)

  local AWKWARD = "my lib #1 $x é:\\ y"

  -- `is_stale` asks the build tool whether the output must be made again.
  local function assert_tracks_import(is_stale)
    local import = folder:write(AWKWARD .. "/numbers.shade", shaders.LIBRARY)
    os.remove(folder:file("numbers.shade"))
    is_stale()
    assert.is_false(is_stale())
    assert(lfs.touch(import, os.time() + 100))
    assert.is_true(is_stale())
  end

  local function command()
    local line = "%s compile main.shade -o 'a b.spv' --depfile a.d -I %s"
    return (line:format(support.quote(support.executable), support.quote(AWKWARD)):gsub("%$", "$$"))
  end

  it("lets Make follow an import with an awkward path", function()
    folder:write("Makefile", ("a\\ b.spv:\n\t%s\n-include a.d\n"):format(command()))
    assert_tracks_import(function()
      local done = support.execute({ support.tool("make") }, { cwd = folder.path })
      assert.equal(0, done.status, done.stderr)
      return done.stdout:find("compile main.shade") ~= nil
    end)
  end)

  it("lets Ninja follow an import with an awkward path", function()
    local rules = "rule shade\n  command = %s\n  depfile = a.d\nbuild a$ b.spv: shade main.shade\n"
    folder:write("build.ninja", rules:format(command()))
    assert_tracks_import(function()
      local done = support.execute({ support.tool("ninja") }, { cwd = folder.path })
      assert.equal(0, done.status, done.stderr)
      return done.stdout:find("no work to do") == nil
    end)
  end)
end)

it("`-o DIR/` makes the folder, where the layout file may go too", function()
  local done = compile("-o", "new/deep/", "--layout", "new/deep/main.json")
  assert.equal(0, done.status, done.stderr)
  assert.same({ "main.json", "main.spv" }, folder:list("new/deep"))
end)
