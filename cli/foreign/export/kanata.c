/* A Kanata log, version 0004, with one op for each batch. Konata draws an arrow only between stages
 * with a capital X, and its older versions stop at a W line whose producer has retired. */
#include "cli/foreign/export/duration_texts.h"
#include "cli/foreign/export/formats.h"
#include "cli/foreign/export/keyed_sort.h"
#include "cli/foreign/export/row_text.h"
#include "cli/support/digits.h"
#include "cli/support/names.h"
#include "cli/support/terminal.h"

#define MAX_OPS 200000
#define TYPICAL_CYCLES_DIGITS 2
#define UNTIMED_CYCLE_NS 10000

/* What is written for a line, besides its queue and cause, takes less than this. */
#define LINE_MAX_BYTES 512

enum moment {
    RECORD_START,
    RECORD_END,
    SUBMITTED,
    FREE,
    STARTED,
    ENDED,
    MOMENT_COUNT,
};

static const struct stage {
    struct short_piece lane_and_name;
    int lane;
    enum moment from, to;
} stages[] = {
    {SHORT_PIECE("\t0\trecord\n"), 0, RECORD_START, RECORD_END},
    {SHORT_PIECE("\t0\tqueued\n"), 0, SUBMITTED, STARTED},
    {SHORT_PIECE("\t0\teXecute\n"), 0, STARTED, ENDED},
    {SHORT_PIECE("\t1\tstl\n"), 1, SUBMITTED, FREE},
};

struct op {
    uint64_t submit, frame, thread, at_ns[MOMENT_COUNT], idle_ns;
    uint64_t created, retired;
    uint32_t queue, idle_cause;  /* in the writer's `texts` */
    size_t first_wait, end_wait; /* in its `waits` */
    size_t id;                   /* its place in the log */
};

/* A line is keyed by its cycle. Its value is a number times LINE_KINDS, plus one of these. The
 * number is an op's id, or for DEPEND a place in the writer's `arrows`. */
enum line_kind {
    CREATE,
    DEPEND,
    RETIRE,
    FIRST_STAGE, /* and then the start and the end of each stage */
    LINE_KINDS = 16,
};
_Static_assert(FIRST_STAGE + 2 * COUNT_OF(stages) <= LINE_KINDS, "each kind has a value");

struct arrow {
    size_t consumer, producer;
};

struct writer {
    ARRAY(struct op) ops;                                  /* as they were read */
    ARRAY(uint64_t) waits;                                 /* the batches that they waited on */
    size_t timed, timed_by_digits[DECIMAL_MAX_DIGITS + 1]; /* by the digits of their gpu_ns */
    ARRAY(struct piece) texts;
    struct names *text_places;

    struct keyed *by_submit, *by_id; /* the values are places in `ops` */
    uint64_t origin_ns, cycle_ns;
    struct short_piece cycle_text;
    ARRAY(struct arrow) arrows;
    ARRAY(struct keyed) lines;
    struct duration_texts *durations;
};

static uint32_t place_of_text(struct writer *writer, const char *text)
{
    size_t place = names_add(&writer->text_places, text, writer->texts.count);
    if (place == writer->texts.count)
        MUST_PUSH(writer->texts, piece_of(text_printable(text)));
    return (uint32_t)place;
}

static void add_op(struct writer *writer, const struct submit_row *row)
{
    struct op op = {row->submit,
                    or_zero(row->frame),
                    or_zero(row->thread),
                    {row->record_start_ns, row->record_end_ns, row->submit_ns, row->free_ns,
                     row->start_ns, row->end_ns},
                    row->idle_ns,
                    .queue = place_of_text(writer, row->queue),
                    .idle_cause = place_of_text(writer, row->idle_cause),
                    .first_wait = writer->waits.count};
    uint64_t submit;
    for (const char *rest = row->waited_on; *rest && waited_on_next(&rest, &submit);)
        MUST_PUSH(writer->waits, submit);
    op.end_wait = writer->waits.count;
    MUST_PUSH(writer->ops, op);
    if (known(row->gpu_ns)) {
        writer->timed++;
        writer->timed_by_digits[count_digits(row->gpu_ns)]++;
    }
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
        else
            add_op(writer, &row);
    }
    return stream_close(stream);
}

static uint64_t recorded_ns(const struct op *op)
{
    return op->at_ns[RECORD_END];
}

/* A producer's is no later than its consumer's. */
static uint64_t order_ns(const struct op *op)
{
    const uint64_t *at_ns = op->at_ns;
    return known(at_ns[STARTED]) ? at_ns[STARTED] : known_max(at_ns[FREE], at_ns[SUBMITTED]);
}

/* The ops by that key, and then by submit. The caller frees the result. */
static struct keyed *ops_by(const struct writer *writer, uint64_t (*key_of)(const struct op *))
{
    struct keyed *sorted = must_calloc(writer->ops.count, sizeof *sorted);
    for (size_t i = 0; i < writer->ops.count; i++) {
        size_t place = writer->by_submit[i].value;
        sorted[i] = (struct keyed){key_of(&writer->ops.items[place]), place};
    }
    keyed_sort(sorted, writer->ops.count);
    return sorted;
}

