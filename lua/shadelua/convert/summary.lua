-- What `convert` says of a run: the summary for a person, and the JSON report.
local arguments = require "shadelua.arguments"
local diagnostics = require "shadelua.diagnostics"
local excerpt = require "shadelua.diagnostics.excerpt"

local summary = {}

summary.REPORT_VERSION = 1

local MOST_NAMED = 3

local CAUSES = {
  compile = "errors in the source",
  pipeline = "failed a check",
  io = "could not be read or written",
  clash = "another input has the same output",
  internal = "a bug in shadelua",
}

---@param conversion shadelua.convert.Conversion
---@return string?
local function cause_of(conversion)
  if conversion.kind == "unsupported" then
    return "unsupported: " .. tostring(conversion.feature)
  elseif conversion.is_other_format then
    return "a file of another format has the same output; choose one format with `--from`"
  end
  return CAUSES[conversion.kind] or conversion.kind
end

---@class shadelua.convert.Tally
---@field name string the target's
---@field converted integer
---@field failed integer
---@field causes { cause: string, inputs: string[] }[] the commonest first

---@param run shadelua.convert.Run
---@param target string
---@return shadelua.convert.Tally
local function tally(run, target)
  local counts, by_cause = { name = target, converted = 0, failed = 0, causes = {} }, {}
  for _, conversion in ipairs(run.conversions) do
    local cause = cause_of(conversion)
    if conversion.target == target and cause then
      if not by_cause[cause] then
        by_cause[cause] = { cause = excerpt.valid_utf8(cause), inputs = {} }
        table.insert(counts.causes, by_cause[cause])
      end
      table.insert(by_cause[cause].inputs, excerpt.valid_utf8(conversion.source.path))
      counts.failed = counts.failed + 1
    elseif conversion.target == target then
      counts.converted = counts.converted + 1
    end
  end
  table.sort(counts.causes, function(a, b)
    return #a.inputs > #b.inputs or #a.inputs == #b.inputs and arguments.precedes(a.cause, b.cause)
  end)
  return counts
end

---@param count integer
---@param noun string
---@return string
local function counted(count, noun)
  return ("%d %s%s"):format(count, noun, count == 1 and "" or "s")
end

---@param run shadelua.convert.Run
---@return string
function summary.text(run)
  local lines = { counted(run.shader_count, "shader") }
  if run.include_only[1] then
    lines[1] = ("%s; %s passed over"):format(lines[1], counted(#run.include_only, "include-only file"))
  end
  for _, target in ipairs(run.targets) do
    local counts = tally(run, target)
    lines[#lines + 1] = ("%s: %d converted, %d failed"):format(target, counts.converted, counts.failed)
    for _, group in ipairs(counts.causes) do
      lines[#lines + 1] = ("%6d  %s"):format(#group.inputs, excerpt.harmless(group.cause))
      local named = #group.inputs > MOST_NAMED + 1 and MOST_NAMED or #group.inputs
      for index = 1, named do
        lines[#lines + 1] = "          " .. excerpt.harmless(group.inputs[index])
      end
      lines[#lines + 1] = named < #group.inputs and ("          and %d more"):format(#group.inputs - named) or nil
    end
  end
  return table.concat(lines, "\n") .. "\n"
end

local KEYS = {
  "name", "converted", "failed", "causes", "input", "target", "status", "cause", "kind", "feature", "inputs", "outputs",
}

---@param value any
---@return string
local function encode(value)
  return require("dkjson").encode(value, { keyorder = KEYS }) --[[@as string]]
end

---@param conversion shadelua.convert.Conversion
---@return string
local function encode_conversion(conversion)
  local written, cause = {}, cause_of(conversion)
  for index, output in ipairs(conversion.outputs) do
    written[index] = excerpt.valid_utf8(output.path)
  end
  local object = encode {
    input = excerpt.valid_utf8(conversion.source.path),
    target = conversion.target,
    status = cause and "failed" or "converted",
    cause = cause and excerpt.valid_utf8(cause),
    kind = conversion.kind,
    feature = conversion.feature and excerpt.valid_utf8(conversion.feature),
    outputs = written,
  }
  local said = diagnostics.to_json(conversion.diagnostics):gsub("\n$", ""):gsub("\n", ",")
  return ('%s,"diagnostics":[%s]}'):format(object:sub(1, -2), said)
end

---A list with a line for each item.
---@param items any[]
---@param encode_item fun(item: any): string
---@return string
local function listed(items, encode_item)
  local lines = {}
  for index, item in ipairs(items) do
    lines[index] = "    " .. encode_item(item)
  end
  return lines[1] and "[\n" .. table.concat(lines, ",\n") .. "\n  ]" or "[]"
end

local REPORT = [[
{
  "version": %d,
  "shaders": %d,
  "include_only": %s,
  "targets": %s,
  "conversions": %s
}
]]

---@param run shadelua.convert.Run
---@return string
function summary.json(run)
  return REPORT:format(
    summary.REPORT_VERSION,
    run.shader_count,
    listed(run.include_only, function(path)
      return encode(excerpt.valid_utf8(path))
    end),
    listed(run.targets, function(target)
      return encode(tally(run, target))
    end),
    listed(run.conversions, encode_conversion)
  )
end

return summary
