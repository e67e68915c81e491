// What a device can do.
#include "ext/vulkan/driver.h"

static bool has_subgroups(const Device *device) {
    const VkSubgroupFeatureFlags needed =
        VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_ARITHMETIC_BIT | VK_SUBGROUP_FEATURE_BALLOT_BIT;
    VkPhysicalDeviceSubgroupProperties subgroups = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    VkPhysicalDeviceProperties2 properties = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                              .pNext = &subgroups};
    vkGetPhysicalDeviceProperties2(device->physical, &properties);
    return (subgroups.supportedOperations & needed) == needed;
}

static void push_features(lua_State *lua, const Device *device) {
    const Features *all = &device->features;
    const VkPhysicalDeviceFeatures *core = &all->v10.features;
    lua_newtable(lua);
    gpu_set_bool(lua, "float16", all->v12.shaderFloat16 && all->v11.storageBuffer16BitAccess);
    gpu_set_bool(lua, "float64", core->shaderFloat64);
    gpu_set_bool(lua, "int64", core->shaderInt64);
    gpu_set_bool(lua, "subgroups", has_subgroups(device));
    gpu_set_bool(lua, "demote", all->v13.shaderDemoteToHelperInvocation);
    gpu_set_bool(lua, "vertex-stores", core->vertexPipelineStoresAndAtomics);
    gpu_set_bool(lua, "fragment-stores", core->fragmentStoresAndAtomics);
    gpu_set_bool(lua, "sample-shading", core->sampleRateShading);
    gpu_set_bool(lua, "multisample-storage-textures", core->shaderStorageImageMultisample);
    gpu_set_bool(lua, "descriptor-indexing", all->v12.descriptorIndexing);
    gpu_set_bool(lua, "multiview", all->v11.multiview);
    gpu_set_bool(lua, "clip-distance", core->shaderClipDistance);
}

static void push_limits(lua_State *lua, const VkPhysicalDeviceLimits *limits) {
    lua_newtable(lua);
    gpu_set_integer(lua, "sets", limits->maxBoundDescriptorSets < MAX_SETS ? limits->maxBoundDescriptorSets : MAX_SETS);
    gpu_set_integer(lua, "push_bytes", limits->maxPushConstantsSize);
    gpu_set_integer(lua, "uniform_bytes", limits->maxUniformBufferRange);
    gpu_set_integer(lua, "storage_bytes", limits->maxStorageBufferRange);
    gpu_set_integer(lua, "shared_bytes", limits->maxComputeSharedMemorySize);
    gpu_set_integer(lua, "uniform_alignment", (lua_Integer)limits->minUniformBufferOffsetAlignment);
    gpu_set_integer(lua, "storage_alignment", (lua_Integer)limits->minStorageBufferOffsetAlignment);
    gpu_set_integer(lua, "uniform_buffers", limits->maxPerStageDescriptorUniformBuffers);
    gpu_set_integer(lua, "storage_buffers", limits->maxPerStageDescriptorStorageBuffers);
    gpu_set_integer(lua, "textures", limits->maxPerStageDescriptorSampledImages);
    gpu_set_integer(lua, "samplers", limits->maxPerStageDescriptorSamplers);
    gpu_set_integer(lua, "images", limits->maxPerStageDescriptorStorageImages);
    gpu_set_integer(lua, "attributes", limits->maxVertexInputAttributes);
    gpu_set_integer(lua, "stream_stride", limits->maxVertexInputBindingStride);
    gpu_set_integer(lua, "varyings", limits->maxFragmentInputComponents / 4);
    gpu_set_integer(lua, "attachments",
                    limits->maxColorAttachments < MAX_COLORS ? limits->maxColorAttachments : MAX_COLORS);
    gpu_set_integer(lua, "workgroup_invocations", limits->maxComputeWorkGroupInvocations);
    gpu_set_integer(lua, "workgroup_x", limits->maxComputeWorkGroupSize[0]);
    gpu_set_integer(lua, "workgroup_y", limits->maxComputeWorkGroupSize[1]);
    gpu_set_integer(lua, "workgroup_z", limits->maxComputeWorkGroupSize[2]);
    gpu_set_triple(lua, "groups", limits->maxComputeWorkGroupCount);
}

int device_info(lua_State *lua) {
    const Device *device = gpu_check(lua, 1, &device_class);
    lua_newtable(lua);
    gpu_set_string(lua, "name", device->properties.deviceName);
    gpu_set_integer(lua, "minor_version", VK_API_VERSION_MINOR(device->properties.apiVersion));
    gpu_set_bool(lua, "draws", device->features.v13.dynamicRendering);
    push_features(lua, device);
    lua_setfield(lua, -2, "features");
    push_limits(lua, &device->properties.limits);
    lua_setfield(lua, -2, "limits");
    return 1;
}

int device_format(lua_State *lua) {
    const Device *device = gpu_check(lua, 1, &device_class);
    lua_settop(lua, 2);
    VkFormatProperties properties;
    vkGetPhysicalDeviceFormatProperties(device->physical, format_field(lua), &properties);
    VkFormatFeatureFlags image = properties.optimalTilingFeatures;
    lua_newtable(lua);
    gpu_set_bool(lua, "filter", image & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT);
    gpu_set_bool(lua, "storage", image & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT);
    gpu_set_bool(lua, "attachment",
                 image & (VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT | VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT));
    gpu_set_bool(lua, "blend", image & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT);
    gpu_set_bool(lua, "stream", properties.bufferFeatures & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT);
    return 1;
}
