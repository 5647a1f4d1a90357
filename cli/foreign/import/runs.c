#include "cli/foreign/import/runs.h"

#include "cli/model/capture/capture.h"
#include "cli/support/memory.h"
#include "cli/support/names.h"

#include <dirent.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* rocprofv3 writes to HOST/, and with several passes of counters to pmc_N/HOST/. */
#define FOLDER_LEVELS 2

static const char *const endings[] = {
    "kernel_trace.csv",
    "kernel_stats.csv",
    "counter_collection.csv",
    "memory_copy_trace.csv",
    "memory_copy_stats.csv",
    "marker_api_trace.csv",
    "marker_api_stats.csv",
    "hip_api_trace.csv",
    "hip_api_stats.csv",
    "hip_stats.csv",
    "hsa_api_trace.csv",
    "hsa_api_stats.csv",
    "hsa_stats.csv",
    "marker_stats.csv",
    "rccl_api_trace.csv",
    "rccl_api_stats.csv",
    "rocdecode_api_trace.csv",
    "rocdecode_api_stats.csv",
    "rocjpeg_api_trace.csv",
    "rocjpeg_api_stats.csv",
    "scratch_memory_trace.csv",
    "scratch_memory_stats.csv",
    "memory_allocation_trace.csv",
    "memory_allocation_stats.csv",
    "domain_stats.csv",
};

/* Where the name has that ending, or NULL. */
static const char *ending_in(const char *path, const char *ending)
{
    size_t length = strlen(path), ending_length = strlen(ending);
    if (length < ending_length || strcasecmp(path + length - ending_length, ending) != 0)
        return NULL;
    return path + length - ending_length;
}

const char *foreign_name_ending(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        const char *at = ending_in(path, endings[i]);
        if (at && (at == path || at[-1] == '_' || at[-1] == '/'))
            return at;
    }
    return NULL;
}

char *foreign_agents_beside(const char *path)
{
    const char *ending = foreign_name_ending(path);
    char *agents = ending ? must_format("%.*sagent_info.csv", (int)(ending - path), path) : NULL;
    if (agents && access(agents, F_OK) == 0)
        return agents;
    free(agents);
    return NULL;
}

struct search {
    foreign_runs runs;
    struct names *by_name;
};

static void add_file(struct search *search, const char *run_name, const char *path,
                     enum foreign_kind kind)
{
    size_t index = names_add(&search->by_name, run_name, search->runs.count);
    if (index >= search->runs.count) {
        index = search->runs.count;
        MUST_PUSH(search->runs, (struct foreign_run){.name = must_strdup(run_name)});
    }
    struct foreign_run *run = &search->runs.items[index];
    MUST_PUSH(run->files, (struct foreign_file){must_strdup(path), kind});
    struct stat status;
    if (stat(path, &status) == 0)
        run->modified_s = fmax(run->modified_s, (double)status.st_mtim.tv_sec +
                                                    (double)status.st_mtim.tv_nsec / 1e9);
}

/* With `wanted`, only if it belongs to the run of that name. */
static void offer_file(struct search *search, const char *path, const char *wanted)
{
    /* The name of a run ends with the _ or / before KIND, so that it is not that of a folder. */
    const char *ending = foreign_name_ending(path);
    char *name = !ending             ? must_strdup(path)
                 : ending[-1] == '_' ? must_format("%.*s", (int)(ending - path), path)
                                     : must_format("%.*s_", (int)(ending - path), path);
    if (!wanted || strcmp(name, wanted) == 0) {
        enum foreign_kind kind = foreign_kind_of(path);
        if (ending || foreign_holds_work(kind))
            add_file(search, name, path, kind);
    }
    free(name);
}

static void search_folder(struct search *search, const char *folder, int levels, const char *wanted)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, versionsort);
    for (int i = 0; i < count; i++) {
        char *path = must_format("%s%s", folder, entries[i]->d_name);
        struct stat status;
        bool is_seen = entries[i]->d_name[0] != '.' && stat(path, &status) == 0;
        if (is_seen && S_ISREG(status.st_mode) && ending_in(path, ".csv")) {
            offer_file(search, path, wanted);
        } else if (is_seen && S_ISDIR(status.st_mode) && levels > 0 && !is_capture(path)) {
            must_append(&path, "", "/");
            search_folder(search, path, levels - 1, wanted);
        }
        free(path);
        free(entries[i]);
    }
    free(entries);
}

static void search_prefix(struct search *search, const char *prefix)
{
    char *wanted = must_format("%s%s%s", strchr(prefix, '/') ? "" : "./", prefix,
                               ending_in(prefix, "_") ? "" : "_");
    char *folder = must(strndup(wanted, (size_t)(basename(wanted) - wanted)));
    search_folder(search, folder, 0, wanted);
    free(folder);
    free(wanted);
}

static int compare_runs(const void *a, const void *b)
{
    const struct foreign_run *left = a, *right = b;
    int order = (left->modified_s > right->modified_s) - (left->modified_s < right->modified_s);
    return order ? order : strverscmp(left->name, right->name);
}

foreign_runs foreign_runs_find(const char *input)
{
    struct search search = {0};
    struct stat status;
    if (stat(input, &status) != 0) {
        search_prefix(&search, input);
    } else if (S_ISDIR(status.st_mode)) {
        char *folder = must_format("%s%s", input, ending_in(input, "/") ? "" : "/");
        search_folder(&search, folder, FOLDER_LEVELS, NULL);
        free(folder);
    } else {
        add_file(&search, input, input, foreign_kind_of(input));
    }
    names_free(&search.by_name);
    if (search.runs.count > 0)
        qsort(search.runs.items, search.runs.count, sizeof *search.runs.items, compare_runs);
    return search.runs;
}

void foreign_runs_free(foreign_runs *runs)
{
    for (size_t i = 0; i < runs->count; i++) {
        struct foreign_run *run = &runs->items[i];
        for (size_t j = 0; j < run->files.count; j++)
            free(run->files.items[j].path);
        ARRAY_FREE(run->files);
        free(run->name);
    }
    ARRAY_FREE(*runs);
}
