#include "core/measure/frame_times.h"

#define LEAST_TO_MERGE 4096

static int compare_places(const void *a, const void *b)
{
    const struct frame_time *left = a, *right = b;
    int order = compare_numbers(left->frame, right->frame);
    return order ? order : compare_numbers(left->column, right->column);
}

static bool is_in_order(const struct frame_time *sums, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (compare_places(&sums[i - 1], &sums[i]) > 0)
            return false;
    return true;
}

void frame_times_finish(struct frame_times *times)
{
    struct frame_time *sums = times->sums.items;
    if (!is_in_order(sums, times->sums.count))
        qsort(sums, times->sums.count, sizeof *sums, compare_places);
    size_t kept = 0;
    for (size_t i = 0; i < times->sums.count; i++) {
        if (kept > 0 && compare_places(&sums[kept - 1], &sums[i]) == 0)
            sums[kept - 1].ns = whole_sum(sums[kept - 1].ns, sums[i].ns);
        else
            sums[kept++] = sums[i];
    }
    times->merged = times->sums.count = kept;
}

bool frame_times_try_add(struct frame_times *times, uint64_t frame, uint64_t column, uint64_t ns)
{
    struct frame_time added = {frame, column, ns};
    size_t last = times->sums.count - 1;
    if (times->sums.count > 0 && compare_places(&times->sums.items[last], &added) == 0) {
        times->sums.items[last].ns = whole_sum(times->sums.items[last].ns, ns);
        return true;
    }
    if (!ARRAY_PUSH(times->sums, added))
        return false;
    /* Merging whenever the list has doubled keeps memory in step with the sums, not the rows. */
    if (times->sums.count > 2 * times->merged + LEAST_TO_MERGE)
        frame_times_finish(times);
    return true;
}

size_t frame_times_find(const struct frame_times *times, uint64_t frame, uint64_t column)
{
    struct frame_time place = {frame, column, 0};
    size_t low = 0, high = times->sums.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_places(&times->sums.items[middle], &place) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint64_t frame_times_at(const struct frame_times *times, uint64_t frame, uint64_t column)
{
    size_t index = frame_times_find(times, frame, column);
    const struct frame_time *sum = index < times->sums.count ? &times->sums.items[index] : NULL;
    return sum && sum->frame == frame && sum->column == column ? sum->ns : 0;
}
