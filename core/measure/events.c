#include "core/measure/events.h"

#include "core/base/hash.h"

#include <stdio.h>
#include <string.h>

size_t name_shorten(char shortened[NAME_BYTES], const char *name)
{
    if (!name || !name[0])
        name = "(unnamed)";
    size_t length = strlen(name);
    if (length < NAME_BYTES) {
        memcpy(shortened, name, length + 1);
        return length;
    }

    size_t kept = NAME_KEPT_BYTES;
    while (kept > NAME_KEPT_BYTES - 3 && ((unsigned char)name[kept] & 0xc0) == 0x80)
        kept--; /* not in the middle of a character */
    memcpy(shortened, name, kept);
    return kept + (size_t)snprintf(shortened + kept, NAME_BYTES - kept, "...%08x",
                                   (unsigned)hash_bytes(name, length, 0));
}

const char *name_keep(struct text_pool *pool, const char *name)
{
    char shortened[NAME_BYTES] = "";
    if (name && name[0])
        name_shorten(shortened, name);
    return text_pool_keep(pool, shortened);
}

bool event_list_attach(struct event_list *list, struct event *event,
                       const struct attachment_list *attachments)
{
    size_t bytes = attachments->count * sizeof *attachments->items;
    if (list->names.count > UINT32_MAX - bytes || !ARRAY_RESERVE(list->names, bytes))
        return false;
    event->scope.attachments_offset = (uint32_t)list->names.count;
    event->scope.attachment_count = (uint8_t)attachments->count;
    memcpy(list->names.items + list->names.count, attachments->items, bytes);
    list->names.count += bytes;
    return true;
}

void event_list_attachments(const struct event_list *list, const struct event *event,
                            struct attachment_list *attachments)
{
    attachments->count = event->scope.attachment_count;
    memcpy(attachments->items, list->names.items + event->scope.attachments_offset,
           attachments->count * sizeof *attachments->items);
}

void event_list_free(struct event_list *list)
{
    ARRAY_FREE(list->events);
    ARRAY_FREE(list->names);
}

static uint64_t depth_bit(uint64_t depth)
{
    return depth < LABEL_MAX_DEPTH ? UINT64_C(1) << depth : 0;
}

bool frame_labels_follow(struct frame_labels *labels, const struct event *event)
{
    switch (event->type) {
    case EVENT_LABEL_BEGIN:
    case EVENT_QUEUE_LABEL_BEGIN:
        labels->ending &= ~depth_bit(labels->depth);
        if (event->flags & EVENT_ENDS_FRAME)
            labels->ending |= depth_bit(labels->depth);
        labels->depth++;
        return false;
    case EVENT_LABEL_END:
    case EVENT_QUEUE_LABEL_END:
        return labels->depth > 0 && (labels->ending & depth_bit(--labels->depth));
    case EVENT_UNSEEN:
        if (!(event->flags & EVENT_KEEPS_LABELS))
            labels->depth = 0;
        return false;
    default:
        return event->type == EVENT_FRAME_MARK;
    }
}
