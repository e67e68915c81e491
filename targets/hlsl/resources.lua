-- HLSL's module variables, their registers, and what the layout file says of them.
local resources = {}

---@class shadelua.Binding
---@field holds? "draw"|"dispatch" of a block that HLSL adds

local CLASSES = { uniform = "b", push = "b", texture = "t", combined = "t", sampler = "s", storage = "u", image = "u" }

-- Constants that have no binding follow the target's `constants_register` in this order.
local UNBOUND = { push = 0, draw = 1, dispatch = 2 }

local MOST_BYTES = { uniform = 65536, push = 65536, shared = 32768 }

---A buffer's class goes by how it is declared and not by how it is used, which may differ between permutations.
---@param resource shadelua.Binding
---@return string
local function class_of(resource)
  local chosen = resource.slot and resource.slot.class
  return chosen or resource.kind == "storage" and resource.readonly and "t" or CLASSES[resource.kind]
end

---An array takes a register for each descriptor, where the source gives it one binding. So it has a space to itself.
---@param self shadelua.Target
---@param resource shadelua.Binding
---@return shadelua.Slot
function resources.slot(self, resource)
  local class = class_of(resource)
  if not resource.set then
    return { class = class, register = self.constants_register + UNBOUND[resource.holds or "push"], space = 0 }
  end
  local set, binding = self:descriptor_binding(resource.set, resource.binding)
  if (resource.count or 1) ~= 1 and self.array_spaces > 0 then
    return { class = class, register = 0, space = (set + 1) * self.array_spaces + binding }
  end
  return { class = class, register = binding, space = set }
end

---@param resource shadelua.Binding
---@return shadelua.SlotRange[]
function resources.ranges(_, resource)
  local slot = resource.slot --[[@as shadelua.Slot]]
  local space = ("space %s, `%s` register"):format(slot.space or 0, class_of(resource))
  return { math.type(slot.register) and { space = space, first = slot.register, count = resource.count } or nil }
end

---@param p shadelua.hlsl.Printer
---@param row shadelua.Binding
---@return string
local function register(p, row)
  local slot = row.slot
  if not (slot and math.type(slot.register)) then
    local hint = "the target's `slot` must give a table such as `{ register = 3, space = 0 }`"
    return p:unsupported("slots", ("a register for `%s`"):format(row.name), nil, hint)
  end
  slot.class = class_of(row)
  return (" : register(%s%d%s)"):format(slot.class, slot.register, slot.space and ", space" .. slot.space or "")
end

---@param global shadelua.ir.Global
---@return string
local function dimension(global)
  return global.count and ("[%s]"):format(global.count > 0 and global.count or "") or ""
end

---@param p shadelua.hlsl.Printer
---@param global shadelua.ir.Global
---@param bytes integer
local function check_size(p, global, bytes)
  if bytes > MOST_BYTES[global.role] then
    local subject = ("%s memory of %d bytes, with `%s`,"):format(global.role, bytes, global.name)
    local hint = ("Direct3D allows %d; use a storage buffer"):format(MOST_BYTES[global.role])
    p:unsupported(global.role .. "_bytes", subject, global, hint)
  end
end

