/* What one `make` step asks for, and the pipelines and shader objects that came of such steps. */
#ifndef VKLAP_TESTS_COUNTING_PLAYER_ORDER_H
#define VKLAP_TESTS_COUNTING_PLAYER_ORDER_H

#include "tests/counting/player/desk.h"
#include "tests/occupancy/shader_files.h"

#define MAX_STAGES 6
#define MAX_ORDERS 4 /* in one call */

struct product {
    const char *name; /* NULL once it is destroyed */
    VkShaderStageFlags stages;
    VkPipeline pipeline;
#ifdef VK_VERSION_1_4
    VkShaderEXT shader;
#endif
    uint32_t group_count;
    VkShaderStageFlagBits groups[MAX_STAGES]; /* the first stage of each ray-tracing group */
};

struct product *product_named(const char *name);
void product_destroy(struct product *product);
void products_destroy(void);

/* The parts of a create info that every kind shares. It points into itself. */
struct order {
    struct words words;
    struct product *product;
    uint32_t stage_count;
    struct shader_file files[MAX_STAGES];
    VkSpecializationInfo constants[MAX_STAGES];
    VkShaderModuleCreateInfo modules[MAX_STAGES];
    VkPipelineShaderStageCreateInfo stages[MAX_STAGES];
    VkPipelineCreateFlags flags;
    VkPipeline base;
    int32_t base_index;
    VkPipeline libraries[MAX_STAGES];
    VkPipelineLibraryCreateInfoKHR link;
    VkPipelineCreationFeedback feedback[1 + MAX_STAGES];
    VkPipelineCreationFeedbackCreateInfo feedback_request;
    const void *chain;
};

/* Makes everything in "NAME WORDS + NAME WORDS ..." with one call. The modules and the code are
 * gone when it returns. */
void make(char *text);

#endif
