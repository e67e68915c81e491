-- Writes a command's outputs: each whole, all or none, and never over an input.
local errors = require "shadelua.errors"
local host = require "shadelua.host"
local Report = require "shadelua.cli.report"

local outputs = {}

local MOST_LINKS = 40

---@class shadelua.cli.Output
---@field path string as the user wrote it; `-` is standard output
---@field content string

---Where a path leads.
---@class shadelua.cli.Destination
---@field output shadelua.cli.Output
---@field identity? string of what is there now
---@field file? string the file to replace; a stream, which is written in place, has none
---@field folder? string that file's: empty, or ending in `/`
---@field temporary? string

---@param path string
---@return boolean
local function is_standard_output(path)
  return path == "-" or path == "/dev/stdout"
end

---@param path string
---@param reason string? as Lua gives it, perhaps after a path
---@param hint? string
---@return shadelua.Error
local function failure(path, reason, hint)
  local what = is_standard_output(path) and "to standard output" or ("`%s`"):format(path)
  return errors.plain("io", ("cannot write %s: %s"):format(what, tostring(reason):gsub("^.*: ", ""):lower()), hint)
end

---@param path string
---@return string folder empty, or ending in `/`
local function folder_of(path)
  return path:match("^.*/") or ""
end

---Replacing the file at the end of a chain of symbolic links keeps the links. That file need not exist.
---@param path string
---@return string file
local function follow_links(path)
  local file = path
  for _ = 1, MOST_LINKS do
    local target = host.read_link(file)
    if not target then
      return file
    end
    file = target:find("^/") and target or folder_of(file) .. target
  end
  error(failure(path, "too many levels of symbolic links"))
end

---@param output shadelua.cli.Output
---@return shadelua.cli.Destination
local function locate(output)
  local path = is_standard_output(output.path) and "/dev/stdout" or output.path
  local identity, kind = host.identify(path)
  if kind == "folder" then
    error(failure(path, "it is a folder", "name a file; `-o` also takes a folder whose name ends in `/`"))
  end
  -- A descriptor's name may lead to a file, but that is the caller's to manage.
  if kind == "stream" or path:find("^/dev/std") or path:find("^/dev/fd/") or path:find("^/proc/self/fd/") then
    return { output = output, identity = kind == "file" and identity or nil }
  end
  local file = follow_links(path)
  return { output = output, identity = identity, file = file, folder = folder_of(file) }
end

---The same for two destinations that would spoil each other. Devices, such as /dev/null, can be shared.
---@param destination shadelua.cli.Destination
---@return string?
local function claim_of(destination)
  if destination.file then
    local folder = host.identify(destination.folder .. ".") or destination.folder
    return folder .. "/" .. destination.file:match("[^/]*$")
  end
  return is_standard_output(destination.output.path) and "-" or nil
end

---@param list shadelua.cli.Output[]
---@param inputs string[]
---@return shadelua.cli.Destination[]
local function plan(list, inputs)
  local input_with = {}
  for _, input in ipairs(inputs) do
    input_with[host.identify(input) or ""] = input
  end
  local destinations, claimed = {}, {}
  for index, output in ipairs(list) do
    local destination = locate(output)
    local input = input_with[destination.identity]
    if input then
      local message = ("writing `%s` would overwrite the input `%s`"):format(output.path, input)
      Report.wrong_usage(message, "give the output another name")
    end
    local claim = claim_of(destination) or index
    if claimed[claim] then
      Report.wrong_usage(("two outputs would be written to `%s`"):format(output.path), "give each its own file")
    end
    claimed[claim], destinations[index] = true, destination
  end
  return destinations
end

---@param file file*?
---@param reason string? why there is no file
---@param output shadelua.cli.Output
local function fill(file, reason, output)
  if not file then
    error(failure(output.path, reason))
  end
  local written, write_reason = file:write(output.content)
  local finished, finish_reason = (file == io.stdout and file.flush or file.close)(file)
  if not (written and finished) then
    error(failure(output.path, write_reason or finish_reason))
  end
end

---@param destination shadelua.cli.Destination
local function write_temporary(destination)
  local file, path_or_reason = host.create_temporary(destination.folder, destination.file)
  if not file and not host.identify(destination.folder .. ".") then
    error(failure(destination.output.path, path_or_reason, ("make the folder `%s` first"):format(destination.folder)))
  end
  destination.temporary = file and path_or_reason
  fill(file, path_or_reason, destination.output)
end

---@param output shadelua.cli.Output
local function write_stream(output)
  if is_standard_output(output.path) then
    return fill(io.stdout, nil, output)
  end
  local file, reason = io.open(output.path, "ab")
  fill(file, reason, output)
end

---@param destination shadelua.cli.Destination
local function put_in_place(destination)
  local renamed, reason = os.rename(destination.temporary, destination.file)
  if not renamed then
    error(failure(destination.output.path, reason))
  end
  destination.temporary = nil
end

---@param destinations shadelua.cli.Destination[]
local function remove_temporaries(destinations)
  for _, destination in ipairs(destinations) do
    if destination.temporary then
      os.remove(destination.temporary)
    end
  end
end

---No file is replaced until every output has been written in full.
---@param list shadelua.cli.Output[]
---@param inputs string[] the files that the command read
---@param folders? string[] to make first if they are missing, each ending in `/`
function outputs.write(list, inputs, folders)
  host.ignore_write_signals()
  for _, folder in ipairs(folders or {}) do
    if not host.identify(folder) then
      require("shadelua.build.disk").make_folder(folder)
    end
  end
  local destinations <close> = setmetatable(plan(list, inputs), { __close = remove_temporaries })
  for _, destination in ipairs(destinations) do
    if destination.file then
      write_temporary(destination)
    end
  end
  for _, destination in ipairs(destinations) do
    if not destination.file then
      write_stream(destination.output)
    end
  end
  for _, destination in ipairs(destinations) do
    if destination.file then
      put_in_place(destination)
    end
  end
end

---Writes to standard output, and raises an error if that fails.
---@param text string
function outputs.print(text)
  outputs.write({ { path = "-", content = text } }, {})
end

return outputs