---Direct3D keeps no gaps in shared memory, and a bool there is a word.
---@param type shadelua.ir.Type
---@return integer
local function shared_size(type)
  if type.kind == "array" then
    return type.length * shared_size(type.element)
  end
  local size = type.fields and 0 or type.cells * (type.class == "bool" and 4 or type.bits // 8)
  for _, field in ipairs(type.fields or {}) do
    size = size + shared_size(field.type)
  end
  return size
end

---@param p shadelua.hlsl.Printer
function resources.check_shared(p)
  for _, entry in ipairs(p.module.entries) do
    local bytes = 0
    for _, global in ipairs(entry.main.globals) do
      if global.role == "shared" then
        bytes = bytes + shared_size(global.type)
        check_size(p, global, bytes)
      end
    end
  end
end

---@type table<string, fun(p: shadelua.hlsl.Printer, global: shadelua.ir.Global, name: string)> by role
local declare = {}
resources.declare = declare

-- A static starts as zeros. To glslang it does not, so each entry point also clears those too large to list.
function declare.private(p, global, name)
  local is_bare = global.initial.zero and p:is_long(global.initial)
  p.cleared[global] = is_bare
  local declaration = "static " .. p:declaration(global.type, name)
  p:declare(is_bare and declaration .. ";" or ("%s = %s;"):format(declaration, p:listed(global.initial)))
end

-- An entry point names its own. A library leaves them to the code that includes it.
function declare.input(p, global, name)
  if global.built_in == "helper_invocation" then
    p.is_helper = name
  elseif p.module.entries[1] then
    p.namer.taken[name] = nil
    return
  end
  p:declare(("static %s;"):format(p:declaration(global.type, name)))
end

declare.output = declare.input

function declare.shared(p, global, name)
  p:declare(("groupshared %s;"):format(p:declaration(global.type, name)))
end

-- Not `const`: a value that makes an index out of range in code that never runs must not be an error.
function declare.spec(p, global, name)
  local macro, type = "SHADE_SPEC_" .. global.spec_id, p:type(global.type)
  p:layout_spec(global).macro = macro
  local default = ("#ifndef %s\n#define %s %s\n#endif\n"):format(macro, macro, (p:initializer(global.initial)))
  p:declare(("%sstatic %s %s = %s(%s);"):format(default, type, name, type, macro))
end

---@param p shadelua.hlsl.Printer
---@param row shadelua.Binding
---@param members string
local function declare_cbuffer(p, row, members)
  row.block_name = p.namer:global(row.emitted_name .. "_block")
  p:declare(("cbuffer %s%s { %s };"):format(row.block_name, register(p, row), members))
end

-- The record is the block's one member, so that it can be read whole.
function declare.uniform(p, global, name)
  local row = assert(p:binding(global))
  check_size(p, global, global.type.size)
  if not global.count then
    return declare_cbuffer(p, row, p:declaration(global.type, name) .. ";")
  end
  local block = p.namer:global(name .. "_block")
  p:declare(("struct %s { %s; };"):format(block, p:declaration(global.type, "value")))
  p:declare(("ConstantBuffer<%s> %s%s%s;"):format(block, name, dimension(global), register(p, row)))
end

declare.push = declare.uniform

function declare.storage(p, global, name)
  local row = assert(p:binding(global))
  local place = register(p, row)
  local is_writable = class_of(row) == "u"
  local buffer = is_writable and "RWByteAddressBuffer" or "ByteAddressBuffer"
  local type = global.type.kind == "image" and p:type(global.type) or buffer
  type = (is_writable and global.coherent and "globallycoherent " or "") .. type
  p.buffer_types[global], p.writes_storage = type, p.writes_storage or global.access.write
  p:declare(("%s %s%s%s;"):format(type, name, dimension(global), place))
end

---Lists the sampler that a pass has split from a combined handle.
---@param p shadelua.hlsl.Printer
---@param global shadelua.ir.Global
---@return shadelua.Binding
local function add_sampler(p, global)
  local texture = assert(p:binding(global.texture))
  p.layout.types[global.type.name] = { kind = "sampler", shadow = global.type.shadow or false }
  return p.program:add_binding {
    name = global.name,
    kind = "sampler",
    type = global.type.name,
    set = texture.set,
    binding = texture.binding,
    count = texture.count,
    entries = texture.entries,
    module = texture.module,
    place = texture.place,
    texture = { name = texture.name, set = texture.set, binding = texture.binding },
  }
end

function declare.sampler(p, global, name)
  local row = p:binding(global) or add_sampler(p, global)
  if row.added and p.names[row] then
    p.names[global] = p.names[row]
    return
  end
  p.names[row], row.emitted_name = name, name
  p:declare(("%s %s%s%s;"):format(p:type(global.type), name, dimension(global), register(p, row)))
end

local U32 = { kind = "scalar", scalar = "uint", size = 4, align = 4 }

-- The constants that tell a stage what Direct3D does not.
local SUPPLIED = {
  draw = {
    members = { "uint base_vertex;", "uint base_instance;" },
    types = {
      u32 = U32,
      ["shadelua.Draw"] = {
        kind = "record",
        size = 8,
        align = 4,
        fields = {
          { name = "base_vertex", type = "u32", offset = 0 },
          { name = "base_instance", type = "u32", offset = 4 },
        },
      },
    },
    record = "Draw",
  },
  dispatch = {
    members = { "uint3 num_workgroups;" },
    types = {
      u32 = U32,
      u32x3 = { kind = "vector", element = "u32", lanes = 3, size = 12, align = 4 },
      ["shadelua.Dispatch"] = {
        kind = "record",
        size = 12,
        align = 4,
        fields = { { name = "num_workgroups", type = "u32x3", offset = 0 } },
      },
    },
    record = "Dispatch",
  },
}

---Declares a block that the host must fill, lists it for the entry point being printed, and returns its name.
---@param p shadelua.hlsl.Printer
---@param what "draw"|"dispatch"
---@return string
function resources.supply(p, what)
  local supplied = SUPPLIED[what]
  for key, type in pairs(supplied.types) do
    p.layout.types[key] = p.layout.types[key] or type
  end
  local row = p.program:add_binding {
    name = "shadelua_" .. what,
    kind = "uniform",
    type = "shadelua." .. supplied.record,
    holds = what,
    entries = { p.entry.name },
  }
  return p:once(supplied, what, function(name)
    local record = p.namer:global(supplied.record)
    row.emitted_name = name
    p:declare(p:braced("struct " .. record, supplied.members) .. ";")
    declare_cbuffer(p, row, ("%s %s;"):format(record, name))
  end)
end

return resources
