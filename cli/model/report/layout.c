#include "cli/model/report/layout.h"

static void write_view(struct records *list, const struct named_views *views,
                       const struct named_view *view)
{
    records_text(list, "name", *view->name ? view->name : "Timers");
    for (enum view_key id = 0; id < VIEW_KEY_COUNT; id++) {
        const struct view_key_schema *key = &view_keys[id];
        uint32_t value = views_value(views, view, id);
        if (key->type == VIEW_TAKES_SWITCH)
            records_flag(list, key->name, value);
        else if (key->type == VIEW_TAKES_TAB)
            records_text(list, key->name, view_tab_names[value]);
        else if (key->type == VIEW_TAKES_FACTOR)
            records_real(list, key->name, value / 100.0);
        else
            records_number(list, key->name, value);
    }
    records_end_row(list);
}

void layout_write_json(const struct named_views *views, struct records *object)
{
    /* If nobody named a view, a second is there for the asking. */
    static const struct named_view second = {
        "Second view",
        .is_set = {[VIEW_SHOW] = true, [VIEW_TAB] = true},
        .values = {[VIEW_SHOW] = false, [VIEW_TAB] = VIEW_TAB_PIE},
    };
    struct records list = records_begin_list(object, "views");
    for (size_t i = 0; i < views->count; i++)
        write_view(&list, views, &views->named[i]);
    if (views->count == 0) {
        write_view(&list, views, &views->common);
        write_view(&list, views, &second);
    }
    records_end(&list);
}
