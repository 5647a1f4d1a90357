#include "cli/model/annotation/listing.h"

#include "cli/model/annotation/debug_switches.h"
#include "cli/model/annotation/folding.h"

#include <inttypes.h>

#define HOT_SHARE 0.1

typedef ARRAY(struct shader_count_row) count_rows;

struct making {
    struct listing *listing;
    const struct annotation *annotation;
    const struct annotated_stage *stage;
    const struct source_folder *folder;
    bool lacks_text;
};

/* These two give 0 for rows that become one. */

static int compare_blocks(const struct shader_count_row *a, const struct shader_count_row *b)
{
    return compare_numbers(a->block, b->block);
}

static int compare_lines(const struct shader_count_row *a, const struct shader_count_row *b)
{
    if (!has_line(a) || !has_line(b))
        return compare_numbers(has_line(b), has_line(a));
    int order = compare_numbers(a->file_id, b->file_id);
    return order ? order : compare_numbers(a->line, b->line);
}

static int compare_lines_then_executions(const void *first, const void *second)
{
    const struct shader_count_row *a = first, *b = second;
    int order = compare_lines(a, b);
    order = order ? order : compare_numbers(or_zero(b->executions), or_zero(a->executions));
    return order ? order : compare_blocks(a, b);
}

/* A row for each line or block. The caller frees the array. */
static count_rows gather_rows(const struct breakdown *breakdown)
{
    count_rows rows = {0};
    for (size_t i = 0; i < breakdown->rows.count; i++)
        MUST_PUSH(rows, breakdown->rows.items[i]);
    if (rows.count == 0)
        return rows;
    if (breakdown->has_lines)
        qsort(rows.items, rows.count, sizeof *rows.items, compare_lines_then_executions);
    struct shader_count_row *kept = rows.items;
    for (const struct shader_count_row *row = kept + 1; row < rows.items + rows.count; row++) {
        if ((breakdown->has_lines ? compare_lines : compare_blocks)(kept, row) == 0)
            add_costs(kept, row);
        else
            *++kept = *row;
    }
    rows.count = (size_t)(kept - rows.items) + 1;
    return rows;
}

static void add_code(struct making *making, const struct shader_count_row *row, const char *text)
{
    struct listed_line line = {*row, text, .share = work_of(row->costs) / making->stage->work};
    line.is_hot = line.share >= HOT_SHARE;
    if (!has_line(row))
        line.row.file_id = line.row.line = BLANK;
    if (!has_line(row) && making->stage->breakdown.has_lines)
        line.row.function_id = line.row.loop = line.row.block = BLANK;
    MUST_PUSH(making->listing->lines, line);
}

static void add_text(struct making *making, const struct shader_count_row *in_file,
                     const struct source_line *source)
{
    struct shader_count_row row = *in_file;
    row.line = source->number;
    row.block = row.function_id = row.loop = row.executions = row.lanes = BLANK;
    for (enum cost cost = 0; cost < COST_COUNT; cost++)
        row.costs[cost] = BLANK;
    MUST_PUSH(making->listing->lines, (struct listed_line){row, source->text, .share = NAN});
}

/* Why the text cannot be what was compiled, which the caller frees; or NULL. */
static char *find_mismatch(const source_lines *lines, const struct shader_count_row *rows,
                           size_t count)
{
    for (size_t i = count; i-- > 0;) {
        const struct source_line *line = source_line_find(lines, rows[i].line);
        if (!line)
            return must_format("it has no line %" PRIu64, rows[i].line);
        if (line->text && !source_is_code(line->text) && work_of(rows[i].costs) > 0)
            return must_format("its line %" PRIu64 " has no code, and the shader's has",
                               rows[i].line);
    }
    return NULL;
}

static const source_lines *read_from_folder(struct making *making, const char *path,
                                            const struct shader_count_row *rows, size_t count)
{
    struct listing *listing = making->listing;
    struct found_source found = source_folder_read(making->folder, path);
    const source_lines *lines = NULL;
    if (found.text) {
        struct source_set set = {0};
        source_set_add(&set, path, found.text);
        source_set_finish(&set);
        MUST_PUSH(listing->files_read, set);
        lines = source_set_lines(&set, path);
        char *mismatch = find_mismatch(lines, rows, count);
        if (mismatch)
            found.problem =
                must_format("%s cannot be the file that was compiled, as %s", found.path, mismatch);
        free(mismatch);
    }
    char *name = annotation_file_name(making->annotation, rows);
    MUST_PUSH(listing->remarks, found.problem
                                    ? must_format("No text for %s: %s.", name, found.problem)
                                    : must_format("The text of %s is from %s.", name, found.path));
    lines = found.problem ? NULL : lines;
    free(name);
    free(found.path);
    free(found.problem);
    return lines;
}

