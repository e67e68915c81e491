// Opening and closing a device, and what it can do.
#include "ext/export.h"
#include "ext/opengl/driver.h"

#include <string.h>

const Gl *use_device(const GpuObject *device) {
    const Device *self = (const Device *)device;
    if (eglGetCurrentContext() != self->context) {
        eglBindAPI(EGL_OPENGL_API);
        eglMakeCurrent(self->display, EGL_NO_SURFACE, EGL_NO_SURFACE, self->context);
    }
    return &self->gl;
}

void check_error(lua_State *lua, const Gl *gl, const char *action) {
    GLenum error = gl->GetError();
    if (error == GL_OUT_OF_MEMORY) luaL_error(lua, "cannot %s: out of memory", action);
    if (error != GL_NO_ERROR) luaL_error(lua, "cannot %s: the driver failed (OpenGL error %d)", action, (int)error);
}

static bool has_extension(const Gl *gl, const char *name) {
    GLint count = 0;
    gl->GetIntegerv(GL_NUM_EXTENSIONS, &count);
    for (GLint i = 0; i < count; i++)
        if (strcmp((const char *)gl->GetStringi(GL_EXTENSIONS, (GLuint)i), name) == 0) return true;
    return false;
}

static bool load_functions(Gl *gl) {
    bool found = true;
#define X(Type, name) found &= (gl->name = (Type)eglGetProcAddress("gl" #name)) != NULL;
    GL_FUNCTIONS(X)
#undef X
    return found;
}

