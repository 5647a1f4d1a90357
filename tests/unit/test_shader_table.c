/* What is kept of shaders and launches stays bounded, and loses the least that it can. */
#include "core/measure/launches.h"
#include "core/shader/shader_table.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

/* With that many registers, and `statistics` of about a kilobyte each. */
static const struct shader_record *keep(struct shader_table *table, uint32_t registers,
                                        int statistics)
{
    char name[1000] = "";
    memset(name, 'n', sizeof name - 1);
    struct shader shader = shader_blank(SHADER_BIT(COMPUTE));
    shader.figures[FIGURE_REGISTERS] = registers;
    struct shader_draft draft = {0};
    shader_draft_begin(&draft, "CS");
    for (int i = 0; i < statistics; i++)
        shader_draft_statistic(&draft, name, "1");
    shader_draft_end(&draft, &shader);
    return shader_table_keep(table, &draft);
}

static void test_a_full_table_loses_raw_statistics_before_figures(void **state)
{
    (void)state;
    struct shader_table table;
    shader_table_init(&table);
    const struct shader_record *first = keep(&table, 0, 8), *record = first;
    uint32_t registers = 0;
    while (record->entries[0].statistic_count == 8)
        record = keep(&table, ++registers, 8);
    assert_in_range(registers, SHADER_TABLE_STATISTICS_BYTES / 9000,
                    SHADER_TABLE_STATISTICS_BYTES / 8000);
    assert_int_equal(record->entries[0].shader.figures[FIGURE_REGISTERS], registers);
    assert_int_equal(record->entries[0].shader.notes, SHADER_NOTE(NO_ROOM));
    assert_string_equal(record->text + record->entries[0].text_offset, "CS");

    while (keep(&table, ++registers, 0))
        continue;
    assert_in_range(table.bytes, SHADER_TABLE_MAX_BYTES - 1000, SHADER_TABLE_MAX_BYTES);
    assert_ptr_equal(keep(&table, 0, 8), first);
    shader_table_free(&table);
}

static void test_a_pipeline_that_leaves_a_shared_row_takes_its_own_record(void **state)
{
    (void)state;
    struct shader_table table;
    shader_table_init(&table);
    const struct shader_record *unasked = keep(&table, FIGURE_UNKNOWN, 0);
    const struct shader_record *first = keep(&table, 10, 1), *second = keep(&table, 20, 1);
    shader_table_assign(&table, 1, unasked);
    shader_table_assign(&table, 1, first);
    shader_table_assign(&table, 1, second);
    shader_table_move(&table, 1, 2);
    assert_ptr_equal(shader_table_get(&table, 1).shown, first);
    assert_ptr_equal(shader_table_get(&table, 2).shown, second);
    assert_null(shader_table_get(&table, 3).shown);
    shader_table_free(&table);
}

static void test_ever_changing_launch_sizes_leave_room_for_new_kernels(void **state)
{
    (void)state;
    struct launches launches = {0};
    for (uint32_t x = 1; x <= 3 * LAUNCHES_MAX_SIZED; x++)
        launches_add(&launches, 7, 1, (uint32_t[]){x, 2, 1});
    launches_add(&launches, 5, 2, (uint32_t[]){9, 1, 1});
    launches_add(&launches, 5, 3, (uint32_t[]){9, 0, 1});
    assert_int_equal(HASH_COUNT(launches.all), LAUNCHES_MAX_SIZED + 2);
    struct launch_list list = {0};
    launches_list(&launches, &list);
    assert_int_equal(launch_list_range(&list, 1).min_workgroups, 2);
    assert_int_equal(launch_list_range(&list, 1).max_workgroups, 6 * LAUNCHES_MAX_SIZED);
    assert_int_equal(list.keys.items[0].pipeline_id, 2);
    launch_list_free(&list);

    for (uint32_t thread = 10; thread < 2 * LAUNCHES_MAX_SIZED; thread++)
        launches_add(&launches, thread, 1, NULL);
    assert_int_equal(HASH_COUNT(launches.all), 2 * LAUNCHES_MAX_SIZED);
    launches_free(&launches);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_full_table_loses_raw_statistics_before_figures),
        cmocka_unit_test(test_a_pipeline_that_leaves_a_shared_row_takes_its_own_record),
        cmocka_unit_test(test_ever_changing_launch_sizes_leave_room_for_new_kernels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
