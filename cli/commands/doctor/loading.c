/* Whether the loader puts the layer into a program. Loaders differ, so it is tried and not
 * deduced. */
#include "cli/commands/doctor/checks.h"
#include "cli/jobs/environment.h"
#include "cli/jobs/layer_search.h"
#include "cli/jobs/manifests.h"
#include "cli/jobs/probes.h"
#include "cli/jobs/trial.h"
#include "cli/support/memory.h"
#include "cli/support/terminal.h"
#include "core/base/os/user_paths.h"

#include <string.h>

void check_switches(struct doctor *doctor)
{
    const char *disable = getenv("VKLAP_DISABLE"), *enable = user_variable("VKLAP");
    if (disable) {
        finding_problem(doctor, "VKLAP_DISABLE is set, to '%s'. Any value keeps the layer out",
                        disable);
        finding_cure("unset VKLAP_DISABLE");
        unsetenv("VKLAP_DISABLE");
    }
    if (enable && strcmp(enable, "1") != 0 && strcmp(enable, "0") != 0) {
        finding_problem(doctor, "VKLAP is '%s', and only 1 turns the layer on", enable);
        finding_cure("Use VKLAP=1, or unset it.");
    }
}

static bool loads(const struct doctor *doctor)
{
    struct job job = {.with_layer = true};
    char *failure = trial_run(doctor->timeout_s, probe_devices, &job);
    bool loaded = !failure && job.layer[0];
    free(failure);
    return loaded;
}

/* If the layer loads without the variable, reports it and leaves it unset. */
static bool blame_variable(struct doctor *doctor, const char *name)
{
    if (!getenv(name))
        return false;
    char *value = must_strdup(getenv(name));
    unsetenv(name);
    bool is_guilty = loads(doctor);
    if (is_guilty) {
        finding_problem(doctor, "%s keeps the layer out. It is '%s'", name, value);
        finding_cure("unset %s", name);
    } else {
        environment_set(name, "%s", value);
    }
    free(value);
    return is_guilty;
}

/* Vulkan Configurator 2 writes a layer, and version 3 a file of the loader's settings. */
static void note_override(void *context, const struct found_manifest *found)
{
    char **override = context, name[PATH_MAX];
    manifest_read(found->path, "/layer/name", name);
    if (!*override && (strcmp(name, "VK_LAYER_LUNARG_override") == 0 ||
                       strcmp(basename(found->path), "vk_loader_settings.json") == 0))
        *override = must_strdup(found->path);
}

static bool blame_override(struct doctor *doctor)
{
    char *override = NULL;
    manifests_visit_xdg("vulkan/loader_settings.d", note_override, &override);
    manifests_visit_implicit(note_override, &override);
    if (!override)
        return false;
    finding_problem(doctor,
                    "The layer does not load, and Vulkan Configurator chooses the layers: %s",
                    override);
    finding_cure("Set vklap's layer to Auto or On there. If Configurator is not running, delete "
                 "that file.");
    free(override);
    return true;
}

static void report_not_found(struct doctor *doctor, const struct installs *installs)
{
    finding_problem(doctor, "VKLAP=1 finds no layer: no manifest is on the loader's search path");
    char *manifest = must_format("%s/" MANIFEST_FOLDER "/" MANIFEST_FILE,
                                 installs->own_share ? installs->own_share : "");
    if (installs->own_share && manifest_is_ours(manifest)) {
        char *share = text_shell_word(installs->own_share);
        finding_cure("Install under ~/.local or /usr/local, or add to XDG_DATA_DIRS:");
        finding_command("export XDG_DATA_DIRS=%s:${XDG_DATA_DIRS:-" DEFAULT_DATA_DIRS "}", share);
        free(share);
    } else {
        finding_cure("Install vklap again, under ~/.local or /usr/local.");
    }
    free(manifest);
}

/* Says why the layer did not load, unless a fault of its files has said so. */
static void explain(struct doctor *doctor, const struct installs *installs, const char *failure)
{
    size_t sound = 0;
    for (size_t i = 0; i < installs->found.count; i++)
        sound += installs->found.items[i].is_sound;
    if (sound < installs->found.count || installs->has_unreadable)
        return;
    if (failure) {
        finding_problem(doctor, "Vulkan fails with the layer, and works without: %s", failure);
        finding_cure("Install vklap again. If that does not help, report this output as a bug.");
    } else if (sound == 0) {
        report_not_found(doctor, installs);
    } else if (!blame_override(doctor)) {
        finding_problem(doctor, "The loader passes over the layer's manifest");
        finding_cure("A loader before 1.3.296 ignores " ADDED_PATHS_VARIABLE
                     " and " ONLY_PATHS_VARIABLE ", so use XDG_DATA_DIRS. "
                     "'VKLAP=1 VK_LOADER_DEBUG=layer vulkaninfo' shows what the loader does.");
    }
}

static void compare_copies(struct doctor *doctor, const struct installs *installs,
                           const char *loaded)
{
    const struct install *used = NULL, *other = NULL;
    for (size_t i = 0; i < installs->found.count; i++) {
        const struct install *install = &installs->found.items[i];
        if (strcmp(install->library, loaded) == 0 || !strchr(install->library, '/'))
            used = install;
        else if (install->is_sound)
            other = install;
    }
    bool is_own = installs->own.library && strcmp(installs->own.library, loaded) == 0;
    if (is_own && other) {
        finding_warning(
            "There is a second install, which another loader may prefer: %s. Remove it.",
            other->manifest);
    } else if (!is_own && used && used->version[0] && strcmp(used->version, VKLAP_VERSION) != 0) {
        finding_problem(doctor, "That layer is version %s, and this command is " VKLAP_VERSION,
                        used->version);
        finding_cure("Keep one install: remove or update the one with %s", used->manifest);
    } else if (!is_own && used && other) {
        finding_problem(doctor, "Two installs: %s shadows %s", used->manifest, other->manifest);
        finding_cure("Remove one of them.");
    } else if (!is_own && installs->own.library) {
        finding_warning("'vklap run' loads another copy: %s", installs->own.library);
    }
}

static bool loads_for_run(const struct doctor *doctor, const struct installs *installs)
{
    bool loaded = installs->own.is_sound && layer_search_prefer_own() && loads(doctor);
    if (loaded)
        finding_fact("Only 'vklap run' loads the layer. The devices below are tried in its way.");
    return loaded;
}

bool check_loading(struct doctor *doctor, const struct installs *installs, bool can_try)
{
    if (!can_try) {
        if (installs->found.count == 0)
            explain(doctor, installs, NULL);
        finding_fact("The layer cannot be tried until Vulkan works.");
        return false;
    }
    struct job job = {.with_layer = true};
    char *failure = trial_run(doctor->timeout_s, probe_devices, &job);
    bool loaded = !failure && job.layer[0];
    if (loaded) {
        finding_good("VKLAP=1 loads %s", job.layer);
        compare_copies(doctor, installs, job.layer);
    } else if (blame_variable(doctor, "VK_LOADER_LAYERS_DISABLE") ||
               blame_variable(doctor, ONLY_PATHS_VARIABLE)) {
        loaded = true;
    } else {
        explain(doctor, installs, failure);
        loaded = loads_for_run(doctor, installs);
    }
    free(failure);
    return loaded;
}
