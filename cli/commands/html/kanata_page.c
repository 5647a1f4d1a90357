#include "cli/commands/html/pages.h"
#include "cli/foreign/import/kanata.h"
#include "cli/support/units.h"

#include <string.h>

#define BUDGET_BYTES 12000000

static void write_op(struct records *list, const struct kanata_op *op)
{
    records_number(list, "id", op->id);
    records_text(list, "label", op->label);
    records_text(list, "detail", op->detail);
    records_number(list, "start", op->start);
    records_number(list, "end", op->end);
    records_flag(list, "retired", op->retired);
    records_flag(list, "flushed", op->flushed);
    records_numbers(list, "producers", op->producers.items, op->producers.count);
    struct records stages = records_begin_list(list, "stages");
    for (size_t i = 0; i < op->stages.count; i++) {
        const struct kanata_stage *stage = &op->stages.items[i];
        records_text(&stages, "lane", stage->lane);
        records_text(&stages, "name", stage->name);
        records_number(&stages, "start", stage->start);
        records_number(&stages, "end", stage->end);
        records_flag(&stages, "unfinished", stage->state == STAGE_UNFINISHED);
        records_text(&stages, "detail", stage->detail);
        records_end_row(&stages);
    }
    records_end(&stages);
    records_end_row(list);
}

static void write_ops(struct page *page, struct records *object, const struct kanata_log *log)
{
    struct records list = records_begin_list(object, "ops");
    size_t count = 0;
    while (count < log->ops.count && page->json_bytes < BUDGET_BYTES)
        write_op(&list, &log->ops.items[count++]);
    records_end(&list);
    if (count < log->ops.count)
        page_leave_out(page, "The page has the first %s of %s ops.", show_count(count).text,
                       show_count(log->ops.count).text);
}

static void write_problems(struct page *page, struct records *object, const struct kanata_log *log)
{
    struct records list = records_begin_list(object, "problems");
    for (size_t i = 0; i < log->problems.count; i++) {
        records_number(&list, "line", log->problems.items[i].line);
        records_text(&list, "text", log->problems.items[i].text);
        records_end_row(&list);
    }
    records_end(&list);
    if (log->problems.count < log->problem_count)
        page_leave_out(page, "The page has the first %s of %s problems.",
                       show_count(log->problems.count).text, show_count(log->problem_count).text);
}

bool page_of_kanata(struct page *page, const char *path)
{
    struct kanata_log log = {0};
    bool succeeded = kanata_read(&log, path);
    if (succeeded) {
        struct records object = page_begin_data(page, "page");
        records_text(&object, "kind", "kanata");
        records_text(&object, "file", basename(path));
        records_number(&object, "op_count", log.ops.count);
        records_number(&object, "problem_count", log.problem_count);
        write_problems(page, &object, &log);
        write_ops(page, &object, &log);
        records_texts(&object, "left_out", &page->left_out);
        page_end_data(page, &object);
    }
    kanata_free(&log);
    return succeeded;
}
