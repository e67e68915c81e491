-- `manifest.json`: every output, with where it came from. docs/build.md describes it.
local arguments = require "shadelua.arguments"
local errors = require "shadelua.errors"
local excerpt = require "shadelua.diagnostics.excerpt"
local home = require "shadelua.build.home"
local host = require "shadelua.host"
local paths = require "shadelua.build.paths"
local permutations = require "shadelua.build.permutations"

local manifest = {}

local VERSION = 1
local HEADING = ('{\n  "version": %d,\n  "generator": "shadelua",\n  "outputs": ['):format(VERSION)

---@param text string
---@return string
local function quote(text)
  if text:find("^[%w/._*-]*$") and utf8.len(text) then
    return '"' .. text .. '"'
  end
  return require("dkjson").quotestring(excerpt.valid_utf8(text))
end

manifest.quote = quote

---@param out string
---@param path string
---@return string path as the manifest spells it
function manifest.path_from(out, path)
  return paths.within(path, out .. "/") or paths.between(home.absolute(out), home.absolute(path))
end

---Remembers the text of whatever comes again, as most of a manifest does.
---@param spell fun(value: any): string
---@return table<any, string>
local function remembering(spell)
  return setmetatable({}, {
    __index = function(known, value)
      known[value] = spell(value)
      return known[value]
    end,
  })
end

