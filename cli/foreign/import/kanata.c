/* A Kanata log is a list of commands, each about one op or about the clock. They are applied in
 * order. A command that makes no sense is listed as a problem, with its line, and reading goes
 * on. */
#include "cli/foreign/import/kanata.h"

#include "cli/support/memory.h"
#include "core/base/hash.h"
#include "core/base/log.h"
#include "core/base/quantity.h"
#include "core/base/spelling.h"
#include "core/base/utf8.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>

#define MAX_FIELDS 4
#define MAX_TEXT_BYTES 16384 /* of a label that many lines add to */
#define PRINTED_PROBLEMS 20
#define BOM "\xef\xbb\xbf"
#define BLANKS " \t\r\n"

struct op_place {
    uint64_t id;
    size_t index;
    UT_hash_handle hh;
};

struct reader {
    struct kanata_log *log;
    const char *path;
    uint64_t line, cycle;
    bool failed;
    struct op_place *places;
    char *fields[MAX_FIELDS]; /* "" where the line has none */
};

static __attribute__((format(printf, 2, 3))) void complain(struct reader *reader,
                                                           const char *format, ...)
{
    struct kanata_log *log = reader->log;
    if (log->problem_count++ >= KANATA_MAX_PROBLEMS)
        return;
    va_list arguments;
    va_start(arguments, format);
    char *text = must_format_list(format, arguments);
    va_end(arguments);
    utf8_mask_controls(text, strlen(text));
    if (log->problems.count < PRINTED_PROBLEMS)
        log_line("%s:%" PRIu64 ": %s", reader->path, reader->line, text);
    MUST_PUSH(log->problems, (struct kanata_problem){reader->line, text});
}

static void refuse(struct reader *reader, const char *what, int limit)
{
    log_line("%s:%" PRIu64 ": more %s than the limit of %d", reader->path, reader->line, what,
             limit);
    reader->failed = true;
}

static bool read_number(struct reader *reader, size_t field, const char *what, uint64_t *value)
{
    if (quantity_parse_whole(reader->fields[field], value))
        return true;
    complain(reader, "%s is '%.40s', which is not a whole number", what, reader->fields[field]);
    return false;
}

static struct op_place *find_place(struct reader *reader, uint64_t id)
{
    struct op_place *place;
    HASH_FIND(hh, reader->places, &id, sizeof id, place);
    return place;
}

static struct kanata_op *read_op(struct reader *reader, size_t field)
{
    uint64_t id;
    if (!read_number(reader, field, "the id", &id))
        return NULL;
    const struct op_place *place = find_place(reader, id);
    if (!place)
        complain(reader, "unknown id %" PRIu64 ": no I line comes before", id);
    return place ? &reader->log->ops.items[place->index] : NULL;
}

static struct kanata_op *read_live_op(struct reader *reader)
{
    struct kanata_op *op = read_op(reader, 1);
    if (op && op->retired)
        complain(reader, "id %" PRIu64 " has already retired", op->id);
    return op && !op->retired ? op : NULL;
}

static void advance(struct reader *reader)
{
    uint64_t cycles;
    if (!read_number(reader, 1, "the number of cycles", &cycles))
        return;
    /* Beyond this, a page's numbers lose whole cycles. */
    if (cycles > (UINT64_C(1) << 53) - reader->cycle)
        complain(reader, "the clock would pass 2^53 cycles");
    else
        reader->cycle += cycles;
}

static void create(struct reader *reader)
{
    struct kanata_log *log = reader->log;
    uint64_t id;
    if (!read_number(reader, 1, "the id", &id))
        return;
    if (find_place(reader, id)) {
        complain(reader, "id %" PRIu64 " is in use already", id);
    } else if (log->ops.count == KANATA_MAX_OPS) {
        refuse(reader, "ops", KANATA_MAX_OPS);
    } else {
        struct op_place *place = must_calloc(1, sizeof *place);
        *place = (struct op_place){.id = id, .index = log->ops.count};
        HASH_ADD(hh, reader->places, id, sizeof id, place);
        must(place->hh.tbl);
        MUST_PUSH(log->ops, (struct kanata_op){.id = id,
                                               .line = reader->line,
                                               .start = reader->cycle,
                                               .label = must_strdup(""),
                                               .detail = must_strdup("")});
    }
}

