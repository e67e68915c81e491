-- Makes small random changes to Shade or IR text. Most keep its form, so that they get past the parser and reach the
-- checker, the verifier, the passes and the writer. One seed always gives the same change.
local mutate = {}

local function words(text)
  local list = {}
  for word in text:gmatch("%S+") do
    list[#list + 1] = word
  end
  return list
end

-- Words that can stand for each other.
local FAMILIES = {
  words "0 1 2 3 4 5 8 16 31 32 33 64 255 256 1024 1025 4095 4096 65536 2147483647 2147483648 4294967295 4294967296",
  words "0.0 1.0 0.5 65505.0 1e-46 3.5e38 1e308",
  words "bool i32 u32 i64 u64 f16 f32 f64",
  words "boolx2 i32x2 u32x2 i64x2 f16x2 f32x2 f64x2 f32x2x2",
  words "boolx3 i32x3 u32x3 u64x3 f16x3 f32x3 f64x3 f32x3x3",
  words "boolx4 i32x4 u32x4 i64x4 f16x4 f32x4 f64x4 f32x4x4 f64x4x2 f16x2x3",
  words "true false",
  words "val var",
  words "vertex fragment compute",
  words "break continue return discard yield repeat unreachable",
  words "private input output uniform storage sampler push spec shared instance",
  words "readonly writeonly coherent const varying counted declared numbered export test",
  words "natural packed std140 std430",
  words "flat linear perspective centroid sample center",
  words "1d 2d 3d cube rect buffer",
  words "depth arrayed multisampled shadow",
  words "Sampler ShadowSampler Sampler2D SamplerCube Sampler2DMS ShadowSampler2D Texture2D Texture3D DepthTexture2D",
  words "rgba8 r32f r32ui rgba16i rg8_snorm",
  words "position point_size clip_distance frag_coord frag_depth front_facing helper_invocation",
  words "vertex_index instance_index view_index sample_index local_invocation_index subgroup_size",
  words "add subtract multiply divide remainder and or xor min max pow mod step dot cross reflect less equal",
  words "abs sign negate not floor sqrt sin length normalize ddx count_ones all transpose inverse subgroup_add",
  words "convert bitcast copy splat construct",
  words "sample sample_bias sample_level sample_compare gather fetch texture_size",
  words "+ - * / % & | ^ << >> < >= == != && ||",
  words "= += *= /= %= <<= |=",
}

local family_of = {}
for _, family in ipairs(FAMILIES) do
  for _, word in ipairs(family) do
    family_of[word] = family_of[word] or family
  end
end

local TOKEN_PATTERNS = {
  "^%d+%.%d[%w_]*",
  "^[%%@$&:][%w_][%w_#]*",
  "^[%w_]+",
  "^[-+*/%%&|^<>=!]+",
  "^.",
}

-- Each token's text, and the blanks and comments before it.
local function split(text, comment)
  local tokens, at = {}, 1
  while true do
    local start = at
    repeat
      local after = text:match("^%s+()", at) or text:match(comment, at)
      at = after or at
    until not after
    if at > #text then return tokens end
    local token
    for _, pattern in ipairs(TOKEN_PATTERNS) do
      token = token or text:match(pattern, at)
    end
    tokens[#tokens + 1] = { text = token, before = text:sub(start, at - 1) }
    at = at + #token
  end
end

local function pick(list)
  return list[math.random(#list)]
end

local function kind_of(text)
  return family_of[text] or text:match("^([%%@$&:])[%w_]") or text:find("^[%a_]") and "name" or text
end

-- The place of a token that `is_wanted`, near `centre` if that is given; or of any token if there are few.
local function find(tokens, is_wanted, centre)
  local at
  for _ = 1, 50 do
    at = centre and math.random(math.max(1, centre - 80), math.min(#tokens, centre + 40)) or math.random(#tokens)
    if is_wanted(tokens[at], at) then break end
  end
  return at
end

local function family_like(token)
  return family_of[token.text] or token.text:find("^%d+$") and FAMILIES[1] or token.text:find("^%d+%.") and FAMILIES[2]
end

local function is_word(token)
  return token.text:find("[%w_]")
end

local function starts_line(token)
  return token.before:find("\n")
end

local function is_opener(token)
  return token.text:find("^[([{]$")
end

local function depth_change(token)
  return is_opener(token) and 1 or token.text:find("^[)%]}]$") and -1 or 0
end

-- The last token of the bracket that opens at `first`; or of the line that starts there, with its brackets closed.
local function extent(tokens, first, is_line)
  local depth = 0
  for at = first, #tokens do
    depth = depth + depth_change(tokens[at])
    if depth < 0 then return math.max(first, at - 1) end
    if depth == 0 and (not is_line or at == #tokens or starts_line(tokens[at + 1])) then return at end
  end
  return #tokens
end

-- Puts `new` in the place of the tokens from `first` to `last`.
local function splice(tokens, first, last, new)
  local rest = table.move(tokens, last + 1, #tokens, 1, {})
  for at = #tokens, first, -1 do
    tokens[at] = nil
  end
  table.move(new, 1, #new, first, tokens)
  table.move(rest, 1, #rest, #tokens + 1, tokens)
end

local function respell(tokens, at, text)
  tokens[at] = { text = text, before = tokens[at].before }
end

local function copy_of(tokens, first, is_line)
  return table.move(tokens, first, extent(tokens, first, is_line), 1, {})
end

local changes = {}

function changes.relative(tokens)
  local at = find(tokens, family_like)
  respell(tokens, at, pick(family_like(tokens[at]) or pick(FAMILIES)))
end

function changes.relative_everywhere(tokens)
  local old = tokens[find(tokens, family_like)]
  local new = pick(family_like(old) or pick(FAMILIES))
  for at, token in ipairs(tokens) do
    if token.text == old.text then respell(tokens, at, new) end
  end
end

function changes.scalar_everywhere(tokens)
  local old, new = pick { "f32", "i32", "u32" }, pick(family_of.f32)
  for at, token in ipairs(tokens) do
    if token.text:sub(1, 3) == old and not token.text:find("[.]") then respell(tokens, at, new .. token.text:sub(4)) end
  end
end

function changes.neighbour(tokens)
  local at = find(tokens, is_word)
  local other = find(tokens, function(token)
    return token.text ~= tokens[at].text and kind_of(token.text) == kind_of(tokens[at].text)
  end, at)
  respell(tokens, at, tokens[other].text)
end

function changes.drop_line(tokens)
  local first = find(tokens, starts_line)
  splice(tokens, first, extent(tokens, first, true), {})
end

function changes.move_line(tokens)
  local first = find(tokens, starts_line)
  local line = copy_of(tokens, first, true)
  splice(tokens, first, first + #line - 1, {})
  local at = tokens[1] and find(tokens, starts_line, math.min(first, #tokens)) or 1
  splice(tokens, at, at - 1, line)
end

function changes.borrow_line(tokens, donor)
  donor = pick { tokens, donor }
  local at = find(tokens, starts_line)
  splice(tokens, at, at - 1, copy_of(donor, find(donor, starts_line), true))
end

function changes.borrow_bracket(tokens, donor)
  donor = pick { tokens, tokens, donor }
  local at = find(tokens, is_opener)
  local other = find(donor, function(token)
    return token.text == tokens[at].text
  end)
  splice(tokens, at, extent(tokens, at), copy_of(donor, other))
end

function changes.slip(tokens)
  local at = math.random(#tokens)
  local stray = pick { pick(tokens).text, pick(pick(FAMILIES)), string.char(math.random(0, 255)) }
  splice(tokens, at, at - math.random(0, 1), pick { {}, { { text = stray, before = " " } } })
end

local CHANGES = require("shadelua.arguments").sorted_keys(changes)

local COMMENTS = { shade = "^//[^\n]*()", ir = "^;[^\n]*()" }

-- What `mutate.mutant` takes. `language` is "shade" or "ir".
function mutate.split(text, language)
  return split(text, COMMENTS[language])
end

-- A changed text, which may borrow from `donors`. Neither it nor a donor may be empty.
function mutate.mutant(original, donors)
  local tokens = table.move(original, 1, #original, 1, {})
  for _ = 1, pick { 1, 1, 1, 2, 2, 3 } do
    if tokens[1] then changes[pick(CHANGES)](tokens, pick(donors)) end
  end
  local parts = {}
  for at, token in ipairs(tokens) do
    parts[at] = token.before .. token.text
  end
  return table.concat(parts)
end

-- Returns a function from a seed to a changed text, and the index of the one in `texts` that it came from.
function mutate.mutator(texts, language)
  local originals = {}
  for index, text in ipairs(texts) do
    originals[index] = mutate.split(text, language)
  end
  return function(seed)
    math.randomseed(seed)
    local index = math.random(#originals)
    return mutate.mutant(originals[index], originals), index
  end
end

return mutate
