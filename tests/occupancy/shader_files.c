#include "tests/occupancy/shader_files.h"

#include "tests/support/spirv_file.h"

#include <stdio.h>
#include <string.h>

static VkShaderStageFlagBits stage_of(const char *path)
{
    /* In the order of the stages' bits. */
    static const char *const endings[] = {".vert",  ".tesc",  ".tese", ".geom", ".frag",
                                          ".comp",  ".task",  ".mesh", ".rgen", ".rahit",
                                          ".rchit", ".rmiss", ".rint", ".rcall"};
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < COUNT_OF(endings); i++)
        if (strcmp(ending, endings[i]) == 0)
            return 1U << i;
    fail("%s names no stage", path);
}

static void add_constant(struct shader_file *file, const char *text)
{
    REQUIRE(file->constant_count < MAX_CONSTANTS);
    uint32_t index = file->constant_count++;
    char *end = NULL;
    file->constants[index].constantID = (uint32_t)strtoul(text, &end, 10);
    file->values[index] = (uint64_t)strtoll(end + 1, &end, 0);
    file->constants[index].offset = index * sizeof file->values[0];
    file->constants[index].size = *end == '/' ? strtoul(end + 1, NULL, 10) / 8 : sizeof(uint32_t);
}

void shader_file_read(struct shader_file *file, const char *argument)
{
    char *copy = strdup(argument), *rest = copy;
    REQUIRE(copy);
    const char *path = strsep(&rest, ",");
    *file = (struct shader_file){
        .stage = stage_of(path), .code = spirv_from_file(path), .entry = "main"};
    for (const char *item; (item = strsep(&rest, ","));) {
        if (strchr(item, '='))
            add_constant(file, item);
        else
            snprintf(file->entry, sizeof file->entry, "%s", item);
    }
    free(copy);
}

void shader_file_free(struct shader_file *file)
{
    free((void *)file->code.words);
}
