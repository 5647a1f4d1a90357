/* Turns a ledger into timers, pipelines, counters and shaders. Entry N is the timer and the
 * pipeline with id N + 1, and the roots come after those. */
#include "cli/foreign/import/ledger.h"
#include "cli/model/capture/building.h"

#include "cli/foreign/import/rcp_file.h"
#include "cli/support/memory.h"
#include "core/base/hash.h"
#include "core/base/spelling.h"

#include <inttypes.h>
#include <string.h>

/* A first dispatch that is this much larger than the rest is slow for that, and is no warm-up. */
#define LARGER_LAUNCH_RATIO 1.25

static size_t count_kernel_roots(const struct ledger *ledger)
{
    size_t count = 0;
    for (size_t i = 0; i < ledger->roots.count; i++)
        count += ledger->roots.items[i].activity == ACTIVITY_KERNEL;
    return count;
}

/* Queues and agents are numbered anew in each run, and a path must be the same in all. */
static char *root_name(const struct ledger_root *root, bool has_namesakes)
{
    const char *place = root->place;
    if (root->activity == ACTIVITY_KERNEL && has_namesakes && *place)
        return must_format("kernels on %s%s", place[strspn(place, "0123456789")] ? "" : "Agent ",
                           place);
    static const char *const names[] = {"kernels", "memory copies", "markers", "calls"};
    return must_strdup(root->activity == ACTIVITY_CALL && *place ? place : names[root->activity]);
}

static struct timer new_timer(uint64_t id, const struct timer *parent, const char *kind,
                              const char *name)
{
    struct timer timer = timer_blank();
    timer.id = id;
    timer.parent_id = parent ? parent->id : BLANK;
    timer.queue = must_strdup(parent ? parent->queue : name);
    timer.kind = must_strdup(kind);
    timer.name = must_strdup(name);
    timer.path = timer_path_join(parent ? parent->path : NULL, name);
    timer.once = true;
    timer.frames = 0;
    return timer;
}

static struct timing entry_timing(const struct ledger_entry *entry)
{
    if (entry->summary)
        return *entry->summary;
    struct timing timing = timing_of(&entry->times);
    if (known(entry->later_piece_ns)) {
        uint64_t total_ns = known_sum(timing.total_ns, entry->later_piece_ns);
        timing = timer_blank().gpu;
        timing.count = entry->times.count;
        timing.total_ns = total_ns;
        timing.mean_ns = known_quotient(total_ns, timing.count);
    } else if (timing.count > 0) {
        timing.last_ns = entry->last_ns;
    }
    return timing;
}

static uint64_t first_call_ns(const struct ledger_entry *entry)
{
    double later_items = known_ratio(known_less(entry->timed_work.items, entry->first_work_items),
                                     entry->times.count - 1);
    bool is_larger = known_real(entry->first_work_items) > LARGER_LAUNCH_RATIO * later_items;
    return entry->times.count == 0 || is_larger || known(entry->later_piece_ns) ? BLANK
                                                                                : entry->first_ns;
}

static void fill_timer(struct timer *timer, const struct ledger *ledger,
                       const struct ledger_entry *entry)
{
    timer->count = known_max(entry->count, entry->counted);
    if (entry->untimed > 0 || (entry->times.count > 0 && entry->times.count < timer->count))
        timer->notes = note_bit(NOTE_BAD_TIMESTAMP);
    if (entry->activity == ACTIVITY_CALL ||
        (entry->activity == ACTIVITY_MARKER && !ledger->is_from_vklap)) {
        timer->cpu = entry_timing(entry);
        return;
    }
    timer->gpu = entry_timing(entry);
    if (entry->activity == ACTIVITY_MARKER) /* whose time is that of kernels and copies */
        return;
    timer->gpu_self_ns = timer->gpu.total_ns;
    timer->gpu_first_ns = first_call_ns(entry);
    /* As in a capture, a call with no time has no statistics. Some files have no times at all. */
    const struct ledger_work *work = timer->notes ? &entry->timed_work : &entry->work;
    if (work->calls > 0 && work->calls == (timer->notes ? entry->times.count : timer->count))
        timer->statistics[STATISTIC_CS_INVOCATIONS] = work->items;
    if (entry->activity == ACTIVITY_KERNEL && !ledger->is_from_vklap)
        timer->dispatches = timer->count;
}

static void add_pipeline(struct capture *capture, struct timer *timer)
{
    timer->pipeline_id = timer->id;
    uint64_t hash = hash_bytes(timer->name, strlen(timer->name), 0);
    MUST_PUSH(capture->pipelines, (struct pipeline){.id = timer->id,
                                                    .name = must_strdup(timer->name),
                                                    .hash = must_format("h%016" PRIx64, hash),
                                                    .kind = must_strdup("compute"),
                                                    .stages = must_strdup(""),
                                                    .compiles = BLANK,
                                                    .compile_ns = BLANK});
}

