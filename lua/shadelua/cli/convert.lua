-- `shadelua convert`
local host = require "shadelua.host"
local inputs = require "shadelua.cli.inputs"
local outputs = require "shadelua.cli.outputs"
local Report = require "shadelua.cli.report"

local FORMATS = { glsl = "glsl", spirv = "spirv", spv = "spirv", shade = "shade", ir = "ir" }

---@param settings shadelua.cli.Settings
local function check_usage(settings)
  local output = settings.output_folder
  if not settings.operands[1] then
    Report.wrong_usage("`convert` needs a file or a folder", "write `shadelua convert PATH... -o DIR`")
  elseif not output or output == "-" then
    Report.wrong_usage("`convert` needs a folder to write into", "add `-o DIR`")
  elseif (select(2, host.identify(output)) or "folder") ~= "folder" and host.identify(output) then
    Report.wrong_usage(("`%s` is not a folder"):format(output), "`shadelua compile FILE -o OUT` writes one file")
  end
end

---@param settings shadelua.cli.Settings
---@return table<string, true>?
local function wanted_formats(settings)
  local wanted = {}
  for _, name in ipairs(settings.from) do
    if not FORMATS[name] then
      Report.wrong_usage(("there is no format `%s`"):format(name), "write `glsl`, `spirv`, `shade` or `ir`")
    end
    wanted[FORMATS[name]] = true
  end
  return settings.from[1] and wanted or nil
end

---@param settings shadelua.cli.Settings
---@return string[] names each once
local function target_names(settings)
  local names, seen = {}, {}
  for index, target in ipairs(inputs.targets(settings)) do
    local name = settings.target[index] or target.name
    if target.family == "cpu" then
      Report.wrong_usage(("the target `%s` makes no code"):format(name), "use `shadelua check`")
    end
    names[#names + 1], seen[name] = not seen[name] and name or nil, true
  end
  return names
end

---@param settings shadelua.cli.Settings
---@param report shadelua.cli.Report
---@return shadelua.convert.Run
local function compile_all(settings, report)
  local output = settings.output_folder --[[@as string]]
  local threads, formats = inputs.thread_count(settings), wanted_formats(settings)
  local shared = { set = settings.set }
  shared.load_options, shared.compile_options = inputs.load_options(settings), inputs.compile_options(settings)
  inputs.run_lua_files(settings)
  shared.target = target_names(settings)

  local found = require("shadelua.convert.sources").find(settings.operands, output, formats)
  for _, failure in ipairs(found.failures) do
    report:record(failure)
  end
  if not (found.shaders[1] or found.failures[1]) then
    local message = ("there are no shaders in `%s`"):format(table.concat(settings.operands, "`, `"))
    local hint = "a shader's name ends in `.shade`, `.spv`, `.glsl` or a stage, such as `.vert` or `.fs`"
    report:record(require("shadelua.errors").plain("io", message, hint))
  end
  local bar <close> = require("shadelua.cli.progress").new(#found.shaders, settings --[[@as shadelua.cli.Style]])
  return require("shadelua.convert").compile {
    found = found,
    output = output:gsub("/*$", "/", 1),
    shared = shared,
    load = settings.load,
    threads = threads,
    advance = function(path)
      bar:advance(path)
    end,
  }
end

---@param settings shadelua.cli.Settings
---@param report shadelua.cli.Report
local function run(settings, report)
  local convert, summary = require "shadelua.convert", require "shadelua.convert.summary"
  check_usage(settings)
  local done = compile_all(settings, report)
  table.move(settings.load, 1, #settings.load, #done.read + 1, done.read)
  convert.claim_outputs(done, settings.report)
  convert.write(done)
  report:add(done.warnings)
  for _, conversion in ipairs(done.conversions) do
    if conversion.kind then
      report:record(conversion)
    else
      report:add(conversion.diagnostics)
    end
  end
  report:flush()
  if settings.report ~= "-" and not settings.quiet then
    outputs.print(summary.text(done))
  end
  if settings.report then
    outputs.write({ { path = settings.report, content = summary.json(done) } }, {}, { settings.report:match("^.*/") })
  end
end

---@type shadelua.cli.Command
return {
  summary = "Convert a tree of shaders for one or more targets.",
  operands = "PATH... -o DIR",
  options = {
    "output_folder", "target", "set", "from", "include", "define", "stage", "source_clip", "load", "jobs", "report",
    "optimize", "debug", "strip", "no_validate",
  },
  run = run,
}
