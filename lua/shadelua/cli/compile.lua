-- `shadelua compile`
local host = require "shadelua.host"
local inputs = require "shadelua.cli.inputs"
local modules = require "shadelua.module"
local outputs = require "shadelua.cli.outputs"
local Report = require "shadelua.cli.report"

---@class shadelua.cli.Job
---@field settings shadelua.cli.Settings
---@field report shadelua.cli.Report
---@field module shadelua.Module|shadelua.Pipeline
---@field target shadelua.Target
---@field result? shadelua.Result

---@param settings shadelua.cli.Settings
local function check_usage(settings)
  if #settings.operands == 0 then
    Report.wrong_usage("`compile` needs a file", "write `shadelua compile FILE [-o OUT]`")
  elseif settings.pipeline and settings.emit == "ir" then
    Report.wrong_usage("a pipeline has no IR of its own", "use `--emit ir` on each file, without `--pipeline`")
  elseif settings.name and not settings.pipeline then
    Report.wrong_usage("`compile --name` names a pipeline", "add `--pipeline`, or name the file with `-o`")
  elseif #settings.operands > 1 and not settings.pipeline then
    Report.wrong_usage("`compile` takes one file", "run it once for each, or join their stages with `--pipeline`")
  elseif settings.profile or settings.out then
    Report.wrong_usage("`--profile` and `--out` are for a step of a recipe", "name the output with `-o`")
  elseif #settings.target > 1 then
    Report.wrong_usage("`compile` takes one target", "run it once for each; `shadelua check` takes several")
  end
end

---@param output string?
---@return boolean
local function is_folder(output)
  return output == nil or output:find("/$") ~= nil
end

---@param job shadelua.cli.Job
---@param name string what the file is called unless `-o` names it
---@return string
local function path_for(job, name)
  local output = job.settings.output
  return is_folder(output) and (output or "") .. name or output --[[@as string]]
end

---@param job shadelua.cli.Job
---@return shadelua.Result
local function result_of(job)
  if not job.result then
    job.result = job.module:compile(job.target, inputs.compile_options(job.settings))
    job.report:add(job.result.warnings)
  end
  return job.result
end

---@param job shadelua.cli.Job
---@return shadelua.File[]
local function code_files(job)
  local files, target = result_of(job).files, job.target.name
  if #files == 0 then
    Report.wrong_usage(("the target `%s` makes no code"):format(target), "use `shadelua check`, or `--emit ir`")
  elseif #files > 1 and not is_folder(job.settings.output) then
    local entries = {}
    for index, file in ipairs(files) do
      entries[index] = file.entries[1] and table.concat(file.entries, "`, `") or file.name
    end
    Report.wrong_usage(
      ("`%s` makes a file for each stage, and `-o` names one: `%s`"):format(target, table.concat(entries, "`, `")),
      "choose one with `--entry NAME`, or name a folder with `-o DIR/`"
    )
  end
  return files
end

---A SPIR-V file changes its extension. Any other keeps it, since that may be all that tells two stages apart.
---@param file shadelua.File
---@param extension string
---@return string
local function renamed(file, extension)
  return file.name:gsub("%.spv$", "") .. extension
end

---@type table<string, fun(job: shadelua.cli.Job, file: shadelua.File): shadelua.cli.Output>
local FILE_FORMS = {
  code = function(job, file)
    if job.settings.output == "-" and file.code:find("\0", 1, true) and host.is_terminal(io.stdout) then
      Report.wrong_usage("binary code would garble the terminal", "redirect it, or add `--emit asm`")
    end
    return { path = path_for(job, file.name), content = file.code }
  end,
  asm = function(job, file)
    local name = renamed(file, file.name:find("%.spv$") and ".spvasm" or ".asm")
    return { path = path_for(job, name), content = job.result:disassemble(file) }
  end,
  ["c-array"] = function(job, file)
    local name = renamed(file, ".h")
    local path = path_for(job, name)
    local is_named = path ~= "-" and select(2, host.identify(path)) ~= "stream"
    local header = require("shadelua.cli.c_array").header(file.code, is_named and path or name, job.target)
    return { path = path, content = header }
  end,
}

---@param job shadelua.cli.Job
---@return shadelua.cli.Output[]
local function main_outputs(job)
  local settings = job.settings
  if settings.emit == "ir" then
    local text = job.module:ir(job.target, { entry = inputs.compile_options(settings).entry })
    job.report:add(job.module:warnings(job.target))
    return { { path = path_for(job, job.module.name .. ".ir"), content = text } }
  end
  local list = {}
  for index, file in ipairs(code_files(job)) do
    list[index] = FILE_FORMS[settings.emit or "code"](job, file)
  end
  return list
end

---@param settings shadelua.cli.Settings
---@param report shadelua.cli.Report
local function run(settings, report)
  if settings.step then
    return require("shadelua.cli.build.step").run(settings, report)
  end
  check_usage(settings)
  if settings.project then
    require("shadelua.cli.project").apply(settings, report, true)
  end
  local load_options = inputs.load_options(settings)
  inputs.run_lua_files(settings)
  local target = inputs.targets(settings)[1]
  local job = { settings = settings, report = report, target = target }
  if settings.pipeline then
    job.module = require("shadelua.cli.pipelines").one(settings, report, target)
  else
    job.module = modules.load(settings.operands[1], load_options)
  end
  if not job.module then
    return
  end

  local list, products = main_outputs(job), {}
  for index, output in ipairs(list) do
    products[index] = output.path
  end
  if settings.layout then
    list[#list + 1] = { path = settings.layout, content = require("shadelua.layout").to_json(result_of(job).layout) }
  end
  local read = inputs.files_read(settings, job.module)
  if settings.depfile then
    local named = settings.depfile_target and { settings.depfile_target } or products
    list[#list + 1] = { path = settings.depfile, content = require("shadelua.cli.depfile").rule(named, read) }
  end
  local folders = { is_folder(settings.output) and settings.output or nil }
  for _, output in ipairs(settings.parents and list or {}) do
    folders[#folders + 1] = output.path:match("^.*/")
  end
  outputs.write(list, read, folders)
end

---@type shadelua.cli.Command
return {
  summary = "Compile a Shade, GLSL, SPIR-V or IR file for one target.",
  operands = "FILE",
  options = {
    "output", "target", "set", "entries", "pipeline", "name", "warn", "include", "define", "load", "emit", "layout",
    "depfile", "depfile_target", "optimize", "debug", "strip", "no_validate", "stage", "source_clip",
    "parents", "step", "profile", "out",
  },
  opens_project = true,
  run = run,
}
