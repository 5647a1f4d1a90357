#include "cli/commands/html/pages.h"
#include "cli/commands/html/shaders.h"
#include "cli/commands/html/timeline.h"
#include "cli/model/summary/summary.h"
#include "cli/support/units.h"
#include "core/format/idle_causes.h"

#include <string.h>

#define MAX_HITCHES 100
#define MAX_STALLS 100

struct contents {
    struct view view;
    struct page_timers timers;
    struct overview overview;
    shader_rows shaders;
    struct idle idle;
    hitch_list hitches;
    hitch_list slowest; /* the first of those, which it borrows */
};

static void write_causes(struct records *object)
{
    records_key(object, "causes");
    struct records causes = records_begin_object(object->out);
#define X(id, name, text) records_text(&causes, #name, text);
    IDLE_CAUSES(X)
#undef X
    records_end(&causes);
}

/* Each share is of its own queue's idle time. */
static void write_stalls(struct records *object, const struct idle *idle)
{
    const struct stall *stalls = idle->stalls.items;
    struct records list = records_begin_list(object, "stalls");
    for (size_t i = 0; i < idle->stalls.count && i < MAX_STALLS; i++) {
        uint64_t queue_ns = 0;
        for (size_t other = 0; other < idle->stalls.count; other++)
            if (strcmp(stalls[other].queue, stalls[i].queue) == 0)
                queue_ns = known_sum(queue_ns, stalls[other].idle_ns);
        records_text(&list, "queue", stalls[i].queue);
        records_text(&list, "cause", stalls[i].cause);
        records_number(&list, "idle_ns", stalls[i].idle_ns);
        records_real(&list, "share", known_ratio(stalls[i].idle_ns, queue_ns));
        records_end_row(&list);
    }
    records_end(&list);
}

/* For a card, which has no room for a timer's queue. */
static char *describe_culprit(const struct hitch *hitch)
{
    if (hitch->difference_count == 0)
        return hitch_describe(hitch);
    const struct difference *culprit = hitch->differences;
    const char *name = culprit->name;
    while (*name && *name != '/')
        name += name[0] == '\\' && name[1] ? 2 : 1;
    bool is_below_queue = *name && strcmp(culprit->kind, "gpu") == 0;
    return must_format("+%s in %s", show_duration(culprit->extra_ns).text,
                       is_below_queue ? name + 1 : culprit->name);
}

static void write_hitches(struct records *object, const hitch_list *hitches)
{
    struct records list = records_begin_list(object, "hitches");
    for (size_t i = 0; i < hitches->count; i++) {
        const struct hitch *hitch = &hitches->items[i];
        records_number(&list, "frame", hitch->frame);
        records_number(&list, "start_ns", hitch->start_ns);
        records_number(&list, "duration_ns", hitch->duration_ns);
        records_number(&list, "slow_ns", hitch->slow_ns);
        records_number(&list, "typical_ns", hitch->typical_ns);
        records_own_text(&list, "culprit", describe_culprit(hitch));
        records_own_text(&list, "differences", hitch_describe(hitch));
        records_end_row(&list);
    }
    records_end(&list);
}

static bool read_hitches(struct page *page, struct contents *contents)
{
    const struct view *view = &contents->view;
    if (!hitches_load(&contents->hitches, view->capture, view->scope.frames, (struct range){0}))
        return false;
    contents->slowest = contents->hitches;
    contents->slowest.count = known_min(contents->hitches.count, MAX_HITCHES);
    for (size_t i = 0; i < contents->slowest.count; i++)
        if (!hitch_explain(&contents->slowest.items[i], view->capture))
            return false;
    if (contents->hitches.count > MAX_HITCHES)
        page_leave_out(page, "The page has the slowest %d of %s hitches.", MAX_HITCHES,
                       show_count(contents->hitches.count).text);
    return true;
}

static void write_answer(struct records *object, const struct contents *contents)
{
    const struct view *view = &contents->view;
    summary_write_json(object, view->capture, &view->scope, view);
    records_flag(object, "is_range", scope_is_range(&view->scope));
    records_number(object, "span_ns", view->scope.gpu_span_ns);
    records_key(object, "words");
    struct records words = records_begin_object(object->out);
    summary_write_words(&words, view);
    records_own_text(&words, "bound", idle_describe_bound(&contents->idle));
    records_text(&words, "advice", contents->idle.advice ? contents->idle.advice : "");
    records_end(&words);
    write_causes(object);
    write_stalls(object, &contents->idle);
    write_hitches(object, &contents->slowest);

    text_list hints = hints_find(view, &contents->shaders);
    records_texts(object, "hints", &hints);
    text_list_free(&hints);
}

static bool write_contents(struct page *page, const struct contents *contents,
                           const struct layout *layout)
{
    if (!timeline_write(page, &contents->timers, &contents->overview, &contents->slowest))
        return false;
    struct records object = page_begin_data(page, "page");
    records_text(&object, "kind", "capture");
    write_answer(&object, contents);
    layout_write_json(layout, &object);
    page_timers_write(&contents->timers, &object);
    page_shaders_write(page, &contents->shaders, &object);
    bool succeeded = overview_write(&contents->overview, &contents->timers, &object);
    records_texts(&object, "left_out", &page->left_out);
    page_end_data(page, &object);
    return succeeded;
}

bool page_of_capture(struct page *page, const struct capture *capture,
                     const struct view_options *options, const struct layout *layout)
{
    struct contents contents = {0};
    bool succeeded = view_build(&contents.view, capture, options) &&
                     shader_rows_from_capture(&contents.shaders, capture) &&
                     overview_read(&contents.overview, &contents.view) &&
                     idle_load(&contents.idle, capture) && read_hitches(page, &contents);
    if (succeeded) {
        view_select(&contents.view, options);
        contents.timers = page_timers_choose(page, &contents.view);
        succeeded = write_contents(page, &contents, layout);
    }
    page_timers_free(&contents.timers);
    hitches_free(&contents.hitches);
    idle_free(&contents.idle);
    overview_free(&contents.overview);
    shader_rows_free(&contents.shaders);
    view_free(&contents.view);
    return succeeded;
}
