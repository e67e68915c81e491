-- Draws a fragment stage over a whole image, for `shadelua render` and the REPL.
local Device = require "shadelua.gpu.device"
local Module = require "shadelua.module"
local Pipeline = require "shadelua.pipeline"
local arguments = require "shadelua.arguments"
local misuse = require "shadelua.gpu.misuse"
local object = require "shadelua.gpu.object"
local uniform_text = require "shadelua.gpu.uniform_text"

local picture = {}

---@class shadelua.gpu.PictureOptions
---@field width? integer 512 by default
---@field height? integer likewise
---@field device? shadelua.gpu.Kind|shadelua.gpu.Device
---@field target? string|shadelua.Target
---@field uniforms? table<string, any> by `block.field`, a block's name or a constant's: text, or a Lua value
---@field textures? table<string, string> PNG files, by slot

local OPTIONS = { "width", "height", "device", "target", "uniforms", "textures" }
local SIZE_FIELDS = { "resolution", "iResolution" }

-- Its first corner is the top left, so that `uv` counts as a texture's coordinates do.
local COVER = [[
%s
vertex fun cover(#[builtin("vertex_index")] corner: u32) f32x4 {
    val uv = f32x4(f32(corner >> 1) * 2, f32(corner & 1) * 2, 0, 1);
    %s
    return f32x4(uv.x * 2 - 1, 1 - uv.y * 2, 0, 1);
}]]

---A vertex stage that gives each input of floats the lanes of (u, v, 0, 1), and the others zeros.
---@param layout shadelua.Layout
---@return shadelua.Module
local function cover_for(layout)
  local declarations, statements = {}, {}
  for index, input in ipairs(layout.entries[1].inputs) do
    local info = layout.types[input.type]
    if input.type:find("[^%w%[%]]") then
      misuse.raise("the input '%s' is a %s, which needs a vertex stage of its own", input.name, input.type)
    end
    local sampling = input.sampling ~= "center" and (', "%s"'):format(input.sampling) or ""
    local role = ('#[output(%d)] #[interpolate("%s"%s)]'):format(input.location, input.interpolation, sampling)
    local is_floats = input.type:find("^f") and not info.columns
    local value = is_floats and ("uv.%s as %s"):format(("xyzw"):sub(1, info.lanes or 1), input.type) or "zero"
    declarations[index] = ("%s var out%d: %s;"):format(role, index, input.type)
    statements[index] = ("{ var zero: %s; out%d = %s; }"):format(input.type, index, value)
  end
  return Module.parse(COVER:format(table.concat(declarations, "\n"), table.concat(statements, " ")), { name = "cover" })
end

---@param layout shadelua.Layout
---@param device shadelua.gpu.Device
---@param width integer
---@param height integer
---@return shadelua.gpu.RenderOptions
---@return shadelua.gpu.Texture first
local function attachments_for(layout, device, width, height)
  local entry, colors, first = layout.entries[1], {}, nil
  for _, output in ipairs(entry.outputs) do
    first = first and first.location < output.location and first or output
    local format = ({ i = "r32i", u = "r32ui" })[output.type:match("^[%[%]%d]*(%a)")] or "rgba8"
    for index = 1, output.location + (layout.types[output.type].length or 1) do
      local is_own = index > output.location
      colors[index] = not is_own and colors[index] or device:texture { width = width, height = height, format = format }
    end
  end
  local image = first and colors[first.location + 1]
  if not image or image.format ~= "rgba8" then
    misuse.raise("'%s' gives no colour to draw; it must return an f32x4, or fewer floats", entry.name)
  end
  return { colors = colors, clear = { 0, 0, 0, first.type:find("x4$") and 0 or 1 } }, image
end

