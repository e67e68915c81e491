-- What a file's name says: its format, its stage, and which other files are stages of its pipeline.
local core = require "shadelua.core"

local paths = {}

-- The stages that share varyings, in order.
paths.GRAPHICS = { "vertex", "tessellation_control", "tessellation_evaluation", "geometry", "mesh", "fragment" }

-- Extensions in one position are of one family.
local EXTENSIONS = {
  vertex = { "vert", "vs", "vsh", "vertex", "glslv" },
  tessellation_control = { "tesc", "tcs" },
  tessellation_evaluation = { "tese", "tes" },
  geometry = { "geom", "gs", "gsh", "geometry", "glslg" },
  fragment = { "frag", "fs", "fsh", "fragment", "glslf" },
  compute = { "comp", "cs", "csh", "compute", "glslc" },
  task = { "task" },
  mesh = { "mesh" },
  ray_generation = { "rgen" },
  intersection = { "rint" },
  any_hit = { "rahit" },
  closest_hit = { "rchit" },
  miss = { "rmiss" },
  callable = { "rcall" },
}

local STAGES, FAMILIES = {}, {}
for stage, extensions in pairs(EXTENSIONS) do
  for family, extension in ipairs(extensions) do
    STAGES[extension], FAMILIES[extension] = stage, family
  end
end

local OTHER_SPELLINGS = {
  pixel = "fragment",
  tesscontrol = "tessellation_control",
  tesseval = "tessellation_evaluation",
}
local FORMATS = { spv = "spirv", glsl = "glsl" }

-- `string.lower` and `string.upper` follow the locale.
local LOWER, UPPER = {}, {}
for byte = ("a"):byte(), ("z"):byte() do
  LOWER[string.char(byte - 32)], UPPER[string.char(byte)] = string.char(byte), string.char(byte - 32)
end

---@param name string
---@return string base
---@return string extension in lower case; empty if there is none
local function split(name)
  local base, extension = name:match("^(.+)%.([^.]*)$")
  return base or name, (extension or ""):gsub(".", LOWER)
end

---A stage as `--stage` or `#pragma shader_stage` may spell it.
---@param word string
---@return string? stage as the layout file spells it
function paths.stage_named(word)
  return EXTENSIONS[word] and word or STAGES[word] or OTHER_SPELLINGS[word]
end

---@param path string
---@return "glsl"|"spirv"|nil format
---@return string? stage
---@return string stem `blur` for `blur.frag`, `blur.frag.glsl` and `blur.frag.spv`
---@return string name `blur.frag` for those
function paths.classify(path)
  local name = path:match("[^/]*$")
  local base, extension = split(name)
  local format = FORMATS[extension]
  if format then
    name = base
    base, extension = split(name)
  end
  local stage = STAGES[extension]
  return format or stage and "glsl" or nil, stage, (stage or not format) and base or name, name
end

---The file of that stage that has this one's folder and stem. One that is named in the same style comes first.
---@param path string
---@param stage string
---@return string? path
---@return string? bytes
function paths.sibling(path, stage)
  local format, own_stage, stem, name = paths.classify(path)
  if not own_stage then
    return nil
  end
  local start, ending = (path:match("^.*/") or "") .. stem .. ".", path:match("[^/]*$"):sub(#name + 1)
  local extensions = EXTENSIONS[stage]
  local alike = extensions[FAMILIES[select(2, split(name))]] or extensions[1]
  local candidates = { alike .. ending, alike:gsub(".", UPPER) .. ending }
  for _, extension in ipairs(extensions) do
    candidates[#candidates + 1] = extension ~= alike and extension .. ending or nil
  end
  candidates[#candidates + 1] = format == "glsl" and alike .. (ending == "" and ".glsl" or "") or nil
  for _, candidate in ipairs(candidates) do
    local bytes = core.read_source(start .. candidate, true)
    if bytes then
      return start .. candidate, bytes
    end
  end
end

return paths
