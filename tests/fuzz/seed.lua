-- Writes a fuzzer's first inputs and its dictionary, from the shaders in this project's files, specs and manual.
--
--   build/shadelua run tests/fuzz/seed.lua shade|ir|spirv FOLDER      makes FOLDER/seeds/ and FOLDER/dictionary
local root = arg[0]:match("^(.+)tests/fuzz/") or "./"
package.path = ("%s?.lua;%s?/init.lua;%s"):format(root, root, package.path)
local core = require "shadelua.core"
local lfs = require "lfs"
local shade = require "shadelua"
local support = require "tests.support"

local format, folder = arg[1], arg[2]
local LARGEST_SEED = 6000

local function each_file(path, visit)
  if lfs.attributes(path, "mode") ~= "directory" then return visit(path, support.read(path)) end
  for _, name in ipairs(support.list(path)) do
    each_file(path .. "/" .. name, visit)
  end
end

local function add(bytes)
  if bytes and #bytes <= LARGEST_SEED then support.write(("%s/seeds/%s"):format(folder, core.digest(bytes)), bytes) end
end

local function or_nil(ok, value)
  return ok and value or nil
end

local function add_module(module, is_glsl)
  if format == "ir" then
    add(or_nil(pcall(module.ir, module, "vulkan")))
  elseif format == "spirv" or is_glsl then
    local target = format == "shade" and "shade" or math.random(2) == 1 and "vulkan" or "vulkan1.0"
    local result = or_nil(pcall(module.compile, module, target, { validate = false, debug = math.random(8) == 1 }))
    add(result and result.code)
  end
end

-- Many of the specs' snippets are only statements.
local function add_shade(text)
  for _, form in ipairs { "%s", "compute(1) fun main() {\n%s\n}\n" } do
    local source = form:format((text:gsub("//[^\n]*", ""):gsub("\n +", "\n")))
    local module = or_nil(pcall(shade.parse, source))
    if module then
      add(format == "shade" and source)
      return add_module(module)
    end
  end
end

local scratch = support.folder()

local function add_glsl(text)
  for _, name in ipairs { "main.comp", "main.vert", "main.frag" } do
    local module = or_nil(pcall(shade.load, scratch:write(name, text)))
    if module then return add_module(module, true) end
  end
end

local function add_assembly(text)
  local run = support.execute({ "spirv-as", "--target-env", "spv1.4", "-o", "-", "-" }, { stdin = text })
  add(run.status == 0 and run.stdout)
end

local function add_text(text)
  if text:find("(shadelua-ir", 1, true) then
    add(format == "ir" and text)
  elseif text:find "OpMemoryModel" then
    return format == "spirv" and add_assembly(text)
  elseif text:find "void main" then
    add_glsl(text)
  elseif text:find "[;{]" then
    add_shade(text)
  end
end

local SNIPPET_PATTERNS = { lua = { "%[%[(.-)%]%]", '"([^"\n]*)"', "'([^'\n]*)'" }, md = { "```%a+\n(.-)```" } }

local function add_file(path, text)
  for _, pattern in ipairs(SNIPPET_PATTERNS[path:match "%w+$"] or { ".+" }) do
    for snippet in text:gmatch(pattern) do
      add_text(snippet)
    end
  end
end

-- Every word that the front ends quote, and every operation's name.
local function words()
  local found = {}
  for _, part in ipairs(format == "shade" and { "syntax", "check", "ir" } or { "ir" }) do
    each_file(root .. "core/" .. part, function(_, text)
      for word in text:gmatch '"([%w_$#]+)"' do
        found[word] = true
      end
    end)
  end
  return require("shadelua.arguments").sorted_keys(found)
end

-- The first word of each instruction of the seeds, and the names that they import.
local function spirv_words()
  local found = { ["GLSL.std.450"] = true, ["NonSemantic."] = true }
  each_file(folder .. "/seeds", function(_, code)
    for _, instruction in ipairs(require("tests.support.mutate_spirv").split(code)) do
      found[("\\x%02x"):rep(4):format(instruction:byte(1, 4))] = true
    end
  end)
  return require("shadelua.arguments").sorted_keys(found)
end

math.randomseed(1)
for _, part in ipairs { "core/std", "docs", "examples", "tests" } do
  each_file(root .. part, add_file)
end
local entries = format == "spirv" and spirv_words() or words()
support.write(folder .. "/dictionary", '"' .. table.concat(entries, '"\n"') .. '"\n')
