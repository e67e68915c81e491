-- Runs shaders on a real driver, with its validation on: whatever that reports is raised, and so fails the test.
--
--   local out = driver.run("compute(1) fun run(src: []const f32, res: []f32) { res[0] = src[0] * 2; }",
--                          { src = { 1.5 }, res = 1 })
--   driver.expect(out.res, { 3.0 })
--
-- A word is 32 bits: an f32 if the Lua number is a float, and else an integer.
local gpu = require "shadelua.gpu"
local object = require "shadelua.gpu.object"
local shade = require "shadelua"
local support = require "tests.support"
local targets = require "shadelua.targets.registry"

local driver = {}

-- Every built-in target that a driver runs.
driver.TARGETS = { "vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3", "vulkan1.4", "opengl" }

-- Among expected words, matches anything.
driver.ANY = "_"

local devices = {}

-- A new device, under the rule of `support.need`.
function driver.open(kind, target)
  local ok, device = pcall(gpu.open, kind, { validate = true, target = target })
  if not ok and (type(device) ~= "table" or device.feature ~= kind) then error(device, 0) end
  return support.need(ok and device, ("the %s driver (%s)"):format(kind, ok or device.message))
end

-- The one shared device of a kind, "vulkan" by default.
function driver.device(kind)
  kind = kind or "vulkan"
  devices[kind] = devices[kind] or driver.open(kind)
  return devices[kind]
end

-- The shared device that runs a target, which may be a user's.
function driver.device_for(target)
  target = targets.resolve(target or "vulkan")
  if target.family == "cpu" then return driver.device("cpu") end
  return driver.device((target.environment == "opengl4.5" or target.family == "glsl") and "opengl" or "vulkan")
end

function driver.pack(words)
  local parts = {}
  for index, word in ipairs(words) do
    parts[index] = math.type(word) == "float" and string.pack("f", word) or string.pack("I4", word & 0xFFFFFFFF)
  end
  return table.concat(parts)
end

local function unpack_all(code, bytes)
  local values = {}
  for index = 1, #bytes // 4 do
    values[index] = string.unpack(code, bytes, index * 4 - 3)
  end
  return values
end

function driver.words(bytes)
  return unpack_all("I4", bytes)
end

-- Unsigned words, read as f32s or as i32s.
function driver.floats(words)
  return unpack_all("f", driver.pack(words))
end

function driver.signed(words)
  return unpack_all("i4", driver.pack(words))
end

-- The driver itself, for running code that no device takes.
function driver.handle(kind)
  return object.inner(driver.device(kind)).handle
end

local function slot_for(pipeline, key)
  if type(key) == "string" then return pipeline:slot(key) end
  for _, binding in ipairs(pipeline.layout.bindings) do
    if binding.set == 0 and binding.binding == key then return pipeline:slot(binding.name) end
  end
  error(("the shader has nothing at set 0, binding %d"):format(key))
end

-- Takes and gives bytes, by a buffer's name or binding.
local function run_on_device(module, contents, settings)
  local device = driver.device_for(settings.target)
  local options = { target = settings.target, optimize = settings.optimize, constants = settings.constants }
  options.warn = { "limits" } -- the driver's own are checked too
  options.clamp_indices = false -- so that what runs is what `compile` gives
  local pipeline <close> = device:compute_pipeline(module, settings.entry, options)
  local pass, made = device:compute(), {}
  pass:pipeline(pipeline)
  for key, bytes in pairs(contents) do
    made[key] = device:buffer(bytes)
    pass:bind(slot_for(pipeline, key), made[key])
  end
  for name, value in pairs(settings.uniforms or {}) do
    pass:uniforms(name, value)
  end
  pass:dispatch(table.unpack(settings.groups or { 1 }))
  pass:finish()

  local after = {}
  for key, buffer in pairs(made) do
    after[key] = buffer:bytes()
    buffer:close()
  end
  return after, object.inner(pipeline).stages[1].code
end

-- Dispatches a compute stage once. `source` is Shade text or a module.
--
-- `buffers` gives each storage or uniform buffer, by its name or its binding in set 0: a list of words, a string of
-- bytes, or a number of zero words. The result has the same keys, and the buffers' words afterwards, unsigned.
--
-- `settings` may have `target`, `optimize`, `entry` (by default the only one), `groups` ({ x, y, z }), `uniforms` (Lua
-- values of uniform and push blocks, by name), `constants`, and the `options` and `include` of `shade.parse`.
-- The second result is the code that was run.
function driver.run(source, buffers, settings)
  settings = settings or {}
  local module = type(source) ~= "string" and source
    or shade.parse(source, { name = "test", options = settings.options, include = settings.include })
  local contents = {}
  for key, given in pairs(buffers) do
    contents[key] = type(given) == "table" and driver.pack(given) or math.type(given) and ("\0"):rep(given * 4) or given
  end
  local family = targets.resolve(settings.target or "vulkan").family
  local run = (family == "spirv" or family == "glsl" or family == "cpu") and run_on_device
    or require("tests.text.backend").run
  local words, code = run(module, contents, settings)
  for key, bytes in pairs(words) do
    words[key] = driver.words(bytes)
  end
  return words, code
end

-- Whether a float is near enough to what is expected. A NaN matches a NaN.
function driver.near(actual, expected, absolute, relative)
  if actual == expected or expected ~= expected then return actual == expected or actual ~= actual end
  return math.abs(expected) < math.huge
    and math.abs(actual - expected) <= (absolute or 1e-4) + (relative or 1e-3) * math.abs(expected)
end

-- Fails unless `words` starts with those expected. Integers match exactly, and floats within 1e-4 + 1e-3 * |expected|.
function driver.expect(words, expected, what)
  what = what or "the buffer"
  if #words < #expected then error(("%s has %d words, not %d"):format(what, #words, #expected), 2) end
  local floats, signed, faults = driver.floats(words), driver.signed(words), {}
  for index, wanted in ipairs(expected) do
    local actual, right = nil, wanted == driver.ANY
    if math.type(wanted) == "float" then
      actual, right = floats[index], driver.near(floats[index], wanted)
    elseif not right then
      actual, right = (wanted < 0 and signed or words)[index], words[index] == wanted & 0xFFFFFFFF
    end
    if not right and #faults < 8 then
      faults[#faults + 1] = ("word %d is %s, not %s"):format(index - 1, actual, wanted)
    end
  end
  if faults[1] then error(("in %s, %s"):format(what, table.concat(faults, "; ")), 2) end
end

return driver
