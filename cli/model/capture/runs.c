#include "cli/model/capture/runs.h"

#include "cli/model/capture/pairs.h"
#include "cli/support/memory.h"
#include "cli/support/names.h"
#include "cli/support/progress.h"
#include "core/base/log.h"
#include "core/settings/settings.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define NAMED_SUBFOLDERS 4
#define MISSED_RUN_FILE ".vklap-missed-run"

/* What is directly inside `folder` and is wanted. False, with errno, if it cannot be listed. */
static bool list_entries(const char *folder, bool (*is_wanted)(const char *), text_list *found)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, versionsort);
    for (int i = 0; i < count; i++) {
        char *path = must_format("%s/%s", folder, entries[i]->d_name);
        if (entries[i]->d_name[0] != '.' && is_wanted(path))
            MUST_PUSH(*found, path);
        else
            free(path);
        free(entries[i]);
    }
    free(entries);
    return count >= 0;
}

bool holds_captures(const char *folder)
{
    text_list found = {0};
    bool any = list_entries(folder, is_capture, &found) && found.count > 0;
    text_list_free(&found);
    return any;
}

static char *relative_to_here(const char *path)
{
    char here[PATH_MAX];
    size_t length = getcwd(here, sizeof here) ? strlen(here) : 0;
    if (length == 0 || strncmp(path, here, length) != 0 || path[length] != '/' || !path[length + 1])
        return must_strdup(path);
    path += length + 1;
    return must_strdup(strncmp(path, "./", 2) == 0 && path[2] ? path + 2 : path);
}

/* Where the layer would write, unless only its fallback has anything. */
static char *default_folder(void)
{
    struct settings settings;
    settings_load(&settings, NULL, NULL);
    char fallback[PATH_MAX];
    bool is_in_use = access(settings.output, W_OK) == 0 && holds_captures(settings.output);
    if (settings.output_is_default && !is_in_use && settings_state_folder(fallback) &&
        holds_captures(fallback))
        return must_strdup(fallback);
    return relative_to_here(settings.output);
}

/* The capture that `vklap list` shows by that name, or NULL. */
static char *listed_capture(const char *name)
{
    if (!*name || strchr(name, '/'))
        return NULL;
    char *folder = default_folder();
    char *path = must_format("%s/%s", folder, name);
    free(folder);
    if (is_capture(path))
        return path;
    free(path);
    return NULL;
}

static char *named_folder(const char *input)
{
    struct stat status;
    if (stat(input, &status) != 0) {
        int error = errno;
        char *listed = listed_capture(input);
        if (!listed)
            log_line("%s: %s", input, strerror(error));
        return listed;
    }
    if (!S_ISDIR(status.st_mode)) {
        char *folder = capture_around(input);
        if (!folder)
            log_line("%s: this is not a capture, or a folder of captures", input);
        return folder;
    }
    size_t length = strlen(input);
    while (length > 1 && input[length - 1] == '/')
        length--;
    return must(strndup(input, length));
}

static int compare_starts(const void *a, const void *b)
{
    const struct capture *left = *(const struct capture *const *)a;
    const struct capture *right = *(const struct capture *const *)b;
    int order = strcmp(capture_text(left, FACT_STARTED_UTC), capture_text(right, FACT_STARTED_UTC));
    return order ? order : strverscmp(left->folder, right->folder);
}

static bool is_busier(const struct capture *capture, const struct capture *other)
{
    if (capture_is_counted(capture) != capture_is_counted(other))
        return capture_is_counted(other); /* one with times comes first */
    static const enum number_fact keys[] = {FACT_GPU_BUSY_NS, FACT_SUBMITS};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        uint64_t own = or_zero(capture_number(capture, keys[i]));
        uint64_t others = or_zero(capture_number(other, keys[i]));
        if (own != others)
            return own > others;
    }
    return true;
}

/* Hands each counted capture that has a partner over to it. */
static void join_pairs(struct input_run *run)
{
    const struct capture **captures = run->captures.items;
    size_t count = run->captures.count;
    const struct capture **partners = pairs_find_partners(captures, count);
    run->captures.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (partners[i] && capture_is_counted(captures[i]))
            ((struct capture *)partners[i])->counted = captures[i];
        else
            captures[run->captures.count++] = captures[i];
    }
    free(partners);
}

static void find_busiest(struct input_run *run)
{
    run->busiest = run->captures.items[0];
    for (size_t i = 1; i < run->captures.count; i++)
        if (is_busier(run->captures.items[i], run->busiest))
            run->busiest = run->captures.items[i];
}

/* Takes over the captures, which are in the order in which they started. */
static void gather_runs(struct input_runs *runs, const struct capture **captures, size_t count)
{
    struct names *by_id = NULL;
    for (size_t i = 0; i < count; i++) {
        const char *id = capture_text(captures[i], FACT_RUN_ID);
        size_t index = *id ? names_add(&by_id, id, runs->runs.count) : runs->runs.count;
        if (index >= runs->runs.count) {
            index = runs->runs.count;
            MUST_PUSH(runs->runs, (struct input_run){0});
        }
        MUST_PUSH(runs->runs.items[index].captures, captures[i]);
    }
    for (size_t i = 0; i < runs->runs.count; i++) {
        join_pairs(&runs->runs.items[i]);
        find_busiest(&runs->runs.items[i]);
    }
    names_free(&by_id);
}

