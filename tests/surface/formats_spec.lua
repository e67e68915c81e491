-- The files in version1/ stand for what users have stored, as do those in tests/ir/version1. Never change one.
local Project = require "tests.build.project"
local fails = require("tests.api.helpers").fails
local names = require "tests.surface.names"
local shade = require "shadelua"
local support = require "tests.support"

local STORED = "tests/surface/version1/"
local NEWER = "is version 2, but this shadelua reads only up to version 1"

local function as_version_2(text)
  return (text:gsub('"version": 1', '"version": 2', 1))
end

describe("stored IR text", function()
  it("is refused if it is newer", function()
    local text = names.read("tests/ir/version1/library.ir")
    shade.read_ir(text)
    fails("compile", function() shade.read_ir((text:gsub("shadelua%-ir 1", "shadelua-ir 2"))) end, NEWER)
  end)
end)

describe("a stored layout file", function()
  local function fit(parameter, path)
    local module = shade.parse(("rec Tick { dt: f32; } compute(1) fun run(%s) { }"):format(parameter))
    return shade.pipeline { compute = module, layout = path }:compile()
  end

  it("still says what a pipeline must fit", function()
    local path = ("%s/%slayout.json"):format(support.root, STORED)
    assert.same({}, fit("words: []u32, tick: uniform Tick", path).warnings)
    fails("pipeline", function() fit("words: []f32, tick: uniform Tick", path) end, "`words`")
  end)

  it("is refused if it is newer", function()
    local path = support.folder():write("layout.json", as_version_2(names.read(STORED .. "layout.json")))
    fails("compile", function() fit("", path) end, NEWER)
  end)
end)

describe("a stored manifest", function()
  local function built_before(manifest)
    return Project.new('build.shaders { "new.shade" }', {
      ["new.shade"] = Project.kernel(1),
      ["out/manifest.json"] = manifest,
      ["out/note.txt"] = "noted\n",
      ["out/mine.txt"] = "kept\n",
    })
  end

  it("still says which files are the build's own", function()
    local project = built_before(names.read(STORED .. "manifest.json"))
    assert.equal("1 built, 1 removed\n", project:build())
    assert.same({ false, true }, { project:exists("out/note.txt"), project:exists("out/mine.txt") })
  end)

  it("is refused, and kept, if it is newer", function()
    local manifest = as_version_2(names.read(STORED .. "manifest.json"))
    local project = built_before(manifest)
    support.assert_contains(project:failure(), "`out/manifest.json` " .. NEWER)
    support.assert_contains(project:failure("--clean"), NEWER)
    assert.equal(manifest, project:read("out/manifest.json"))
  end)
end)
