/* Why a row of shaders.csv has no file. */
#ifndef VKLAP_CORE_FORMAT_CODE_NOTES_H
#define VKLAP_CORE_FORMAT_CODE_NOTES_H

#define CODE_NOTES(X)                                                                              \
    X(NONE, "", "")                                                                                \
    X(OFF, "off", "run with --shaders save to store it")                                           \
    X(NOT_RUN, "not_run", "no timer measured this pipeline")                                       \
    X(NO_SPIRV, "no_spirv", "the shader came as a binary or an identifier")                        \
    X(MEMORY_LIMIT, "memory_limit", "the code that waited in memory had reached shaders_limit_mb") \
    X(DISK_LIMIT, "disk_limit", "the saved code had reached shaders_limit_mb")                     \
    X(OUTPUT_LIMIT, "output_limit", "the output folder was near output_limit_mb")                  \
    X(WRITE_FAILED, "write_failed", "its file could not be written")                               \
    X(NO_ROOM, "no_room", "the layer ran out of memory")                                           \
    X(NOT_OFFERED, "not_offered", "the driver gives none")                                         \
    X(NOT_ASKED, "not_asked",                                                                      \
      "the driver is not asked with occupancy off, nor for a pipeline from libraries or a cache")

enum code_note {
#define X(id, name, text) CODE_##id,
    CODE_NOTES(X)
#undef X
};

#endif
