-- glslang checks each file, and Mesa compiles it and links it with the other stage of its pipeline.
local driver = require "tests.support.driver"
local support = require "tests.support"

local backend = {
  run = true,
  lacks = {
    Float16 = true,
    GroupNonUniform = true,
    GroupNonUniformArithmetic = true,
    GroupNonUniformBallot = true,
    MultiView = true,
    RuntimeDescriptorArray = true,
    ShaderNonUniform = true,
  },
}

local STAGES = { vert = "vertex", frag = "fragment", comp = "compute" }

-- A library has no stage and no `main`, and is checked as a fragment stage with an empty one.
local function as_stage(file)
  local extension = file.name:match("%a+$")
  if STAGES[extension] then return extension, file.code end
  return "frag", file.code .. "void main() {}\n"
end

local function glslang(files)
  local folder, command = support.folder(), { support.tool("glslangValidator") }
  for index, file in ipairs(files) do
    local extension, code = as_stage(file)
    command[index + 1] = folder:write(index .. "." .. extension, code)
  end
  return support.execute(command)
end

local function link(files)
  local stages = {}
  for index, file in ipairs(files) do
    local extension, code = as_stage(file)
    stages[index] = { stage = STAGES[extension], code = code, is_text = true }
  end
  local device = driver.handle("opengl")
  local ok, made = pcall(device.pipeline, device, { stages = stages, named = {} })
  device:messages()
  if ok then made:close() end
  return ok, made
end

local function numbered(files)
  local texts = {}
  for index, file in ipairs(files) do
    texts[index] = ("== %d: %s\n%s"):format(index, file.name, file.code)
  end
  return table.concat(texts)
end

local function signature(varyings)
  local types = {}
  for _, varying in ipairs(varyings) do
    types[varying.location] = ("%s %s"):format(varying.type, varying.interpolation)
  end
  return types
end

local function feeds(vertex, fragment)
  local outputs = signature(vertex.outputs)
  for location, type in pairs(signature(fragment.inputs)) do
    if outputs[location] ~= type then return false end
  end
  return true
end

-- ES links no stage alone. This one passes nothing, or takes nothing.
local function partner(file, extension, fragment)
  local lines = { file.code:match("^[^\n]*") }
  for line in (fragment and file.code or ""):gmatch("[^\n]+") do
    local before, after = (" " .. line):match("^([^;{]*) in (%w+ [%w_]+;)")
    lines[#lines + 1] = before and not after:find(" gl_") and before .. " out " .. after
      or line:match("^#extension GL_OES_shader_multisample_interpolation.*")
  end
  return { name = "partner." .. extension, code = table.concat(lines, "\n") .. "\nvoid main() {}\n" }
end

local function programs_of(result)
  local programs, entries = {}, result.layout.entries
  for index, file in ipairs(result.files) do
    local stage = entries[index] and entries[index].stage or "fragment"
    local program = { file }
    if stage == "vertex" then
      program[2] = partner(file, "frag")
    elseif stage == "fragment" then
      program[2] = partner(file, "vert", true)
      for other, entry in ipairs(entries) do
        if entry.stage == "vertex" and feeds(entry, entries[index]) then program[2] = result.files[other] end
      end
    end
    programs[index] = program
  end
  return programs
end

function backend.accept(result)
  local run = glslang(result.files)
  if run.status ~= 0 then error(("glslang refuses it:\n%s\n%s"):format(run.stdout, numbered(result.files)), 0) end
  for _, files in ipairs(programs_of(result)) do
    local ok, message = link(files)
    if not ok then error(("Mesa refuses it:\n%s\n%s"):format(message, numbered(files)), 0) end
  end
end

-- Mesa's messages give the line, but always source 0.
function backend.first_error(file)
  local source, line = glslang({ file }).stdout:match("ERROR: (%d+):(%d+):")
  local _, message = link { file }
  assert(message:match("%d+:(%d+)%(%d+%): error") == line, "glslang disagrees with " .. message)
  return tonumber(line), assert(file.code:match("// source " .. source .. ' is "(.-)"'))
end

return backend
