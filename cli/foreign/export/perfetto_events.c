#include "cli/foreign/export/perfetto_events.h"

#include "cli/support/records.h"

#include <inttypes.h>

/* All of an event but its ids and names: its arguments, and a few other keys with a number. */
#define OTHER_MAX_BYTES ((EVENT_MAX_ARGUMENTS + 8) * (SHORT_PIECE_BYTES + DECIMAL_MAX_DIGITS))

const char *event_category(const char *kind)
{
    const char *end = kind;
    while ((*end >= 'a' && *end <= 'z') || *end == '_')
        end++;
    return end > kind && !*end ? kind : "other";
}

struct event_style event_style_of(const char *name, const char *category,
                                  const struct short_piece *arguments)
{
    /* Of a frame's name, only the closing quote is always the same. */
    char *names = name ? json_string(name) : must_strdup("\"");
    if (category)
        must_append(&names, ",", "\"cat\":\"%s\"", event_category(category));
    return (struct event_style){piece_of(names), !name, arguments};
}

struct piece event_ids(uint64_t pid, uint64_t tid)
{
    return piece_of(must_format("\"pid\":%" PRIu64 ",\"tid\":%" PRIu64, pid, tid));
}

/* Exactly a thousandth of the number. */
static inline char *put_thousandths(char *out, uint64_t number)
{
    unsigned rest = (unsigned)(number % 1000);
    out = format_decimal(out, number / 1000);
    out[0] = '.';
    out[1] = (char)('0' + rest / 100);
    out[2] = (char)('0' + rest / 10 % 10);
    out[3] = (char)('0' + rest % 10);
    return out + 4;
}

static char *put_arguments(char *out, const struct perfetto_event *event)
{
    char *brace = out = PUT_TEXT(out, ",\"args\":");
    const struct short_piece *keys = event->style->arguments;
    const uint64_t *number = event->numbers;
    for (uint32_t left = event->has_arguments; left; left &= left - 1)
        out = format_decimal(put_short_piece(out, &keys[__builtin_ctz(left)]), *number++);
    *brace = '{'; /* in place of the first key's comma */
    return PUT_TEXT(out + (out == brace), "}");
}

void event_write(const struct perfetto_event *event, struct row_text *rows)
{
    const struct event_style *style = event->style;
    char phase = event->phase;
    char *out = row_text_begin(rows, event->ids->bytes + style->names.bytes + OTHER_MAX_BYTES);
    out = PUT_TEXT(out, ",\n{\"ph\":\"");
    *out++ = phase;
    out = PUT_TEXT(put_piece(PUT_TEXT(out, "\","), *event->ids), ",\"name\":");
    if (style->is_frame)
        out = format_decimal(PUT_TEXT(out, "\"frame "), event->count > 0 ? event->numbers[0] : 0);
    out = put_piece(out, style->names);
    out = put_thousandths(PUT_TEXT(out, ",\"ts\":"), event->head.first); /* microseconds */
    if (phase == 'f')
        out = PUT_TEXT(out, ",\"bp\":\"e\"");

    if (phase == 'X') {
        out = put_thousandths(PUT_TEXT(out, ",\"dur\":"), ~event->head.second);
    } else if (phase == 'C') {
        out = put_thousandths(PUT_TEXT(out, ",\"args\":{\"ms\":"), event->numbers[0]);
        *out++ = '}';
    } else {
        out = format_decimal(PUT_TEXT(out, ",\"id\":"), event->numbers[event->count - 1]);
    }
    if (phase == 'X' || phase == 'b')
        out = put_arguments(out, event);
    row_text_end(rows, PUT_TEXT(out, "}"));
}
