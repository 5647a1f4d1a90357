/* Layers' manifests, and where the Vulkan loader looks for them. */
#ifndef VKLAP_CLI_JOBS_MANIFESTS_H
#define VKLAP_CLI_JOBS_MANIFESTS_H

#include <limits.h>
#include <stdbool.h>

#define MANIFEST_FOLDER "vulkan/implicit_layer.d"
#define MANIFEST_FILE "VkLayer_vklap.json"

/* Loaders before 1.3.296 read neither. */
#define ONLY_PATHS_VARIABLE "VK_IMPLICIT_LAYER_PATH"
#define ADDED_PATHS_VARIABLE "VK_ADD_IMPLICIT_LAYER_PATH"

#define DEFAULT_CONFIG_DIRS "/etc/xdg"
#define DEFAULT_DATA_DIRS "/usr/local/share:/usr/share"

/* The text at a JSON pointer such as "/layer/name". Empty if there is none. */
void manifest_read(const char *path, const char *pointer, char text[PATH_MAX]);

bool manifest_is_ours(const char *path);

/* The library that it names: a path, or a bare name for the dynamic linker to search for. The
 * manifest's folder must be a real path. */
void manifest_library(const char *path, char library[PATH_MAX]);

struct found_manifest {
    const char *path;   /* in `folder` */
    const char *folder; /* a real path */
    bool by_variable;   /* through one of the two variables above, and so not on every loader */
};

typedef void manifest_visitor(void *context, const struct found_manifest *found);

/* Visits each JSON file in `folder` under every XDG folder, in the loader's order. */
void manifests_visit_xdg(const char *folder, manifest_visitor *visit, void *context);

/* Visits each implicit layer's manifest that some loader would read. One may come twice. */
void manifests_visit_implicit(manifest_visitor *visit, void *context);

/* The real path of share/vklap beside this command, under which are copies of its manifests. On
 * failure, errno says what is wrong with the path that is left in `root`. */
bool manifests_own_root(char root[PATH_MAX]);

#endif
