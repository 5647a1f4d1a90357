/* rocprofv3's statistics, and its list of agents. */
#include "cli/foreign/import/readers.h"
#include "cli/support/memory.h"
#include "core/base/log.h"
#include "core/base/spelling.h"

#include <string.h>

/* Statistics of every domain have the same columns, so only the names can tell what a row is. */
static enum activity activity_of(const char *path, const char *row_name)
{
    const char *ending = foreign_name_ending(path);
    const char *name = ending ? ending : basename(path);
    if (strcasestr(name, "domain"))
        name = row_name;
    if (spelling_after(row_name, "MEMORY_COPY") || strcasestr(name, "copy"))
        return ACTIVITY_COPY;
    if (ending && strcasecmp(ending, "stats.csv") == 0) /* rocprof v1's */
        return ACTIVITY_KERNEL;
    if (strcasestr(name, "marker") || strcasestr(name, "roctx"))
        return ACTIVITY_MARKER;
    bool is_on_host = ending || name == row_name || strcasestr(name, "api");
    return is_on_host && !strcasestr(name, "kernel") ? ACTIVITY_CALL : ACTIVITY_KERNEL;
}

bool rocprof_statistics_are_traced(const struct ledger *ledger, const char *path)
{
    const char *ending = foreign_name_ending(path);
    return ending && strcasestr(ending, "stats") &&
           ledger->traced_activities >> activity_of(path, "") & 1;
}

bool rocprof_read_statistics(struct ledger *ledger, const struct foreign_file *file)
{
    const char *path = file->path;
    struct csv_table *table = foreign_open(path, FOREIGN_STATISTICS);
    int name = csv_table_column(table, "Name"), calls = csv_table_column(table, "Calls");
    int total = csv_table_column(table, "TotalDurationNs");
    int least = csv_table_column(table, "MinNs"), most = csv_table_column(table, "MaxNs");
    int deviation = csv_table_column(table, "StdDev");
    bool is_guess = false;
    uint64_t all_ns = BLANK;
    while (csv_table_next(table)) {
        struct timing timing = timer_blank().gpu;
        timing.total_ns = csv_table_number(table, total);
        if (timing.total_ns == all_ns && foreign_is_labelled_total(table)) {
            foreign_skip_total(table, path);
            continue;
        }
        if (!*csv_table_text(table, name))
            csv_table_fail(table, "Name is blank");
        all_ns = known_sum(all_ns, timing.total_ns);
        timing.count = csv_table_id(table, calls);
        timing.mean_ns = known_quotient(timing.total_ns, timing.count);
        timing.min_ns = csv_table_number(table, least);
        timing.max_ns = csv_table_number(table, most);
        timing.stddev_ns = timing.count > 1 ? known_round(foreign_real(table, deviation)) : BLANK;
        if (csv_table_failed(table))
            continue;

        ledger->good_rows++;
        char *text = csv_table_copy(table, name);
        enum activity activity = activity_of(path, text);
        is_guess |= activity == ACTIVITY_KERNEL && !strcasestr(basename(path), "kernel") &&
                    !foreign_name_ending(path);
        if (!(ledger->traced_activities >> activity & 1))
            ledger_add_summary(ledger, ledger_entry(ledger, table, activity, "", text), &timing);
        free(text);
    }
    if (is_guess && !csv_table_failed(table))
        log_line("%s: taken for the statistics of kernels; for calls on the CPU, put 'api' in the "
                 "file's name",
                 path);
    return ledger_close_table(ledger, table, path);
}

/* How a trace's Agent_Id may name one agent. */
struct agent_ids {
    uint64_t node, logical_node, gpu;
};

static bool is_agent(const char *place, struct agent_ids ids)
{
    const char *logical = spelling_after(place, "Agent "), *gpu = spelling_after(place, "GPU ");
    const char *digits = logical ? logical : gpu ? gpu : place;
    uint64_t wanted = logical ? ids.logical_node : gpu ? ids.gpu : ids.node;
    return *digits >= '0' && *digits <= '9' && strtoull(digits, NULL, 10) == wanted;
}

static void describe_root(struct ledger_root *root, struct csv_table *table)
{
    char *chip = csv_table_copy(table, csv_table_column(table, "Name"));
    char *product = csv_table_copy(table, csv_table_column(table, "Product_Name"));
    uint64_t units = foreign_number(table, csv_table_column(table, "Cu_Count"));
    uint64_t lanes = foreign_number(table, csv_table_column(table, "Wave_Front_Size"));
    bool is_target = spelling_after(chip, "gfx") != NULL;

    free(root->device);
    root->device = *product && is_target ? must_format("%s (%s)", product, chip)
                                         : must_strdup(*product ? product : chip);
    root->gpu = gpu_named(chip);
    /* HIP's compiler runs a workgroup on a pair of RDNA's units unless it is told otherwise. */
    root->paired_units = is_target && root->gpu && root->gpu->pairs_units;
    root->units = or_zero(units) > 0 ? units / (root->paired_units ? 2 : 1) : BLANK;
    root->subgroup_size = lanes > 0 && lanes <= INT32_MAX ? lanes : BLANK;
    free(product);
    free(chip);
}

bool rocprof_read_agents(struct ledger *ledger, const char *path)
{
    struct csv_table *table = foreign_open(path, FOREIGN_AGENTS);
    int type = csv_table_column(table, "Agent_Type"), node = csv_table_column(table, "Node_Id");
    int logical_node = FOREIGN_COLUMN(table, "Logical_Node_Id", "Node_Id");
    int model = csv_table_column(table, "Model_Name");
    for (uint64_t gpus = 0; csv_table_next(table);) {
        if (!spelling_equal(csv_table_text(table, type), "GPU"))
            continue;
        struct agent_ids ids = {csv_table_id(table, node), csv_table_id(table, logical_node),
                                gpus++};
        ledger->is_from_vklap |= spelling_equal(csv_table_text(table, model), EXPORTED_API);
        for (size_t i = 0; i < ledger->roots.count; i++) {
            struct ledger_root *root = &ledger->roots.items[i];
            if (root->activity != ACTIVITY_KERNEL)
                continue;
            /* Statistics name no agent, so they have a device only where there is one GPU. */
            if (*root->place ? is_agent(root->place, ids) : gpus == 1) {
                describe_root(root, table);
            } else if (!*root->place) {
                free(root->device);
                root->device = NULL;
            }
        }
    }
    return csv_table_close(table);
}
