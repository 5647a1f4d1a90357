/* The result of `show`, for people. */
#include "cli/commands/show/details.h"

#include "cli/model/capture/count_note_words.h"
#include "cli/model/capture/shader_counts.h"
#include "cli/model/capture/shader_words.h"
#include "cli/support/records.h"
#include "cli/support/sheet.h"
#include "cli/support/short_formats.h"
#include "core/format/code_notes.h"

#include <inttypes.h>
#include <string.h>

#define HEADING_WIDTH 13
#define MAX_LAUNCHES 6
#define MAX_PLACES 20

/* Prints nothing for no text. */
static void print_fact(struct sheet *sheet, const char *heading, const char *label,
                       const char *text)
{
    if (text && *text)
        sheet_line(sheet, STYLE_BOLD, heading, "%s%s", label, text);
}

static const char *explain(const char *note)
{
#define X(id, name, text)                                                                          \
    if (strcmp(note, name) == 0)                                                                   \
        return text;
    CODE_NOTES(X)
#undef X
    return note;
}

static void print_counting(struct sheet *sheet, const struct shader_file_row *row)
{
    if (!known(row->counted_in))
        print_fact(sheet, "", "not counted: ", count_note_explanation(row->count_note));
    else
        print_fact(sheet, "", "counted",
                   row->late_depth == 1
                       ? ", hidden fragments too, as that turned off the early depth test"
                       : ", as 'vklap annotate' shows");
}

static void print_shader(struct sheet *sheet, const struct shader_file_row *row, bool has_counts)
{
    bool is_stage = strcmp(row->kind, "spirv") == 0;
    if (is_stage) {
        char *text = must_strdup(row->stage);
        if (*row->entry_point)
            must_append(&text, ", ", "entry point %s", row->entry_point);
        if (*row->module_name)
            must_append(&text, ", ", "module %s", row->module_name);
        if (*row->source_file)
            must_append(&text, ", ", "from %s", row->source_file);
        print_fact(sheet, "Stage", "", text);
        print_fact(sheet, "", "specialisation ", row->specialization);
        if (has_counts)
            print_counting(sheet, row);
        free(text);
    }
    const char *heading = is_stage ? "" : "Disassembly";
    if (*row->file)
        print_fact(sheet, heading, "", row->file);
    else
        print_fact(sheet, heading,
                   is_stage ? "SPIR-V not saved: " : "not saved: ", explain(row->note));
}

static const char *launch_unit(const struct launch_size *launch, const struct pipeline *pipeline)
{
    if (!known(launch->size[2]))
        return "vertices x instances";
    return strcmp(pipeline->kind, "ray_tracing") == 0 ? "rays" : "workgroups";
}

static void print_launches(struct sheet *sheet, const struct details *details)
{
    for (size_t i = 0; i < details->launches.count && i < MAX_LAUNCHES; i++) {
        const struct launch_size *launch = &details->launches.items[i];
        char *size = NULL;
        for (size_t axis = 0; axis < COUNT_OF(launch->size) && known(launch->size[axis]); axis++)
            must_append(&size, "x", "%" PRIu64, launch->size[axis]);
        sheet_line(sheet, STYLE_BOLD, i ? "" : "Launches", "%s of %s %s",
                   show_count(launch->calls).text, size ? size : "unknown size:",
                   size ? launch_unit(launch, details->subject.pipeline)
                        : "indirect, conditional, or several draws, which --detail draw parts");
        free(size);
    }
    if (details->launches.count > MAX_LAUNCHES)
        sheet_line(sheet, STYLE_BOLD, "", "and %zu more sizes, which --format json lists",
                   details->launches.count - MAX_LAUNCHES);
}

/* The caller frees it. */
static char *describe_occupancy(const struct shader_row *row)
{
    const uint32_t *figures = row->shader.figures;
    char *text = NULL;
    if (known(row->occupancy_bp) || known(row->at_most_bp)) {
        char *limiters = limiters_text(row);
        must_append(&text, "", "%s, limiter %s", show_occupancy(row).text, limiters);
        free(limiters);
    } else {
        text = must_strdup("unknown");
    }
    if (shader_has(&row->shader, FIGURE_WORKGROUP_X))
        must_append(&text, "; ", "workgroup %ux%ux%u", figures[FIGURE_WORKGROUP_X],
                    figures[FIGURE_WORKGROUP_Y], figures[FIGURE_WORKGROUP_Z]);
    if (or_zero(shader_row_shared_bytes(row)))
        must_append(&text, "; ", "%s shared bytes", show_count(shader_row_shared_bytes(row)).text);
    if (shader_has(&row->shader, FIGURE_REGISTERS))
        must_append(&text, "; ", "%u registers", figures[FIGURE_REGISTERS]);
    if (*row->next_step)
        must_append(&text, "; ", "%s", row->next_step);
    return text;
}

