#include "cli/model/annotation/debug_switches.h"

#include <string.h>

/* By a part of the engine's or the application's name in VkApplicationInfo. */
static const struct {
    const char *name, *advice;
} programs[] = {
    {"ggml", "Build llama.cpp or ggml with -DGGML_VULKAN_SHADER_DEBUG_INFO=ON to get them."},
    {"wgpu", "wgpu gives them with InstanceFlags::DEBUG, which WGPU_DEBUG=1 sets if the program "
             "calls with_env."},
    {"godot", "Run Godot with --generate-spirv-debug-info to get them, after deleting its shader "
              "cache."},
    {"libplacebo", "libplacebo has no switch for them."},
    {"zink", "Zink translates the shaders, and has no switch for them."},
    {"dxvk", "DXVK translates the shaders, and has no switch for them. DXVK_SHADER_DUMP_PATH "
             "saves the originals."},
    {"vkd3d", "vkd3d translates the shaders, and has no switch for them. VKD3D_SHADER_DUMP_PATH "
              "saves the originals."},
};

/* By the tool's number in Khronos's registry of SPIR-V generators. */
static const struct {
    uint32_t generator;
    const char *advice;
} compilers[] = {
    {8, "glslang made it: compile with -g or -gVS to get them."},
    {13, "glslc or shaderc made it: compile with -g to get them, which also works with -O."},
    {14, "DXC made it: compile with -Zi to get them."},
    {23, "Tint made it, which has no switch for them."},
    {28, "naga made it: set its DEBUG flag to get them."},
    {40, "Slang made it: compile with -g2 to get them."},
};

const char *switch_for_lines(const struct capture *capture, const struct saved_module *module)
{
    for (size_t i = 0; i < COUNT_OF(programs); i++)
        if (strcasestr(capture_text(capture, FACT_ENGINE), programs[i].name) ||
            strcasestr(capture_text(capture, FACT_APPLICATION), programs[i].name))
            return programs[i].advice;
    for (size_t i = 0; i < COUNT_OF(compilers); i++)
        if (module->generator == compilers[i].generator)
            return compilers[i].advice;
    return "Compile with -g (glslang, glslc), -Zi (DXC) or -g2 (Slang) to get them.";
}
