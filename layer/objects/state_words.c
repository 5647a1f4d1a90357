#include "layer/objects/state_words.h"

#include "layer/device/device.h"
#include "layer/objects/create_info.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#define WORDS_BYTES 2048

/* A constant's type is not known here. As a float, anything below this would be subnormal. */
#define LEAST_HEXADECIMAL (1U << 23)

#define DYNAMIC(state) is_dynamic(info, VK_DYNAMIC_STATE_##state)
#define SWITCH(state, value) (DYNAMIC(state) ? "dynamic" : (value) ? "on" : "off")
#define WORD(words, value) ((uint32_t)(value) < COUNT_OF(words) ? (words)[value] : "other")

struct words {
    size_t length;
    char text[WORDS_BYTES];
};

__attribute__((format(printf, 2, 3))) static void say(struct words *words, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t room = WORDS_BYTES - words->length;
    size_t bytes = (size_t)vsnprintf(words->text + words->length, room, format, arguments);
    va_end(arguments);
    words->length += bytes < room ? bytes : room - 1;
    if (bytes >= room)
        stpcpy(words->text + WORDS_BYTES - sizeof "...", "...");
}

const char *specialization_words(struct text_pool *pool, const VkSpecializationInfo *constants)
{
    struct words words = {0};
    for (uint32_t i = 0; constants && i < constants->mapEntryCount; i++) {
        uint64_t bits;
        if (constant_bits(constants, i, &bits))
            say(&words, bits < LEAST_HEXADECIMAL ? "%s%u=%" PRIu64 : "%s%u=0x%" PRIx64,
                words.length ? " " : "", constants->pMapEntries[i].constantID, bits);
    }
    return text_pool_keep(pool, words.text);
}

static void say_equation(struct words *words, const char *channels, VkBlendOp operation,
                         VkBlendFactor source, VkBlendFactor destination)
{
    static const char *const operations[] = {"add", "subtract", "reverse_subtract", "min", "max"};
    static const char *const factors[] = {"zero",
                                          "one",
                                          "src_color",
                                          "one_minus_src_color",
                                          "dst_color",
                                          "one_minus_dst_color",
                                          "src_alpha",
                                          "one_minus_src_alpha",
                                          "dst_alpha",
                                          "one_minus_dst_alpha",
                                          "constant_color",
                                          "one_minus_constant_color",
                                          "constant_alpha",
                                          "one_minus_constant_alpha",
                                          "src_alpha_saturate",
                                          "src1_color",
                                          "one_minus_src1_color",
                                          "src1_alpha",
                                          "one_minus_src1_alpha"};
    say(words, ", %s %s", channels, WORD(operations, operation));
    if (operation < VK_BLEND_OP_MIN) /* the others take no factors */
        say(words, "(%s, %s)", WORD(factors, source), WORD(factors, destination));
}

static void say_attachment(struct words *words, const VkGraphicsPipelineCreateInfo *info,
                           const VkPipelineColorBlendAttachmentState *blend)
{
    say(words, "%s", blend->blendEnable ? "on" : "off");
    if (blend->blendEnable &&
        (DYNAMIC(COLOR_BLEND_EQUATION_EXT) || DYNAMIC(COLOR_BLEND_ADVANCED_EXT))) {
        say(words, ", equation dynamic");
    } else if (blend->blendEnable) {
        say_equation(words, "color", blend->colorBlendOp, blend->srcColorBlendFactor,
                     blend->dstColorBlendFactor);
        say_equation(words, "alpha", blend->alphaBlendOp, blend->srcAlphaBlendFactor,
                     blend->dstAlphaBlendFactor);
    }
    bool is_fixed = !DYNAMIC(COLOR_WRITE_MASK_EXT);
    say(words, ", writes %s", !is_fixed ? "dynamic" : blend->colorWriteMask ? "" : "nothing");
    for (int channel = 0; is_fixed && channel < 4; channel++)
        if (blend->colorWriteMask >> channel & 1)
            say(words, "%c", "RGBA"[channel]);
}

