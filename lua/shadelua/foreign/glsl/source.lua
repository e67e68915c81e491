-- One GLSL file with its includes and macros, made ready for glslang.
local arguments = require "shadelua.arguments"
local core = require "shadelua.core"
local errors = require "shadelua.errors"
local library = require "shadelua.foreign.glsl.library"
local paths = require "shadelua.foreign.paths"
local places = require "shadelua.foreign.places"

---@class shadelua.glsl.File
---@field name string what glslang calls it, which needs no escaping
---@field path string
---@field text string

---@class shadelua.glsl.Settings
---@field include string[]
---@field macros string the `#define` lines

---@class shadelua.glsl.Source
---@field path string
---@field settings shadelua.glsl.Settings
---@field code string the root's text without its comments
---@field stage string
---@field version? integer
---@field is_es boolean
---@field files shadelua.glsl.File[] the root, and those included so far
---@field by_name table<string, shadelua.glsl.File>
---@field unreadable table<string, string> why an `#include` that exists could not be read, by what it names
---@field overrun? shadelua.Error the limit that it has passed
---@field package by_identity table<string, shadelua.glsl.File>
local Source = {}
Source.__index = Source

local VERSION_LINE = "%f[^\n%z][ \t]*#[ \t]*version%f[^%w_][ \t]*(%d*)[ \t]*(%a*)[^\n]*"
local DESKTOP_VERSIONS = {
  [110] = true, [120] = true, [130] = true, [140] = true, [150] = true, [330] = true, [400] = true, [410] = true,
  [420] = true, [430] = true, [440] = true, [450] = true, [460] = true,
}
local ES_VERSIONS = { [100] = true, [300] = true, [310] = true, [320] = true }
local LONGEST_CONDITION = 1 << 20
local PROFILES = { [""] = true, core = true, compatibility = true }

