-- Makes small random changes to SPIR-V, a whole word or instruction at a time, so that the result still parses.
local mutate_spirv = {}

local HEADER_BYTES = 20
local NUMBERS = { 0, 1, 2, 3, 4, 5, 16, 32, 64, 0xFFFF, 0x7FFFFFFF, 0xFFFFFFFF }

local function pick(list)
  return list[math.random(#list)]
end

-- A list of the bytes of each instruction, with `header`. It ends before the first one that is cut or has no length.
function mutate_spirv.split(code)
  local instructions, at = { header = code:sub(1, HEADER_BYTES) }, HEADER_BYTES + 1
  while at + 3 <= #code do
    local after = at + 4 * string.unpack("<I2", code, at + 2)
    if after == at or after > #code + 1 then break end
    instructions[#instructions + 1], at = code:sub(at, after - 1), after
  end
  return instructions
end

-- Its opcode, then its operands.
local function decode(bytes)
  local words = { string.unpack("<I2xx" .. ("I4"):rep(#bytes // 4 - 1), bytes) }
  table.remove(words)
  return words
end

local function encode(words)
  return string.pack("<I2I2" .. ("I4"):rep(#words - 1), words[1] & 0xFFFF, #words, table.unpack(words, 2))
end

local function find_alike(list, words)
  local other
  for _ = 1, 100 do
    other = pick(list)
    if string.unpack("<I2", other) == words[1] then break end
  end
  return decode(other)
end

-- The same operand of another instruction of its kind is often of the right kind too, and so gets furthest.
local function borrow_operand(words, list)
  local at = math.random(math.min(2, #words), #words)
  words[at] = find_alike(list, words)[at] or words[at]
end

-- Each is given the words of one instruction, the whole list, and another module's.
local WORD_CHANGES = {
  borrow_operand,
  borrow_operand,
  borrow_operand,
  function(words, _, donor) borrow_operand(words, donor) end,
  function(words) words[math.random(#words)] = pick(NUMBERS) end,
  function(words) words[#words + 1] = words[#words] end,
  function(words) words[math.max(2, #words)] = nil end,
  function(words, list, donor) words[1] = decode(pick(pick { list, donor }))[1] end,
  function(words, list) words[math.random(#words)] = pick(decode(pick(list))) end,
  function(words)
    local at = math.random(#words)
    words[at] = (words[at] + math.random(-3, 3)) & 0xFFFFFFFF
  end,
}

-- Each is given the list, a place in it, and another module's list.
local LIST_CHANGES = {
  function(list, at) table.remove(list, at) end,
  function(list, at) table.insert(list, at, list[at]) end,
  function(list, at, donor) table.insert(list, at, pick(donor)) end,
  function(list, at)
    local other = math.max(1, math.min(#list, at + pick { math.random(-4, 4), math.random(-#list, #list) }))
    table.insert(list, other, (table.remove(list, at)))
  end,
}

-- Changed code, which may borrow from `donors`. They are what `split` gives, and none may be empty.
function mutate_spirv.mutant(original, donors)
  local list = table.move(original, 1, #original, 1, {})
  for _ = 1, math.min(#list, pick { 1, 1, 1, 2, 3 }) do
    local at, donor = math.random(#list), pick(donors)
    if math.random(4) == 1 then
      pick(LIST_CHANGES)(list, at, donor)
    else
      local words = decode(list[at])
      pick(WORD_CHANGES)(words, list, donor)
      list[at] = encode(words)
    end
  end
  return original.header .. table.concat(list)
end

return mutate_spirv
