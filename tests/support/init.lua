-- What the specs share: temporary folders, running programs, compiling snippets, and the rule for missing tools.
local host = require "shadelua.host"
local lfs = require "lfs"

local support = {}

-- The project's folder, and the command under test. Both are absolute.
support.root = debug.getinfo(1, "S").source:match("^@(.*)/tests/support/init%.lua$")
support.executable = host.executable

function support.read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read("a")
end

-- `library` is "libasan" by default.
function support.is_sanitized(library)
  return support.read("/proc/self/maps"):find(library or "libasan", 1, true) ~= nil
end

-- Makes the folders above `path` too.
function support.write(path, content)
  for slash in path:gmatch("()/") do
    lfs.mkdir(path:sub(1, slash))
  end
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(content))
end

-- The names in a folder, sorted.
function support.list(path)
  local names = {}
  for name in lfs.dir(path) do
    if name ~= "." and name ~= ".." then names[#names + 1] = name end
  end
  table.sort(names)
  return names
end

-- That many lines. In each, `@` is its number from 0, and `&` the one after it.
function support.repeated(count, line)
  local lines = {}
  for index = 0, count - 1 do
    lines[index + 1] = line:gsub("[@&]", { ["@"] = index, ["&"] = index + 1 })
  end
  return table.concat(lines, "\n") .. "\n"
end

-- One word for the shell.
function support.quote(text)
  return "'" .. tostring(text):gsub("'", [['\'']]) .. "'"
end

local scratch, scratch_count = nil, 0

-- A path that does not exist yet, in a folder that goes when the run ends.
local function scratch_path()
  if not scratch then
    local mktemp <close> = assert(io.popen("mktemp -d"))
    scratch = assert(mktemp:read("l"))
  end
  scratch_count = scratch_count + 1
  return ("%s/%d"):format(scratch, scratch_count)
end

function support.remove_folders()
  if scratch then os.execute("rm -rf " .. support.quote(scratch)) end
  scratch = nil
end

-- busted leaves through `os.exit` after a failure, which still runs finalisers.
setmetatable(support, { __gc = support.remove_folders })

-- Runs a program. `options` may have `cwd`, `stdin` and `env` (where false unsets a variable).
-- Returns `{ status, stdout, stderr }`; a signal gives the status 128 + its number.
function support.execute(command, options)
  options = options or {}
  local base, words = scratch_path(), {}
  if options.cwd then words[1] = ("cd %s &&"):format(support.quote(options.cwd)) end
  for name, value in pairs(options.env or {}) do
    words[#words + 1] = value and ("export %s=%s &&"):format(name, support.quote(value)) or ("unset %s &&"):format(name)
  end
  words[#words + 1] = "exec"
  for _, word in ipairs(command) do
    words[#words + 1] = support.quote(word)
  end
  if options.stdin then support.write(base .. ".in", options.stdin) end
  words[#words + 1] = "<" .. (options.stdin and support.quote(base .. ".in") or "/dev/null")
  words[#words + 1] = "2>" .. support.quote(base .. ".err")

  local process = assert(io.popen(table.concat(words, " ")))
  local stdout = process:read("a")
  local _, how, code = process:close()
  return { status = how == "signal" and 128 + code or code, stdout = stdout, stderr = support.read(base .. ".err") }
end

-- Runs `shadelua` with these arguments, like `execute`.
function support.shadelua(arguments, options)
  return support.execute({ support.executable, table.unpack(arguments) }, options)
end

local Folder = {}
Folder.__index = Folder

-- A new temporary folder that holds `files`, a table from relative path to content. Its own path is `folder.path`.
function support.folder(files)
  local folder = setmetatable({ path = scratch_path() }, Folder)
  assert(lfs.mkdir(folder.path))
  for name, content in pairs(files or {}) do
    folder:write(name, content)
  end
  return folder
end

function Folder:file(name)
  return self.path .. "/" .. name
end

function Folder:write(name, content)
  support.write(self:file(name), content)
  return self:file(name)
end

function Folder:read(name)
  return support.read(self:file(name))
end

function Folder:exists(name)
  return lfs.symlinkattributes(self:file(name)) ~= nil
end

function Folder:list(name)
  return support.list(self:file(name or "."))
end

-- Runs `shadelua` in this folder.
function Folder:shadelua(arguments, options)
  options = options or {}
  return support.shadelua(arguments, { cwd = self.path, env = options.env, stdin = options.stdin })
end

local raise_pending = require("busted.core")().pending

local function is_ci()
  return (os.getenv("CI") or "") ~= ""
end

-- Returns `found` if it is true. Otherwise skips the running test, or fails it when CI is set.
function support.need(found, what)
  if found then return found end
  if is_ci() then error(what .. " is missing, and CI must run every test", 2) end
  raise_pending(what .. " is missing; scripts/setup says how to get it")
end

local function find_program(name, folders)
  for folder in folders:gmatch("[^:]+") do
    if lfs.attributes(folder .. "/" .. name, "mode") == "file" then return folder .. "/" .. name end
  end
end

-- The path of a program on PATH, under the rule of `need`.
function support.tool(name)
  return support.need(find_program(name, os.getenv("PATH") or ""), name)
end

-- Where scripts/setup puts what Debian lacks.
local TOOLS = os.getenv("SHADELUA_TOOLS") or support.root .. "/.tools"

-- The manifest of the current lavapipe, if scripts/setup has installed it.
function support.current_lavapipe()
  local drivers = TOOLS .. "/share/vulkan/icd.d"
  return lfs.attributes(drivers) and drivers .. "/" .. support.list(drivers)[1]
end

local function run_validator(program, path, environment)
  local run = support.execute { program, "--target-env", environment, path }
  if run.status ~= 0 then error(("%s refuses the module for %s:\n%s"):format(program, environment, run.stderr), 0) end
end

-- Fails unless the system's SPIRV-Tools and the current one both accept `code`. `environment` is a built-in target's
-- name or a `--target-env`. Outside CI a test goes on without the current one, and scripts/test says so.
function support.validate(code, environment)
  environment = ({ vulkan = "vulkan1.4", opengl = "opengl4.5" })[environment or "vulkan"] or environment
  local valid, message = require("shadelua.ext.spirv_tools").validate(code, environment)
  if not valid then error(("SPIRV-Tools refuses the module for %s:\n%s"):format(environment, message), 0) end
  local current = find_program("spirv-val", TOOLS .. "/bin")
  if current or is_ci() then
    local path = scratch_path() .. ".spv"
    support.write(path, code)
    run_validator(support.need(current, "a current spirv-val"), path, environment)
  end
end

-- glslangValidator's SPIR-V for a GLSL file, without names.
function support.stripped_by_glslang(path, environment)
  local glslang, output = support.tool("glslangValidator"), scratch_path() .. ".spv"
  local run = support.execute { glslang, "-g0", "--target-env", environment, path, "-o", output }
  if run.status ~= 0 then error(run.stdout, 0) end
  return support.read(output)
end

local PARSE_SETTINGS = { name = true, include = true, options = true }

-- Compiles a snippet. `settings` holds `target`, and what `shade.parse` and `module:compile` take.
function support.compile(source, settings)
  local for_parse, for_compile = { name = "test" }, {}
  for key, value in pairs(settings or {}) do
    (PARSE_SETTINGS[key] and for_parse or for_compile)[key] = value
  end
  local target = for_compile.target or "vulkan"
  for_compile.target = nil
  return require("shadelua").parse(source, for_parse):compile(target, for_compile)
end

function support.disassemble(source, settings)
  return support.compile(source, settings):disassemble()
end

-- The failure that compiling a snippet raises: `kind`, `message`, `diagnostics`. Fails if the snippet compiles.
function support.failure(source, settings)
  local ok, failure = pcall(support.compile, source, settings)
  if ok then error("expected an error, but this compiles:\n" .. source, 2) end
  if type(failure) ~= "table" or failure.kind == "internal" then error(tostring(failure), 0) end
  return failure
end

-- Fails unless `text` holds `part`, taken literally.
function support.assert_contains(text, part)
  if not text:find(part, 1, true) then error(("expected to find %q in:\n%s"):format(part, text), 2) end
end

function support.assert_lacks(text, part)
  if text:find(part, 1, true) then error(("did not expect to find %q in:\n%s"):format(part, text), 2) end
end

return support
