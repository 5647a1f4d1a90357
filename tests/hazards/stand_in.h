/* Commands that no Vulkan has, which the layer in stand_in.c offers. Each does the work of the real
 * command that it is named after. */
#ifndef VKLAP_TESTS_HAZARDS_STAND_IN_H
#define VKLAP_TESTS_HAZARDS_STAND_IN_H

#include <vulkan/vulkan_core.h>

typedef PFN_vkCmdBeginConditionalRenderingEXT PFN_vkCmdBeginConditionalRenderingEXTTEST;
typedef PFN_vkCmdBeginRendering PFN_vkCmdBeginRenderingTEST;
typedef PFN_vkCmdEndRendering PFN_vkCmdEndRenderingTEST;
typedef PFN_vkCmdBindPipeline PFN_vkCmdBindPipelineTEST;
typedef PFN_vkCmdDispatch PFN_vkCmdDispatchTEST;
typedef PFN_vkCmdDraw PFN_vkCmdDrawTEST;

/* It prints its arguments, which overflow both kinds of register, and returns VK_INCOMPLETE. */
#define PRINT_PARAMETERS                                                                           \
    VkCommandBuffer commands, uint32_t a, float b, uint64_t c, double d, const char *e, float f,   \
        uint16_t g, float h, uint64_t i, float j, int32_t k, float l, uint64_t m, float n,         \
        uint32_t o, float p, uint64_t q, float r, uint32_t s, double t, uint64_t u
typedef VkResult(VKAPI_PTR *PFN_vkCmdPrintTEST)(PRINT_PARAMETERS);

/* This and a number below SPARE_COMMANDS name a command that may be looked up but not called. */
#define SPARE_COMMAND "vkCmdBeginSpare"
#define SPARE_COMMANDS 1000

#endif
