#include "cli/commands/top/top.h"

#include "cli/commands/top/browser.h"
#include "cli/commands/top/screen.h"
#include "cli/model/capture/mark_asking.h"
#include "cli/model/capture/runs.h"
#include "cli/support/memory.h"
#include "cli/support/parse.h"
#include "cli/support/progress.h"
#include "cli/support/usage.h"
#include "core/base/log.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define POLL_MS 250
#define SEARCH_INTERVAL_S 2

struct watch {
    const char *input;
    bool awaits_input; /* while it does not exist */
    struct input_runs runs;
    time_t searched;
    struct live_view *live;
    struct browser browser;
    struct mark_asking asking;
};

static const struct command_option top_options[] = {
    FILTER_OPTION(0, "Only names that match, with their parents and children"),
    DEPTH_OPTION(0, "Start with N levels open below each queue"),
    {0},
};

static const struct term keys[] = {
    {"up, down, j, k", "Move; also page up, page down, home and end"},
    {"space, enter", "Fold or open a timer; also left and right"},
    {"-, +", "Fold or open one level of the whole tree"},
    {"s, S", "Sort by the next or the previous column"},
    {"r", "Reverse the order"},
    {"c", "Hide or show CPU times"},
    {"p", "Pause or resume the view"},
    {"/", "Type a filter; enter keeps it, and escape clears it"},
    {"m", "Make a mark, as 'vklap mark' does"},
    {"q, escape", "Quit"},
    {0},
};

const struct syntax top_syntax = {
    .name = "top",
    .summary = "Watch a running program's timers",
    .forms = "[INPUT] [OPTIONS]",
    .description = "Shows a running program's frame rate, last hitch and timers over its last 128 "
                   "frames, from its capture. "
                   "INPUT is a capture, or a folder whose latest run is followed. The default is "
                   "the output folder. With no terminal, the view is printed once.",
    .options = top_options,
    .operands = COMPLETE_FOLDERS,
    .only_operand = "INPUT",
    .terms_heading = "Keys",
    .terms = keys,
    .examples = "vklap top\n"
                "vklap top --filter shadows --depth 2",
};

/* NULL while there is none. */
static const char *latest_folder(const struct watch *watch)
{
    size_t count = watch->runs.runs.count;
    return count > 0 ? watch->runs.runs.items[count - 1].busiest->folder : NULL;
}

static bool is_missing(const char *path)
{
    return access(path, F_OK) != 0 && errno == ENOENT;
}

/* A bare name that is not there may also be that of a capture in the output folder. */
static bool may_be_awaited(const char *input)
{
    if (!input || strchr(input, '/') || !is_missing(input))
        return input != NULL;
    struct input_runs output;
    input_find_runs(&output, NULL);
    char *listed = must_format("%s/%s", output.folder, input);
    bool is_listed = is_capture(listed);
    free(listed);
    input_runs_free(&output);
    return *input && !is_listed;
}

static bool search(struct watch *watch)
{
    input_runs_free(&watch->runs);
    watch->searched = time(NULL);
    if (watch->awaits_input && is_missing(watch->input)) {
        watch->runs = (struct input_runs){.folder = must_strdup(watch->input)};
        return true;
    }
    return input_find_runs(&watch->runs, watch->input) && !watch->runs.newest_is_unreadable;
}

static bool load(struct watch *watch)
{
    const char *folder = latest_folder(watch);
    if (!folder || !live_view_is_stale(watch->live, folder))
        return true;
    struct live_view *live = live_view_load(folder, watch->browser.options);
    if (!live)
        return false;
    if (watch->live && strcmp(watch->live->capture->folder, folder) != 0)
        browser_forget_timers(&watch->browser);
    live_view_free(watch->live);
    watch->live = live;
    return true;
}

static bool refresh(struct watch *watch)
{
    bool is_due = !watch->live || llabs(time(NULL) - watch->searched) >= SEARCH_INTERVAL_S;
    return (watch->runs.is_capture || !is_due || search(watch)) && load(watch);
}

/* False if the key ends the command. */
static bool press(struct watch *watch, int key)
{
    struct browser *browser = &watch->browser;
    browser->notice = NULL;
    if (watch->live && filter_press(&browser->filter, browser->options, key))
        return true;
    if (key == KEY_QUIT || key == KEY_ESCAPE || key == 'q' || key == 'Q')
        return false;
    if (watch->live && key == 'm' && watch->asking.stage == ASKING_OVER) {
        mark_asking_begin(&watch->asking, watch->live->capture,
                          &(struct mark_request){.last_ns = BLANK});
        browser->notice = watch->asking.answer.text;
    } else if (watch->live) {
        browser_press(browser, watch->live, key);
    }
    return true;
}

static bool watch_on_screen(struct watch *watch)
{
    for (;;) {
        if (watch->asking.stage != ASKING_OVER)
            watch->browser.notice =
                mark_asking_poll(&watch->asking) ? watch->asking.answer.text : "Marking...";
        browser_draw(&watch->browser, watch->live, watch->runs.folder);
        int key = screen_wait_for_key(POLL_MS);
        if (key != KEY_NONE && !press(watch, key)) {
            mark_asking_end(&watch->asking);
            screen_close();
            return true;
        }
        if (key != KEY_NONE || watch->browser.is_paused || refresh(watch))
            continue;

        /* The message went with the screen. A second try prints it where it stays. */
        screen_close();
        if (!search(watch) || !load(watch) || !screen_open())
            return false;
    }
}

static bool watch_input(struct watch *watch)
{
    watch->awaits_input = may_be_awaited(watch->input);
    if (!search(watch) || !load(watch))
        return false;
    progress_disable();
    if (screen_open())
        return watch_on_screen(watch);
    if (watch->live)
        browser_print(&watch->browser, watch->live);
    else if (watch->awaits_input && is_missing(watch->input))
        log_line("%s: %s", watch->input, strerror(ENOENT));
    else
        input_report_empty(&watch->runs);
    return watch->live != NULL;
}

int top_command(int argc, char **argv)
{
    struct view_options options = {0};
    struct command_line line;
    if (command_line_parse(&line, &top_syntax, argc, argv, &options)) {
        struct watch watch = {.input = line.operands[0], .browser.options = &options};
        watch.browser.open_levels = options.depth.is_set ? (size_t)options.depth.last + 1 : 0;
        options.depth.is_set = false;
        line.status = watch_input(&watch) ? EXIT_SUCCESS : EXIT_BAD_USAGE;
        browser_forget_timers(&watch.browser);
        mark_asking_end(&watch.asking);
        live_view_free(watch.live);
        input_runs_free(&watch.runs);
    }
    view_options_free(&options);
    return line.status;
}
