/* The comparison for programs. docs/diff.md lists the fields. */
#include "cli/model/compare/comparison.h"

#include "core/base/log.h"

static void write_timer(struct records *records, const struct diff_row *row)
{
    records_text(records, "path", row->path);
    records_text(records, "name", row->name);
    records_text(records, "kind", row->kind);
    records_text(records, "per", row->basis == PER_FRAME ? "frame" : "call");
    records_number(records, "base_ns", known_round(row->cost_ns[BASE]));
    records_number(records, "new_ns", known_round(row->cost_ns[NEW]));
    records_real(records, "change_pct", 100 * row->change.estimate);
    records_real(records, "low_pct", 100 * row->change.low);
    records_real(records, "high_pct", 100 * row->change.high);
    records_text(records, "verdict", verdict_names[row->verdict]);
    records_flag(records, "fails", row->outcome == OUTCOME_FAILS);
    records_number(records, "base_total_ns", known_round(row->total_ns[BASE]));
    records_number(records, "new_total_ns", known_round(row->total_ns[NEW]));
    records_real(records, "base_count", sample_mean(&row->sides[BASE].calls));
    records_real(records, "new_count", sample_mean(&row->sides[NEW].calls));
    records_number(records, "base_runs", row->sides[BASE].runs);
    records_number(records, "new_runs", row->sides[NEW].runs);
    records_text(records, "edited_from", row->old_name);
    records_flag(records, "scaled", row->is_scaled);
    records_flag(records, "might_fail", row->outcome == OUTCOME_MIGHT_FAIL);
    records_flag(records, "unproven", row->outcome == OUTCOME_UNPROVEN);
    records_notes(records, "note", row->notes);
    records_end_row(records);
}

static void write_timers(const struct comparison *comparison)
{
    uint64_t top = comparison->options->view.top;
    struct records records = records_begin(stdout, comparison->options->format);
    write_timer(&records, &(struct diff_row){0});
    for (size_t i = 0; i < comparison->rows.count; i++)
        if (top == 0 || i < top || comparison->rows.items[i].outcome == OUTCOME_FAILS)
            write_timer(&records, &comparison->rows.items[i]);
    records_end(&records);
}

void details_write(struct records *object, const char *name, const detail_changes *details)
{
    struct records list = records_begin_list(object, name);
    for (size_t i = 0; i < details->count; i++) {
        records_text(&list, "name", details->items[i].title);
        records_text(&list, "figure", details->items[i].what);
        for (enum side side = BASE; side < SIDE_COUNT; side++)
            records_real(&list, side_names[side], details->items[i].values[side]);
        records_end_row(&list);
    }
    records_end(&list);
}

static void write_side(struct records *object, const struct comparison *comparison, enum side side)
{
    const struct side_summary *summary = &comparison->sides[side];
    records_key(object, side_names[side]);
    struct records fields = records_begin_object(stdout);
    records_text(&fields, "input", comparison->options->inputs[side]);
    records_text(&fields, "program", summary->program);
    records_text(&fields, "device", summary->device);
    records_number(&fields, "runs", summary->runs);
    records_real(&fields, "frames", summary->frames.mean);
    records_number(&fields, "frame_p50_ns", known_round(sample_mean(&summary->frame_p50_ns)));
    records_end(&fields);
}

void comparison_write(const struct comparison *comparison)
{
    if (comparison->options->format == FORMAT_CSV) {
        for (size_t i = 0; i < comparison->warnings.count; i++)
            log_line("%s", comparison->warnings.items[i]);
        write_timers(comparison);
        return;
    }

    struct records object = records_begin_object(stdout);
    write_side(&object, comparison, BASE);
    write_side(&object, comparison, NEW);
    records_texts(&object, "warnings", &comparison->warnings);
    records_key(&object, "timers");
    write_timers(comparison);
    details_write(&object, "counts", &comparison->counts);
    details_write(&object, "shaders", &comparison->shaders);
    records_end_output(&object);
}
