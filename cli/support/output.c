#include "cli/support/output.h"

#include "cli/support/capture_paths.h"
#include "cli/support/memory.h"
#include "core/base/log.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_FILES 16

/* With the usual 4 KiB, the system takes three times as long over a large file. */
#define BUFFER_BYTES (128 << 10)

static const char *volatile unfinished[MAX_FILES];

static void remove_unfinished(int signal_number)
{
    for (size_t i = 0; i < MAX_FILES; i++)
        if (unfinished[i])
            unlink(unfinished[i]);
    raise(signal_number);
}

static void watch_signals(void)
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = remove_unfinished, .sa_flags = SA_RESETHAND}, old;
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (sigaction(endings[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(endings[i], &action, NULL);
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on file size is a fault like a full disk */
}

/* As mkstemp. Signals wait, so that none finds a file that is not on the list yet. */
static int make_unfinished(char *pattern, size_t slot)
{
    watch_signals();
    sigset_t all, usual;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &usual);
    int fd = mkstemp(pattern);
    if (fd >= 0)
        unfinished[slot % MAX_FILES] = pattern;
    sigprocmask(SIG_SETMASK, &usual, NULL);
    return fd;
}

static void fail(struct outputs *outputs, const char *path, const char *cause)
{
    if (!outputs->failed)
        log_line("cannot write %s: %s", path, cause);
    outputs->failed = true;
}

static bool is_hitch_file(const char *path)
{
    const char *name = basename(path);
    char *above = must_format("%.*s../..", (int)(name - path), path);
    bool found = is_growing_file(name) && strstr(path, "hitches/") && is_capture(above);
    free(above);
    return found;
}

static bool is_capture_file(const char *path)
{
    const char *name = basename(path);
    char *copy = strcmp(name, "kernels.occupancy") == 0
                     ? must_format("%.*scapture.csv", (int)(name - path), path)
                     : must_strdup(path);
    char *folder = capture_around(copy);
    bool found = folder != NULL;
    free(folder);
    free(copy);
    return found || is_hitch_file(path);
}

/* A link may lead to a file of the input, or from one. */
static bool is_input(const struct outputs *outputs, const struct stat *target)
{
    bool found = false;
    DIR *folder = opendir(outputs->input_folder);
    for (const struct dirent *entry; folder && !found && (entry = readdir(folder));) {
        char *path = must_format("%s/%s", outputs->input_folder, entry->d_name);
        struct stat status;
        found = stat(path, &status) == 0 && status.st_dev == target->st_dev &&
                status.st_ino == target->st_ino && is_capture_file(path);
        free(path);
    }
    if (folder)
        closedir(folder);
    return found;
}

/* `status` has a mode of 0 if there is no such file yet. */
static struct output check_target(struct outputs *outputs, const char *path, struct stat *status)
{
    if ((strcmp(path, "-") == 0 ? fstat(STDOUT_FILENO, status) : stat(path, status)) != 0)
        status->st_mode = 0;
    char *resolved = realpath(path, NULL);
    struct output output = {.path = must_strdup(path),
                            .target = resolved ? resolved : must_strdup(path)};
    if (is_capture_file(path) || is_capture_file(output.target) ||
        (status->st_mode && is_input(outputs, status)))
        fail(outputs, path, "it is one of a capture's own files; give -o another name");
    return output;
}

static FILE *open_temporary(struct output *output, const struct stat *old, size_t slot)
{
    if (old->st_mode && access(output->target, W_OK) != 0)
        return NULL;
    const char *name = basename(output->target);
    char *temporary =
        must_format("%.*s.vklap-export-XXXXXX", (int)(name - output->target), output->target);
    int fd = make_unfinished(temporary, slot);
    if (fd < 0) {
        free(temporary);
        return NULL;
    }
    output->temporary = temporary;
    mode_t mask = umask(0);
    umask(mask);
    fchmod(fd, old->st_mode ? old->st_mode & 0777 : 0666 & ~mask);
    return must(fdopen(fd, "w"));
}

/* Standard output is never closed, so its buffer has to last. */
static void give_buffer(struct output *output)
{
    static char lasting[BUFFER_BYTES];
    output->buffer = output->file == stdout ? NULL : must(malloc(BUFFER_BYTES));
    setvbuf(output->file, output->buffer ? output->buffer : lasting, _IOFBF, BUFFER_BYTES);
}

FILE *outputs_open(struct outputs *outputs, const char *path)
{
    struct stat status;
    struct output output = check_target(outputs, path, &status);
    if (!outputs->failed) {
        if (strcmp(path, "-") == 0)
            output.file = stdout;
        else if (status.st_mode && !S_ISREG(status.st_mode))
            output.file = fopen(path, "we");
        else
            output.file = open_temporary(&output, &status, outputs->files.count);
        if (output.file)
            give_buffer(&output);
        else
            fail(outputs, path, strerror(errno));
    }
    MUST_PUSH(outputs->files, output);
    return output.file;
}

void outputs_leave_out(struct outputs *outputs, const char *path)
{
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISREG(status.st_mode))
        MUST_PUSH(outputs->files, check_target(outputs, path, &status));
}

