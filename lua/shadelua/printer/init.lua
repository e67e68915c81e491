-- The shared printer of C-like languages. A dialect is this class with some of its data and methods replaced.
local Namer = require "shadelua.printer.namer"
local Program = require "shadelua.program"
local arguments = require "shadelua.arguments"
local capabilities = require "shadelua.printer.capabilities"
local lists = require "shadelua.lists"
local spelling = require "shadelua.printer.spelling"

local printer = {
  helper = spelling.helper,
  lanewise = spelling.lanewise,
  choose_slot = require("shadelua.printer.slots").choose,
  -- What every dialect needs. A target's `passes` adds what its language does.
  passes = { "specialize-parameters", "inline-values", "simplify-steps" },
}

---@class shadelua.Printer
---The dialect's data:
---@field reserved string the words that no name may be, between spaces
---@field reserved_prefixes string[]
---@field scalars table<string, string> the type of each Shade scalar
---@field suffixes table<string, string> of each scalar's literals
---@field takes_scalar table<string, boolean> the operators that allow a scalar beside a vector
---@field operations table<string, shadelua.printer.Spelling>
---@field indent string
---@field passes? string[] to run instead of `printer.passes`
---@field needed_passes string[] to run even if the target's `passes` leaves them out
---@field spellers table<string, shadelua.printer.Speller>
---@field reserved_words? table<string, true>
---One file's state:
---@field program shadelua.Program
---@field target shadelua.Target
---@field module shadelua.ir.Module
---@field has_body table<shadelua.ir.Function, true>
---@field layout shadelua.Interface to which the dialect adds what a host must know
---@field globals shadelua.ir.Global[] those that the file declares
---@field users table<shadelua.ir.Global, shadelua.ir.Entry> the first entry point that has each
---@field aliases table<shadelua.ir.Global, shadelua.ir.Global> those that go by another's declaration
---@field names table<table, string> the code that stands for each named node, global, function, record and field
---@field namer shadelua.printer.Namer
---@field current shadelua.ir.Function being printed
---@field entry? shadelua.ir.Entry being printed
---@field site { id?: integer, line?: integer } the statement, function or global being printed
---@field returns? string
---@field temporaries integer
---@field printed string[] the code of each function so far
---@field lines string[] of the function being printed
---@field margin string
---@field marks_lines boolean
---@field file? string
---@field line_offset integer added to the count of `lines`, the source line that a compiler takes the next to be
---@field marked_line? integer
---@field opened integer|false the heading, in `lines`, of a block that has no block in it yet
---@field opened_line? integer its line in the source
---@field opened_offset integer
---@field declarations string[]
---@field directives table<integer|string, string|true>
---@field spelled_types table<shadelua.ir.Type, string>
---@field type_names table<string, true>
---@field made table<any, string>
---@field refused table<string, true>
---@field enabled table<string, true>
---@field features table<string, true>
local Printer = {
  reserved = "",
  reserved_prefixes = {},
  needed_passes = {},
  scalars = { bool = "bool", i32 = "int", u32 = "uint", f32 = "float" },
  suffixes = { u32 = "u" },
  takes_scalar = { ["+"] = true, ["-"] = true, ["*"] = true, ["/"] = true },
  operations = require "shadelua.printer.operations",
  indent = "    ",
}

for _, part in ipairs { "output", "types", "literals", "expressions", "statements", "functions", "needs", "file" } do
  for name, member in pairs(require("shadelua.printer." .. part)) do
    Printer[name] = member
  end
end

printer.base = Printer

---@param name string
---@return boolean
function Printer:is_reserved(name)
  local dialect = getmetatable(self)
  dialect.reserved_words = dialect.reserved_words or lists.set_of(dialect.reserved)
  return dialect.reserved_words[name] == true
end

local MERGED = { scalars = true, suffixes = true, takes_scalar = true, operations = true, statements = true }

local function merged(base, changes)
  local result = {}
  for _, source in ipairs { base, changes or {} } do
    for key, value in pairs(source) do
      result[key] = value
    end
  end
  return result
end

---@param dialect shadelua.Printer
---@param op string
---@return shadelua.printer.Speller
local function speller_for(dialect, op)
  local speller, capability = spelling.compile(dialect.operations[op]), capabilities.of_operation[op]
  if not capability then
    return speller
  end
  return function(p, node)
    if p:need(capability, ("`%s`"):format(op), node) then
      return speller(p, node)
    end
    return "unsupported"
  end
end

---Makes a dialect. Its methods may be given here, or be defined on the result.
---@param definition table `scalars`, `suffixes`, `takes_scalar`, `operations` and `statements` add to the base's
---@param base? shadelua.Printer another dialect
---@return any dialect
function printer.dialect(definition, base)
  base = base or Printer
  local dialect = merged(base, definition)
  for key in pairs(MERGED) do
    dialect[key] = merged(base[key], definition[key])
  end
  dialect.__index, dialect.reserved_words = dialect, nil
  dialect.spellers = setmetatable({}, {
    __index = function(spellers, op)
      spellers[op] = speller_for(dialect, op)
      return spellers[op]
    end,
  })
  return dialect
end

local TABLES = {
  "globals", "users", "aliases", "printed", "lines", "declarations", "directives", "spelled_types", "type_names",
  "made", "refused", "enabled", "features",
}

local WEAK_KEYS = { __mode = "k" }

---@type table<shadelua.Program, table<string, true>>
local features_of = setmetatable({}, WEAK_KEYS)

---Prints a program. A target's `compile` returns this.
---@param program shadelua.Program
---@param dialect shadelua.Printer
---@return string
function printer.print(program, dialect)
  local passes, needed = dialect.passes or printer.passes, dialect.needed_passes
  program:lower(table.move(needed, 1, #needed, #passes + 1, { table.unpack(passes) }))
  local module, has_body = Program.unwrap(program):lazy_tables()
  ---@type shadelua.Printer
  local self = setmetatable({
    program = program,
    target = program.target,
    module = module,
    has_body = has_body,
    names = setmetatable({}, WEAK_KEYS),
    layout = program:interface(),
    marks_lines = dialect.line_directive and not program.options.strip,
    margin = "",
    line_offset = 0,
    temporaries = 0,
    site = {},
  }, dialect)
  -- A method is found faster in the table itself.
  for key, member in pairs(dialect) do
    self[key] = member
  end
  for _, key in ipairs(TABLES) do
    self[key] = {}
  end
  self.namer = Namer.new(function(name)
    return self:is_reserved(name)
  end, self.reserved_prefixes)
  features_of[program] = self.features
  return self:print()
end

---Serves as the `compile` of a target that has a `dialect`.
---@param target { dialect: shadelua.Printer }
---@param program shadelua.Program
---@return string
function printer.compile(target, program)
  return printer.print(program, target.dialect)
end

---The device features that a printed program needs. It serves as a target's `features`.
---@param _ shadelua.Target
---@param program shadelua.Program
---@return string[]
function printer.features(_, program)
  local list = {}
  for feature in pairs(features_of[program] or {}) do
    list[#list + 1] = feature
  end
  table.sort(list, arguments.precedes)
  return list
end

return printer
