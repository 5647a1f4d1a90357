#include "cli/commands/show/details.h"

#include "cli/model/capture/caveats.h"
#include "cli/model/capture/pipeline_work.h"
#include "cli/model/capture/streams.h"
#include "cli/model/capture/withheld_times.h"
#include "cli/support/names.h"

#include <inttypes.h>
#include <string.h>

#define MAX_LAUNCH_SIZES 65536

static const char *keep(struct details *details, const char *text)
{
    MUST_PUSH(details->texts, must_copy_as_utf8(text));
    return details->texts.items[details->texts.count - 1];
}

/* Says so if the capture lacks the file, or it is old. */
static struct stream *open_file(struct details *details, const struct capture *capture,
                                const struct file_schema *schema, void *row)
{
    if (!capture_has_file(capture, schema->name))
        MUST_PUSH(
            details->caveats,
            must_format(
                "The capture has no %s, as it was imported, cut short or made by an older vklap.",
                schema->name));
    else if (coverage_is_stale(capture, schema->name))
        MUST_PUSH(details->caveats,
                  must_format("%s is older than the rest of the capture.", schema->name));
    return stream_summary(capture, schema, row, false);
}

/* Counts and saved code are in the run's counted capture, if that has the pipeline. */
static const struct capture *find_shaders(const struct capture *capture, uint64_t *pipeline_id)
{
    const struct capture *counted = capture_partner(capture);
    size_t *matches = counted ? pipelines_match(capture, counted) : NULL;
    size_t match = matches ? matches[pipeline_index(capture, *pipeline_id)] : NO_PIPELINE;
    free(matches);
    if (match == NO_PIPELINE)
        return capture;
    *pipeline_id = counted->pipelines.items[match].id;
    return counted;
}

static bool read_shaders(struct details *details, const struct capture *timed)
{
    uint64_t id = details->subject.pipeline->id;
    const struct capture *capture = find_shaders(timed, &id);
    details->has_counts = capture_is_counted(capture);
    if (timed->counted && !details->has_counts)
        MUST_PUSH(details->caveats, must_strdup("The counted run did not make this pipeline."));
    struct shader_file_row row;
    struct stream *stream = open_file(details, capture, &shaders_schema, &row);
    while (stream_next(stream)) {
        if (row.pipeline_id != id)
            continue;
        char *path = *row.file ? capture_file(capture, row.file) : NULL;
        MUST_PUSH(details->shaders,
                  (struct shader_file_row){
                      .kind = keep(details, row.kind),
                      .stage = keep(details, row.stage),
                      .entry_point = keep(details, row.entry_point),
                      .module_name = keep(details, row.module_name),
                      .source_file = keep(details, row.source_file),
                      .specialization = keep(details, row.specialization),
                      .file = keep(details, path ? path : ""),
                      .note = keep(details, *row.file && !path ? "removed" : row.note),
                      .counted_in = row.counted_in,
                      .counted_as = row.counted_as,
                      .count_note = keep(details, row.count_note),
                      .late_depth = row.late_depth,
                  });
        free(path);
    }
    return stream_close(stream);
}

static bool read_state(struct details *details, const struct capture *capture)
{
    const struct pipeline *pipeline = details->subject.pipeline;
    if (strcmp(pipeline->stages, "comp") == 0 || !capture_has_file(capture, shaders_schema.name))
        return true;
    struct pipeline_state_row row;
    struct stream *stream = open_file(details, capture, &pipeline_states_schema, &row);
    while (stream_next(stream))
        if (row.pipeline_id == pipeline->id)
            details->state =
                (struct pipeline_state_row){row.pipeline_id, keep(details, row.blend),
                                            keep(details, row.depth), keep(details, row.samples)};
    return stream_close(stream);
}

/* For each timer, whether its rows in the trace are the subject's commands. The caller frees it. */
static bool *find_launchers(const struct subject *subject, const struct capture *capture)
{
    const struct timer *timers = capture->timers.items;
    bool *launches = must_calloc(capture->timers.count, sizeof *launches);
    for (size_t i = 0; i < subject->places.count; i++) {
        size_t place = (size_t)(subject->places.items[i] - timers), child = place + 1;
        for (; child < capture->timers.count && timers[child].parent == place; child++)
            launches[child] = true;
        launches[place] = child == place + 1;
    }
    return launches;
}

static int compare_launches(const void *first, const void *second)
{
    const struct launch_size *a = first, *b = second;
    int order = compare_numbers(b->calls, a->calls);
    for (size_t axis = 0; axis < COUNT_OF(a->size) && !order; axis++)
        order = compare_numbers(a->size[axis], b->size[axis]);
    return order;
}

