-- Buffers, textures, samplers and constants: how Metal declares them, and what the layout file says of them.
local textures = require "shadelua.targets.msl.textures"

---@class shadelua.msl.Printer
local Msl = { operations = {} }

local SPACES = { uniform = "constant", push = "constant", storage = "device", shared = "threadgroup" }
local SLOT_KEYS = { texture = "texture", image = "texture", sampler = "sampler" }

local BUFFER_SLOTS = 31
local TABLE_SIZES = { buffer = BUFFER_SLOTS, texture = 128, sampler = 16 }
local LAST_CONSTANT_ID = 65535

---@param root shadelua.ir.Node a global or a variable
---@return string
function Msl:address_space(root)
  ---@cast root shadelua.ir.Global
  return root.role == "storage" and not root.access.write and "const device" or SPACES[root.role] or "thread"
end

---An image's access is part of its type, so a library's parameters that could be passed to each other must agree.
---@param root shadelua.ir.Node a global or a parameter
---@return shadelua.ir.Access
function Msl:image_access(root)
  if root.op == "global" then
    return root.access
  end
  local access = {}
  for _, definition in ipairs(self.module.functions) do
    for _, parameter in ipairs(definition.parameters) do
      if parameter.type == root.type then
        access.read, access.write = access.read or parameter.access.read, access.write or parameter.access.write
      end
    end
  end
  return access
end

---@return string
function Msl:barrier_flags()
  local flags, shares_device, shares_texture = "mem_flags::mem_threadgroup", false, false
  for _, global in ipairs(self.module.globals) do
    if global.role == "storage" and global.access.write then
      shares_texture = shares_texture or global.type.kind == "image"
      shares_device = shares_device or global.type.kind ~= "image"
    end
  end
  local is_library = not self.module.entries[1]
  flags = shares_device and flags .. " | mem_flags::mem_device" or flags
  return (shares_texture or is_library) and flags .. " | mem_flags::mem_texture" or flags
end

---The type of a parameter that stands for a global in memory, or for a handle.
---@param global shadelua.ir.Global
---@param is_element? boolean of one descriptor of an array
---@return string
function Msl:reference_type(global, is_element)
  local type = global.type
  local text
  if SLOT_KEYS[type.kind] then
    text = textures.handle_type(self, type, global.access)
  else
    local is_pointer = type.length == 0 or global.count
    local held = self:type(type.length == 0 and type.element or type)
    text = ("%s %s%s"):format(self:address_space(global), held, is_pointer and "*" or "&")
  end
  return global.count and not is_element and ("array<%s, %d>"):format(text, global.count) or text
end

function Msl.operations.descriptor(p, node)
  p:need_index(node)
  local text = ("%s[%s]"):format(p:primary(node[1]), node[2].value or p:item(node[2]))
  if SLOT_KEYS[node.type.kind] or node.type.length == 0 then
    return text
  end
  return "*" .. text, "unary"
end