static void add_timers(struct capture *capture, const struct ledger *ledger)
{
    static const char *const kinds[] = {"pipeline", "transfer", "label", "call", "dispatch"};
    size_t entry_count = ledger->entries.count, count = entry_count + ledger->roots.count;
    struct timer *timers = capture->timers.items = must_calloc(count, sizeof *timers);
    capture->timers.count = capture->timers.capacity = count;

    bool has_namesakes = count_kernel_roots(ledger) > 1;
    for (size_t i = entry_count; i < count; i++) {
        char *name = root_name(&ledger->roots.items[i - entry_count], has_namesakes);
        timers[i] = new_timer(i + 1, NULL, "queue", name);
        free(name);
    }
    for (size_t i = 0; i < entry_count; i++) {
        const struct ledger_entry *entry = &ledger->entries.items[i];
        const struct timer *parent =
            &timers[entry->kernel == NO_PARENT ? entry_count + entry->root : entry->kernel];
        timers[i] = new_timer(i + 1, parent, kinds[entry->activity], entry->name);
        timers[i].pipeline_id = parent->pipeline_id;
        fill_timer(&timers[i], ledger, entry);
        if (entry->activity == ACTIVITY_KERNEL)
            add_pipeline(capture, &timers[i]);
    }
}

/* A kernel's own time includes its sub-kernels'. With none of its own, it has theirs. */
static void sum_timers(struct timer *timers, const struct ledger *ledger)
{
    for (size_t i = ledger->entries.count; i-- > 0;) {
        const struct ledger_entry *entry = &ledger->entries.items[i];
        const struct timer *timer = &timers[i];
        if (entry->kernel != NO_PARENT) {
            struct timer *kernel = &timers[entry->kernel];
            kernel->notes |= timer->notes;
            kernel->gpu_self_ns = known_less(kernel->gpu_self_ns, timer->gpu.total_ns);
            if (kernel->gpu.count == 0 && known(timer->gpu.total_ns)) {
                kernel->gpu.total_ns = known_sum(kernel->gpu.total_ns, timer->gpu.total_ns);
                kernel->gpu_self_ns = 0;
            }
            continue;
        }
        struct timer *root = &timers[ledger->entries.count + entry->root];
        root->notes |= timer->notes;
        root->count = known_sum(root->count, timer->count);
        root->dispatches = known_sum(root->dispatches, timer->dispatches);
        if (entry->activity == ACTIVITY_MARKER) /* which may lie inside one another */
            continue;
        timing_merge(&root->gpu, &timer->gpu);
        timing_merge(&root->cpu, &timer->cpu);
        root->gpu_self_ns = known(root->gpu.total_ns) ? 0 : BLANK;
    }
}

static int compare_counters(const void *a, const void *b)
{
    return strcmp(((const struct counter *)a)->name, ((const struct counter *)b)->name);
}

/* A counter with the name of a pipeline statistic is that statistic. */
static void take_counters(struct timer *timer, struct ledger_entry *entry)
{
    for (size_t i = 0; i < entry->counters.count; i++) {
        struct counter counter = entry->counters.items[i];
        enum statistic statistic = 0;
        while (statistic < STATISTIC_COUNT &&
               !spelling_equal(counter.name, statistic_name(statistic)))
            statistic++;
        if (statistic < STATISTIC_COUNT && counter.min >= 0 && counter.total < NUMBER_MAX) {
            timer->statistics[statistic] = (uint64_t)counter.total;
            free(counter.name);
        } else {
            MUST_PUSH(timer->counters, counter);
        }
    }
    ARRAY_FREE(entry->counters);
    if (timer->counters.count > 0)
        qsort(timer->counters.items, timer->counters.count, sizeof(struct counter),
              compare_counters);
}

static void assess(struct shader_row *row, const struct ledger *ledger)
{
    struct assessment compiled = shader_assess_compiled(&row->shader, row->gpu);
    if (compiled.notes & SHADER_NOTE(DOES_NOT_FIT)) {
        row->shader.notes = compiled.notes;
        row->next_step = must_strdup("");
        return;
    }
    shader_row_suppose(row, &(struct what_if){0});
    if (!ledger->is_from_rcp || ledger->is_from_vklap ||
        !shader_has(&row->shader, FIGURE_SCALAR_REGISTERS))
        return;
    /* The file's count is shown, unless the registers that it leaves out change the answer. */
    struct shader whole = row->shader;
    whole.figures[FIGURE_SCALAR_REGISTERS] += RCP_UNCOUNTED_SGPRS;
    struct assessment assessment = shader_assess(&whole, row->gpu);
    if (assessment.known && occupancy_basis_points(&assessment.result) != row->occupancy_bp) {
        row->shader = whole;
        shader_row_suppose(row, &(struct what_if){0});
    }
}

