/* The doctor's checks, in their order. Each prints what it finds. One that finds a variable at
 * fault removes it from this process, so that the rest can be checked too. */
#ifndef VKLAP_CLI_COMMANDS_DOCTOR_CHECKS_H
#define VKLAP_CLI_COMMANDS_DOCTOR_CHECKS_H

#include "cli/commands/doctor/findings.h"
#include "core/base/array.h"
#include "core/settings/settings.h"

/* The loader and the drivers, without the layer. Returns how many devices there are. */
uint32_t check_vulkan(struct doctor *doctor);

/* A manifest of ours, and its library. It owns its strings. */
struct install {
    char *manifest;
    char *library; /* a real path, if there is such a file */
    char *version; /* "" if the manifest gives none */
    bool is_sound;
};

struct installs {
    ARRAY(struct install) found; /* by the loader, for programs of this command's architecture */
    bool has_unreadable;
    struct install own; /* what `vklap run` uses; its strings are NULL if it is missing */
    char *own_share;    /* the folder in which the loader would find that one, or NULL */
};

struct installs check_installs(struct doctor *doctor);
void installs_free(struct installs *installs);

/* VKLAP and VKLAP_DISABLE. */
void check_switches(struct doctor *doctor);

/* Whether the layer now loads, if only in the way of `vklap run`. It is tried if `can_try`. */
bool check_loading(struct doctor *doctor, const struct installs *installs, bool can_try);

/* Fills `settings`. */
void check_settings(struct doctor *doctor, struct settings *settings);
void check_output(struct doctor *doctor, const struct settings *settings);

void check_devices(struct doctor *doctor, uint32_t device_count);

#endif
