/* Lines on stderr. Any thread may log; errno is kept, and no stdio stream is touched. */
#ifndef VKLAP_CORE_BASE_LOG_H
#define VKLAP_CORE_BASE_LOG_H

#include <limits.h>
#include <stdatomic.h>

#define LOG_LINE_BYTES (PATH_MAX + 512)

enum log_level {
    LOG_QUIET,
    LOG_INFO,
    LOG_DEBUG,
};

/* Writes "vklap: TEXT\n" in one call. Control characters in the text are shown as '?'. A closed
 * pipe raises no SIGPIPE. */
void log_line(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A few lines from one thread that has no stderr, for any other to print. All zeros is empty. */
struct log_queue {
    char lines[4][LOG_LINE_BYTES];
    atomic_uint added, printed;
};

void log_later(struct log_queue *queue, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void log_queued(struct log_queue *queue);

#endif
