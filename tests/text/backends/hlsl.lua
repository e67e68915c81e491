-- glslang turns each entry point into SPIR-V, which the Vulkan driver runs.
local driver = require "tests.support.driver"
local glslang = require "tests.text.hlsl.glslang"
local microsoft = require "tests.text.hlsl.microsoft"

local backend = {
  lacks = { point_size = true, point_coord = true },
  cannot_run = { float16 = true, float64 = true, int64 = true },
}

function backend.accept(result)
  microsoft.accept(result)
  if not glslang.reads(result) then return end
  for _, entry in ipairs(result.layout.entries[1] and result.layout.entries or { false }) do
    glslang.compile(result.code, entry)
  end
end

function backend.run(result, dispatch)
  microsoft.accept(result)
  local device, defines = driver.handle(), {}
  for _, constant in ipairs(result.layout.spec) do
    defines[constant.macro] = dispatch.constants[constant.name]
  end
  local given = table.move(dispatch.buffers, 1, #dispatch.buffers, 1, {})
  for _, row in ipairs(result.layout.bindings) do
    if row.holds == "dispatch" then table.insert(given, { binding = row, bytes = driver.pack(dispatch.groups) }) end
  end

  local resources = {}
  for index, each in ipairs(given) do
    local slot, is_constant = each.binding.slot, each.binding.slot.class == "b"
    local bytes = each.bytes .. ("\0"):rep(is_constant and -#each.bytes % 16 or 0)
    each.buffer = device:buffer(#bytes)
    each.buffer:write(0, bytes)
    resources[index] = { set = slot.space, binding = slot.register, kind = is_constant and "uniform" or "storage" }
    for key, value in pairs { index = 0, count = 1, buffer = each.buffer, offset = 0, size = #bytes } do
      resources[index][key] = value
    end
  end
  table.sort(resources, function(a, b) return a.set < b.set end)

  local code = glslang.compile(result.code, dispatch.entry, defines)
  local stage = { stage = "compute", code = code, entry = dispatch.entry.emitted_name, constants = {} }
  local pipeline = device:pipeline { stages = { stage }, slots = resources, push_size = 0 }
  local x, y, z = table.unpack(dispatch.groups)
  local command = { operation = "dispatch", pipeline = pipeline, resources = resources, x = x, y = y, z = z }
  device:submit { commands = { command } }
  pipeline:close()
  for _, each in ipairs(given) do
    each.bytes = each.buffer:read(0, #each.bytes)
    each.buffer:close()
  end
  local messages = device:messages()
  assert(not messages[1], messages[1])
end

function backend.first_error(file)
  local _, message = pcall(glslang.compile, file.code, { stage = "fragment", emitted_name = "paint" })
  local name, line = message:match("ERROR: ([^\n]-):(%d+):")
  return tonumber(line), name
end

return backend
