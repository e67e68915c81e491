-- The size and the run time of our modules beside glslang's, for each run case that has a twin in GLSL.
local case = require "tests.cases.case"
local driver = require "tests.support.driver"
local gpu = require "shadelua.gpu"
local object = require "shadelua.gpu.object"
local shade = require "shadelua"
local support = require "tests.support"
local timing = require "scripts.benchmark.timing"

local TARGET = "vulkan1.3"
local ROUNDS = 51
local DISPATCH_SECONDS = 0.005
local MOST_LAYERS = 32768

local device <close> = gpu.open("vulkan")

---@alias benchmark.Dispatch fun(layers: integer): number, table<integer, integer[]>

---Gives a function that runs the case's dispatch `layers` times over, along z, which no case reads.
---That returns the processor time that the driver took, and the words that the case has expectations of.
---@param self table a case
---@param code string
---@return benchmark.Dispatch
local function dispatcher(self, code)
  local module = shade.load(support.folder():write("module.spv", code))
  local pipeline = device:compute_pipeline(module, nil, { target = TARGET, clamp_indices = false })
  assert(#object.inner(pipeline).stages[1].code == #code, "the device may only reorder decorations")
  return function(layers)
    local pass, buffers, words = device:compute(), {}, {}
    pass:pipeline(pipeline)
    for _, binding in ipairs(pipeline.layout.bindings) do
      buffers[binding.binding] = device:buffer(driver.pack(self.buffers[binding.binding]))
      pass:bind(binding.name, buffers[binding.binding])
    end
    pass:dispatch(self.groups[1], self.groups[2], layers)
    local start = os.clock()
    pass:finish()
    local seconds = os.clock() - start
    for binding, buffer in pairs(buffers) do
      words[binding] = self.expected[binding] and driver.words(buffer:bytes())
      buffer:close()
    end
    return seconds, words
  end
end

---One layer must leave what the case expects, and many must leave the same on both sides.
---@param self table a case
---@param ours benchmark.Dispatch
---@param theirs benchmark.Dispatch
---@param layers integer
local function check_results(self, ours, theirs, layers)
  for binding, expected in pairs(self.expected) do
    local what = ("%s, binding %d"):format(self.name, binding)
    driver.expect(select(2, ours(1))[binding], expected, what)
    driver.expect(select(2, theirs(1))[binding], expected, what)
    local words = select(2, theirs(layers))[binding]
    local floats, agreed = driver.floats(words), {}
    for index, word in ipairs(expected) do
      agreed[index] = word == driver.ANY and word or (math.type(word) == "float" and floats or words)[index]
    end
    driver.expect(select(2, ours(layers))[binding], agreed, what)
  end
end

---@param self table a case
local function compare(self)
  local our_code, their_code = case.stripped_pair(self, TARGET)
  local ours, theirs = dispatcher(self, our_code), dispatcher(self, their_code)
  local layers = 1
  theirs(layers) -- the driver compiles on first use
  while theirs(layers) < DISPATCH_SECONDS and layers < MOST_LAYERS do
    layers = 2 * layers
  end
  check_results(self, ours, theirs, layers)
  local our_times, their_times, ratios = {}, {}, {}
  for round = 1, ROUNDS do
    our_times[round], their_times[round] = ours(layers), (theirs(layers))
    ratios[round] = our_times[round] / their_times[round]
  end
  local our_time, their_time = 1000 * timing.median(our_times), 1000 * timing.median(their_times)
  local size = ("%9d | %9d | %5.2f"):format(#our_code, #their_code, #our_code / #their_code)
  local time = ("%6.2f ms | %6.2f ms | %5.2f"):format(our_time, their_time, timing.median(ratios))
  print(("| %-14s | %s | %s |"):format(self.name:match("^[^.]*"), size, time))
end

print(("On %s:\n"):format(device.name))
print("| case           | our bytes | glslang's | ratio |  our time | glslang's | ratio |")
print("|----------------|----------:|----------:|------:|----------:|----------:|------:|")
for _, self in ipairs(case.all("run")) do
  if self.twin then compare(self) end
end
