/* The summaries about shaders: occupancy.csv, compiler_statistics.csv and kernels.occupancy. These
 * functions run on the writer's thread, and return false if the last version had to stay. */
#ifndef VKLAP_CORE_WRITER_OCCUPANCY_FILES_H
#define VKLAP_CORE_WRITER_OCCUPANCY_FILES_H

#include "core/measure/launches.h"
#include "core/measure/pipeline_table.h"
#include "core/shader/rcp_occupancy.h"
#include "core/shader/shader_table.h"
#include "core/writer/folder.h"

/* All borrowed. */
struct occupancy_sources {
    const char *program;
    const struct occupancy_device *device;
    struct pipeline_table *pipelines;
    struct shader_table *shaders;
    const struct launch_list *launches;
};

bool write_occupancy_csv(struct capture_folder *folder, const struct occupancy_sources *sources,
                         uint64_t *rows);
bool write_compiler_statistics_csv(struct capture_folder *folder,
                                   const struct occupancy_sources *sources);
bool write_kernels_occupancy(struct capture_folder *folder,
                             const struct occupancy_sources *sources);

#endif