// The display is the whole process's and is not counted, so it is never terminated.
static void destroy_context(Device *device) {
    if (!device->context) return;
    if (eglGetCurrentContext() == device->context)
        eglMakeCurrent(device->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(device->display, device->context);
    device->context = EGL_NO_CONTEXT;
}

static bool create_context(Device *device, EGLDeviceEXT candidate, bool validate) {
    // Robust access keeps an index out of range from other memory. Not every driver has it.
    // clang-format off
    EGLint attributes[] = {EGL_CONTEXT_OPENGL_ROBUST_ACCESS, EGL_TRUE,
                           EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5,
                           EGL_CONTEXT_OPENGL_DEBUG, validate, EGL_NONE};
    // clang-format on
    device->display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, candidate, NULL);
    if (!device->display || !eglInitialize(device->display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API)) return false;
    device->context = eglCreateContext(device->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    if (!device->context)
        device->context = eglCreateContext(device->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes + 2);
    if (!device->context) return false;
    if (eglMakeCurrent(device->display, EGL_NO_SURFACE, EGL_NO_SURFACE, device->context) &&
        load_functions(&device->gl) && has_extension(&device->gl, "GL_ARB_gl_spirv"))
        return true;
    destroy_context(device);
    return false;
}

static bool open_best_context(Device *device, bool validate) {
    PFNEGLQUERYDEVICESEXTPROC list = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    PFNEGLQUERYDEVICESTRINGEXTPROC query = (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
    EGLDeviceEXT candidates[32];
    EGLint count = 0;
    if (!list || !query || !list(sizeof(candidates) / sizeof(candidates[0]), candidates, &count)) return false;
    for (int try_software = 0; try_software < 2; try_software++) {
        for (EGLint i = 0; i < count; i++) {
            const char *extensions = query(candidates[i], EGL_EXTENSIONS);
            bool is_software = extensions && strstr(extensions, "EGL_MESA_device_software");
            if (is_software == try_software && create_context(device, candidates[i], validate)) return true;
        }
    }
    return false;
}

static void APIENTRY log_message(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                                 const GLchar *message, const void *log) {
    (void)source;
    (void)id;
    (void)severity;
    (void)length;
    if (type == GL_DEBUG_TYPE_ERROR || type == GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR) gpu_log_add((GpuLog *)log, message);
}

static int open_device(lua_State *lua) {
    bool validate = lua_toboolean(lua, 1);
    Device *device = gpu_new(lua, &device_class, NULL);
    if (!open_best_context(device, validate))
        return luaL_error(lua, "no EGL device has OpenGL 4.5 with ARB_gl_spirv (Debian's libegl-mesa0 needs no GPU)");
    // As Vulkan has them.
    device->gl.ProvokingVertex(GL_FIRST_VERTEX_CONVENTION);
    device->gl.Enable(GL_PROGRAM_POINT_SIZE);
    device->gl.Enable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    device->gl.PixelStorei(GL_PACK_ALIGNMENT, 1);
    device->gl.PixelStorei(GL_UNPACK_ALIGNMENT, 1);
    device->gl.Enable(GL_FRAMEBUFFER_SRGB);
    device->gl.Disable(GL_DITHER);
    device->gl.CreateFramebuffers(2, device->framebuffers);
    if (validate) {
        device->gl.Enable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
        device->gl.DebugMessageCallback(log_message, &device->log);
    }
    return 1;
}

static void destroy_device(void *object) {
    Device *device = object;
    destroy_context(device);
    gpu_log_clear(&device->log);
}

static lua_Integer get_limit(const Gl *gl, GLenum name) {
    GLint value = 0;
    gl->GetIntegerv(name, &value);
    return (GLuint)value;
}

static void set_compute_limits(lua_State *lua, const Gl *gl) {
    static const char *const SIZES[] = {"workgroup_x", "workgroup_y", "workgroup_z"};
    GLint groups[3] = {0};
    for (GLuint axis = 0; axis < 3; axis++) {
        GLint size = 0;
        gl->GetIntegeri_v(GL_MAX_COMPUTE_WORK_GROUP_SIZE, axis, &size);
        gl->GetIntegeri_v(GL_MAX_COMPUTE_WORK_GROUP_COUNT, axis, &groups[axis]);
        gpu_set_integer(lua, SIZES[axis], size);
    }
    gpu_set_triple(lua, "groups", (const uint32_t *)groups);
}

static void push_limits(lua_State *lua, const Gl *gl) {
    lua_newtable(lua);
    gpu_set_integer(lua, "sets", 1);
    gpu_set_integer(lua, "push_bytes", 0);
    gpu_set_integer(lua, "uniform_bytes", get_limit(gl, GL_MAX_UNIFORM_BLOCK_SIZE));
    gpu_set_integer(lua, "storage_bytes", get_limit(gl, GL_MAX_SHADER_STORAGE_BLOCK_SIZE));
    gpu_set_integer(lua, "shared_bytes", get_limit(gl, GL_MAX_COMPUTE_SHARED_MEMORY_SIZE));
    gpu_set_integer(lua, "uniform_alignment", get_limit(gl, GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT));
    gpu_set_integer(lua, "storage_alignment", get_limit(gl, GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT));
    gpu_set_integer(lua, "uniform_buffers", get_limit(gl, GL_MAX_COMPUTE_UNIFORM_BLOCKS));
    gpu_set_integer(lua, "storage_buffers", get_limit(gl, GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS));
    gpu_set_integer(lua, "uniform_bindings", get_limit(gl, GL_MAX_UNIFORM_BUFFER_BINDINGS));
    gpu_set_integer(lua, "storage_bindings", get_limit(gl, GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS));
    gpu_set_integer(lua, "workgroup_invocations", get_limit(gl, GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS));
    gpu_set_integer(lua, "textures", get_limit(gl, GL_MAX_TEXTURE_IMAGE_UNITS));
    gpu_set_integer(lua, "images", get_limit(gl, GL_MAX_COMPUTE_IMAGE_UNIFORMS));
    gpu_set_integer(lua, "combined_bindings", get_limit(gl, GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS));
    gpu_set_integer(lua, "texture_bindings", get_limit(gl, GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS));
    gpu_set_integer(lua, "image_bindings", get_limit(gl, GL_MAX_IMAGE_UNITS));
    gpu_set_integer(lua, "attributes", get_limit(gl, GL_MAX_VERTEX_ATTRIBS));
    gpu_set_integer(lua, "stream_stride", get_limit(gl, GL_MAX_VERTEX_ATTRIB_STRIDE));
    gpu_set_integer(lua, "varyings", get_limit(gl, GL_MAX_VARYING_VECTORS));
    gpu_set_integer(lua, "attachments", MAX_COLORS);
    set_compute_limits(lua, gl);
}

static int device_info(lua_State *lua) {
    const Gl *gl = use_device(gpu_check(lua, 1, &device_class));
    lua_newtable(lua);
    gpu_set_string(lua, "name", (const char *)gl->GetString(GL_RENDERER));
    gpu_set_bool(lua, "draws", true);
    lua_newtable(lua);
    gpu_set_bool(lua, "float64", true);
    gpu_set_bool(lua, "sample-shading", true);
    gpu_set_bool(lua, "fragment-stores", true);
    gpu_set_bool(lua, "vertex-stores", get_limit(gl, GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS) > 0);
    gpu_set_bool(lua, "multisample-storage-textures", get_limit(gl, GL_MAX_IMAGE_SAMPLES) > 1);
    gpu_set_bool(lua, "int64", has_extension(gl, "GL_ARB_gpu_shader_int64"));
    lua_setfield(lua, -2, "features");
    push_limits(lua, gl);
    lua_setfield(lua, -2, "limits");
    return 1;
}

static int device_messages(lua_State *lua) {
    gpu_log_take(lua, &((Device *)gpu_check(lua, 1, &device_class))->log);
    return 1;
}

static const luaL_Reg methods[] = {
    {"info", device_info},     {"buffer", device_buffer},     {"pipeline", device_pipeline},
    {"format", device_format}, {"texture", device_texture},   {"sampler", device_sampler},
    {"submit", device_submit}, {"messages", device_messages}, {NULL, NULL},
};

const GpuClass device_class = {"OpenGL device", sizeof(Device), methods, destroy_device};

SHADELUA_EXPORT int luaopen_shadelua_ext_opengl(lua_State *lua);

int luaopen_shadelua_ext_opengl(lua_State *lua) {
    static const luaL_Reg functions[] = {{"open", open_device}, {NULL, NULL}};
    luaL_newlib(lua, functions);
    return 1;
}
