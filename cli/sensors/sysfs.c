#include "cli/sensors/sysfs.h"

#include "cli/support/blank.h"
#include "cli/support/memory.h"
#include "core/base/os/file_io.h"
#include "core/base/os/user_paths.h"

#include <ctype.h>
#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define LINE_BYTES 64

size_t sysfs_bytes(const struct sysfs_device *device, const char *inner, const char *name,
                   char *buffer, size_t size, bool *has_failed)
{
    if (!*inner)
        return 0;
    char *path = must_format("%s/%s/%s", device->folder, inner, name);
    size_t bytes = 0;
    int error = file_read(path, buffer, size, &bytes);
    free(path);
    /* amdgpu has some files on all chips, and answers thus where the sensor is missing. */
    *has_failed |= error ? error != ENOENT && error != EOPNOTSUPP : bytes == 0;
    return error ? 0 : bytes;
}

static const char *read_line(const struct sysfs_device *device, const char *inner, const char *name,
                             char line[LINE_BYTES], bool *has_failed)
{
    line[sysfs_bytes(device, inner, name, line, LINE_BYTES - 1, has_failed)] = '\0';
    line[strcspn(line, "\n")] = '\0';
    return line;
}

uint64_t sysfs_number(const struct sysfs_device *device, const char *inner, const char *name,
                      bool *has_failed)
{
    char line[LINE_BYTES], *end;
    if (!*read_line(device, inner, name, line, has_failed))
        return BLANK;
    uint64_t number = strtoull(line, &end, 10);
    bool is_number = isdigit((unsigned char)line[0]) && !*end && number <= NUMBER_MAX;
    *has_failed |= !is_number;
    return number_if(is_number, number);
}

static bool says(const struct sysfs_device *device, const char *inner, const char *name,
                 const char *text)
{
    char line[LINE_BYTES];
    return strcmp(read_line(device, inner, name, line, &(bool){false}), text) == 0;
}

void sysfs_find(const struct sysfs_device *device, const char *pattern, const char *name,
                const char *text, char found[NAME_MAX + 1])
{
    char *whole = must_format("%s/%s", device->folder, pattern);
    glob_t matches = {0};
    found[0] = '\0';
    glob(whole, 0, NULL, &matches);
    for (size_t i = 0; i < matches.gl_pathc && !found[0]; i++) {
        const char *inner = matches.gl_pathv[i] + strlen(device->folder) + 1;
        if (!name || says(device, inner, name, text))
            snprintf(found, NAME_MAX + 1, "%s", inner);
    }
    globfree(&matches);
    free(whole);
}

void sysfs_device_open(struct sysfs_device *device, const char *pci_address)
{
    *device = (struct sysfs_device){0};
    snprintf(device->folder, sizeof device->folder, "%s/bus/pci/devices/%s",
             user_variable_or(SYSFS_VARIABLE, "/sys"), pci_address);
    char *link = must_format("%s/driver", device->folder), target[PATH_MAX] = "";
    if (readlink(link, target, sizeof target - 1) > 0)
        snprintf(device->driver, sizeof device->driver, "%.*s", NAME_MAX, basename(target));
    free(link);
    /* i915 has further ones, such as i915_gt0, for parts of the card. */
    sysfs_find(device, "hwmon/hwmon*", "name", device->driver, device->hwmon);
}

bool sysfs_device_is_asleep(const struct sysfs_device *device)
{
    return says(device, "power", "runtime_status", "suspended") ||
           says(device, "power", "runtime_status", "suspending") ||
           says(device, ".", "power_state", "D3hot") || says(device, ".", "power_state", "D3cold");
}
