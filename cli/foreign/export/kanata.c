/* A Kanata log, version 0004, with one op for each batch. Konata draws an arrow only between stages
 * with a capital X, and its older versions stop at a W line whose producer has retired. */
#include "cli/foreign/export/formats.h"
#include "cli/support/memory.h"
#include "cli/support/terminal.h"
#include "cli/support/units.h"
#include "core/base/log.h"

#include <inttypes.h>
#include <string.h>

#define MAX_OPS 200000
#define LEAST_TYPICAL_CYCLES 10

struct op {
    struct submit_row row; /* with its own copies of the text */
    uint64_t order_ns;     /* a producer's is no later than its consumer's */
    uint64_t created, retired;
};

/* In the order in which they go within one cycle. */
enum phase {
    CREATE,
    DEPEND,
    STAGE,
    RETIRE
};

struct line {
    uint64_t cycle;
    enum phase phase;
    size_t number; /* keeps the order in which they were made */
    size_t op;
    char *text; /* NULL for a retirement, which is numbered as it is written */
};

struct place {
    uint64_t submit;
    size_t op;
};

struct writer {
    ARRAY(struct op) ops;
    struct place *places; /* by submit */
    ARRAY(struct line) lines;
    uint64_t origin_ns, cycle_ns;
};

static int by_recording(const void *first, const void *second)
{
    const struct op *a = first, *b = second;
    int order = compare_numbers(a->row.record_end_ns, b->row.record_end_ns);
    return order ? order : compare_numbers(a->row.submit, b->row.submit);
}

static int by_length(const void *a, const void *b)
{
    return compare_numbers(((const struct op *)a)->row.gpu_ns, ((const struct op *)b)->row.gpu_ns);
}

static int by_order(const void *first, const void *second)
{
    const struct op *a = first, *b = second;
    int order = compare_numbers(a->order_ns, b->order_ns);
    return order ? order : compare_numbers(a->row.submit, b->row.submit);
}

static int by_submit(const void *a, const void *b)
{
    return compare_numbers(((const struct place *)a)->submit, ((const struct place *)b)->submit);
}

static int by_cycle(const void *first, const void *second)
{
    const struct line *a = first, *b = second;
    int order = compare_numbers(a->cycle, b->cycle);
    order = order ? order : compare_numbers(a->phase, b->phase);
    return order ? order : compare_numbers(a->number, b->number);
}

static bool read_ops(struct writer *writer, const struct source *source)
{
    struct submit_row row;
    struct stream *stream = stream_submits(source->scope.trace, &row);
    while (stream_next(stream)) {
        if (!known(row.submit_ns) || !scope_holds(&source->scope, row.frame, row.submit))
            continue;
        if (writer->ops.count == MAX_OPS)
            stream_fail(stream, "there are more batches than the limit of 200000 for a Kanata log; "
                                "choose some with --frames or --time");
        struct op op = {.row = row};
        op.row.queue = text_printable(row.queue);
        op.row.waited_on = must_strdup(row.waited_on);
        op.row.idle_cause = text_printable(row.idle_cause);
        op.order_ns = known(row.start_ns) ? row.start_ns : known_max(row.free_ns, row.submit_ns);
        MUST_PUSH(writer->ops, op);
    }
    return stream_close(stream);
}

/* Sorts the ops, and chooses the length of a cycle. */
static void arrange(struct writer *writer)
{
    struct op *ops = writer->ops.items;
    size_t count = writer->ops.count, timed = 0;

    /* A command buffer that is submitted again was recorded only once. */
    qsort(ops, count, sizeof *ops, by_recording);
    writer->origin_ns = BLANK;
    for (size_t i = count; i-- > 0;) {
        if (i > 0 && ops[i].row.record_end_ns == ops[i - 1].row.record_end_ns)
            ops[i].row.record_start_ns = BLANK;
        writer->origin_ns = known_min(writer->origin_ns,
                                      known_min(ops[i].row.record_start_ns, ops[i].row.submit_ns));
        timed += known(ops[i].row.gpu_ns);
    }

    qsort(ops, count, sizeof *ops, by_length);
    uint64_t typical_ns = timed ? ops[timed / 2].row.gpu_ns : 100000;
    for (writer->cycle_ns = 1; typical_ns / writer->cycle_ns >= 10 * LEAST_TYPICAL_CYCLES;)
        writer->cycle_ns *= 10;

    qsort(ops, count, sizeof *ops, by_order);
    writer->places = must_calloc(count, sizeof *writer->places);
    for (size_t i = 0; i < count; i++)
        writer->places[i] = (struct place){ops[i].row.submit, i};
    qsort(writer->places, count, sizeof *writer->places, by_submit);
}

/* From 1, as Konata takes an end at cycle 0 for none. */
static uint64_t cycle_of(const struct writer *writer, uint64_t ns)
{
    return 1 + known_less(ns, writer->origin_ns) / writer->cycle_ns;
}

static void add_line(struct writer *writer, uint64_t cycle, enum phase phase, size_t op, char *text)
{
    MUST_RESERVE(writer->lines, 1);
    writer->lines.items[writer->lines.count] =
        (struct line){cycle, phase, writer->lines.count, op, text};
    writer->lines.count++;
}

/* `cycle` is where the lane is free from, and moves to the stage's end. An execution gets at least
 * one cycle, since arrows need it; any other stage that short is left out. */
