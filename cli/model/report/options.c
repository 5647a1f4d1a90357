/* The section is read leniently, as a mistake should cost only its own line. The exception is
 * anything that may be a budget: a gate must not pass because its rule was mistyped or
 * misplaced. */
#include "cli/model/report/options.h"

#include "cli/model/view/frame_columns.h"
#include "cli/model/view/view.h"
#include "cli/support/memory.h"
#include "cli/support/parse.h"
#include "core/base/ini_file.h"
#include "core/base/log.h"
#include "core/base/spelling.h"
#include "core/settings/settings.h"

#include <string.h>

static char *set_sort(const struct option_use *use)
{
    char **sort = use->field;
    free(*sort);
    *sort = must_strdup(use->value);
    return NULL;
}

static char *add_budget(const struct option_use *use)
{
    return budget_add(use->field, use->value);
}

static char *set_at(const struct option_use *use)
{
    struct report_options *options = use->field;
    if (!clock_time_parse(use->value, &options->at.ns))
        return must_format("'%s' is not a time such as 10:00 or 90s", use->value);
    options->at.is_exact = strchr(use->value, '.') != NULL;
    return NULL;
}

#define AT(member) offsetof(struct report_options, member)

const struct command_option report_option_table[] = {
    {"by", "VIEW", "tree (the default), name, pipeline, frame or draw", option_set_word,
     AT(view.by), .words = view_by_names},
    SHEET_FORMAT_OPTION(AT(format)),
    FILTER_OPTION(
        AT(view),
        "Only names that match, in any case; in the tree, with their parents and children"),
    GROUP_OPTION(AT(view)),
    KEEP_NUMBERS_OPTION(AT(view)),
    RANGE_OPTIONS(AT(view)),
    MARK_OPTION(AT(view)),
    DEPTH_OPTION(AT(view), "Only N levels of the tree below each queue"),
    TOP_OPTION(AT(view), "Only the first N rows; in the tree, under each parent"),
    {"sort", "KEY", "cost (the default), name, order, or a FIGURE", set_sort, AT(view.sort),
     .word_at = view_sort_word_at},
    {"reverse", NULL, "Turn the order around", option_set_flag, .offset = AT(view.reverse)},
    {"budget", "RULE",
     "NAME:FIGURE<LIMIT. Exit with 1 if it is broken in any run, and 2 if it cannot be judged",
     add_budget, AT(budgets), .repeats = true},
    {"at", "TIME", "The hitches and frames around a time, such as 10:00", .set = set_at},
    {0},
};

#define KEY_COUNT (COUNT_OF(report_option_table) - 2)

struct defaults_reader {
    struct report_options *options;
    const bool *given; /* for each key, whether the command line has it */
    char path[PATH_MAX];
    bool in_report;
    bool lost_budget;
    unsigned sort_line;
};

/* For a line that sets nothing. A rule may have lost its key, and then it was split at its colon.
 */
static bool may_be_budget(const struct ini_line *line)
{
    struct spelling spelling = {.typed = line->name};
    spelling_offer(&spelling, "budget");
    bool is_pair = line->kind == INI_LINE_PAIR;
    char *text = must_format("%s:%s", line->name, is_pair ? line->value : "");
    budget_list parsed = {0};
    free(budget_add(&parsed, is_pair ? text : line->name));
    bool is_rule = parsed.count > 0;
    budgets_free(&parsed);
    free(text);

    /* A view may be named Budget. */
    struct spelling view_key = {.typed = views_key_of(line->name)};
    views_offer_keys(&view_key);
    bool is_of_view = view_key.typed != line->name && spelling_is_close(&view_key);
    return is_rule ||
           (!is_of_view && (spelling_after(line->name, "budget") || spelling_is_close(&spelling)));
}

bool report_option_is_given(const bool *given, const char *name)
{
    for (size_t i = 0; report_option_table[i].name; i++)
        if (strcmp(report_option_table[i].name, name) == 0)
            return given[i];
    return false;
}

static bool is_range_key(const char *name)
{
    return strcmp(name, "frames") == 0 || strcmp(name, "time") == 0 || strcmp(name, "last") == 0 ||
           strcmp(name, "mark") == 0;
}

/* Each way to choose a part of the run replaces the others. */
static bool is_replaced(const bool *given, const char *name)
{
    if (is_range_key(name))
        return report_option_is_given(given, "frames") || report_option_is_given(given, "time") ||
               report_option_is_given(given, "last") || report_option_is_given(given, "mark") ||
               report_option_is_given(given, "at");
    return report_option_is_given(given, name);
}

/* `option` is NULL for a key of the layout. */
static char *set_key(struct report_options *options, const struct command_option *option,
                     const struct ini_line *line)
{
    if (option)
        return option_apply(option, line->value, options);
    char problem[VIEW_PROBLEM_BYTES];
    return views_set(&options->layout, line->name, line->value, problem) ? NULL
                                                                         : must_strdup(problem);
}

