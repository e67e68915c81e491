local marked = require "tests.support.marked"
local shade = require "shadelua"
local support = require "tests.support"

local function each(frame, rows)
  marked.each(rows, frame, "test.ir")
end

local MODULE = "(shadelua-ir 1 (module test)\n%s)\n"

local BODY = MODULE:format [[
(enum :Kind i32 (member A 0))
(record :Data (field count u32) (field items (array f32)))
(global @data storage :Data (binding 0 0))
(global @fixed storage :Data (binding 0 1) readonly)
(global @many sampler (combined (image f32 2d)) (binding 0 2) (count 4))
(global @texture sampler (image f32 2d) (binding 0 3))
(global @sampler sampler (sampler) (binding 0 4))
(global @GAIN spec f32 (id 0) (initial (f32 1)))
(function $set (parameters (%p (pointer u32))) (store %p (u32 1)) (return))
(function $take (parameters (%t (combined (image f32 2d)))) (return))
(function $body (parameters (%x f32) (%n i32) (%v f32x3) (%yes bool) (%t (combined (image f32 2d))))
@@
(return))]]
BODY = BODY:gsub("%%", "%%%%"):gsub("@@", "%%s")

describe("malformed IR text:", function()
  each("%s", {
    { "§", "this is not IR text" },
    { "§fun main() {}", "this is not IR text" },
    { "(shadelua-ir §2 (module m))", "version 2" },
    { "(shadelua-ir §0 (module m))", "no version 0" },
    { "(shadelua-ir §(module m))", "`u32`" },
    { "(shadelua-ir 1§)", "`(module name)`" },
    { "§(shadelua-ir 1 (module m)", "never closed" },
    { "(shadelua-ir 1 (module m))§)", "a `)` too many" },
    { '(shadelua-ir 1 (module §"m))', "never closed" },
    { '(shadelua-ir 1 (module §"\\x00"))', "a name" },
    { "(shadelua-ir 1 (module m) §\1)", "control character" },
  })

  each(MODULE, {
    { "§(variable @a)", "`global`" },
    { "(global §a private f32)", "a label such as `@name`" },
    { "(global @a §local f32)", "`private`, `input`" },
    { "(global @a private §float)", "a type" },
    { "(global @a private §:Missing)", "`:Missing` is not defined" },
    { "(global @a shared f32) (global §@a shared f32)", "defined twice" },
    { "(global @a input f32§)", "`(location n)`" },
    { "(global @a input f32 (builtin §colour))", "no built-in `colour`" },
    { "(constant &a (i32 §2147483648))", "`i32`" },
    { "(constant &a (u32 §-1))", "`u32`" },
    { "(constant &a (f32 §1e39))", "`f32`" },
    { "(constant &a (f32 §nan:0x1))", "`f32`" },
    { "(constant &a (bool §1))", "`bool`" },
    { "(constant &a §(f32x3 1 2))", "3 scalars, not 2" },
    { "(constant &a §((sampler)))", "no constants of type" },
    { "(record :R (field a §:R))", "not defined before" },
    { "(record :R (field a f32) §(field a f32))", "used twice" },
    { "(record :R §(field a (array f32)) (field b f32))", "the last a runtime array" },
    { "(record :R (field a f32) §(field b f32 (offset 2)))", "misaligned" },
    { "(record :R §(field a u32 (format unorm8x4)))", "does not fit" },
    { "(enum §:E f32 (member A 0))", "stored as an integer" },
    { "(global @a shared §(array f32 0))", "length is positive" },
    { "(global @a shared §(array f32 4000000000))", "too large" },
    { "(global @a sampler §(image f32 3d multisampled) (binding 0 0))", "only a 2D image" },
    { "(function $a (call §$b) (return)) (function $b (return))", "not defined before" },
    { "(function $a (§retrun))", "did you mean `return`?" },
  })

  it("gives an error for each faulty item, and none for what uses one", function()
    marked.check(MODULE:format [[
(record :R (field a §real))
(global @r private :R)
(function $a (§jump))
(function $b (call $a) (store @r) (return))
(entry $a §geometry)]], {}, "test.ir")
  end)

  it("may be nested without end", function()
    local errors = marked.errors(MODULE:format(("("):rep(1000000)), "test.ir")
    assert.equal("this list is nested too deeply", errors[1].message)
  end)
end)

describe("an ill-typed instruction:", function()
  each(BODY, {
    { "(let %a f32 §(add %x %n))", "needs `f32` as operand 2, but has `i32`" },
    { "(let %a i32 §(add %x %x))", "gives `f32`, not `i32`" },
    { "(let %a f32 §(add %x))", "takes 2 operands" },
    { "§(add %x %x)", "gives `f32`" },
    { "(let %a i32 §(sqrt %n))", "does not work on `i32`" },
    { "(let %a f32 (add %x §%a))", "not defined before" },
    { "(let %a f32 §(load %x))", "needs a pointer" },
    { "(let %a :Data §(load @data))", "fixed size" },
    { "(let %a (pointer u32) (field @data §size))", "no field `size`" },
    { "(let %a f32 §(extract %v 3))", "part 3 of `f32x3`" },
    { "(let %a f32 §(index %v (i32 -1)))", "out of range" },
    { "(let %a f32x2 §(swizzle %v xw))", "lacks" },
    { "(let %a f32x3 §(construct %x %x))", "needs 3 lanes, but has 2" },
    { "(let %a :Kind §(convert %x))", "cannot make `Kind` from `f32`" },
    { "(let %a f64 §(bitcast %x))", "cannot make `f64` from `f32`" },
    { "(let %a f32 §(select %n %x %x))", "a `bool`" },
    { "(let %a f32x3 §(product %v %v))", "cannot take `f32x3` and `f32x3`" },
    { "§(call $set %x)", "needs `*u32`" },
    { "§(call $body %x %n %v %yes %t)", "comes before" },
    { "(let %a f32x4 §(sample_level @texture (f32x2) %x))", "no sampler" },
    { "(let %a f32x4 §(gather %t (f32x2) %n))", "a constant lane" },
    { "(let %a f32x4 §(sample_level %t (f32x2) %x (i32x2 8 0)))", "from -8 to 7" },
    { "(let %a f32 §(negate %x counted))", "flag" },
  })
end)

