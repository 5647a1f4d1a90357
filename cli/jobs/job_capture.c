#include "cli/jobs/job_capture.h"

#include "cli/model/capture/runs.h"

const struct capture *job_capture_load(const char *output)
{
    struct input_runs runs = {0};
    const struct capture *capture = NULL;
    if (input_find_runs(&runs, output) && runs.runs.count > 0)
        capture = capture_load(runs.runs.items[0].busiest->folder, NULL);
    input_runs_free(&runs);
    return capture;
}

const char *job_capture_reason(note_set notes, enum note_cost cost)
{
    for (enum note note = 0; note < NOTE_COUNT; note++)
        if (notes & notes_costing(cost) & note_bit(note))
            return note_explanation(note);
    return "the capture gives no reason";
}
