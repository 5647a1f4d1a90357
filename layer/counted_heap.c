/* Counts the layer's own use of the heap. The linker sends the layer's calls here (--wrap), so the
 * program's and the driver's are not affected. */
#include "layer/collection/own_costs.h"

#include "core/base/os/process.h"

#include <stdbool.h>
#include <stddef.h>

static atomic_size_t heap_bytes;

static bool sizes_known;

static size_t size_of(void *block)
{
    return block && sizes_known ? os_block_bytes(block) : 0;
}

static void *counted(void *block, size_t replaced_bytes)
{
    if (!block)
        return NULL;
    size_t change = size_of(block) - replaced_bytes;
    size_t now = atomic_fetch_add_explicit(&heap_bytes, change, memory_order_relaxed) + change;
    size_t peak = atomic_load_explicit(&heap_peak_bytes, memory_order_relaxed);
    while (now > peak && !atomic_compare_exchange_weak(&heap_peak_bytes, &peak, now))
        ;
    return block;
}

/* NOLINTBEGIN(clang-diagnostic-reserved-identifier): the linker's names */
void *__real_malloc(size_t bytes), *__wrap_malloc(size_t bytes);
void *__real_calloc(size_t count, size_t bytes), *__wrap_calloc(size_t count, size_t bytes);
void *__real_realloc(void *block, size_t bytes), *__wrap_realloc(void *block, size_t bytes);
char *__real_strdup(const char *text), *__wrap_strdup(const char *text);
char *__real_strndup(const char *text, size_t bytes),
    *__wrap_strndup(const char *text, size_t bytes);
void __real_free(void *block), __wrap_free(void *block);

__attribute__((constructor)) static void check_allocator(void)
{
    sizes_known = os_can_measure_blocks((void *)__real_malloc);
}

void *__wrap_malloc(size_t bytes)
{
    return counted(__real_malloc(bytes), 0);
}

void *__wrap_calloc(size_t count, size_t bytes)
{
    return counted(__real_calloc(count, bytes), 0);
}

void *__wrap_realloc(void *block, size_t bytes)
{
    size_t replaced_bytes = size_of(block);
    return counted(__real_realloc(block, bytes), replaced_bytes);
}

char *__wrap_strdup(const char *text)
{
    return counted(__real_strdup(text), 0);
}

char *__wrap_strndup(const char *text, size_t bytes)
{
    return counted(__real_strndup(text, bytes), 0);
}

void __wrap_free(void *block)
{
    atomic_fetch_sub_explicit(&heap_bytes, size_of(block), memory_order_relaxed);
    __real_free(block);
}
/* NOLINTEND(clang-diagnostic-reserved-identifier) */
