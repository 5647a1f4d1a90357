#include "cli/model/annotation/source_folder.h"

#include "cli/model/annotation/source_text.h"
#include "cli/support/regular_file.h"
#include "cli/support/units.h"
#include "core/base/log.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_NAMED_FILES 3

struct source_folder {
    char *path;
    struct names *base_names;
    ARRAY(text_list) namesakes; /* the paths that have each base name */
};

static void add_file(struct source_folder *folder, const FTSENT *entry)
{
    size_t at = names_add(&folder->base_names, entry->fts_name, folder->namesakes.count);
    if (at == folder->namesakes.count)
        MUST_PUSH(folder->namesakes, (text_list){0});
    MUST_PUSH(folder->namesakes.items[at], must_strdup(entry->fts_path));
}

static int compare_entries(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* False if the folder has too many entries. */
static bool walk(struct source_folder *folder)
{
    FTS *tree = must(fts_open((char *[]){folder->path, NULL},
                              FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, compare_entries));
    size_t entries = 0;
    for (FTSENT *entry; (entry = fts_read(tree)) && ++entries <= SOURCE_FOLDER_MAX_ENTRIES;) {
        if (entry->fts_info == FTS_D && entry->fts_level > 0 && *entry->fts_name == '.')
            fts_set(tree, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_F)
            add_file(folder, entry);
    }
    fts_close(tree);
    return entries <= SOURCE_FOLDER_MAX_ENTRIES;
}

struct source_folder *source_folder_open(const char *path)
{
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0) {
        log_line("--source: cannot read the folder %s: %s", path, strerror(errno));
        return NULL;
    }
    close(fd);
    struct source_folder *folder = must_calloc(1, sizeof *folder);
    folder->path = must_strdup(path);
    if (walk(folder))
        return folder;
    log_line("--source: %s has over %s entries; name a folder that is nearer to the shaders", path,
             show_count(SOURCE_FOLDER_MAX_ENTRIES).text);
    source_folder_free(folder);
    return NULL;
}

void source_folder_free(struct source_folder *folder)
{
    if (!folder)
        return;
    for (size_t i = 0; i < folder->namesakes.count; i++)
        text_list_free(&folder->namesakes.items[i]);
    ARRAY_FREE(folder->namesakes);
    names_free(&folder->base_names);
    free(folder->path);
    free(folder);
}

/* How many names at the end of the two paths are the same. */
static size_t shared_ending(const char *a, const char *b)
{
    size_t names = 0;
    for (size_t left_a = strlen(a), left_b = strlen(b);; left_a--, left_b--) {
        names += (!left_a || a[left_a - 1] == '/') && (!left_b || b[left_b - 1] == '/');
        if (!left_a || !left_b || a[left_a - 1] != b[left_b - 1])
            return names;
    }
}

typedef ARRAY(const char *) path_list;

static path_list best_fits(const struct source_folder *folder, const char *path)
{
    const char *slash = strrchr(path, '/');
    size_t at = names_find(folder->base_names, slash ? slash + 1 : path), most = 0;
    path_list best = {0};
    for (size_t i = 0; at != NOT_NAMED && i < folder->namesakes.items[at].count; i++) {
        const char *candidate = folder->namesakes.items[at].items[i];
        size_t shared = shared_ending(candidate, path);
        if (shared > most)
            best.count = 0;
        most = greater(most, shared);
        if (shared == most)
            MUST_PUSH(best, candidate);
    }
    return best;
}

static struct found_source read_source(const char *path)
{
    size_t bytes = 0;
    char *text = read_regular_file(path, (size_t)SOURCE_MAX_MIB << 20, &bytes);
    if (text && strlen(text) == bytes)
        return (struct found_source){must_strdup(path), text, NULL};
    char *problem = text             ? must_format("%s is not text", path)
                    : errno == EFBIG ? must_format("%s is over %d MiB", path, SOURCE_MAX_MIB)
                                     : must_format("cannot read %s: %s", path, strerror(errno));
    free(text);
    return (struct found_source){.problem = problem};
}

static bool all_have_text(const path_list *paths, const char *text)
{
    bool are_same = text != NULL;
    for (size_t i = 1; i < paths->count && are_same; i++) {
        size_t bytes;
        char *other = read_regular_file(paths->items[i], strlen(text), &bytes);
        are_same = other && strcmp(other, text) == 0;
        free(other);
    }
    return are_same;
}

static char *describe_rivals(const path_list *paths)
{
    char *text = must_format("%zu files could be it:", paths->count);
    for (size_t i = 0; i < paths->count && i < MAX_NAMED_FILES; i++)
        must_append(&text, i ? ", " : " ", "%s", paths->items[i]);
    must_append(&text, "", "%s; give --source a folder that holds only the right one",
                paths->count > MAX_NAMED_FILES ? " and more" : "");
    return text;
}

struct found_source source_folder_read(const struct source_folder *folder, const char *named_path)
{
    char *plain = source_path_plain(named_path);
    path_list best = best_fits(folder, plain);
    free(plain);
    if (best.count == 0)
        return (struct found_source){
            .problem = must_format("no file of that name is beneath %s", folder->path)};
    struct found_source found = read_source(best.items[0]);
    if (best.count > 1 && !all_have_text(&best, found.text)) {
        free(found.path);
        free(found.text);
        free(found.problem);
        found = (struct found_source){.problem = describe_rivals(&best)};
    }
    ARRAY_FREE(best);
    return found;
}
