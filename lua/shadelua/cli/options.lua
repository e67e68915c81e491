-- The options that the subcommands share, and the reading of a command line.
local outputs = require "shadelua.cli.outputs"
local Report = require "shadelua.cli.report"

local options = {}

---@class shadelua.cli.Settings
---@field operands string[]
---@field target string[]
---@field set string[]
---@field entry? string
---@field include string[]
---@field define string[]
---@field load string[]
---@field stage? string
---@field source_clip? string
---@field filter string[]
---@field test_target string[]
---@field step_limit? string
---@field jobs? string
---@field project? string
---@field profile? string
---@field out? string
---@field watch? boolean
---@field explain? boolean
---@field list? boolean
---@field clean? boolean
---@field cache? string
---@field step? string
---@field parents? boolean
---@field diagnostics? "text"|"json"
---@field project_files? string[] what running the recipe read
---@field show_source? fun(path: string): string if the paths of sources are from the recipe's folder
---@field pipeline? boolean
---@field entries? string[]
---@field host_layout? string
---@field warn? string[]
---@field format? string
---@field name? string
---@field size? string
---@field uniform string[]
---@field texture string[]
---@field device? shadelua.gpu.Kind
---@field quiet? boolean
---@field output? string
---@field output_folder? string
---@field from string[]
---@field report? string
---@field emit? "code"|"asm"|"ir"|"c-array"
---@field layout? string
---@field depfile? string
---@field depfile_target? string
---@field optimize? boolean
---@field debug? boolean
---@field strip? boolean
---@field no_validate? boolean

---@class shadelua.cli.Option
---@field [1] string its spellings
---@field [2] string its help
---@field value? string what the help calls its value; a flag has none
---@field choices? string[]
---@field repeats? boolean every value is kept, in a list

---@type table<string, shadelua.cli.Option>
local OPTIONS = {
  output = { "-o --output", "Write to this file, into this folder/, or to standard output (-).", value = "OUT" },
  output_folder = { "-o --output", "Write into this folder.", value = "DIR" },
  from = { "--from", "Take only files of this format: glsl, spirv, shade or ir.", value = "FORMAT", repeats = true },
  report = { "--report", "Also write what became of each file, as JSON.", value = "FILE.json" },
  target = { "-t --target", "The target; vulkan by default.", value = "NAME", repeats = true },
  set = { "--set", "Change a field of the target.", value = "FIELD=VALUE", repeats = true },
  entry = { "-e --entry", "Only this entry point.", value = "NAME" },
  entries = { "-e --entry", "Only this entry point; for a pipeline, several.", value = "NAME", repeats = true },
  pipeline = { "--pipeline", "Take the files' stages as one pipeline." },
  host_layout = { "--layout", "The bindings that the pipeline must fit.", value = "FILE.json" },
  warn = { "--warn", "Turn this check's errors into warnings.", value = "CHECK", repeats = true },
  format = { "--format", "json, the default; or declarations in c, lua or a language of your own.", value = "NAME" },
  name = { "--name", "What to call the pipeline, or the declarations.", value = "NAME" },
  include = { "-I", "Look for imported and included files in this folder too.", value = "DIR", repeats = true },
  define = { "-D", "Set an #[option] or a macro; a bare NAME is true.", value = "NAME=VALUE", repeats = true },
  stage = { "--stage", "The stage of GLSL: vertex, fragment, compute, ...", value = "STAGE" },
  source_clip = {
    "--source-clip",
    "The clip space that GLSL or SPIR-V was written for.",
    choices = { "vulkan", "opengl", "y-up" },
  },
  load = { "-l --load", "Run this file first, for its targets, hooks and checks.", value = "FILE.lua", repeats = true },
  emit = { "--emit", "What to write; code by default.", choices = { "code", "asm", "ir", "c-array" } },
  layout = { "--layout", "Also write the entry points, bindings and types as JSON.", value = "FILE.json" },
  depfile = { "--depfile", "Also write the files that were read, as a rule for Make or Ninja.", value = "FILE" },
  depfile_target = { "--depfile-target", "Name this in the rule, in place of the outputs.", value = "FILE" },
  optimize = { "-O", "Optimise with SPIRV-Tools." },
  debug = { "-g", "Embed the source and its lines, for a debugger." },
  strip = { "--strip", "Leave out names and debug information." },
  no_validate = { "--no-validate", "Do not validate the code with SPIRV-Tools." },
  jobs = { "-j --jobs", "Use this many threads; one for each processor by default.", value = "N" },
  project = { "--project", "Take the include folders and Lua files of this folder's recipe.", value = "DIR" },
  profile = { "--profile", "debug, the default; release; or one of the recipe's.", value = "NAME" },
  out = { "--out", "Put the outputs here, in place of the recipe's folder for them.", value = "DIR" },
  watch = { "--watch", "Build again whenever an input changes." },
  explain = { "--explain", "Say why each step runs." },
  list = { "--list", "Print each step as a command, and build nothing." },
  clean = { "--clean", "Remove what builds have made, and build nothing." },
  cache = { "--cache", "Share results through this folder.", value = "DIR" },
  step = { "--build-step", "Make this step of the recipe, as `build --list` names it.", value = "NAME" },
  parents = { "--parents", "Make the folders that the outputs need." },
  filter = { "-f --filter", "Only the tests with this in their name.", value = "TEXT", repeats = true },
  step_limit = { "--step-limit", "Stop a run on the CPU after this many steps.", value = "N" },
  test_target = { "-t --target", "Only cpu, the default, can run tests.", value = "NAME", repeats = true },
  size = { "--size", "The picture's width and height; 512x512 by default.", value = "WxH" },
  uniform = { "--uniform", "Set a field of a uniform or push block.", value = "NAME.FIELD=VALUE", repeats = true },
  texture = { "--texture", "Bind a picture to a texture.", value = "NAME=FILE.png", repeats = true },
  device = { "--device", "What draws; the first that opens by default.", choices = { "vulkan", "opengl", "cpu" } },
  diagnostics = { "--diagnostics", "How to print errors and warnings.", choices = { "text", "json" } },
  color = { "--color", "When to colour them; a bare --color is always.", choices = { "auto", "always", "never" } },
  quiet = { "-q --quiet", "Print no warnings." },
  help = { "-h --help", "Show this help." },
}

