/* A *twin* is the counting version of a pipeline or shader object.
 *
 * The program's own, *plain* one is always made first, just as it asked. So its cache, its flags
 * and its feedback work as ever, and any failure of ours leaves that one in place. Then:
 *
 *   a pipeline        The program gets the twin, and the plain one is destroyed.
 *   a library         The program keeps the plain one. Its links are plain too, and their twins are
 *                     linked from the libraries' twins.
 *   a shader object   The program gets the twin. The plain one is kept to give its binary, as the
 *                     twin's holds addresses that are good only in this run.
 *
 * Any thread may call these functions. Each accepts a NULL twin, which is one that is not counted.
 */
#ifndef VKLAP_LAYER_COUNTING_TWINS_H
#define VKLAP_LAYER_COUNTING_TWINS_H

#include "layer/objects/pipelines.h"

struct makeup;
struct twin;

/* One for each create info of a call that has returned, or NULL if shaders are not counted. The
 * caller frees the array, and gives each twin to twin_adopt. */
struct twin **twins_make(struct device *device, const struct compile *compile);

/* Whether a call has no SPIR-V to count, only module identifiers. It is then answered here, as if
 * the driver's cache had missed, which the program must be ready for. */
bool twins_want_spirv(const struct device *device, uint32_t count, const void *infos,
                      size_t info_bytes, VkPipeline *handles);

/* Says in a new makeup how its stages are counted. `id` is the row that it is to go in. */
void twin_describe(struct device *device, const struct twin *twin, struct makeup *makeup,
                   uint32_t id);

/* Takes the twin, and returns the handle that the program is to have. */
uint64_t twin_adopt(struct twin *twin, const struct compile *compile, uint64_t plain, uint32_t id);

/* `handles` is the map of pipelines or of shader objects, and `key` the program's handle. */
void twin_move(struct device *device, const struct handle_map *handles, uint64_t key, uint32_t id);
void twin_destroyed(struct device *device, const struct handle_map *handles, uint64_t key,
                    const VkAllocationCallbacks *allocator);

/* The version that the program does not have, if that is kept; else `key`. */
uint64_t twin_hidden(struct device *device, const struct handle_map *handles, uint64_t key);

/* For those that the program has not destroyed with its device. */
void twin_release(void *held);

#endif
