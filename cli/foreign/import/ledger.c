#include "cli/foreign/import/ledger.h"

#include "cli/support/memory.h"
#include "cli/support/units.h"
#include "core/base/hash.h"
#include "core/base/log.h"
#include "core/shader/rounding.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void overflow(struct ledger *ledger, struct csv_table *table, const char *what)
{
    csv_table_fail_at(table, csv_table_line(table), "more %s than the limit of %d", what,
                      LEDGER_MAX_ITEMS);
    ledger->is_full = true;
}

/* Takes over the key. Returns `count` for one that is new. */
static size_t index_of(struct ledger *ledger, struct names **names, struct csv_table *table,
                       char *key, size_t count, const char *what)
{
    size_t index = names_add(names, key, count);
    free(key);
    if (index == LEDGER_MAX_ITEMS)
        overflow(ledger, table, what);
    return index;
}

/* Takes over the name. */
static size_t add_entry(struct ledger *ledger, struct csv_table *table, struct ledger_entry entry,
                        char *name)
{
    if (ledger->entries.count == LEDGER_MAX_ITEMS)
        overflow(ledger, table, "names");
    entry.name = name;
    entry.later_piece_ns = BLANK;
    entry.build = SIZE_MAX;
    MUST_PUSH(ledger->entries, entry);
    return ledger->entries.count - 1;
}

static size_t find_root(struct ledger *ledger, struct csv_table *table, enum activity activity,
                        const char *place)
{
    size_t root = ledger->latest_root;
    if (root < ledger->roots.count && ledger->roots.items[root].activity == activity &&
        strcmp(ledger->roots.items[root].place, place) == 0)
        return root;
    char *repaired = must_copy_as_utf8(place);
    root = index_of(ledger, &ledger->root_names, table,
                    must_format("%d %s", (int)activity, repaired), ledger->roots.count, "names");
    if (root == ledger->roots.count)
        MUST_PUSH(ledger->roots, (struct ledger_root){.activity = activity,
                                                      .place = must_strdup(repaired),
                                                      .units = BLANK,
                                                      .subgroup_size = BLANK});
    free(repaired);
    return ledger->latest_root = root;
}

size_t ledger_entry(struct ledger *ledger, struct csv_table *table, enum activity activity,
                    const char *place, const char *name)
{
    size_t root = find_root(ledger, table, activity, place);
    struct names **entries = &ledger->roots.items[root].entries;
    /* Most rows have a name that is known, and needs no repair. */
    size_t index = names_find(*entries, name);
    if (index != NOT_NAMED)
        return index;
    char *repaired = must_copy_as_utf8(*name ? name : "(unnamed)");
    index = names_add_borrowed(entries, repaired, ledger->entries.count);
    if (index < ledger->entries.count) {
        free(repaired);
        return index;
    }
    struct ledger_entry entry = {.activity = activity, .root = root, .kernel = NO_PARENT};
    return add_entry(ledger, table, entry, repaired);
}

size_t ledger_sub_kernel(struct ledger *ledger, struct csv_table *table, size_t kernel,
                         uint64_t ordinal)
{
    char key[48];
    snprintf(key, sizeof key, "%zu %" PRIu64, kernel, ordinal);
    size_t index = names_add(&ledger->sub_kernel_names, key, ledger->entries.count);
    if (index < ledger->entries.count)
        return index;
    struct ledger_entry entry = {.activity = ACTIVITY_SUB_KERNEL,
                                 .root = ledger->entries.items[kernel].root,
                                 .kernel = kernel};
    return add_entry(ledger, table, entry, must_format("sub-kernel %" PRIu64, ordinal));
}

static void add_work(struct ledger_work *work, uint64_t items)
{
    work->items = known_sum(work->items, items);
    work->calls += known(items);
}

void ledger_add_call(struct ledger *ledger, const struct csv_table *table, size_t index,
                     struct ledger_call call)
{
    struct ledger_entry *entry = &ledger->entries.items[index];
    entry->count++;
    if (csv_table_failed(table)) {
        entry->untimed++;
        ledger->spoiled_rows++;
        return;
    }
    ledger->good_rows++;
    ledger->timeless_rows += call.lacks_time;
    entry->untimed += call.lacks_time;
    add_work(&entry->work, call.work_items);
    if (!known(call.duration_ns))
        return;
    add_work(&entry->timed_work, call.work_items);

    /* Rows need not be in the order of time. */
    if (entry->times.count == 0 || call.order < entry->first_order) {
        entry->first_order = call.order;
        entry->first_ns = call.duration_ns;
        entry->first_work_items = call.work_items;
    }
    if (entry->times.count == 0 || call.order >= entry->last_order) {
        entry->last_order = call.order;
        entry->last_ns = call.duration_ns;
    }
    timing_add_call(&entry->times, call.duration_ns);

