#include "tests/support/spirv_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

struct spirv spirv_from_file(const char *path)
{
    struct stat status;
    FILE *in = fopen(path, "rb");
    REQUIRE(in && fstat(fileno(in), &status) == 0);
    size_t size = (size_t)status.st_size;
    uint32_t *words = malloc(size);
    REQUIRE(words && fread(words, 1, size, in) == size);
    fclose(in);
    return (struct spirv){words, size};
}
