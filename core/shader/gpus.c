#include "core/shader/gpus.h"

#include "core/base/array.h"

#include <string.h>

#define NAME_BYTES 256

static const struct gpu gpus[] = {
#include "gpus.inc"
};

const struct gpu *gpu_at(size_t index)
{
    return index < COUNT_OF(gpus) ? &gpus[index] : NULL;
}

bool gpu_has_subgroup_size(const struct gpu *gpu, uint64_t size)
{
    return size != 0 && (size == gpu->subgroup_sizes[0] || size == gpu->subgroup_sizes[1]);
}

/* The character in lower case, or 0 if it is no letter or digit. */
static char plain(char character)
{
    if (character >= 'A' && character <= 'Z')
        return (char)(character - 'A' + 'a');
    bool kept = (character >= 'a' && character <= 'z') || (character >= '0' && character <= '9');
    return (char)(kept ? character : 0);
}

static void make_plain(char out[NAME_BYTES], const char *text, size_t length)
{
    size_t count = 0;
    for (size_t i = 0; i < length && count < NAME_BYTES - 1; i++)
        if (plain(text[i]))
            out[count++] = plain(text[i]);
    out[count] = '\0';
}

static const struct gpu *find_plain(const char *wanted)
{
    for (const struct gpu *gpu = gpus; gpu < gpus + COUNT_OF(gpus); gpu++) {
        char name[NAME_BYTES];
        make_plain(name, gpu->name, strlen(gpu->name));
        if (strcmp(wanted, name) == 0)
            return gpu;
        for (const char *const *alias = gpu->aliases; *alias; alias++)
            if (strcmp(wanted, *alias) == 0)
                return gpu;
    }
    return NULL;
}

const struct gpu *gpu_named(const char *name)
{
    static const char *const brands[] = {"amd", "nvidia", "radeon", "geforce"};
    static const char *const editions[] = {"super", "ti", "xtx", "xt", "gre"};
    char text[NAME_BYTES], *start = text;
    make_plain(text, name, strlen(name));
    for (size_t i = 0; i < COUNT_OF(brands); i++)
        if (strncmp(start, brands[i], strlen(brands[i])) == 0)
            start += strlen(brands[i]);

    const struct gpu *gpu = find_plain(start);
    for (size_t i = 0; !gpu && i < COUNT_OF(editions); i++) {
        size_t length = strlen(start), ending = strlen(editions[i]);
        if (length > ending && strcmp(start + length - ending, editions[i]) == 0) {
            start[length - ending] = '\0';
            gpu = find_plain(start);
        }
    }
    return gpu;
}

static const struct gpu *find_by_id(const struct gpu_clues *clues)
{
    for (const struct gpu *gpu = gpus; gpu < gpus + COUNT_OF(gpus); gpu++)
        for (const struct id_range *ids = gpu->device_ids; ids->last; ids++)
            if (gpu->vendor == clues->vendor_id && clues->device_id >= ids->first &&
                clues->device_id <= ids->last)
                return gpu;
    return NULL;
}

/* From the end, where Mesa names the chip: "Radeon RX Vega M GH (RADV VEGAM)". */
static const struct gpu *find_by_word(const struct gpu_clues *clues)
{
    const char *name = clues->device_name;
    for (size_t end = strlen(name); end > 0;) {
        size_t start = end;
        while (start > 0 && plain(name[start - 1]))
            start--;
        char word[NAME_BYTES];
        make_plain(word, name + start, end - start);
        const struct gpu *gpu = find_plain(word);
        if (gpu && gpu->vendor == clues->vendor_id)
            return gpu;
        end = start > 0 ? start - 1 : 0;
    }
    return NULL;
}

/* AMD's properties hold nearly all of the model. Of chips that share them, this takes
 * the newest. */
static const struct gpu *find_by_limits(const struct gpu_clues *clues)
{
    for (size_t i = COUNT_OF(gpus); i-- > 0;) {
        const struct gpu *gpu = &gpus[i];
        uint32_t lanes =
            clues->simd_lane_registers ? gpu->simd_registers / clues->simd_lane_registers : 0;
        if (gpu->vendor == clues->vendor_id && gpu->simds == clues->simds &&
            gpu->simd_subgroups == clues->simd_subgroups && gpu_has_subgroup_size(gpu, lanes) &&
            (gpu->simd_scalar_registers == 0 ||
             gpu->simd_scalar_registers == clues->simd_scalar_registers))
            return gpu;
    }
    return NULL;
}

const struct gpu *gpu_identify(const struct gpu_clues *clues)
{
    const struct gpu *gpu = find_by_id(clues);
    if (!gpu)
        gpu = find_by_word(clues);
    if (!gpu)
        gpu = find_by_limits(clues);
    if (gpu && clues->unit_subgroups && clues->unit_subgroups != gpu->simds * gpu->simd_subgroups)
        return NULL;
    return gpu;
}