/* The power of ten that gives the median batch 10 to 99 cycles. */
static uint64_t choose_cycle_ns(const struct writer *writer)
{
    if (writer->timed == 0)
        return UNTIMED_CYCLE_NS;
    uint64_t cycle_ns = 1;
    for (size_t digits = 1, seen = 0; seen <= writer->timed / 2; digits++) {
        seen += writer->timed_by_digits[digits];
        cycle_ns *= digits > TYPICAL_CYCLES_DIGITS ? 10 : 1;
    }
    return cycle_ns;
}

/* Sorts the ops, and finds when the log begins. */
static void arrange(struct writer *writer)
{
    struct op *ops = writer->ops.items;
    size_t count = writer->ops.count;
    writer->by_submit = must_calloc(count, sizeof *writer->by_submit);
    for (size_t i = 0; i < count; i++)
        writer->by_submit[i] = (struct keyed){ops[i].submit, i};
    keyed_sort(writer->by_submit, count);

    /* A command buffer that is submitted again was recorded only once. */
    struct keyed *by_recording = ops_by(writer, recorded_ns);
    writer->origin_ns = BLANK;
    for (size_t i = 0; i < count; i++) {
        uint64_t *at_ns = ops[by_recording[i].value].at_ns;
        if (i > 0 && by_recording[i].key == by_recording[i - 1].key)
            at_ns[RECORD_START] = BLANK;
        writer->origin_ns =
            known_min(writer->origin_ns, known_min(at_ns[RECORD_START], at_ns[SUBMITTED]));
    }
    free(by_recording);

    writer->by_id = ops_by(writer, order_ns);
    for (size_t id = 0; id < count; id++)
        ops[writer->by_id[id].value].id = id;
}

static struct op *op_with_id(const struct writer *writer, size_t id)
{
    return &writer->ops.items[writer->by_id[id].value];
}

/* From 1, as Konata takes an end at cycle 0 for none. */
static uint64_t cycle_of(const struct writer *writer, uint64_t ns)
{
    return 1 + known_less(ns, writer->origin_ns) / writer->cycle_ns;
}

static void add_line(struct writer *writer, uint64_t cycle, size_t kind, size_t number)
{
    MUST_PUSH(writer->lines, (struct keyed){cycle, number * LINE_KINDS + kind});
}

static int compare_keys(const void *a, const void *b)
{
    return compare_numbers(((const struct keyed *)a)->key, ((const struct keyed *)b)->key);
}

static void add_arrows(struct writer *writer, const struct op *op)
{
    for (size_t i = op->first_wait; i < op->end_wait; i++) {
        const struct keyed *found =
            bsearch(&(struct keyed){.key = writer->waits.items[i]}, writer->by_submit,
                    writer->ops.count, sizeof *found, compare_keys);
        struct op *producer = found ? &writer->ops.items[found->value] : NULL;
        if (!producer || producer->id >= op->id)
            continue;
        add_line(writer, op->created, DEPEND, writer->arrows.count);
        MUST_PUSH(writer->arrows, (struct arrow){op->id, producer->id});
        producer->retired = known_max(producer->retired, op->created);
    }
}

/* An execution gets at least one cycle, since arrows need it; any other stage that short is left
 * out. */
static void add_stages(struct writer *writer, struct op *op)
{
    uint64_t free_from[] = {op->created, op->created}; /* for each lane */
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        const struct stage *stage = &stages[i];
        uint64_t start_ns = op->at_ns[stage->from], end_ns = op->at_ns[stage->to];
        if (!known(start_ns) || !known(end_ns))
            continue;
        uint64_t start = greater(cycle_of(writer, start_ns), free_from[stage->lane]);
        uint64_t end = greater(cycle_of(writer, end_ns), start + (stage->from == STARTED));
        if (end == start)
            continue;
        add_line(writer, start, FIRST_STAGE + 2 * i, op->id);
        add_line(writer, end, FIRST_STAGE + 2 * i + 1, op->id);
        free_from[stage->lane] = end;
        op->retired = greater(op->retired, end);
    }
}

/* Within one cycle, lines stay in the order in which they are made here. */
static void make_lines(struct writer *writer)
{
    /* An id is a row, and ids must be made in order, so an op may be made before its time. */
    size_t count = writer->ops.count;
    uint64_t cycle = BLANK;
    for (size_t id = count; id-- > 0;) {
        struct op *op = op_with_id(writer, id);
        uint64_t first_ns =
            known_min(op->at_ns[RECORD_START], known_min(op->at_ns[SUBMITTED], order_ns(op)));
        op->created = cycle = known_min(cycle, cycle_of(writer, first_ns));
        op->retired = cycle_of(writer, order_ns(op));
    }
    MUST_RESERVE(writer->lines, count * (2 + 2 * COUNT_OF(stages)));
    for (size_t id = 0; id < count; id++)
        add_line(writer, op_with_id(writer, id)->created, CREATE, id);
    for (size_t id = 0; id < count; id++)
        add_arrows(writer, op_with_id(writer, id));
    for (size_t id = 0; id < count; id++)
        add_stages(writer, op_with_id(writer, id));
    for (size_t id = 0; id < count; id++)
        add_line(writer, op_with_id(writer, id)->retired, RETIRE, id);
    keyed_sort(writer->lines.items, writer->lines.count);
}

