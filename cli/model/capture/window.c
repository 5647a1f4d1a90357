#include "cli/model/capture/window.h"

#include "cli/support/memory.h"
#include "core/base/spelling.h"

#include <string.h>

/* As written, or NULL if it is 0 or missing. */
static const char *wait_setting(const struct capture *capture, const char *key)
{
    const char *value = capture_keyed_text(capture, key);
    return *value && strcmp(value, "0") != 0 ? value : NULL;
}

char *window_explain_missed(const struct capture *capture)
{
    if (!spelling_equal(capture_text(capture, FACT_WINDOW), "waiting") ||
        !capture->coverage.is_complete)
        return NULL;
    const char *skipped = wait_setting(capture, "setting_skip_frames");
    if (skipped && spelling_equal(capture_text(capture, FACT_FRAME_SOURCE), "none"))
        return must_format("skip_frames is %s, and no frame ended; --frame submit makes "
                           "each submit a frame, and --delay skips by time",
                           skipped);

    char *waits = NULL;
    if (skipped)
        must_append(&waits, "", "skip_frames = %s", skipped);
    const char *delay = wait_setting(capture, "setting_delay");
    if (delay)
        must_append(&waits, " and ", "delay = %s", delay);
    char *text = must_format("the program ended before %s had passed", waits ? waits : "the wait");
    free(waits);
    return text;
}