static double modified_s(const char *folder)
{
    char *path = must_format("%s/capture.csv", folder);
    struct stat status;
    bool found = stat(path, &status) == 0;
    free(path);
    return found ? (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec / 1e9 : 0;
}

static void load_runs(struct input_runs *runs, const text_list *folders)
{
    const struct capture **captures = must_calloc(folders->count, sizeof *captures);
    size_t count = 0;
    double newest_s = -INFINITY;
    struct progress progress;
    progress_begin(&progress, "captures", folders->count);
    for (size_t i = 0; i < folders->count; i++) {
        progress_show(&progress, i);
        const struct capture *capture = capture_load_facts(folders->items[i]);
        if (capture)
            captures[count++] = capture;
        else
            runs->unreadable++;
        double written_s = modified_s(folders->items[i]);
        if (written_s >= newest_s) {
            newest_s = written_s;
            runs->newest_is_unreadable = !capture;
        }
    }
    progress_end(&progress);
    qsort(captures, count, sizeof *captures, compare_starts);
    gather_runs(runs, captures, count);
    free(captures);
}

/* The folder that holds this one, which the caller frees. */
static char *folder_above(const char *folder)
{
    const char *name = basename(folder);
    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
        return must_format("%s/..", folder);
    return name == folder ? must_strdup(".") : must(strndup(folder, (size_t)(name - folder - 1)));
}

static bool is_same_folder(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* INPUT named one capture, whose partner would be beside it. */
static void add_partner(struct input_run *run)
{
    const struct capture *named = run->busiest;
    char *above = folder_above(named->folder);
    text_list folders = {0};
    list_entries(above, is_capture, &folders);
    ARRAY(const struct capture *) nearby = {0};
    MUST_PUSH(nearby, named);
    for (size_t i = 0; i < folders.count; i++) {
        const char *folder = folders.items[i];
        const struct capture *other =
            is_same_folder(folder, named->folder) ? NULL : capture_load_facts(folder);
        if (other)
            MUST_PUSH(nearby, other);
    }
    qsort(nearby.items, nearby.count, sizeof *nearby.items, compare_starts);
    const struct capture **partners = pairs_find_partners(nearby.items, nearby.count);
    const struct capture *partner = NULL;
    for (size_t i = 0; i < nearby.count; i++)
        partner = nearby.items[i] == named ? partners[i] : partner;
    free(partners);
    for (size_t i = 0; i < nearby.count; i++)
        if (nearby.items[i] != named && nearby.items[i] != partner)
            capture_free(nearby.items[i]);
    if (partner)
        MUST_PUSH(run->captures, partner);
    join_pairs(run);
    find_busiest(run);
    ARRAY_FREE(nearby);
    text_list_free(&folders);
    free(above);
}

bool input_find_runs(struct input_runs *runs, const char *input)
{
    *runs = (struct input_runs){.folder = input ? named_folder(input) : default_folder()};
    if (!runs->folder)
        return false;

    text_list folders = {0};
    runs->is_capture = is_capture(runs->folder);
    if (runs->is_capture) {
        MUST_PUSH(folders, must_strdup(runs->folder));
    } else if (!list_entries(runs->folder, is_capture, &folders) && errno != ENOENT) {
        log_line("%s: %s", runs->folder, strerror(errno));
        return false;
    }
    load_runs(runs, &folders);
    text_list_free(&folders);
    if (runs->is_capture && runs->runs.count > 0 &&
        capture_may_be_paired(runs->runs.items[0].busiest))
        add_partner(&runs->runs.items[0]);
    return runs->runs.count > 0 || runs->unreadable == 0;
}

void input_runs_free(struct input_runs *runs)
{
    for (size_t i = 0; i < runs->runs.count; i++) {
        struct input_run *run = &runs->runs.items[i];
        for (size_t j = 0; j < run->captures.count; j++)
            capture_free(run->captures.items[j]);
        ARRAY_FREE(run->captures);
    }
    ARRAY_FREE(runs->runs);
    free(runs->folder);
    runs->folder = NULL;
}

void input_note_missed_run(const char *folder)
{
    char *path = must_format("%s/" MISSED_RUN_FILE, folder), date[32];
    FILE *file = holds_captures(folder) ? fopen(path, "w") : NULL;
    free(path);
    if (!file)
        return;
    struct timespec now;
    struct tm utc;
    clock_gettime(CLOCK_REALTIME, &now);
    strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &utc));
    fprintf(file, "%s.%03ldZ\n", date, now.tv_nsec / 1000000);
    fclose(file);
}

bool input_has_missed_run(const char *folder, const struct capture *since)
{
    char *path = must_format("%s/" MISSED_RUN_FILE, folder), missed_utc[32];
    FILE *file = fopen(path, "r");
    free(path);
    if (!file)
        return false;
    bool is_later = fgets(missed_utc, sizeof missed_utc, file) &&
                    strcmp(missed_utc, capture_text(since, FACT_STARTED_UTC)) > 0;
    fclose(file);
    return is_later;
}

static bool is_folder_of_runs(const char *path)
{
    return !is_capture(path) && holds_captures(path);
}

char *input_describe_subfolders(const struct input_runs *runs)
{
    text_list found = {0};
    if (!runs->is_capture)
        list_entries(runs->folder, is_folder_of_runs, &found);
    char *text = NULL;
    for (size_t i = 0; i < found.count && i < NAMED_SUBFOLDERS; i++)
        must_append(&text, ", ", "%s", found.items[i]);
    if (found.count > NAMED_SUBFOLDERS)
        must_append(&text, " and ", "%zu more", found.count - NAMED_SUBFOLDERS);
    text_list_free(&found);
    return text;
}

void input_report_empty(const struct input_runs *runs)
{
    char *subfolders = input_describe_subfolders(runs);
    if (subfolders)
        log_line("%s: its runs are in folders of their own, so name one: %s", runs->folder,
                 subfolders);
    else
        log_line(
            "%s: no capture.csv here or one folder down; 'vklap run -- PROGRAM' makes a capture",
            runs->folder);
    free(subfolders);
}