static const char *blend_words(struct text_pool *pool, const VkGraphicsPipelineCreateInfo *info)
{
    const VkPipelineColorBlendStateCreateInfo *state = info->pColorBlendState;
    if (!state || DYNAMIC(COLOR_BLEND_ENABLE_EXT))
        return "dynamic";
    struct words words = {0};
    for (uint32_t i = 0; i < state->attachmentCount; i++) {
        if (state->attachmentCount > 1)
            say(&words, "%s%u: ", i ? "; " : "", i);
        say_attachment(&words, info, &state->pAttachments[i]);
    }
    if (DYNAMIC(LOGIC_OP_ENABLE_EXT) || state->logicOpEnable)
        say(&words, "; logic op %s", SWITCH(LOGIC_OP_ENABLE_EXT, true));
    return text_pool_keep(pool, words.text);
}

static const char *depth_words(struct text_pool *pool, const VkGraphicsPipelineCreateInfo *info)
{
    static const char *const comparisons[] = {
        "never", "less", "equal", "less_or_equal", "greater", "not_equal", "greater_or_equal",
        "always"};
    const VkPipelineDepthStencilStateCreateInfo *state = info->pDepthStencilState;
    if (!state)
        return "dynamic";
    struct words words = {0};
    say(&words, "test %s", SWITCH(DEPTH_TEST_ENABLE, state->depthTestEnable));
    if (DYNAMIC(DEPTH_TEST_ENABLE) || state->depthTestEnable)
        say(&words, ", compare %s, write %s",
            DYNAMIC(DEPTH_COMPARE_OP) ? "dynamic" : WORD(comparisons, state->depthCompareOp),
            SWITCH(DEPTH_WRITE_ENABLE, state->depthWriteEnable));
    say(&words, ", stencil %s", SWITCH(STENCIL_TEST_ENABLE, state->stencilTestEnable));
    return text_pool_keep(pool, words.text);
}

static const char *sample_words(struct text_pool *pool, const VkGraphicsPipelineCreateInfo *info)
{
    const VkPipelineMultisampleStateCreateInfo *state = info->pMultisampleState;
    if (!state)
        return "dynamic";
    struct words words = {0};
    if (DYNAMIC(RASTERIZATION_SAMPLES_EXT))
        say(&words, "dynamic");
    else
        say(&words, "%u per pixel", (unsigned)state->rasterizationSamples);
    if (state->sampleShadingEnable)
        say(&words, ", sample shading on");
    if (DYNAMIC(ALPHA_TO_COVERAGE_ENABLE_EXT) || state->alphaToCoverageEnable)
        say(&words, ", alpha to coverage %s", SWITCH(ALPHA_TO_COVERAGE_ENABLE_EXT, true));
    return text_pool_keep(pool, words.text);
}

bool makeup_add_state(struct device *device, struct makeup *makeup,
                      const VkGraphicsPipelineCreateInfo *info)
{
    struct text_pool *pool = &device->pipelines.texts;
    VkGraphicsPipelineLibraryFlagsEXT parts = graphics_parts(info);
    if ((parts & PART_GEOMETRY) && info->pRasterizationState && !DYNAMIC(RASTERIZER_DISCARD_ENABLE))
        makeup->discards = info->pRasterizationState->rasterizerDiscardEnable;
    if (makeup->discards || !(parts & (PART_FRAGMENT | PART_OUTPUT)))
        return true;
    if (info->renderPass &&
        !handle_map_get(&device->objects.render_passes, HANDLE_KEY(info->renderPass)))
        return false;

    /* With dynamic rendering, only the output part knows the attachments. */
    struct subpass subpass = attachments_of(device, info, parts);
    makeup->lacks_depth |= (info->renderPass || (parts & PART_OUTPUT)) && !subpass.has_depth;
    if ((parts & PART_FRAGMENT) && !makeup->lacks_depth &&
        !(makeup->depth = depth_words(pool, info)))
        return false;
    const VkPipelineDepthStencilStateCreateInfo *tests = info->pDepthStencilState;
    if ((parts & PART_FRAGMENT) && !makeup->lacks_depth && tests)
        makeup->skips_tests = !DYNAMIC(DEPTH_TEST_ENABLE) && !tests->depthTestEnable &&
                              !DYNAMIC(STENCIL_TEST_ENABLE) && !tests->stencilTestEnable;
    if (!(parts & PART_OUTPUT))
        return true;
    makeup->lacks_alpha_to_coverage = info->pMultisampleState &&
                                      !DYNAMIC(ALPHA_TO_COVERAGE_ENABLE_EXT) &&
                                      !info->pMultisampleState->alphaToCoverageEnable;
    makeup->blend = subpass.has_color ? blend_words(pool, info) : "no color attachment";
    makeup->samples = sample_words(pool, info);
    return makeup->blend && makeup->samples;
}
