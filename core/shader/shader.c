#include "core/shader/shader.h"

struct shader shader_blank(shader_stage_set stages)
{
    struct shader shader = {.stages = stages};
    for (int i = 0; i < FIGURE_COUNT; i++)
        shader.figures[i] = FIGURE_UNKNOWN;
    return shader;
}

static uint32_t figure_or(const struct shader *shader, enum figure figure, uint32_t otherwise)
{
    return shader_has(shader, figure) ? shader->figures[figure] : otherwise;
}

/* AMD runs task shaders as compute. The hardware groups any other stage in ways of its own. */
static bool runs_as_compute(const struct shader *shader, const struct gpu *gpu)
{
    return shader->stages == SHADER_BIT(COMPUTE) ||
           (shader->stages == SHADER_BIT(TASK) && gpu->vendor == GPU_VENDOR_AMD);
}

/* False if an input is unknown. The shader's notes say why. */
static bool take_use(const struct shader *shader, struct occupancy_input *input)
{
    uint32_t *use = input->use;
    use[LIMITER_REGISTERS] = shader->figures[FIGURE_REGISTERS];
    use[LIMITER_SCALAR_REGISTERS] = figure_or(shader, FIGURE_SCALAR_REGISTERS, 0);
    if (runs_as_compute(shader, input->gpu)) {
        use[LIMITER_WORKGROUP_SIZE] = shader->figures[FIGURE_WORKGROUP_SIZE];
        use[LIMITER_SHARED_MEMORY] =
            figure_or(shader, FIGURE_DRIVER_SHARED_BYTES, shader->figures[FIGURE_SHARED_BYTES]);
    } else if (shader->stages == SHADER_BIT(FRAGMENT) && input->gpu->vendor == GPU_VENDOR_AMD) {
        use[LIMITER_SHARED_MEMORY] = figure_or(shader, FIGURE_DRIVER_SHARED_BYTES, 0);
    }
    for (int i = 0; i < LIMITER_COUNT; i++)
        if (use[i] == FIGURE_UNKNOWN)
            return false;
    return true;
}

static bool agrees_at_other_size(const struct assessment *assessment)
{
    struct occupancy_input other = assessment->input;
    other.subgroup_size = other.gpu->subgroup_sizes[1];
    if (other.subgroup_size == 0)
        return true;
    struct occupancy result = occupancy_of(&other);
    return result.subgroups == assessment->result.subgroups &&
           result.limiters == assessment->result.limiters;
}

struct assessment shader_assess(const struct shader *shader, const struct gpu *gpu)
{
    struct assessment blank = {.notes = shader->notes & ~SHADER_NOTES_OF_MODEL};
    if (!gpu) {
        blank.notes |= SHADER_NOTE(NO_MODEL);
        return blank;
    }

    uint32_t size = shader->figures[FIGURE_SUBGROUP_SIZE];
    bool size_is_known = gpu_has_subgroup_size(gpu, size);
    struct assessment assessment = {
        .known = true,
        .notes = blank.notes | (runs_as_compute(shader, gpu) ? 0 : SHADER_NOTE(UPPER_BOUND)),
        .input = {.gpu = gpu,
                  .paired_units = shader->paired_units && gpu->pairs_units,
                  .subgroup_size = size_is_known ? size : gpu->subgroup_sizes[0]}};
    if (!take_use(shader, &assessment.input))
        return blank;

    assessment.result = occupancy_of(&assessment.input);
    if (!size_is_known && !agrees_at_other_size(&assessment)) {
        blank.notes |= SHADER_NOTE(UNKNOWN_SUBGROUP_SIZE);
        return blank;
    }
    if (size_is_known || gpu->subgroup_sizes[1] == 0)
        assessment.step = occupancy_next_step(&assessment.input);
    return assessment;
}

struct assessment shader_assess_compiled(const struct shader *shader, const struct gpu *gpu)
{
    struct assessment assessment = shader_assess(shader, gpu);
    if (assessment.known && assessment.result.workgroups == 0)
        return (struct assessment){.notes = assessment.notes | SHADER_NOTE(DOES_NOT_FIT)};
    return assessment;
}

const char *figure_name(enum figure figure)
{
    static const char *const names[] = {
#define X(id, name) #name,
        FIGURES(X)
#undef X
    };
    return names[figure];
}

const char *shader_note_name(enum shader_note note)
{
    static const char *const names[] = {
#define X(id, name, text) #name,
        SHADER_NOTES(X)
#undef X
    };
    return names[note];
}

const char *shader_note_explanation(enum shader_note note)
{
    static const char *const texts[] = {
#define X(id, name, text) text,
        SHADER_NOTES(X)
#undef X
    };
    return texts[note];
}