void outputs_make_folder(struct outputs *outputs, const char *path)
{
    char *part = must_strdup(path);
    for (size_t length = 1; length <= strlen(path); length++) {
        if (path[length] && path[length] != '/')
            continue;
        part[length] = '\0';
        if (mkdir(part, 0777) == 0 && !path[length + strspn(path + length, "/")])
            outputs->made_folder = must_strdup(path);
        part[length] = path[length];
    }
    free(part);

    int error = errno;
    struct stat status;
    if (stat(path, &status) != 0)
        fail(outputs, path, strerror(error));
    else if (!S_ISDIR(status.st_mode))
        fail(outputs, path, "it is a file, and this export is a folder of files");
}

void outputs_write_row(FILE *file, struct csv_writer *row)
{
    csv_end_row(row);
    if (row->failed)
        out_of_memory();
    if (file)
        fwrite_unlocked(row->text.items, 1, row->text.count, file);
    csv_clear(row);
}

bool outputs_are_good(struct outputs *outputs)
{
    for (size_t i = 0; i < outputs->files.count; i++)
        if (outputs->files.items[i].file && ferror_unlocked(outputs->files.items[i].file))
            fail(outputs, outputs->files.items[i].path, strerror(errno));
    return !outputs->failed;
}

static void put_in_place(struct outputs *outputs, const struct output *output, bool was_written)
{
    if (!was_written)
        unlink(output->target);
    else if (output->temporary && rename(output->temporary, output->target) != 0)
        fail(outputs, output->path, strerror(errno));
    else if (output->temporary)
        log_line("wrote %s", output->path);
}

bool outputs_finish(struct outputs *outputs, bool keep)
{
    outputs->failed = !keep || !outputs_are_good(outputs);
    bool *was_written = must_calloc(outputs->files.count, sizeof *was_written);
    for (size_t i = 0; i < outputs->files.count; i++) {
        const struct output *output = &outputs->files.items[i];
        was_written[i] = output->file != NULL;
        if (output->file && output->file != stdout && fclose(output->file) != 0)
            fail(outputs, output->path, strerror(errno));
    }
    for (size_t i = 0; i < outputs->files.count; i++) {
        struct output *output = &outputs->files.items[i];
        if (!outputs->failed)
            put_in_place(outputs, output, was_written[i]);
        if (outputs->failed && output->temporary)
            unlink(output->temporary);
        unfinished[i % MAX_FILES] = NULL;
        free(output->buffer);
        free(output->temporary);
        free(output->target);
        free(output->path);
    }
    if (outputs->failed && outputs->made_folder)
        rmdir(outputs->made_folder);
    free(was_written);
    free(outputs->made_folder);
    ARRAY_FREE(outputs->files);
    return !outputs->failed;
}
