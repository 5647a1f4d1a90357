/* Any bytes as the INI file. Whatever is loaded must read back the same from its own text. */
#include "core/base/os/file_io.h"
#include "core/settings/table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_round_trip(const struct settings *loaded, size_t index)
{
    char text[SETTINGS_VALUE_BYTES], again[SETTINGS_VALUE_BYTES], problem[SETTING_PROBLEM_BYTES];
    settings_format(loaded, index, text);
    /* A label is shown without the quotes that it may need. */
    if (setting_at(index)->type == SETTING_FRAME && loaded->frame == FRAME_LABEL)
        return;
    struct settings copy;
    settings_defaults(&copy);
    if (!setting_parse(setting_at(index), text, &copy, problem))
        abort();
    settings_format(&copy, index, again);
    if (strcmp(text, again) != 0)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static int file = -1;
    if (file < 0) {
        char path[64];
        file = memfd_create("vklap.ini", 0);
        snprintf(path, sizeof path, "/proc/self/fd/%d", file);
        setenv(SETTINGS_CONFIG_VARIABLE, path, 1);
    }
    if (ftruncate(file, 0) != 0 || lseek(file, 0, SEEK_SET) != 0 ||
        file_write_all(file, data, size) != 0)
        abort();

    struct settings loaded;
    settings_load(&loaded, "game", "My Game.exe");
    if (loaded.output[0] != '/' || (loaded.frame == FRAME_LABEL) != (loaded.frame_label[0] != '\0'))
        abort();
    for (size_t i = 0; i < settings_count(); i++)
        check_round_trip(&loaded, i);
    return 0;
}
