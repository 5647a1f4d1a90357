#include "cli/foreign/export/nesting.h"

#include "cli/support/memory.h"

/* Levels lie in order of time, so a run of them reaches from the first's start to the
 * last's end. */
static size_t first_deeper(const struct nesting *nesting, size_t depth)
{
    size_t first = nesting->levels.count;
    while (first > 0 && nesting->levels.items[first - 1].depth > depth)
        first--;
    return first;
}

static void replace_from(struct nesting *nesting, size_t first, size_t depth,
                         struct interval extent)
{
    nesting->levels.count = first;
    if (first > 0 && nesting->levels.items[first - 1].depth == depth)
        nesting->levels.items[first - 1].extent.end_ns = extent.end_ns;
    else
        MUST_PUSH(nesting->levels, (struct nesting_level){depth, extent});
}

void nesting_skip(struct nesting *nesting, size_t depth)
{
    const struct nesting_level *levels = nesting->levels.items;
    size_t first = first_deeper(nesting, depth), count = nesting->levels.count;
    if (first < count)
        replace_from(
            nesting, first, depth,
            (struct interval){levels[first].extent.start_ns, levels[count - 1].extent.end_ns});
}

bool nesting_add(struct nesting *nesting, size_t depth, struct interval slice)
{
    const struct nesting_level *levels = nesting->levels.items;
    size_t first = first_deeper(nesting, depth), count = nesting->levels.count;

    /* Deeper slices that ended before it were those of a parent whose row is missing. */
    size_t inside = first;
    while (inside < count && levels[inside].extent.end_ns <= slice.start_ns)
        inside++;
    bool follows = first == 0 || levels[first - 1].extent.end_ns <= slice.start_ns;
    bool holds_rest = inside == count || (levels[inside].extent.start_ns >= slice.start_ns &&
                                          levels[count - 1].extent.end_ns <= slice.end_ns);
    if (!follows || !holds_rest) {
        nesting_skip(nesting, depth);
        return false;
    }
    if (inside > first)
        slice.start_ns = levels[first].extent.start_ns;
    replace_from(nesting, first, depth, slice);
    return true;
}

void nesting_free(struct nesting *nesting)
{
    ARRAY_FREE(nesting->levels);
}