static void add_launch(struct details *details, struct names **index, const uint64_t size[3])
{
    char *key = must_format("%" PRIu64 " %" PRIu64 " %" PRIu64, size[0], size[1], size[2]);
    size_t at = names_add(index, key, details->launches.count);
    free(key);
    if (at == details->launches.count)
        MUST_PUSH(details->launches, (struct launch_size){{size[0], size[1], size[2]}, 0});
    details->launches.items[at].calls++;
}

static bool read_launches(struct details *details, const struct capture *capture)
{
    if (details->subject.places.count == 0 || capture_is_imported(capture))
        return true;
    bool *launches = find_launchers(&details->subject, capture);
    struct names *index = NULL;
    struct trace_row row;
    struct stream *stream = stream_trace(&capture->coverage.trace, &row);
    while (details->launches.count < MAX_LAUNCH_SIZES && stream_next(stream)) {
        size_t timer = stream_timer_index(stream, row.timer_id);
        if (timer != SIZE_MAX && launches[timer] && row.continued != 1)
            add_launch(details, &index, row.launch);
    }
    if (!capture->coverage.trace.is_whole || details->launches.count == MAX_LAUNCH_SIZES)
        MUST_PUSH(details->caveats,
                  must_strdup("Launch sizes come from the trace, and do not cover the whole run."));
    if (details->launches.count > 0)
        qsort(details->launches.items, details->launches.count, sizeof *details->launches.items,
              compare_launches);
    names_free(&index);
    free(launches);
    return stream_close(stream);
}

static bool read_occupancy(struct details *details, const struct capture *capture)
{
    const shader_rows *rows = &details->all_occupancy;
    if (!shader_rows_from_capture(&details->all_occupancy, capture))
        return false;
    details->first_occupancy = shader_rows_first(rows, details->subject.pipeline->id);
    details->end_occupancy = shader_rows_first(rows, details->subject.pipeline->id + 1);
    return true;
}

static void add_attachment(struct details *details, struct names **index,
                           const struct attachment_row *row)
{
    char *key = must_format("%" PRIu64 "\n%s\n%s\n%s\n%s\n%s\n%s", row->index, row->role,
                            row->format, row->load, row->store, row->note, row->name);
    size_t at = names_add(index, key, details->attachments.count);
    free(key);
    if (at == details->attachments.count)
        MUST_PUSH(details->attachments, (struct attachment_row){
                                            .index = row->index,
                                            .role = keep(details, row->role),
                                            .format = keep(details, row->format),
                                            .load = keep(details, row->load),
                                            .store = keep(details, row->store),
                                            .name = keep(details, row->name),
                                            .calls = BLANK,
                                            .note = keep(details, row->note),
                                        });
    uint64_t *calls = &details->attachments.items[at].calls;
    *calls = known_sum(*calls, row->calls);
}

static bool read_attachments(struct details *details, const struct capture *capture)
{
    const struct timer *timers = capture->timers.items;
    bool *is_place = must_calloc(capture->timers.count, sizeof *is_place);
    for (size_t i = 0; i < details->subject.places.count; i++)
        is_place[details->subject.places.items[i] - timers] = true;
    struct names *index = NULL;
    struct attachment_row row;
    struct stream *stream = open_file(details, capture, &attachments_schema, &row);
    while (stream_next(stream)) {
        const struct timer *timer = capture_timer(capture, row.timer_id);
        if (timer && is_place[timer - timers])
            add_attachment(details, &index, &row);
    }
    names_free(&index);
    free(is_place);
    return stream_close(stream);
}

bool details_read(struct details *details, const struct capture *capture)
{
    details->capture = capture;
    char *unfinished = caveat_unfinished(capture);
    if (unfinished)
        MUST_PUSH(details->caveats, unfinished);
    if (capture_is_counted(capture))
        MUST_PUSH(details->caveats, must_strdup(TIMES_ARE_WITHHELD));
    if (!details->subject.pipeline)
        return read_attachments(details, capture);
    return read_shaders(details, capture) && read_state(details, capture) &&
           read_launches(details, capture) && read_occupancy(details, capture);
}

void details_free(struct details *details)
{
    ARRAY_FREE(details->subject.places);
    ARRAY_FREE(details->shaders);
    ARRAY_FREE(details->launches);
    ARRAY_FREE(details->attachments);
    shader_rows_free(&details->all_occupancy);
    text_list_free(&details->caveats);
    text_list_free(&details->texts);
}
