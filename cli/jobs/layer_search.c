/* Loaders before 1.3.296 find implicit layers only through the XDG folders, which also give drivers
 * and other layers. So the folder that is added to them holds nothing but a copy of our manifest.
 *
 * Of two layers with one name, loaders up to 1.3.243 use the last that they find, and later ones
 * the first. The newest also warn the program of the second, so no more is added than is needed. */
#include "cli/jobs/layer_search.h"

#include "cli/jobs/environment.h"
#include "cli/jobs/manifests.h"
#include "core/base/log.h"
#include "core/base/os/user_paths.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Which copies the loader would find unaided. */
struct survey {
    char own_folder[PATH_MAX]; /* the real path of the one with our public manifest */
    bool found_own;
    bool found_other;
};

static bool join(char path[PATH_MAX], const char *folder, const char *name)
{
    return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX;
}

static void survey_manifest(void *context, const struct found_manifest *found)
{
    struct survey *survey = context;
    if (!manifest_is_ours(found->path))
        return;
    bool is_own = strcmp(found->folder, survey->own_folder) == 0;
    survey->found_own |= is_own && !found->by_variable;
    survey->found_other |= !is_own;
}

static bool report_missing(const char *path)
{
    log_line("cannot find the layer: %s: %s", path, strerror(errno));
    return false;
}

/* The loader would pass over a missing library in silence. */
static bool check_library(const char *layers)
{
    char path[PATH_MAX], library[PATH_MAX];
    if (!join(path, layers, MANIFEST_FILE) || access(path, R_OK) != 0)
        return report_missing(path);
    manifest_library(path, library);
    if (strchr(library, '/') && access(library, R_OK) != 0)
        return report_missing(library);
    return true;
}

static void put_first(const char *variable, const char *fallback, const char *folder)
{
    const char *rest = user_variable_or(variable, fallback);
    environment_set(variable, "%s%s%s", folder, *rest ? ":" : "", rest);
}

bool layer_search_prefer_own(void)
{
    char root[PATH_MAX], layers[PATH_MAX];
    if (!manifests_own_root(root))
        return report_missing(root);
    if (!join(layers, root, MANIFEST_FOLDER) || !check_library(layers))
        return false;

    struct survey survey = {0};
    char own_folder[PATH_MAX];
    if (!join(own_folder, root, "../" MANIFEST_FOLDER) || !realpath(own_folder, survey.own_folder))
        survey.own_folder[0] = '\0';
    manifests_visit_implicit(survey_manifest, &survey);
    if (survey.found_own && !survey.found_other && !getenv(ONLY_PATHS_VARIABLE))
        return true;
    if (strchr(root, ':')) {
        log_line("the Vulkan loader cannot search a folder with ':' in its path: %s", root);
        return false;
    }

    if (getenv(ONLY_PATHS_VARIABLE))
        put_first(ONLY_PATHS_VARIABLE, "", layers);
    if (survey.found_other) {
        put_first(ADDED_PATHS_VARIABLE, "", layers);
        put_first("XDG_CONFIG_DIRS", DEFAULT_CONFIG_DIRS, root);
    }
    /* The loader searches a folder twice only if it is spelt in two ways. */
    environment_set("XDG_DATA_DIRS", "%s:%s%s",
                    user_variable_or("XDG_DATA_DIRS", DEFAULT_DATA_DIRS), root,
                    survey.found_other ? "/." : "");
    return true;
}