local IN_EVERY_COMMAND = { "project", "diagnostics", "color", "quiet", "help" }

---@param arguments string[]
---@param index integer
---@return boolean
local function is_bare_color(arguments, index)
  local next_word = arguments[index + 1]
  return arguments[index] == "--color" and next_word ~= "auto" and next_word ~= "always" and next_word ~= "never"
end

---@param word string
---@return boolean
local function takes_value(word)
  for _, option in pairs(OPTIONS) do
    if (" " .. option[1] .. " "):find(" " .. word .. " ", 1, true) then
      return (option.value or option.choices) ~= nil
    end
  end
  return false
end

---The position of the first word that is neither an option nor an option's value.
---@param arguments string[]
---@return integer?
function options.first_operand(arguments)
  local index = 1
  while arguments[index] and arguments[index]:find("^%-.") do
    local word = arguments[index]
    index = index + (takes_value(word) and not is_bare_color(arguments, index) and 2 or 1)
    if word == "--" then
      break
    end
  end
  return arguments[index] and index
end

---The words to give argparse, which cannot stop at an operand, or tell an optional value from an operand.
---@param command shadelua.cli.Command
---@param arguments string[]
---@return string[]
local function unambiguous(command, arguments)
  local words, is_past_options = {}, false
  local passed_from = command.passes_arguments and options.first_operand(arguments)
  for index, word in ipairs(arguments) do
    if index == passed_from and not is_past_options then
      words[#words + 1], is_past_options = "--", true
    end
    words[#words + 1] = not is_past_options and is_bare_color(arguments, index) and "--color=always" or word
    is_past_options = is_past_options or word == "--"
  end
  return words
end

---@param value string
---@return string?
---@return string?
local function not_empty(value)
  if value == "" then
    return nil, "the value of an option is empty"
  end
  return value
end

---@param parser table
---@param name string
---@return table element
local function add_option(parser, name)
  local option = OPTIONS[name]
  if not (option.value or option.choices) then
    return parser:flag(option[1]):target(name)
  end
  local element = parser:option(option[1]):target(name)
  if option.choices then
    return element:choices(option.choices)
  end
  element:convert(not_empty)
  return option.repeats and element:count("*") or element:overwrite(false)
end

---@param command shadelua.cli.Command
---@param report shadelua.cli.Report
---@return table
local function make_parser(command, report)
  local parser = require("argparse")():add_help(false)
  parser:argument("operands"):args("*")
  for _, option in ipairs(command.options) do
    add_option(parser, option)
  end
  -- These take effect at once, so that they apply to a mistake later on the line.
  for _, option in ipairs(IN_EVERY_COMMAND) do
    add_option(parser, option):action(function(settings, _, value)
      settings[option] = value or true
      report:configure(settings)
    end)
  end
  return parser
end

---@param command shadelua.cli.Command
---@return table<string, string> names of its options, by their spellings
---@return shadelua.cli.Settings settings of an empty line
local function spellings_of(command)
  local names, settings = {}, { operands = {} }
  for _, list in ipairs { command.options, IN_EVERY_COMMAND } do
    for _, name in ipairs(list) do
      settings[name] = OPTIONS[name].repeats and {} or nil
      for spelling in OPTIONS[name][1]:gmatch("%S+") do
        names[spelling] = name
      end
    end
  end
  return names, settings
end

---@param word string?
---@return boolean
local function is_plain(word)
  return word ~= nil and word:find("^[^-]") ~= nil
end

---Reads a line of nothing but operands, flags and options with their values in the next word, as argparse would.
---Loading argparse takes a seventh of a small compile, so it is left the other forms, and every mistake.
---@param command shadelua.cli.Command
---@param words string[]
---@return shadelua.cli.Settings?
local function read_plain_line(command, words)
  local names, settings = spellings_of(command)
  local index = 1
  while words[index] do
    local word, value = words[index], words[index + 1]
    local name = names[word]
    local option = OPTIONS[name]
    if is_plain(word) then
      table.insert(settings.operands, word)
    elseif not option or option.choices or option.value and not is_plain(value) then
      return nil
    elseif option.repeats then
      table.insert(settings[name], value)
    elseif settings[name] then
      return nil
    else
      settings[name] = option.value and value or true
    end
    index = index + (option and option.value and 2 or 1)
  end
  return settings
end

---@param name string
---@param command shadelua.cli.Command
---@return string
local function help(name, command)
  local usage = table.concat({ "Usage: shadelua", name, "[OPTION...]", command.operands }, " ")
  local lines = { usage, "", command.summary, "", "Options:" }
  for _, names in ipairs { command.options, IN_EVERY_COMMAND } do
    for _, option_name in ipairs(names) do
      local option = OPTIONS[option_name]
      local label = option[1]:gsub(" ", ", ") .. " " .. (option.value or table.concat(option.choices or {}, "|"))
      lines[#lines + 1] = ("   %-28s %s"):format(label, option[2])
    end
  end
  return table.concat(lines, "\n") .. "\n"
end

---@param name string
---@param message string argparse's, which may have a suggestion on a second line
local function refuse(name, message)
  local problem, suggestion = message:gsub("'", "`"):match("^(.*)\nDid (you mean .*)$")
  local hint = ("`shadelua %s --help` lists the options"):format(name)
  if suggestion and not problem:find("`%-.`") then
    hint = "did " .. suggestion
  end
  Report.wrong_usage(problem or message:gsub("'", "`"), hint)
end

---Returns nothing if the line asked only for the help, which is then printed.
---@param name string
---@param command shadelua.cli.Command
---@param arguments string[]
---@param report shadelua.cli.Report
---@return shadelua.cli.Settings?
function options.parse(name, command, arguments, report)
  local words = unambiguous(command, arguments)
  ---@type boolean, any
  local ok, settings = true, read_plain_line(command, words)
  if settings then
    report:configure(settings)
  else
    ok, settings = make_parser(command, report):pparse(words)
  end
  if not ok then
    refuse(name, settings)
  elseif settings.help then
    outputs.print(help(name, command))
  else
    return settings
  end
end

return options
