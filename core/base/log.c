#include "core/base/log.h"

#include "core/base/array.h"
#include "core/base/os/file_io.h"
#include "core/base/utf8.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void log_line(const char *format, ...)
{
    int saved_errno = errno;
    char line[LOG_LINE_BYTES] = "vklap: ";
    size_t prefix_length = strlen(line);

    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): wrong when several files are checked */
    vsnprintf(line + prefix_length, sizeof line - prefix_length - 1, format, arguments);
    va_end(arguments);

    size_t length = strlen(line);
    utf8_mask_controls(line, length);
    line[length++] = '\n';
    stderr_write(line, length);
    errno = saved_errno;
}

void log_later(struct log_queue *queue, const char *format, ...)
{
    if (queue->added == COUNT_OF(queue->lines))
        return;
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): as above */
    vsnprintf(queue->lines[queue->added], LOG_LINE_BYTES, format, arguments);
    va_end(arguments);
    queue->added++;
}

void log_queued(struct log_queue *queue)
{
    for (unsigned next = queue->printed; next < queue->added; next = queue->printed)
        if (atomic_compare_exchange_strong(&queue->printed, &next, next + 1))
            log_line("%s", queue->lines[next]);
}
