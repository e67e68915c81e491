local helpers = require "tests.hooks.helpers"
local shade = require "shadelua"
local support = require "tests.support"

local define, error_of, value_of = helpers.define, helpers.error_of, helpers.value_of

local function failure_of(hook, ...)
  define("broken", hook, { step_limit = 200000 })
  local error = error_of("\nval X: f32 = $broken();", "`$broken`", ...)
  assert.equal(2, error.line)
  support.assert_lacks(error.message, "traceback")
  return error
end

local function spin()
  while true do end -- luacheck: ignore 563 542
end

describe("a hook that fails", function()
  it("is an error at its call, with the line of Lua", function()
    failure_of(function() return {} + 1 end, "failures_spec.lua:", "arithmetic")
    failure_of(function() return nil, "no such table" end, "no such table")
    failure_of(function() error { message = "boxed" } end, "boxed")
    failure_of(function() error {} end, "a table")
    failure_of(function() error() end, "nil")
    failure_of(function() error(setmetatable({}, { __tostring = error })) end, "a table")
    failure_of(function() coroutine.yield() end, "yield")
    failure_of(function() shade.parse "val" end, "expected")
    local function deep() return 1 + deep() end
    define("deep", deep)
    error_of("val X = $deep();", "`$deep`", "stack overflow")
  end)

  it("words its own error with ctx.error", function()
    assert.equal("`$broken`: 100% wrong", failure_of(function(ctx) ctx.error("100% wrong") end).message)
    failure_of(function(ctx) ctx:error("x") end, "with a dot")
    failure_of(function(ctx) ctx:read("x") end, "with a dot")
    failure_of(function(ctx) ctx.read(7) end, "takes a path")
  end)

  it("hides no other error", function()
    define("broken", error)
    assert.equal(3, #support.failure("val A = $broken(); val B = A + $broken(); val C: bool = 1;").diagnostics)
  end)

  it("cannot use the module that is being checked, but may use another", function()
    local module = shade.parse "val X = $reenter(); fun f() { }"
    define("reenter", function() return module:call("f") end)
    error_of(module, "`$reenter`", "while it is being compiled")
    define("inner", function() return 20 end)
    define("outer", function() return shade.parse("fun f() i32 { return $inner() + 1; }"):call("f") end)
    assert.equal(21, value_of "val X = $outer();")
  end)
end)

describe("a hook that never ends", function()
  it("is stopped, however it tries to go on", function()
    failure_of(spin, "was stopped at", "failures_spec.lua:16", "step limit of 200000")
    for _, hook in ipairs {
      function() while true do pcall(spin) end end,
      function() while true do xpcall(spin, tostring) end end,
      function() xpcall(spin, spin) end,
      function() xpcall(error, spin) end,
      function() while true do coroutine.resume(coroutine.create(spin)) end end,
      function() coroutine.wrap(spin)() end,
      function() table.sort({ 1, 2 }, spin) end,
      function() return pcall(spin) and 1 or 2 end,
      function() local _ <close> = setmetatable({}, { __close = spin }); spin() end,
    } do
      failure_of(hook, "was stopped")
    end
  end)

  it("is stopped by the clock if each step is slow", function()
    local text = ("x"):rep(1 << 22)
    failure_of(function() while true do text:upper() end end, "too long")
  end)

  it("is stopped by the clock if it is called a great many times", function()
    local text = ("x"):rep(1 << 16)
    define("slow", function()
      for _ = 1, 500 do text:upper() end
    end, { step_limit = 10000 })
    error_of("fun f() { $for (i in 0..99999) { $slow(); } }", "too long")
  end)

  it("is stopped once its texts, or its arguments, add up to too much", function()
    define("long", function() return "//" .. ("x"):rep(1 << 20) end)
    error_of("fun f() { $for (i in 0..100) { $long(); } }", "over 64 MB of text")
    error_of("fun f() { $long([9000000]f32(), [9000000]f32()); }", "over 16777216 numbers")
  end)

  it("is stopped before it takes all memory", function()
    failure_of(function() return #("x"):rep(1 << 30) end, "too much memory")
  end)

  it("is waited for only once in a check", function()
    local calls = 0
    define("broken", function() calls = calls + 1; spin() end, { step_limit = 5000 })
    assert.equal(2, #support.failure("$broken(); fun f() { $for (i in 0..50) { $broken(); } }").diagnostics)
    assert.equal(1, calls)
  end)

  it("leaves the script as it was", function()
    local counter
    define("keep", function()
      counter = coroutine.wrap(function()
        for i = 1, 1e5 do if i % 5e4 == 0 then coroutine.yield(i) end end
      end)
      return 1
    end, { step_limit = 5000 })
    debug.sethook(os.clock, "", 1e9)
    value_of "val X = $keep();"
    local hook = debug.gethook()
    debug.sethook()
    assert.equal(os.clock, hook)
    assert.equal(50000, counter())
  end)

  it("ends the command with status 1 at the default limit", function()
    local folder = support.folder {
      ["hooks.lua"] = 'require("shadelua").comptime.define("spin", function() while true do end end)',
      ["main.shade"] = "$spin();",
    }
    local run = folder:shadelua { "check", "-l", "hooks.lua", "main.shade" }
    assert.equal(1, run.status)
    support.assert_contains(run.stderr, "main.shade:1:1: error: the hook `$spin` was stopped at hooks.lua:1")
  end)
end)

it("a shader cannot make a Lua file load", function()
  local trap = 'io.open("sprung", "w"):close() return function() return 1 end'
  local files = {
    ["main.shade"] = 'use trap; $trap(); $import("trap.lua"); $arguments(); val C = $embed("trap.lua");',
  }
  for _, path in ipairs { "trap.lua", "trap/init.lua", "hooks.lua", "shadelua/comptime/hooks/trap.lua" } do
    files[path] = trap
  end
  for _, name in ipairs { "lfs", "shadelua/comptime", "shadelua/comptime/runner", "shadelua/comptime/hooks/embed" } do
    files[name .. ".lua"] = trap
  end
  local folder = support.folder(files)
  local run = folder:shadelua { "check", "-I", ".", "main.shade" }
  assert.equal(1, run.status)
  support.assert_contains(run.stderr, "there is no hook named `trap`")
  support.assert_contains(run.stderr, "there is no hook named `arguments`")
  assert.equal(0, folder:shadelua({ "test" }).status)
  assert.is_false(folder:exists "sprung")
end)
