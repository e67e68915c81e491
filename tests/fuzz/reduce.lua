-- Prints the least of an input that still shows its first fault, to be kept in tests/fuzz/found/. It runs in the
-- ordinary build; for a crash, use `fuzzer -minimize_crash=1`.
--
--   build/shadelua run tests/fuzz/reduce.lua shade|ir|spirv FILE
local root = arg[0]:match("^(.+)tests/fuzz/") or "./"
package.path = ("%s?.lua;%s?/init.lua;%s"):format(root, root, package.path)
local oracle = require "tests.fuzz.oracle"
local support = require "tests.support"

local format, bytes = arg[1], support.read(arg[2])
local LONGEST_CUT = 12

local first_fault = assert(oracle.faults(format, bytes)[1], "there is no fault; is SHADELUA_VERIFY=1 set?")
local kind = oracle.kind_of(first_fault)

local function still_fails(candidate)
  for _, fault in ipairs((oracle.faults(format, candidate))) do
    if oracle.kind_of(fault) == kind then return true end
  end
end

-- Each of these gives where a cut from `at` might end, the largest first, and the next place to cut from.
local function cuts_of_text(at)
  local cuts, start = {}, bytes:find("%S", at) or at
  for _, pattern in ipairs { "^[^;{}]*%b{}", "^[^;{}]*;", "^%b()", "^#%b[]", "^[^\n]*\n[^\n]*", "^[^\n]+" } do
    cuts[#cuts + 1] = select(2, bytes:find(pattern, start))
  end
  return cuts, bytes:match("%S%s()", start)
end

local function cuts_of_code(at)
  local cuts, after = {}, at
  while #cuts < LONGEST_CUT and after + 3 <= #bytes do
    after = after + 4 * math.max(1, (string.unpack("<I2", bytes, after + 2)))
    table.insert(cuts, 1, after - 1)
  end
  return cuts, cuts[1] and cuts[#cuts] + 1
end

-- Makes the first cut at `at` that keeps the fault. Gives where to try next.
local function cut_at(at)
  local ends, following = (format == "spirv" and cuts_of_code or cuts_of_text)(at)
  for _, last in ipairs(ends) do
    local candidate = bytes:sub(1, at - 1) .. bytes:sub(last + 1)
    if still_fails(candidate) then
      bytes = candidate
      return at
    end
  end
  return following
end

repeat
  local size, at = #bytes, format == "spirv" and 21 or 1
  while at do
    at = cut_at(at)
  end
until #bytes == size

io.stderr:write(("on %s: %s\n"):format(first_fault.route, first_fault.message))
io.write(format == "spirv" and bytes or bytes:gsub("\n%s*\n", "\n"):gsub("%s*$", "\n", 1):match ".*")
