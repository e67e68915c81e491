-- How the parts of scripts/bench time one side against another.
local host = require "shadelua.host"

local BATCH_SECONDS = 0.1

local timing = { ROUNDS = 15 }

---@param path string
---@return string
function timing.read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read("a")
end

---The seconds that one call takes in a batch, with its share of collecting the garbage.
---@param work function
---@return number
function timing.batch(work)
  local start, calls = host.seconds(), 0
  repeat
    work()
    calls = calls + 1
  until host.seconds() - start >= BATCH_SECONDS
  collectgarbage()
  return (host.seconds() - start) / calls
end

---Sorts `values` too.
---@param values number[]
---@return number
function timing.median(values)
  table.sort(values)
  return values[(#values + 1) // 2]
end

---Starts a table of `compare`'s rows.
---@param title string
---@param ours string
---@param theirs string
function timing.heading(title, ours, theirs)
  print(("| %-27s | %11s | %11s | times faster | range of rounds |"):format(title, ours, theirs))
  print("|-----------------------------|------------:|------------:|-------------:|----------------:|")
end

---Prints a row. The two sides take turns, so that a change in the machine's load falls on both.
---@param name string
---@param ours function
---@param theirs function
function timing.compare(name, ours, theirs)
  timing.batch(ours)
  timing.batch(theirs)
  local our_times, their_times, ratios = {}, {}, {}
  for round = 1, timing.ROUNDS do
    our_times[round], their_times[round] = timing.batch(ours), timing.batch(theirs)
    ratios[round] = their_times[round] / our_times[round]
  end
  local our_time, their_time, ratio = timing.median(our_times), timing.median(their_times), timing.median(ratios)
  local row = "| %-27s | %8.3f ms | %8.3f ms | %12.1f | %6.1f to %5.1f |"
  print(row:format(name, 1000 * our_time, 1000 * their_time, ratio, ratios[1], ratios[#ratios]))
end

return timing
