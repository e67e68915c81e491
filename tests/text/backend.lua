-- Finds a text target's backend, and runs compute stages through it. README.md describes a backend.
local Type = require "shadelua.type"
local lfs = require "lfs"
local support = require "tests.support"
local targets = require "shadelua.targets.registry"

local backend = {}

-- That of the target or of its nearest base; nil for a SPIR-V target.
function backend.find(target)
  target = targets.resolve(target)
  if lfs.attributes(("%s/tests/text/backends/%s.lua"):format(support.root, target.name)) then
    return require("tests.text.backends." .. target.name)
  end
  return target.extends and backend.find(target.extends)
end

local function row_for(layout, key)
  for _, row in ipairs(layout.bindings) do
    if not row.added and (row.name == key or row.set == 0 and row.binding == key) then return row end
  end
  error(("the shader has no resource %s"):format(key))
end

-- `contents` has bytes by a buffer's name or binding, and so has the result. The second result is the code.
function backend.run(module, contents, settings)
  local result = module:compile(settings.target, { entry = settings.entry })
  local layout, groups, buffers, by_key = result.layout, settings.groups or {}, {}, {}
  for key, bytes in pairs(contents) do
    by_key[key] = { binding = row_for(layout, key), bytes = bytes }
    table.insert(buffers, by_key[key])
  end
  for name, value in pairs(settings.uniforms or {}) do
    local row = row_for(layout, name)
    local bytes = type(value) == "string" and value or Type.new(layout.types, row.type):pack(value)
    table.insert(buffers, { binding = row, bytes = bytes })
  end
  table.sort(buffers, function(a, b) return a.binding.name < b.binding.name end)
  backend.find(settings.target).run(result, {
    entry = layout.entries[1],
    groups = { groups[1] or 1, groups[2] or 1, groups[3] or 1 },
    constants = settings.constants or {},
    buffers = buffers,
  })
  local after = {}
  for key, buffer in pairs(by_key) do
    after[key] = buffer.bytes
  end
  return after, result.code
end

return backend
