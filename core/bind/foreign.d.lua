---@meta
-- The functions of `shadelua.core` for foreign SPIR-V. Each takes a module's bytes, in either byte order and whether or
-- not they are valid, and gives nil and what is wrong if it cannot make sense of them.

---@class shadelua.core
local core = {}

---@class shadelua.core.SpirvFacts
---@field code string in this machine's byte order, with any source language that our grammar lacks made unknown
---@field version string such as `1.3`
---@field capabilities string[] one that our grammar lacks is given by its number
---@field extensions string[]
---@field modes { name: string, entry: integer, value: integer }[] with their function's id and first literal
---@field sources table<string, string> the embedded texts, by file
---@field entry_names string[] one that several entry points share is followed by a dot and the stage

---What the layout file does not say of an entry, a varying, a binding or a constant.
---@class shadelua.core.ItemDetails
---@field id integer its variable's, function's or constant's
---@field file? string with `line` and `column`, from an `OpLine`
---@field line? integer
---@field column? integer
---@field block? string the name of the block that it is, or is in
---@field locations integer how many a varying takes
---@field entry_name? string an entry's, in the code
---@field model integer an entry's execution model
---@field built_ins { name: string, is_used: boolean, id: integer? }[] an entry's; a block's member has no id
---@field may_write? boolean a binding is not `NonWritable`
---@field is_written? boolean by any entry point, chosen or not
---@field unused_fields? integer[] of a push block

---@class shadelua.core.Decoration
---@field id integer
---@field kind string
---@field value? integer|string a built-in's name is a string

---@class shadelua.core.Patch
---@field version? integer an older one: 13 for 1.3
---@field entry? integer keep only this entry point
---@field entry_name? string
---@field strip? "lines"|"all"
---@field name_prefix? string taken off the names that start with it
---@field decorations? shadelua.core.Decoration[] each replaces any of its kind
---@field modes? table[] `{ name, literal..., model = N }`; an origin replaces the module's
---@field sources? { name: string, path: string, text: string }[] the path and text of each file that has that name

---@param bytes string
---@return shadelua.core.SpirvFacts?
---@return string? reason
function core.read_spirv(bytes) end

---The tables have no places, emitted names or lists of built-ins.
---@param bytes string
---@param module string the name to give it
---@param entry? integer only this entry point
---@return shadelua.Interface?
---@return table<table, shadelua.core.ItemDetails>|string details by item, or the reason
function core.spirv_interface(bytes, module, entry) end

---@param bytes string from glslang
---@return table<string, any> values the constant that each private variable was last given, by name
function core.spirv_initial_values(bytes) end

---What there is too much of for SPIRV-Tools, if anything. The module may be one of ours.
---@param bytes string
---@return string? to_validate
---@return string? to_optimize
function core.spirv_excess(bytes) end

---Raises an error for a name that SPIR-V does not have.
---@param bytes string
---@param patch shadelua.core.Patch
---@return string? code
---@return string? reason
function core.patch_spirv(bytes, patch) end

---The position leaves each stage as (x, y * y_scale, z * z_scale + w * z_offset, w).
---@param bytes string
---@param y_scale number
---@param z_scale number
---@param z_offset number
---@param negates_ddy? boolean
---@return string? code nothing for a mesh stage
function core.change_clip_space(bytes, y_scale, z_scale, z_offset, negates_ddy) end

return core