---@param options table<string, any>
---@param ignored? table<string, true>
---@return string
local function spell_options(options, ignored)
  local parts = {}
  for _, name in ipairs(arguments.sorted_keys(options)) do
    local value = options[name]
    local text = type(value) == "string" and quote(value) or permutations.spell_value(value)
    parts[#parts + 1] = not (ignored and ignored[name]) and quote(name) .. ": " .. text or nil
  end
  return parts[1] and "{ " .. table.concat(parts, ", ") .. " }" or "{}"
end

---Spells outputs as JSON objects.
---@param out string the folder that their paths are to be from
---@return fun(record: shadelua.build.Record, index: integer): string spell that file's keys, with no braces
function manifest.speller(out)
  local quoted, options = remembering(quote), remembering(spell_options)
  local function from_out(path)
    return quote(manifest.path_from(out, path))
  end
  local function origin(record)
    if not record.target then
      return ""
    end
    local values, pipeline = record.permutation.options, record.settings.pipeline
    return (pipeline and ', "pipeline": ' .. quoted[pipeline.name] or ', "source": ' .. quoted[record.source])
      .. ', "target": ' .. quoted[record.target.name]
      .. ', "profile": ' .. quoted[record.settings.profile]
      .. ', "options": ' .. (record.ignored and spell_options(values, record.ignored) or options[values])
  end
  return function(record, index)
    local file = record.files[index]
    local path = from_out(file.path)
    local step = record.name == file.path and "" or ', "step": ' .. from_out(record.name)
    local text = '"path": ' .. path .. ', "kind": "' .. file.kind .. '"' .. origin(record)
      .. ', "hash": "' .. file.digest .. '"'
    if file.kind ~= "code" then
      return text .. step
    end
    return text .. ', "layout": ' .. path:sub(1, -2) .. '.layout.json", "interface_hash": "'
      .. record.files[index + 1].digest .. '"' .. step
  end
end

---@param record shadelua.build.Record
---@param spell fun(record: shadelua.build.Record, index: integer): string
---@return string? lines each after a line end
local function lines_of(record, spell)
  local text = nil
  for index, file in ipairs(record.files) do
    if file.kind ~= "layout" then
      text = (text and text .. "," or "") .. "\n    { " .. spell(record, index) .. " }"
    end
  end
  return text
end

---@param records table<string, shadelua.build.Record>
---@param out string
---@return string
function manifest.encode(records, out)
  local names, lines, spell = {}, {}, manifest.speller(out)
  for name in pairs(records) do
    names[#names + 1] = name
  end
  for _, name in ipairs(host.sorted(names)) do
    lines[#lines + 1] = lines_of(records[name], spell)
  end
  return HEADING .. table.concat(lines, ",") .. (lines[1] and "\n  " or "") .. "]\n}\n"
end

local MOST_PATCHES = 64

---Spelling a large manifest takes longer than the rest of a small build, so this changes only some lines of the old.
---@param text string what `encode` gave before these steps ran again
---@param replaced { [1]: shadelua.build.Record, [2]: shadelua.build.Record }[] each step's old and new record
---@param out string
---@return string? text unless `encode` must be used
function manifest.patch(text, replaced, out)
  if #replaced > MOST_PATCHES then
    return nil
  end
  local spell, patches = manifest.speller(out), {}
  for index, pair in ipairs(replaced) do
    local old, new = lines_of(pair[1], spell), lines_of(pair[2], spell)
    local first, last = text:find(old or "", 1, true)
    if not (old and new and first) then
      return nil
    end
    patches[index] = { first = first, last = last, text = new }
  end
  table.sort(patches, function(a, b)
    return a.first < b.first
  end)
  local parts, position = {}, 1
  for _, patch in ipairs(patches) do
    if patch.first < position then
      return nil
    end
    parts[#parts + 1] = text:sub(position, patch.first - 1)
    parts[#parts + 1], position = patch.text, patch.last + 1
  end
  parts[#parts + 1] = text:sub(position)
  return table.concat(parts)
end

---@param text string or just its start
---@return number? version if some shadelua wrote it
function manifest.version_of(text)
  return tonumber(text:match('^{\n  "version": (%d+),\n  "generator": "shadelua",') or "")
end

---Raises if a later shadelua wrote the file, since this one could not tell which outputs are the build's own.
---@param path string
function manifest.refuse_newer(path)
  local file <close> = io.open(home.locate(path), "rb")
  local version = manifest.version_of(file and file:read(2 * #HEADING) or "")
  if version and version > VERSION then
    local message = "`%s` is version %s, but this shadelua reads only up to version %d"
    local hint = "use a newer one, or give the build another `out`"
    error(errors.plain("io", message:format(home.show(path), version, VERSION), hint))
  end
end

local KINDS = { code = true, host = true, rule = true }

---@param records table<string, shadelua.build.Record>
---@param entry table
---@param out string
local function recover_entry(records, entry, out)
  local function digest(text)
    return assert(text:match("^%x+$"))
  end
  local path = paths.normal(out .. "/" .. entry.path)
  local name = entry.step and paths.normal(out .. "/" .. entry.step) or path
  ---@type any
  local record = records[name] or { name = name, settings = {}, inputs = {}, files = {} }
  if assert(KINDS[entry.kind]) and entry.kind ~= "rule" then
    record.settings = { profile = entry.profile .. "", pipeline = entry.pipeline and { name = entry.pipeline .. "" } }
    record.source, record.target = not entry.pipeline and entry.source .. "" or nil, { name = entry.target .. "" }
    record.permutation = { options = permutations.copy(entry.options) }
  end
  table.insert(record.files, { path = path, kind = entry.kind, digest = digest(entry.hash) })
  if entry.kind == "code" then
    local layout = { path = path .. ".layout.json", kind = "layout", digest = digest(entry.interface_hash) }
    table.insert(record.files, layout)
  end
  records[name] = record
end

---What a manifest tells of the steps, when the state is lost: which files are theirs, but not what they read.
---@param text string
---@param out string
---@return table<string, shadelua.build.Record>? records unless it is damaged
function manifest.recover(text, out)
  local records = {}
  local is_whole = text:sub(1, #HEADING) == HEADING and pcall(function()
    for _, entry in ipairs(require("dkjson").decode(text).outputs) do
      recover_entry(records, entry, out)
    end
  end)
  return is_whole and records or nil
end

return manifest
