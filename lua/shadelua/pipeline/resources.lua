-- What the checks share: naming stages and resources, and telling which meet.
local lists = require "shadelua.lists"
local resources = {}

-- The limits that each kind of descriptor counts against.
resources.COUNTS_AS = {
  uniform = { "uniform_buffers" },
  storage = { "storage_buffers" },
  texture = { "textures" },
  sampler = { "samplers" },
  combined = { "textures", "samplers" },
  image = { "images" },
}

---Whether a name, or any part of a path, is one that we made up for SPIR-V that has none: `_19`, `_m0`.
---@param name string
---@return boolean
function resources.is_anonymous(name)
  return ("." .. name .. "."):find("%._m?%d+[.[]") ~= nil
end

---The name of a resource, with its module unless that is a root.
---@param pipeline shadelua.Interface
---@param item shadelua.Binding|shadelua.Varying
---@return string
function resources.title(pipeline, item)
  local title, is_root = ("`%s`"):format(item.name), item.module == nil or item.module == pipeline.module
  for _, entry in ipairs(pipeline.entries) do
    is_root = is_root or item.module == entry.module
  end
  return is_root and title or ("%s (of module `%s`)"):format(title, item.module)
end

---@param entry shadelua.Entry
---@return string
function resources.stage_title(entry)
  return ("the %s stage `%s`"):format(entry.stage:gsub("_", " "), entry.name)
end

---@param entry shadelua.Entry
---@param binding shadelua.Binding
---@return boolean
function resources.reaches(entry, binding)
  if binding.stages then
    return lists.has(binding.stages, entry.stage)
  end
  return lists.has(binding.entries, entry.name)
end

---The first entry point that reaches both.
---@param pipeline shadelua.Interface
---@param first shadelua.Binding
---@param second shadelua.Binding
---@return shadelua.Entry?
function resources.common_entry(pipeline, first, second)
  for _, entry in ipairs(pipeline.entries) do
    if resources.reaches(entry, first) and resources.reaches(entry, second) then
      return entry
    end
  end
end

---The stages that one draw runs, in order. A module that is compiled alone has none.
---@param pipeline shadelua.Interface
---@return shadelua.Entry[]
function resources.drawing_stages(pipeline)
  local entries = {}
  for _, entry in ipairs(pipeline.pipeline and pipeline.entries or {}) do
    entries[#entries + 1] = entry.stage ~= "compute" and entry or nil
  end
  return entries
end

---Two stages of a pipeline's draw that reach one of them each, unless one stage reaches both.
---@param pipeline shadelua.Interface
---@param first shadelua.Binding
---@param second shadelua.Binding
---@return shadelua.Entry?
---@return shadelua.Entry?
function resources.separate_stages(pipeline, first, second)
  local one, other
  for _, entry in ipairs(resources.drawing_stages(pipeline)) do
    local has_first, has_second = resources.reaches(entry, first), resources.reaches(entry, second)
    if has_first and has_second then
      return nil
    end
    one, other = one or has_first and entry, other or has_second and entry
  end
  if one and other then
    return one, other
  end
end

---Whether the source gave both one set and binding.
---@param first shadelua.Binding
---@param second shadelua.Binding
---@return boolean
function resources.share_binding(first, second)
  return first.binding == second.binding
    and first.set == second.set
    and first.set ~= nil
    and not (first.added or second.added)
end

local PARTS_OF_COMBINED = { texture = true, sampler = true, combined = true }

---Whether one descriptor can be of both their kinds. SPIR-V may read a combined one as a texture and a sampler.
---@param one { kind?: string, combined?: boolean }
---@param other { kind?: string, combined?: boolean }
---@return boolean
function resources.kinds_agree(one, other)
  local are_parts = PARTS_OF_COMBINED[one.kind] and PARTS_OF_COMBINED[other.kind]
  return one.kind == other.kind or are_parts and (one.combined or other.combined) or false
end

local NOUNS = {
  uniform = "uniform block",
  storage = "storage buffer",
  push = "push block",
  combined = "combined texture and sampler",
  image = "storage image",
}

---What it is: "a uniform block `sparks.Lens`", "an array of 4 of the texture `Texture2D`".
---@param binding { kind: string, type?: string, count?: integer }
---@return string
function resources.describe(binding)
  local noun = NOUNS[binding.kind] or binding.kind:gsub("_", " ")
  local text = binding.type and ("%s `%s`"):format(noun, binding.type) or noun
  if (binding.count or 1) ~= 1 then
    return ("an array of %s of the %s"):format(binding.count == 0 and "any number" or binding.count, text)
  end
  return (text:find("^[ai]") and "an " or "a ") .. text
end

---@param binding { set?: integer, binding?: integer }
---@return string
function resources.spell_binding(binding)
  return ("set %d, binding %d"):format(binding.set, binding.binding)
end

return resources
