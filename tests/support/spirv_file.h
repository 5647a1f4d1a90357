/* SPIR-V from a file. */
#ifndef VKLAP_TESTS_SUPPORT_SPIRV_FILE_H
#define VKLAP_TESTS_SUPPORT_SPIRV_FILE_H

#include "tests/support/shader.h"

/* The caller frees the words. */
struct spirv spirv_from_file(const char *path);

#endif
