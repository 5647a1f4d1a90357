/* Asks a running program's layer for a mark, as core/format/mark_link.h describes. It never waits,
 * so the caller polls. */
#ifndef VKLAP_CLI_MODEL_CAPTURE_MARK_ASKING_H
#define VKLAP_CLI_MODEL_CAPTURE_MARK_ASKING_H

#include "cli/model/capture/capture.h"
#include "core/format/mark_link.h"

struct mark_asking {
    char *folder;
    uint64_t pid;
    struct mark_request request;
    enum {
        ASKING_OVER, /* or not begun */
        ASKING_TO_POST,
        ASKING_POSTED,
        ASKING_TAKEN,
    } stage;
    uint64_t since_ns;
    struct mark_answer answer; /* once it is over: the layer's, or else why there is none */
};

/* The capture need hold only its facts, and is not kept. The request's token is filled in. */
void mark_asking_begin(struct mark_asking *asking, const struct capture *capture,
                       const struct mark_request *request);

/* True once it is over, which takes 15 s at most. */
bool mark_asking_poll(struct mark_asking *asking);

/* Withdraws a request that has not been taken. Accepts a zeroed one. */
void mark_asking_end(struct mark_asking *asking);

#endif
