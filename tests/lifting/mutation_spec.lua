-- Damages SPIR-V at random, and gives it to the reader with no validator in between. Each result must be refused, or be
-- IR that the verifier accepts. SHADELUA_MUTANTS=first-last runs other seeds than the usual few.
local Module = require "shadelua.module"
local core = require "shadelua.core"
local lifting = require "tests.lifting.lifting"
local support = require "tests.support"

local first, last = (os.getenv("SHADELUA_MUTANTS") or "1-1500"):match("^(%d+)-(%d+)$")
local HEADER_WORDS = 5
local NUMBERS = { 0, 1, 2, 3, 4, 5, 16, 32, 64, 0xFFFF, 0x7FFFFFFF, 0xFFFFFFFF }

local function pick(list)
  return list[math.random(#list)]
end

-- Each instruction is a list of its opcode and operands.
local function split(code)
  local instructions, at = {}, HEADER_WORDS * 4 + 1
  while at <= #code do
    local opcode, length = string.unpack("<I2I2", code, at)
    local words = { opcode, string.unpack("<" .. ("I4"):rep(length - 1), code, at + 4) }
    at = table.remove(words)
    instructions[#instructions + 1] = words
  end
  return { header = code:sub(1, HEADER_WORDS * 4), instructions = instructions }
end

local function encode(words)
  words.bytes = words.bytes
    or string.pack("<I2I2" .. ("I4"):rep(#words - 1), words[1] & 0xFFFF, #words, table.unpack(words, 2))
  return words.bytes
end

-- Each is given a copy of one instruction, the whole list and its place there.
local CHANGES = {
  function(words) words[math.random(#words)] = pick(NUMBERS) end,
  function(words) words[#words + 1] = words[#words] end,
  function(words) words[math.max(2, #words)] = nil end,
  function(words, list) words[1] = pick(list)[1] end,
  function(words, list) words[math.random(#words)] = pick(pick(list)) end,
  function(_, list, at) table.remove(list, at) end,
  function(_, list, at) table.insert(list, math.random(#list - 1), (table.remove(list, at))) end,
  function(words)
    local at = math.random(#words)
    words[at] = (words[at] + math.random(-3, 3)) & 0xFFFFFFFF
  end,
}

-- The same operand of another instruction of its kind is often of the right kind too, and so gets furthest.
local function borrow_operand(words, list)
  local at = math.random(#words)
  for _ = 1, 100 do
    local other = pick(list)
    if other[1] == words[1] and other[at] and other[at] ~= words[at] then
      words[at] = other[at]
      return
    end
  end
end

local function mutant(original)
  local list = table.move(original.instructions, 1, #original.instructions, 1, {})
  for _ = 1, pick { 1, 1, 2, 3 } do
    local at = math.random(#list)
    list[at] = { table.unpack(list[at]) }
    pick({ borrow_operand, pick(CHANGES) })(list[at], list, at)
  end
  for index, words in ipairs(list) do
    list[index] = encode(words)
  end
  return original.header .. table.concat(list)
end

local function originals()
  local found = {}
  for _, name in ipairs(support.list(support.root .. "/tests/lifting/shaders")) do
    for _, variant in ipairs(lifting.variants(lifting.shader(name))) do
      found[#found + 1] = split(Module.unwrap(variant.module).foreign:unit().code)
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
      local ok, outcome = pcall(try, mutant(pick(modules)), pick { "vulkan", "opengl" })
      if not ok then error(("seed %d: %s"):format(seed, tostring(outcome)), 0) end
      lifted = lifted + (outcome and 1 or 0)
    end
    local share = lifted / (last - first + 1)
    assert(share > 0.05 and share < 0.95, "the changes should leave some that lift and some that do not")
  end)
end)
