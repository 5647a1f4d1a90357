/* What a timer measures: the column `kind` of timers.csv. */
#ifndef VKLAP_CORE_FORMAT_TIMER_KINDS_H
#define VKLAP_CORE_FORMAT_TIMER_KINDS_H

#define TIMER_KINDS(X)                                                                             \
    X(QUEUE, queue)                                                                                \
    X(LABEL, label)                                                                                \
    X(PASS, pass)                                                                                  \
    X(PIPELINE, pipeline)                                                                          \
    X(DRAW, draw)                                                                                  \
    X(DISPATCH, dispatch)                                                                          \
    X(TRACE_RAYS, trace_rays)                                                                      \
    X(BUILD, build)                                                                                \
    X(TRANSFER, transfer)                                                                          \
    X(BARRIER, barrier)                                                                            \
    X(GENERATED, generated)                                                                        \
    X(VIDEO, video)                                                                                \
    X(OTHER, other)

enum timer_kind {
#define X(id, name) TIMER_##id,
    TIMER_KINDS(X)
#undef X
};

static inline const char *timer_kind_name(enum timer_kind kind)
{
    static const char *const names[] = {
#define X(id, name) #name,
        TIMER_KINDS(X)
#undef X
    };
    return names[kind];
}

#endif