static void label(struct reader *reader)
{
    struct kanata_op *op = read_op(reader, 1);
    uint64_t type;
    if (!op || !read_number(reader, 2, "the kind of label", &type))
        return;
    if (type > 2 || (type == 2 && op->stages.count == 0)) {
        complain(reader,
                 type > 2 ? "the kind of label is not 0, 1 or 2" : "there is no stage to label");
        return;
    }
    char *text = reader->fields[3], *out = text;
    for (const char *in = text; *in; in++) {
        bool breaks = in[0] == '\\' && in[1] == 'n';
        *out++ = (char)(breaks ? '\n' : *in);
        in += breaks;
    }
    *out = '\0';
    char **target = type == 0   ? &op->label
                    : type == 1 ? &op->detail
                                : &op->stages.items[op->stages.count - 1].detail;
    if (strlen(*target) < MAX_TEXT_BYTES)
        must_append(target, "", "%s", text);
}

/* The newest in the lane, with that name unless it is NULL, that no E line has ended. */
static struct kanata_stage *find_stage(struct kanata_op *op, const char *lane, const char *name)
{
    for (size_t i = op->stages.count; i-- > 0;) {
        struct kanata_stage *stage = &op->stages.items[i];
        if (stage->state != STAGE_ENDED && strcmp(stage->lane, lane) == 0 &&
            (!name || strcmp(stage->name, name) == 0))
            return stage;
    }
    return NULL;
}

/* An E line is optional: the next stage in a lane ends the one before. */
static void start_stage(struct reader *reader)
{
    struct kanata_op *op = read_live_op(reader);
    const char *lane = reader->fields[2], *name = reader->fields[3];
    if (!op)
        return;
    if (!*name) {
        complain(reader, "the stage has no name");
        return;
    }
    if (op->stages.count == KANATA_MAX_OP_STAGES) {
        refuse(reader, "stages in one op", KANATA_MAX_OP_STAGES);
        return;
    }
    struct kanata_stage *before = find_stage(op, lane, NULL);
    if (before && before->state == STAGE_OPEN) {
        before->state = STAGE_SUCCEEDED;
        before->end = reader->cycle;
    }
    MUST_PUSH(op->stages,
              (struct kanata_stage){must_strdup(lane), must_strdup(name), must_strdup(""),
                                    reader->cycle, reader->cycle, STAGE_OPEN});
}

static void end_stage(struct reader *reader)
{
    struct kanata_op *op = read_live_op(reader);
    const char *lane = reader->fields[2], *name = reader->fields[3];
    if (!op)
        return;
    struct kanata_stage *stage = find_stage(op, lane, name);
    if (!stage) {
        complain(reader, "unknown stage '%.40s': it is not open in lane %.20s of id %" PRIu64, name,
                 lane, op->id);
        return;
    }
    if (stage->state == STAGE_OPEN)
        stage->end = reader->cycle;
    else if (stage->end < reader->cycle)
        complain(reader,
                 "overlapping stages: '%.40s' runs past the start of the next in lane %.20s of id "
                 "%" PRIu64,
                 name, lane, op->id);
    stage->state = STAGE_ENDED;
}

static void close_op(struct kanata_op *op, uint64_t cycle)
{
    op->end = cycle;
    for (size_t i = 0; i < op->stages.count; i++) {
        struct kanata_stage *stage = &op->stages.items[i];
        bool is_open = stage->state == STAGE_OPEN;
        stage->end = is_open ? cycle : stage->end;
        stage->state = is_open && !op->retired ? STAGE_UNFINISHED : STAGE_ENDED;
    }
}

static void retire(struct reader *reader)
{
    struct kanata_op *op = read_live_op(reader);
    if (!op)
        return;
    op->retired = true;
    close_op(op, reader->cycle);
    op->flushed = strcmp(reader->fields[3], "1") == 0;
}

static void depend(struct reader *reader)
{
    struct kanata_op *consumer = read_op(reader, 1);
    const struct kanata_op *producer = consumer ? read_op(reader, 2) : NULL;
    if (producer)
        MUST_PUSH(consumer->producers, producer->id);
}

/* Fields are separated by tabs, or by spaces where an editor has put them. A label's text, which is
 * last, keeps its own. */
