/* Hooks for shader modules, pipelines and shader objects. */
#include "generated/hooks.h"

#include "layer/counting/twins.h"
#include "layer/objects/modules.h"
#include "layer/occupancy/declared.h"
#include "layer/recording/work.h"
#include "layer/submission/host_call.h"

VkResult on_CreateShaderModule(struct device *device, PFN_vkCreateShaderModule next,
                               const VkShaderModuleCreateInfo *info,
                               const VkAllocationCallbacks *allocator, VkShaderModule *handle)
{
    VkResult result = next(device->handle, info, allocator, handle);
    if (result != VK_SUCCESS)
        return result;
    module_created(device, *handle, info);
    occupancy_module_created(device, *handle, info);
    handle_map_add(&device->objects.shader_modules, HANDLE_KEY(*handle), module_hash(device, info));
    return result;
}

void on_DestroyShaderModule(struct device *device, PFN_vkDestroyShaderModule next,
                            VkShaderModule handle, const VkAllocationCallbacks *allocator)
{
    module_destroyed(device, handle);
    occupancy_module_destroyed(device, handle);
    handle_map_remove(&device->objects.shader_modules, HANDLE_KEY(handle));
    next(device->handle, handle, allocator);
}

static struct compile begin_compile(struct device *device, const char *function,
                                    describe_pipeline *describe, uint32_t count, const void *infos,
                                    size_t info_bytes, const VkAllocationCallbacks *allocator,
                                    void *handles)
{
    struct arena arena = {0};
    const void *passed_infos = occupancy_ask(device, &arena, infos, count, info_bytes);
    return (struct compile){
        .describe = describe,
        .infos = infos,
        .passed_infos = passed_infos,
        .arena = arena,
        .info_bytes = info_bytes,
        .handles = handles,
        .allocator = allocator,
        .map = describe == describe_shader ? &device->objects.shaders : &device->objects.pipelines,
        .call = host_call_begin(device, HOST_COMPILE, function, count),
    };
}

/* Our flag is in the driver's cache key, so a program that can ask for a pipeline without compiling
 * it would later miss what it has just made. The call is made again as the program gave it. */
static VkResult finish_and_fill_cache(struct device *device, struct compile *compile,
                                      VkPipelineCache cache, VkResult result)
{
    bool wanted = device->has_cache_control && compile->passed_infos != compile->infos &&
                  result >= 0 && result != VK_OPERATION_DEFERRED_KHR;
    pipelines_compiled(device, compile, result);
    uint32_t count = compile->call.count;
    VkPipeline *again = wanted ? calloc(count, sizeof *again) : NULL;
    if (!again)
        return result;
    pipelines_create_again(device, cache, count, compile->infos, NULL, again);
    for (uint32_t i = 0; i < count; i++)
        device->next.DestroyPipeline(device->handle, again[i], NULL);
    free(again);
    return result;
}

VkResult on_CreateGraphicsPipelines(struct device *device, PFN_vkCreateGraphicsPipelines next,
                                    VkPipelineCache cache, uint32_t count,
                                    const VkGraphicsPipelineCreateInfo *infos,
                                    const VkAllocationCallbacks *allocator, VkPipeline *handles)
{
    if (twins_want_spirv(device, count, infos, sizeof *infos, handles))
        return VK_PIPELINE_COMPILE_REQUIRED;
    struct compile compile = begin_compile(device, "vkCreateGraphicsPipelines", describe_graphics,
                                           count, infos, sizeof *infos, allocator, handles);
    return finish_and_fill_cache(
        device, &compile, cache,
        next(device->handle, cache, count, compile.passed_infos, allocator, handles));
}

VkResult on_CreateComputePipelines(struct device *device, PFN_vkCreateComputePipelines next,
                                   VkPipelineCache cache, uint32_t count,
                                   const VkComputePipelineCreateInfo *infos,
                                   const VkAllocationCallbacks *allocator, VkPipeline *handles)
{
    if (twins_want_spirv(device, count, infos, sizeof *infos, handles))
        return VK_PIPELINE_COMPILE_REQUIRED;
    struct compile compile = begin_compile(device, "vkCreateComputePipelines", describe_compute,
                                           count, infos, sizeof *infos, allocator, handles);
    return finish_and_fill_cache(
        device, &compile, cache,
        next(device->handle, cache, count, compile.passed_infos, allocator, handles));
}

VkResult
on_CreateRayTracingPipelinesKHR(struct device *device, PFN_vkCreateRayTracingPipelinesKHR next,
                                VkDeferredOperationKHR operation, VkPipelineCache cache,
                                uint32_t count, const VkRayTracingPipelineCreateInfoKHR *infos,
                                const VkAllocationCallbacks *allocator, VkPipeline *handles)
{
    struct compile compile =
        begin_compile(device, "vkCreateRayTracingPipelinesKHR", describe_ray_tracing, count, infos,
                      sizeof *infos, allocator, handles);
    /* A twin can take a pipeline's place only before the program has its handle. Vulkan lets any
     * call decline to be deferred. */
    compile.operation = device->counting.abilities.stages ? VK_NULL_HANDLE : operation;
    VkResult result = finish_and_fill_cache(device, &compile, cache,
                                            next(device->handle, compile.operation, cache, count,
                                                 compile.passed_infos, allocator, handles));
    return result == VK_SUCCESS && compile.operation != operation ? VK_OPERATION_NOT_DEFERRED_KHR
                                                                  : result;
}

