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

static size_t add_entry(struct ledger *ledger, struct csv_table *table, struct ledger_entry entry,
                        const char *name)
{
    char *key = must_format("%zu %zu %s", entry.root, entry.kernel, name);
    size_t index =
        index_of(ledger, &ledger->entry_names, table, key, ledger->entries.count, "names");
    if (index == ledger->entries.count) {
        entry.name = must_strdup(name);
        entry.summary = timer_blank().gpu;
        entry.later_piece_ns = BLANK;
        entry.latest_build = SIZE_MAX;
        MUST_PUSH(ledger->entries, entry);
    }
    return index;
}

size_t ledger_entry(struct ledger *ledger, struct csv_table *table, enum activity activity,
                    const char *place, const char *name)
{
    char *key = must_format("%d %s", (int)activity, place);
    size_t root = index_of(ledger, &ledger->root_names, table, key, ledger->roots.count, "names");
    if (root == ledger->roots.count)
        MUST_PUSH(ledger->roots, (struct ledger_root){.activity = activity,
                                                      .place = must_strdup(place),
                                                      .units = BLANK,
                                                      .subgroup_size = BLANK});
    struct ledger_entry entry = {.activity = activity, .root = root, .kernel = NO_PARENT};
    return add_entry(ledger, table, entry, *name ? name : "(unnamed)");
}

size_t ledger_sub_kernel(struct ledger *ledger, struct csv_table *table, size_t kernel,
                         uint64_t ordinal)
{
    char name[48];
    snprintf(name, sizeof name, "sub-kernel %" PRIu64, ordinal);
    struct ledger_entry entry = {.activity = ACTIVITY_SUB_KERNEL,
                                 .root = ledger->entries.items[kernel].root,
                                 .kernel = kernel};
    return add_entry(ledger, table, entry, name);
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
    if (entry->times.count == 0 || call.order < entry->first.order)
        entry->first = call;
    if (entry->times.count == 0 || call.order >= entry->last.order)
        entry->last = call;
    timing_add_call(&entry->times, call.duration_ns);

    bool is_on_gpu = entry->activity == ACTIVITY_KERNEL || entry->activity == ACTIVITY_COPY;
    if (is_on_gpu && known(call.start_ns) && !ledger->busy.notes)
        busy_time_add(&ledger->busy,
                      (struct interval){call.start_ns, call.start_ns + call.duration_ns}, 1, true);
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

struct ledger_build *ledger_build(struct ledger *ledger, struct csv_table *table, size_t entry,
                                  const struct shader *shader)
{
    size_t *index = &ledger->entries.items[entry].latest_build;
    if (*index < ledger->builds.count && memcmp(ledger->builds.items[*index].shader.figures,
                                                shader->figures, sizeof shader->figures) == 0)
        return &ledger->builds.items[*index];

    uint64_t hash = hash_bytes(shader->figures, sizeof shader->figures, 0);
    *index = index_of(ledger, &ledger->build_names, table, must_format("%zu %" PRIx64, entry, hash),
                      ledger->builds.count, "builds of all kernels");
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

void ledger_free(struct ledger *ledger)
{
    for (size_t i = 0; i < ledger->roots.count; i++) {
        free(ledger->roots.items[i].place);
        free(ledger->roots.items[i].device);
    }
    for (size_t i = 0; i < ledger->entries.count; i++) {
        free(ledger->entries.items[i].name);
        distribution_free(&ledger->entries.items[i].times);
        counters_free(&ledger->entries.items[i].counters);
    }
    ARRAY_FREE(ledger->roots);
    ARRAY_FREE(ledger->entries);
    ARRAY_FREE(ledger->builds);
    busy_time_free(&ledger->busy);
    free(ledger->program);
    names_free(&ledger->root_names);
    names_free(&ledger->entry_names);
    names_free(&ledger->build_names);
    names_free(&ledger->counter_names);
}
