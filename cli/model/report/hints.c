/* What to set for the next run or the next report, where this one reads badly. */
#include "cli/model/capture/pipeline_work.h"
#include "cli/model/capture/renames.h"
#include "cli/model/report/result.h"
#include "cli/support/memory.h"
#include "cli/support/terminal.h"
#include "cli/support/units.h"
#include "core/base/spelling.h"

#include <string.h>

#define DIGITS "0123456789"

/* Fewer numbered names than this are easier to read than a pattern. */
#define MANY_NAMESAKES 8

#define MAX_HINT_TITLE_BYTES 40

static const struct engine {
    enum text_fact fact;
    const char *name_part, *advice;
} engines[] = {
    {FACT_APPLICATION, "ggml", "llama.cpp labels its operations with GGML_VK_DEBUG_MARKERS=1."},
    {FACT_ENGINE, "godot", "Godot labels its passes when it is started with --verbose."},
    {FACT_ENGINE, "wgpu", "wgpu passes labels on if the program sets InstanceFlags::DEBUG."},
    {FACT_ENGINE, "dawn",
     "Dawn passes labels on with the toggle use_user_defined_labels_in_backend."},
    {FACT_ENGINE, "zink",
     "Zink labels its passes and OpenGL's groups with MESA_GPU_TRACES=markers."},
    {FACT_ENGINE, "angle", "ANGLE passes OpenGL's groups on with ANGLE_ENABLE_DEBUG_MARKERS=1."},
    {FACT_ENGINE, "dxvk", "DXVK labels its passes and the game's events with DXVK_DEBUG=markers."},
    {FACT_ENGINE, "vkd3d",
     "vkd3d-proton passes the game's events on with VKD3D_CONFIG=debug_utils."},
};

/* Wine's own vkd3d has the same engine name as vkd3d-proton, but not its switch. It asks for Vulkan
 * 1.1 at most, where vkd3d-proton needs 1.3. */
static bool is_wines_vkd3d(const struct capture *capture)
{
    const char *version = capture_text(capture, FACT_API_VERSION);
    return strcasestr(capture_text(capture, FACT_ENGINE), "vkd3d") && version[0] &&
           strverscmp(version, "1.3") < 0;
}

/* Whether some pipeline that ran is shown by nothing but its stages and hash. */
static bool has_nameless_pipeline(const struct capture *capture)
{
    for (size_t i = 0; i < capture->timers.count; i++) {
        const struct pipeline *pipeline =
            capture_pipeline(capture, capture->timers.items[i].pipeline_id);
        if (pipeline && !pipeline->title && find_hash_digits(pipeline->name, pipeline->hash))
            return true;
    }
    return false;
}

static char *hint_at_labels(const struct view *view)
{
    const struct capture *capture = view->capture;
    for (size_t i = 0; i < capture->timers.count; i++)
        if (timer_is(&capture->timers.items[i], TIMER_LABEL))
            return NULL;
    if (spelling_equal(capture_keyed_text(capture, "setting_detail"), "submit"))
        return must_strdup("At detail = submit only batches are timed; the default, pipeline, "
                           "shows what is in them.");
    for (size_t i = 0; i < COUNT_OF(engines) && !is_wines_vkd3d(capture); i++)
        if (strcasestr(capture_text(capture, engines[i].fact), engines[i].name_part))
            return must_format("There are no labels. %s", engines[i].advice);
    return must_format(
        "There are no labels. vkCmdBeginDebugUtilsLabelEXT would name the work%s.",
        has_nameless_pipeline(capture) ? ", and vkSetDebugUtilsObjectNameEXT the pipelines" : "");
}

/* The regular expression for this name with any numbers in it. */
static char *numbered_pattern(const char *name)
{
    char *pattern = must(malloc(3 * strlen(name) + 3));
    char *out = stpcpy(pattern, "^");
    while (*name) {
        size_t digits = strspn(name, DIGITS);
        if (digits > 0) {
            out = stpcpy(out, "\\d+");
            name += digits;
            continue;
        }
        if (strchr("\\^$.[|()*+?{", *name))
            *out++ = '\\';
        *out++ = *name++;
    }
    stpcpy(out, "$");
    return pattern;
}

struct numbered {
    char *pattern;
    const struct timer *timer;
};

static int compare_numbered(const void *a, const void *b)
{
    const struct numbered *left = a;
    const struct numbered *right = b;
    int order = strcmp(left->pattern, right->pattern);
    return order ? order : strverscmp(left->timer->name, right->timer->name);
}

/* The largest set of labels whose names differ only in their numbers. */
struct namesakes {
    const struct timer *first;
    size_t names;
};

