/* Every release opens the captures of the earlier ones, and this is the one place that knows how
 * those differ. Readers go by name, so a new file or column needs nothing here. A new fact needs a
 * line if its absence means something other than "unknown". A changed meaning raises
 * CAPTURE_FORMAT_VERSION, and is converted here. */
#include "cli/model/capture/building.h"
#include "cli/support/memory.h"

static void imply_text(struct capture *capture, enum text_fact fact, const char *value)
{
    if (!*capture_text(capture, fact))
        MUST_PUSH(capture->implied_facts, fact_of_text(text_fact_keys[fact], value));
}

static void imply_number(struct capture *capture, enum number_fact fact, uint64_t number)
{
    if (!known(capture_number(capture, fact)))
        MUST_PUSH(capture->implied_facts, fact_of_number(number_fact_keys[fact], number));
}

void capture_migrate(struct capture *capture)
{
    /* The first release shed nothing, so submits.csv stopped with the trace. Nor did it say how far
     * timers.csv reached. */
    imply_text(capture, FACT_SUBMITS_STATE, capture_text(capture, FACT_TRACE_STATE));
    imply_number(capture, FACT_TIMERS_SHED_FRAMES, 0);
    imply_number(capture, FACT_TIMERS_SUBMITS, capture_number(capture, FACT_SUBMITS));
    imply_number(capture, FACT_TIMERS_FRAMES, capture_number(capture, FACT_FRAMES));
}
