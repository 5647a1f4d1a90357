#include "cli/commands/html/shaders.h"

#include "cli/model/capture/shader_curves.h"
#include "cli/model/capture/shader_records.h"
#include "cli/support/units.h"

#define MAX_SHADERS 500

static void write_remarks(struct records *list, const struct shader_row *row)
{
    text_list remarks = {0};
    for (enum shader_flag flag = 0; flag < FLAG_COUNT; flag++) {
        char *text = shader_flag_text(row, flag);
        if (text)
            MUST_PUSH(remarks, text);
    }
    for (enum shader_note note = 0; note < SHADER_NOTE_COUNT; note++)
        if (row->shader.notes >> note & 1)
            MUST_PUSH(remarks, must_strdup(shader_note_explanation(note)));
    records_texts(list, "remarks", &remarks);
    text_list_free(&remarks);
}

static void write_curve(struct records *curves, const struct shader_row *row,
                        const struct occupancy_input *input, enum limiter varied)
{
    occupancy_curve curve = curve_for(input, varied);
    if (curve.count == 0)
        return;
    bool is_known = varied != LIMITER_REGISTERS || shader_has(&row->shader, FIGURE_REGISTERS);
    records_text(curves, "varies", limiter_name(varied));
    records_number(curves, "now", is_known ? input->use[varied] : BLANK);
    records_flag(curves, "is_exact", shader_row_curve_is_exact(row, varied));
    records_flag(curves, "binds", known(row->occupancy_bp) && row->limiters >> varied & 1);
    struct records plateaus = records_begin_list(curves, "plateaus");
    for (size_t i = 0; i < curve.count; i++) {
        const struct plateau *at = &curve.items[i];
        const uint64_t cells[] = {at->from, at->to, at->occupancy_bp, at->is_current};
        records_number_row(&plateaus, cells, COUNT_OF(cells));
    }
    records_end(&plateaus);
    records_end_row(curves);
    ARRAY_FREE(curve);
}

static void write_shader(struct records *list, const struct shader_row *row)
{
    shader_write_fields(list, row, false);
    write_remarks(list, row);

    struct assessment best = shader_row_best_case(row);
    bool is_exact = best.known && known(row->occupancy_bp);
    records_text(list, "chip", row->gpu ? row->gpu->title : "");
    records_number(list, "subgroups", number_if(is_exact, best.result.subgroups));
    records_number(list, "max_subgroups", number_if(is_exact, best.result.max_subgroups));

    struct records curves = records_begin_list(list, "curves");
    for (enum limiter varied = 0; best.known && varied < LIMITER_COUNT; varied++)
        write_curve(&curves, row, &best.input, varied);
    records_end(&curves);
    records_end_row(list);
}

/* The costliest first; and then, as in a capture that only compiles, the lowest occupancy. */
static int compare_shaders(const void *a, const void *b)
{
    const struct shader_row *left = *(const struct shader_row *const *)a;
    const struct shader_row *right = *(const struct shader_row *const *)b;
    uint64_t left_ns = or_zero(left->gpu_total_ns), right_ns = or_zero(right->gpu_total_ns);
    if (left_ns != right_ns)
        return left_ns > right_ns ? -1 : 1;
    int order = compare_numbers(known_min(left->occupancy_bp, left->at_most_bp),
                                known_min(right->occupancy_bp, right->at_most_bp));
    return order ? order : (left > right) - (left < right);
}

void page_shaders_write(struct page *page, const shader_rows *rows, struct records *object)
{
    const struct shader_row **sorted = must_calloc(rows->count, sizeof *sorted);
    for (size_t i = 0; i < rows->count; i++)
        sorted[i] = &rows->items[i];
    qsort(sorted, rows->count, sizeof *sorted, compare_shaders);
    struct records list = records_begin_list(object, "shaders");
    for (size_t i = 0; i < rows->count && i < MAX_SHADERS; i++)
        write_shader(&list, sorted[i]);
    records_end(&list);
    free(sorted);
    if (rows->count > MAX_SHADERS)
        page_leave_out(page,
                       "The page has the costliest %d of %s shaders; 'vklap occupancy' has them "
                       "all.",
                       MAX_SHADERS, show_count(rows->count).text);
}
