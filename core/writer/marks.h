/* Holds on to the rows of the latest frames, which hitches.h has gathered, and cuts marks from
 * them. The frames that it holds are all whole, and have no gap. It belongs to the collector's
 * thread, which lends the writer one mark at a time. */
#ifndef VKLAP_CORE_WRITER_MARKS_H
#define VKLAP_CORE_WRITER_MARKS_H

#include "core/format/mark_link.h"
#include "core/writer/hitches.h"

#include <stdatomic.h>

/* Why no earlier frame is held. */
enum mark_edge {
    EDGE_START,
    EDGE_MEMORY,
    EDGE_LOST_ROWS,
    EDGE_NONE, /* the mark reaches as far back as was asked */
};

struct mark {
    struct mark_request request;
    ARRAY(struct frame_rows *) frames; /* held; none if it is refused */
    size_t text_bytes;
    enum mark_edge edge;

    /* The writer fills in the answer, unless it is a refusal already, and then sets the flag. */
    struct mark_answer answer;
    atomic_bool is_answered;
};

enum mark_stage {
    MARK_NONE,
    MARK_ASKED, /* it waits for the GPU to finish its last frames */
    MARK_CUT,   /* it waits for the writer */
};

/* Set the first three, and leave the rest zero. */
struct marks {
    struct hitches *hitches;
    uint64_t limit_bytes, default_last_ns;

    struct frame_rows *oldest, *newest; /* linked by `later` */
    size_t memory_bytes;
    enum mark_edge edge;

    enum mark_stage stage;
    uint64_t end_frame, give_up_ns;
    struct mark mark;
};

/* After hitches_add_frame. */
void marks_add_frame(struct marks *marks, const struct frame *frame);

/* At MARK_NONE. The mark will end with the last frame below `end_frame`. */
void marks_ask(struct marks *marks, const struct mark_request *request, uint64_t end_frame,
               uint64_t now_ns);

/* Cuts the mark that was asked for, once its frames are in or it has waited long enough. */
void marks_cut_if_ready(struct marks *marks, uint64_t now_ns);

/* Lets go of the mark, once the writer has no more use for it. */
void marks_take_back(struct marks *marks);

/* Before hitches_close. Accepts a zeroed one. */
void marks_close(struct marks *marks);

#endif
