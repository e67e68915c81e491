-- What earlier builds made, and from what. `state` is written whole when a build ends. Until then each step is added to
-- `journal` before its files are, so a build that is killed leaves no file that the next does not know of.
local core = require "shadelua.core"
local disk = require "shadelua.build.disk"
local errors = require "shadelua.errors"
local frames = require "shadelua.build.frames"
local home = require "shadelua.build.home"
local host = require "shadelua.host"
local paths = require "shadelua.build.paths"

---@class shadelua.build.File
---@field path string
---@field kind "code"|"layout"|"host"|"rule"
---@field digest string
---@field stamp? integer when it last had that digest

---A step as it last succeeded. Many share their tables.
---@class shadelua.build.Record
---@field name string
---@field settings shadelua.build.Settings with no `digest` if the record comes from the manifest
---@field target? shadelua.build.StepTarget
---@field permutation? shadelua.build.Permutation
---@field source? string
---@field is_named? boolean
---@field inputs shadelua.build.Reads
---@field files shadelua.build.File[]
---@field warnings? shadelua.Diagnostic[]
---@field ignored? table<string, true>

---@class shadelua.build.State
---@field out string
---@field folder string its own, ending in `/`
---@field manifest string
---@field records table<string, shadelua.build.Record> by name
---@field leftovers shadelua.build.File[] that were made, and that no record may hold any longer
---@field saved_at integer by the file system's clock
---@field is_changed boolean since it was saved
---@field is_lost boolean there was a build here, but nothing tells what it made
---@field private manifest_digest? string
---@field private replaced? table[] pairs of an old and a new record, while those are the only changes to the manifest
---@field private owners? table<string, shadelua.build.Record|false> by path; false for a leftover
---@field private rule_outputs? table<string, true>
---@field private lock? shadelua.host.Lock
---@field private journal? file*
---@field private journal_length integer of its good frames
---@field private journal_paths string[][] the files of each step in it
local State = { FOLDER = ".shadelua/" }
State.__index = State

local SECONDS_BETWEEN_TRIES = 0.02

---@param out string
---@return shadelua.build.State state empty until it is loaded
function State.new(out)
  return setmetatable({
    out = out,
    folder = out .. "/" .. State.FOLDER,
    manifest = out .. "/manifest.json",
    records = {},
    leftovers = {},
    saved_at = 0,
    is_changed = false,
    is_lost = false,
    journal_length = 0,
    journal_paths = {},
  }, State)
end

---@param name string
---@return string path that the system can open
function State:own_file(name)
  return home.locate(self.folder .. name)
end

---@param path string
---@return string?
local function read(path)
  local file <close> = io.open(home.locate(path), "rb")
  local size = file and require("shadelua.filesystem").attributes(home.locate(path), "size")
  return file and (file:read(size or 0) or "")
end

---Whether a build has been here.
---@return boolean
function State:exists()
  if host.identify(self:own_file("")) then
    return true
  end
  return require("shadelua.build.manifest").version_of(read(self.manifest) or "") ~= nil
end

---Keeps other builds out until this is closed.
---@param on_wait function called once if another build is running
function State:take_lock(on_wait)
  if not self:exists() and (read(self.manifest) or "") ~= "" then
    local message = ("`%s` was not made by shadelua"):format(home.show(self.manifest))
    error(errors.plain("io", message, "remove it, or give the build another `out`"))
  end
  require("shadelua.build.manifest").refuse_newer(self.manifest)
  local has_waited = false
  while not self.lock do
    disk.make_folder(self:own_file(""))
    local lock, problem = host.try_lock(self:own_file("lock"))
    if not (lock or host.identify(self:own_file(""))) then
      local _, reason = require("shadelua.filesystem").mkdir(self:own_file(""))
      problem = not host.identify(self:own_file("")) and reason or nil
    end
    if problem then
      error(disk.failure("write in", self.out, problem))
    elseif not lock then
      if not has_waited then
        on_wait()
      end
      has_waited = true
      host.sleep(SECONDS_BETWEEN_TRIES)
    end
    self.lock = lock
  end
end

