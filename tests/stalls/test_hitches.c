/* Hours of frames, in no time at all. */
#include "core/writer/hitch_files.h"

#include "cli/support/csv_table.h"

#include <fcntl.h>
#include <ftw.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#define MS UINT64_C(1000000)
#define MINUTE (60000 * MS)
#define ROW_BYTES 1000

struct run {
    struct capture_folder folder;
    struct csv_writer headers[STREAM_COUNT];
    struct hitches hitches;
    struct hitch_files files;
    uint64_t frame, now_ns, written_ns;
};

static int begin_run(void **state)
{
    struct run *run = *state = calloc(1, sizeof *run);
    const char *temporary = getenv("TMPDIR");
    snprintf(run->folder.place.path, sizeof run->folder.place.path, "%s/vklap-XXXXXX",
             temporary ? temporary : "/tmp");
    assert_non_null(mkdtemp(run->folder.place.path));
    run->folder.place.fd = open(run->folder.place.path, O_RDONLY | O_DIRECTORY);
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        csv_cells(&run->headers[i], "frame");
        csv_end_row(&run->headers[i]);
    }
    snprintf(run->folder.ledger.output, sizeof run->folder.ledger.output, "%s",
             run->folder.place.path);
    run->folder.ceilings_bytes[ROOM_FOR_HITCHES] = UINT64_MAX;
    run->folder.hitch_limit_bytes = 100 * ROW_BYTES;
    run->hitches.keeps_rows = true;
    return 0;
}

static uint64_t folder_bytes;

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

static int add_size(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)path;
    folder_bytes += type == FTW_F && place->level > 1 ? (uint64_t)status->st_size : 0;
    return 0;
}

static int end_run(void **state)
{
    struct run *run = *state;
    hitches_close(&run->hitches);
    hitch_files_free(&run->files);
    for (size_t i = 0; i < STREAM_COUNT; i++)
        csv_writer_free(&run->headers[i]);
    close(run->folder.place.fd);
    nftw(run->folder.place.path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(run);
    return 0;
}

static void write_hitches(struct run *run)
{
    struct hitch_list list = {0};
    hitches_lend(&run->hitches, &list);
    assert_true(hitch_files_write(&run->files, &run->folder, &list, run->headers));
    hitches_take_back(&run->hitches, &list);
}

/* Returns the frame's number. */
static uint64_t play(struct run *run, uint64_t duration_ns)
{
    char row[ROW_BYTES + 1];
    snprintf(row, sizeof row, "%0*llu\n", ROW_BYTES - 1, (unsigned long long)run->frame);
    hitches_add_row(&run->hitches, run->frame, STREAM_TRACE, row, ROW_BYTES);
    struct frame frame = {
        .number = run->frame, .start_ns = run->now_ns, .end_ns = run->now_ns + duration_ns};
    hitches_add_frame(&run->hitches, &frame, &(struct paced_frame){0});
    run->now_ns += duration_ns;
    if (run->now_ns - run->written_ns >= MINUTE / 2) {
        write_hitches(run);
        run->written_ns = run->now_ns;
    }
    return run->frame++;
}

static void play_until(struct run *run, uint64_t end_ns, uint64_t duration_ns)
{
    while (run->now_ns < end_ns)
        play(run, duration_ns);
}

static void expect_whole(struct run *run, uint64_t frame, uint64_t duration_ns, uint64_t typical_ns)
{
    char path[PATH_MAX + 64], line[ROW_BYTES + 1];
    snprintf(path, sizeof path, "%s/hitches.csv", run->folder.place.path);
    struct csv_table *table = csv_table_open(path, (const char *[]){"frame", NULL}, 0);
#define NUMBER(column) csv_table_number(table, csv_table_column(table, column))
    while (csv_table_next(table) && NUMBER("frame") != frame)
        continue;
    assert_int_equal(NUMBER("duration_ns"), duration_ns);
    assert_in_range(NUMBER("typical_ns"), typical_ns - typical_ns / 100,
                    typical_ns + typical_ns / 100);
    assert_string_equal(csv_table_text(table, csv_table_column(table, "detail")), "whole");
    assert_true(csv_table_close(table));

    snprintf(path, sizeof path, "%s/hitches/%llu/trace.csv", run->folder.place.path,
             (unsigned long long)frame);
    FILE *trace = fopen(path, "r");
    assert_non_null(fgets(line, sizeof line, trace));
    for (uint64_t neighbour = frame - 1; neighbour <= frame + 1; neighbour++)
        assert_int_equal(strtoull(fgets(line, sizeof line, trace), NULL, 10), neighbour);
    assert_null(fgets(line, sizeof line, trace));
    fclose(trace);
}

static void a_loading_screen_does_not_crowd_out_minute_ten(void **state)
{
    struct run *run = *state;
    play_until(run, 9 * MINUTE, 2000 * MS);
    play_until(run, 10 * MINUTE + 5000 * MS, 20 * MS);
    uint64_t stutter = play(run, 50 * MS);
    play_until(run, 11 * MINUTE + 1000 * MS, 20 * MS);
    play_until(run, 120 * MINUTE, 1000 * MS);
    write_hitches(run);
    expect_whole(run, stutter, 50 * MS, 20 * MS);

    folder_bytes = 0;
    nftw(run->folder.place.path, add_size, 8, FTW_PHYS);
    assert_in_range(folder_bytes, 90 * ROW_BYTES, 100 * ROW_BYTES);
    assert_in_range(run->hitches.memory_bytes, 0, 20 * ROW_BYTES);
}

static void what_the_list_names_is_there_for_a_kill(void **state)
{
    struct run *run = *state;
    play_until(run, 1000 * MS, 20 * MS);
    uint64_t stutter = play(run, 50 * MS);
    play_until(run, 2000 * MS, 20 * MS);
    write_hitches(run);
    play_until(run, 3000 * MS, 100 * MS);
    expect_whole(run, stutter, 50 * MS, 20 * MS);

    write_hitches(run);
    char path[64];
    snprintf(path, sizeof path, "hitches/%llu", (unsigned long long)stutter);
    assert_int_equal(faccessat(run->folder.place.fd, path, F_OK, 0), -1);
}

static void weeks_keep_a_bounded_list(void **state)
{
    struct run *run = *state;
    run->hitches.keeps_rows = false;
    for (uint64_t frame = 0; frame < 6000; frame++) {
        struct frame ended = {
            .number = frame, .start_ns = frame * MINUTE, .end_ns = (frame + 1) * MINUTE};
        hitches_add_frame(&run->hitches, &ended, &(struct paced_frame){0});
    }
    assert_int_equal(run->hitches.kept.all.count, 4096);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_loading_screen_does_not_crowd_out_minute_ten, begin_run,
                                        end_run),
        cmocka_unit_test_setup_teardown(what_the_list_names_is_there_for_a_kill, begin_run,
                                        end_run),
        cmocka_unit_test_setup_teardown(weeks_keep_a_bounded_list, begin_run, end_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
