-- Reads the cases of a folder, and their directives. README.md describes them.
local driver = require "tests.support.driver"
local lfs = require "lfs"
local shade = require "shadelua"
local support = require "tests.support"

local case = {}

local function append_words(words, arguments)
  for index = 2, #arguments do
    local count, text = arguments[index]:match("^(%d+)%*(.+)$")
    text = text or arguments[index]
    local word = text == "_" and driver.ANY or assert(tonumber(text), "not a word: " .. text)
    for _ = 1, tonumber(count or 1) do
      words[#words + 1] = word
    end
  end
end

local function buffer_directive(field)
  return function(self, arguments)
    local binding = tonumber(arguments[1])
    self[field][binding] = self[field][binding] or {}
    append_words(self[field][binding], arguments)
  end
end

local DIRECTIVES = {
  storage = buffer_directive("buffers"),
  uniform = buffer_directive("buffers"),
  expect = buffer_directive("expected"),
}

function DIRECTIVES.args(self, arguments)
  table.move(arguments, 1, #arguments, #self.arguments + 1, self.arguments)
end

function DIRECTIVES.refused(self, targets)
  for _, target in ipairs(targets) do
    self.refused[target] = true
  end
end

function DIRECTIVES.groups(self, arguments)
  self.groups = { tonumber(arguments[1]), tonumber(arguments[2]), tonumber(arguments[3]) }
end

function case.words_of(text)
  local words = {}
  for word in text:gmatch("%S+") do
    words[#words + 1] = word
  end
  return words
end

local function read(folder, name)
  local self = { name = name, folder = folder, file = name, arguments = {}, refused = {}, buffers = {}, expected = {} }
  if lfs.attributes(folder .. "/" .. name, "mode") == "directory" then
    self.folder, self.file = folder .. "/" .. name, "main.shade"
  end
  self.path = self.folder .. "/" .. self.file
  local twin = ("%s/../twins/%s"):format(folder, name:gsub("%.shade$", ".comp"))
  self.twin = lfs.attributes(twin) and twin
  for directive, rest in ("\n" .. support.read(self.path)):gmatch("\n//! (%a+)([^\n]*)") do
    assert(DIRECTIVES[directive], name .. " has the unknown directive " .. directive)(self, case.words_of(rest))
  end
  return self
end

function case.all(kind)
  local folder, cases = support.root .. "/tests/cases/" .. kind, {}
  for index, name in ipairs(support.list(folder)) do
    cases[index] = read(folder, name)
  end
  assert(cases[1], "no cases in " .. folder)
  return cases
end

-- Runs `shadelua compile` on a case.
function case.compile(self, output, target)
  local arguments = { "compile", self.file, "-o", output, table.unpack(self.arguments) }
  if target then table.move({ "-t", target }, 1, 2, #arguments + 1, arguments) end
  return support.shadelua(arguments, { cwd = self.folder })
end

-- Our SPIR-V for a case, and glslang's for its twin, both without names.
function case.stripped_pair(self, target)
  return shade.load(self.path):compile(target, { strip = true }).code, support.stripped_by_glslang(self.twin, target)
end

return case