static struct namesakes find_namesakes(const struct view *view, bool only_apart)
{
    ARRAY(struct numbered) labels = {0};
    for (size_t i = 0; i < view->capture->timers.count; i++) {
        const struct timer *timer = &view->capture->timers.items[i];
        bool is_apart = strcmp(view_tree_row(view, i)->timer.name, timer->name) == 0;
        if (timer_is(timer, TIMER_LABEL) && strpbrk(timer->name, DIGITS) &&
            (is_apart || !only_apart))
            MUST_PUSH(labels, (struct numbered){numbered_pattern(timer->name), timer});
    }
    if (labels.count > 0)
        qsort(labels.items, labels.count, sizeof *labels.items, compare_numbered);

    struct namesakes largest = {0};
    struct namesakes set = {0};
    for (size_t i = 0; i < labels.count; i++) {
        const struct numbered *label = &labels.items[i];
        if (i == 0 || strcmp(label[-1].pattern, label->pattern) != 0)
            set = (struct namesakes){label->timer, 1};
        else
            set.names += strcmp(label[-1].timer->name, label->timer->name) != 0;
        largest = set.names >= largest.names ? set : largest;
    }
    for (size_t i = 0; i < labels.count; i++)
        free(labels.items[i].pattern);
    ARRAY_FREE(labels);
    return largest;
}

static char *hint_at_groups(const struct namesakes *namesakes)
{
    if (namesakes->names < MANY_NAMESAKES)
        return NULL;
    char *pattern = numbered_pattern(namesakes->first->name);
    char *word = text_shell_word(pattern);
    char *hint = must_format("%zu labels differ only in their numbers; --group %s gathers them.",
                             namesakes->names, word);
    free(word);
    free(pattern);
    return hint;
}

/* llama.cpp, for one, has begun a label for each graph and ended none. */
static char *hint_at_unended_labels(const struct view *view)
{
    for (size_t i = 0; i < view->tree.count; i++) {
        const struct timer *timer = &view->tree.items[i].timer;
        const struct timer *parent =
            timer->parent == NO_PARENT ? NULL : &view->tree.items[timer->parent].timer;
        if (parent && timer_is(timer, TIMER_LABEL) && timer_is(parent, TIMER_LABEL) &&
            parent->count == 1 && parent->gpu.count == 0 && known(parent->gpu.total_ns) &&
            strcmp(timer->name, parent->name) == 0)
            return must_format(
                "'%s' begins again and again but never ends, so its first calls are nested.%s",
                timer->name,
                view->options->by == BY_TREE ? " --by name gathers the work that is nested in it."
                                             : "");
    }
    return NULL;
}

/* A frame ends with its label, so of two that run equally often the later is the better. */
static bool ends_frames_better(const struct timer *timer, const struct timer *other)
{
    if (timer->depth != other->depth)
        return timer->depth < other->depth;
    return timer->count == other->count ||
           or_zero(timer->gpu.total_ns) > or_zero(other->gpu.total_ns);
}

static const struct timer *find_recurring_label(const struct capture *capture)
{
    const struct timer *best = NULL;
    for (size_t i = 0; i < capture->timers.count; i++) {
        const struct timer *timer = &capture->timers.items[i];
        if (!timer_is(timer, TIMER_LABEL) || or_zero(timer->count) < 2 ||
            (timer->notes & note_bit(NOTE_FOLDED)) || strcmp(timer->name, "(unnamed)") == 0)
            continue;
        if (!best || ends_frames_better(timer, best))
            best = timer;
    }
    return best;
}

static char *suggest_frame_label(const char *name, size_t length, const char *ending)
{
    char *value = must_format("label:%.*s%s", (int)length, name, ending);
    char *word = text_shell_word(value);
    char *hint =
        must_format("'%.*s%s' recurs: with VKLAP_FRAME=%s, a frame ends each time that it does.",
                    (int)length, name, ending, word);
    free(word);
    free(value);
    return hint;
}

static char *hint_at_frames(const struct view *view, const struct namesakes *namesakes)
{
    if (view->scope.frame_count > 0)
        return NULL;
    const struct timer *label = find_recurring_label(view->capture);
    size_t stem = namesakes->names > 1 ? strcspn(namesakes->first->name, DIGITS) : 0;
    char *advice = NULL;
    if (stem > 0 && (!label || namesakes->first->depth < label->depth ||
                     (namesakes->first->depth == label->depth && namesakes->names > label->count)))
        advice = suggest_frame_label(namesakes->first->name, stem, "*");
    else if (label)
        advice = suggest_frame_label(label->name, strlen(label->name), "");
    else if (or_zero(view->scope.submit_count) > 1)
        advice = must_strdup("With VKLAP_FRAME=submit, each submit is a frame.");
    if (!advice)
        return NULL;

    const char *wanted =
        spelling_after(capture_keyed_text(view->capture, "setting_frame"), "label:");
    char *hint =
        wanted ? must_format("There are no frames, as no label '%s' ended. %s", wanted, advice)
               : must_format("There are no frames, so costs are per call. %s", advice);
    free(advice);
    return hint;
}

