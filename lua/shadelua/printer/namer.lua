-- Names that are legal in the output and clash with nothing. None begins with an underscore, which leaves all such
-- names to temporaries and to the dialect's own code.

-- WebGL allows 256 characters, and a suffix needs room.
local LONGEST = 200

---@class shadelua.printer.Namer
---@field is_reserved fun(name: string): boolean
---@field prefixes string[] that no name may begin with
---@field taken table<string, true> in scope now
---@field ever table<string, true> locals too, which a global declared later must avoid
---@field locals string[] in scope, oldest first
---@field legal_names table<string, string>
---@field tried table<string, integer> the last suffix that each local took, so that many copies take linear time
---@field tried_globally table<string, integer> likewise
local Namer = {}
Namer.__index = Namer

---@param is_reserved fun(name: string): boolean
---@param prefixes string[]
---@return shadelua.printer.Namer
function Namer.new(is_reserved, prefixes)
  local self = { is_reserved = is_reserved, prefixes = prefixes, legal_names = {}, taken = {}, ever = {}, locals = {} }
  self.tried, self.tried_globally = {}, {}
  return setmetatable(self, Namer)
end

---The nearest name that the language allows.
---@param wanted string
---@return string
function Namer:legal(wanted)
  local name = self.legal_names[wanted]
  if name then
    return name
  end
  name = wanted:sub(1, LONGEST):gsub("[^A-Za-z0-9]+", "_"):gsub("^_", "")
  local needs_prefix = not name:find("^[A-Za-z]")
  for _, prefix in ipairs(self.prefixes) do
    needs_prefix = needs_prefix or name:sub(1, #prefix) == prefix or name .. "_" == prefix
  end
  if needs_prefix then
    name = "x_" .. name
  end
  if self.is_reserved(name) then
    name = name .. (name:sub(-1) == "_" and "0" or "_")
  end
  self.legal_names[wanted] = name
  return name
end

---A legal name that is not in `taken`, to which it is added.
---@param wanted string
---@param taken table<string, true>
---@return string
function Namer:unique(wanted, taken)
  local name = self:legal(wanted)
  if taken[name] then
    local stem = name:sub(-1) == "_" and name or name .. "_"
    local tried = taken == self.taken and self.tried or taken == self.ever and self.tried_globally
    local last_global = self.tried_globally[stem]
    local count = tried and (tried[stem] or last_global and taken[stem .. last_global] and last_global) or 0
    repeat
      count = count + 1
      name = stem .. count
    until not (taken[name] or self.is_reserved(name))
    if tried then
      tried[stem] = count
    end
  end
  taken[name] = true
  return name
end

---@param wanted string
---@return string
function Namer:global(wanted)
  local name = self:unique(wanted, self.ever)
  self.taken[name] = true
  return name
end

---A name that hides no other, until `leave`.
---@param wanted string
---@return string
function Namer:scoped(wanted)
  local taken, locals, name = self.taken, self.locals, self.legal_names[wanted]
  if not name or taken[name] then
    name = self:unique(wanted, taken)
  end
  taken[name], self.ever[name], locals[#locals + 1] = true, true, name
  return name
end

---@return integer scope for `leave`
function Namer:enter()
  return #self.locals
end

---@param scope integer
function Namer:leave(scope)
  local taken, locals = self.taken, self.locals
  for index = #locals, scope + 1, -1 do
    taken[locals[index]] = nil
    locals[index] = nil
  end
  if scope == 0 and next(self.tried) then
    self.tried = {}
  end
end

return Namer