---Initial values, but for a field that asks for the picture's size.
---@param layout shadelua.Layout
---@param binding shadelua.Binding
---@param size number[]
---@return table
local function first_value(layout, binding, size)
  local value = uniform_text.initial(layout.types, binding.type)
  for _, name in ipairs(SIZE_FIELDS) do
    if type(value[name]) == "table" and type(value[name][1]) == "number" then
      table.move(size, 1, math.min(#value[name], #size), 1, value[name])
    end
  end
  return value
end

---The block that a setting is for: the one that it names, or the only one with a field of that name.
---@param layout shadelua.Layout
---@param blocks shadelua.Binding[]
---@param name string
---@return shadelua.Binding
---@return string path
local function find_block(layout, blocks, name)
  local head, path = name:match("^([^.%[]*)(.*)$")
  local names, holders = {}, {}
  for _, block in ipairs(blocks) do
    if block.name == head then
      return block, path
    end
    for _, field in ipairs(layout.types[block.type].fields) do
      names[#names + 1], holders[#holders + 1] = block.name .. "." .. field.name, field.name == head and block or nil
    end
  end
  for _, constant in ipairs(layout.spec) do
    names[#names + 1] = constant.name
  end
  if #holders ~= 1 then
    misuse.raise("'%s' has no uniform '%s'; it has %s", layout.entries[1].name, name, misuse.list(names))
  end
  return holders[1], name
end

---@param layout shadelua.Layout
---@param given table<string, any>
---@param size number[]
---@return table<string, table> blocks
---@return table<string, any> constants
local function read_uniforms(layout, given, size)
  local blocks, values, constants, constant_types = {}, {}, {}, {}
  for _, binding in ipairs(layout.bindings) do
    if (binding.kind == "uniform" or binding.kind == "push") and not binding.added then
      blocks[#blocks + 1], values[binding.name] = binding, first_value(layout, binding, size)
    end
  end
  for _, constant in ipairs(layout.spec) do
    constant_types[constant.name] = constant.type
  end
  for _, name in ipairs(arguments.sorted_keys(given)) do
    local setting = { name = name, path = "", value = given[name] }
    if constant_types[name] then
      uniform_text.assign(layout.types, constant_types[name], constants, name, setting)
    else
      local block
      block, setting.path = find_block(layout, blocks, name)
      uniform_text.assign(layout.types, block.type, values, block.name, setting)
    end
  end
  return values, constants
end

---@param draw shadelua.gpu.RenderPass
---@param slots shadelua.gpu.Slot[]
---@param files table<string, string>
local function bind_textures(draw, slots, files)
  local device = draw.device
  local sampler = device:sampler { wrap = "repeat" }
  for _, name in ipairs(arguments.sorted_keys(files)) do
    local slot = (draw.current --[[@as shadelua.gpu.RenderPipeline]]):slot(name)
    local shape = slot.types[slot.type].dimension == "cube" and "cube" or nil
    local texture = device:texture { file = files[name], shape = shape, format = slot.types[slot.type].format }
    draw:bind(slot, texture, slot.kind == "combined" and sampler or nil)
  end
  for _, slot in ipairs(slots) do
    if slot.kind == "sampler" then
      draw:bind(slot, sampler)
    elseif slot.used and slot.kind == "storage" then
      misuse.raise("%s is a storage buffer, which only a script can fill", slot:title())
    elseif slot.used and not draw.given[slot.name] then
      misuse.raise("%s needs a picture, as `--texture %s=FILE.png` gives", slot:title(), slot.name)
    end
  end
end

---@param options shadelua.gpu.PictureOptions
---@return shadelua.gpu.Device
local function open_device(options)
  local given = object.inner(options.device)
  if getmetatable(given) == Device then
    return given --[[@as shadelua.gpu.Device]]
  elseif given ~= nil then
    return object.inner(require("shadelua.gpu").open(given, { target = options.target }))
  end
  return Device.open_first({ "vulkan", "opengl" }, { target = options.target })
end

---@param module shadelua.Module
---@param entry? string may be left out if the module has one fragment stage
---@param options? shadelua.gpu.PictureOptions
---@return shadelua.gpu.Texture image the stage's first colour, in the format `rgba8`
---@return shadelua.Diagnostic[] warnings
function picture.draw(module, entry, options)
  options = misuse.options(options, "picture.draw", OPTIONS)
  local width, height = options.width or 512, options.height or 512
  local device = open_device(options)
  device:check_draws("fragment stages")
  local target = options.target or device.spare_target or device.target
  local alone = Pipeline.new { fragment = { module, entry }, warn = { "varyings" } }
  local layout = alone:compile(target, { validate = false }).layout
  local values, constants = read_uniforms(layout, options.uniforms or {}, { width, height, 1 })
  local settings = { constants = constants, target = target }
  local pipeline <close> = device:render_pipeline(cover_for(layout), { module, entry }, settings)

  local attachments, image = attachments_for(layout, device, width, height)
  local draw = device:render(attachments)
  draw:pipeline(pipeline)
  for _, name in ipairs(arguments.sorted_keys(values)) do
    draw:uniforms(name, values[name])
  end
  bind_textures(draw, pipeline.slots, options.textures or {})
  draw:draw(3)
  draw:finish()
  return image, pipeline.warnings
end

return picture
