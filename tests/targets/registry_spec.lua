local helpers = require "tests.api.helpers"
local settings = require "shadelua.targets.settings"
local shaders = require "tests.support.shaders"
local support = require "tests.support"
local targets = require "shadelua.targets"

local fails = helpers.fails

describe("a target", function()
  it("inherits what it does not give; a list replaces and limits merge", function()
    local target = helpers.target {
      extends = "vulkan1.1",
      capabilities = { "Shader" },
      limits = { sets = 8, push_bytes = false },
    }
    assert.equal(target, targets.find(target.name))
    assert.same({ "vulkan1.1", "spirv", "1.3" }, { target.extends, target.family, target.spirv_version })
    assert.same({ "Shader" }, { table.unpack(target.capabilities) })
    assert.same({ 8, 16384 }, { target.limits.sets, target.limits.uniform_bytes, target.limits.push_bytes })
    assert.same({ true, false }, { targets.allows(target, "Matrix"), targets.allows(target, "Float64") })
    assert.equal(4, targets.find("vulkan1.1").limits.sets)
  end)

  it("prints as its name", function()
    assert.equal("wgsl", tostring(targets.find("wgsl")))
  end)

  it("is read-only at every depth, and apart from its definition", function()
    local definition = { extends = "vulkan", capabilities = { "Shader" } }
    definition.instructions = { a = { b = { operands = 1 } } }
    local target = helpers.target(definition)
    definition.capabilities[1], definition.instructions.a.b.operands = "Float64", 2
    for _, change in ipairs {
      function() target.flip_y = false end,
      function() target.other = 1 end,
      function() table.insert(target.capabilities, "Int64") end,
      function() target.limits.sets = 1 end,
      function() target.instructions.a.b.operands = 3 end,
    } do
      fails("compile", change, "read-only")
    end
    assert.has_error(function() setmetatable(target, nil) end)
    assert.same({ "Shader", 1 }, { target.capabilities[1], target.instructions.a.b.operands })
  end)

  it("may declare members of its own, for its descendants too", function()
    local base = helpers.target { extends = "cpu", fields = { level = "integer", exact = "boolean" }, level = 1 }
    local child = helpers.target { extends = base, level = 2, exact = false }
    assert.same({ 2, false }, { child.level, child.exact })
    assert.equal(7, settings.apply(child, { "level=7" }).level)
    fails("compile", function() helpers.target { extends = base, level = "high" } end, "`level`", "an integer")
  end)

  it("takes a version as a number too", function()
    assert.equal("1.4", helpers.target({ extends = "vulkan1.1", spirv_version = 1.4 }).spirv_version)
  end)

  local looped = {}
  looped.again = looped
  for expected, definition in pairs {
    ["did you mean `capabilities`"] = { capabilites = {} },
    ["did you mean `Float64`"] = { capabilities = { "Flaot64" } },
    ["`capabilities` of target `faulty` must be a list"] = { capabilities = { Shader = true } },
    ["no SPIR-V extension"] = { extensions = { "VK_KHR_swapchain" } },
    ["did you mean `push_bytes`"] = { limits = { push_byte = 1 } },
    ["a whole number"] = { limits = { sets = "4" } },
    ["must be true or false"] = { flip_y = 1 },
    ["`-1..1`"] = { depth = "0..2" },
    ["did you mean `promote-variables`"] = { passes = { "promote-variable" } },
    ["`1.6`"] = { spirv_version = "2.0" },
    ["must be a function"] = { descriptor_binding = 3 },
    ["an identifier"] = { entry_name = "a b" },
    ["an extension has"] = { extension = "/../x" },
    ["how many operands"] = { instructions = { core = { dot = "two" } } },
    ["every target has"] = { fields = { depth = "string" } },
    ["holds itself"] = { fields = { data = "table" }, data = looped },
    ["`name` of target"] = { name = "other" },
    ["no field `1`"] = { "Shader" },
    ["`extends` must be"] = { extends = 5 },
  } do
    it("is refused at `define` with: " .. expected, function()
      definition.extends = definition.extends or "vulkan"
      fails("compile", function() targets.define("faulty", definition) end, expected)
      fails("no-target", function() targets.find("faulty") end)
    end)
  end

  it("needs a new, plain name, and a way to compile", function()
    local taken = helpers.target({ extends = "cpu" }).name
    fails("compile", function() targets.define(taken, { extends = "cpu" }) end, "already defined", "registry_spec.lua:")
    fails("compile", function() targets.define("../up", { extends = "cpu" }) end, "cannot be named")
    fails("compile", function() targets.define("baseless", {}) end, "has no `compile`")
    local script = 'print(select(2, pcall(require("shadelua.targets").define, "opengl", { extends = "cpu" })).message)'
    support.assert_contains(helpers.script(script), "`opengl` is already defined")
  end)

  it("that does not exist is a failure that lists the others, and the file that would define it", function()
    local failure = fails("no-target", function() targets.find("vulkn") end, "did you mean `vulkan`")
    assert.equal("vulkn", failure.target)
    for _, word in ipairs { "vulkn.lua", "SHADELUA_TARGETS", "opengl", "vulkan1.2" } do
      support.assert_contains(failure.message, word)
    end
    fails("no-target", function() helpers.target { extends = "absent" } end, "absent", "`-l FILE.lua`")
    fails("no-target", function() targets.find("Metal") end, "did you mean `msl`")
  end)
end)

