local examples = require "tests.docs.examples"
local pages = require "tests.docs.pages"
local support = require "tests.support"

for _, path in ipairs(pages.all()) do
  local blocks, run = examples.open(pages.read(path))
  for index, block in ipairs(blocks) do
    it(("%s:%d does what it says"):format(path, block.line), function()
      run(index)
    end)
  end
end

it("a block that is wrong, or that nothing runs, fails", function()
  for markdown, reason in pairs {
    ["```sh\nshadelua targets\n```\n"] = "neither run nor marked",
    ["```\nwords\n```\n"] = "neither run nor marked",
    ["```lua skip\nprint(1) --> 1\n```\n"] = "neither run nor marked",
    ["```sh fragment\nscripts/absent\n```\n"] = "scripts/absent",
    ["```glsl\n// lonely.frag\n```\n"] = "no other block uses lonely.frag",
    ["```lua\nlocal quiet\n```\n"] = "shows nothing",
    ["```lua\nprint(1) --> 2\n```\n"] = "to be the same",
    ["```console\n$ echo one\n...\ntwo\n```\n"] = "to be equal",
    ["```console\n$ false\n```\n"] = "to be equal",
    ["```console\nshade> 1 + 1\n3 : i32\n```\n"] = "to be equal",
    ["```shade\nval A = 1; // error: `A`\n```\n"] = "nothing was reported",
    ["`never.json`:\n\n```json output\n{}\n```\n"] = "never.json",
  } do
    local ok, failure = pcall(select(2, examples.open(markdown)), 1)
    assert.is_false(ok, markdown)
    support.assert_contains(type(failure) == "table" and failure.message or failure, reason)
  end
end)
