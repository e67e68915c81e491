-- A Lua state that compiles for ever stays the same size. loop.lua does the compiling.
local support = require "tests.support"

local function measure(count, kind)
  local run = support.shadelua { "run", support.root .. "/tests/memory/loop.lua", support.folder().path, count, kind }
  assert.same({ 0, "" }, { run.status, run.stderr })
  local readings = {}
  for peak, resident, heap in run.stdout:gmatch "(%d+)\t(%d+)\t(%d+)" do
    table.insert(readings, { peak = tonumber(peak), resident = tonumber(resident), heap = tonumber(heap) })
  end
  return table.unpack(readings)
end

-- In kilobytes. What is resident also moves with how the C library's heap happens to be cut up.
local function has_grown(early, late)
  return late.resident - early.resident > 2048 or late.heap - early.heap > 16
end

if support.is_sanitized() then
  -- AddressSanitizer holds on to freed memory, so sizes mean nothing; but it fails a process that has lost any.
  return it("compiles of every kind, failing ones too, lose no memory", function()
    assert.is_table(measure(300))
  end)
end

describe("one Lua state", function()
  it("does not grow over ten thousand compiles, failing ones too", function()
    local early, late = measure(13400)
    assert(not has_grown(early, late), ("%d KB, then %d KB; of Lua's, %d KB, then %d KB"):format(
      early.resident, late.resident, early.heap, late.heap))
  end)

  it("does not grow when one module is asked the same again and again", function()
    assert.is_false(has_grown(measure(10000, "again_type")))
    assert.is_false(has_grown(measure(100000, "again_call")))
  end)

  it("is seen to grow when it keeps its modules", function()
    assert.is_true(has_grown(measure(200, "kept")))
  end)

  it("stays small with no call of `collectgarbage`, though the memory is outside Lua's heap", function()
    for _, kind in ipairs { "large", "again_large" } do
      local _, late = measure(200, kind)
      assert(late.peak < 24 << 10, ("%s took %d KB"):format(kind, late.peak))
    end
  end)
end)