---A first build that got nowhere leaves nothing behind.
function State:__close()
  local _ <close> = self.lock
  local _ <close> = self.journal
  local function has(path)
    return host.identify(home.locate(path)) ~= nil
  end
  if self.lock and not (has(self.folder .. "state") or has(self.folder .. "journal") or has(self.manifest)) then
    self:erase()
  end
end

---An output tree may have been moved or copied, and what was made is then where the tree is now.
---@param self shadelua.build.State
---@param old_out string
---@param files shadelua.build.File[]
---@param record? shadelua.build.Record
local function follow_move(self, old_out, files, record)
  local function moved(path)
    local rest = paths.within(path, old_out .. "/")
    return rest and self.out .. "/" .. rest or path
  end
  for _, file in ipairs(files) do
    file.path, file.stamp = moved(file.path), nil
  end
  if record then
    record.name = moved(record.name)
  end
end

---The commands of `--list` leave outputs with no state or manifest, as does removing both.
---@private
---@return boolean
function State:has_unknown_outputs()
  return not host.identify(self:own_file("journal")) and require("shadelua.build.signs").in_tree(self.out)
end

---@private
function State:load_saved()
  local file <close> = io.open(self:own_file("state"), "rb")
  local saved = file and frames.read(file)
  if not saved then
    local text = read(self.manifest)
    local recovered = text and require("shadelua.build.manifest").recover(text, self.out)
    self.records, self.is_changed = recovered or {}, true
    self.is_lost = not recovered and ((file or text) ~= nil or self:has_unknown_outputs())
    return
  end
  self.saved_at = select(2, host.stamp(self:own_file("state"))) or 0
  self.records, self.leftovers, self.manifest_digest = saved.records, saved.leftovers, saved.manifest_digest
  self.replaced = saved.out == self.out and {} or nil
  if saved.out ~= self.out then
    self.records, self.is_changed = {}, true
    follow_move(self, saved.out, self.leftovers)
    for _, record in pairs(saved.records) do
      follow_move(self, saved.out, record.files, record)
      self.records[record.name] = record
    end
  end
end

---A step of the journal stands if all its files were written. Otherwise the old record does.
---@private
---@param record shadelua.build.Record
function State:replay(record)
  local is_whole, list = true, {}
  for index, file in ipairs(record.files) do
    is_whole, list[index] = is_whole and core.digest_file(home.locate(file.path)) == file.digest, file.path
  end
  table.insert(self.journal_paths, list)
  if is_whole then
    self:put(record)
  else
    self:leave(record.files)
  end
end

---It changes nothing on disk, so it needs no lock.
---@return shadelua.build.State self
function State:load()
  self:load_saved()
  local file <close> = io.open(self:own_file("journal"), "rb")
  if file then
    for entry in frames.read, file do
      follow_move(self, entry.out, entry.record.files, entry.record)
      self:replay(entry.record)
      self.journal_length = file:seek()
    end
    self.is_changed = true
  end
  return self
end

---Where a step's file is written before it is put in place.
---@param path string
---@param index integer among the step's files
---@return string
function State.temporary(path, index)
  return ("%s.shadelua-%d.tmp"):format(paths.folder_of(home.locate(path)), index)
end

---Removes what a killed build was in the middle of writing.
function State:remove_temporaries()
  for _, list in ipairs(self.journal_paths) do
    for index, path in ipairs(list) do
      os.remove(State.temporary(path, index))
    end
  end
  disk.remove_tree(self:own_file("scratch"))
end

---The record that holds a path, or false if it is a leftover.
---@param path string
---@return shadelua.build.Record|false|nil
function State:owner(path)
  if not self.owners then
    self.owners = {}
    for _, file in ipairs(self.leftovers) do
      self.owners[file.path] = false
    end
    for _, record in pairs(self.records) do
      for _, file in ipairs(record.files) do
        self.owners[file.path] = record
      end
    end
  end
  return self.owners[path]
end

