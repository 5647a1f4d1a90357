#include "core/measure/attachments.h"

/* A pass is known by what it writes: colour before depth, and either before a resolve. */
static const char *title_of(const struct attachment_list *attachments)
{
    const struct attachment *best = NULL;
    for (size_t i = 0; i < attachments->count; i++) {
        const struct attachment *attachment = &attachments->items[i];
        if (attachment->name && attachment->role < (best ? best->role : ATTACHMENT_OTHER))
            best = attachment;
    }
    return best ? best->name : NULL;
}

void pass_history_add(struct pass_history *history, const struct attachment_list *attachments,
                      bool has_debug_name)
{
    const char *title = has_debug_name ? NULL : title_of(attachments);
    history->title = !history->has_calls || history->title == title ? title : NULL;
    history->has_calls = true;
}
