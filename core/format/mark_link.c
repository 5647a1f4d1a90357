#include "core/format/mark_link.h"

#include "core/base/quantity.h"
#include "core/base/utf8.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Each file has one value on each line, and ends with its text. */
void mark_request_format(const struct mark_request *request, char text[MARK_FILE_BYTES])
{
    char last_ns[QUANTITY_TEXT_BYTES] = "";
    if (request->last_ns != BLANK)
        quantity_format(request->last_ns, 1, last_ns);
    snprintf(text, MARK_FILE_BYTES, "%" PRIu64 "\n%s\n%s\n", request->token, last_ns,
             request->name);
}

void mark_answer_format(const struct mark_answer *answer, char text[MARK_FILE_BYTES])
{
    snprintf(text, MARK_FILE_BYTES, "%" PRIu64 "\n%s\n", answer->mark, answer->text);
}

/* Accepts NULL for no line. */
static bool take_text(const char *line, char *text, size_t bytes)
{
    if (!line)
        return false;
    snprintf(text, bytes, "%s", line);
    utf8_mask_controls(text, strlen(text));
    return true;
}

bool mark_request_parse(char *text, struct mark_request *request)
{
    *request = (struct mark_request){.last_ns = BLANK};
    const char *token = strsep(&text, "\n"), *last_ns = strsep(&text, "\n");
    return last_ns && quantity_parse_whole(token, &request->token) &&
           (!*last_ns || quantity_parse_whole(last_ns, &request->last_ns)) &&
           take_text(strsep(&text, "\n"), request->name, sizeof request->name);
}

bool mark_answer_parse(char *text, struct mark_answer *answer)
{
    return quantity_parse_whole(strsep(&text, "\n"), &answer->mark) &&
           take_text(strsep(&text, "\n"), answer->text, sizeof answer->text);
}

void mark_answer_file(uint64_t token, char name[MARK_FILE_BYTES])
{
    snprintf(name, MARK_FILE_BYTES, ".mark-answer-%" PRIu64, token);
}
