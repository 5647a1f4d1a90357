#include "cli/commands/mark/mark.h"

#include "cli/model/capture/mark_asking.h"
#include "cli/model/capture/runs.h"
#include "cli/model/view/options.h"
#include "cli/support/memory.h"
#include "cli/support/parse.h"
#include "cli/support/usage.h"
#include "core/base/log.h"
#include "core/base/utf8.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define POLL_US 20000

static char *set_name(const struct option_use *use)
{
    char *name = use->field;
    snprintf(name, MARK_NAME_BYTES, "%s", use->value);
    utf8_mask_controls(name, strlen(name));
    if (!*name || strcmp(name, use->value) != 0)
        return must_format("a name is 1 to %d bytes of UTF-8, with no control character",
                           MARK_NAME_BYTES - 1);
    if (!name[strspn(name, "0123456789")])
        return must_strdup("a name needs more than digits, which stand for a mark's number");
    return NULL;
}

static char *set_last(const struct option_use *use)
{
    if (clock_time_parse(use->value, use->field))
        return NULL;
    return must_format("'%s' is not a time such as 5s", use->value);
}

static const struct command_option mark_options[] = {
    {"name", "TEXT", "What to call it (default: its number)", set_name,
     .offset = offsetof(struct mark_request, name)},
    {"last", "TIME", "How far back it reaches (default: the setting mark_last); 0 for all there is",
     set_last, .offset = offsetof(struct mark_request, last_ns)},
    {0},
};

const struct syntax mark_syntax = {
    .name = "mark",
    .summary = "Keep a running program's last seconds in full detail",
    .forms = "[INPUT] [OPTIONS]",
    .description =
        "Has a running program keep its last seconds in full detail, also past the trace "
        "limit, for 'vklap report --mark'. INPUT is a capture, or a folder of them, "
        "whose latest run is taken. The default is the output folder.",
    .options = mark_options,
    .operands = COMPLETE_FOLDERS,
    .only_operand = "INPUT",
    .examples = "vklap mark\n"
                "vklap mark --name bridge --last 3s",
};

/* NULL after a printed fault. It is the capture that `vklap report` would read. */
static const struct capture *choose_capture(const struct input_runs *runs)
{
    if (runs->runs.count == 0)
        input_report_empty(runs);
    if (runs->runs.count == 0 || runs->newest_is_unreadable)
        return NULL;
    return runs->runs.items[runs->runs.count - 1].busiest;
}

static bool ask(const struct capture *capture, const struct mark_request *request)
{
    struct mark_asking asking;
    mark_asking_begin(&asking, capture, request);
    while (!mark_asking_poll(&asking))
        usleep(POLL_US);
    if (!asking.answer.mark) {
        log_line("%s: %s", capture->folder, asking.answer.text);
        return false;
    }
    log_line("marked %s", capture->folder);
    printf("%s; 'vklap report --mark %" PRIu64 "' shows it\n", asking.answer.text,
           asking.answer.mark);
    return true;
}

int mark_command(int argc, char **argv)
{
    struct mark_request request = {.last_ns = BLANK};
    struct command_line line;
    if (!command_line_parse(&line, &mark_syntax, argc, argv, &request))
        return line.status;
    struct input_runs runs;
    const struct capture *capture =
        input_find_runs(&runs, line.operands[0]) ? choose_capture(&runs) : NULL;
    bool succeeded = capture && ask(capture, &request);
    input_runs_free(&runs);
    return succeeded ? EXIT_SUCCESS : EXIT_BAD_USAGE;
}
