#include "cli/support/progress.h"

#include "cli/support/terminal.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define FIRST_DELAY_NS 250000000
#define INTERVAL_NS 100000000
#define WIPE "\r\033[K"

static bool disabled;

static uint64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

void progress_begin(struct progress *progress, const char *subject, uint64_t total)
{
    *progress = (struct progress){0};
    if (!disabled && total > 0 && isatty(STDERR_FILENO))
        *progress = (struct progress){subject, total, now_ns() + FIRST_DELAY_NS, false};
}

void progress_show(struct progress *progress, uint64_t done)
{
    if (!progress->subject || now_ns() < progress->due_ns)
        return;
    char *subject = text_printable(progress->subject);
    double share = done < progress->total ? (double)done / (double)progress->total : 1;
    fprintf(stderr, WIPE "vklap: %.40s %3.0f%%", subject, 100 * share);
    free(subject);
    progress->shown = true;
    progress->due_ns = now_ns() + INTERVAL_NS;
}

void progress_end(struct progress *progress)
{
    if (progress->shown)
        fputs(WIPE, stderr);
    progress->shown = false;
}

void progress_disable(void)
{
    disabled = true;
}
