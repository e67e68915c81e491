local cases = require "tests.builtins.cases.textures"
local driver = require "tests.support.driver"
local hlsl = require "tests.text.hlsl.on_vulkan"
local shade = require "shadelua"
local support = require "tests.support"
local texture_results = require "tests.builtins.texture_results"

local COVER = [[
vertex fun cover(#[builtin("vertex_index")] corner: u32) f32x4 {
    return f32x4(f32(corner & 1) * 4 - 1, f32(corner >> 1) * 4 - 1, 0, 1);
}
]]

local function colour(x, y, z, level) return { x, y, z, level } end
local function negated(x, y, z, level) return { -x, -y, -z, -level } end
local function depth(x, _, z, level) return level == 0 and (1 + x + 8 * z) / 128 or 0.9 end

local SIZES = {
  ["1d"] = { width = 8, levels = 3 },
  ["2d"] = { width = 8, height = 4, levels = 3 },
  ["3d"] = { width = 8, height = 4, depth = 4, levels = 3 },
  ["2d_array"] = { width = 8, height = 4, layers = 3, levels = 3 },
  cube = { width = 4, levels = 2 },
  cube_array = { width = 4, layers = 12, levels = 2 },
}

local function make_texture(device, shape, format, texel)
  local options = setmetatable({ shape = shape, format = format or "rgba32f" }, { __index = SIZES[shape] })
  local texture = device:texture(options)
  for level = 0, texture.levels - 1 do
    local texels = {}
    for z = 0, math.max(texture.depth >> level, texture.layers) - 1 do
      for y = 0, math.max(texture.height >> level, 1) - 1 do
        for x = 0, (texture.width >> level) - 1 do
          texels[#texels + 1] = (texel or colour)(x, y, z, level)
        end
      end
    end
    texture:write(texels, level)
  end
  return texture
end

-- Each sample is (x, y, its number, 0).
local function make_multisampled(device)
  local module = shade.parse(COVER .. [[
    fragment fun number(#[builtin("frag_coord")] at: f32x4, #[builtin("sample_index")] n: u32) f32x4 {
        return f32x4(floor(at.xy), f32(n), 0);
    }]])
  local texture = device:texture { width = 8, height = 4, samples = 4, format = "rgba32f" }
  local draw = device:render { colors = { texture } }
  draw:pipeline(device:render_pipeline({ module, "cover" }, { module, "number" }))
  draw:draw(3)
  draw:finish()
  return texture
end

-- Each is { name, type, what to bind }.
local function make_handles(device)
  local nearest = device:sampler { filter = "nearest", wrap = "repeat" }
  local nearer = device:sampler { filter = "nearest", wrap = "repeat", compare = "less" }
  local bound = {
    line = { make_texture(device, "1d"), nearest },
    plane = { make_texture(device, "2d"), nearest },
    volume = { make_texture(device, "3d"), nearest },
    layers = { make_texture(device, "2d_array"), nearest },
    cube = { make_texture(device, "cube"), nearest },
    cubes = { make_texture(device, "cube_array"), nearest },
    counts = { make_texture(device, "2d", "rgba32ui"), nearest },
    negated = { make_texture(device, "2d", "rgba32i", negated) },
    pair = { { device:texture { width = 1 }, make_texture(device, "2d") }, nearest },
    bare = { make_texture(device, "2d") },
    smooth = { device:sampler() },
    samples = { device.draws and make_multisampled(device) },
    shadow = { make_texture(device, "2d", "depth32f", depth), nearer },
    shadows = { make_texture(device, "2d_array", "depth32f", depth), nearer },
    shadow_cube = { make_texture(device, "cube", "depth32f", depth), nearer },
    depths = { make_texture(device, "2d", "depth32f", depth) },
    nearer = { nearer },
    image_line = { make_texture(device, "1d") },
    image = { make_texture(device, "2d") },
    image_volume = { make_texture(device, "3d") },
    image_layers = { make_texture(device, "2d_array") },
  }
  local handles = {}
  for index, handle in ipairs(cases.handles) do
    local name = handle[1]
    handles[index] = { name, handle[2], bound[name][1], bound[name][2], count = handle.count }
  end
  return handles
end

-- A module whose `evaluate` leaves each case's value in `results`, if `keep`.
local function make_module(handles, list, stage)
  local lines = {
    "val UV = f32x2(0.7, 0.6); val UVW = f32x3(UV, 0.8); val DIRECTION = f32x3(0.3, -0.7, -1);",
    "rec Results { values: []f32x4; } #[storage(1, 0)] var results: Results;",
    stage,
  }
  for binding, handle in ipairs(handles) do
    local role = ("#[%s(0, %d)]"):format(handle[2]:find("^Image") and "storage" or "sampler", binding)
    lines[#lines + 1] = ("%s %s var %s: %s;"):format(role, handle.count and "#[count(2)]" or "", handle[1], handle[2])
  end
  lines[#lines + 1] = texture_results.evaluator(list)
  return shade.parse(table.concat(lines, "\n"), { name = "test" })
end

local function check_results(pass, handles, list, go)
  local results = pass.device:buffer(("\255"):rep(16 * #list))
  pass:bind("results", results)
  for _, handle in ipairs(handles) do
    pass:bind(handle[1], handle[3], handle[4])
  end
  go()
  pass:finish()
  texture_results.check(list, results:bytes())
end

-- GLSL ES has no 1D textures, and the cpu device no multisampled ones.
local function for_target(target, list)
  local kept, lacking = {}, ({ ["glsl-es"] = "line", cpu = "samples" })[target]
  for _, item in ipairs(list) do
    kept[#kept + 1] = not (lacking and item[1]:find(lacking)) and item or nil
  end
  return kept
end

for _, target in ipairs { "vulkan1.0", "vulkan1.4", "glsl", "glsl-es", hlsl, "cpu" } do
  local options = { target = target, warn = { "limits" } }

  local function prepare(list, stage)
    local device = driver.device_for(target)
    local handles, kept = for_target(target, make_handles(device)), for_target(target, list)
    return device, handles, kept, make_module(handles, kept, stage)
  end

  local function validate(module)
    if target:find("^vulkan") then support.validate(module:compile(target).code, target) end
  end

  describe("on " .. target, function()
    it("a compute stage samples, gathers, compares, fetches, measures and loads", function()
      local stage = "compute(1) fun run() { evaluate(f32x2(0), true); }"
      local device, handles, list, module = prepare(cases.explicit, stage)
      local pass = device:compute()
      pass:pipeline(device:compute_pipeline(module, "run", options))
      check_results(pass, handles, list, function() pass:dispatch(1) end)
      validate(module)
    end)

    if target == "cpu" then return end
    it("a fragment stage has derivatives, and samples at the level that they give", function()
      local device, handles, list, module = prepare(cases.implicit, COVER .. [[
        fragment fun run(#[builtin("frag_coord")] at: f32x4) { evaluate(at.xy - 0.5, at.x < 1 && at.y < 1); }]])
      local draw = device:render { colors = { device:texture { width = 2, height = 2 } } }
      draw:pipeline(device:render_pipeline({ module, "cover" }, { module, "run" }, options))
      check_results(draw, handles, list, function() draw:draw(3) end)
      validate(module)
    end)
  end)
end

describe("a storage image", function()
  local function dispatch(source, binds, target)
    local device = driver.device_for(target)
    local pass = device:compute()
    pass:pipeline(device:compute_pipeline(shade.parse(source), nil, { target = target }))
    for name, resource in pairs(binds) do
      pass:bind(name, resource)
    end
    pass:dispatch(1)
    pass:finish()
  end

  for _, target in ipairs { "vulkan", "glsl", hlsl, "cpu" } do
    for _, case in ipairs(cases.stores) do
      local code, handle, shape, format, place, value = table.unpack(case)
      it(("of the type %s takes one texel from `store` on %s"):format(handle, target), function()
        local texture = driver.device_for(target):texture {
          shape = shape,
          format = format,
          width = 4,
          height = shape ~= "1d" and 2 or nil,
          depth = shape == "3d" and 2 or nil,
          layers = shape == "2d_array" and 2 or nil,
        }
        dispatch(("compute(1) fun run(target: %s) { %s; }"):format(handle, code), { target = texture }, target)
        for index, texel in ipairs(texture:read()) do
          for lane, actual in ipairs(#value == 1 and { texel } or texel) do
            assert.near(index - 1 == place and value[lane] or 0, actual, 1e-6)
          end
        end
      end)
    end
  end

  it("that is multisampled loads and stores each sample", function()
    support.need(driver.device().features["multisample-storage-textures"], "a driver with multisampled images")
    local texture, res = make_multisampled(driver.device()), driver.device():buffer(32)
    dispatch([[compute(1) fun run(image: Image2DMS[rgba32f]) {
        store(image, i32x2(3, 1), 2, f32x4(9));
    }]], { image = texture })
    dispatch([[compute(1) fun run(image: Image2DMS[rgba32f], res: []f32x4) {
        res[0] = load(image, i32x2(3, 1), 1);
        res[1] = load(image, i32x2(3, 1), 2);
    }]], { image = texture, res = res })
    assert.same({ 3, 1, 1, 0, 9, 9, 9, 9, 33 }, { string.unpack("ffffffff", res:read()) })
  end)
end)