static char *hint_at_occupancy(const struct view *view, const shader_rows *shaders)
{
    size_t unasked = shader_rows_noting(shaders, SHADER_NOTE_NOT_ASKED);
    if (view->capture->timers.count == 0 && shaders->count > 0 && unasked == 0)
        return must_strdup("'vklap occupancy' shows the shaders that were compiled.");
    if (unasked == 0 ||
        spelling_equal(capture_keyed_text(view->capture, "setting_occupancy"), "off"))
        return NULL;
    return must_format("%zu shader%s no compiler statistics and so no occupancy, as asking the "
                       "driver misses its shader cache. "
                       "VKLAP_OCCUPANCY=on asks for all.",
                       unasked, unasked == 1 ? " has" : "s have");
}

/* Over all of its places: per frame or, with no frames, in all. NULL if none has any time. */
static const struct pipeline *find_costliest_pipeline(const struct view *view)
{
    const struct capture *capture = view->capture;
    uint64_t *costs_ns = must_calloc(capture->pipelines.count, sizeof *costs_ns), most_ns = 0;
    const struct pipeline *costliest = NULL;
    for (size_t i = 0; i < view->tree.count; i++) {
        const struct view_row *row = &view->tree.items[i];
        if (!row->pipeline || !timer_is(&row->timer, TIMER_PIPELINE))
            continue;
        uint64_t *cost_ns = &costs_ns[pipeline_index(capture, row->pipeline->id)];
        *cost_ns = known_sum(*cost_ns, !known(view->frame_ns) ? row->timer.gpu.total_ns
                                       : row->per_frame       ? row->cost_ns
                                                              : 0);
        if (*cost_ns > most_ns) {
            most_ns = *cost_ns;
            costliest = row->pipeline;
        }
    }
    free(costs_ns);
    return costliest;
}

/* Its debug name if that is its alone and needs no quotes, or else the start of its hash. */
static char *word_for_pipeline(const struct capture *capture, const struct pipeline *pipeline)
{
    char *word = text_shell_word(pipeline->name);
    bool is_plain = strcmp(word, pipeline->name) == 0 && *word != '-';
    for (size_t i = 0; i < capture->pipelines.count; i++)
        is_plain &= &capture->pipelines.items[i] == pipeline ||
                    strcasecmp(capture->pipelines.items[i].name, pipeline->name) != 0;
    if (is_plain || !*pipeline->hash)
        return word;
    free(word);
    return must_format("%.8s", pipeline->hash + 1);
}

static char *hint_at_annotate(const struct view *view)
{
    const struct capture *capture = view->capture;
    const struct pipeline *costliest = find_costliest_pipeline(view);
    if (!costliest && !capture_is_counted(capture))
        return NULL;
    char *hint = !costliest ? must_strdup("To rank the shaders:")
                 : strlen(pipeline_title(costliest)) > MAX_HINT_TITLE_BYTES
                     ? must_strdup("To see the costliest pipeline's hot lines:")
                     : must_format("To see the hot lines of '%s':", pipeline_title(costliest));
    must_append(&hint, " ",
                capture->counted ? "vklap annotate" : "vklap run --annotate -- PROGRAM");
    if (!capture->counted)
        return hint;
    char *name = costliest ? word_for_pipeline(capture, costliest) : NULL;
    char *input = view->options->typed_input ? text_shell_word(view->options->typed_input) : NULL;
    if (name)
        must_append(&hint, " ", "--name %s", name);
    if (input)
        must_append(&hint, " ", "%s", input);
    free(input);
    free(name);
    return hint;
}

text_list hints_find(const struct view *view, const shader_rows *shaders)
{
    text_list found = {0};
    if (capture_is_imported(view->capture))
        return found;
    bool has_work = view->capture->timers.count > 0;
    struct namesakes namesakes = find_namesakes(view, false), apart = find_namesakes(view, true);
    char *hints[] = {has_work ? hint_at_labels(view) : NULL,
                     hint_at_unended_labels(view),
                     has_work ? hint_at_frames(view, &namesakes) : NULL,
                     view->options->by == BY_PIPELINE ? NULL : hint_at_groups(&apart),
                     hint_at_occupancy(view, shaders),
                     hint_at_annotate(view)};
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if (hints[i])
            MUST_PUSH(found, hints[i]);
    return found;
}
