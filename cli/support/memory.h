/* Allocation for the command, which unlike the layer may give up: a shortage ends it with a message
 * and EXIT_BAD_USAGE. The caller frees each result. */
#ifndef VKLAP_CLI_SUPPORT_MEMORY_H
#define VKLAP_CLI_SUPPORT_MEMORY_H

#include "core/base/array.h"

#include <stdarg.h>

_Noreturn void out_of_memory(void);

/* Returns what an allocator returned, unless that is NULL. */
void *must(void *allocated) __attribute__((returns_nonnull));

void *must_calloc(size_t count, size_t item_bytes) __attribute__((returns_nonnull));
char *must_strdup(const char *text) __attribute__((returns_nonnull));
char *must_format(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));
char *must_format_list(const char *format, va_list arguments)
    __attribute__((format(printf, 1, 0), returns_nonnull));

/* A copy with U+FFFD for each byte that is not UTF-8. */
char *must_copy_as_utf8(const char *text) __attribute__((returns_nonnull));

/* Adds an item to a list in `text`, which starts as NULL. */
void must_append(char **text, const char *separator, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Owns its strings. */
typedef ARRAY(char *) text_list;

void text_list_free(text_list *texts);

#define MUST_PUSH(array, ...) (ARRAY_PUSH(array, __VA_ARGS__) ? (void)0 : out_of_memory())
#define MUST_RESERVE(array, extra) (ARRAY_RESERVE(array, extra) ? (void)0 : out_of_memory())

#endif
