-- Calls every method with anything, in any order. Each call must work or raise a misuse, with validation silent.
local driver = require "tests.support.driver"
local helpers = require "tests.gpu.helpers"

local ROUNDS = tonumber(os.getenv("SHADELUA_ROUNDS")) or 4000

local module = helpers.parse [[
  rec Tick { n: u32; }
  compute(2) fun run(words: []u32, tick: uniform Tick, marks: Image2D[rgba8]) {
      words[0] = tick.n;
      store(marks, i32x2(0), f32x4(1));
  }
  vertex fun vs(at: f32x2, tick: uniform Tick) f32x4 { return f32x4(at, 0, 1 + tick.n as f32); }
  fragment fun fs(map: Sampler2D) f32x4 { return sample(map, f32x2(0.5)); }]]

local PLAIN = {
  false, true, 0, 1, 2, 3, 4, 16, -1, 0.5, 0 / 0, math.huge, math.maxinteger, math.mininteger, 1 << 32, "", "abcd",
  ("\1"):rep(16), "words", "tick", "marks", "at", "map", "u16", {}, { 0, 1, 2 }, { n = 1 }, { { 1, 2, 3, 4 } },
  { width = 2, height = 2 }, { width = 2, format = "depth32f" }, { width = 2, height = 2, samples = 4 },
  { width = 2, shape = "cube", levels = 2 }, { width = 1, format = "r8ui" }, { compare = "less" }, print, io.stdout,
  module, { module, "vs" }, { module, "fs" }, module:type("u32"), module:type("Tick"),
}

local METHODS = {
  device = { "buffer", "index_buffer", "texture", "sampler", "compute", "render", "compute_pipeline" },
  buffer = { "read", "bytes", "write" },
  texture = { "read", "bytes", "write" },
  sampler = { "close" },
  ["compute pipeline"] = { "slot" },
  ["render pipeline"] = { "slot" },
  ["compute pass"] = { "pipeline", "bind", "bind", "uniforms", "dispatch", "dispatch_for", "finish" },
  ["render pass"] = { "pipeline", "bind", "bind", "uniforms", "draw", "draw_indexed", "finish" },
}

local function noun_of(value)
  return (getmetatable(value) or {}).noun
end

local function pick(list)
  return list[math.random(#list)]
end

-- Things that are ready to work, so that calls get past the first checks.
local function stock(device, pipelines)
  local buffer, sampler, pass = device:buffer(64), device:sampler(), device:compute()
  local texture, image = device:texture { width = 2, height = 2 }, device:texture { width = 2, height = 2 }
  local things = { buffer, sampler, texture, image, pass, pass, pass }
  pass:pipeline(pipelines[1])
  pass:bind("words", buffer)
  pass:bind("marks", texture)
  pass:uniforms("tick", {})
  if device.draws then
    local draw = device:render { colors = { image }, depth = true }
    draw:pipeline(pipelines[2])
    draw:bind("at", buffer)
    draw:bind("map", texture, sampler)
    draw:uniforms("tick", {})
    table.move({ draw, draw, draw }, 1, 3, #things + 1, things)
  end
  return things
end

for _, kind in ipairs { "vulkan", "opengl", "cpu" } do
  it("no call breaks the " .. kind .. " device", function()
    math.randomseed(7)
    local device <close> = driver.open(kind)
    local pipelines = { device:compute_pipeline(module) }
    pipelines[2] = device.draws and device:render_pipeline(module, module) or nil
    local things, worked = nil, {}
    local function anything()
      local choice = math.random(8)
      if choice == 1 then
        return { colors = { pick(things) }, clear = pick(PLAIN), depth = pick { false, pick(things) } }
      elseif choice > 6 then
        return math.random(0, 3)
      end
      return pick(choice == 2 and pipelines or choice == 3 and things or PLAIN)
    end
    for round = 0, ROUNDS do
      things = round % 50 == 0 and stock(device, pipelines) or things
      local self, arguments = math.random(5) == 1 and device or pick(things), {}
      local method = self ~= device and math.random(40) == 1 and "close" or pick(METHODS[noun_of(self)])
      for index = 1, math.random(0, 3) do
        arguments[index] = anything()
      end
      local ok, result = pcall(self[method], self, table.unpack(arguments))
      if ok then
        worked[method] = true
        things[#things + 1] = type(result) == "table" and METHODS[noun_of(result)] and result or nil
      elseif type(result) ~= "table" or result.kind == "internal" then
        error(("round %d, %s:%s: %s"):format(round, noun_of(self), method, result))
      end
    end
    assert.same({ true, true, true }, { worked.dispatch, worked.finish, worked.close })
  end)
end