/* The module's own text comes first, as it is surely what was compiled. */
static const source_lines *find_text(struct making *making, const struct shader_count_row *rows,
                                     size_t count)
{
    if (making->annotation->hides_source)
        return NULL;
    const struct saved_module *module = &making->listing->module;
    const char *path = saved_module_path(module, rows->file_id);
    const source_lines *lines = path ? source_set_lines(&module->sources, path) : NULL;
    if (!lines && making->folder)
        return read_from_folder(making, path ? path : rows->file, rows, count);
    making->lacks_text |= !lines;
    return lines;
}

/* Merges the rows of one file with its text. */
static void add_file(struct making *making, const struct shader_count_row *rows, size_t count)
{
    const source_lines *lines = find_text(making, rows, count);
    size_t next = 0, end = lines ? lines->count : 0;
    bool is_ambiguous = false;
    for (size_t i = 0; i < count; i++) {
        for (; next < end && lines->items[next].number < rows[i].line; next++)
            add_text(making, rows, &lines->items[next]);
        bool is_there = next < end && lines->items[next].number == rows[i].line;
        is_ambiguous |= is_there && !lines->items[next].text;
        add_code(making, &rows[i], is_there ? lines->items[next++].text : NULL);
    }
    for (; next < end; next++)
        add_text(making, rows, &lines->items[next]);
    if (is_ambiguous)
        MUST_PUSH(making->listing->remarks,
                  must_strdup("#line gives some numbers to several lines. Those have no text "
                              "here, and their counts are of all such lines together."));
}

static void add_remarks(const struct making *making)
{
    struct listing *listing = making->listing;
    if (!making->stage->breakdown.has_lines && listing->lines.count > 0)
        MUST_PUSH(listing->remarks,
                  must_format("The SPIR-V has no line numbers. %s",
                              switch_for_lines(making->annotation->capture, &listing->module)));
    if (making->lacks_text)
        MUST_PUSH(listing->remarks,
                  must_strdup(listing->module.is_read
                                  ? "The SPIR-V has line numbers but no text. Give --source DIR, "
                                    "or compile with -g or -gVS (glslang), or -g2 (Slang)."
                                  : "The capture has no code. For the text give --source DIR, or "
                                    "run with --annotate or --shaders both."));
}

static struct listing listing_make(const struct annotation *annotation,
                                   const struct annotated_stage *stage,
                                   const struct source_folder *folder)
{
    struct listing listing = {0};
    if (stage->shader->spirv_path)
        listing.module = saved_module_load(stage->shader->spirv_path);
    struct making making = {&listing, annotation, stage, folder, false};
    count_rows rows = gather_rows(&stage->breakdown);
    for (size_t first = 0, end = 1; first < rows.count; first = end++) {
        const struct shader_count_row *row = &rows.items[first];
        while (end < rows.count && has_line(&rows.items[end]) &&
               rows.items[end].file_id == row->file_id)
            end++;
        if (has_line(row))
            add_file(&making, row, end - first);
        else if (!stage->breakdown.has_lines || work_of(row->costs) > 0)
            add_code(&making, row, NULL);
    }
    ARRAY_FREE(rows);
    add_remarks(&making);
    listing_fold(&listing, stage);
    return listing;
}

static void listing_free(struct listing *listing)
{
    for (size_t i = 0; i < listing->files_read.count; i++)
        source_set_free(&listing->files_read.items[i]);
    ARRAY_FREE(listing->files_read);
    ARRAY_FREE(listing->lines);
    text_list_free(&listing->remarks);
    saved_module_free(&listing->module);
}

struct listed_pipeline listed_pipeline_make(const struct annotation *annotation,
                                            const struct annotated_pipeline *pipeline,
                                            const struct source_folder *folder)
{
    struct listing *listings = must_calloc(pipeline->stages.count, sizeof *listings);
    for (size_t i = 0; i < pipeline->stages.count; i++)
        listings[i] = listing_make(annotation, &pipeline->stages.items[i], folder);
    return (struct listed_pipeline){annotation, pipeline, listings};
}

void listed_pipeline_free(struct listed_pipeline *listed)
{
    for (size_t i = 0; i < listed->pipeline->stages.count; i++)
        listing_free(&listed->listings[i]);
    free(listed->listings);
}

size_t listing_hottest(const struct listing *listing, const struct listed_line **hottest,
                       size_t most)
{
    size_t count = 0;
    for (size_t i = 0; i < listing->lines.count; i++) {
        const struct listed_line *line = &listing->lines.items[i];
        if (!(line->share > 0) || (count == most && line->share <= hottest[most - 1]->share))
            continue;
        count = lesser(count + 1, most);
        size_t rank = count - 1;
        for (; rank > 0 && hottest[rank - 1]->share < line->share; rank--)
            hottest[rank] = hottest[rank - 1];
        hottest[rank] = line;
    }
    return count;
}

bool lines_are_together(const struct listed_line *a, const struct listed_line *b)
{
    if (has_line(&a->row) != has_line(&b->row))
        return false;
    return has_line(&a->row) ? a->row.file_id == b->row.file_id
                             : a->row.function_id == b->row.function_id;
}
