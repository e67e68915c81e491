-- What `module:compile` gives. Each field but `code` and `warnings` is worked out when it is first read.
local answers = require "shadelua.targets.answers"
local arguments = require "shadelua.arguments"

---@class shadelua.File
---@field name string
---@field code string
---@field entries string[]

---@class shadelua.Result
---@field code string an error unless there is exactly one file
---@field files shadelua.File[]
---@field layout shadelua.Layout
---@field features string[]
---@field warnings shadelua.Diagnostic[]
---@field disassemble fun(self: shadelua.Result, file?: shadelua.File): string
local Result = {}

-- No script can spell these keys, and `pairs` leaves them out.
local COMPILATION, PROGRAMS = {}, {}

-- By field.
local derive = {}

---@param name string
---@param extension string
---@return string
function Result.with_extension(name, extension)
  return extension == "" and name or name .. "." .. extension:gsub("^%.", "")
end

---@param program shadelua.Program
---@return string
local function file_name(program)
  local target, entry = program.target, program.entries[1]
  local name, extension = program.name, target.extension
  if target.entry_name and entry then
    extension = target.stage_extensions[entry.stage] or extension
    if #program.compilation:entry_names() > 1 then
      name = name .. "." .. entry.name
    end
  end
  -- A foreign module's name may end in the target's extension already.
  local is_whole = program.compilation.foreign and extension ~= ".spv" and name:sub(-#extension) == extension
  return is_whole and name or Result.with_extension(name, extension)
end

---@param self shadelua.Result
---@return shadelua.File[]
function derive.files(self)
  local files = {}
  for _, program in ipairs(self[PROGRAMS]) do
    local entries = {}
    for index, entry in ipairs(program.entries) do
      entries[index] = entry.name
    end
    local name = program.file_name or file_name(program)
    files[#files + 1] = program.code and { name = name, code = program.code, entries = entries }
  end
  return files
end

---@param self shadelua.Result
---@return string
function derive.code(self)
  local names, target = {}, self[COMPILATION].target.name
  for index, file in ipairs(self.files) do
    names[index] = file.name
  end
  if #names == 0 then
    arguments.refuse(("the target `%s` makes no code"):format(target))
  elseif #names > 1 then
    local message = ("the target `%s` made several files: %s"):format(target, arguments.list(names))
    arguments.refuse(message, "read `result.files`, or choose one stage with `entry`")
  end
  return self.files[1].code
end

---@param self shadelua.Result
---@return string[]
function derive.features(self)
  local target, needed = self[COMPILATION].target, {}
  for _, program in ipairs(self[PROGRAMS]) do
    local features = target:features(program.facade, program.code)
    program:release()
    if not arguments.is_list(features) then
      answers.refuse(target, "features", features, "a list of names")
    end
    for _, feature in ipairs(features) do
      if type(feature) ~= "string" then
        answers.refuse(target, "features", feature, "names")
      end
      needed[feature] = true
    end
  end
  return require("shadelua.features").in_order(needed)
end

---@param self shadelua.Result
---@return shadelua.Layout
function derive.layout(self)
  local compilation = self[COMPILATION]
  return require("shadelua.layout.tables").new(compilation:interface(), compilation.target, self.features)
end

---@param self shadelua.Result
---@param file? shadelua.File one of `files`; needed when there are several
---@return string
local function disassemble(self, file)
  if not Result.is(self) then
    arguments.refuse("`disassemble` is a method of a result", "write `result:disassemble()`")
  end
  local target = self[COMPILATION].target
  local text = target:disassemble(file and file.code or self.code)
  if type(text) ~= "string" then
    answers.refuse(target, "disassemble", text, "a string")
  end
  return text
end

local metatable = { __name = "shadelua.Result" }

function metatable:__index(key)
  if derive[key] then
    self[key] = derive[key](self)
    return rawget(self, key)
  end
  return key == "disassemble" and disassemble or nil
end

function metatable:__pairs()
  local shown = { files = self.files, layout = self.layout, features = self.features, warnings = self.warnings }
  shown.code = #self.files == 1 and self.code or nil
  return next, shown
end

---@param value any
---@return boolean
function Result.is(value)
  return getmetatable(value) == metatable
end

---@param compilation shadelua.Compilation
---@param programs shadelua.Program[] compiled
---@return shadelua.Result
function Result.new(compilation, programs)
  return setmetatable({
    code = not programs[2] and programs[1].code or nil,
    warnings = compilation.diagnostics,
    [COMPILATION] = compilation,
    [PROGRAMS] = programs,
  }, metatable)
end

return Result