    bool is_on_gpu = entry->activity == ACTIVITY_KERNEL || entry->activity == ACTIVITY_COPY;
    if (is_on_gpu && known(call.start_ns) && !ledger->busy.notes)
        busy_time_add(&ledger->busy,
                      (struct interval){call.start_ns, call.start_ns + call.duration_ns}, 1, true);
}

void ledger_add_summary(struct ledger *ledger, size_t index, const struct timing *timing)
{
    struct ledger_entry *entry = &ledger->entries.items[index];
    if (!entry->summary) {
        entry->summary = must_calloc(1, sizeof *entry->summary);
        *entry->summary = timer_blank().gpu;
    }
    entry->count = known_sum(entry->count, timing->count);
    timing_merge(entry->summary, timing);
}

bool ledger_close_table(struct ledger *ledger, struct csv_table *table, const char *path)
{
    uint64_t bad_rows = csv_table_bad_rows(table);
    uint64_t lost = or_zero(known_less(bad_rows, ledger->spoiled_rows));
    uint64_t untimed = ledger->spoiled_rows + ledger->timeless_rows;
    bool succeeded = csv_table_close(table);
    if (lost > 0)
        log_line("%s: warning: left out %s row%s that could not be read", path,
                 show_count(lost).text, plural(lost));
    if (untimed > 0 && succeeded)
        log_line("%s: warning: left out of times and rates: %s call%s with no usable time", path,
                 show_count(untimed).text, plural(untimed));
    ledger->lost_rows += lost;
    ledger->has_faults |= bad_rows > 0;
    ledger->spoiled_rows = ledger->timeless_rows = 0;
    return succeeded;
}

void ledger_add_counter(struct ledger *ledger, struct csv_table *table, size_t entry,
                        const char *name, double value)
{
    if (isnan(value))
        return;
    counter_list *counters = &ledger->entries.items[entry].counters;
    size_t index = index_of(ledger, &ledger->counter_names, table,
                            must_format("%zu %s", entry, name), counters->count, "counters");
    if (index == counters->count && ledger->counter_count++ == LEDGER_MAX_ITEMS)
        overflow(ledger, table, "counters of all kernels");
    if (index == counters->count)
        MUST_PUSH(*counters,
                  (struct counter){.name = must_strdup(name), .min = value, .max = value});
    struct counter *counter = &counters->items[index];
    counter->calls++;
    counter->total += value;
    counter->min = fmin(counter->min, value);
    counter->max = fmax(counter->max, value);
}

/* Words are somebody's remarks, and addresses are no counts, but `vklap rows` shows both. */
static double read_counter_cell(struct csv_table *table, int column)
{
    const char *text = csv_table_text(table, column);
    text += strspn(text, " +-.");
    return *text >= '0' && *text <= '9' && strncmp(text, "0x", 2) != 0
               ? csv_table_real(table, column)
               : NAN;
}

void ledger_add_counter_cells(struct ledger *ledger, struct csv_table *table, size_t entry,
                              const column_list *columns)
{
    double *values = must_calloc(columns->count + 1, sizeof *values);
    for (size_t i = 0; i < columns->count; i++)
        values[i] = read_counter_cell(table, columns->items[i]);
    for (size_t i = 0; i < columns->count && !csv_table_failed(table); i++)
        ledger_add_counter(ledger, table, entry, csv_table_column_name(table, columns->items[i]),
                           values[i]);
    free(values);
}

/* The index of the entry's build with those figures, which is `index` unless it has one. */
static size_t index_build(struct ledger *ledger, size_t entry, const struct shader *shader,
                          size_t index)
{
    char key[48];
    snprintf(key, sizeof key, "%zu %" PRIx64, entry,
             hash_bytes(shader->figures, sizeof shader->figures, 0));
    return names_add(&ledger->build_names, key, index);
}

struct ledger_build *ledger_build(struct ledger *ledger, struct csv_table *table, size_t entry,
                                  const struct shader *shader)
{
    size_t *index = &ledger->entries.items[entry].build;
    if (*index >= ledger->builds.count) {
        *index = ledger->builds.count;
    } else {
        struct ledger_build *latest = &ledger->builds.items[*index];
        if (memcmp(latest->shader.figures, shader->figures, sizeof shader->figures) == 0)
            return latest;
        /* Most kernels have one build, so the first is indexed only once there is another. */
        index_build(ledger, entry, &latest->shader, *index);
        *index = index_build(ledger, entry, shader, ledger->builds.count);
    }
    if (*index == LEDGER_MAX_ITEMS)
        overflow(ledger, table, "builds of all kernels");
    if (*index == ledger->builds.count)
        MUST_PUSH(ledger->builds, (struct ledger_build){.entry = entry,
                                                        .shader = *shader,
                                                        .total_ns = BLANK,
                                                        .min_workgroups = BLANK,
                                                        .max_workgroups = BLANK});
    return &ledger->builds.items[*index];
}

