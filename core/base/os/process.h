/* The process that we are in, and its libraries. Any thread may call these functions. */
#ifndef VKLAP_CORE_BASE_OS_PROCESS_H
#define VKLAP_CORE_BASE_OS_PROCESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

uint32_t os_process_id(void);

/* The base name of its executable, cut to fit. */
void os_program_name(char *name, size_t size);

/* Has the function called in each forked child. False if there was no memory. */
bool os_watch_forks(void (*in_child)(void));

/* Keeps the library that has this function loaded, even if the program closes it. NULL if the
 * function is in none, which the last two accept. */
void *os_library_hold(const void *function);
void *os_library_hold_loaded(const char *name); /* the same by name; it loads nothing */
void *os_library_function(void *library, const char *name);
void os_library_release(void *library);

/* Whether os_block_bytes may be given the blocks of that allocator. A program may replace malloc
 * and not the function that measures its blocks, which would then crash. */
bool os_can_measure_blocks(const void *allocator);
size_t os_block_bytes(void *block);

/* Whether the address is how the system says that it could not map memory. */
bool os_is_failed_mapping(const void *address);

#endif
