#include "layer/recording/newer_commands.h"

#include "layer/recording/statistics_query.h"
#include "layer/recording/work.h"

/* The first row that matches what follows "vkCmd" decides. */
static const struct {
    const char *start;
    unsigned effects;
} verbs[] = {
    {"BeginConditionalRendering", NEWER_BEGINS_CONDITION},
    {"EndConditionalRendering", NEWER_ENDS_CONDITION},
    {"BeginTransformFeedback", 0},
    {"EndTransformFeedback", 0},
    {"EndVideoCoding", 0},
    {"Begin", NEWER_SCOPE},
    {"End", NEWER_SCOPE},
    {"Next", NEWER_SCOPE},
    {"SetEvent", NEWER_SIGNALS},
    {"ResetEvent", NEWER_SIGNALS},
    {"BindPipeline", NEWER_BINDS_SHADERS},
    {"BindShader", NEWER_BINDS_SHADERS},
    {"Bind", 0},
    {"Insert", 0},
    {"Push", 0},
    {"Set", 0},
    {"Blit", NEWER_WORK},
    {"Build", NEWER_WORK},
    {"Clear", NEWER_WORK},
    {"Convert", NEWER_WORK},
    {"Copy", NEWER_WORK},
    {"Decode", NEWER_WORK},
    {"Decompress", NEWER_WORK},
    {"Dispatch", NEWER_WORK},
    {"Draw", NEWER_WORK},
    {"Encode", NEWER_WORK},
    {"ExecuteGenerated", NEWER_WORK},
    {"Fill", NEWER_WORK},
    {"PipelineBarrier", NEWER_WORK},
    {"Preprocess", NEWER_WORK},
    {"Resolve", NEWER_WORK},
    {"Trace", NEWER_WORK},
    {"Update", NEWER_WORK},
    {"Wait", NEWER_WORK},
    {"Write", NEWER_WORK},
};

static bool starts_with(const char *name, const char *start)
{
    return strncmp(name, start, strlen(start)) == 0;
}

unsigned newer_command_effects(const char *name, bool is_known)
{
    if (!starts_with(name, "vkCmd"))
        return 0;
    for (size_t i = 0; i < COUNT_OF(verbs); i++)
        if (starts_with(name + strlen("vkCmd"), verbs[i].start))
            return is_known && verbs[i].effects == NEWER_WORK ? 0 : verbs[i].effects;
    return is_known ? 0 : NEWER_SCOPE; /* a new verb could mean anything */
}

bool newer_command_begin(struct command_buffer *cb, unsigned effects)
{
    if (effects & (NEWER_BEGINS_CONDITION | NEWER_ENDS_CONDITION))
        work_set_conditional(cb, effects & NEWER_BEGINS_CONDITION);
    if (effects & NEWER_BINDS_SHADERS)
        work_forget_bindings(cb);
    if (effects & NEWER_SIGNALS)
        recorder_signal(cb);
    if (effects & NEWER_SCOPE) {
        statistics_end(cb);
        recorder_cut(cb);
        recorder_lose_scope(cb);
    }
    return (effects & (NEWER_WORK | NEWER_SCOPE)) && work_begin(cb, COMMAND_NEWER, 0, 0, 0);
}
