// The Lua module `bench_naga`: naga's parser and validator, through wgpu-native.
// wgpu-native calls each callback before the function that was given it returns.
#include "ext/export.h"

#include <lauxlib.h>
#include <stdbool.h>
#include <wgpu.h>

static void keep_adapter(WGPURequestAdapterStatus status, WGPUAdapter adapter, WGPUStringView message, void *kept,
                         void *unused) {
    (void)message, (void)unused;
    if (status == WGPURequestAdapterStatus_Success) *(WGPUAdapter *)kept = adapter;
}

static void keep_device(WGPURequestDeviceStatus status, WGPUDevice device, WGPUStringView message, void *kept,
                        void *unused) {
    (void)message, (void)unused;
    if (status == WGPURequestDeviceStatus_Success) *(WGPUDevice *)kept = device;
}

static void keep_verdict(WGPUPopErrorScopeStatus status, WGPUErrorType type, WGPUStringView message, void *is_valid,
                         void *unused) {
    (void)message, (void)unused;
    *(bool *)is_valid = status == WGPUPopErrorScopeStatus_Success && type == WGPUErrorType_NoError;
}

// accepts(text) -> whether it is valid WGSL. No code is generated until a pipeline uses the module.
static int accepts(lua_State *L) {
    WGPUDevice device = lua_touserdata(L, lua_upvalueindex(1));
    WGPUShaderSourceWGSL source = {.chain.sType = WGPUSType_ShaderSourceWGSL};
    source.code.data = luaL_checklstring(L, 1, &source.code.length);
    const WGPUShaderModuleDescriptor module = {.nextInChain = &source.chain};
    bool is_valid = false;
    wgpuDevicePushErrorScope(device, WGPUErrorFilter_Validation);
    wgpuShaderModuleRelease(wgpuDeviceCreateShaderModule(device, &module));
    wgpuDevicePopErrorScope(device, (WGPUPopErrorScopeCallbackInfo){.callback = keep_verdict, .userdata1 = &is_valid});
    lua_pushboolean(L, is_valid);
    return 1;
}

static WGPUDevice open_device(void) {
    const WGPUInstanceExtras extras = {.chain.sType = (WGPUSType)WGPUSType_InstanceExtras,
                                       .backends = WGPUInstanceBackend_Vulkan};
    WGPUInstance instance = wgpuCreateInstance(&(WGPUInstanceDescriptor){.nextInChain = &extras.chain});
    WGPUAdapter adapter = NULL;
    WGPUDevice device = NULL;
    const WGPURequestAdapterCallbackInfo on_adapter = {.callback = keep_adapter, .userdata1 = &adapter};
    const WGPURequestDeviceCallbackInfo on_device = {.callback = keep_device, .userdata1 = &device};
    if (instance) wgpuInstanceRequestAdapter(instance, NULL, on_adapter);
    if (adapter) wgpuAdapterRequestDevice(adapter, NULL, on_device);
    return device;
}

SHADELUA_EXPORT int luaopen_bench_naga(lua_State *L) {
    WGPUDevice device = open_device();
    if (!device) return luaL_error(L, "wgpu-native found no Vulkan device");
    lua_newtable(L);
    lua_pushlightuserdata(L, device);
    lua_pushcclosure(L, accepts, 1);
    lua_setfield(L, -2, "accepts");
    lua_pushinteger(L, wgpuGetVersion() >> 24);
    lua_setfield(L, -2, "version");
    return 1;
}
