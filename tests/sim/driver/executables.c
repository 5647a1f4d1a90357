#include "tests/sim/driver/executables.h"

#include "tests/sim/driver/entry.h"

#include <stdio.h>
#include <string.h>

#define MAX_EXECUTABLES 8
#define MAX_STATISTICS 32

struct executable {
    VkPipelineExecutablePropertiesKHR properties;
    VkPipelineExecutableStatisticKHR statistics[MAX_STATISTICS];
    uint32_t statistic_count;
};

bool sim_executables_withhold(const char *name)
{
    if (strcmp(name, "VK_AMD_shader_core_properties") == 0 ||
        strcmp(name, "VK_AMD_shader_core_properties2") == 0)
        return !sim_config.unit_simds;
    if (strcmp(name, "VK_NV_shader_sm_builtins") == 0)
        return !sim_config.unit_subgroups;
    return !sim_config.executables &&
           sim_listed(SIM_EXECUTABLES_EXTENSION
                      ",pipelineExecutableInfo,"
                      "VK_KHR_acceleration_structure,VK_KHR_deferred_host_operations,VK_KHR_ray_"
                      "tracing_pipeline,"
                      "VK_KHR_pipeline_library,VK_EXT_graphics_pipeline_library",
                      name);
}

void sim_fill_core_properties(void *node)
{
    VkStructureType type = ((VkBaseOutStructure *)node)->sType;
    if (type == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_AMD) {
        VkPhysicalDeviceShaderCorePropertiesAMD *core = node;
        sim_check(sim_config.unit_simds, "not_offered", "AMD's core properties");
        core->simdPerComputeUnit = sim_config.unit_simds;
        core->wavefrontsPerSimd = sim_config.simd_subgroups;
        core->vgprsPerSimd = sim_config.simd_registers;
        core->sgprsPerSimd = sim_config.simd_scalar_registers;
    } else if (type == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_2_AMD) {
        ((VkPhysicalDeviceShaderCoreProperties2AMD *)node)->activeComputeUnitCount =
            sim_config.units;
    } else if (type == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SM_BUILTINS_PROPERTIES_NV) {
        VkPhysicalDeviceShaderSMBuiltinsPropertiesNV *sm = node;
        sim_check(sim_config.unit_subgroups, "not_offered", "NVIDIA's SM properties");
        sm->shaderSMCount = sim_config.units;
        sm->shaderWarpsPerSM = sim_config.unit_subgroups;
    } else if (type == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES) {
        VkPhysicalDeviceSubgroupSizeControlProperties *control = node;
        control->minSubgroupSize = 32;
        control->maxSubgroupSize = sim_config.max_subgroup_size;
    }
}

