/* shaders.csv, and the code that it names. This runs on the writer's thread. */
#ifndef VKLAP_CORE_WRITER_SHADER_FILES_H
#define VKLAP_CORE_WRITER_SHADER_FILES_H

#include "core/writer/folder.h"
#include "core/writer/timer_names.h"

/* Grows when another pipeline may have run. */
uint64_t count_pipeline_timers(const struct timer_rows *timers);

/* First saves the code of the pipelines that have a timer, if `mode` says so. False if the last
 * version had to stay, or some code is still to be written. */
bool write_shader_files(struct capture_folder *folder, struct pipeline_table *pipelines,
                        const struct timer_rows *timers, enum shaders_mode mode);

#endif
