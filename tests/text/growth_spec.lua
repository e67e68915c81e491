-- The work that Lua does for a compile grows as the source does. It is counted in instructions, never timed.
local helpers = require "tests.api.helpers"
local printer = require "shadelua.printer"
local shade = require "shadelua"
local support = require "tests.support"
local targets = require "shadelua.targets"

local DATA = "rec Data { v: [4]f32; }\n#[storage(0, 0)] var data: Data;\n"

local function repeated(count, text)
  local lines = {}
  for index = 1, count do
    lines[index] = text:gsub("@", index)
  end
  return table.concat(lines, "\n") .. "\n"
end

local function stage(count, declaration, statement)
  local frame = "%s%scompute(1) fun main() {\nvar s = data.v[0];\n%sdata.v[1] = s;\n}"
  return frame:format(DATA, repeated(count, declaration), repeated(count, statement))
end

local SHAPES = {
  { "functions", stage, "fun step@(x: f32) f32 { val y = x * x; return y + @; }", "s = step@(s);" },
  { "namesakes", stage, "rec R@ { a: f32; }", "s += same(R@ { a: s }).a;", "fun same[T](same: T) T { return same; }" },
  { "specialisation constants", stage, "#[spec(@)] val K@: f32 = 1;", "s += K@;" },
  { "barriers", stage, "#[shared] var w@: f32;", "w@ = s; barrier(); s += w@;" },
  { "stages with a buffer each", repeated, "compute(1) fun run@(xs@: []f32) { xs@[0] += 1; }" },
  { "stages with one buffer", repeated, "compute(1) fun run@(xs: []f32) { xs[0] += @; }" },
}

local function instructions_for(source, target)
  local module, count = shade.parse(source), 0
  debug.sethook(function() count = count + 1 end, "", 100)
  local ok, failure = pcall(module.compile, module, target, { validate = false })
  debug.sethook()
  assert(ok, failure)
  return count
end

describe("ten times as many", function()
  for _, shape in ipairs(SHAPES) do
    local name, make, declaration, statement, rest = table.unpack(shape)
    it(name .. " take at most 11 times the work", function()
      local small, large = make(15, declaration, statement), make(150, declaration, statement)
      small, large = small .. (rest or ""), large .. (rest or "")
      for _, target in ipairs { "vulkan", "glsl", "wgsl", "msl", "hlsl", "shade" } do
        instructions_for(small, target) -- loads the target
        local ratio = instructions_for(large, target) / instructions_for(small, target)
        assert(ratio <= 11, ("%s: %.1f times"):format(target, ratio))
      end
    end)
  end
end)

describe("the printer", function()
  local source = stage(3, "fun step@(x: f32) f32 { return x + @; }", "s = step@(s);")

  local function with_define(define)
    local dialect = printer.dialect({ define = define }, targets.find("glsl").dialect)
    return helpers.target { extends = "glsl", dialect = dialect }
  end

  it("lets go of a body once it is printed, and makes it again for whoever asks", function()
    local bodies, earlier = setmetatable({}, { __mode = "v" }), {}
    local target = with_define(function(p, definition)
      collectgarbage()
      assert.is_nil(next(bodies))
      for _, other in ipairs(earlier) do
        assert.equal(other.parameters[1], other.body[1][1][1])
      end
      bodies[1], earlier[#earlier + 1] = definition.body, definition
      printer.base.define(p, definition)
    end)
    assert.equal(shade.parse(source):compile("glsl").code, shade.parse(source):compile(target).code)
    assert.equal(3, #earlier)
  end)

  it("refuses to go on with a program that a dialect has changed", function()
    local target = with_define(function(p, definition)
      p.program:lower { "promote-variables" }
      printer.base.define(p, definition)
    end)
    local ok, failure = pcall(function() return shade.parse(source):compile(target) end)
    assert.is_false(ok)
    support.assert_contains(tostring(failure), "call `program:lower` before `printer.print`")
  end)
end)