void sim_finish_pipeline(struct sim_pipeline *pipeline, const void *chain)
{
    if (!pipeline || !sim_config.executables)
        return;
#ifdef VK_KHR_maintenance5
    const VkPipelineCreateFlags2CreateInfoKHR *flags2 =
        sim_find(chain, VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR);
    if (flags2)
        pipeline->flags = (VkPipelineCreateFlags)flags2->flags;
#endif
    const VkPipelineLibraryCreateInfoKHR *link =
        sim_find(chain, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    for (uint32_t i = 0; link && i < link->libraryCount; i++)
        pipeline->stages |= SIM_OBJECT(sim_pipeline, link->pLibraries[i])->stages;
    sim_log("pipeline_flags %u", pipeline->flags);
    if (pipeline->flags & VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR)
        sim_check(sim_enabled(pipeline->object.device, SIM_EXECUTABLES_EXTENSION), "not_enabled",
                  SIM_EXECUTABLES_EXTENSION);
}

static void parse_statistic(VkPipelineExecutableStatisticKHR *statistic, const char *line)
{
    char *end = NULL;
    statistic->sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR;
    if (line[0] == 'f') {
        statistic->format = VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_FLOAT64_KHR;
        statistic->value.f64 = strtod(line + 1, &end);
    } else if (line[0] == 'i') {
        statistic->format = VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR;
        statistic->value.i64 = strtoll(line + 1, &end, 0);
    } else if (line[0] == 'b') {
        statistic->format = VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR;
        statistic->value.u64 = UINT64_MAX; /* a driver sets only the member that it means */
        statistic->value.b32 = (VkBool32)strtoul(line + 1, &end, 0);
    } else {
        statistic->format = VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR;
        statistic->value.u64 = strtoull(line + 1, &end, 0);
    }
    snprintf(statistic->name, sizeof statistic->name, "%s", end + 1);
}

/* The caller frees them. */
static struct executable *read_executables(VkDevice device, VkPipeline handle, uint32_t *count)
{
    const struct sim_pipeline *pipeline = SIM_OBJECT(sim_pipeline, handle);
    sim_check_alive(&pipeline->object);
    sim_check(sim_enabled(sim_device(device), "pipelineExecutableInfo"), "not_enabled",
              "pipelineExecutableInfo");

    struct executable *executables = sim_allocate(MAX_EXECUTABLES * sizeof *executables);
    struct executable *current = NULL;
    FILE *file = fopen(sim_config.executables, "r");
    if (!file)
        abort();
    *count = 0;
    for (char line[VK_MAX_DESCRIPTION_SIZE], *end; fgets(line, sizeof line, file);) {
        line[strcspn(line, "\n")] = '\0';
        if (line[0] == 'e') {
            VkShaderStageFlags stages = strtoul(line + 1, &end, 0);
            bool applies = !(stages & ~pipeline->stages) && *count < MAX_EXECUTABLES;
            current = applies ? &executables[(*count)++] : NULL;
            if (!current)
                continue;
            current->properties.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR;
            current->properties.stages = stages;
            current->properties.subgroupSize = strtoul(end, &end, 0);
            snprintf(current->properties.name, VK_MAX_DESCRIPTION_SIZE, "%s", end + 1);
        } else if (line[0] && current && current->statistic_count < MAX_STATISTICS) {
            parse_statistic(&current->statistics[current->statistic_count++], line);
        }
    }
    fclose(file);
    return executables;
}

static VkResult list_executables(VkDevice device, const VkPipelineInfoKHR *info, uint32_t *count,
                                 VkPipelineExecutablePropertiesKHR *out)
{
    const char *function = "vkGetPipelineExecutablePropertiesKHR";
    if (sim_fails(sim_is_added(function), function))
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    uint32_t found = 0;
    struct executable *executables = read_executables(device, info->pipeline, &found);
    VkPipelineExecutablePropertiesKHR properties[MAX_EXECUTABLES];
    for (uint32_t i = 0; i < found; i++)
        properties[i] = executables[i].properties;
    free(executables);
    return sim_enumerate(properties, found, sizeof *properties, count, out);
}

static VkResult list_statistics(VkDevice device, const VkPipelineExecutableInfoKHR *info,
                                uint32_t *count, VkPipelineExecutableStatisticKHR *out)
{
    const char *function = "vkGetPipelineExecutableStatisticsKHR";
    if (sim_fails(sim_is_added(function), function))
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    sim_check(SIM_OBJECT(sim_pipeline, info->pipeline)->flags &
                  VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR,
              "statistics_not_captured", function);
    uint32_t found = 0;
    struct executable *executables = read_executables(device, info->pipeline, &found);
    VkResult result = VK_ERROR_UNKNOWN;
    if (sim_check(info->executableIndex < found, "no_such_executable", function)) {
        const struct executable *chosen = &executables[info->executableIndex];
        result =
            sim_enumerate(chosen->statistics, chosen->statistic_count, sizeof *out, count, out);
    }
    free(executables);
    return result;
}

/* Each executable has a form that is text, and one that is not. */
static VkResult list_representations(VkDevice device, const VkPipelineExecutableInfoKHR *info,
                                     uint32_t *count,
                                     VkPipelineExecutableInternalRepresentationKHR *out)
{
    const char *function = "vkGetPipelineExecutableInternalRepresentationsKHR";
    if (sim_fails(sim_is_added(function), function))
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    sim_check(SIM_OBJECT(sim_pipeline, info->pipeline)->flags &
                  VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR,
              "representations_not_captured", function);
    uint32_t found = 0;
    struct executable *executables = read_executables(device, info->pipeline, &found);
    char text[2 * VK_MAX_DESCRIPTION_SIZE] = "";
    if (sim_check(info->executableIndex < found, "no_such_executable", function))
        snprintf(text, sizeof text, "code of %s",
                 executables[info->executableIndex].properties.name);
    free(executables);
    if (!out || *count > 2)
        *count = 2;
    for (uint32_t i = 0; out && i < *count; i++) {
        out[i].isText = i == 1;
        stpcpy(out[i].name, out[i].isText ? "Assembly" : "Binary");
        if (out[i].pData)
            snprintf(out[i].pData, out[i].dataSize, "%s", text);
        else
            out[i].dataSize = strlen(text) + 1;
    }
    return *count < 2 ? VK_INCOMPLETE : VK_SUCCESS;
}

const struct sim_entry sim_executable_entries[] = {
    SIM_EXTENSION(SIM_EXECUTABLES_EXTENSION, vkGetPipelineExecutablePropertiesKHR,
                  list_executables),
    SIM_EXTENSION(SIM_EXECUTABLES_EXTENSION, vkGetPipelineExecutableStatisticsKHR, list_statistics),
    SIM_EXTENSION(SIM_EXECUTABLES_EXTENSION, vkGetPipelineExecutableInternalRepresentationsKHR,
                  list_representations),
    {0},
};
