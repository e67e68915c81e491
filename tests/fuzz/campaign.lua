-- The Lua side of fuzzer.c: how to try an input, and how to change one. A fault that is no crash does not stop the
-- run. The shortest input of each kind is kept in FOLDER/findings.
local root, arguments = ...
package.path = ("%s/?.lua;%s/?/init.lua;%s"):format(root, root, package.path)
local core = require "shadelua.core"
local oracle = require "tests.fuzz.oracle"

local function option(name)
  for _, argument in ipairs(arguments) do
    local value = argument:match("^%-%-" .. name .. "=(.*)")
    if value then return value end
  end
  error(("--%s= is missing"):format(name), 0)
end

local format, folder = option "format", option "folder"
local mutator = require(format == "spirv" and "tests.support.mutate_spirv" or "tests.support.mutate")

local MOST_DONORS = 64
local BYTE_CHANGE_SHARE, REFUSED_SHARE = 0.25, 0.2

local shortest, emitted = {}, {}
local donors, latest = {}, 0

local function keep(fault, bytes)
  local kind = oracle.kind_of(fault)
  local path = ("%s/findings/fault-%s"):format(folder, core.digest(kind):sub(1, 8))
  if not shortest[kind] then io.stderr:write(("FAULT %s, on %s: %s\n"):format(path, fault.route, fault.message)) end
  if #bytes < (shortest[kind] or math.huge) then
    shortest[kind] = #bytes
    local file <close> = assert(io.open(path, "wb"))
    assert(file:write(bytes))
  end
end

local function try(bytes)
  local faults, is_emitted = oracle.faults(format, bytes, true)
  for _, fault in ipairs(faults) do
    keep(fault, bytes)
  end
  emitted[core.digest(bytes)] = is_emitted or nil
end

-- A change to a refused input seldom mends it, so most are made to one that was emitted lately instead.
local function starting_point(bytes)
  local is_emitted = emitted[core.digest(bytes)]
  if not is_emitted and donors[1] and math.random() > REFUSED_SHARE then return donors[latest] end
  local original = mutator.split(bytes, format)
  if is_emitted and original[1] then
    latest = latest % MOST_DONORS + 1
    donors[latest] = original
  end
  return original
end

-- Giving nothing leaves the change to libFuzzer, which works on bytes and has the dictionary.
local function mutate(bytes, seed)
  math.randomseed(seed)
  local original = math.random() > BYTE_CHANGE_SHARE and starting_point(bytes)
  return original and original[1] and donors[1] and mutator.mutant(original, donors) or nil
end

return try, mutate, tonumber(option "seconds")
