local lfs = require "lfs"
local shaders = require "tests.support.shaders"
local spirv = require "shadelua.spirv"
local support = require "tests.support"
local targets = require "shadelua.targets"

describe("the built-in SPIR-V targets", function()
  for name, version in pairs {
    ["vulkan1.0"] = 0, ["vulkan1.1"] = 3, ["vulkan1.2"] = 5, ["vulkan1.3"] = 6, ["vulkan1.4"] = 6,
    vulkan = 6, opengl = 0,
  } do
    it(("%s emits SPIR-V 1.%d"):format(name, version), function()
      local code = support.compile(shaders.COMPUTE, { target = name }).code
      assert.equal(0x10000 | version << 8, (string.unpack("I4", code, 5)))
      support.validate(code, name)
    end)
  end

  -- The registry says what enables each name: a version, a member of a version's features, or an extension.
  local function first_versions(registry, element)
    local versions = {}
    for name, body in registry:gmatch(("<%s name=\"([^\"]+)\">(.-)</%s>"):format(element, element)) do
      for minor in body:gmatch("VERSION_1_(%d)") do
        versions[name] = math.min(versions[name] or math.huge, tonumber(minor))
      end
      -- These features are Vulkan 1.1's, though the structure that lists them came with 1.2.
      if body:find("Vulkan11Features") then versions[name] = 1 end
    end
    versions.SPV_KHR_subgroup_uniform_control_flow = nil -- older registries list it under 1.3 by mistake
    return versions
  end

  it("allow just what the Vulkan registry puts in each core version", function()
    local path = (os.getenv("VULKAN_SDK") or "/usr") .. "/share/vulkan/registry/vk.xml"
    local registry = support.read(support.need(lfs.attributes(path) and path, "the Vulkan registry"))
    local newest = registry:find("VK_VERSION_1_4", 1, true) and 4 or 3
    for _, element in ipairs { "spirvcapability", "spirvextension" } do
      local versions = first_versions(registry, element)
      for name in registry:gmatch(("<%s name=\"([^\"]+)\">"):format(element)) do
        for minor = 0, newest do
          local is_core = (versions[name] or math.huge) <= minor and spirv.known(element:sub(6), { name })[1] ~= nil
          assert.equal(is_core, targets.allows(targets.find("vulkan1." .. minor), name), name .. " in 1." .. minor)
        end
      end
    end
  end)

  it("give the same bytes in another process, folder and locale", function()
    local function bytes(locale)
      local folder = support.folder { ["fill.shade"] = support.read(support.root .. "/tests/api/sample.shade") }
      local arguments = { "compile", "fill.shade", "-g", "--layout", "a.json" }
      local run = folder:shadelua(arguments, { env = { LC_ALL = locale } })
      assert.equal("", run.stderr)
      return folder:read "fill.spv" .. folder:read "a.json"
    end
    assert.equal(bytes "C", bytes "C.UTF-8")
  end)
end)
