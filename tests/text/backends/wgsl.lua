-- WGSL is checked by Tint and run by Dawn, in one Node process that dawn.mjs describes.
local json = require "dkjson"
local layouts = require "shadelua.layout"
local lfs = require "lfs"
local support = require "tests.support"

local wgsl = {
  marks_lines = false,
  lacks = {
    Float64 = true,
    Int64 = true,
    DescriptorArray = true,
    EarlyFragmentTests = true,
    sample_level = true, -- of integers
    sample_grad = true, -- of a 1D texture
  },
}

local function start()
  local tools = os.getenv("SHADELUA_TOOLS") or support.root .. "/.tools"
  local package = tools .. "/dawn/node_modules/webgpu"
  support.need(lfs.attributes(package), "the npm package `webgpu`")
  local node, folder = support.tool("node"), support.folder()
  assert(support.execute({ "mkfifo", folder:file("replies") }).status == 0)
  -- Debian 12's lavapipe is too old for Dawn, which then falls back on OpenGL ES.
  local manifest = support.current_lavapipe()
  local command = ("%s EGL_PLATFORM=surfaceless exec %s %s %s 3>%s >%s 2>&1"):format(
    manifest and "VK_DRIVER_FILES=" .. support.quote(manifest) or "",
    support.quote(node),
    support.quote(support.root .. "/tests/text/backends/dawn.mjs"),
    support.quote(package),
    support.quote(folder:file("replies")),
    support.quote(folder:file("log"))
  )
  local requests = assert(io.popen(command, "w"))
  return { requests = requests, replies = assert(io.open(folder:file("replies"))), folder = folder }
end

local dawn

local function ask(result, request)
  dawn = dawn or start()
  request.code = result.code
  local layout = layouts.to_json(result.layout):gsub("\n", " ")
  dawn.requests:write('{"layout":', layout, ",", json.encode(request):sub(2), "\n"):flush()
  local line = dawn.replies:read("l")
  if not line then
    local log = dawn.folder:read("log")
    dawn = nil
    error("Dawn has died:\n" .. log, 0)
  end
  local reply = json.decode(line)
  support.need(not reply.missing, reply.missing)
  if reply.error then error(("%s\n\n%s"):format(reply.error, result.code), 0) end
  return reply
end

local function to_hex(bytes)
  return (bytes:gsub(".", function(byte) return ("%02x"):format(byte:byte()) end))
end

local function from_hex(hex)
  return (hex:gsub("..", function(digits) return string.char(tonumber(digits, 16)) end))
end

local function map(list, change)
  local changed = {}
  for index, item in ipairs(list) do
    changed[index] = change(item)
  end
  return changed
end

-- Tint must have nothing to say, not even a warning, and each entry point must make a pipeline.
function wgsl.accept(result)
  ask(result, { backends = { "null" } })
end

-- Dispatches or draws; `request` is as dawn.mjs takes it. `resources` has, by a row of the layout or by its name, a
-- buffer's bytes, a texture, or `{ sampler = DESCRIPTOR }`. Returns the bytes that each buffer and image then has,
-- under the same keys, and those of the `picture`.
function wgsl.execute(result, request, resources)
  local keys = { picture = "picture" }
  request.resources = {}
  for index, row in ipairs(result.layout.bindings) do
    local key, number = resources[row] and row or row.name, tostring(index - 1)
    local given = resources[key]
    if type(given) == "string" then
      given = { bytes = to_hex(given) }
    elseif given and given.levels then
      local levels = map(given.levels, to_hex)
      given = { format = given.format, size = given.size, dimension = given.dimension, levels = levels }
    end
    keys[number], request.resources[number] = key, given
  end
  request.streams = request.streams and map(request.streams, to_hex)
  request.backends = request.backends or { "vulkan" }
  local after = {}
  for number, hex in pairs(ask(result, request).contents) do
    after[keys[number]] = from_hex(hex)
  end
  return after
end

function wgsl.run(result, dispatch)
  local resources = {}
  for _, buffer in ipairs(dispatch.buffers) do
    resources[buffer.binding] = buffer.bytes
  end
  local after = wgsl.execute(result, {
    -- Dawn's ES back end leaves a count of bits, and what is worked out from it, at 16 bits.
    backends = { "vulkan", not result.code:find("countOneBits") and "opengles" or nil },
    compute = dispatch.entry.name,
    groups = dispatch.groups,
    constants = next(dispatch.constants) and dispatch.constants or nil,
  }, resources)
  for _, buffer in ipairs(dispatch.buffers) do
    buffer.bytes = (after[buffer.binding] or buffer.bytes):sub(1, #buffer.bytes)
  end
end

return wgsl
