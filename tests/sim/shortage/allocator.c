/* Linked into a copy of the layer with --wrap, to make its Nth allocation fail.
 *
 * SIM_FAIL_HOST is `program:N` or `own:N`, to count on the program's threads or on the layer's,
 * which keeps the count the same from run to run. A `+` after it fails all later ones too. Each
 * failure is logged to SIM_LOG. */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool fails(const char *function)
{
    static atomic_ulong calls;
    const char *plan = getenv("SIM_FAIL_HOST");
    const char *thread = gettid() == getpid() ? "program:" : "own:";
    if (!plan || strncmp(plan, thread, strlen(thread)) != 0)
        return false;
    char *rest;
    unsigned long chosen = strtoul(plan + strlen(thread), &rest, 10);
    unsigned long number = ++calls;
    if (number < chosen || (number > chosen && *rest != '+'))
        return false;

    const char *path = getenv("SIM_LOG");
    int log = path ? open(path, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
    if (log >= 0) {
        dprintf(log, "failed %s\n", function);
        close(log);
    }
    errno = ENOMEM;
    return true;
}

/* NOLINTBEGIN(clang-diagnostic-reserved-identifier, bugprone-macro-parentheses): the linker's names
 */
#define WRAP(type, function, failure, parameters, arguments)                                       \
    type __real_##function parameters;                                                             \
    type __wrap_##function parameters;                                                             \
    type __wrap_##function parameters                                                              \
    {                                                                                              \
        return fails(#function) ? (failure) : __real_##function arguments;                         \
    }

/* clang-format off */
WRAP(void *, malloc, NULL, (size_t bytes), (bytes))
WRAP(void *, calloc, NULL, (size_t count, size_t bytes), (count, bytes))
WRAP(void *, realloc, NULL, (void *old, size_t bytes), (old, bytes))
WRAP(void *, reallocarray, NULL, (void *old, size_t count, size_t bytes), (old, count, bytes))
WRAP(void *, aligned_alloc, NULL, (size_t alignment, size_t bytes), (alignment, bytes))
WRAP(char *, strdup, NULL, (const char *text), (text))
WRAP(char *, strndup, NULL, (const char *text, size_t bytes), (text, bytes))
WRAP(int, pthread_create, EAGAIN,
     (pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument),
     (thread, attributes, run, argument))
/* clang-format on */
/* NOLINTEND(clang-diagnostic-reserved-identifier, bugprone-macro-parentheses) */
