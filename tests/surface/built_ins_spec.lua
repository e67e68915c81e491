-- The built-in targets, hooks and checks use only what a user's can.
local found = require "tests.surface.found"
local names = require "tests.surface.names"

local function path_of(module)
  local stem = module:gsub("%.", "/")
  local nested = stem:match("^shadelua/(targets/.*/.*)$")
  return nested and nested .. ".lua" or ("lua/%s.lua"):format(stem)
end

-- A file may also require a helper that keeps to the same rule, since a user could copy that.
local function add_private_uses(path, public, seen, uses)
  if seen[path] then return end
  seen[path] = true
  for module in names.read(path):gmatch('require ?%(?"([%w_.]*[%w_])"') do
    local helper = not public[module] and path_of(module)
    if helper and pcall(names.read, helper) then
      add_private_uses(helper, public, seen, uses)
    elseif helper then
      uses[#uses + 1] = ("%s requires %s"):format(path, module)
    end
  end
end

describe("what is built in", function()
  it("requires nothing private", function()
    local public, seen, uses = found.modules(), {}, {}
    local folders = { "targets", "lua/shadelua/comptime/hooks", "lua/shadelua/pipeline/checks" }
    for _, path in ipairs(names.files(folders, "%.lua$")) do
      add_private_uses(path, public, seen, uses)
    end
    assert.same({}, uses)
  end)

  it("uses only the printer's documented state", function()
    local private = names.matches(names.read("lua/shadelua/printer/init.lua"), "\n%-%-%-@field ([%w_]+)")
    local used = names.in_files({ "targets", "examples" }, "%.lua$", "%f[%w_.]p%.([%w_]+)")
    names.in_files({ "targets", "examples" }, "%.lua$", "%f[%w_.]self%.([%w_]+)", used)
    for name in pairs(used) do
      used[name] = private[name]
    end
    assert.is_true(used.names)
    names.in_files({ "targets", "examples" }, "%.lua$", "namer[.:]([%w_]+)", used)
    assert.same({}, names.without(used, names.documented "printer"))
  end)
end)
