#include "tests/support/program.h"

#include "core/base/hash.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef __SANITIZE_ADDRESS__
#include <dlfcn.h>

/* Keeps drivers loaded until exit, so that their leaks can be told from ours. */
__attribute__((visibility("default"))) int dlclose(void *library)
{
    (void)library;
    return 0;
}
#endif

static char **arguments;
static int argument_count;

static _Noreturn void leave(int status, const char *format, va_list values)
{
    fflush(stdout);
    vfprintf(stderr, format, values); /* NOLINT(clang-analyzer-valist.Uninitialized) */
    fputc('\n', stderr);
    _Exit(status);
}

void fail(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    leave(EXIT_FAILURE, format, values);
}

void skip(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    leave(EXIT_SKIPPED, format, values);
}

void require_success(VkResult result, const char *call, const char *file, int line)
{
    if (result != VK_SUCCESS)
        fail("%s:%d: VkResult %d from %s", file, line, result, call);
}

int run_scenario(int argc, char **argv, const struct scenario *scenarios, size_t count)
{
    for (size_t i = 0; argc > 1 && i < count; i++) {
        if (strcmp(argv[1], scenarios[i].name) == 0) {
            arguments = argv + 2;
            argument_count = argc - 2;
            scenarios[i].run();
            return EXIT_SUCCESS;
        }
    }
    fprintf(stderr, "usage: %s SCENARIO [ARGUMENTS]\nScenarios:\n", argv[0]);
    for (size_t i = 0; i < count; i++)
        fprintf(stderr, "  %s\n", scenarios[i].name);
    return 2;
}

const char *scenario_text(int index, const char *fallback)
{
    return index < argument_count ? arguments[index] : fallback;
}

uint32_t scenario_number(int index, uint32_t fallback)
{
    const char *text = scenario_text(index, NULL);
    return text ? (uint32_t)strtoul(text, NULL, 0) : fallback;
}

void print_checksum(const char *name, const void *bytes, size_t size)
{
    printf("%s %016" PRIx64 "\n", name, hash_bytes(bytes, size, 0));
    fflush(stdout);
}

void sleep_ms(uint32_t duration_ms)
{
    struct timespec left = {duration_ms / 1000, (long)(duration_ms % 1000) * 1000000};
    while (nanosleep(&left, &left) != 0 && errno == EINTR)
        continue;
}

uint64_t monotonic_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}
