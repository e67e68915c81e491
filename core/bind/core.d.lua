---@meta shadelua.core

---The compiler. It is not part of the public API. A fault in a source is returned as diagnostics, never raised.
---@class shadelua.core
---@field source_limit integer the most bytes that a source may have
---@field passes string[] in the order in which they run; pass `i` is bit `i - 1` of a set
---@field stand_ins string[] the names that a target may list
---@field spirv_passes integer the set that the SPIR-V writer needs
local core = {}

---A root file and its imports, parsed.
---@class shadelua.core.Workspace: userdata

---A module's IR.
---@class shadelua.core.Checked: userdata

---A copy of part of a module, on its way to one target.
---@class shadelua.core.Program: userdata

---A set of SPIR-V capabilities and extensions.
---@class shadelua.core.Allowed: userdata

---Says what is wrong with an `#[op]` of a family other than `spirv`: a message and a hint, or nothing.
---@alias shadelua.core.Ask fun(family: string, set: string, name: string, operands: integer): string?, string?

---@class shadelua.core.HookCall
---@field name string
---@field place "value"|"declarations"|"statements"
---@field file? string the shader that makes the call, if it is a file
---@field arguments any[] a type is its key in `types`
---@field is_type boolean[] by argument
---@field expected? string a key of `types`
---@field beside? string likewise: a vector or a matrix on the left of the operator that takes the result
---@field types table<string, shadelua.TypeInfo>

---@class shadelua.core.Request
---@field name string the target's
---@field family string
---@field allowed shadelua.core.Allowed
---@field ask shadelua.core.Ask
---@field options (string|number)[] names and values in turn
---@field shares_options? boolean with other modules, so this one need not declare them all
---@field run_hook fun(call: shadelua.core.HookCall): boolean, any, string? a result and its type, or problem and hint

---@param word string
---@param candidates string[]
---@return string? nearest if one is near enough to have been meant
function core.nearest(word, candidates) end

---@param path string
---@param must_be_file? boolean refuse a pipe or a device, which may never answer
---@return string? bytes
---@return string? reason
function core.read_source(path, must_be_file) end

---@param path string
---@return string? real absolute, with symbolic links followed; nil if nothing is there
function core.real_path(path) end

---Where the relative paths of sources, imports, `read_source` and `real_path` start, in this Lua state.
---@param folder string ending in `/`, or empty for the working folder
function core.set_folder(folder) end

---What those have found since the last call. Nothing is noted before the first.
---@return table<string, string> contents by path as it was given: what `digest_file` would have said when first read
---@return table<string, string> real_paths by path
function core.take_visits() end

---@param bytes string
---@return string digest XXH128, in hexadecimal
function core.digest(bytes) end

---@param path string from the working folder
---@return string|"missing"|"unreadable" digest
function core.digest_file(path) end

---Calls a function that may run away. After "done" come its first two results, after "error" what it raised, and after
---the others where it had got to.
---@param steps integer how many Lua instructions it may take
---@param seconds number of the processor's time; none stops it within its first thousand instructions
---@param work function
---@param ... any
---@return "done"|"error"|"steps"|"time"|"memory"
---@return number seconds that it took
---@return any
---@return any
function core.call_within(steps, seconds, work, ...) end

---@param text string
---@param path string
---@param module string? its name; without one, `path` is a file and gives the name
---@param include string[]
---@return shadelua.core.Workspace
---@return shadelua.Diagnostic[]? syntax_errors of the root
function core.parse(text, path, module, include) end

---The files that checking has read so far, but for the root.
---@param workspace shadelua.core.Workspace
---@return string[]
function core.imports(workspace) end

---@param workspace shadelua.core.Workspace
---@param request shadelua.core.Request
---@return shadelua.core.Checked?
---@return shadelua.Diagnostic[]
function core.check(workspace, request) end

---@param text string
---@param path string
---@return shadelua.core.Checked?
---@return shadelua.Diagnostic[]
function core.read_ir(text, path) end

---Lifts SPIR-V into the IR. What the IR cannot hold is an error with a `feature`.
---@param code string
---@param name string the module's
---@param path string
---@param source_clip? "vulkan"|"opengl"|"y-up"|string
---@return shadelua.core.Checked?
---@return shadelua.Diagnostic[]
function core.lift_spirv(code, name, path, source_clip) end

---Checks the instruction functions of a module that `read_ir` gave.
---@param checked shadelua.core.Checked
---@param request shadelua.core.Request
---@return shadelua.Diagnostic[]
function core.check_instructions(checked, request) end

