/* The manifests of ours that the loader would read, and whether their libraries can be loaded. */
#include "cli/commands/doctor/checks.h"
#include "cli/jobs/manifests.h"
#include "cli/jobs/probes.h"
#include "cli/jobs/trial.h"
#include "cli/support/memory.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <gnu/libc-version.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define OWN_BITS ((unsigned)(8 * sizeof(void *)))
#define VERSION_BYTES 32

struct architecture {
    unsigned bits; /* 0 if it is no ELF file */
    unsigned machine;
    int error; /* from opening it */
};

static struct architecture read_architecture(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return (struct architecture){.error = errno};
    Elf32_Ehdr header; /* both classes begin alike */
    bool is_elf = pread(fd, &header, sizeof header, 0) == sizeof header &&
                  memcmp(header.e_ident, ELFMAG, SELFMAG) == 0;
    close(fd);
    if (!is_elf)
        return (struct architecture){0};
    return (struct architecture){header.e_ident[EI_CLASS] == ELFCLASS32 ? 32 : 64, header.e_machine,
                                 0};
}

static struct install read_install(const char *manifest)
{
    char text[PATH_MAX], real[PATH_MAX], version[VERSION_BYTES] = "";
    manifest_read(manifest, "/layer/description", text);
    sscanf(text, "vklap %31[^:]", version);
    manifest_library(manifest, text);
    const char *library = strchr(text, '/') && realpath(text, real) ? real : text;
    return (struct install){must_strdup(manifest), must_strdup(library), must_strdup(version),
                            false};
}

static void install_free(struct install *install)
{
    free(install->manifest);
    free(install->library);
    free(install->version);
}

void installs_free(struct installs *installs)
{
    for (size_t i = 0; i < installs->found.count; i++)
        install_free(&installs->found.items[i]);
    ARRAY_FREE(installs->found);
    install_free(&installs->own);
    free(installs->own_share);
}

static bool check_library_file(struct doctor *doctor, const struct install *install)
{
    struct architecture its = read_architecture(install->library);
    if (its.error) {
        finding_problem(doctor, "The library that %s names is missing or unreadable: %s: %s",
                        install->manifest, install->library, strerror(its.error));
        finding_cure("Install vklap again, or delete that manifest if it is a leftover. A manifest "
                     "cannot be copied by itself, as its path to the library is relative.");
        return false;
    }
    struct architecture ours = read_architecture("/proc/self/exe");
    if (!its.bits || !ours.bits || (its.bits == ours.bits && its.machine == ours.machine))
        return true;
    finding_problem(doctor,
                    "%s is of the wrong architecture: %u-bit, for ELF machine %u, where programs "
                    "like this one are %u-bit, for machine %u",
                    install->library, its.bits, its.machine, ours.bits, ours.machine);
    finding_cure("Install the vklap that was built for this machine.");
    return false;
}

static bool check_library(struct doctor *doctor, const struct install *install)
{
    if (strchr(install->library, '/') && !check_library_file(doctor, install))
        return false;
    struct job job = {.library = install->library};
    char *failure = trial_run(doctor->timeout_s, probe_library, &job);
    if (!failure)
        return true;
    finding_problem(doctor, "The library that %s names cannot be loaded: %s", install->manifest,
                    failure);
    if (strstr(failure, "GLIBC_"))
        finding_cure("It needs a newer glibc than this %s. Build vklap from source here.",
                     gnu_get_libc_version());
    else
        finding_cure("Install vklap again, on a file system that allows programs (not noexec).");
    free(failure);
    return false;
}

struct survey {
    struct doctor *doctor;
    struct installs *installs;
    text_list seen;
    bool has_32bit;
};

static bool is_new(struct survey *survey, const char *path)
{
    for (size_t i = 0; i < survey->seen.count; i++)
        if (strcmp(survey->seen.items[i], path) == 0)
            return false;
    MUST_PUSH(survey->seen, must_strdup(path));
    return true;
}

/* This process cannot load it, so only its file is checked. */
static void check_32bit(struct survey *survey, const char *manifest)
{
    struct install install = read_install(manifest);
    bool is_sound = read_architecture(install.library).bits == 32;
    if (is_sound)
        finding_good("Layer for 32-bit programs: %s", install.library);
    else
        finding_warning("%s is for 32-bit programs, but %s is no 32-bit library. Install vklap "
                        "again, or delete that manifest.",
                        manifest, install.library);
    survey->has_32bit |= is_sound;
    install_free(&install);
}

static void check_manifest(void *context, const struct found_manifest *found)
{
    struct survey *survey = context;
    if (!is_new(survey, found->path))
        return;
    char text[PATH_MAX];
    if (!manifest_is_ours(found->path)) {
        manifest_read(found->path, "/layer/name", text);
        if (text[0] || fnmatch("VkLayer_vklap*", basename(found->path), 0) != 0)
            return;
        survey->installs->has_unreadable = true;
        finding_problem(survey->doctor, "The manifest %s is unreadable or damaged", found->path);
        finding_cure("Let every user read it, or install vklap again.");
        return;
    }
    manifest_read(found->path, "/layer/library_arch", text);
    if (OWN_BITS == 64 && strcmp(text, "32") == 0) {
        check_32bit(survey, found->path);
    } else if (OWN_BITS == 64 || strcmp(text, "64") != 0) {
        struct install install = read_install(found->path);
        finding_good("Manifest: %s", install.manifest);
        install.is_sound = check_library(survey->doctor, &install);
        MUST_PUSH(survey->installs->found, install);
    }
}

static void check_program_bits(const struct survey *survey)
{
    const char *program = survey->doctor->program;
    if (OWN_BITS == 32 || survey->has_32bit)
        return;
    if (program && read_architecture(program).bits == 32) {
        finding_problem(survey->doctor, "%s is a 32-bit program, and there is no 32-bit layer",
                        program);
        finding_cure("Install a vklap that was built with -DVKLAP_32BIT=ON.");
    } else {
        finding_fact("No 32-bit layer is installed. Only 32-bit programs need one.");
    }
}

/* Its library is checked here unless the loader has led to it already. */
static void check_own(struct doctor *doctor, struct installs *installs)
{
    char root[PATH_MAX];
    bool has_root = manifests_own_root(root);
    char *manifest = must_format("%s/" MANIFEST_FOLDER "/" MANIFEST_FILE, root);
    if (has_root && manifest_is_ours(manifest)) {
        struct install *own = &installs->own;
        *own = read_install(manifest);
        installs->own_share = must_format("%.*s", (int)(strrchr(root, '/') - root), root);
        const struct install *same = NULL;
        for (size_t i = 0; i < installs->found.count; i++)
            if (strcmp(installs->found.items[i].library, own->library) == 0)
                same = &installs->found.items[i];
        own->is_sound = same ? same->is_sound : check_library(doctor, own);
    } else {
        finding_problem(doctor, "'vklap run' cannot find its layer: %s is missing or damaged",
                        manifest);
        finding_cure("Install vklap again. Link to the command; a copy loses its other files.");
    }
    free(manifest);
}

struct installs check_installs(struct doctor *doctor)
{
    struct installs installs = {0};
    struct survey survey = {.doctor = doctor, .installs = &installs};
    manifests_visit_implicit(check_manifest, &survey);
    check_own(doctor, &installs);
    check_program_bits(&survey);
    text_list_free(&survey.seen);
    return installs;
}
