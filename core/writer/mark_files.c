#include "core/writer/mark_files.h"

#include "core/base/quantity.h"
#include "core/writer/row_folders.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *name, *words;
} edges[] = {
    [EDGE_START] = {"start", ", all there is so far"},
    [EDGE_MEMORY] = {"memory", ", all that mark_memory_mb has room for"},
    [EDGE_LOST_ROWS] = {"lost_rows", ", back to a frame that is not whole"},
    [EDGE_NONE] = {"", ""},
};

bool mark_files_take_request(struct capture_folder *folder, struct mark_request *request)
{
    char text[MARK_FILE_BYTES];
    /* A request that cannot be removed would be taken again and again. */
    return os_folder_read_text(&folder->place, MARK_REQUEST_FILE, text, sizeof text) &&
           os_folder_remove(&folder->place, MARK_REQUEST_FILE) && mark_request_parse(text, request);
}

static struct mark_row row_of(const struct mark *mark, uint64_t number, const char *name)
{
    const struct frame_rows *first = mark->frames.items[0];
    const struct frame_rows *last = mark->frames.items[mark->frames.count - 1];
    uint64_t trace_rows = 0;
    for (size_t i = 0; i < mark->frames.count; i++)
        for (size_t at = 0; at < mark->frames.items[i]->text[STREAM_TRACE].count; at++)
            trace_rows += mark->frames.items[i]->text[STREAM_TRACE].items[at] == '\n';
    return (struct mark_row){
        .mark = number,
        .name = name,
        .first_frame = first->frame,
        .last_frame = last->frame,
        .start_ns = first->time.start_ns,
        .duration_ns = last->time.end_ns - first->time.start_ns,
        .short_by = edges[mark->edge].name,
        .trace_rows = trace_rows,
    };
}

static bool write_list(struct mark_files *files, struct capture_folder *folder,
                       const struct mark_row *row)
{
    size_t old_bytes = files->rows.text.count;
    csv_row(&files->rows, &marks_schema, row);
    csv_end_row(&files->rows);
    struct summary summary;
    summary_begin_table(&summary, folder, &marks_schema);
    summary.csv.failed |= files->rows.failed;
    summary_add_rows(&summary, files->rows.text.items, files->rows.text.count);
    if (summary_end(&summary))
        return true;
    files->rows.text.count = old_bytes;
    files->rows.failed = false;
    return false;
}

/* Returns NULL, or why there is no mark. */
static const char *keep(struct mark_files *files, struct capture_folder *folder, struct mark *mark,
                        const struct csv_writer *headers, uint64_t limit_bytes)
{
    struct folder_rows rows = {headers, mark->frames.items, mark->frames.count};
    uint64_t bytes = row_folder_bytes(&rows), number = files->count + 1;
    if (number > MAX_MARKS)
        return "a capture has at most 1,000";
    if (bytes > limit_bytes - files->disk_bytes)
        return "the capture's marks would pass marks_limit_mb";
    if (!capture_folder_take_room(folder, ROOM_FOR_HITCHES, bytes))
        return "the output folder would pass output_limit_mb";

    char digits[DECIMAL_MAX_DIGITS + 1];
    snprintf(digits, sizeof digits, "%" PRIu64, number);
    struct mark_row row = row_of(mark, number, *mark->request.name ? mark->request.name : digits);
    if (!row_folder_write(folder, MARKS_FOLDER, number, &rows) ||
        !write_list(files, folder, &row)) {
        row_folder_remove(folder, MARKS_FOLDER, number);
        return "its files could not be written";
    }
    files->count = mark->answer.mark = number;
    files->disk_bytes += bytes;

    char seconds[QUANTITY_TEXT_BYTES];
    uint64_t step_ns = (row.duration_ns < SECOND_NS ? 1 : 100) * MILLISECOND_NS;
    quantity_format(divide_rounded(row.duration_ns, step_ns) * step_ns, SECOND_NS, seconds);
    snprintf(mark->answer.text, MARK_TEXT_BYTES, "mark %s holds %s s%s", digits, seconds,
             edges[mark->edge].words);
    return NULL;
}

static void write_answer(struct capture_folder *folder, const struct mark *mark)
{
    char name[MARK_FILE_BYTES], text[MARK_FILE_BYTES];
    mark_answer_file(mark->request.token, name);
    mark_answer_format(&mark->answer, text);
    struct summary summary;
    summary_begin(&summary, folder, name);
    summary_add_rows(&summary, text, strlen(text));
    /* The command removes it, so it takes none of the folder's room. */
    if (summary_end(&summary))
        folder->unledgered_bytes -= (int64_t)summary.bytes;
}

void mark_files_write(struct mark_files *files, struct capture_folder *folder, struct mark *mark,
                      const struct csv_writer *headers, const struct settings *settings)
{
    if (!mark || mark->is_answered)
        return;
    const char *refusal =
        mark->frames.count ? keep(files, folder, mark, headers, settings->marks_limit_bytes) : NULL;
    if (refusal && capture_folder_is_late(folder))
        return;
    if (refusal)
        snprintf(mark->answer.text, MARK_TEXT_BYTES, "no mark: %s", refusal);

    const _Atomic uint64_t *give_up_ns = folder->give_up_ns;
    folder->give_up_ns = NULL;
    if (mark->request.token)
        write_answer(folder, mark);
    else if (settings->log >= LOG_INFO)
        log_later(folder->log, "%s", mark->answer.text);
    folder->give_up_ns = give_up_ns;
    capture_folder_settle(folder);
    mark->is_answered = true;
}
