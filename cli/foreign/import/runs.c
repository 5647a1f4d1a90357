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

    /* ROCm 7's converter. */
    "counter_collection_trace.csv",
    "region_trace.csv",
    "regions_trace.csv",
};

/* rocprof v1 writes STEM.csv, and these after "STEM.". */
static const char *const v1_endings[] = {"stats.csv", "hip_stats.csv", "hsa_stats.csv",
                                         "copy_stats.csv", "roctx_stats.csv"};

static const char *const agents_endings[] = {"agent_info.csv", "agent_info_trace.csv"};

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
    for (size_t i = 0; i < COUNT_OF(v1_endings); i++) {
        const char *at = ending_in(path, v1_endings[i]);
        if (at && at > path && at[-1] == '.')
            return at;
    }
    return NULL;
}

/* The first file that has the path up to `end` and then one of the endings, or NULL. */
static char *find_beside(const char *path, const char *end, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char *other = must_format("%.*s%s", (int)(end - path), path, names[i]);
        if (access(other, F_OK) == 0)
            return other;
        free(other);
    }
    return NULL;
}

static bool is_beside(const char *path, const char *end, const char *const *names, size_t count)
{
    char *other = find_beside(path, end, names, count);
    bool is_there = other != NULL;
    free(other);
    return is_there;
}

char *foreign_agents_beside(const char *path)
{
    const char *ending = foreign_name_ending(path);
    return ending ? find_beside(path, ending, agents_endings, COUNT_OF(agents_endings)) : NULL;
}

/* Where KIND begins, in a file that belongs to a run by the other files' names, or NULL. Those are
 * rocprof v1's main file, and the trace of an API that is newer than the list above. */
static const char *ending_by_neighbours(const char *path, enum foreign_kind kind)
{
    const char *at = ending_in(path, "csv");
    if (kind == FOREIGN_DISPATCHES && is_beside(path, at, v1_endings, COUNT_OF(v1_endings)))
        return at;
    bool is_of_api = kind == FOREIGN_CALLS || kind == FOREIGN_OPERATIONS
                         ? ending_in(path, "_trace.csv") != NULL
                         : kind == FOREIGN_STATISTICS && ending_in(path, "_api_stats.csv");
    for (const char *name = basename(path); is_of_api && at > name; at--)
        if (at[-1] == '_' && is_beside(path, at, endings, COUNT_OF(endings)))
            return at;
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
    /* Finding the kind takes long, so a file that cannot be wanted is spared it. */
    const char *ending = foreign_name_ending(path);
    if (wanted && strncmp(path, wanted, strlen(wanted) - 1) != 0)
        return;
    enum foreign_kind kind = foreign_kind_of(path);
    ending = ending ? ending : ending_by_neighbours(path, kind);

    /* The name of a run ends with the _ or . before KIND, so that it is not that of a folder. */
    char *name =
        !ending ? must_strdup(path)
                : must_format("%.*s%s", (int)(ending - path), path, ending[-1] == '/' ? "_" : "");
    if ((!wanted || strcmp(name, wanted) == 0) && (ending || foreign_holds_work(kind)))
        add_file(search, name, path, kind);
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

static void search_prefix(struct search *search, const char *prefix, const char *separator)
{
    char *wanted = must_format("%s%s%s", strchr(prefix, '/') ? "" : "./", prefix,
                               ending_in(prefix, separator) ? "" : separator);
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
        search_prefix(&search, input, "_");
        if (search.runs.count == 0)
            search_prefix(&search, input, ".");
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
