-- `shadelua render`
local inputs = require "shadelua.cli.inputs"
local outputs = require "shadelua.cli.outputs"
local Report = require "shadelua.cli.report"

local MAX_EXTENT = 1 << 16

---@param text string
---@return integer width
---@return integer height
local function read_size(text)
  local width, height = text:match("^(%d+)[xX](%d+)$")
  width, height = math.tointeger(tonumber(width or "")) or 0, math.tointeger(tonumber(height or "")) or 0
  if math.min(width, height) < 1 or math.max(width, height) > MAX_EXTENT then
    Report.wrong_usage(("`--size %s` is not a size"):format(text), "write `--size 640x480`, each from 1 to 65536")
  end
  return width, height
end

---@param words string[]
---@param option string
---@param form string
---@return table<string, string>
local function read_settings(words, option, form)
  local values = {}
  for _, word in ipairs(words) do
    local name, value = word:match("^([^=]+)=(.+)$")
    if not name then
      Report.wrong_usage(("`%s %s` sets nothing"):format(option, word), ("write `%s %s`"):format(option, form))
    end
    values[name] = value
  end
  return values
end

---@param settings shadelua.cli.Settings
---@param report shadelua.cli.Report
local function run(settings, report)
  if #settings.operands ~= 1 then
    Report.wrong_usage("`render` takes one file", "write `shadelua render FILE -o OUT.png`")
  elseif #settings.target > 1 then
    Report.wrong_usage("`render` takes one target", "run it once for each")
  end
  local options = {
    device = settings.device,
    uniforms = read_settings(settings.uniform, "--uniform", "BLOCK.FIELD=VALUE"),
    textures = read_settings(settings.texture, "--texture", "NAME=FILE.png"),
  }
  options.width, options.height = read_size(settings.size or "512x512")
  local load_options = inputs.load_options(settings)
  inputs.run_lua_files(settings)
  options.target = (settings.target[1] or settings.set[1]) and inputs.targets(settings)[1]

  local module = require("shadelua.module").load(settings.operands[1], load_options)
  local image, warnings = require("shadelua.gpu.picture").draw(module, settings.entry, options)
  report:add(warnings)
  local pixels = { width = image.width, height = image.height, format = image.format, data = image:bytes() }
  local file = require("shadelua.gpu.png").encode(pixels)
  local path, files_read = settings.output or "", inputs.files_read(settings, module)
  for _, texture in pairs(options.textures) do
    files_read[#files_read + 1] = texture
  end
  local folder = path:match("^.*/$")
  path = (path == "" or folder) and path .. module.name .. ".png" or path
  outputs.write({ { path = path, content = file } }, files_read, { folder })
end

---@type shadelua.cli.Command
return {
  summary = "Draw a fragment stage over a whole image, and write it as a PNG.",
  operands = "FILE",
  options = {
    "output", "entry", "size", "uniform", "texture", "device", "target", "set", "include", "define", "load", "stage",
    "source_clip",
  },
  run = run,
}
