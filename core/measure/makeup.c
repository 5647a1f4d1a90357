#include "core/measure/makeup.h"

#include "core/measure/pipeline_table.h"

#include <string.h>

#define TITLE_MAX_BYTES (NAME_BYTES - sizeof "... 01234567")

struct module *module_new(void)
{
    struct module *module = malloc(sizeof *module);
    if (module)
        *module = (struct module){.holders = 1, .name = "", .source_file = ""};
    return module;
}

struct makeup *makeup_new(void)
{
    struct makeup *makeup = malloc(sizeof *makeup);
    if (makeup)
        *makeup = (struct makeup){.holders = 1};
    return makeup;
}

struct module *module_hold(struct module *module)
{
    if (module)
        module->holders++;
    return module;
}

struct makeup *makeup_hold(struct makeup *makeup)
{
    if (makeup)
        makeup->holders++;
    return makeup;
}

void module_release(struct module *module)
{
    if (!module || --module->holders > 0)
        return;
    code_release(module->spirv);
    free(module);
}

void makeup_release(struct makeup *makeup)
{
    if (!makeup || --makeup->holders > 0)
        return;
    for (size_t i = 0; i < makeup->stages.count; i++)
        module_release(makeup->stages.items[i].module);
    ARRAY_FREE(makeup->stages);
    code_release(makeup->disassembly);
    free(makeup);
}

/* Vulkan's bits are in the order of running, but for task and mesh shaders. */
static uint32_t rank_of(uint32_t stage)
{
    return stage == STAGE_FRAGMENT ? STAGE_MESH + 1 : stage;
}

bool makeup_add_stage(struct makeup *makeup, struct makeup_stage stage)
{
    if (!ARRAY_RESERVE(makeup->stages, 1))
        return false;
    struct makeup_stage *stages = makeup->stages.items;
    size_t at = makeup->stages.count++;
    for (; at > 0 && rank_of(stages[at - 1].stage) > rank_of(stage.stage); at--)
        stages[at] = stages[at - 1];
    stages[at] = stage;
    module_hold(stage.module);
    return true;
}

bool makeup_add_stages(struct makeup *makeup, const struct makeup *from, uint32_t from_id)
{
    bool added = from != NULL;
    for (size_t i = 0; added && i < from->stages.count; i++) {
        struct makeup_stage stage = from->stages.items[i];
        if (!stage.counting.owner_id)
            stage.counting.owner_id = from_id;
        added = makeup_add_stage(makeup, stage);
    }
    return added;
}

static const char *title_of(const struct makeup_stage *stage)
{
    const char *name = stage->module->name;
    if (name[0])
        return name;
    bool tells = stage->entry_point[0] && strcmp(stage->entry_point, "main") != 0;
    return tells ? stage->entry_point : stage->module->source_file;
}

static bool has_part(const char *title, const char *part)
{
    size_t bytes = strlen(part);
    for (const char *at = title; (at = strstr(at, part)); at++)
        if ((at == title || at[-1] == '+') && (!at[bytes] || at[bytes] == '+'))
            return true;
    return false;
}

void makeup_title(const struct makeup *makeup, char title[NAME_BYTES])
{
    size_t length = 0;
    title[0] = '\0';
    for (size_t i = 0; makeup && i < makeup->stages.count && length < TITLE_MAX_BYTES; i++) {
        const char *part = title_of(&makeup->stages.items[i]);
        if (!part[0] || has_part(title, part))
            continue;
        if (length > 0)
            title[length++] = '+';
        size_t bytes = strnlen(part, TITLE_MAX_BYTES - length);
        while (bytes > 0 && ((unsigned char)part[bytes] & 0xc0) == 0x80)
            bytes--; /* not in the middle of a character */
        memcpy(title + length, part, bytes);
        length = (size_t)(stpcpy(title + length + bytes, part[bytes] ? "..." : "") - title);
    }
}