---Lists the sampler that a pass has split from a combined handle.
---@param p shadelua.msl.Printer
---@param global shadelua.ir.Global
---@return shadelua.Binding
local function add_sampler(p, global)
  local texture, key, entries = assert(p:binding(global.texture)), global.type.name, {}
  for _, entry in ipairs(p.module.entries) do
    entries[#entries + 1] = entry.main.access[global] and entry.name or nil
  end
  p.layout.types[key] = p.layout.types[key] or { kind = "sampler", shadow = global.type.shadow or false }
  return p.program:add_binding {
    name = global.name,
    kind = "sampler",
    type = key,
    set = texture.set,
    binding = texture.binding,
    count = texture.count,
    module = texture.module,
    entries = entries,
    place = texture.place,
    slot = texture.slot and texture.slot.sampler and { sampler = texture.slot.sampler },
    texture = { name = texture.name, set = texture.set, binding = texture.binding },
  }
end

---Finds a resource's row of the layout, and declares a buffer's type.
---@param global shadelua.ir.Global
function Msl:declare_resource(global)
  self.rows[global] = global.texture and add_sampler(self, global) or self:binding(global)
  if not SLOT_KEYS[global.type.kind] then
    self:assert_layout(global.type)
  end
end

---@param key string "buffer", "texture" or "sampler"
---@param slot? shadelua.Slot
---@param count integer
---@return string? hint why Metal cannot bind a resource there, if it cannot
local function slot_fault(key, slot, count)
  local first, size = slot and slot[key], TABLE_SIZES[key]
  if not slot then
    return "there are too few left"
  elseif not math.type(first) then
    return ("the target's `slot` must give a table such as `{ %s = 3 }`"):format(key)
  elseif first + count > size then
    return ("the target's `slot` gives %d, and Metal's last is %d"):format(first, size - 1)
  end
end

---@param p shadelua.msl.Printer
---@param global shadelua.ir.Global
---@return string key "buffer", "texture" or "sampler"
---@return integer slot
local function slot_of(p, global)
  local key, slot = SLOT_KEYS[global.type.kind] or "buffer", p.rows[global].slot
  local fault = slot_fault(key, slot, global.count or 1)
  if fault then
    p:unsupported("slots", ("a %s slot for `%s`"):format(key, global.name), global, fault)
  end
  return key, not fault and slot and slot[key] or 0
end

---Adds an entry point's parameters for a resource. An array of buffers takes one each, gathered in the prologue.
---@param global shadelua.ir.Global
---@param parameters string[]
---@param prologue string[]
function Msl:bind_resource(global, parameters, prologue)
  local name, key, slot = self.namer:scoped(global.name), slot_of(self, global)
  self.names[global], self.rows[global].emitted_name = name, name
  if key ~= "buffer" or not global.count then
    table.insert(parameters, ("%s %s [[%s(%d)]]"):format(self:reference_type(global), name, key, slot))
    return
  end
  local elements = {}
  for index = 1, math.min(global.count, BUFFER_SLOTS) do
    elements[index] = self.namer:scoped(("%s_%d"):format(name, index - 1))
    local type = self:reference_type(global, true)
    table.insert(parameters, ("%s %s [[buffer(%d)]]"):format(type, elements[index], slot + index - 1))
  end
  table.insert(prologue, ("%s %s = {%s};"):format(self:reference_type(global), name, table.concat(elements, ", ")))
end

-- A Metal buffer does not know its size, so the host gives a table of them all, by slot.
function Msl.operations.len(p, node)
  local place, offset = node[1], 0
  local stride = place.field and place.field.strides[1] or place.type.stride
  while place.op == "field" do
    place, offset = place[1], offset + place.field.offset
  end
  local index = tostring(select(2, slot_of(p, p:root(place))))
  if place.op == "descriptor" then
    index = index .. " + " .. p:operand(place[2], "+", true)
  end
  p.uses.buffer_sizes = true
  local bytes = (offset > 0 and "(_buffer_sizes[%s] - %du)" or "_buffer_sizes[%s]"):format(index, offset)
  return ("%s / %du"):format(bytes, stride), "/"
end

---Lists the table of buffers' sizes for an entry point.
---@param entry shadelua.ir.Entry
---@return string parameter
function Msl:bind_buffer_sizes(entry)
  local types, key = self.layout.types, ("[%d]u32"):format(BUFFER_SLOTS)
  types.u32 = types.u32 or { kind = "scalar", scalar = "uint", size = 4, align = 4 }
  types[key] = types[key]
    or { kind = "array", element = "u32", stride = 4, length = BUFFER_SLOTS, size = 4 * BUFFER_SLOTS, align = 4 }
  local row = self.program:add_binding {
    name = "_buffer_sizes",
    kind = "uniform",
    type = key,
    holds = "buffer_sizes",
    entries = { entry.name },
  }
  local fault = slot_fault("buffer", row.slot, 1)
  if fault then
    return self:unsupported("slots", "a slot for the sizes of buffers, which `len` needs,", entry.main, fault)
  end
  return ("constant uint* _buffer_sizes [[buffer(%d)]]"):format(row.slot.buffer)
end

---Reports a stream that has no slot, or that the target's `slot` has put on another buffer of its stage.
---@param p shadelua.msl.Printer
---@param stream shadelua.Stream
---@param others shadelua.Binding[]
local function check_stream(p, stream, others)
  local slot, target = stream.slot and stream.slot.buffer, p.target.name
  local fault = slot_fault("buffer", stream.slot, 1)
  if fault then
    local message = ("a buffer slot for the stream `%s` is not available on target `%s`"):format(stream.name, target)
    return p.program:report { message = message, feature = "slots", place = stream.place, hint = fault }
  end
  for _, other in ipairs(others) do
    local first = other.slot and other.slot.buffer
    for _, entry in ipairs(first and first <= slot and slot < first + other.count and other.entries or {}) do
      if entry == stream.entry then
        p.program:report {
          message = ("target `%s` puts both `%s` and `%s` at buffer %d"):format(target, other.name, stream.name, slot),
          place = stream.place,
          notes = { other.place and { message = ("`%s` is declared here"):format(other.name), place = other.place } },
          hint = "change the target's `slot`",
        }
      end
    end
  end
end

---Vertex streams take buffer slots too. Those of each stage are placed apart from any other's.
function Msl:place_streams()
  local bindings, placed_with = self.program:bindings(), {}
  for _, stream in ipairs(self.layout.streams) do
    local others = placed_with[stream.entry] or table.move(bindings, 1, #bindings, 1, {})
    ---@type any
    local resource = { name = stream.name, kind = "stream", type = stream.type, count = 1, entries = { stream.entry } }
    stream.slot = self.target:slot(resource, others)
    check_stream(self, stream, others)
    resource.slot, resource.place = stream.slot, stream.place
    placed_with[stream.entry], others[#others + 1] = others, resource
  end
end

---A function constant has no default of its own.
---@param global shadelua.ir.Global
function Msl:declare_function_constant(global)
  local name, type = self.names[global], self:type(global.type)
  if global.spec_id > LAST_CONSTANT_ID then
    self:unsupported("SpecId", ("the id of `%s`, which is over %d,"):format(global.name, LAST_CONSTANT_ID))
  end
  local given = self.namer:global(name .. "_given")
  self:layout_spec(global).emitted_name = given
  self:declare(table.concat({
    ("constant %s %s [[function_constant(%d)]];"):format(type, given, global.spec_id),
    ("constant %s %s = is_function_constant_defined(%s) ? %s : %s;"):format(
      type, name, given, given, (self:initializer(global.initial))
    ),
  }, "\n"))
end

return Msl