describe("SHADELUA_TARGETS", function()
  local function defining(name, base)
    return ('require("shadelua.targets").define("%s", { extends = "%s" })'):format(name, base)
  end

  local function compile(target)
    return support.folder {
      ["a.shade"] = shaders.COMPUTE,
      ["first/mine.lua"] = defining("mine", "base"),
      ["second/mine.lua"] = 'error("hidden")',
      ["second/base.lua"] = defining("base", "vulkan1.1"),
      ["second/vulkan.lua"] = 'error("hidden")',
      ["second/misnamed.lua"] = defining("other", "vulkan"),
      ["second/broken.lua"] = "\nlocal = 1",
      ["second/hen.lua"] = defining("hen", "egg"),
      ["second/egg.lua"] = defining("egg", "hen"),
      ["outside.lua"] = 'error("ran")',
    }:shadelua({ "compile", "a.shade", "-t", target, "--emit", "asm", "-o", "-" }, {
      env = { SHADELUA_TARGETS = "absent::first/:second" },
    })
  end

  it("defines a target, and its base, on first use", function()
    support.assert_contains(compile("mine").stdout, "Version: 1.3")
  end)

  it("cannot replace a built-in target", function()
    support.assert_contains(compile("vulkan").stdout, "Version: 1.6")
  end)

  for target, expected in pairs {
    misnamed = "`second/misnamed.lua` does not define it",
    broken = "second/broken.lua:2:1: error: ",
    hen = "cycle",
    ["../outside"] = "there is no target",
    nowhere = "base, broken, cpu",
  } do
    it("explains what is wrong with " .. target, function()
      local run = compile(target)
      assert.equal(1, run.status)
      support.assert_contains(run.stderr, expected)
    end)
  end
end)

describe("--set", function()
  it("changes a copy, which keeps the name", function()
    local changes = { "flip_y=false", "limits.sets=9", "capabilities=Shader,Int64", "spirv_version=1.5", "depth=-1..1" }
    local target = settings.apply(targets.find("vulkan"), changes)
    assert.same(
      { "vulkan", false, 9, 256, "Int64", "1.5", "-1..1" },
      { target.name, target.flip_y, target.limits.sets, target.limits.push_bytes, target.capabilities[2],
        target.spirv_version, target.depth }
    )
    assert.is_true(targets.find("vulkan").flip_y)
    assert.is_nil(settings.apply(target, { "entry_name=main", "entry_name=false" }).entry_name)
  end)

  for setting, expected in pairs {
    flip_y = "FIELD=VALUE",
    ["flipy=true"] = "did you mean `flip_y`",
    ["flip_y=yes"] = "true or false",
    ["limits=3"] = "limits.KEY=VALUE",
    ["limits.sets=many"] = "a whole number",
    ["compile=x"] = "in Lua",
    ["extends=opengl"] = "in Lua",
  } do
    it("refuses " .. setting, function()
      local target, problem = settings.apply(targets.find("vulkan"), { setting })
      assert.is_nil(target)
      support.assert_contains(problem, expected)
    end)
  end
end)
