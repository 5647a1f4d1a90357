/* The layer lists the hitches in hitches.csv. Where that list is not whole, or is from a release
 * that kept only each minute's slowest frames, they are found again in frames.csv. */
#include "cli/model/view/hitches.h"

#include "cli/support/memory.h"
#include "cli/support/units.h"
#include "core/settings/table.h"

#include <stdlib.h>
#include <string.h>

static struct time_limit limit_of(const struct capture *capture)
{
    struct settings settings;
    char problem[SETTING_PROBLEM_BYTES];
    settings_defaults(&settings);
    setting_parse(setting_named("hitch_above"), capture_keyed_text(capture, "setting_hitch_above"),
                  &settings, problem);
    return settings.hitch_above;
}

static void add_hitch(hitch_list *hitches, const struct paced_frame *frame)
{
    MUST_PUSH(*hitches,
              (struct hitch){frame->frame, frame->start_ns, frame->duration_ns, frame->gpu_busy_ns,
                             frame->typical_ns, paced_frame_ns(frame), .unexplained_ns = BLANK});
}

static int compare_paced(const void *a, const void *b)
{
    return compare_numbers(((const struct paced_frame *)a)->frame,
                           ((const struct paced_frame *)b)->frame);
}

/* `*end_frame` gets the first frame that the file lacks. Someone may have sorted it. */
static bool find_in_frames(hitch_list *hitches, const struct capture *capture, uint64_t *end_frame)
{
    ARRAY(struct paced_frame) frames = {0};
    struct frame_row row;
    struct stream *stream = stream_frames(&capture->coverage.trace, &row);
    stream_allow_short(stream);
    while (stream_next(stream)) {
        *end_frame = greater(*end_frame, row.frame + 1);
        if (known(row.duration_ns))
            MUST_PUSH(frames, (struct paced_frame){row.frame, row.start_ns, row.duration_ns,
                                                   row.gpu_busy_ns, 0});
    }
    if (frames.count > 0)
        qsort(frames.items, frames.count, sizeof *frames.items, compare_paced);

    struct hitch_finder finder = {.above = limit_of(capture)};
    struct paced_frame hitch;
    for (size_t i = 0; i < frames.count; i++)
        if (hitch_finder_add(&finder, &frames.items[i], &hitch))
            add_hitch(hitches, &hitch);
    while (hitch_finder_drain(&finder, &hitch))
        add_hitch(hitches, &hitch);
    ARRAY_FREE(frames);
    return stream_close(stream);
}

static void add_listed(hitch_list *hitches, const struct capture *capture, uint64_t first_frame)
{
    struct time_limit limit = limit_of(capture);
    for (size_t i = 0; i < capture->coverage.slow_frames.count; i++) {
        const struct slow_frame *slow = &capture->coverage.slow_frames.items[i];
        bool is_hitch = known(slow->is_hitch) ? slow->is_hitch == 1
                                              : slow->frame > 0 && known(slow->typical_ns) &&
                                                    time_limit_is_passed(limit, slow_frame_ns(slow),
                                                                         slow->typical_ns);
        if (is_hitch && slow->frame >= first_frame)
            add_hitch(hitches,
                      &(struct paced_frame){slow->frame, slow->start_ns, or_zero(slow->duration_ns),
                                            slow->gpu_busy_ns, slow->typical_ns});
    }
}

static int compare_frames(const void *a, const void *b)
{
    return compare_numbers(((const struct hitch *)a)->frame, ((const struct hitch *)b)->frame);
}

static void find_folders(hitch_list *hitches, const struct capture *capture)
{
    if (hitches->count == 0)
        return;
    qsort(hitches->items, hitches->count, sizeof *hitches->items, compare_frames);
    for (size_t i = 0; i < capture->coverage.slow_frames.count; i++) {
        const struct slow_frame *slow = &capture->coverage.slow_frames.items[i];
        struct hitch *hitch = bsearch(&(struct hitch){.frame = slow->frame}, hitches->items,
                                      hitches->count, sizeof *hitch, compare_frames);
        if (hitch && slow->has_folder)
            hitch->trace = &slow->trace;
    }
}

static int compare_slowness(const void *first, const void *second)
{
    const struct hitch *a = first, *b = second;
    int order = compare_numbers(b->slow_ns, a->slow_ns);
    return order ? order : compare_frames(a, b);
}

bool hitches_find(hitch_list *hitches, uint64_t *unlisted, const struct capture *capture,
                  struct range frames, struct range time_ns)
{
    *hitches = (hitch_list){0};
    uint64_t counted = capture_number(capture, FACT_HITCHES), end_frame = 0;
    add_listed(hitches, capture, 0);
    bool succeeded = true;
    if (hitches->count != counted && !capture_is_counted(capture) &&
        or_zero(capture_number(capture, FACT_FRAMES)) > 0) {
        hitches->count = 0;
        succeeded = find_in_frames(hitches, capture, &end_frame);
        add_listed(hitches, capture, end_frame);
    }
    *unlisted =
        capture->coverage.trace.frames_are_whole ? 0 : or_zero(known_less(counted, hitches->count));
    find_folders(hitches, capture);

    size_t kept = 0;
    for (size_t i = 0; i < hitches->count; i++)
        if (range_holds(frames, hitches->items[i].frame) &&
            range_holds(time_ns, hitches->items[i].start_ns))
            hitches->items[kept++] = hitches->items[i];
    hitches->count = kept;
    if (kept > 0)
        qsort(hitches->items, kept, sizeof *hitches->items, compare_slowness);
    return succeeded;
}

void hitch_cause_free(struct hitch_cause *cause)
{
    free(cause->name);
    free(cause->title);
}

void hitches_free(hitch_list *hitches)
{
    for (size_t i = 0; i < hitches->count; i++)
        for (size_t j = 0; j < hitches->items[i].cause_count; j++)
            hitch_cause_free(&hitches->items[i].causes[j]);
    ARRAY_FREE(*hitches);
}

char *hitch_cause_describe(const struct hitch_cause *cause)
{
    size_t bytes = strlen(cause->title) + BLAME_WORDS_BYTES;
    char *words = must_calloc(bytes, 1);
    culprit_words(&cause->culprit, cause->title, words, bytes);
    char *text = must_format("+%s %s", show_duration(cause->culprit.extra_ns).text, words);
    free(words);
    return text;
}

const char *hitch_caveat(const struct hitch *hitch)
{
    if (hitch->detail == DETAIL_NONE)
        return "its detail was not kept; see trace_limit_mb";
    return blame_caveat(hitch->detail == DETAIL_WHOLE, hitch->has_untimed_work, hitch->cause_count);
}
