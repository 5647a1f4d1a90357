/* An event of a Perfetto file, in the short form in which it is sorted, and as JSON. */
#ifndef VKLAP_CLI_FOREIGN_EXPORT_PERFETTO_EVENTS_H
#define VKLAP_CLI_FOREIGN_EXPORT_PERFETTO_EVENTS_H

#include "cli/foreign/export/disk_sort.h"
#include "cli/foreign/export/row_text.h"
#include "cli/support/blank.h"

#define EVENT_MAX_ARGUMENTS 24

/* An item of a style's `arguments`. */
#define ARGUMENT(name) SHORT_PIECE(",\"" #name "\":")

/* What many events have in common. */
struct event_style {
    struct piece names;                  /* as JSON */
    bool is_frame;                       /* its name is "frame" and its first argument */
    const struct short_piece *arguments; /* or NULL */
};

/* The name is NULL for a frame, and the category may be. The caller frees the text of `names`. */
struct event_style event_style_of(const char *name, const char *category,
                                  const struct short_piece *arguments);

/* A kind of timer or call as a category: "other" unless it is a plain word. */
const char *event_category(const char *kind);

/* A track's ids as JSON. The caller frees the text. */
struct piece event_ids(uint64_t pid, uint64_t tid);

struct event_time {
    uint64_t start_ns, duration_ns;
    uint32_t depth;
};

/* It borrows its ids and its style. Only the first `head.bytes` of it are in use. */
struct perfetto_event {
    struct sort_head head; /* by start, then the longest first, then the outermost */
    const struct piece *ids;
    const struct event_style *style;
    uint32_t has_arguments; /* a bit for each of the style's */
    char phase;
    uint8_t count;
    _Alignas(8) uint64_t numbers[EVENT_MAX_ARGUMENTS + 1]; /* the arguments, then an id or value */
};
_Static_assert(sizeof(struct perfetto_event) <= SORT_RECORD_MAX_BYTES, "an event can be sorted");

static inline void event_begin(struct perfetto_event *event, char phase, const struct piece *ids,
                               const struct event_style *style, struct event_time time)
{
    memset(event, 0, offsetof(struct perfetto_event, numbers));
    event->head = (struct sort_head){time.start_ns, ~time.duration_ns, time.depth,
                                     offsetof(struct perfetto_event, numbers)};
    event->ids = ids;
    event->style = style;
    event->phase = phase;
}

/* The id or the counter's value, which every event but a complete slice has. It comes last. */
static inline void event_add_number(struct perfetto_event *event, uint64_t number)
{
    event->numbers[event->count++] = number;
    event->head.bytes += sizeof number;
}

/* Those that are BLANK are left out. */
static inline void event_set_arguments(struct perfetto_event *event, const uint64_t *arguments,
                                       size_t count)
{
    uint32_t has_arguments = 0, kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (known(arguments[i])) {
            has_arguments |= 1U << i;
            event->numbers[kept++] = arguments[i];
        }
    }
    event->has_arguments = has_arguments;
    event->count = (uint8_t)kept;
    event->head.bytes += kept * sizeof *arguments;
}

/* Writes it as an item of a list, after the first. */
void event_write(const struct perfetto_event *event, struct row_text *rows);

#endif