/* Some words, and the number that follows them. */
#define PUT_NUMBER(out, words, number) format_decimal(PUT_TEXT(out, words), number)

static char *put_duration(char *out, const struct writer *writer, uint64_t ns)
{
    return put_short_piece(out, duration_text(writer->durations, ns));
}

static char *put_introduction(char *out, const struct writer *writer, const struct op *op)
{
    out =
        PUT_NUMBER(PUT_NUMBER(PUT_NUMBER(out, "I\t", op->id), "\t", op->submit), "\t", op->thread);
    out = PUT_NUMBER(PUT_NUMBER(out, "\nL\t", op->id), "\t0\tbatch ", op->submit);
    out = PUT_TEXT(PUT_NUMBER(out, ", frame ", op->frame), ", ");
    out = PUT_NUMBER(put_piece(out, writer->texts.items[op->queue]), "\nL\t", op->id);
    out = put_short_piece(PUT_TEXT(out, "\t1\tOne cycle is "), &writer->cycle_text);
    struct piece cause = writer->texts.items[op->idle_cause];
    if (cause.bytes > 0) {
        out = put_duration(PUT_TEXT(out, ".\\nThe queue was idle for "), writer, op->idle_ns);
        out = put_piece(PUT_TEXT(out, " before it: "), cause);
    }
    return PUT_TEXT(out, ".\n");
}

/* `edge` counts the starts and the ends of the stages. */
static char *put_stage(char *out, const struct writer *writer, size_t id, size_t edge)
{
    const struct stage *stage = &stages[edge / 2];
    if (edge % 2 == 1)
        return put_short_piece(PUT_NUMBER(out, "E\t", id), &stage->lane_and_name);
    out = put_short_piece(PUT_NUMBER(out, "S\t", id), &stage->lane_and_name);
    out = PUT_TEXT(PUT_NUMBER(out, "L\t", id), "\t2\t");
    const uint64_t *at_ns = op_with_id(writer, id)->at_ns;
    return PUT_TEXT(put_duration(out, writer, known_less(at_ns[stage->to], at_ns[stage->from])),
                    "\n");
}

static void write_lines(const struct writer *writer, FILE *file)
{
    size_t longest = 0;
    for (size_t i = 0; i < writer->texts.count; i++)
        longest = GREATER(longest, writer->texts.items[i].bytes);

    struct row_text rows = {.file = file};
    uint64_t cycle = 0, retirements = 0;
    fputs("Kanata\t0004\nC=\t0\n", file);
    for (size_t i = 0; i < writer->lines.count; i++) {
        struct keyed line = writer->lines.items[i];
        size_t kind = line.value % LINE_KINDS, number = line.value / LINE_KINDS;
        char *out = row_text_begin(&rows, LINE_MAX_BYTES + 2 * longest);
        if (line.key > cycle)
            out = PUT_TEXT(PUT_NUMBER(out, "C\t", line.key - cycle), "\n");
        cycle = line.key;
        if (kind == CREATE) {
            out = put_introduction(out, writer, op_with_id(writer, number));
        } else if (kind == DEPEND) {
            struct arrow arrow = writer->arrows.items[number];
            out = PUT_TEXT(PUT_NUMBER(PUT_NUMBER(out, "W\t", arrow.consumer), "\t", arrow.producer),
                           "\t0\n");
        } else if (kind == RETIRE) {
            out =
                PUT_TEXT(PUT_NUMBER(PUT_NUMBER(out, "R\t", number), "\t", retirements++), "\t0\n");
        } else {
            out = put_stage(out, writer, number, kind - FIRST_STAGE);
        }
        row_text_end(&rows, out);
    }
    row_text_finish(&rows);
}

bool kanata_export(struct source *source, const struct export_request *request)
{
    struct writer writer = {.durations = must_calloc(1, sizeof *writer.durations)};
    bool succeeded = read_ops(&writer, source) &&
                     (writer.ops.count > 0 || source_explain_lack(source, "batches"));
    FILE *file = succeeded ? outputs_open(source->outputs, request->path) : NULL;
    if (file && writer.ops.items) {
        writer.cycle_ns = choose_cycle_ns(&writer);
        writer.cycle_text = *duration_text(writer.durations, writer.cycle_ns);
        arrange(&writer);
        make_lines(&writer);
        write_lines(&writer, file);
    }

    for (size_t i = 0; i < writer.texts.count; i++)
        free(writer.texts.items[i].text);
    ARRAY_FREE(writer.texts);
    names_free(&writer.text_places);
    ARRAY_FREE(writer.ops);
    ARRAY_FREE(writer.waits);
    ARRAY_FREE(writer.arrows);
    ARRAY_FREE(writer.lines);
    free(writer.by_submit);
    free(writer.by_id);
    free(writer.durations);
    return file != NULL;
}