static void split(struct reader *reader, char *line)
{
    const char *separators = strchr(line, '\t') ? "\t" : " ";
    for (size_t i = 0; i < MAX_FIELDS; i++) {
        bool is_text = i == MAX_FIELDS - 1 && spelling_equal(reader->fields[0], "L");
        char *field = line + (is_text ? 0 : strspn(line, " "));
        size_t length = strcspn(field, is_text ? "\t" : separators);
        line = field + length + (field[length] != '\0');
        while (length > 0 && strchr(is_text ? "\r\n" : BLANKS, field[length - 1]))
            length--;
        field[length] = '\0';
        reader->fields[i] = field;
    }
}

static void read_command(struct reader *reader)
{
    static const struct {
        const char *name;
        void (*read)(struct reader *);
    } commands[] = {
        {"C", advance}, {"I", create}, {"L", label}, {"S", start_stage}, {"E", end_stage},
        {"R", retire},  {"W", depend}, {"C=", NULL}, {"Kanata", NULL},   {"", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (spelling_equal(reader->fields[0], commands[i].name)) {
            if (commands[i].read)
                commands[i].read(reader);
            return;
        }
    }
    complain(reader, "unknown command '%.40s'", reader->fields[0]);
}

static const char *without_bom(const char *line)
{
    return strncmp(line, BOM, strlen(BOM)) == 0 ? line + strlen(BOM) : line;
}

bool kanata_is_log(const char *path)
{
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    if (!file)
        return false;
    char start[256];
    start[fread(start, 1, sizeof start - 1, file)] = '\0';
    fclose(file);
    const char *text = without_bom(start);
    text = spelling_after(text + strspn(text, BLANKS), "Kanata");
    return text && strchr(BLANKS, *text);
}

static void read_lines(struct reader *reader, FILE *file)
{
    char *raw = must_calloc(KANATA_MAX_LINE_BYTES + 2, 1),
         *line = must_calloc(KANATA_MAX_LINE_BYTES + 2, 3);
    while (!reader->failed && fgets(raw, KANATA_MAX_LINE_BYTES + 2, file)) {
        reader->line++;
        if (strlen(raw) > KANATA_MAX_LINE_BYTES) {
            refuse(reader, "bytes in a line", KANATA_MAX_LINE_BYTES);
            break;
        }
        utf8_repair(line, without_bom(raw), strlen(without_bom(raw)));
        split(reader, line);
        read_command(reader);
    }
    free(raw);
    free(line);
}

static void close_unretired(struct reader *reader)
{
    for (size_t i = 0; i < reader->log->ops.count; i++) {
        struct kanata_op *op = &reader->log->ops.items[i];
        if (op->retired)
            continue;
        close_op(op, reader->cycle);
        reader->line = op->line;
        /* In a log that was refused, the R line may be in the part that was not read. */
        if (!reader->failed)
            complain(reader, "id %" PRIu64 " never retires", op->id);
    }
}

bool kanata_read(struct kanata_log *log, const char *path)
{
    *log = (struct kanata_log){0};
    struct stat status;
    FILE *file = fopen(path, "re");
    if (!file || fstat(fileno(file), &status) != 0 ||
        (uint64_t)status.st_size > KANATA_MAX_FILE_BYTES) {
        log_line("%s: %s", path, file ? "it is larger than the limit of 1 GiB" : strerror(errno));
        if (file)
            fclose(file);
        return false;
    }
    struct reader reader = {.log = log, .path = path};
    read_lines(&reader, file);
    if (ferror(file)) {
        log_line("%s: %s", path, strerror(errno));
        reader.failed = true;
    }
    fclose(file);

    close_unretired(&reader);
    if (log->problem_count > PRINTED_PROBLEMS)
        log_line("%s: and %" PRIu64 " more problems", path, log->problem_count - PRINTED_PROBLEMS);
    struct op_place *place = reader.places;
    HASH_CLEAR(hh, reader.places);
    while (place) {
        struct op_place *next = place->hh.next;
        free(place);
        place = next;
    }
    return !reader.failed;
}

void kanata_free(struct kanata_log *log)
{
    for (size_t i = 0; i < log->ops.count; i++) {
        struct kanata_op *op = &log->ops.items[i];
        for (size_t j = 0; j < op->stages.count; j++) {
            free(op->stages.items[j].lane);
            free(op->stages.items[j].name);
            free(op->stages.items[j].detail);
        }
        free(op->label);
        free(op->detail);
        ARRAY_FREE(op->stages);
        ARRAY_FREE(op->producers);
    }
    for (size_t i = 0; i < log->problems.count; i++)
        free(log->problems.items[i].text);
    ARRAY_FREE(log->ops);
    ARRAY_FREE(log->problems);
}