static void print_occupancy(struct sheet *sheet, const struct details *details)
{
    shader_note_set notes = 0;
    for (size_t i = details->first_occupancy; i < details->end_occupancy; i++) {
        const struct shader_row *row = &details->all_occupancy.items[i];
        char *text = describe_occupancy(row);
        sheet_line(sheet, STYLE_BOLD, i > details->first_occupancy ? "" : "Occupancy", "%s: %s",
                   row->stage, text);
        notes |= row->shader.notes;
        free(text);
    }
    for (enum shader_note note = 0; note < SHADER_NOTE_COUNT; note++)
        if (notes >> note & 1)
            print_fact(sheet, "", "", shader_note_explanation(note));
}

static void print_pipeline(struct sheet *sheet, const struct details *details)
{
    const struct pipeline *pipeline = details->subject.pipeline;
    sheet_line(sheet, STYLE_BOLD, "Kind", "%s, with the hash %s", pipeline->kind, pipeline->hash);
    for (size_t i = 0; i < details->shaders.count; i++)
        print_shader(sheet, &details->shaders.items[i], details->has_counts);
    if (details->shaders.count == 0)
        print_fact(sheet, "Stages", "", pipeline->stages);
    print_launches(sheet, details);
    print_fact(sheet, "Blend", "", details->state.blend);
    print_fact(sheet, "Depth", "", details->state.depth);
    print_fact(sheet, "Samples", "", details->state.samples);
    print_occupancy(sheet, details);
    if (details->subject.places.count == 0)
        print_fact(sheet, "Places", "none: ", explain("not_run"));
}

static void print_attachments(struct sheet *sheet, const struct details *details)
{
    static const struct table_column columns[] = {
        {"attachment", .left = true},
        {"name", .left = true, .shrinks = true, .optional = true},
        {"format", .left = true},
        {"load", .left = true},
        {"store", .left = true},
        {.title = "calls"},
        {"note", .left = true, .optional = true},
        {0}};
    struct table table = table_new(columns);
    for (size_t i = 0; i < details->attachments.count; i++) {
        const struct attachment_row *row = &details->attachments.items[i];
        char *place = must_format("%s %s", show_count(row->index).text, row->role);
        const char *cells[] = {place, row->name, row->format, row->load, row->store};
        for (size_t at = 0; at < COUNT_OF(cells); at++)
            table_add(&table, cells[at]);
        table_add(&table, show_count(row->calls).text);
        table_add(&table, row->note);
        free(place);
    }
    if (details->attachments.count == 0 && details->caveats.count == 0)
        print_fact(sheet, "Attachments", "", "none");
    sheet_table(sheet, &table);
    table_free(&table);
}

/* The titles above it, from its queue down. The caller frees it. */
static char *describe_place(const struct capture *capture, const struct timer *timer)
{
    char *place = NULL;
    while (timer->parent != NO_PARENT) {
        timer = &capture->timers.items[timer->parent];
        char *longer = with_short_formats(timer_title(timer));
        if (place)
            must_append(&longer, " > ", "%s", place);
        free(place);
        place = longer;
    }
    return place ? place : must_strdup("");
}

static void print_places(struct sheet *sheet, const struct details *details)
{
    static const struct table_column columns[] = {{"runs in", .left = true, .shrinks = true},
                                                  {.title = "calls"},
                                                  {.title = "GPU total"},
                                                  {"note", .left = true, .optional = true},
                                                  {0}};
    size_t count = details->subject.places.count;
    struct table table = table_new(columns);
    for (size_t i = 0; i < count && i < MAX_PLACES; i++) {
        const struct timer *timer = details->subject.places.items[i];
        char *place = describe_place(details->capture, timer), *notes = notes_text(timer->notes);
        table_add(&table, place);
        table_add(&table, show_count(timer->count).text);
        table_add(&table, show_duration(timer->gpu.total_ns).text);
        table_add(&table, notes ? notes : "");
        free(place);
        free(notes);
    }
    sheet_table(sheet, &table);
    table_free(&table);
    if (count > MAX_PLACES)
        printf("and %zu more places, which --format json lists\n", count - MAX_PLACES);
}

void details_print(const struct details *details)
{
    const struct subject *subject = &details->subject;
    struct sheet sheet = {.out = stdout, .indent = HEADING_WIDTH};
    print_fact(&sheet, subject->pipeline ? "Pipeline" : "Pass", "", subject->title);
    if (strcmp(subject->name, subject->title) != 0)
        print_fact(&sheet, "Stored as", "", subject->name);
    (subject->pipeline ? print_pipeline : print_attachments)(&sheet, details);
    print_places(&sheet, details);
    for (size_t i = 0; i < details->caveats.count; i++)
        sheet_remark(&sheet, details->caveats.items[i]);
}
