#include "core/base/os/process.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

uint32_t os_process_id(void)
{
    return (uint32_t)getpid();
}

void os_program_name(char *name, size_t size)
{
    /* Not argv[0], which some programs overwrite with their arguments. */
    char path[PATH_MAX] = "";
    bool is_known = readlink("/proc/self/exe", path, sizeof path - 1) > 0;
    snprintf(name, size, "%s", is_known ? basename(path) : program_invocation_short_name);
}

bool os_watch_forks(void (*in_child)(void))
{
    return pthread_atfork(NULL, NULL, in_child) == 0;
}

void *os_library_hold(const void *function)
{
    Dl_info found;
    return dladdr(function, &found) ? os_library_hold_loaded(found.dli_fname) : NULL;
}

void *os_library_hold_loaded(const char *name)
{
    return dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
}

void *os_library_function(void *library, const char *name)
{
    return library ? dlsym(library, name) : NULL;
}

void os_library_release(void *library)
{
    if (library)
        dlclose(library);
}

bool os_can_measure_blocks(const void *allocator)
{
    Dl_info maker, measurer;
    return dladdr(allocator, &maker) && dladdr((void *)malloc_usable_size, &measurer) &&
           maker.dli_fbase == measurer.dli_fbase;
}

size_t os_block_bytes(void *block)
{
    return malloc_usable_size(block);
}

bool os_is_failed_mapping(const void *address)
{
    return address == MAP_FAILED;
}
