#include "cli/commands/html/annotation.h"

#include "cli/model/annotation/json.h"
#include "cli/support/units.h"

#include <string.h>

#define MAX_RANKED_SHADERS 1000
#define MAX_LISTINGS_BYTES 5000000

/* A line's JSON takes less than the first without its texts, and each byte of those at most the
 * second. */
#define LINE_BYTES 600
#define ESCAPE_BYTES 6

#define CHOICE LINES_WITH_CODE_OR_UNFOLDED

static uint64_t most_bytes_of(const struct listed_pipeline *listed)
{
    uint64_t bytes = 0;
    for (size_t stage = 0; stage < listed->pipeline->stages.count; stage++) {
        const struct listing *listing = &listed->listings[stage];
        for (size_t i = 0; i < listing->lines.count; i++) {
            const struct listed_line *line = &listing->lines.items[i];
            if (line_is_chosen(line, CHOICE))
                bytes += LINE_BYTES +
                         ESCAPE_BYTES * (strlen(line->text ? line->text : "") +
                                         strlen(line->row.file) + strlen(line->row.function));
        }
    }
    return bytes;
}

/* Returns how many of the first `count` pipelines had no room. */
static size_t write_listings(struct page *page, struct records *object,
                             const struct annotation *annotation, size_t count,
                             const struct source_folder *folder)
{
    size_t left_out = 0;
    fflush(page->json);
    const uint64_t end_bytes = page->json_bytes + MAX_LISTINGS_BYTES;
    struct records list = records_begin_list(object, "listings");
    for (size_t i = 0; i < count; i++) {
        const struct annotated_pipeline *pipeline = &annotation->pipelines.items[i];
        struct listed_pipeline listed = listed_pipeline_make(annotation, pipeline, folder);
        if (page->json_bytes + most_bytes_of(&listed) <= end_bytes) {
            records_text(&list, "title", pipeline_title(pipeline->pipeline));
            records_text(&list, "hash", pipeline->pipeline->hash);
            listed_pipeline_write_fields(&list, &listed, CHOICE);
            records_end_row(&list);
            fflush(page->json);
        } else {
            left_out++;
        }
        listed_pipeline_free(&listed);
    }
    records_end(&list);
    return left_out;
}

static void write_annotation(struct page *page, const struct annotation *annotation,
                             const struct source_request *source)
{
    size_t count = 0, all = annotation->pipelines.count;
    for (size_t shaders = 0; count < all; count++)
        if ((shaders += annotation->pipelines.items[count].stages.count) > MAX_RANKED_SHADERS)
            break;

    struct records object = page_begin_data(page, "annotation");
    records_flag(&object, "has_source", source->is_made);
    struct records list = records_begin_list(&object, "shaders");
    annotation_write_shaders(&list, annotation, annotation->pipelines.items, count);
    records_end(&list);
    annotation_write_context(&object, annotation);
    size_t unlisted = write_listings(page, &object, annotation, count, source->folder);
    page_end_data(page, &object);

    if (count < all || unlisted > 0)
        page_leave_out(page,
                       "Of %s counted pipelines, the page ranks the costliest %s and has the lines "
                       "of %s; 'vklap annotate' has them all.",
                       show_count(all).text, show_count(count).text,
                       show_count(count - unlisted).text);
}

bool page_annotation_write(struct page *page, const struct capture *capture,
                           const struct source_request *source)
{
    struct annotation annotation = {.capture = capture, .hides_source = !source->is_made};
    bool succeeded = annotation_make(&annotation);
    if (succeeded && annotation.counts.counted)
        write_annotation(page, &annotation, source);
    annotation_free(&annotation);
    return succeeded;
}
