#include "tests/counting/player/rays.h"

#include "core/base/spelling.h"

#include <string.h>

#define HANDLE_BYTES 32 /* the specification allows no other size */

static VkAccelerationStructureKHR bottom, top;

static VkDeviceAddress upload(const void *bytes, size_t size_bytes)
{
    struct buffer buffer = buffer_create(
        &gpu, size_bytes,
        VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR | ADDRESSED);
    memcpy(buffer.mapped, bytes, size_bytes);
    return buffer.address;
}

static VkAccelerationStructureKHR build(VkCommandBuffer commands,
                                        VkAccelerationStructureTypeKHR type,
                                        VkAccelerationStructureGeometryKHR geometry)
{
    geometry.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR;
    VkAccelerationStructureBuildGeometryInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
        .type = type,
        .geometryCount = 1,
        .pGeometries = &geometry};
    const VkAccelerationStructureBuildRangeInfoKHR range = {.primitiveCount = 1}, *ranges = &range;
    VkAccelerationStructureBuildSizesInfoKHR sizes = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
    CALL(vkGetAccelerationStructureBuildSizesKHR, gpu.device,
         VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &info, &range.primitiveCount, &sizes);
    struct buffer storage =
        buffer_create(&gpu, sizes.accelerationStructureSize,
                      VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR | ADDRESSED);
    VkAccelerationStructureCreateInfoKHR structure = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
        .buffer = storage.handle,
        .size = storage.size_bytes,
        .type = type};
    VK_CHECK(CALL(vkCreateAccelerationStructureKHR, gpu.device, &structure, NULL,
                  &info.dstAccelerationStructure));
    info.scratchData.deviceAddress =
        buffer_create(&gpu, sizes.buildScratchSize, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | ADDRESSED)
            .address;
    CALL(vkCmdBuildAccelerationStructuresKHR, commands, 1, &info, &ranges);
    full_barrier(commands);
    return info.dstAccelerationStructure;
}

void scene_build(VkCommandBuffer commands)
{
    static const VkAabbPositionsKHR box = {0, 0, 0, 1, 1, 1};
    VkAccelerationStructureGeometryKHR boxes = {
        .geometryType = VK_GEOMETRY_TYPE_AABBS_KHR,
        .geometry.aabbs = {.sType =
                               VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR,
                           .data.deviceAddress = upload(&box, sizeof box),
                           .stride = sizeof box},
        .flags = VK_GEOMETRY_NO_DUPLICATE_ANY_HIT_INVOCATION_BIT_KHR};
    bottom = build(commands, VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR, boxes);

    VkAccelerationStructureDeviceAddressInfoKHR address = {
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR, NULL, bottom};
    VkAccelerationStructureInstanceKHR instance = {
        .transform = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}},
        .mask = 0xff,
        .accelerationStructureReference =
            CALL(vkGetAccelerationStructureDeviceAddressKHR, gpu.device, &address)};
    VkAccelerationStructureGeometryKHR instances = {
        .geometryType = VK_GEOMETRY_TYPE_INSTANCES_KHR,
        .geometry.instances = {
            .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
            .data.deviceAddress = upload(&instance, sizeof instance)}};
    top = build(commands, VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR, instances);

    VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .pNext =
            &(VkWriteDescriptorSetAccelerationStructureKHR){
                VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR, NULL, 1, &top},
        .dstSet = desk.set,
        .dstBinding = 4,
        .descriptorCount = 1,
        .descriptorType = VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR};
    vkUpdateDescriptorSets(gpu.device, 1, &write, 0, NULL);
}

void scene_destroy(void)
{
    CALL(vkDestroyAccelerationStructureKHR, gpu.device, top, NULL);
    CALL(vkDestroyAccelerationStructureKHR, gpu.device, bottom, NULL);
}

/* Returns how many groups the order's own stages form. */
static uint32_t form_groups(const struct order *order, VkRayTracingShaderGroupCreateInfoKHR *groups)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < order->stage_count; i++) {
        VkShaderStageFlagBits stage = order->stages[i].stage;
        bool hit = stage == VK_SHADER_STAGE_INTERSECTION_BIT_KHR;
        if (stage == VK_SHADER_STAGE_ANY_HIT_BIT_KHR && count) {
            groups[count - 1].anyHitShader = i;
        } else if (stage == VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR && count) {
            groups[count - 1].closestHitShader = i;
        } else {
            order->product->groups[count] = stage;
            groups[count++] = (VkRayTracingShaderGroupCreateInfoKHR){
                .sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
                .type = hit ? VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR
                            : VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR,
                .generalShader = hit ? VK_SHADER_UNUSED_KHR : i,
                .closestHitShader = VK_SHADER_UNUSED_KHR,
                .anyHitShader = VK_SHADER_UNUSED_KHR,
                .intersectionShader = hit ? i : VK_SHADER_UNUSED_KHR};
        }
    }
    return count;
}