static void add_stage(struct writer *writer, size_t op, int lane, const char *name,
                      uint64_t start_ns, uint64_t end_ns, uint64_t *cycle)
{
    if (!known(start_ns) || !known(end_ns))
        return;
    uint64_t start = known_max(cycle_of(writer, start_ns), *cycle);
    uint64_t end = known_max(cycle_of(writer, end_ns), start + (strchr(name, 'X') != NULL));
    if (end == start)
        return;
    add_line(writer, start, STAGE, op,
             must_format("S\t%zu\t%d\t%s\nL\t%zu\t2\t%s", op, lane, name, op,
                         show_duration(known_less(end_ns, start_ns)).text));
    add_line(writer, end, STAGE, op, must_format("E\t%zu\t%d\t%s", op, lane, name));
    *cycle = end;
    writer->ops.items[op].retired = known_max(writer->ops.items[op].retired, end);
}

static char *introduce(const struct writer *writer, size_t index)
{
    const struct submit_row *row = &writer->ops.items[index].row;
    char *text =
        must_format("I\t%zu\t%" PRIu64 "\t%" PRIu64 "\nL\t%zu\t0\tbatch %" PRIu64 ", frame %" PRIu64
                    ", %s\nL\t%zu\t1\tOne cycle is %s.",
                    index, row->submit, or_zero(row->thread), index, row->submit,
                    or_zero(row->frame), row->queue, index, show_duration(writer->cycle_ns).text);
    if (*row->idle_cause)
        must_append(&text, "\\n", "The queue was idle for %s before it: %s.",
                    show_duration(row->idle_ns).text, row->idle_cause);
    return text;
}

static void add_op(struct writer *writer, size_t index)
{
    struct op *op = &writer->ops.items[index];
    const struct submit_row *row = &op->row;
    add_line(writer, op->created, CREATE, index, introduce(writer, index));
    op->retired = cycle_of(writer, op->order_ns);

    uint64_t cycle = op->created, stall_cycle = op->created, submit;
    add_stage(writer, index, 0, "record", row->record_start_ns, row->record_end_ns, &cycle);
    add_stage(writer, index, 0, "queued", row->submit_ns, row->start_ns, &cycle);
    add_stage(writer, index, 0, "eXecute", row->start_ns, row->end_ns, &cycle);
    add_stage(writer, index, 1, "stl", row->submit_ns, row->free_ns, &stall_cycle);

    for (const char *rest = row->waited_on; waited_on_next(&rest, &submit);) {
        const struct place *producer = bsearch(&(struct place){.submit = submit}, writer->places,
                                               writer->ops.count, sizeof *producer, by_submit);
        if (!producer || producer->op >= index)
            continue;
        add_line(writer, op->created, DEPEND, index,
                 must_format("W\t%zu\t%zu\t0", index, producer->op));
        uint64_t *retired = &writer->ops.items[producer->op].retired;
        *retired = known_max(*retired, op->created);
    }
}

static void make_lines(struct writer *writer)
{
    /* An id is a row, and ids must be made in order, so an op may be made before its time. */
    uint64_t cycle = BLANK;
    for (size_t i = writer->ops.count; i-- > 0;) {
        struct op *op = &writer->ops.items[i];
        uint64_t first_ns =
            known_min(op->row.record_start_ns, known_min(op->row.submit_ns, op->order_ns));
        op->created = cycle = known_min(cycle, cycle_of(writer, first_ns));
    }
    for (size_t i = 0; i < writer->ops.count; i++)
        add_op(writer, i);
    for (size_t i = 0; i < writer->ops.count; i++)
        add_line(writer, writer->ops.items[i].retired, RETIRE, i, NULL);
    qsort(writer->lines.items, writer->lines.count, sizeof *writer->lines.items, by_cycle);
}

static void write_lines(const struct writer *writer, FILE *file)
{
    uint64_t cycle = 0, retirements = 0;
    fputs("Kanata\t0004\nC=\t0\n", file);
    for (size_t i = 0; i < writer->lines.count; i++) {
        const struct line *line = &writer->lines.items[i];
        if (line->cycle > cycle)
            fprintf(file, "C\t%" PRIu64 "\n", line->cycle - cycle);
        cycle = line->cycle;
        if (line->text)
            fprintf(file, "%s\n", line->text);
        else
            fprintf(file, "R\t%zu\t%" PRIu64 "\t0\n", line->op, retirements++);
    }
}

bool kanata_export(struct source *source, const struct export_request *request)
{
    struct writer writer = {0};
    bool succeeded = read_ops(&writer, source) &&
                     (writer.ops.count > 0 || source_explain_lack(source, "batches"));
    FILE *file = succeeded ? outputs_open(source->outputs, request->path) : NULL;
    if (file && writer.ops.items) {
        arrange(&writer);
        make_lines(&writer);
        write_lines(&writer, file);
    }

    for (size_t i = 0; i < writer.lines.count; i++)
        free(writer.lines.items[i].text);
    for (size_t i = 0; i < writer.ops.count; i++) {
        free((char *)writer.ops.items[i].row.queue);
        free((char *)writer.ops.items[i].row.waited_on);
        free((char *)writer.ops.items[i].row.idle_cause);
    }
    ARRAY_FREE(writer.lines);
    ARRAY_FREE(writer.ops);
    free(writer.places);
    return file != NULL;
}