void ledger_build_add_call(struct ledger_build *build, uint64_t duration_ns, uint64_t workgroups)
{
    build->count++;
    build->total_ns = known_sum(build->total_ns, duration_ns);
    build->min_workgroups = known_min(build->min_workgroups, workgroups);
    build->max_workgroups = known_max(build->max_workgroups, workgroups);
}

void ledger_set_figure(struct csv_table *table, struct shader *shader, enum figure figure,
                       uint64_t value)
{
    if (value <= INT32_MAX)
        shader->figures[figure] = (uint32_t)value;
    else if (known(value))
        csv_table_fail(table, "%s is too large: %" PRIu64, figure_name(figure), value);
}

uint64_t size_workgroups(const uint64_t grid[3], const uint64_t workgroup[3])
{
    uint64_t counts[3];
    for (int axis = 0; axis < 3; axis++)
        counts[axis] = known(grid[axis]) && or_zero(workgroup[axis]) > 0
                           ? divide_up(grid[axis], workgroup[axis])
                           : BLANK;
    return size_product(counts);
}

static int compare_builds(const void *a, const void *b)
{
    const struct ledger_build *left = a, *right = b;
    if (left->entry != right->entry)
        return left->entry < right->entry ? -1 : 1;
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        if (left->shader.figures[figure] != right->shader.figures[figure])
            return left->shader.figures[figure] < right->shader.figures[figure] ? -1 : 1;
    return 0;
}

/* A kernel trace and counters each list the dispatches. Until 2025 only counters had registers. */
static void drop_repeated_builds(struct ledger *ledger)
{
    enum {
        TRACED = 1,
        TRACED_REGISTERS = 2,
        COUNTED_REGISTERS = 4
    };
    unsigned *has = must_calloc(ledger->entries.count, sizeof *has);
    struct ledger_build *builds = ledger->builds.items;
    for (size_t i = 0; i < ledger->builds.count; i++) {
        has[builds[i].entry] |= builds[i].is_traced ? TRACED : 0;
        if (shader_has(&builds[i].shader, FIGURE_REGISTERS))
            has[builds[i].entry] |= builds[i].is_traced ? TRACED_REGISTERS : COUNTED_REGISTERS;
    }
    size_t kept = 0;
    for (size_t i = 0; i < ledger->builds.count; i++) {
        unsigned own = has[builds[i].entry];
        if (builds[i].is_traced == (own & TRACED && own != (TRACED | COUNTED_REGISTERS)))
            builds[kept++] = builds[i];
    }
    ledger->builds.count = kept;
    free(has);
}

static void free_indices(struct ledger *ledger)
{
    for (size_t i = 0; i < ledger->roots.count; i++)
        names_free(&ledger->roots.items[i].entries);
    names_free(&ledger->root_names);
    names_free(&ledger->sub_kernel_names);
    names_free(&ledger->build_names);
    names_free(&ledger->counter_names);
}

void ledger_finish(struct ledger *ledger)
{
    free_indices(ledger);
    drop_repeated_builds(ledger);
    if (ledger->builds.count > 0)
        qsort(ledger->builds.items, ledger->builds.count, sizeof *ledger->builds.items,
              compare_builds);
    for (size_t i = 0; i < ledger->entries.count; i++)
        ledger->entries.items[i].build = SIZE_MAX;
    for (size_t i = ledger->builds.count; i-- > 0;)
        ledger->entries.items[ledger->builds.items[i].entry].build = i;
}

void ledger_free_entries(struct ledger *ledger)
{
    for (size_t i = 0; i < ledger->entries.count; i++) {
        free(ledger->entries.items[i].name);
        free(ledger->entries.items[i].summary);
        distribution_free(&ledger->entries.items[i].times);
        counters_free(&ledger->entries.items[i].counters);
    }
    ARRAY_FREE(ledger->entries);
    ARRAY_FREE(ledger->builds);
}

void ledger_free(struct ledger *ledger)
{
    free_indices(ledger);
    ledger_free_entries(ledger);
    for (size_t i = 0; i < ledger->roots.count; i++) {
        free(ledger->roots.items[i].place);
        free(ledger->roots.items[i].device);
    }
    ARRAY_FREE(ledger->roots);
    busy_time_free(&ledger->busy);
    free(ledger->program);
}
