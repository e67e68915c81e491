-- Runs the texture cases on Dawn. Their file says what each texture holds.
local backend = require "tests.text.backends.wgsl"
local cases = require "tests.builtins.cases.textures"
local driver = require "tests.support.driver"
local helpers = require "tests.text.wgsl.helpers"
local texture_results = require "tests.builtins.texture_results"

local TEXELS = {
  rgba32float = helpers.floats,
  rgba32uint = function(...) return ("I4I4I4I4"):pack(...) end,
  rgba32sint = function(x, y, z, level) return ("i4i4i4i4"):pack(-x, -y, -z, -level) end,
  depth16unorm = function(x, _, z, level)
    return ("I2"):pack((level == 0 and (1 + x + 8 * z) / 128 or 0.9) * 65535 // 1)
  end,
}
local FORMATS = { uint = "rgba32uint", sint = "rgba32sint", depth = "depth16unorm" }

-- By view dimension: the size, and the count of levels. WebGPU's 1D textures have one.
local SHAPES = {
  ["1d"] = { 8, 1, 1, 1 },
  ["2d"] = { 8, 4, 1, 3 },
  ["3d"] = { 8, 4, 4, 3 },
  ["2d-array"] = { 8, 4, 3, 3 },
  cube = { 4, 4, 6, 2 },
  ["cube-array"] = { 4, 4, 12, 2 },
}

local function resource_for(row)
  local webgpu = row.webgpu
  if webgpu.sampler then
    local filter = row.name == "smooth" and "linear" or "nearest"
    local sampler = { magFilter = filter, minFilter = filter, mipmapFilter = filter }
    sampler.compare = webgpu.sampler == "comparison" and "less" or nil
    sampler.addressModeU, sampler.addressModeV, sampler.addressModeW = "repeat", "repeat", "repeat"
    return { sampler = sampler }
  end
  local view, format, levels = webgpu.view_dimension, FORMATS[webgpu.texture] or "rgba32float", {}
  local width, height, depth, count = table.unpack(SHAPES[view])
  for level = 0, webgpu.texture and count - 1 or 0 do
    local texels = {}
    for z = 0, (view == "3d" and depth >> level or depth) - 1 do
      for y = 0, math.max(height >> level, 1) - 1 do
        for x = 0, (width >> level) - 1 do
          texels[#texels + 1] = TEXELS[format](x, y, z, level)
        end
      end
    end
    levels[level + 1] = table.concat(texels)
  end
  return { format = format, size = { width, height, depth }, dimension = view:match("^%dd$") or "2d", levels = levels }
end

local COMPUTE = "compute(1) fun run() { evaluate(f32x2(0), true); }"
local FRAGMENT = [[
  vertex fun vs(#[builtin("vertex_index")] n: u32) f32x4 {
      return f32x4(f32(n & 1) * 4 - 1, f32(n >> 1) * 4 - 1, 0, 1);
  }
  fragment fun fs(#[builtin("frag_coord")] at: f32x4) f32x4 {
      evaluate(at.xy - 0.5, at.x < 1 && at.y < 1);
      return at;
  }]]

local function check(list, stages, request)
  local lines = { "val UV = f32x2(0.7, 0.6); val UVW = f32x3(UV, 0.8); val DIRECTION = f32x3(0.3, -0.7, -1);", stages }
  lines[3] = "rec Results { values: []f32x4; } #[storage(1, 0)] var results: Results;"
  for binding, handle in ipairs(cases.handles) do
    local role = handle[2]:find("^Image") and "storage" or "sampler"
    local line = ("#[%s(0, %d)] var %s: %s;"):format(role, binding, handle[1], handle[2])
    lines[#lines + 1] = not handle.count and line or nil
  end
  lines[#lines + 1] = texture_results.evaluator(list)
  local result, resources = helpers.accepted(table.concat(lines, "\n")), { results = ("\255"):rep(16 * #list) }
  for _, row in ipairs(result.layout.bindings) do
    resources[row] = row.entries[1] and not row.webgpu.buffer and resource_for(row) or nil
  end
  request.features = { "float32-filterable" }
  texture_results.check(list, backend.execute(result, request, resources).results)
end

-- `own` and those of `list` that WebGPU can do, and that need no drawing to prepare.
local function possible(list, own)
  for _, case in ipairs(list) do
    local code = case[1]
    local is_left_out = code:find("pair") or code:find("samples") or code:find("sample_level(counts", 1, true)
      or code:find("(line", 1, true)
    own[#own + 1] = not is_left_out and case or nil
  end
  return own
end

describe("on wgsl", function()
  it("a compute stage samples, gathers, compares, fetches, measures and loads", function()
    check(possible(cases.explicit, {
      { "sample_level(line, 0.7, 0)", "f32x4", 5, 0, 0, 0 },
      { "fetch(line, 3, 0)", "f32x4", 3, 0, 0, 0 },
      { "texture_size(line)", "u32", 8 },
      { "fetch(depths, i32x2(7, 0), 0) * 16", "f32x4", 1, 0, 0, 16 },
      { "sample_level(layers, f32x3(UV, 1.6), 0)", "f32x4", 5, 2, 2, 0 },
      { "sample_level(layers, f32x3(UV, pixel.x + 0.6), 0)", "f32x4", 5, 2, 1, 0 },
      { "sample_level(layers, f32x3(pixel.x + 0.7, UV.y, 9), 0)", "f32x4", 5, 2, 2, 0 },
      { "sample_level(layers, UVW + pixel.x, 0)", "f32x4", 5, 2, 1, 0 },
    }), COMPUTE, { compute = "run", groups = { 1 } })
  end)

  it("a fragment stage has derivatives, and samples at the level that they give", function()
    local list = possible(cases.implicit, { { "sample(line, uv.x)", "f32x4", 5, 0, 0, 0 } })
    check(list, FRAGMENT, { vertex = "vs", fragment = "fs", size = { 2, 2, 1 }, counts = { 3 } })
  end)

  it("a depth texture is sampled and gathered without comparing", function()
    local source = [[compute(1) fun run(depths: DepthTexture2DArray, plain: Sampler, res: []f32x4) {
        res[0] = sample_level(combine(depths, plain), f32x3(0.7, 0.6, 2), 0.25) * 128;
        res[1] = gather(combine(depths, plain), f32x3(0.5, 0.5, 1), 0) * 128;
    }]]
    local result = helpers.accepted(source)
    local resources = { res = ("\0"):rep(32) }
    for _, name in ipairs { "depths", "plain" } do
      resources[name] = resource_for(helpers.rows(result, name))
    end
    local bytes = backend.execute(result, { compute = "run", groups = { 1 } }, resources).res
    driver.expect({ ("I4"):rep(8):unpack(bytes) }, { 22.0, 0.0, 0.0, 128.0, 12.0, 13.0, 13.0, 12.0 })
  end)

  for _, case in ipairs(cases.stores) do
    local code, handle, shape, _, place, value = table.unpack(case)
    if handle:find("32") then
      it(("an %s takes one texel from `store`"):format(handle), function()
        local result = helpers.accepted(("compute(1) fun run(target: %s) { %s; }"):format(handle, code))
        local size = { 4, shape == "1d" and 1 or 2, (shape == "3d" or shape == "2d_array") and 2 or 1 }
        local format = helpers.rows(result, "target").webgpu.format
        local image = { format = format, size = size, dimension = shape:sub(1, 2), levels = {} }
        local bytes = backend.execute(result, { compute = "run", groups = { 1 } }, { target = image }).target
        local texel = (format:find("float") and "f" or "I4"):rep(#value):pack(table.unpack(value))
        assert.equal(("\0"):rep(place * #texel) .. texel, bytes:sub(1, (place + 1) * #texel))
      end)
    end
  end
end)
