#include "core/measure/attachments.h"

#define MAX_USES 64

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

static bool add_use(struct pass_history *history, const struct attachment *added)
{
    for (size_t i = 0; i < history->uses.count; i++) {
        struct attachment_use *use = &history->uses.items[i];
        struct attachment *known = &use->attachment;
        if (known->index != added->index || known->role != added->role ||
            known->format != added->format || known->load != added->load ||
            known->store != added->store)
            continue;
        use->calls++;
        use->names_differ |= known->name != added->name;
        if (use->names_differ)
            known->name = NULL;
        return true;
    }
    return history->uses.count < MAX_USES &&
           ARRAY_PUSH(history->uses, (struct attachment_use){*added, .calls = 1});
}

void pass_history_add(struct pass_history *history, const struct attachment_list *attachments,
                      bool has_debug_name)
{
    const char *title = has_debug_name ? NULL : title_of(attachments);
    history->title = !history->has_calls || history->title == title ? title : NULL;
    history->has_calls = true;
    for (size_t i = 0; i < attachments->count; i++)
        history->lacks_uses |= !add_use(history, &attachments->items[i]);
}