---@param checked shadelua.core.Checked
---@return string[]
function core.entry_names(checked) end

---@param checked shadelua.core.Checked
---@return string[] stages in the order of `entry_names`
function core.entry_stages(checked) end

---@param checked shadelua.core.Checked
---@param name string
---@return boolean
function core.declares_option(checked, name) end

---The records and enums of the root module.
---@param checked shadelua.core.Checked
---@return table<string, shadelua.TypeInfo> types
---@return string[] keys
function core.declared_types(checked) end

---@param checked shadelua.core.Checked
---@param request shadelua.core.Request
---@param text string as the root module would spell the type
---@return table<string, shadelua.TypeInfo>? types
---@return any key_or_diagnostics
function core.describe_type(checked, request, text) end

---What a generic function's parameters look like. Each is the names of its array lengths, outermost first, and then of
---its element; what is no bare name is empty.
---@class shadelua.core.Signature
---@field generics string[]
---@field [integer] { is_pointer: boolean, [integer]: string }

---After diagnostics, `checked` is fit for nothing more.
---@param checked shadelua.core.Checked
---@param request shadelua.core.Request
---@param name string as the root module would write it
---@param generics string[] types and lengths; if they are needed and there are none, it gives the signature
---@return integer|shadelua.core.Signature|nil handle
---@return shadelua.Diagnostic[]
function core.find_function(checked, request, name, generics) end

---@class shadelua.core.Snippet
---@field path string
---@field text string
---@field is_statements? boolean
---@field type? string
---@field [integer] { name: string, type: string } its parameters

---Makes a function of an expression or of statements. After diagnostics, `checked` is fit for nothing more.
---@param checked shadelua.core.Checked
---@param request shadelua.core.Request
---@param snippet shadelua.core.Snippet
---@return integer? handle
---@return any outcome_or_diagnostics a `shadelua.Outcome` with no value yet
function core.make_function(checked, request, snippet) end

---@class shadelua.core.ScopeName
---@field name string `blend`, or `noise.fbm`
---@field source string the text that declares it
---@field position integer a byte of that declaration

---The root module's names, and the public ones of the modules that it imports.
---@param checked shadelua.core.Checked
---@return shadelua.core.ScopeName[]
function core.names_in_scope(checked) end

---Makes the module, for good, a library of one function. False if that function cannot be exported.
---@param checked shadelua.core.Checked
---@param handle integer
---@return boolean
function core.single_out(checked, handle) end

---A source as the parser sees it: UTF-8, with LF line ends.
---@param bytes string
---@return string
function core.decode(bytes) end

---The root module's tests.
---@param checked shadelua.core.Checked
---@return { name: string, order: integer, handle: integer }[]
function core.tests(checked) end

---@param checked shadelua.core.Checked
---@return string[]
function core.variable_names(checked) end

---@param checked shadelua.core.Checked
---@param handle integer
---@param step_limit integer?
---@param interrupt lightuserdata?
---@param variables table<string, any>?
---@param wants_text boolean
---@param ... any
---@return boolean? succeeded
---@return any value_or_diagnostics
---@return any text_or_was_interrupted
---@return string? type
function core.run(checked, handle, step_limit, interrupt, variables, wants_text, ...) end

---@class shadelua.core.Bytes

---@param size integer
---@return shadelua.core.Bytes bytes with unknown contents
function core.new_bytes(size) end

---@param bytes shadelua.core.Bytes
---@param offset integer
---@param contents string
function core.write_bytes(bytes, offset, contents) end

---@param bytes shadelua.core.Bytes
---@param offset integer
---@param length integer
---@return string
function core.read_bytes(bytes, offset, length) end

---@alias shadelua.core.TexelFormat { encoding: string, bits: integer, lanes: integer }

---Keeps each lane's value as nearly as it can. New lanes are 0, but for an alpha of 1.
---@param texels string
---@param from shadelua.core.TexelFormat
---@param to shadelua.core.TexelFormat
---@return string
function core.convert_texels(texels, from, to) end

---Runs a compute stage. After a fault its buffers are as they were.
---A resource's key is "SET BINDING INDEX", "push" or "spec ID". It has `bytes`, `offset` and `size`; or a `texture`, a
---`sampler`, or both. A texture is a format with `layers` and perhaps `is_srgb`, and a list of levels, each with
---`bytes`, `width`, `height` and `depth`.
---@param checked shadelua.core.Checked
---@param request { entry: string, x: integer, y: integer, z: integer, step_limit: integer? }
---@param resources table<string, table>
---@return shadelua.Diagnostic[]? fault
function core.dispatch(checked, request, resources) end

