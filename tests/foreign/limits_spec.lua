local helpers = require "tests.foreign.helpers"
local shade = require "shadelua"
local support = require "tests.support"

local repeated = support.repeated

local function stage(declarations, body)
  local text = "#version 450\nlayout(set = 0, binding = 0) buffer Io { int x; };\n%s\nvoid main() { %s }\n"
  return text:format(declarations, body or "")
end

local function failure_of(work, ...)
  local ok, failure = pcall(work, ...)
  assert.is_false(ok)
  assert.equal("compile", failure.kind)
  return failure
end

describe("GLSL past a limit:", function()
  it("macros that double", function()
    local folder = support.folder { ["a.comp"] = stage("#define M0\n" .. repeated(60, "#define M& M@ M@"), "M60") }
    -- glslang frees little when it is unwound.
    local run = folder:shadelua({ "check", "a.comp" }, { env = { LSAN_OPTIONS = "detect_leaks=0" } })
    assert.equal(1, run.status)
    support.assert_contains(run.stderr, "a.comp: error: this GLSL is too large: glslang")
  end)

  it("includes that double", function()
    local files = { ["a.comp"] = stage '#include "0.glsl"', ["30.glsl"] = "" }
    for index = 0, 29 do
      files[index .. ".glsl"] = ('#include "%d.glsl"\n'):format(index + 1):rep(2)
    end
    local diagnostics = failure_of(helpers.load, files, "a.comp").diagnostics
    assert.same({ 1, "there are more than 10000 includes" }, { #diagnostics, diagnostics[1].message })
  end)

  it("a pipe as an include", function()
    local folder = support.folder { ["a.comp"] = stage '#include "pipe"' }
    assert.equal(0, support.execute({ "mkfifo", folder:file "pipe" }).status)
    local failure = failure_of(shade.load, folder:file "a.comp")
    assert.same({ "cannot read `pipe`: it is not a regular file", 3 }, { failure.message, failure.diagnostics[1].line })
  end)

  it("a huge file, or a huge condition", function()
    support.assert_contains(failure_of(helpers.module, "a.comp", stage((" "):rep(8 << 20))).message, "at most 8 MB")
    support.assert_contains(failure_of(helpers.module, "a.comp", stage("#if " .. ("("):rep(1 << 20))).message, "`#if`")
  end)
end)

describe("GLSL that is deeper than an ordinary stack", function()
  it("compiles", function()
    local module = helpers.module("a.comp", stage(("#if %s1%s\n#endif"):format(("("):rep(300000), (")"):rep(300000))))
    assert.same({}, module:compile("vulkan").warnings)
  end)
end)

describe("code that is too large for SPIRV-Tools", function()
  local RUN = "compute(1) fun run(io: []i32) { var x = io[0]; %s io[0] = x; }"
  local BRANCHES = RUN:format "$for (i in 0..20000) { if (io[i] > 0) { x += 1; } }"
  local RECORDS = "rec R0 { a: i32; }" .. repeated(14, "rec R& { a: R@; b: R@; }")

  for excess, source in pairs {
    branches = BRANCHES,
    calls = repeated(9000, "fun f@() { f&(); }") .. "fun f9000() {}" .. RUN:format "f0();",
    fields = RECORDS .. "compute(1) fun run(p: *R14, q: *R14) { $for (i in 0..1000) { *q = *p; } }",
  } do
    it("has a warning, for its " .. excess, function()
      assert.matches("too large to validate.*" .. excess, support.compile(source).warnings[1].message)
    end)
  end

  it("has none if validation is off", function()
    assert.same({}, support.compile(BRANCHES, { validate = false }).warnings)
  end)

  it("is an error if it calls an instruction", function()
    local instruction = '#[op("spirv", "GLSL.std.450", "SAbs")] fun size(x: i32) i32;'
    local failure = support.failure(instruction .. BRANCHES:gsub("x %+= 1", "x = size(x)"))
    support.assert_contains(failure.message, "too large to validate")
  end)

  it("passes through as SPIR-V, but is not converted", function()
    local module = helpers.module("a.spv", support.compile(BRANCHES).code)
    support.assert_contains(module:compile("vulkan").warnings[1].message, "too large to validate")
    support.assert_contains(failure_of(module.compile, module, "glsl").message, "too large to validate")
  end)

  it("is not optimised if its calls double", function()
    local calls = repeated(40, "fun f@(p: *i32) { f&(p); f&(p); }") .. "fun f40(p: *i32) { *p += 1; }"
    local source = calls .. RUN:format "f0(&x);"
    support.assert_contains(support.failure(source, { optimize = true }).message, "too large to optimise")
    local module = helpers.module("a.spv", support.compile(source).code)
    local failure = failure_of(module.compile, module, "vulkan", { optimize = true })
    support.assert_contains(failure.message, "too large to optimise")
  end)
end)
