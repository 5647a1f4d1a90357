/* What `vklap mark` and the layer tell each other, through two small files in the capture's folder.
 *
 * The command puts its request there whole, under MARK_REQUEST_FILE. The layer reads and removes
 * it, makes the mark, and writes an answer that is named after the request's token. The command
 * reads and removes that. Both are untrusted text. Any thread may call these functions. */
#ifndef VKLAP_CORE_FORMAT_MARK_LINK_H
#define VKLAP_CORE_FORMAT_MARK_LINK_H

#include "core/format/schema.h"

#define MARK_REQUEST_FILE ".mark-request"
#define MARKS_FOLDER "marks"
#define MAX_MARKS 1000
#define MARK_NAME_BYTES 101
#define MARK_TEXT_BYTES 192
#define MARK_FILE_BYTES 256 /* of either file, and of an answer's name */

struct mark_request {
    uint64_t token;             /* 0 if nobody waits for an answer */
    uint64_t last_ns;           /* BLANK for the setting mark_last */
    char name[MARK_NAME_BYTES]; /* empty for its number */
};

struct mark_answer {
    uint64_t mark;              /* its number, or 0 if none was made */
    char text[MARK_TEXT_BYTES]; /* what it holds, or why there is none */
};

void mark_request_format(const struct mark_request *request, char text[MARK_FILE_BYTES]);
void mark_answer_format(const struct mark_answer *answer, char text[MARK_FILE_BYTES]);

/* These change the text. False if it is no such file's. */
bool mark_request_parse(char *text, struct mark_request *request);
bool mark_answer_parse(char *text, struct mark_answer *answer);

void mark_answer_file(uint64_t token, char name[MARK_FILE_BYTES]);

#endif
