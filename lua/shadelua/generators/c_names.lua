-- Identifiers that mean nothing else to C, to C++ or to their standard headers, whatever the source called a thing.
local lists = require "shadelua.lists"
local names = {}

local RESERVED = {}
for word in ([[
  alignas alignof and and_eq asm auto bitand bitor bool break case catch char class co_await co_return co_yield compl
  concept const const_cast consteval constexpr constinit continue decltype default defined delete do double
  dynamic_cast else enum explicit export extern false float for friend goto if inline int long mutable namespace new
  noexcept not not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires restrict
  return short signed sizeof static static_assert static_cast struct switch template this thread_local throw true try
  typedef typeid typename typeof typeof_unqual union unsigned using virtual void volatile while xor xor_eq

  assert complex errno imaginary math_errhandling noreturn offsetof stderr stdin stdout L_tmpnam P_tmpdir
  i386 linux mips sparc sun unix
  BUFSIZ BYTE_ORDER BIG_ENDIAN LITTLE_ENDIAN CHAR_BIT CLOCKS_PER_SEC DEBUG DECIMAL_DIG EOF FALSE I INFINITY MAXFLOAT NAN
  NDEBUG NULL TIME_UTC TRUE WEOF WIN32
  E2BIG EACCES EAGAIN EBADF EBUSY ECHILD EDOM EEXIST EFAULT EFBIG EILSEQ EINTR EINVAL EIO EISDIR ELOOP EMFILE ENODEV
  ENOENT ENOMEM ENOSPC ENOSYS ENOTDIR EPERM EPIPE ERANGE EROFS ESPIPE ESRCH ETIME EXDEV
  SIGABRT SIGALRM SIGBUS SIGFPE SIGHUP SIGILL SIGINT SIGKILL SIGPIPE SIGQUIT SIGSEGV SIGSTOP SIGTERM SIGTRAP
]]):gmatch("%S+") do
  RESERVED[word] = true
end

-- The families of macros and types in the standard headers, and the header's own macros.
local PATTERNS = {
  "^U?INT[A-Z0-9_]*_MAX$", "^U?INT[A-Z0-9_]*_MIN$", "^U?INT[A-Z0-9_]*_WIDTH$", "^U?INT[A-Z0-9]*_C$",
  "^PRI[diouxX][A-Z0-9]+$", "^SCN[diouxX][A-Z0-9]+$", "^u?int[a-z0-9_]*_t$", "^char[0-9]+_t$", "^SHADELUA_",
}
for prefix in ("FLT DBL LDBL M FP FE HUGE MATH SEEK EXIT SIG LC ATOMIC"):gmatch("%S+") do
  PATTERNS[#PATTERNS + 1] = "^" .. prefix .. "_[A-Z0-9_]+$"
end
for type in ([[
  CHAR SCHAR UCHAR WCHAR WINT SHRT USHRT LONG ULONG LLONG ULLONG SIZE SSIZE PTRDIFF RAND PATH NAME FILENAME FOPEN TMP
  MB_CUR MB_LEN
]]):gmatch("%S+") do
  RESERVED[type .. "_MIN"], RESERVED[type .. "_MAX"], RESERVED[type .. "_WIDTH"] = true, true, true
end
for type in ("size ssize ptrdiff wchar wint max_align nullptr float double time clock div off mode"):gmatch("%S+") do
  RESERVED[type .. "_t"] = true
end

---@param name string
---@return boolean
local function is_reserved(name)
  return RESERVED[name] or lists.any_matches(PATTERNS, name)
end

---A byte past ASCII is kept as its digits, so that names in another script stay apart.
---@param text string
---@return string
local function word(text)
  local ascii = text:gsub("[\128-\255]", function(byte)
    return ("%02x"):format(byte:byte())
  end)
  return (ascii:gsub("[^A-Za-z0-9]+", "_"):gsub("^_", ""):gsub("_$", ""))
end

---`string.upper` follows the locale.
---@param text string
---@return string
local function upper(text)
  return (text:gsub("[a-z]", function(letter)
    return string.char(letter:byte() - 32)
  end))
end

---The names of one header.
---@class shadelua.CNames
---@field prefix string
---@field taken table<string, true> typedefs and macros
local Names = {}
Names.__index = Names

---@param title string
---@return shadelua.CNames
function names.new(title)
  local prefix = word(title)
  prefix = prefix:find("^[A-Za-z]") and prefix or word("shader_" .. prefix)
  return setmetatable({ prefix = prefix, taken = {} }, Names)
end

---A name that is taken gains a number before its last part, with which it must still end.
---@param self shadelua.CNames
---@param head string
---@param last string
---@return string
local function claim(self, head, last)
  local name, count = head .. "_" .. last, 1
  while self.taken[name] or is_reserved(name) do
    count = count + 1
    -- A number does not take a name out of a family that goes by its start.
    name = ("%s%s_%d_%s"):format(is_reserved(("%s_%d_%s"):format(head, count, last)) and "X" or "", head, count, last)
  end
  self.taken[name] = true
  return name
end

---@param item shadelua.model.Item
---@return string
function Names:type(item)
  local last = item.name:find("^[A-Za-z0-9_]+$") and item.name or word(item.name)
  return claim(self, word(self.prefix .. "_" .. (item.scope or "")), last)
end

---@param item shadelua.model.Item
---@param middle? string
---@param last string
---@return string
function Names:macro(item, middle, last)
  local head = word(table.concat({ self.prefix, item.scope or "", item.name, middle or "" }, "_"))
  head = is_reserved(upper(head) .. "_X") and "SHADER_" .. head or head
  return claim(self, upper(head), upper(word(last)))
end

---The names of a record's fields, to be asked for once every typedef and macro has its own. None starts with `_`.
---@param fields shadelua.Field[]
---@return table<shadelua.Field, string>
function Names:fields(fields)
  local given, is_used = {}, {}
  local function is_free(name)
    return not (is_used[name] or self.taken[name] or is_reserved(name))
  end
  -- Those that can keep their names go first, so that no other takes one.
  for _, field in ipairs(fields) do
    if field.name:find("^[A-Za-z][A-Za-z0-9_]*$") and not field.name:find("__") and is_free(field.name) then
      given[field], is_used[field.name] = field.name, true
    end
  end
  for _, field in ipairs(fields) do
    local stem = word(field.name)
    stem = stem:find("^[A-Za-z]") and not is_reserved(stem .. "_") and stem or word("field_" .. stem)
    local name, count = stem .. "_", 1
    while not (given[field] or is_free(name)) do
      count = count + 1
      name = ("%s_%d"):format(stem, count)
    end
    given[field] = given[field] or name
    is_used[given[field]] = true
  end
  return given
end

---Text that cannot end a comment, open one, join two lines or form a trigraph.
---@param text string
---@return string
function names.comment(text)
  return ("/* %s */"):format((text:gsub("[^ A-Za-z0-9_.,:;()%[%]+-]", "_")))
end

return names
