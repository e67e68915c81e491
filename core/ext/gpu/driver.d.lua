---@meta
-- The contract of `shadelua.ext.vulkan`, `shadelua.ext.opengl` and `shadelua.gpu.cpu`. A driver raises a string when it
-- fails. It trusts what it is told about shaders and sizes, so scripts reach it only through `shadelua.gpu`.

---@class shadelua.driver.Module
---@field open fun(validate: boolean, step_limit: integer?): shadelua.driver.Device

---Closing twice is harmless, and closing a device closes what it made.
---@class shadelua.driver.Object
---@field close fun(self: shadelua.driver.Object)

---@class shadelua.driver.Buffer: shadelua.driver.Object
---@field write fun(self: shadelua.driver.Buffer, offset: integer, bytes: string)
---@field read fun(self: shadelua.driver.Buffer, offset: integer, length: integer): string

---@class shadelua.driver.Device: shadelua.driver.Object
---@field info fun(self: shadelua.driver.Device): shadelua.driver.Info
---@field messages fun(self: shadelua.driver.Device): string[] what validation has reported since the last call
---@field buffer fun(self: shadelua.driver.Device, size: integer): shadelua.driver.Buffer with unknown contents
---@field pipeline fun(self: shadelua.driver.Device, request: shadelua.driver.Pipeline): shadelua.driver.Object
---@field submit fun(self: shadelua.driver.Device, work: { commands: shadelua.driver.Command[] }) and waits
---@field format fun(self: shadelua.driver.Device, request: { format: string }): shadelua.driver.FormatUses
---@field texture fun(self: shadelua.driver.Device, request: shadelua.driver.Texture): shadelua.driver.Object?
---@field sampler fun(self: shadelua.driver.Device, request: shadelua.driver.Sampler): shadelua.driver.Object

---@class shadelua.driver.Info
---@field name string
---@field minor_version? integer of Vulkan
---@field draws? boolean
---@field features table<string, boolean> named as in `result.features`
---@field limits shadelua.driver.Limits

---Also the counts of descriptors that a target's limits have, and `<kind>_bindings`, how far a kind's numbers go.
---@class shadelua.driver.Limits
---@field sets integer
---@field push_bytes integer
---@field uniform_bytes integer
---@field storage_bytes integer
---@field shared_bytes integer
---@field uniform_alignment integer
---@field storage_alignment integer
---@field workgroup_invocations integer
---@field workgroup_x integer
---@field workgroup_y integer
---@field workgroup_z integer
---@field groups integer[]
---@field attributes integer only where the device draws
---@field stream_stride integer likewise
---@field varyings integer likewise
---@field attachments integer likewise

---Formats are named as vertex formats are (`unorm8x4`), with `depth32` and `srgb8x4` besides.
---@class shadelua.driver.FormatUses
---@field filter boolean
---@field storage boolean
---@field attachment boolean
---@field blend boolean
---@field stream boolean

---There is no texture if the device cannot make this one. A new one must be cleared before any other use.
---@class shadelua.driver.Texture
---@field format string
---@field shape string
---@field width integer
---@field height integer
---@field depth integer
---@field layers integer
---@field levels integer
---@field samples integer
---@field storage boolean
---@field attachment boolean

---@alias shadelua.driver.Sampler { linear: boolean, wrap: string, compare: string? }

---@class shadelua.driver.Stage
---@field stage string
---@field code string
---@field checked? shadelua.core.Checked the cpu device's code
---@field is_text? boolean GLSL, for OpenGL
---@field entry string
---@field constants { id: integer, bytes: string }[]

---@class shadelua.driver.Pipeline
---@field stages shadelua.driver.Stage[]
---@field named { name: string, binding: integer }[] GLSL's blocks and samplers that state no binding
---@field slots { set: integer, binding: integer, kind: string, count: integer }[] in the order of their sets
---@field push_size integer
---@field streams? { stride: integer, per_instance: boolean }[] this and the rest only to render
---@field attributes? { location: integer, stream: integer, format: string, offset: integer }[] streams count from 0
---@field primitive? string
---@field front_face? string
---@field samples? integer
---@field cull? string
---@field has_depth? boolean
---@field depth_compare? string
---@field depth_write? boolean
---@field colors? shadelua.driver.Color[]

---@class shadelua.driver.Color
---@field format string
---@field lanes integer how many the stage writes
---@field color? shadelua.gpu.BlendRule with `alpha`, if it blends
---@field alpha? shadelua.gpu.BlendRule

---What one descriptor holds.
---@class shadelua.driver.Resource
---@field set integer
---@field binding integer
---@field index integer in an array of descriptors
---@field kind string
---@field buffer? shadelua.driver.Buffer
---@field offset? integer
---@field size? integer
---@field texture? shadelua.driver.Object
---@field sampler? shadelua.driver.Object

---Each command sees what those before it wrote. Its fields, by operation:
---  dispatch  pipeline, resources, push?, x, y, z
---  render    colors { texture }[], depth?, draws, with no barrier between them
---  draw      (only in `draws`) pipeline, resources, push?, streams { buffer, offset }[], count, first, instances,
---            first_instance; with indices, also their buffer, index_size and base_vertex
---  resolve   texture, to
---  clear     texture, value (four words)
---  copy      texture, buffer, to_texture, level, width, height, depth
---@class shadelua.driver.Command
---@field operation "dispatch"|"render"|"draw"|"resolve"|"clear"|"copy"
---@field resources? shadelua.driver.Resource[]
---@field integers? { name: string, value: integer }[] GLSL's loose uniforms, for a dispatch or a draw
---@field [string] any
