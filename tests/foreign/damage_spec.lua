-- A cut or corrupt module gets a diagnostic. FOREIGN_MUTATIONS asks for a longer search.
local errors = require "shadelua.errors"
local helpers = require "tests.foreign.helpers"
local shade = require "shadelua"
local support = require "tests.support"

local COUNT = tonumber(os.getenv "FOREIGN_MUTATIONS") or 300

local folder = support.folder {}

local SAMPLES = {
  helpers.module("a.frag", helpers.EVERYTHING):compile("vulkan", { debug = true }).code,
  helpers.module("a.geom", [[
    #version 450
    layout(points) in; layout(points, max_vertices = 1) out;
    layout(location = 1) in Data { vec2 uv; } data[];
    void main() { gl_Position = gl_in[0].gl_Position + data[0].uv.x; EmitVertex(); }]]):compile("vulkan1.0").code,
  helpers.module("a.comp", [[
    #version 450
    layout(local_size_x_id = 1) in;
    shared float tile[gl_WorkGroupSize.x * 2];
    void fill(out float x) { x = 1; }
    void main() { fill(tile[0]); }]]):compile("vulkan1.1").code,
}

local REMAPPED = shade.targets.define("damage", { extends = "vulkan1.1", entry_name = "entry", depth = "-1..1" })

-- The failure of compiling, if any. With no validator before them, the reader and the patcher see the damage.
local function attempt(code, is_validated)
  local ok, failure = pcall(function()
    local module = shade.load(folder:write("a.spv", code), { source_clip = "y-up" })
    local options = { validate = is_validated, strip = #code % 8 == 0 }
    local result = module:compile(is_validated and "vulkan" or REMAPPED, options)
    require("shadelua.layout").to_json(result.layout)
  end)
  if not ok and (not errors.is(failure) or failure.kind == "internal") then error(failure, 0) end
  return not ok and tostring(failure) or nil
end

local function with_word(code, index, word)
  return code:sub(1, 4 * index) .. string.pack("<I4", word & 0xFFFFFFFF) .. code:sub(4 * index + 5)
end

local function mutated(code)
  local words, bound = #code // 4, string.unpack("<I4", code, 13)
  for _ = 1, math.random(3) do
    local index = math.random(words - 1)
    local old = string.unpack("<I4", code, 4 * index + 1)
    local choices = {
      math.random(0, bound), math.random(0, bound), old + math.random(-2, 2), old ~ 1 << math.random(0, 31), 0, -1,
      old & ~0xFFFF | math.random(0, 90), math.random(0),
    }
    code = with_word(code, index, choices[math.random(#choices)])
  end
  return code
end

describe("a damaged module", function()
  it("is refused wherever it is cut", function()
    for _, code in ipairs { SAMPLES[2], SAMPLES[3] } do
      for length = 0, #code - 1 do
        if length % 4 == 0 or length % 97 == 0 then
          support.assert_contains(attempt(code:sub(1, length), false) or "", "not valid SPIR-V")
        end
      end
    end
  end)

  it("is refused with what is wrong", function()
    local code = SAMPLES[3]
    for expected, damaged in pairs {
      ["magic number"] = with_word(code, 0, 7),
      ["version is 2.0"] = with_word(code, 1, 0x20000),
      ["out of bounds"] = with_word(code, 3, 2),
      ["too large"] = with_word(code, 3, -1),
      ["byte 20 has a length of 0"] = with_word(code, 5, 17),
      ["`OpCapability` at byte 20 has too few operands"] = with_word(with_word(code, 5, 0x10011), 6, 0x10000),
    } do
      support.assert_contains(attempt(damaged, false) or "", expected)
    end
  end)

  it("ends every command with status 1 and its name", function()
    -- The first is cut. The second reads well, but multiplies by a float where an integer is wanted.
    local multiplies = SAMPLES[3]:gsub("(\52\0\6\0" .. ("."):rep(8) .. ")\132", "%1\133")
    for _, code in ipairs { SAMPLES[3]:sub(1, 200), multiplies } do
      folder:write("bad.spv", code)
      for _, command in ipairs { { "check" }, { "reflect" }, { "compile", "-o", "out" }, { "check", "-t", "msl" } } do
        local run = folder:shadelua { command[1], "bad.spv", table.unpack(command, 2) }
        assert.same({ 1, "bad.spv: error: " }, { run.status, run.stderr:sub(1, 16) })
      end
    end
  end)

  it("never crashes the reader, the patcher or the validator", function()
    math.randomseed(1)
    local refused = 0
    for round = 1, COUNT do
      local code = mutated(SAMPLES[round % #SAMPLES + 1])
      attempt(code, false)
      refused = refused + (attempt(code, true) and 1 or 0)
    end
    assert.is_true(refused > COUNT / 2 and refused < COUNT)
  end)
end)

it("damaged GLSL gets a diagnostic or compiles", function()
  local words = {}
  for word in ([[
    struct Maps { sampler2D colour ; float shine ; } ; uniform Maps maps [ 2 ] ;
    uniform float gains [ ] = float [ ] ( 1 ) ;
    layout ( location = 1 , binding = 2 ) uniform sampler2DShadow depths ; layout ( shared ) uniform B { bool b ; } ;
    precision highp float ; varying vec3 sample ; in Data { vec2 uv ; } data ;
    vec4 paint ( Maps m ) { return texture2D ( m . colour , data . uv ) ; }
    void main ( ) { gl_FragData [ 0 ] = paint ( maps [ 1 ] ) * shadow2D ( depths , sample ) * gains [ 0 ] ; }
  ]]):gmatch "%S+" do
    words[#words + 1] = word
  end
  folder:write("a.vert", "uniform float gains[1]; varying vec3 sample; void main() { sample = vec3(gains[0]); }")
  local function compiles(list)
    local path = folder:write("a.frag", table.concat(list, " "))
    local ok, failure = pcall(function() return shade.load(path):compile "vulkan" end)
    if not ok and (not errors.is(failure) or failure.kind == "internal") then
      error(("%s\nfrom: %s"):format(failure, table.concat(list, " ")), 0)
    end
    return ok
  end
  assert.is_true(compiles(words))
  math.randomseed(1)
  for _ = 1, COUNT // 3 do
    local changed, at = { table.unpack(words) }, math.random(#words)
    local choices = { "", words[math.random(#words)], words[at] .. " " .. words[math.random(#words)] }
    changed[at] = choices[math.random(#choices + 1)]
    compiles { table.unpack(changed, 1, changed[at] and #words or at - 1) }
  end
end)