/* A pipeline's groups are its own, then those of each library in turn. */
static void inherit_groups(const struct order *order)
{
    struct product *product = order->product;
    for (uint32_t i = 0; i < order->words.count; i++) {
        const char *name = spelling_after(order->words.at[i], "with=");
        for (uint32_t j = 0; name && j < product_named(name)->group_count; j++) {
            REQUIRE(product->group_count < MAX_STAGES);
            product->groups[product->group_count++] = product_named(name)->groups[j];
        }
    }
}

void rays_make(const struct order *orders, uint32_t count, VkPipeline *pipelines)
{
    static const VkRayTracingPipelineInterfaceCreateInfoKHR interface = {
        VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_INTERFACE_CREATE_INFO_KHR, NULL, 16, 16};
    VkRayTracingShaderGroupCreateInfoKHR groups[MAX_ORDERS][MAX_STAGES];
    VkRayTracingPipelineCreateInfoKHR infos[MAX_ORDERS];
    for (uint32_t i = 0; i < count; i++) {
        const struct order *order = &orders[i];
        order->product->group_count = form_groups(order, groups[i]);
        infos[i] = (VkRayTracingPipelineCreateInfoKHR){
            .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
            .pNext = order->chain,
            .flags = order->flags,
            .stageCount = order->stage_count,
            .pStages = order->stages,
            .groupCount = order->product->group_count,
            .pGroups = groups[i],
            .maxPipelineRayRecursionDepth = 1,
            .pLibraryInfo = order->link.libraryCount ? &order->link : NULL,
            .pLibraryInterface = words_have(&desk.options, "libraries") ? &interface : NULL,
            .layout = desk.layout,
            .basePipelineHandle = order->base,
            .basePipelineIndex = order->base_index};
        inherit_groups(order);
    }

    VkDeferredOperationKHR operation = VK_NULL_HANDLE;
    if (words_have(&orders->words, "deferred"))
        VK_CHECK(CALL(vkCreateDeferredOperationKHR, gpu.device, NULL, &operation));
    VkResult result = CALL(vkCreateRayTracingPipelinesKHR, gpu.device, operation, desk.cache, count,
                           infos, NULL, pipelines);
    REQUIRE(result >= 0);
    if (!operation)
        return;
    while ((result = CALL(vkGetDeferredOperationResultKHR, gpu.device, operation)) == VK_NOT_READY)
        CALL(vkDeferredOperationJoinKHR, gpu.device, operation);
    VK_CHECK(result);
    CALL(vkDestroyDeferredOperationKHR, gpu.device, operation, NULL);
}

static VkStridedDeviceAddressRegionKHR table_of(const struct product *product,
                                                VkShaderStageFlagBits stage)
{
    for (uint32_t i = 0; i < product->group_count; i++) {
        if (product->groups[i] != stage)
            continue;
        struct buffer table = buffer_create(
            &gpu, HANDLE_BYTES, VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR | ADDRESSED);
        VK_CHECK(CALL(vkGetRayTracingShaderGroupHandlesKHR, gpu.device, product->pipeline, i, 1,
                      HANDLE_BYTES, table.mapped));
        return (VkStridedDeviceAddressRegionKHR){table.address, HANDLE_BYTES, HANDLE_BYTES};
    }
    return (VkStridedDeviceAddressRegionKHR){0};
}

void rays_trace(VkCommandBuffer commands, const struct product *product, uint32_t width)
{
    VkStridedDeviceAddressRegionKHR generation = table_of(product, VK_SHADER_STAGE_RAYGEN_BIT_KHR),
                                    miss = table_of(product, VK_SHADER_STAGE_MISS_BIT_KHR),
                                    hit = table_of(product, VK_SHADER_STAGE_INTERSECTION_BIT_KHR),
                                    callable = table_of(product, VK_SHADER_STAGE_CALLABLE_BIT_KHR);
    CALL(vkCmdTraceRaysKHR, commands, &generation, &miss, &hit, &callable, width, 1, 1);
}
