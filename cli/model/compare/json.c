#include "cli/model/compare/json.h"

static void write_change(struct records *records, const struct change *change)
{
    records_real(records, "change_pct", 100 * change->estimate);
    records_real(records, "low_pct", 100 * change->low);
    records_real(records, "high_pct", 100 * change->high);
}

static void write_timer(struct records *records, const struct diff_row *row, bool is_count)
{
    records_text(records, "path", row->path);
    records_text(records, "name", row->name);
    records_text(records, "kind", row->kind);
    records_text(records, "per", basis_names[row->basis]);
    records_number(records, "base_ns", number_if(!is_count, known_round(row->value[BASE])));
    records_number(records, "new_ns", number_if(!is_count, known_round(row->value[NEW])));
    write_change(records, &row->change);
    records_text(records, "verdict", verdict_names[row->verdict]);
    records_flag(records, "fails", row->outcome == OUTCOME_FAILS);
    records_number(records, "base_total_ns", known_round(row->total_ns[BASE]));
    records_number(records, "new_total_ns", known_round(row->total_ns[NEW]));
    records_real(records, "base_count", row->calls[BASE]);
    records_real(records, "new_count", row->calls[NEW]);
    records_number(records, "base_runs", row->run_counts[BASE]);
    records_number(records, "new_runs", row->run_counts[NEW]);
    records_text(records, "edited_from", row->old_name);
    records_flag(records, "scaled", row->is_at_one_length);
    records_flag(records, "might_fail", row->outcome == OUTCOME_UNJUDGED);
    records_flag(records, "unproven",
                 row->outcome == OUTCOME_UNPROVEN || row->outcome == OUTCOME_UNSETTLED);
    records_notes(records, "note", row->notes);
    records_real(records, "base_value", row->value[BASE]);
    records_real(records, "new_value", row->value[NEW]);
    records_text(records, "unjudged", row->unjudged);
    if (records->format == FORMAT_JSON)
        records_text(records, "title", row->title);
    records_end_row(records);
}

static void write_timers(struct records *records, const struct comparison *comparison, size_t limit)
{
    uint64_t top = comparison->options->view.top;
    for (size_t i = 0; i < comparison->rows.count; i++)
        if ((i < limit && (top == 0 || i < top)) ||
            comparison->rows.items[i].outcome == OUTCOME_FAILS)
            write_timer(records, &comparison->rows.items[i], diff_is_of_count(comparison->options));
    records_end(records);
}

void comparison_write_csv(FILE *out, const struct comparison *comparison)
{
    struct records records = records_begin(out, FORMAT_CSV);
    write_timer(&records, &(struct diff_row){0}, false);
    write_timers(&records, comparison, SIZE_MAX);
}

static void write_details(struct records *object, const char *name, const detail_changes *details,
                          size_t limit)
{
    struct records list = records_begin_list(object, name);
    for (size_t i = 0; i < details->count && i < limit; i++) {
        records_text(&list, "name", details->items[i].title);
        records_text(&list, "figure", details->items[i].what);
        for (enum side side = BASE; side < SIDE_COUNT; side++)
            records_real(&list, side_names[side], details->items[i].values[side]);
        records_real(&list, "change_pct",
                     100 * (details->items[i].values[NEW] / details->items[i].values[BASE] - 1));
        records_end_row(&list);
    }
    records_end(&list);
}

static void write_side(struct records *object, const struct comparison *comparison, enum side side,
                       bool with_path)
{
    const struct side_summary *summary = &comparison->sides[side];
    struct records fields = records_begin_member(object, side_names[side]);
    if (with_path)
        records_text(&fields, "input", comparison->options->inputs[side]);
    records_own_text(&fields, "name", comparison_side_name(comparison, side));
    records_text(&fields, "program", summary->program);
    records_text(&fields, "device", summary->device);
    records_number(&fields, "runs", summary->runs);
    records_real(&fields, "frames", summary->frames.mean);
    records_number(&fields, "frame_p50_ns", known_round(sample_mean(&summary->frame_p50_ns)));
    const struct side_clocks *clocks = &summary->clocks;
    if (clocks->samples > 0) {
        records_number(&fields, "clock_mhz", known_round(sample_mean(&clocks->clock_mhz)));
        records_number(&fields, "memory_clock_mhz",
                       known_round(sample_mean(&clocks->memory_clock_mhz)));
        records_real(&fields, "throttled_pct", 100 * sample_mean(&clocks->throttled_share));
    }
    records_end(&fields);
}

static void write_frame_time(struct records *object, const char *name, const struct diff_row *row)
{
    struct records fields = records_begin_member(object, name);
    records_text(&fields, "figure", row->name);
    records_number(&fields, "base_ns", known_round(row->value[BASE]));
    records_number(&fields, "new_ns", known_round(row->value[NEW]));
    write_change(&fields, &row->change);
    records_text(&fields, "verdict", verdict_names[row->verdict]);
    records_flag(&fields, "fails", row->outcome == OUTCOME_FAILS);
    records_end(&fields);
}

void gate_write_json(struct records *object, const struct gate *gate)
{
    struct records fields = records_begin_member(object, "gate");
    records_text(&fields, "result",
                 gate_passes(gate)                ? "passed"
                 : gate->outcome == OUTCOME_FAILS ? "failed"
                                                  : "unjudged");
    records_text(&fields, "summary", gate->summary);
    records_number(&fields, "more_runs", number_if(gate->more_runs, gate->more_runs));
    struct records list = records_begin_list(&fields, "could_hide");
    for (size_t i = 0; i < gate->hiding.count; i++) {
        records_text(&list, "title", gate->hiding.items[i]->title);
        records_real(&list, "high_pct", 100 * gate->hiding.items[i]->change.high);
        records_end_row(&list);
    }
    records_end(&list);
    records_end(&fields);
}

static void write_overall(struct records *object, const struct comparison *comparison)
{
    records_text(object, "figure", comparison->options->metric.name);
    write_frame_time(object, "frame_time", &comparison->frame_time[FRAME_PERCENTILE]);
    write_frame_time(object, "frame_mean", &comparison->frame_time[FRAME_MEAN]);
    struct records fields = records_begin_member(object, "verdicts");
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        records_number(&fields, verdict_names[verdict], comparison->verdicts[verdict]);
    records_end(&fields);
}

void comparison_write_fields(struct records *object, const struct comparison *comparison,
                             size_t limit)
{
    write_side(object, comparison, BASE, limit == SIZE_MAX);
    write_side(object, comparison, NEW, limit == SIZE_MAX);
    records_texts(object, "warnings", &comparison->warnings);
    if (comparison->sides[BASE].clocks.samples > 0 && comparison->sides[NEW].clocks.samples > 0)
        records_flag(object, "clocks_differ", comparison->clocks_differ);
    write_overall(object, comparison);
    struct records list = records_begin_list(object, "timers");
    write_timers(&list, comparison, limit);
    write_details(object, "counts", &comparison->counts, limit);
    write_details(object, "shaders", &comparison->shaders, limit);
}
