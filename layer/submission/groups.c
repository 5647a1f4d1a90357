#include "layer/submission/groups.h"

#include "core/base/order.h"
#include "layer/submission/queue.h"

#include <stdlib.h>

static int compare_runs(const void *left, const void *right)
{
    const struct query_range *a = ((const struct run *)left)->first;
    const struct query_range *b = ((const struct run *)right)->first;
    if (a->kind != b->kind)
        return compare_numbers(a->kind, b->kind);
    if (a->first.pool != b->first.pool)
        return compare_numbers(HANDLE_KEY(a->first.pool), HANDLE_KEY(b->first.pool));
    return compare_numbers(a->first.query, b->first.query);
}

static bool add_runs(struct groups *groups, const struct flight *flight, uint32_t index)
{
    const struct query_set *set = &flight->recording->queries;
    if (!ARRAY_RESERVE(groups->runs, QUERY_KIND_COUNT))
        return false;
    const struct query_range *range = set->ranges.items;
    for (unsigned left = set->kinds; left; range++) {
        if (left >> range->kind & 1)
            groups->runs.items[groups->runs.count++] =
                (struct run){set, range, 0, index, flight->reset, flight->copied};
        left &= ~(1U << range->kind);
    }
    return true;
}

/* Results lie in the order of their queries, so that neighbours can be copied together. */
static void place_results(struct groups *groups, const struct group *group, struct flight *flights)
{
    for (uint32_t i = group->first_run; i < group->end_run; i++) {
        struct run *run = &groups->runs.items[i];
        struct flight *flight = &flights[run->flight];
        enum query_kind kind = run->first->kind;
        if (!run->copied)
            continue;
        run->offset_words = groups->result_words;
        groups->result_words += run->set->tallies[kind].result_count * query_words(kind);
        /* The other kinds are found from the timestamps, which come first. */
        if (kind == QUERY_STAMP)
            flight->offset_words = run->offset_words;
        else if (!(run->set->kinds & 1U << QUERY_STAMP))
            flight->offset_words = group->offset_words;
        flight->offsets_words[kind] = (uint32_t)(run->offset_words - flight->offset_words);
    }
}

bool groups_add(struct groups *groups, struct submission *submission, const struct group *group)
{
    const struct family *family = submission->queue->family;
    struct flight *flights = submission->flights.items;
    if (!ARRAY_PUSH(groups->list, *group))
        return false;
    struct group *added = &groups->list.items[groups->list.count - 1];
    added->first_run = (uint32_t)groups->runs.count;
    for (uint32_t i = group->own_flight; i < submission->flights.count; i++)
        if (flights[i].recording && (flights[i].reset || flights[i].copied) &&
            !add_runs(groups, &flights[i], i))
            return false;
    added->end_run = (uint32_t)groups->runs.count;
    if (added->end_run - added->first_run > 1)
        qsort(groups->runs.items + added->first_run, added->end_run - added->first_run,
              sizeof(struct run), compare_runs);

    flights[group->own_flight].offset_words = added->offset_words = groups->result_words;
    if (!family->on_host) {
        size_t repeats = family->device->stamp_repeats;
        submission->own_stamps += (group->end_stamp - group->first_stamp) * repeats;
        groups->result_words += group->end_stamp * repeats * query_words(QUERY_STAMP);
    }
    place_results(groups, added, flights);
    return true;
}

void groups_free(struct groups *groups)
{
    ARRAY_FREE(groups->list);
    ARRAY_FREE(groups->runs);
}