---@param path string
---@param is_outside_trees boolean so only a rule can have made it, which is quicker to tell
---@return boolean
function State:has_made(path, is_outside_trees)
  if not is_outside_trees or self.leftovers[1] then
    return self:owner(path) ~= nil
  elseif not self.rule_outputs then
    self.rule_outputs = {}
    for _, record in pairs(self.records) do
      for _, file in ipairs(not record.target and record.files or {}) do
        self.rule_outputs[file.path] = true
      end
    end
  end
  return self.rule_outputs[path] == true
end

---@param files shadelua.build.File[]
function State:leave(files)
  for _, file in ipairs(files) do
    table.insert(self.leftovers, file)
    if self.owners then
      self.owners[file.path] = self.owners[file.path] or false
    end
  end
  self.is_changed = true
end

---Forgets the other leftovers.
---@param kept shadelua.build.File[]
function State:keep_leftovers(kept)
  for _, file in ipairs(self.owners and self.leftovers or {}) do
    self.owners[file.path] = self.owners[file.path] or nil
  end
  self.is_changed = self.is_changed or #kept ~= #self.leftovers
  self.leftovers, self.rule_outputs = kept, nil
  for _, file in ipairs(self.owners and kept or {}) do
    self.owners[file.path] = self.owners[file.path] or false
  end
end

---Its files become leftovers.
---@param name string
function State:drop(name)
  local record = self.records[name]
  self.records[name], self.replaced = nil, nil
  for _, file in ipairs(record and self.owners and record.files or {}) do
    if self.owners[file.path] == record then
      self.owners[file.path] = false
    end
  end
  self:leave(record and record.files or {})
end

---It takes the place of its namesake, and of any other that holds one of its files.
---@param record shadelua.build.Record
function State:put(record)
  local old, replaced = self.records[record.name], self.replaced
  self:drop(record.name)
  if old and replaced then
    replaced[#replaced + 1], self.replaced = { old, record }, replaced
  end
  for _, file in ipairs(record.files) do
    local other = self:owner(file.path)
    if other then
      self:drop(other.name)
    end
    self.owners[file.path] = record
  end
  self.records[record.name] = record
end

---Raises an error if the journal cannot take it, and then no file of it may be written.
---@param record shadelua.build.Record
function State:announce(record)
  local path, problem = self:own_file("journal"), nil
  if not self.journal then
    self.journal, problem = io.open(path, self.journal_length > 0 and "r+b" or "wb")
    if self.journal then
      self.journal:setvbuf("no")
    end
  end
  local frame = frames.encode { out = self.out, record = record }
  if self.journal then
    -- This writes over whatever a failure left of a frame.
    self.journal:seek("set", self.journal_length)
    problem = select(2, self.journal:write(frame))
  end
  if problem then
    error(disk.failure("write", path, problem))
  end
  self.journal_length, self.is_changed = self.journal_length + #frame, true
end

---@param self shadelua.build.State
---@param path string
---@param content string
local function replace(self, path, content)
  disk.replace { { path = path, temporary = self:own_file("next"), content = content } }
end

---Writes the state and then the manifest, each only if it has changed.
function State:save()
  local on_disk = core.digest_file(home.locate(self.manifest))
  if not self.is_changed and on_disk == self.manifest_digest then
    return
  end
  local manifest = require "shadelua.build.manifest"
  local old = self.replaced and on_disk == self.manifest_digest and read(self.manifest)
  local text = old and manifest.patch(old, self.replaced, self.out) or manifest.encode(self.records, self.out)
  local saved = { out = self.out, records = self.records, leftovers = self.leftovers }
  saved.manifest_digest = core.digest(text)
  replace(self, self:own_file("state"), frames.encode(saved))
  os.remove(self:own_file("journal"))
  if on_disk ~= saved.manifest_digest then
    replace(self, home.locate(self.manifest), text)
  end
end

---Removes the manifest and the state, and the output folder if it is then empty.
function State:erase()
  -- Once the lock's file is gone another build may start, and what is here is then its own.
  local _ <close> = self.lock
  self.lock = nil
  os.remove(home.locate(self.manifest))
  for _, name in ipairs { "next", "journal", "state", "lock" } do
    os.remove(self:own_file(name))
  end
  disk.prune(self:own_file(""), paths.folder_of(home.locate(self.out)))
end

return State
