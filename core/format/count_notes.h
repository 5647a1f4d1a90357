/* Why a shader ran uncounted: the `count_note` of shaders.csv. */
#ifndef VKLAP_CORE_FORMAT_COUNT_NOTES_H
#define VKLAP_CORE_FORMAT_COUNT_NOTES_H

#define COUNT_NOTES(X)                                                                             \
    X(NONE, "", "")                                                                                \
    X(NO_SUPPORT, "no_support", "the device has no buffer addresses, or no stores in this stage")  \
    X(NO_SPIRV, "no_spirv", "the shader came as a binary")                                         \
    X(HANDLES_KEPT, "handles_kept",                                                                \
      "the program may keep its pipeline's binary, address or group handles")                      \
    X(UNKNOWN_CODE, "unknown_code", "its SPIR-V is malformed, or newer than vklap")                \
    X(UNKNOWN_STRUCTURE, "unknown_structure",                                                      \
      "it was made with a structure that is newer than vklap")                                     \
    X(TOO_LARGE, "too_large", "it has too many blocks")                                            \
    X(REFUSED, "refused", "the driver refused the counting version of its pipeline")               \
    X(MEMORY_LIMIT, "memory_limit", "the counted shaders had reached shaders_limit_mb")            \
    X(NO_ROOM, "no_room", "the layer ran out of memory")

enum count_note {
#define X(id, name, text) COUNT_##id,
    COUNT_NOTES(X)
#undef X
};

#endif
