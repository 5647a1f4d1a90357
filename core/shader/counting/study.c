#include "core/shader/counting/study.h"

/* A counter that repeats is a variable of the entry point's, and the driver compiles the code that
 * adds them all up once for each place where an invocation can end. */
#define MAX_COUNTERS 16384
#define MAX_FLUSHED_COUNTERS 65536

/* More than the rewriting takes for each counter and insertion, and for its functions. */
#define IDS_EACH 128
#define IDS_ONCE 1024

static int compare_insertions(const void *left, const void *right)
{
    const struct insertion *a = left, *b = right;
    return a->place != b->place ? (a->place < b->place ? -1 : 1) : (int)a->kind - (int)b->kind;
}

static void check_size(struct study *study)
{
    uint64_t counters = study->uses.count;
    uint64_t id_bound = study->id_bound + IDS_ONCE +
                        IDS_EACH * (uint64_t)(study->uses.count + study->insertions.count);
    if (counters > MAX_COUNTERS || counters * (study->flush_count + 1) > MAX_FLUSHED_COUNTERS ||
        id_bound > SPIRV_MAX_ID_BOUND ||
        instruction_at(study, study->entry_place).count + 2 * counters + IDS_ONCE > UINT16_MAX)
        study_fail(study, COUNT_TOO_LARGE);
}

static void read_shader(struct study *study)
{
    const struct count_request *request = &study->request;
    if (!study_expect(study,
                      spirv_has_header(request->code, request->code_bytes) && request->entry_name))
        return;
    study->start = spirv_start(request->code, request->code_bytes);
    study->id_bound = request->code[SPIRV_HEADER_ID_BOUND];
    study->map.stage = request->stage;
    study->map.has_lanes = request->has_subgroups;
    if (!(study->ids = calloc(study->id_bound, sizeof *study->ids)) ||
        !ARRAY_PUSH(study->map.texts, '\0') ||
        !ARRAY_PUSH(study->map.counters, (struct mapped_counter){0}) ||
        !ARRAY_PUSH(study->uses, (struct counter_use){0})) {
        study_fail(study, COUNT_NO_ROOM);
        return;
    }

    study_index(study);
    for (size_t i = study->order.count; i-- > 0 && !study->note;) {
        const struct function *function = &study->functions.items[study->order.items[i]];
        study_blocks(study, function);
        if (!study->note)
            study_flow(study, function);
    }
    if (study->note)
        return;
    qsort(study->insertions.items, study->insertions.count, sizeof *study->insertions.items,
          compare_insertions);
    check_size(study);
}

struct study *study_shader(const struct count_request *request, enum count_note *note)
{
    struct study *study = calloc(1, sizeof *study);
    if (study) {
        study->request = *request;
        read_shader(study);
    }
    if (!(*note = study ? study->note : COUNT_NO_ROOM))
        return study;
    study_free(study);
    return NULL;
}

struct block_map *study_map(struct study *study)
{
    return &study->map;
}

unsigned study_arithmetic(const struct study *study)
{
    return study->arithmetic;
}

bool study_sees_subgroups(const struct study *study)
{
    return study->sees_subgroups || study->has_shared_costs;
}

/* As it was written, with no counters. */
static bool could_test_early(const struct study *study)
{
    return study->request.stage == SHADER_FRAGMENT && !study->tests_early && !study->has_stores &&
           (!study->exports_depth || study->bounds_depth);
}

bool study_forces_early_tests(const struct study *study)
{
    return could_test_early(study) && !study->exports_depth && !study->needs_late_tests &&
           !study->request.forbids_early_tests;
}

bool study_delays_depth(const struct study *study)
{
    return could_test_early(study) && !study_forces_early_tests(study);
}

void study_free(struct study *study)
{
    if (!study)
        return;
    block_map_free(&study->map);
    free(study->ids);
    free(study->constants);
    ARRAY_FREE(study->functions);
    ARRAY_FREE(study->callees);
    ARRAY_FREE(study->order);
    ARRAY_FREE(study->basic_blocks);
    ARRAY_FREE(study->calls);
    ARRAY_FREE(study->insertions);
    ARRAY_FREE(study->uses);
    free(study);
}