static struct shader_row shader_row_of(const struct ledger *ledger,
                                       const struct ledger_build *build)
{
    const struct ledger_entry *entry = &ledger->entries.items[build->entry];
    const struct ledger_root *root = &ledger->roots.items[entry->root];
    struct shader_row row = shader_row_blank();
    row.pipeline_id = build->entry + 1;
    row.name = must_strdup(entry->name);
    row.shader = build->shader;
    bool is_compute = !ledger->is_from_vklap || shader_has(&row.shader, FIGURE_WORKGROUP_SIZE);
    row.stage = must_strdup(is_compute ? "comp" : "");
    row.count = build->count;
    row.gpu_total_ns = build->total_ns;
    row.min_launch_workgroups = build->min_workgroups;
    row.max_launch_workgroups = build->max_workgroups;
    row.gpu = root->gpu;
    row.is_from_amd = !ledger->is_from_vklap;
    row.units = root->units;
    row.shader.paired_units = root->paired_units;
    if (known(root->subgroup_size))
        row.shader.figures[FIGURE_SUBGROUP_SIZE] = (uint32_t)root->subgroup_size;
    if (!shader_has(&row.shader, FIGURE_REGISTERS) ||
        !shader_has(&row.shader, FIGURE_WORKGROUP_SIZE) ||
        !shader_has(&row.shader, FIGURE_SHARED_BYTES))
        row.shader.notes |= SHADER_NOTE(NOT_IN_FILE);
    assess(&row, ledger);
    return row;
}

static shader_rows make_shaders(const struct ledger *ledger, const struct timer *timers)
{
    const struct ledger_build *builds = ledger->builds.items;
    size_t count = ledger->builds.count;
    shader_rows rows = {0};
    for (size_t i = 0, ordinal = 0; i < count; i++) {
        ordinal = i > 0 && builds[i - 1].entry == builds[i].entry ? ordinal + 1 : 1;
        bool is_alone = ordinal == 1 && (i + 1 == count || builds[i + 1].entry != builds[i].entry);
        struct shader_row row = shader_row_of(ledger, &builds[i]);
        row.index = i;
        row.executable = is_alone ? must_strdup("") : must_format("variant %zu", ordinal);
        if (is_alone) {
            row.count = timers[builds[i].entry].count;
            row.gpu_total_ns = timers[builds[i].entry].gpu.total_ns;
        }
        MUST_PUSH(rows, row);
    }
    return rows;
}

static void add_text(struct capture *capture, const char *key, const char *text)
{
    char *repaired = must_copy_as_utf8(text);
    capture_add_text(capture, key, repaired);
    free(repaired);
}

static void add_facts(struct capture *capture, const struct ledger *ledger, const char *name,
                      const char *source)
{
    char *devices = NULL;
    struct names *listed = NULL;
    for (size_t i = 0; i < ledger->roots.count; i++) {
        const char *device = ledger->roots.items[i].device;
        if (device && names_add(&listed, device, i) == i)
            must_append(&devices, " and ", "%s", device);
    }
    add_text(capture, text_fact_keys[FACT_CAPTURE_ID], name);
    add_text(capture, "imported_from", source);
    add_text(capture, text_fact_keys[FACT_PROGRAM],
             ledger->program ? ledger->program : "(unknown)");
    add_text(capture, text_fact_keys[FACT_DEVICE], devices ? devices : "");
    names_free(&listed);
    free(devices);

    const struct busy_time *busy = &ledger->busy;
    if (busy->first_queue_id && !busy->notes) {
        capture_add_number(capture, number_fact_keys[FACT_GPU_BUSY_NS], busy->busy_ns);
        capture_add_number(capture, number_fact_keys[FACT_GPU_SPAN_NS],
                           busy->span.end_ns - busy->span.start_ns);
    }
}

static void add_losses(struct capture *capture, const struct ledger *ledger)
{
    uint64_t untimed = 0;
    for (size_t i = 0; i < ledger->entries.count; i++) {
        const struct timer *timer = &capture->timers.items[i];
        if (timer->notes)
            untimed += timer->count - ledger->entries.items[i].times.count;
    }
    if (untimed > 0)
        capture_add_number(capture, "unmeasured_bad_timestamp", untimed);
    if (ledger->lost_rows > 0)
        capture_add_number(capture, "imported_rows_lost", ledger->lost_rows);
}

/* In a part of a ledger, some roots may have no entry. */
static void drop_empty_roots(struct capture *capture, size_t first_root)
{
    struct timer *timers = capture->timers.items;
    size_t kept = first_root;
    for (size_t i = first_root; i < capture->timers.count; i++) {
        if (known(timers[i].count))
            timers[kept++] = timers[i];
        else
            timer_free(&timers[i]);
    }
    capture->timers.count = kept;
}

struct capture *ledger_to_capture(struct ledger *ledger, const char *name, const char *source)
{
    struct capture *capture = capture_new();
    add_facts(capture, ledger, name, source);
    add_timers(capture, ledger);
    add_losses(capture, ledger);
    sum_timers(capture->timers.items, ledger);
    for (size_t i = 0; i < ledger->entries.count; i++)
        take_counters(&capture->timers.items[i], &ledger->entries.items[i]);
    capture->imported_shaders = make_shaders(ledger, capture->timers.items);
    drop_empty_roots(capture, ledger->entries.count);
    size_t culprit = 0;
    capture_link_timers(capture, &culprit);
    return capture;
}
