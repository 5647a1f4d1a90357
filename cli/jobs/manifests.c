#include "cli/jobs/manifests.h"

#include "cli/support/memory.h"
#include "core/base/os/user_paths.h"
#include "core/format/run_link.h"

#include <dirent.h>
#include <fnmatch.h>
#include <json-c/json.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>

void manifest_read(const char *path, const char *pointer, char text[PATH_MAX])
{
    json_object *root = json_object_from_file(path), *value = NULL;
    bool found = root && json_pointer_get(root, pointer, &value) == 0 && value;
    snprintf(text, PATH_MAX, "%s", found ? json_object_get_string(value) : "");
    json_object_put(root);
}

bool manifest_is_ours(const char *path)
{
    char name[PATH_MAX];
    manifest_read(path, "/layer/name", name);
    return strcmp(name, LAYER_NAME) == 0;
}

void manifest_library(const char *path, char library[PATH_MAX])
{
    manifest_read(path, "/layer/library_path", library);
    if (library[0] == '/' || !strchr(library, '/'))
        return;
    char *copy = must_strdup(path), *folder = dirname(copy);
    const char *rest = library;
    for (; strncmp(rest, "../", strlen("../")) == 0; rest += strlen("../"))
        folder = dirname(folder);
    char *joined = must_format("%s/%s", strcmp(folder, "/") == 0 ? "" : folder, rest);
    snprintf(library, PATH_MAX, "%s", joined);
    free(joined);
    free(copy);
}

struct search {
    manifest_visitor *visit;
    void *context;
    bool by_variable;
};

static void visit_file(const struct search *search, const char *folder, const char *name)
{
    if (fnmatch("*.json", name, 0) != 0)
        return;
    char *path = must_format("%s/%s", folder, name);
    search->visit(search->context, &(struct found_manifest){path, folder, search->by_variable});
    free(path);
}

static void visit_place(const struct search *search, const char *place)
{
    char real[PATH_MAX];
    if (!realpath(place, real))
        return;
    DIR *entries = opendir(real);
    if (!entries) { /* the loader's own variables may name files */
        char *slash = strrchr(real, '/');
        *slash = '\0';
        visit_file(search, real, slash + 1);
        return;
    }
    for (const struct dirent *entry; (entry = readdir(entries));)
        visit_file(search, real, entry->d_name);
    closedir(entries);
}

static void visit_list(const struct search *search, const char *list, const char *folder)
{
    while (*list) {
        int length = (int)strcspn(list, ":");
        char *place = must_format("%.*s%s%s", length, list, *folder ? "/" : "", folder);
        if (length > 0)
            visit_place(search, place);
        free(place);
        list += length + (list[length] == ':');
    }
}

void manifests_visit_xdg(const char *folder, manifest_visitor *visit, void *context)
{
    struct search search = {visit, context, false};
    char home[PATH_MAX];
    if (user_xdg_path(home, "XDG_CONFIG_HOME", "~/.config", folder))
        visit_place(&search, home);
    visit_list(&search, user_variable_or("XDG_CONFIG_DIRS", DEFAULT_CONFIG_DIRS), folder);
    visit_list(&search, "/etc", folder);
    if (user_xdg_path(home, "XDG_DATA_HOME", "~/.local/share", folder))
        visit_place(&search, home);
    visit_list(&search, user_variable_or("XDG_DATA_DIRS", DEFAULT_DATA_DIRS), folder);
}

void manifests_visit_implicit(manifest_visitor *visit, void *context)
{
    struct search search = {visit, context, true};
    visit_list(&search, user_variable_or(ONLY_PATHS_VARIABLE, ""), "");
    visit_list(&search, user_variable_or(ADDED_PATHS_VARIABLE, ""), "");
    manifests_visit_xdg(MANIFEST_FOLDER, visit, context);
}

bool manifests_own_root(char root[PATH_MAX])
{
    char real[PATH_MAX];
    snprintf(root, PATH_MAX, "/proc/self/exe");
    if (!realpath(root, real))
        return false;
    snprintf(root, PATH_MAX, "%s/" VKLAP_BIN_TO_RUN_ROOT, dirname(real));
    if (!realpath(root, real))
        return false;
    snprintf(root, PATH_MAX, "%s", real);
    return true;
}
