-- Replays what the fuzzers have found, and keeps their Lua in working order. scripts/fuzz runs the fuzzers themselves.
local oracle = require "tests.fuzz.oracle"
local shade = require "shadelua"
local shaders = require "tests.support.shaders"
local support = require "tests.support"

local FOUND = support.root .. "/tests/fuzz/found/"

local function assemble(text)
  local version = "spv" .. (text:match "; Version: ([%d.]+)" or "1.0")
  local command = { support.tool "spirv-as", "--preserve-numeric-ids", "--target-env", version, "-o", "-", "-" }
  local run = support.execute(command, { stdin = text })
  assert(run.status == 0, run.stderr)
  return run.stdout
end

describe("what a fuzzer found is refused or compiles:", function()
  for _, name in ipairs(support.list(FOUND)) do
    it(name, function()
      local extension, bytes = name:match "%w+$", support.read(FOUND .. name)
      local format = extension:find "^spv" and "spirv" or extension
      assert.same({}, (oracle.faults(format, extension == "spvasm" and assemble(bytes) or bytes)))
    end)
  end
end)

local SAMPLES = {
  shade = shaders.COMPUTE,
  ir = shade.parse(shaders.COMPUTE):ir(),
  spirv = support.compile(shaders.COMPUTE).code,
}

local function sabotage(module_name, key, replacement)
  local module = require(module_name)
  local original = module[key]
  module[key] = replacement
  return setmetatable({}, { __close = function() module[key] = original end })
end

local function first_fault(format)
  return oracle.faults(format, SAMPLES[format])[1].message
end

describe("the oracle", function()
  it("has no quarrel with good input, nor with a refusal", function()
    for format, bytes in pairs(SAMPLES) do
      assert.same({ {}, true }, { oracle.faults(format, bytes) })
      assert.same({ {}, false }, { oracle.faults(format, bytes:sub(1, -5)) })
    end
  end)

  it("sees SPIR-V that the validator refuses", function()
    local _ <close> = sabotage("shadelua.ext.spirv_tools", "validate", function() return nil, "planted" end)
    support.assert_contains(first_fault "shade", "the validator refuses the SPIR-V: planted")
  end)

  it("sees a Lua error in a printer, and outside any target", function()
    for module_name, key in pairs { ["shadelua.printer"] = "print", ["shadelua.generators"] = "generate" } do
      local _ <close> = sabotage(module_name, key, function() error("planted") end)
      for format in pairs(SAMPLES) do
        support.assert_contains(first_fault(format), "planted")
      end
    end
  end)
end)

it("a campaign makes new inputs that still compile", function()
  for format, bytes in pairs(SAMPLES) do
    local options = { "--format=" .. format, "--folder=" .. support.folder().path, "--seconds=1" }
    local try, mutate = assert(loadfile(support.root .. "/tests/fuzz/campaign.lua"))(support.root, options)
    try(bytes)
    local compiled = 0
    for seed = 1, 100 do
      local mutant = mutate(bytes, seed) or bytes
      if mutant ~= bytes and select(2, oracle.faults(format, mutant, true)) then compiled = compiled + 1 end
    end
    assert.is_true(compiled > 0, format)
  end
end)

it("seeds and a dictionary come from the project's shaders", function()
  if support.is_sanitized() then return end
  local folder = support.folder()
  local run = support.shadelua { "run", support.root .. "/tests/fuzz/seed.lua", "spirv", folder.path }
  assert.same({ 0, "" }, { run.status, run.stderr })
  assert.is_true(#folder:list "seeds" > 200)
  support.assert_contains(folder:read "dictionary", [["\x11\x00\x02\x00"]])
end)
