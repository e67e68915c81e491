-- Calls glslang, and turns a limit that the source has passed into an error.
local errors = require "shadelua.errors"

local library = {}

---Our own passes over the text are in Lua, so GLSL may be less large than Shade.
library.MOST_BYTES = 8 << 20

local DOUBLING = "look for macros, includes, structs or constants that double at each step, and for very large arrays"

---Raises an error if shadelua was built without it.
---@return shadelua.ext.glslang
local function open()
  local is_there, glslang = pcall(require, "shadelua.ext.glslang")
  if not is_there then
    error(errors.plain("io", "GLSL needs glslang: " .. glslang, "install `glslang-dev`, and build shadelua again"))
  end
  return glslang
end

---@param path string
---@param message string
---@param hint? string
---@return shadelua.Error
function library.too_large(path, message, hint)
  message = "this GLSL is too large: " .. message
  return errors.new("compile", { { severity = "error", file = path, message = message, hint = hint, notes = {} } })
end

---A source that has passed a limit is not tried again, in another dialect or version.
---@param action "compile"|"preprocess"
---@param request shadelua.ext.glslang.Request
---@param source shadelua.glsl.Source
---@return string[]? outputs
---@return string log
local function run(action, request, source)
  if source.overrun then
    error(source.overrun)
  end
  local outputs, log, overrun = open()[action](request)
  if action == "preprocess" and outputs and #outputs[1] > library.MOST_BYTES then
    overrun = ("with its macros and includes it is over %d MB"):format(library.MOST_BYTES >> 20)
  end
  if overrun then
    source.overrun = library.too_large(source.path, overrun, DOUBLING)
    error(source.overrun)
  end
  return outputs, log
end

---@param request shadelua.ext.glslang.Request
---@param source shadelua.glsl.Source the one to blame
---@return string[]? codes
---@return string log
function library.compile(request, source)
  return run("compile", request, source)
end

---@param request shadelua.ext.glslang.Request
---@param source shadelua.glsl.Source
---@return string[]? texts
---@return string log
function library.preprocess(request, source)
  return run("preprocess", request, source)
end

return library