describe("a faulty use of memory:", function()
  each(BODY, {
    { "(let %p (pointer u32) (field @fixed count)) §(store %p (u32 1))", "read-only" },
    { "(let %p (pointer u32) (field @fixed count)) §(call $set %p)", "read-only" },
    { "§(store @GAIN %x)", "read-only" },
    { "(let %p (pointer i32) (var %n)) (let %a i32 §(atomic_add %p %n))", "storage or shared" },
    { "§(call $take @many)", "only `descriptor` takes" },
    { "(let %c (combined (image f32 2d)) (combine @texture @sampler)) §(call $take %c)", "a handle made here" },
    { "(let %p (pointer :Data) §(copy @data))", "needs a value" },
  })
end)

describe("faulty control flow:", function()
  each(BODY, {
    { "§(if %n (then (yield)) (else (yield)))", "needs `bool`" },
    { "(if %yes (then (yield))§)", "`(else ...)`" },
    { "§(if %yes (then) (else (yield)))", "does not end with an exit" },
    { "(if %yes (results (%r f32)) (then §(yield)) (else (yield %x)))", "takes 1 operand" },
    { "(if %yes (then (let %a f32 (copy %x)) (yield)) (else (yield))) (let %b f32 §(copy %a))", "not visible" },
    { "(if %yes (then §(break)) (else (yield)))", "can only leave a loop's body" },
    { "(if %yes (then §(return %x)) (else (yield)))", "takes 0 operands" },
    { "§(return)", "must be the last" },
    { "(loop (body §(yield)) (step (repeat)))", "an arm of an `if`" },
    { "(loop (body (continue)) (step §(return)))", "ends with `repeat`" },
    { "§(loop %x (body (break)) (step (repeat)))", "takes 0 operands" },
    { "§(switch %x (default (break)))", "an integer or an enum" },
    { "§(switch %n (case 1 (break)) (case 1 (break)))", "one label twice" },
    { "§(switch %n (results (%r f32)) (case 1 (break %x)))", "needs a default" },
  })
end)

describe("a faulty interface:", function()
  each(MODULE, {
    { "(global §@a private f32)", "needs an initial value" },
    { "(global §@a uniform f32 (binding 0 0))", "does not take `f32`" },
    { "(global §@a input bool (location 0))", "does not take `bool`" },
    { "(global §@a output f32x3 (builtin position))", "not of type `f32x3`" },
    { "(record :R (field v f32x3)) (global §@a storage :R (binding 0 0))", "field `v`" },
    { "(function §$a (parameters (%x f32)) (return)) (entry $a vertex)", "cannot have parameters" },
    { "(function §$a (discard) (return)) (entry $a vertex)", "for a fragment stage" },
    { "(function §$a (return)) (entry $a compute (workgroup 0 1 1))", "from 1 to 1024" },
    { "(function $a (return)) (function $b §(call $a) (return)) (entry $a fragment)", "cannot call the entry point" },
    { "(global @s shared f32) (function §$a (return)) (entry $a fragment (listed @s))", "another stage" },
    {
      "(global @a input f32x2x2 (location 0)) (global @b input f32 (location 1))\n"
        .. "(function §$c (return)) (entry $c fragment (listed @a @b))",
      "share a location",
    },
    { "(function §$a (returns f32) (instruction spirv core OpNothing))", "no instruction named `OpNothing`" },
  })
end)

describe("faulty IR", function()
  local FAULTY = MODULE:format "(function $a\n  (store (f32 1) (f32 1))\n  (return))"

  it("makes shade.read_ir raise a compile error", function()
    local _, failure = pcall(shade.read_ir, FAULTY)
    assert.same({ "compile", 3, 3 }, { failure.kind, failure.diagnostics[1].line, failure.diagnostics[1].column })
  end)

  it("makes the command show the line, exit with 1 and write nothing", function()
    local folder = support.folder { ["a.ir"] = FAULTY }
    local run = folder:shadelua { "compile", "a.ir" }
    assert.equal(1, run.status)
    support.assert_contains(run.stderr, "a.ir:3:3: error: `store` needs a pointer as operand 1")
    support.assert_contains(run.stderr, "(store (f32 1) (f32 1))")
    assert.same({ "a.ir" }, folder:list())
    folder:write("B.IR", FAULTY)
    support.assert_contains(folder:shadelua({ "compile", "B.IR" }).stderr, "B.IR:3:3: error: `store` needs a pointer")
  end)
end)
