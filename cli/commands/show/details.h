/* All that a capture says of one pipeline or pass: the one result, from which its table and its
 * JSON are both made. */
#ifndef VKLAP_CLI_COMMANDS_SHOW_DETAILS_H
#define VKLAP_CLI_COMMANDS_SHOW_DETAILS_H

#include "cli/commands/show/subject.h"
#include "cli/support/memory.h"

struct launch_size {
    uint64_t size[3]; /* an axis that it does not have is BLANK, as are all if it is unknown */
    uint64_t calls;
};

/* Start from zeros. The rows' texts are in `texts`, and the rest borrows from the capture. */
struct details {
    struct subject subject;
    const struct capture *capture;
    ARRAY(struct shader_file_row) shaders; /* each `file` is a whole path */
    bool has_counts;                       /* those come from a counted capture */
    struct pipeline_state_row state;       /* with NULL texts if it has none */
    ARRAY(struct launch_size) launches;    /* the commonest first */
    shader_rows all_occupancy;
    size_t first_occupancy, end_occupancy;    /* the subject's, among those */
    ARRAY(struct attachment_row) attachments; /* of all its places together */
    text_list caveats;
    text_list texts;
};

/* Fills in the rest for its subject. False after a printed fault; free it either way. */
bool details_read(struct details *details, const struct capture *capture);
void details_free(struct details *details);

/* Both go to stdout. */
void details_print(const struct details *details);
void details_write_json(const struct details *details);

#endif
