-- Turns the entries of a dialect's `operations` into functions. docs/printer.md lists the forms that they take.
local spelling = {}

---@alias shadelua.printer.Speller fun(p: shadelua.Printer, node: shadelua.ir.Node): string, string?
---@alias shadelua.printer.Spelling string|false|shadelua.printer.Speller|table<string, any>

local LANES = { U = "u32", I = "i32", F = "f32", B = "bool" }

---What a `$` and a capital letter stand for.
---@param p shadelua.Printer
---@param node shadelua.ir.Node
---@param letter string
---@return string
local function type_for(p, node, letter)
  if letter == "T" or letter == "A" then
    return p:type(letter == "T" and node.type or node[1].type)
  elseif letter == "S" then
    return p:type(p:lanes(node.type.scalar, 1))
  end
  return p:type(p:lanes(assert(LANES[letter], "a template has an unknown `$` letter"), node.type.lanes))
end

---@param template string
---@return shadelua.printer.Speller
local function from_template(template)
  local pieces, position = {}, 1
  for start, mark, after in template:gmatch("()%$([1-9A-Z])()") do
    local is_item = template:sub(1, start - 1):find("[(,[] ?$") and template:find("^[),%]]", after)
    pieces[#pieces + 1] = template:sub(position, start - 1)
    pieces[#pieces + 1] = { operand = tonumber(mark), letter = mark, method = is_item and "item" or "primary" }
    position = after
  end
  pieces[#pieces + 1] = template:sub(position)
  local operator = template:gsub("%b()", ""):find("[ !~-]") and "?" or template:find("^%b()[%w$]") and "unary" or nil
  return function(p, node)
    local texts = {}
    for index = 1, #pieces do
      local piece = pieces[index]
      if index % 2 == 1 then
        texts[index] = piece
      else
        texts[index] = piece.operand and p[piece.method](p, node[piece.operand]) or type_for(p, node, piece.letter)
      end
    end
    return table.concat(texts), operator
  end
end

---@param symbol string
---@return shadelua.printer.Speller
local function from_symbol(symbol)
  return function(p, node)
    local right = node[2]
    if right then
      return p:infix(node[1], symbol, right)
    end
    return p:prefix(symbol, node[1])
  end
end

---@param choices table<string, any>
---@param node shadelua.ir.Node
---@return any
local function choose(choices, node)
  local type = (node[1] or node).type
  local choice = choices[type.scalar]
  if choice == nil then
    choice = choices[type.class]
  end
  if choice == nil then
    choice = choices[type.kind]
  end
  if choice == nil then
    return choices.default
  end
  return choice
end

---@type shadelua.printer.Speller
local function refuse(p, node)
  return p:unsupported_operation(node)
end

---@param entry shadelua.printer.Spelling?
---@return shadelua.printer.Speller
function spelling.compile(entry)
  if not entry then
    return refuse
  elseif type(entry) == "function" then
    return entry
  elseif type(entry) == "table" then
    local spellers = {}
    for key, choice in pairs(entry) do
      spellers[key] = spelling.compile(choice)
    end
    return function(p, node)
      return (choose(spellers, node) or refuse)(p, node)
    end
  elseif entry:find("[$(]") then
    return from_template(entry)
  elseif not entry:find("[A-Za-z]") then
    return from_symbol(entry)
  end
  return function(p, node)
    return p:apply(entry, node)
  end
end

---What an entry comes to for one node, after its choices by type.
---@param entry shadelua.printer.Spelling?
---@param node shadelua.ir.Node
---@return shadelua.printer.Spelling?
function spelling.resolve(entry, node)
  while type(entry) == "table" do
    entry = choose(entry, node)
  end
  return entry
end

---@param p shadelua.Printer
---@param node shadelua.ir.Node
---@param body fun(): string
---@return string
local function call_helper(p, node, body)
  local types, words = {}, { node.op, (node[1] or node).type.name }
  for index, operand in ipairs(node) do
    types[index] = operand.type
  end
  if node.op == "bitcast" or node.op == "convert" then
    words[3] = node.type.name
  end
  return p:apply(p:helper(table.concat(words, "_"), node.type, types, body), node)
end

---Spells an operation as a call of a function, which is declared once for each type.
---@param template string an expression, or lines that `return`; `$1` is the first parameter
---@return shadelua.printer.Speller
function spelling.helper(template)
  return function(p, node)
    return call_helper(p, node, function()
      return (template:gsub("%$([1-9A-Z])", function(mark)
        return tonumber(mark) and p.helper_parameters[tonumber(mark)] or type_for(p, node, mark)
      end))
    end)
  end
end

---Spells an operation on vectors as a call of a function that does it to each lane, as the dialect does to scalars.
---@type shadelua.printer.Speller
function spelling.lanewise(p, node)
  return call_helper(p, node, function()
    local lanes = {}
    for lane = 1, node.type.lanes do
      local scalar = { op = node.op, type = node.type.element, id = node.id }
      for index, operand in ipairs(node) do
        local whole = p:verbatim(p.helper_parameters[index], operand.type)
        local is_vector = operand.type.kind == "vector"
        scalar[index] = is_vector and { op = "extract", type = operand.type.element, index = lane - 1, whole } or whole
      end
      lanes[lane] = p:item(scalar)
    end
    return (p:construct(node.type, lanes))
  end)
end

return spelling