---@param checked shadelua.core.Checked
---@param name string the target's
---@param family string
---@param ... integer? up to three indices of `entry_names`; by default all are kept
---@return shadelua.core.Program?
---@return shadelua.Diagnostic[]
function core.select(checked, name, family, ...) end

---@param program shadelua.core.Program
---@param detail "brief"|"whole"|"pipeline"
---@return shadelua.Interface
function core.interface(program, detail) end

---Changes the bindings and locations that the compiler chose.
---@param program shadelua.core.Program
---@param bindings table<string, { set: integer, binding: integer }> by name
---@param outputs table<integer, { location: integer }> by the old location
---@param inputs table<integer, { location: integer }> likewise
function core.renumber(program, bindings, outputs, inputs) end

---Takes inputs that nothing reads out of the entry points' interfaces.
---@param program shadelua.core.Program
---@param locations table<integer, true>
function core.unlist_inputs(program, locations) end

---The built-in variables that it declares, once each.
---@param program shadelua.core.Program
---@return string[]
function core.built_ins(program) end

---@class shadelua.core.PassOptions
---@field flip_y boolean
---@field depth_from_minus_one boolean
---@field verify boolean
---@field stand_ins string[]
---@field uniform_layout? string
---@field storage_layout? string
---@field push_layout? string

---Runs those of the passes that have not run. Returns nothing if all went well.
---@param program shadelua.core.Program
---@param passes integer
---@param options shadelua.core.PassOptions
---@return shadelua.Diagnostic[]?
---@return string? pass after which the verifier found faults
function core.lower(program, passes, options) end

---@param program shadelua.core.Program
---@return string
function core.print_ir(program) end

---@param program shadelua.core.Program
---@return shadelua.Diagnostic[]? failure if it is too large for `tables` and `outline`
function core.weigh(program) end

---@param program shadelua.core.Program
---@return shadelua.ir.Module
function core.tables(program) end

---As `tables`, with `true` for each function's body.
---@param program shadelua.core.Program
---@return shadelua.ir.Module
---@return table shared for `body`
function core.outline(program) end

---@param program shadelua.core.Program as it was for `outline`
---@param shared table
---@param id integer a function's
---@return shadelua.ir.Block
function core.body(program, shared, id) end

---@param program shadelua.core.Program
---@param id integer from `tables`
---@return shadelua.ir.Description?
function core.describe(program, id) end

---@param program shadelua.core.Program
---@return shadelua.ir.Source[]
function core.sources(program) end

---Gives its memory back without waiting for the collector.
---@param program shadelua.core.Program
function core.free_program(program) end

---@param kind "capability"|"extension"
---@param name string
---@return boolean
function core.knows_name(kind, name) end

---@param kind "capability"|"extension"
---@param name string
---@return string?
function core.nearest_name(kind, name) end

---A capability brings those that it implies.
---@param capabilities string[]
---@param extensions string[]
---@return shadelua.core.Allowed
function core.allow(capabilities, extensions) end

---@param allowed shadelua.core.Allowed
---@param name string a capability or an extension
---@return boolean
function core.allows(allowed, name) end

---What a target has decided about one program.
---@class shadelua.core.Decisions
---@field name string the target's
---@field version integer 13 is SPIR-V 1.3
---@field is_opengl boolean
---@field allowed shadelua.core.Allowed
---@field entry_name? string|false
---@field discard string
---@field modes table<string, table[]> by stage; each is `{ name, literal... }`
---@field built_ins table<string, string>
---@field bindings shadelua.Binding[] each descriptor's `slot` has `set` and `binding`

---@class shadelua.core.Usage
---@field capabilities string[] those that are implied too
---@field has_instructions boolean it calls an `#[op]` function
---@field vertex_stores boolean
---@field fragment_stores boolean
---@field features? string[] those that no capability stands for

---@param program shadelua.core.Program lowered by `spirv_passes`
---@param decisions shadelua.core.Decisions
---@param debug boolean?
---@param strip boolean?
---@param optimize boolean? the code will go through the optimiser
---@return string? code
---@return any usage_or_diagnostics
function core.write_spirv(program, decisions, debug, strip, optimize) end

---Traces a validator's complaint about the code last written. Returns nothing unless an `#[op]` is the cause.
---@param program shadelua.core.Program
---@param instruction integer?
---@param message string
---@return shadelua.Diagnostic[]?
function core.blame_call(program, instruction, message) end

return core
