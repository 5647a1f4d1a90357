/* What every test program needs apart from Vulkan objects: failing, skipping, choosing a scenario
 * and printing a checksum. */
#ifndef VKLAP_TESTS_SUPPORT_PROGRAM_H
#define VKLAP_TESTS_SUPPORT_PROGRAM_H

#include "core/base/array.h"

#include <stddef.h>
#include <stdint.h>
#include <vulkan/vulkan.h>

#define EXIT_SKIPPED 77

/* Both print one line on stderr. They exit with 1 and EXIT_SKIPPED, and run no exit handler. */
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void skip(const char *format, ...) __attribute__((format(printf, 1, 2)));

#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : fail("%s:%d: %s", __FILE__, __LINE__, #condition))
#define VK_CHECK(call) require_success(call, #call, __FILE__, __LINE__)
void require_success(VkResult result, const char *call, const char *file, int line);

struct scenario {
    const char *name;
    void (*run)(void);
};

/* A whole main(): runs the scenario that argv[1] names, and returns the exit status. */
int run_scenario(int argc, char **argv, const struct scenario *scenarios, size_t count);

/* The arguments after the scenario's name, from 0. */
const char *scenario_text(int index, const char *fallback);
uint32_t scenario_number(int index, uint32_t fallback);

/* Prints "<name> <hash>" on stdout, for comparing runs with and without the layer. */
void print_checksum(const char *name, const void *bytes, size_t size);

void sleep_ms(uint32_t duration_ms);
uint64_t monotonic_ns(void);

#endif
