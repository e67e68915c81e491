-- Damages SPIR-V at random, and gives it to the reader with no validator in between. Each result must be refused, or be
-- IR that the verifier accepts. SHADELUA_MUTANTS=first-last runs other seeds than the usual few.
local Module = require "shadelua.module"
local core = require "shadelua.core"
local lifting = require "tests.lifting.lifting"
local mutate_spirv = require "tests.support.mutate_spirv"
local support = require "tests.support"

local first, last = (os.getenv("SHADELUA_MUTANTS") or "1-1500"):match("^(%d+)-(%d+)$")

local function pick(list)
  return list[math.random(#list)]
end

local function originals()
  local found = {}
  for _, name in ipairs(support.list(support.root .. "/tests/lifting/shaders")) do
    for _, variant in ipairs(lifting.variants(lifting.shader(name))) do
      found[#found + 1] = mutate_spirv.split(Module.unwrap(variant.module).foreign:unit().code)
    end
  end
  return found
end

-- Whether it was lifted.
local function try(code, clip)
  local checked, diagnostics = core.lift_spirv(code, "mutant", "mutant.spv", clip)
  if not checked then
    assert(diagnostics[#diagnostics].severity == "error")
    return false
  end
  local module = Module.read_ir("(shadelua-ir 1 (module mutant))")
  module.lifted = checked
  lifting.lifted(module)
  return true
end

describe("damaged SPIR-V", function()
  it("is refused, or gives valid IR", function()
    local modules, lifted = originals(), 0
    for seed = tonumber(first), tonumber(last) do
      math.randomseed(seed)
      local ok, outcome = pcall(try, mutate_spirv.mutant(pick(modules), modules), pick { "vulkan", "opengl" })
      if not ok then error(("seed %d: %s"):format(seed, tostring(outcome)), 0) end
      lifted = lifted + (outcome and 1 or 0)
    end
    local share = lifted / (last - first + 1)
    assert(share > 0.05 and share < 0.95, "the changes should leave some that lift and some that do not")
  end)
end)
