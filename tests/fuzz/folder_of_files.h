/* For targets that run a command on several files: form feeds in the input separate them. */
#ifndef VKLAP_TESTS_FUZZ_FOLDER_OF_FILES_H
#define VKLAP_TESTS_FUZZ_FOLDER_OF_FILES_H

#include "cli/support/usage.h"

#include <ftw.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_WORDS 10
#define PATH_BYTES 96

/* A word that starts with @ is that path in the folder. */
struct fuzzed_command {
    int (*run)(int argc, char **argv);
    const char *words[MAX_WORDS];
};

static char folder[] = "/tmp/vklap-fuzz-XXXXXX";

static int remove_below(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    return place->level > 0 ? remove(path) : 0;
}

static void empty_folder(void)
{
    if (nftw(folder, remove_below, 4, FTW_DEPTH | FTW_PHYS) != 0)
        abort();
}

static void remove_folder(void)
{
    empty_folder();
    rmdir(folder);
}

/* Replaces what is in the folder. With `skip_empty`, no bytes make no file. */
static void write_files(const char *const *names, const uint8_t *data, const uint8_t *end,
                        bool skip_empty)
{
    static bool is_ready;
    /* With no terminal on stdin, top prints once. */
    if (!is_ready &&
        (!mkdtemp(folder) || atexit(remove_folder) != 0 || !freopen("/dev/null", "r", stdin)))
        abort();
    is_ready = true;
    empty_folder();
    for (; *names && data < end; names++) {
        const uint8_t *feed = memchr(data, '\f', (size_t)(end - data));
        size_t size = (size_t)((feed ? feed : end) - data);
        char path[PATH_BYTES];
        snprintf(path, sizeof path, "%s/%s", folder, *names);
        if (size > 0 || !skip_empty) {
            FILE *file = fopen(path, "w");
            if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0)
                abort();
        }
        data = feed ? feed + 1 : end;
    }
}

/* Returns its exit status. */
static int run_in_folder(const struct fuzzed_command *command)
{
    char paths[MAX_WORDS][PATH_BYTES];
    char *argv[MAX_WORDS + 2] = {"command"};
    int argc = 1;
    for (const char *const *word = command->words; *word; word++, argc++) {
        snprintf(paths[argc - 1], PATH_BYTES, "%s/%s", folder, *word + 1);
        argv[argc] = **word == '@' ? paths[argc - 1] : (char *)*word;
    }
    optind = 0;
    int status = command->run(argc, argv);
    if (status > EXIT_BAD_USAGE)
        abort();
    return status;
}

#endif
