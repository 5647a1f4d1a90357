/* What the layer notes down while a command buffer is recorded, in plain records that hold no
 * Vulkan handle. A list is written by one thread, and is read-only once it has been submitted. */
#ifndef VKLAP_CORE_MEASURE_EVENTS_H
#define VKLAP_CORE_MEASURE_EVENTS_H

#include "core/base/array.h"
#include "core/base/text_pool.h"
#include "core/format/notes.h"
#include "core/format/timer_kinds.h"
#include "core/measure/attachments.h"
#include "core/measure/query_kinds.h"

#include <string.h>

static inline bool kind_uses_pipeline(enum timer_kind kind)
{
    return kind == TIMER_DRAW || kind == TIMER_DISPATCH || kind == TIMER_TRACE_RAYS;
}

/* One row of the table of commands that do work. */
struct command {
    const char *name;
    enum timer_kind kind;
    enum query_kind query; /* the first of its family, or QUERY_NONE */
    uint8_t launch_dimensions;
    bool indirect;
};

enum event_type {
    EVENT_WORK,          /* opens its timers, or adds to them if no cut has closed them */
    EVENT_NEXT_DRAW,     /* a cut, and a draw like the one before, with the next queries */
    EVENT_STAMP,         /* a cut */
    EVENT_NO_STAMP,      /* a cut that got no timestamp */
    EVENT_START,         /* a timestamp that starts a lap and ends none */
    EVENT_AFTER_COPIES,  /* a timestamp after the layer's copies for the batch before */
    EVENT_BEFORE_RESETS, /* one before its resets for this batch */
    EVENT_UNSEEN,        /* commands that could not be noted down */
    EVENT_PASS_BEGIN,    /* these have `scope` */
    EVENT_PASS_ENDING,   /* what follows, up to the end, is the pass's own */
    EVENT_PASS_END,
    EVENT_LABEL_BEGIN,
    EVENT_LABEL_END,
    EVENT_FRAME_MARK,
    EVENT_QUEUE_LABEL_BEGIN,
    EVENT_QUEUE_LABEL_END,
};

enum event_flag {
    EVENT_KEEPS_PIPELINE = 1,   /* a cut between two draws of one stretch */
    EVENT_HAS_GROUP_SIZE = 2,   /* a dispatch whose invocations follow from that, with no query */
    EVENT_HAS_STATISTICS = 4,   /* work with which a query opens. It closes within the same timer */
    EVENT_LACKS_STATISTICS = 8, /* work that should have had a query, and why not */
    EVENT_CONDITIONAL = 16,     /* work */
    EVENT_RESUMES = 32,         /* a pass */
    EVENT_ENDS_FRAME = 64,      /* a label, when it ends */
    EVENT_KEEPS_LABELS = 128,   /* unseen commands, among which no label begins or ends alone */
};

/* A work event's queries, packed so that an event is half a cache line. */
struct work_queries {
    uint64_t next_stamp : 22; /* with the step, for the EVENT_NEXT_DRAWs after it */
    uint64_t stamp_step : 2;
    uint64_t statistics : 21; /* the query, the note, or the workgroup's size */
    uint64_t kind : 4;
    uint64_t views : 6;
};

struct event {
    uint8_t type;
    uint8_t flags;
    union {
        uint16_t command;
        uint16_t note;
        uint16_t name_bytes;
    };
    union {
        uint32_t pipeline_id;
        uint32_t query; /* among the recording's queries of that kind */
        uint32_t name_offset;
    };
    union {
        struct {
            uint32_t count;
            uint32_t launch[3]; /* of the first */
            struct work_queries queries;
        } work;
        struct {
            uint64_t cpu_ns; /* since the recording began */
            uint64_t area_pixels;
            uint32_t attachments_offset; /* in the list's names */
            uint8_t attachment_count;
            bool has_debug_name;
        } scope;
    };
};

struct event_list {
    ARRAY(struct event) events;
    ARRAY(char) names; /* not terminated */
};

#define NAME_KEPT_BYTES 500
#define NAME_BYTES 512

/* Copies a name that the program gave, which may be NULL, empty or of any length. Returns the
 * length of the copy, which is terminated. */
size_t name_shorten(char shortened[NAME_BYTES], const char *name);

/* The pool's copy of such a name, shortened likewise. "" for none, and NULL if there is no room. */
const char *name_keep(struct text_pool *pool, const char *name);

/* Stores the name for that event. False if there was no memory. */
static inline bool event_list_name(struct event_list *list, struct event *event, const char *name)
{
    if (list->names.count > UINT32_MAX - NAME_BYTES || !ARRAY_RESERVE(list->names, NAME_BYTES))
        return false;
    event->name_offset = (uint32_t)list->names.count;
    char *place = list->names.items + list->names.count;
    size_t length = name ? strlen(name) : 0;
    if (length > 0 && length < NAME_BYTES)
        memcpy(place, name, length); /* NOLINT(bugprone-not-null-terminated-result) */
    else
        length = name_shorten(place, name);
    event->name_bytes = (uint16_t)length;
    list->names.count += length;
    return true;
}

/* The same for the attachments of a pass that begins, and a copy of those that were stored. */
bool event_list_attach(struct event_list *list, struct event *event,
                       const struct attachment_list *attachments);
void event_list_attachments(const struct event_list *list, const struct event *event,
                            struct attachment_list *attachments);

void event_list_free(struct event_list *list);

#define LABEL_MAX_DEPTH 64

/* Counts the frames that labels end, ahead of the replay. All zeros is a queue with no label. */
struct frame_labels {
    uint64_t depth;
    uint64_t ending; /* a bit for each depth */
};

/* Whether a frame ends at this event. */
bool frame_labels_follow(struct frame_labels *labels, const struct event *event);

#endif
