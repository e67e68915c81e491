local driver = require "tests.support.driver"
local gpu = require "shadelua.gpu"
local helpers = require "tests.gpu.helpers"
local support = require "tests.support"

local lacks, refuses = helpers.lacks, helpers.refuses

for _, kind in ipairs { "vulkan", "opengl", "cpu" } do
  describe("a pass on " .. kind .. " stays usable after", function()
    local function after(name, misuse)
      it(name, function()
        local device = driver.device(kind)
        local pass, bodies, module = helpers.begin_drift(device)
        misuse(pass, bodies, module, device)
        helpers.finish_drift(pass, bodies)
      end)
    end

    after("a slot that the pipeline lacks", function(pass, bodies, module, device)
      local brake = device:compute_pipeline(module, "brake")
      refuses(function() pass:bind("boddies", bodies) end, "'drift'", "'boddies'", "'bodies', 'tick'")
      refuses(function() pass:uniforms("tock", {}) end, "'tock'")
      refuses(function() pass:bind(brake:slot("bodies"), bodies) end, "'bodies' of another pipeline")
      refuses(function() pass:bind(nil, bodies) end, "slot nil")
      refuses(function() brake:slot("tick") end, "'brake'", "'tick'")
    end)

    after("a buffer of another record", function(pass, _, module, device)
      local namesake = helpers.parse("rec Body { vel: f32x2; pos: f32x2; }"):type("Body")
      refuses(function() pass:bind("bodies", device:buffer(module:type("Colour"), 1)) end, "'bodies'", "Body", "Colour")
      refuses(function() pass:bind("bodies", device:buffer(namesake, 1)) end, "'bodies'", "another layout")
      refuses(function() pass:bind("tick", device:buffer(module:type("Body"), 1)) end, "'tick'", "Tick", "Body")
      refuses(function() pass:bind("bodies", { 1, 2 }) end, "'bodies'", "must be a buffer")
      refuses(function() pass:bind("bodies") end, "'bodies'", "not nil")
    end)

    after("a buffer of another size", function(pass, _, _, device)
      refuses(function() pass:bind("bodies", device:buffer(24)) end, "'bodies'", "16 bytes", "24 bytes")
      refuses(function() pass:bind("tick", device:buffer(4)) end, "'tick'", "8 bytes")
    end)

    after("a bad offset", function(pass, bodies, module, device)
      refuses(function() pass:bind("bodies", bodies, 16) end, "offset", "'bodies'")
      refuses(function() pass:bind("bodies", bodies, -16) end, "offset", "'bodies'")
      refuses(function() pass:bind("bodies", device:buffer(module:type("Body"), 2), 8) end, "inside a test.Body")
      refuses(function() pass:bind("bodies", device:buffer(17), 1) end, "'bodies'", "multiple of")
    end)

    after("a uniform value of another record or size", function(pass, bodies)
      refuses(function() pass:uniforms("tick", { pos = { 1, 2 } }) end, "'tick'", "pos")
      refuses(function() pass:uniforms("tick", { dt = "soon" }) end, "'tick'", "dt")
      refuses(function() pass:uniforms("tick", ("x"):rep(12)) end, "'tick'", "8 bytes", "12")
      refuses(function() pass:uniforms("tick", bodies) end, "'tick'", "not a buffer")
      refuses(function() pass:uniforms("bodies", {}) end, "'bodies'", "`bind`")
    end)

    after("a dispatch with a slot or uniform never set", function(pass, bodies)
      refuses(function() pass:dispatch(1) end, "slot 'bodies'", "never set")
      pass:bind("bodies", bodies)
      refuses(function() pass:dispatch_for(1) end, "uniform 'tick'", "never set")
    end)

    after("a dispatch with what suited only the pipeline before", function(pass, bodies, module, device)
      pass:bind("bodies", bodies)
      pass:pipeline(device:compute_pipeline(helpers.parse "compute(1) fun run(bodies: []u32) { bodies[0] = 1; }"))
      refuses(function() pass:dispatch(1) end, "'bodies'", "u32", "Body")
      pass:pipeline(device:compute_pipeline(module, "drift"))
    end)

    after("a count that is out of range", function(pass, _, _, device)
      refuses(function() pass:dispatch(-1) end, "along x", "not -1")
      refuses(function() pass:dispatch(1, 1.5) end, "along y", "not 1.5")
      refuses(function() pass:dispatch(1, 1, device.limits.groups[3] + 1) end, "along z")
      refuses(function() pass:dispatch_for(math.maxinteger) end, "along x")
      refuses(function() pass:dispatch() end, "along x", "not nil")
    end)

    after("something that is not a pipeline, or a method called with a dot", function(pass, bodies)
      refuses(function() pass:pipeline(bodies) end, "compute pipeline", "not a buffer")
      refuses(function() pass.bind("bodies", bodies) end, "':'")
      refuses(function() bodies.read() end, "':'")
    end)
  end)

  describe("a pipeline on " .. kind .. " refuses", function()
    local function make(source, ...) return driver.device(kind):compute_pipeline(helpers.parse(source), ...) end

    it("an entry that is missing, ambiguous or of another stage", function()
      support.assert_contains(tostring(select(2, pcall(make, helpers.DRIFT))), "`drift`, `brake`")
      support.assert_contains(select(2, pcall(make, "fragment fun paint() {}", "paint")).message, "a fragment stage")
      refuses(function() driver.device(kind):compute_pipeline("drift.shade", "drift") end, "a module")
      support.assert_contains(select(2, pcall(make, helpers.DRIFT, "drfit")).message, "drfit")
    end)

    it("a module that fails its checks", function()
      local _, failure = pcall(make, [[
        rec Cell { n: u32; }
        #[storage(0, 0)] var left: Cell;
        #[storage(0, 0)] var right: Cell;
        #[stage("compute")] fun run() { left.n = right.n; }]])
      assert.equal("binding-conflict", failure.diagnostics[1].check)
    end)

    it("an unknown option or constant, and a constant of the wrong type", function()
      local source = "#[spec(0)] val N: u32 = 1; compute(1) fun run(res: []u32) { res[0] = N; }"
      refuses(function() make(source, "run", { optimise = true }) end, "'optimise'", "'optimize'")
      refuses(function() make(source, "run", { constants = { M = 1 } }) end, "'M'", "'N'")
      refuses(function() make(source, "run", { constants = { N = 0.5 } }) end, "constant 'N'")
    end)

    it("a feature that the device lacks", function()
      local device <close> = driver.open(kind)
      if kind == "cpu" then
        assert.equal("rendering", lacks(function() device:render {} end, "cpu", "compute stages only").feature)
        return lacks(function() device:render_pipeline() end, "cpu", "render pipelines")
      end
      device.features.float64 = false
      local module = helpers.parse "compute(1) fun run(res: []f64) { res[0] *= 2; }"
      assert.equal("float64", lacks(function() device:compute_pipeline(module) end, "'run'", "'float64'").feature)
    end)

    it("what passes the device's limits", function()
      lacks(function() make "compute(1024, 1024) fun run() {}" end, "workgroup_invocations", "'run'")
      local big = [[
        rec Big { rows: [100000]f32x4; }
        compute(1) fun run(big: uniform Big, res: []f32x4) { res[0] = big.rows[1]; }]]
      if kind == "cpu" then return make(big) end
      assert.equal("limits", refuses(function() make(big) end, "`big`", "uniform_bytes").diagnostics[1].check)
      lacks(function() make(big, "run", { warn = { "limits" } }) end, "'big'", "uniform_bytes")
    end)

    it("a target that the device does not run", function()
      local other = kind == "vulkan" and "opengl" or "vulkan1.0"
      lacks(function() make(helpers.DRIFT, "drift", { target = other }) end, other, kind)
      lacks(function() driver.open(kind, "wgsl") end, "'wgsl'")
    end)
  end)
end

describe("an error", function()
  it("says where the script made the call", function()
    local line = debug.getinfo(1, "l").currentline + 1
    local failure = refuses(function() gpu.open("metal") end, "'metal'", "'vulkan', 'opengl'")
    support.assert_contains(tostring(failure), "misuse_spec.lua:" .. line)
  end)

  it("says what to install when there is no driver", function()
    driver.device()
    local folder = support.folder { ["open.lua"] = 'require("shadelua.gpu").open(arg[1])' }
    local none = folder:file("none.json")
    local env = { VK_DRIVER_FILES = none, VK_ICD_FILENAMES = none, __EGL_VENDOR_LIBRARY_FILENAMES = none }
    for kind, package in pairs { vulkan = "mesa-vulkan-drivers", opengl = "libegl-mesa0" } do
      local run = folder:shadelua({ "run", "open.lua", kind }, { env = env })
      assert.equal(1, run.status)
      support.assert_contains(run.stderr, package)
    end
  end)
end)

describe("validation", function()
  -- The driver's own module has none of the checks that keep scripts from these mistakes.
  local object = require "shadelua.gpu.object"

  for _, kind in ipairs { "vulkan", "opengl" } do
    it("is raised on " .. kind, function()
      local device <close> = driver.open(kind)
      local pipeline = object.inner(device:compute_pipeline(helpers.parse "compute(1) fun run() {}"))
      local command = { operation = "dispatch", pipeline = pipeline.handle, resources = {}, integers = {} }
      command.x, command.y, command.z = 0, 0, device.limits.groups[3] + 1
      local _, failure = pcall(object.drive, pipeline.device, "submit", { commands = { command } })
      assert.equal("internal", failure.kind)
      support.assert_contains(failure.message, "Dispatch")
    end)
  end
end)
