/* The structures that keep an export or an import in bounded memory, against plain arrays. */
#include "cli/foreign/export/disk_array.h"
#include "cli/foreign/export/nesting.h"
#include "cli/foreign/import/id_set.h"
#include "tests/exchange/random_below.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define SLICES 24

static void test_a_disk_array_keeps_more_than_fits_in_memory(void **unused)
{
    (void)unused;
    enum {
        COUNT = 100000
    };
    struct record {
        uint64_t words[3];
    } *expected = calloc(COUNT, sizeof *expected), found;
    struct disk_array *array = disk_array_new(sizeof found);
    uint64_t seed = 1;
    for (uint64_t step = 1; step <= 20000; step++) {
        uint64_t index = random_below(&seed, COUNT);
        expected[index] = (struct record){{step, index, ~step}};
        disk_array_set(array, index, &expected[index]);
    }
    for (uint64_t index = 0; index < COUNT; index++) {
        disk_array_get(array, index, &found);
        assert_memory_equal(&found, &expected[index], sizeof found);
    }
    disk_array_set(array, UINT64_MAX, &(struct record){{1}});
    disk_array_get(array, UINT64_MAX, &found);
    assert_int_equal(found.words[0], 0);
    assert_true(disk_array_free(array));
    free(expected);
}

static void test_an_id_is_new_once_in_each_space(void **unused)
{
    (void)unused;
    static bool seen[2][3000];
    struct id_set *set = NULL;
    uint64_t seed = 2;
    for (int step = 0; step < 10000; step++) {
        uint64_t space = random_below(&seed, 2), id = random_below(&seed, 3000);
        assert_int_equal(id_set_add(&set, space, id), !seen[space][id]);
        seen[space][id] = true;
    }
    id_set_free(&set);
}

static bool holds(struct interval outer, struct interval inner)
{
    return outer.start_ns <= inner.start_ns && inner.end_ns <= outer.end_ns;
}

static void test_whatever_comes_the_slices_taken_nest(void **unused)
{
    (void)unused;
    uint64_t seed = 3, nested = 0;
    for (int trial = 0; trial < 20000; trial++) {
        struct nesting nesting = {0};
        struct interval taken[SLICES];
        size_t count = 0;
        for (uint64_t i = 0; i < SLICES; i++) {
            uint64_t end_ns = 12 + 2 * i + random_below(&seed, 4);
            struct interval slice = {end_ns - random_below(&seed, 12), end_ns};
            size_t depth = random_below(&seed, 4);
            if (random_below(&seed, 8) == 0)
                nesting_skip(&nesting, depth);
            else if (nesting_add(&nesting, depth, slice))
                taken[count++] = slice;
        }
        for (size_t i = 0; i < count; i++) {
            for (size_t j = 0; j < i; j++) {
                assert_true(taken[j].end_ns <= taken[i].start_ns || holds(taken[i], taken[j]));
                nested += taken[j].end_ns > taken[i].start_ns;
            }
        }
        nesting_free(&nesting);
    }
    assert_true(nested > 1000);
}

/* Adds a random tree as the layer writes one, in which some timers have no time. */
static void add_tree(struct nesting *nesting, size_t depth, uint64_t *now_ns, uint64_t *seed)
{
    uint64_t start_ns = *now_ns;
    for (uint64_t children = depth < 5 ? random_below(seed, 4) : 0; children > 0; children--) {
        *now_ns += random_below(seed, 2);
        add_tree(nesting, depth + 1, now_ns, seed);
    }
    *now_ns += random_below(seed, 2);
    if (random_below(seed, 5) == 0)
        nesting_skip(nesting, depth);
    else
        assert_true(nesting_add(nesting, depth, (struct interval){start_ns, *now_ns}));
    assert_true(nesting->levels.count <= depth + 1);
}

static void test_all_of_a_tree_is_taken(void **unused)
{
    (void)unused;
    struct nesting nesting = {0};
    uint64_t seed = 4, now_ns = 0;
    for (int batch = 0; batch < 5000; batch++)
        add_tree(&nesting, 0, &now_ns, &seed);
    nesting_free(&nesting);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_disk_array_keeps_more_than_fits_in_memory),
        cmocka_unit_test(test_an_id_is_new_once_in_each_space),
        cmocka_unit_test(test_whatever_comes_the_slices_taken_nest),
        cmocka_unit_test(test_all_of_a_tree_is_taken),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
