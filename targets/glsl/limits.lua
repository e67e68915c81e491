-- The least that OpenGL 4.3 allows, from the tables of implementation-dependent values in its specification.

---@param changes table<string, integer>
---@return table<string, integer>
return function(changes)
  local limits = {
    uniform_bytes = 16384,
    storage_bytes = 1 << 24,
    shared_bytes = 32768,
    attributes = 16,
    streams = 16,
    varyings = 15,
    attachments = 8,
    uniform_buffers = 14,
    storage_buffers = 8,
    textures = 16,
    images = 8,
    workgroup_x = 1024,
    workgroup_y = 1024,
    workgroup_z = 64,
    workgroup_invocations = 1024,
  }
  for name, value in pairs(changes) do
    limits[name] = value
  end
  return limits
end