static void read_default(struct defaults_reader *reader, const struct ini_line *line,
                         const struct command_option *option)
{
    char *problem = set_key(reader->options, option, line);
    /* After a word or a number, a comment needs no blank before it. */
    char *comment = strpbrk(line->value, ";#");
    if (problem && comment) {
        *comment = '\0';
        free(problem);
        problem = set_key(reader->options, option, line);
    }
    if (problem)
        log_line("%s:%u: %s", reader->path, line->number, problem);
    reader->lost_budget |= problem && option && may_be_budget(line);
    if (option && option->set == set_sort)
        reader->sort_line = line->number;
    if (!problem && option && is_range_key(option->name)) {
        free(reader->options->range_origin);
        reader->options->range_origin = must_format("%s:%u", reader->path, line->number);
    }
    free(problem);
}

static void read_line(void *context, const struct ini_line *line)
{
    struct defaults_reader *reader = context;
    bool is_section = line->kind == INI_LINE_SECTION || line->kind == INI_LINE_BAD_SECTION;
    if (is_section)
        reader->in_report = line->kind == INI_LINE_SECTION && spelling_equal(line->name, "report");
    if (!reader->in_report && may_be_budget(line)) {
        log_line("%s:%u: a budget must be written as budget = RULE, in the section [report]",
                 reader->path, line->number);
        reader->lost_budget = true;
    }
    if (is_section || !reader->in_report)
        return;
    if (line->kind == INI_LINE_BAD_PAIR) {
        log_line("%s:%u: expected KEY = VALUE, not '%.80s'", reader->path, line->number,
                 line->name);
        reader->lost_budget |= may_be_budget(line);
        return;
    }

    if (views_have_key(line->name)) {
        read_default(reader, line, NULL);
        return;
    }
    struct spelling spelling = {.typed = views_key_of(line->name)};
    views_offer_keys(&spelling);
    for (size_t key = 0; key < KEY_COUNT; key++) {
        if (spelling_equal(line->name, report_option_table[key].name)) {
            if (!is_replaced(reader->given, report_option_table[key].name))
                read_default(reader, line, &report_option_table[key]);
            return;
        }
        spelling_offer(&spelling, report_option_table[key].name);
    }
    log_line("%s:%u: unknown key '%.80s' in [report]; the nearest is '%s'", reader->path,
             line->number, line->name, spelling.nearest);
    reader->lost_budget |= may_be_budget(line);
}

char *report_sort_problem(enum view_by by, const char *sort)
{
    if (by == BY_DRAW)
        return commands_sort_problem(sort);
    return by == BY_FRAME ? frames_sort_problem(sort) : view_sort_problem(sort);
}

/* Frames and timers sort by different keys. Of a view and a key that disagree, the file's goes. */
static void reconcile_sort(const struct defaults_reader *reader)
{
    struct view_options *view = &reader->options->view;
    bool has_at = report_option_is_given(reader->given, "at");
    bool view_is_given = has_at || report_option_is_given(reader->given, "by");
    char *problem =
        report_sort_problem(has_at && view->by != BY_DRAW ? BY_FRAME : view->by, view->sort);
    char *for_timers = view_sort_problem(view->sort);
    char *for_frames = frames_sort_problem(view->sort);
    if (problem && !report_option_is_given(reader->given, "sort")) {
        if (!view_is_given || (for_timers && for_frames))
            log_line("%s:%u: %s", reader->path, reader->sort_line, problem);
        free(view->sort);
        view->sort = NULL;
    } else if (problem && !view_is_given && !for_timers) {
        view->by = BY_TREE;
    }
    free(for_frames);
    free(for_timers);
    free(problem);
}

bool report_options_read_defaults(struct report_options *options, const bool *given,
                                  bool is_said_later)
{
    struct defaults_reader reader = {.options = options, .given = given};
    if (!settings_find_file(reader.path))
        return true;
    const char *problem = ini_file_read(reader.path, read_line, &reader);
    if (problem && !is_said_later)
        log_line("cannot read the settings in %s: %s", reader.path, problem);
    reconcile_sort(&reader);
    return !problem && !reader.lost_budget;
}

void report_options_from_file(struct report_options *options, bool has_input)
{
    *options = (struct report_options){0};
    /* With no INPUT, the search for the output folder says if the file cannot be read. */
    report_options_read_defaults(options, (const bool[SYNTAX_MAX_OPTIONS]){false}, !has_input);
}

void report_options_free(struct report_options *options)
{
    view_options_free(&options->view);
    free(options->range_origin);
    budgets_free(&options->budgets);
}
