-- `limits`: a count or a size passes the target's `limits`.
local checks = require "shadelua.checks"
local resources = require "shadelua.pipeline.resources"
local types = require "shadelua.pipeline.types"

---Reports an item of an entry point if `amount` passes the limit.
---@alias shadelua.Gauge fun(limit: string, amount: integer, item: table, subject: string, entry: shadelua.Entry)

local BYTES = { push = "push_bytes", uniform = "uniform_bytes", storage = "storage_bytes" }

---@param report shadelua.Report
---@param target shadelua.Target
---@return shadelua.Gauge
local function new_gauge(report, target)
  return function(limit, amount, item, subject, entry)
    local most = target.limits[limit]
    if not most or amount <= most then
      return
    end
    report(item, ("%s, but target `%s` has the limit `%s` = %d"):format(subject, target.name, limit, most), {
      notes = { item ~= entry and { entry, "in " .. resources.stage_title(entry) } or nil },
      hint = ("if your devices allow more, raise it, as with `--set limits.%s=%d`"):format(limit, amount),
    })
  end
end

---@param pipeline shadelua.Interface
---@param gauge shadelua.Gauge
---@param binding shadelua.Binding
---@param entry shadelua.Entry the first that reaches it
local function check_binding(pipeline, gauge, binding, entry)
  local title, set = resources.title(pipeline, binding), binding.slot and binding.slot.set
  if math.type(set) then
    gauge("sets", set + 1, binding, ("%s is in set %d, which makes %d sets"):format(title, set, set + 1), entry)
  end
  if BYTES[binding.kind] then
    local size = pipeline.types[binding.type].size or 0
    local subject = ("%s, of type `%s`, has %d bytes"):format(title, binding.type, size)
    gauge(BYTES[binding.kind], size, binding, subject, entry)
  end
end

---@param pipeline shadelua.Interface
---@param gauge shadelua.Gauge
---@param entry shadelua.Entry
local function check_descriptors(pipeline, gauge, entry)
  local totals, latest, limits = {}, {}, {}
  for _, binding in ipairs(pipeline.bindings) do
    -- What a target split or joined is counted as the source has it.
    local counts = resources.reaches(entry, binding) and not binding.added
    for _, limit in ipairs(counts and resources.COUNTS_AS[binding.kind] or {}) do
      limits[#limits + 1] = not totals[limit] and limit or nil
      totals[limit], latest[limit] = (totals[limit] or 0) + binding.count, binding
    end
  end
  for _, limit in ipairs(limits) do
    local title, noun = resources.title(pipeline, latest[limit]), limit:gsub("_", " ")
    local subject = ("with %s, `%s` has %d %s"):format(title, entry.name, totals[limit], noun)
    gauge(limit, totals[limit], latest[limit], subject, entry)
  end
end

---@param pipeline shadelua.Interface
---@param gauge shadelua.Gauge
---@param entry shadelua.Entry
---@param varyings shadelua.Varying[]
---@param limit string
local function check_locations(pipeline, gauge, entry, varyings, limit)
  local highest, needed = nil, 0
  for _, varying in ipairs(varyings) do
    local finish = varying.location + types.locations(pipeline.types, varying.type)
    if finish > needed and not varying.unused then
      highest, needed = varying, finish
    end
  end
  if highest then
    local subject = "%s, of type `%s` at location %d, needs %d locations"
    subject = subject:format(resources.title(pipeline, highest), highest.type, highest.location, needed)
    gauge(limit, needed, highest, subject, entry)
  end
end

---@param pipeline shadelua.Interface
---@param gauge shadelua.Gauge
---@param entry shadelua.Entry
local function check_entry(pipeline, gauge, entry)
  check_descriptors(pipeline, gauge, entry)
  -- Each varying is some stage's output, so it is measured there.
  check_locations(pipeline, gauge, entry, entry.outputs, entry.stage == "fragment" and "attachments" or "varyings")
  if entry.stage == "vertex" then
    local streams = pipeline.streams
    check_locations(pipeline, gauge, entry, entry.inputs, "attributes")
    gauge("streams", #streams, streams[#streams], ("`%s` has %d vertex streams"):format(entry.name, #streams), entry)
  elseif entry.shared_bytes then
    local subject = ("`%s` has %d bytes of shared memory"):format(entry.name, entry.shared_bytes)
    gauge("shared_bytes", entry.shared_bytes, entry, subject, entry)
  end
end

---@type shadelua.Check
local function check(pipeline, report, target)
  local gauge, is_measured = new_gauge(report, target), {}
  for _, entry in ipairs(pipeline.entries) do
    for _, binding in ipairs(pipeline.bindings) do
      if resources.reaches(entry, binding) and not (binding.added or is_measured[binding]) then
        is_measured[binding] = true
        check_binding(pipeline, gauge, binding, entry)
      end
    end
    check_entry(pipeline, gauge, entry)
  end
end

checks.define("limits", check, { pipeline = true })