VkResult on_CreateRayTracingPipelinesNV(struct device *device,
                                        PFN_vkCreateRayTracingPipelinesNV next,
                                        VkPipelineCache cache, uint32_t count,
                                        const VkRayTracingPipelineCreateInfoNV *infos,
                                        const VkAllocationCallbacks *allocator, VkPipeline *handles)
{
    struct compile compile =
        begin_compile(device, "vkCreateRayTracingPipelinesNV", describe_ray_tracing_nv, count,
                      infos, sizeof *infos, allocator, handles);
    return pipelines_compiled(
        device, &compile,
        next(device->handle, cache, count, compile.passed_infos, allocator, handles));
}

VkResult on_CreateShadersEXT(struct device *device, PFN_newerCreateShadersEXT next, uint32_t count,
                             const void *infos, const void *allocator, void *handles)
{
    struct compile compile =
        begin_compile(device, "vkCreateShadersEXT", describe_shader, count, infos,
                      sizeof(VkShaderCreateInfoEXT), allocator, handles);
    return pipelines_compiled(device, &compile,
                              next(device->handle, count, infos, allocator, handles));
}

void on_DestroyPipeline(struct device *device, PFN_vkDestroyPipeline next, VkPipeline handle,
                        const VkAllocationCallbacks *allocator)
{
    pipelines_destroyed(device, &device->objects.pipelines, HANDLE_KEY(handle), allocator);
    next(device->handle, handle, allocator);
}

void on_DestroyShaderEXT(struct device *device, PFN_newerDestroyShaderEXT next, uint64_t handle,
                         const void *allocator)
{
    pipelines_destroyed(device, &device->objects.shaders, handle, allocator);
    next(device->handle, handle, allocator);
}

VkResult on_GetShaderBinaryDataEXT(struct device *device, PFN_newerGetShaderBinaryDataEXT next,
                                   uint64_t handle, void *bytes, void *data)
{
    return next(device->handle, twin_hidden(device, &device->objects.shaders, handle), bytes, data);
}

/* What is linked from a library runs that library's twin, which may need more stack. */
VkDeviceSize on_GetRayTracingShaderGroupStackSizeKHR(
    struct device *device, PFN_vkGetRayTracingShaderGroupStackSizeKHR next, VkPipeline pipeline,
    uint32_t group, VkShaderGroupShaderKHR shader)
{
    uint64_t key = twin_hidden(device, &device->objects.pipelines, HANDLE_KEY(pipeline));
    return next(device->handle, (VkPipeline)key, group, shader);
}

VkResult on_DeferredOperationJoinKHR(struct device *device, PFN_vkDeferredOperationJoinKHR next,
                                     VkDeferredOperationKHR operation)
{
    VkResult result = next(device->handle, operation);
    if (result == VK_SUCCESS)
        pipelines_settle_deferred(device, operation, true);
    return result;
}

VkResult on_GetDeferredOperationResultKHR(struct device *device,
                                          PFN_vkGetDeferredOperationResultKHR next,
                                          VkDeferredOperationKHR operation)
{
    VkResult result = next(device->handle, operation);
    if (result != VK_NOT_READY)
        pipelines_settle_deferred(device, operation, true);
    return result;
}

void on_DestroyDeferredOperationKHR(struct device *device, PFN_vkDestroyDeferredOperationKHR next,
                                    VkDeferredOperationKHR operation,
                                    const VkAllocationCallbacks *allocator)
{
    pipelines_settle_deferred(device, operation, false);
    next(device->handle, operation, allocator);
}

static struct binding find_pipeline(const struct command_buffer *cb, VkPipeline pipeline)
{
    return binding_find(&cb->device->objects.pipelines, HANDLE_KEY(pipeline));
}

/* Apart, so that the short way needs no stack frame. */
__attribute__((noinline)) static void bind_pipeline(struct command_buffer *cb,
                                                    PFN_vkCmdBindPipeline next,
                                                    VkPipelineBindPoint point, VkPipeline pipeline)
{
    work_bind(cb, point, find_pipeline(cb, pipeline));
    next(cb->handle, point, pipeline);
}

void on_CmdBindPipeline(struct command_buffer *cb, PFN_vkCmdBindPipeline next,
                        VkPipelineBindPoint point, VkPipeline pipeline)
{
    if (cb->state.idle || (point == VK_PIPELINE_BIND_POINT_GRAPHICS &&
                           work_rebind_graphics(cb, find_pipeline(cb, pipeline))))
        next(cb->handle, point, pipeline);
    else
        bind_pipeline(cb, next, point, pipeline);
}

void on_CmdBindPipelineShaderGroupNV(struct command_buffer *cb,
                                     PFN_vkCmdBindPipelineShaderGroupNV next,
                                     VkPipelineBindPoint point, VkPipeline pipeline, uint32_t group)
{
    work_bind(cb, point, find_pipeline(cb, pipeline));
    next(cb->handle, point, pipeline, group);
}

void on_CmdBindShadersEXT(struct command_buffer *cb, PFN_newerCmdBindShadersEXT next,
                          uint32_t count, const void *stages, const void *shaders)
{
    work_bind_shaders(cb, count, stages, shaders);
    next(cb->handle, count, stages, shaders);
}
