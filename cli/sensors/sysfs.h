/* A PCI device's files in sysfs. */
#ifndef VKLAP_CLI_SENSORS_SYSFS_H
#define VKLAP_CLI_SENSORS_SYSFS_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Where sysfs is mounted, if not at /sys. */
#define SYSFS_VARIABLE "VKLAP_SYSFS"

struct sysfs_device {
    char folder[PATH_MAX];
    char driver[NAME_MAX + 1]; /* "" if there is none */
    char hwmon[NAME_MAX + 1];  /* the folder of its numbered sensors, from `folder`; or "" */
};

/* Neither of these wakes the device. */
void sysfs_device_open(struct sysfs_device *device, const char *pci_address);
bool sysfs_device_is_asleep(const struct sysfs_device *device);

/* Finds the first inner folder that matches a glob(7) pattern, and has a file `name` that says
 * `text`. With no `name`, any will do. Leaves "" if there is none. */
void sysfs_find(const struct sysfs_device *device, const char *pattern, const char *name,
                const char *text, char found[NAME_MAX + 1]);

/* These read the file `name` of an inner folder, which is "." for the device's own. They give 0
 * bytes or BLANK if they cannot, and then set `*has_failed` unless there is no such sensor. */
size_t sysfs_bytes(const struct sysfs_device *device, const char *inner, const char *name,
                   char *buffer, size_t size, bool *has_failed);
uint64_t sysfs_number(const struct sysfs_device *device, const char *inner, const char *name,
                      bool *has_failed);

#endif
