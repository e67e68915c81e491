-- Samplers.
local misuse = require "shadelua.gpu.misuse"
local object = require "shadelua.gpu.object"

---@class shadelua.gpu.SamplerOptions
---@field filter? "linear"|"nearest" between texels and between levels
---@field wrap? "clamp"|"repeat"|"mirror"
---@field compare? string makes it a shadow sampler

---@class shadelua.gpu.Sampler: shadelua.gpu.Object, shadelua.gpu.SamplerOptions
local Sampler = object.class "sampler"

Sampler.COMPARISONS = { "never", "less", "equal", "less_equal", "greater", "not_equal", "greater_equal", "always" }

---@param device shadelua.gpu.Device
---@param options? shadelua.gpu.SamplerOptions
---@return shadelua.gpu.Sampler
function Sampler.new(device, options)
  options = misuse.options(options, "device:sampler", { "filter", "wrap", "compare" })
  local filter = misuse.choice(options.filter or "linear", "a sampler's filter", { "linear", "nearest" })
  local wrap = misuse.choice(options.wrap or "clamp", "a sampler's wrap", { "clamp", "repeat", "mirror" })
  local compare = options.compare and misuse.choice(options.compare, "a sampler's compare", Sampler.COMPARISONS) or nil
  local handle = object.drive(device, "sampler", { linear = filter == "linear", wrap = wrap, compare = compare })
  return setmetatable({ device = device, handle = handle, filter = filter, wrap = wrap, compare = compare }, Sampler)
end

object.show(Sampler, { "device", "filter", "wrap", "compare" }, { "close" })

return Sampler