---Each comment becomes its line ends, or a space.
---@param text string
---@return string
local function without_comments(text)
  local parts, position = {}, 1
  while true do
    local start, _, mark = text:find("/([/*])", position)
    if not start then
      parts[#parts + 1] = text:sub(position)
      return table.concat(parts)
    end
    parts[#parts + 1] = text:sub(position, start - 1)
    local last
    if mark == "*" then
      last = select(2, text:find("*/", start + 2, true)) or #text
    else
      last = (text:find("\n", start, true) or #text + 1) - 1
    end
    parts[#parts + 1] = " " .. (mark == "*" and text:sub(start, last):gsub("[^\n]+", "") or "")
    position = last + 1
  end
end

---@param path string
---@param bytes string
---@return string
local function decode(path, bytes)
  if #bytes > library.MOST_BYTES then
    error(library.too_large(path, ("a file can have at most %d MB"):format(library.MOST_BYTES >> 20)))
  end
  local text = core.decode(bytes)
  -- glslang takes a frame of the stack for each bracket in one.
  for condition in (#text > LONGEST_CONDITION and text:gsub("\\\n", "") or ""):gmatch("#[ \t]*e?l?if[^\n]*") do
    if #condition > LONGEST_CONDITION then
      error(library.too_large(path, ("an `#if` can have at most %d MB"):format(LONGEST_CONDITION >> 20)))
    end
  end
  -- Some tools end a file with a NUL or a Ctrl-Z, and a comment may hold any byte.
  return text:find("[%z\26]") and text:gsub("[%z\26]", " ") or text
end

---@param self shadelua.glsl.Source
---@param path string
---@param text string
---@return shadelua.glsl.File
local function add_file(self, path, text)
  local file = { name = ("%s_%d"):format(self.stage, #self.files + 1), path = path, text = text }
  table.insert(self.files, file)
  self.by_name[file.name] = file
  return file
end

---@param path string
---@param text string
---@param code string
---@param position integer in `code`
---@param message string
---@param hint string
local function refuse_at(path, text, code, position, message, hint)
  local line = select(2, code:sub(1, position):gsub("\n", "")) + 1
  local diagnostic = errors.placed(places.at(path, text, line), message)
  diagnostic.severity, diagnostic.hint, diagnostic.notes = "error", hint, {}
  errors.raise { diagnostic }
end

---A file that may be meant only for `#include` says so, for tools that walk a tree.
---@param source shadelua.glsl.Source|{ path: string, code: string }
---@param message string
---@param hint string
local function refuse_whole(source, message, hint)
  local failure = errors.plain("compile", message:format(source.path), hint)
  failure.include_only = not source.code:find("%f[%w_]main%s*%(") or nil
  error(failure)
end

---@param path string
---@param text string
---@param code string
---@return string
local function stage_of(path, text, code)
  local position, _, word = code:find("#[ \t]*pragma[ \t]+shader_stage[ \t]*%([ \t]*([%w_]*)")
  local stage = position and paths.stage_named(word) or not position and select(2, paths.classify(path))
  if position and not stage then
    local hint = "write `vertex`, `tesscontrol`, `tesseval`, `geometry`, `fragment` or `compute`"
    refuse_at(path, text, code, position, ("there is no stage `%s`"):format(word), hint)
  elseif not stage then
    local hint = "end its name in `.vert`, `.frag` or `.comp`, add `#pragma shader_stage(vertex)`, or give `--stage`"
    refuse_whole({ path = path, code = code }, "nothing says which stage `%s` is", hint)
  end
  return stage --[[@as string]]
end

---@param self shadelua.glsl.Source
local function read_version(self)
  local position, _, digits, profile = self.code:find(VERSION_LINE)
  if not position then
    self.is_es = self.code:find("%f[%w_]precision%s") ~= nil
    return
  end
  local version = tonumber(digits)
  self.version, self.is_es = version, ES_VERSIONS[version] or false
  if not (self.is_es and (profile == "es" or profile == "") or DESKTOP_VERSIONS[version] and PROFILES[profile]) then
    local hint = "the versions are 110 to 150, 330, 400 to 460, and 100, `300 es`, `310 es` and `320 es`"
    refuse_at(self.path, self.files[1].text, self.code, position, "GLSL has no such version", hint)
  end
end

---@param path string
---@param bytes string
---@param settings shadelua.glsl.Settings
---@param stage? string else the file must say
---@return shadelua.glsl.Source
function Source.new(path, bytes, settings, stage)
  local text = decode(path, bytes)
  local code = without_comments(text)
  local self = { path = path, settings = settings, code = code, files = {}, by_name = {}, by_identity = {} }
  self.unreadable = {}
  setmetatable(self, Source).stage = stage or stage_of(path, text, code)
  self.by_identity[core.real_path(path) or path] = add_file(self, path, text)
  read_version(self)
  if not code:find("%f[%w_]main%f[^%w_]") and not code:find("#[ \t]*include") then
    self:refuse_for_no_main()
  end
  return self
end

function Source:refuse_for_no_main()
  refuse_whole(self, "`%s` has no `main`", "a stage starts at `void main()`; a file without one can only be included")
end

local SIGNS_OF_A_STAGE = { VERSION_LINE, "gl_Position%s*=[^=]", "gl_FragColor%s*=[^=]" }

---For a file that is passed over as include-only, but that looks like a whole stage whose `main` is mistyped.
---@param path string
---@return shadelua.Diagnostic? warning
function Source.doubt_include_only(path)
  local code = select(2, paths.classify(path)) and without_comments(core.decode(core.read_source(path) or "")) or ""
  for _, sign in ipairs(SIGNS_OF_A_STAGE) do
    if code:find(sign) then
      local message = "this looks like a stage, but has no `main`, so it is passed over"
      local hint = "a stage starts at `void main()`; if the file is only for `#include`, end its name in `.glsl`"
      return { severity = "warning", file = path, message = message, hint = hint, notes = {} }
    end
  end
end

---@param name string
---@param value any
---@return string
local function macro_value(name, value)
  if math.type(value) == "float" and math.abs(value) < math.huge then
    return require("shadelua.layout.json").float(value)
  elseif math.type(value) == "integer" or value == true or value == "true" then
    return math.type(value) and tostring(value) or "1"
  elseif type(value) ~= "string" or value:find("[%z\r\n]") or value:find("\\$") or value:find("/*", 1, true) then
    local message = "the macro `%s` must be a boolean, a number or one line of GLSL, not %s"
    arguments.refuse(message:format(name, arguments.describe(value)))
  end
  return value
end

---@param options table<string, any>
---@return string definitions
function Source.macros(options)
  local lines = {}
  for _, name in ipairs(arguments.sorted_keys(options)) do
    local value = options[name]
    if not (name:find("^[%a_][%w_]*$") or name:find("^[%a_][%w_]*%([%w_, ]*%)$")) then
      arguments.refuse(("`%s` cannot be a macro's name"):format(name))
    elseif value ~= false and value ~= "false" then
      lines[#lines + 1] = ("#define %s %s\n"):format(name, macro_value(name, value))
    end
  end
  return table.concat(lines)
end

---@param self shadelua.glsl.Source
---@param folder string empty, or ending in `/`
---@param wanted string
---@return shadelua.glsl.File?
local function file_at(self, folder, wanted)
  local path = folder .. wanted
  local identity = core.real_path(path)
  if identity and not self.by_identity[identity] then
    local bytes, reason = core.read_source(path, true)
    self.by_identity[identity] = bytes and add_file(self, path, decode(path, bytes))
    self.unreadable[wanted] = self.unreadable[wanted] or reason
  end
  return self.by_identity[identity]
end

---`"name"` is first looked for beside the file that includes it. Then come the include folders, and the root's.
---@param self shadelua.glsl.Source
---@param wanted string
---@param includer shadelua.glsl.File?
---@return shadelua.glsl.File?
local function find_include(self, wanted, includer)
  if wanted:find("^/") then
    return file_at(self, "", wanted)
  end
  local found = includer and file_at(self, includer.path:match("^.*/") or "", wanted)
  for _, folder in ipairs(self.settings.include) do
    found = found or file_at(self, folder:gsub("/*$", "/", 1), wanted)
  end
  return found or file_at(self, self.path:match("^.*/") or "", wanted)
end

local ONCE = "#[ \t]*pragma[ \t]+once%f[^%w_]"

---Our own `#version` comes first, so that anything may stand before the file's.
---@param text string
---@return string
local function without_version(text)
  return (text:gsub("#[ \t]*version[ \t]+%d+[ \t]*%a*", ""))
end

---What glslang is given for this source alone.
---@param version string what follows `#version`
---@param preamble? string
---@param edit? fun(text: string): string changes each file, keeping its lines
---@return shadelua.ext.glslang.Request
function Source:request(version, preamble, edit)
  local root, included = self.files[1], {}
  local function prepared(file)
    local text = included[file] and file.text:find(ONCE) and "" or without_version(file.text):gsub(ONCE, "")
    included[file] = true
    return (edit and edit(text) or text) .. "\n"
  end
  return {
    {
      stage = self.stage,
      name = root.name,
      text = ('#version %s\n#line 1 "%s"\n%s'):format(version, root.name, prepared(root)),
      preamble = "#extension GL_GOOGLE_include_directive : enable\n" .. (preamble or "") .. self.settings.macros,
    },
    spirv_minor = 6,
    include = function(wanted, includer, is_local)
      local file = find_include(self, wanted, is_local and (self.by_name[includer] or root) or nil)
      return file and file.name, file and prepared(file)
    end,
  }
end

---@param name string a file as glslang calls it
---@param line integer
---@param word? string
---@return shadelua.Place
function Source:place(name, line, word)
  local file = self.by_name[name] or name:find("^%-?%d*$") and self.files[1]
  -- After a `#line` of the user's, the numbers are no longer this text's.
  local is_renumbered = file and file.text:find("#[ \t]*line%s")
  if not file or is_renumbered then
    return places.at(file and file.path or name, nil, line)
  end
  local last_line = select(2, file.text:gsub("\n$", ""):gsub("\n", "")) + 1
  return places.at(file.path, file.text, math.min(line, last_line), word)
end

return Source
