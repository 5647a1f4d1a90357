#include "layer/submission/outline.h"

#include <string.h>

void outline_begin(struct outline *outline, struct event_list *list, enum note why)
{
    outline->list = list;
    outline->why = why;
    outline->work_noted = false;
    outline->depth = 0;
}

static bool add_event(struct outline *outline, enum event_type type, unsigned flags)
{
    outline->work_noted = type == EVENT_UNSEEN;
    return ARRAY_PUSH(outline->list->events,
                      (struct event){.type = type, .flags = flags, .note = outline->why});
}

static bool end_label(struct outline *outline)
{
    if (outline->depth == 0)
        return add_event(outline, EVENT_LABEL_END, 0);
    bool ends_frame = --outline->depth < LABEL_MAX_DEPTH &&
                      (outline->open[outline->depth].event->flags & EVENT_ENDS_FRAME);
    return !ends_frame || add_event(outline, EVENT_FRAME_MARK, 0);
}

bool outline_add(struct outline *outline, const struct event_list *from, uint32_t first,
                 uint32_t end)
{
    bool added = true;
    for (uint32_t i = first; added && i < end; i++) {
        const struct event *event = &from->events.items[i];
        if (event->type == EVENT_LABEL_BEGIN) {
            if (outline->depth < LABEL_MAX_DEPTH) {
                outline->open[outline->depth].list = from;
                outline->open[outline->depth].event = event;
            }
            outline->depth++;
        } else if (event->type == EVENT_LABEL_END) {
            added = end_label(outline);
        } else if (event->type == EVENT_FRAME_MARK) {
            added = add_event(outline, EVENT_FRAME_MARK, 0);
        } else if (event->type == EVENT_UNSEEN && !(event->flags & EVENT_KEEPS_LABELS)) {
            outline->depth = 0;
            added = add_event(outline, EVENT_UNSEEN, 0);
        } else if (!outline->work_noted) {
            added = add_event(outline, EVENT_UNSEEN, EVENT_KEEPS_LABELS);
        }
    }
    return added;
}

bool outline_end(struct outline *outline)
{
    for (uint64_t i = 0; i < outline->depth; i++) {
        struct event event = {.type = EVENT_LABEL_BEGIN};
        char name[NAME_BYTES] = "";
        if (i < LABEL_MAX_DEPTH) {
            const struct event *begin = outline->open[i].event;
            memcpy(name, outline->open[i].list->names.items + begin->name_offset,
                   begin->name_bytes);
            event.flags = begin->flags;
        }
        if (!event_list_name(outline->list, &event, name) ||
            !ARRAY_PUSH(outline->list->events, event))
            return false;
    }
    return true;
}
