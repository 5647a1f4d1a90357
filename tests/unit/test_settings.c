/* Settings as users write them, and each kind of mistake. */
#include "core/base/array.h"
#include "core/base/ini_file.h"
#include "core/settings/table.h"
#include "core/settings/views.h"

#include <fcntl.h>
#include <ftw.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

static char folder[PATH_MAX]; /* the working folder and the home of one test */
static struct settings *loaded;
static char said[16384]; /* on stderr, without the folder's path */

static int enter_folder(void **state)
{
    (void)state;
    char made[] = P_tmpdir "/vklap-settings-XXXXXX";
    if (!mkdtemp(made) || !realpath(made, folder) || chdir(folder) != 0)
        return -1;
    return clearenv() || setenv("HOME", folder, 1);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

static int leave_folder(void **state)
{
    (void)state;
    return chdir("/") || nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void write_bytes(const char *path, const char *bytes, size_t size)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

static void write_file(const char *path, const char *text)
{
    write_bytes(path, text, strlen(text));
}

static void remove_folder_from(char *text)
{
    for (char *found; (found = strstr(text, folder));)
        memmove(found, found + strlen(folder), strlen(found + strlen(folder)) + 1);
}

/* In a new process, which has said nothing yet; twice, as for a program with two instances. */
static void load(void)
{
    int output = memfd_create("stderr", 0);
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        dup2(output, STDERR_FILENO);
        settings_load(loaded, "game", "My Game.exe");
        settings_load(loaded, "game", "My Game.exe");
        _exit(0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
    memset(said, 0, sizeof said);
    assert_true(pread(output, said, sizeof said - 1, 0) >= 0);
    close(output);
    remove_folder_from(said);
}

static void load_text(const char *text)
{
    write_file("vklap.ini", text);
    load();
}

static const char *value_of(const char *key)
{
    static char value[SETTINGS_VALUE_BYTES];
    settings_format(loaded, (size_t)(setting_named(key) - setting_at(0)), value);
    remove_folder_from(value);
    return value;
}

static size_t lines_said(void)
{
    size_t lines = 0;
    for (const char *c = said; *c; c++)
        lines += *c == '\n';
    return lines;
}

static void assert_said_once(const char *start, const char *more)
{
    if (lines_said() != 1 || strncmp(said, start, strlen(start)) != 0 || !strstr(said, more))
        fail_msg("expected one line '%s...%s', not: %s", start, more, said);
}

#define TEST(name) static void name(__attribute__((unused)) void **state)

TEST(defaults_need_no_file)
{
    load();
    assert_string_equal(said, "");
    assert_string_equal(value_of("output"), "/vklap-out");
    assert_true(loaded->output_is_default && loaded->enabled &&
                loaded->statistics == STATISTICS_AUTO);
    assert_false(loaded->isolate);
    assert_int_equal(loaded->detail, DETAIL_PIPELINE);
    assert_int_equal(loaded->occupancy, OCCUPANCY_AUTO);
    assert_int_equal(loaded->frame, FRAME_AUTO);
    assert_int_equal(loaded->skip_frames + loaded->frames + loaded->delay_ns + loaded->duration_ns,
                     0);
    assert_int_equal(loaded->trace_limit_bytes, 268435456);
    assert_int_equal(loaded->output_limit_bytes, 4294967296);
    assert_int_equal(loaded->log, LOG_INFO);
}

TEST(each_key_reaches_its_field)
{
    load_text("output=/a/b\nenabled=off\ndetail=submit\nstatistics=off\noccupancy=on\nisolate=on\n"
              "frame=label:Tick\nskip_frames=3\nframes=4\ndelay=1.5\nduration=250ms\n"
              "trace_limit_mb=0.5\noutput_limit_mb=2\nannounce=off\nlog=debug\n");
    assert_string_equal(said, "");
    assert_string_equal(loaded->output, "/a/b");
    assert_false(loaded->output_is_default || loaded->enabled || loaded->statistics);
    assert_true(loaded->isolate && !loaded->announce);
    assert_int_equal(loaded->detail, DETAIL_SUBMIT);
    assert_int_equal(loaded->occupancy, OCCUPANCY_ON);
    assert_int_equal(loaded->frame, FRAME_LABEL);
    assert_string_equal(loaded->frame_label, "Tick");
    assert_int_equal(loaded->skip_frames, 3);
    assert_int_equal(loaded->frames, 4);
    assert_int_equal(loaded->delay_ns, 1500000000);
    assert_int_equal(loaded->duration_ns, 250000000);
    assert_int_equal(loaded->trace_limit_bytes, 524288);
    assert_int_equal(loaded->output_limit_bytes, 2097152);
    assert_int_equal(loaded->log, LOG_DEBUG);
}

TEST(every_way_of_writing_reads_alike)
{
    static const char *const files[] = {
        "detail = draw\nskip_frames = 7\n",
        "detail=draw\nskip_frames=7",
        "[VKLAP]\nDETAIL = DRAW\nSkip_Frames = 7\n",
        "[ vklap ] ; general\ndetail: draw\nskip-frames : 7\n",
        "  [vklap]\n    detail = draw\n\t\tskip_frames\t=\t7  \n",
        "detail = \"draw\"\nskip_frames = '7'\n",
        "detail = draw ; why\nskip_frames = 7 # it's = \"so\n",
        "detail = draw;why\nskip_frames = 7#why\n",
        "detail = \"draw\"; why\nskip_frames = '7' # why\n",
        "; detail = pass\n  # frames = 1\n\n\ndetail = draw\n \nskip_frames = 7\n",
        "\xef\xbb\xbf[vklap]\r\ndetail = draw\r\n\r\nskip_frames = 7\r\n",
        ("\xef\xbb\xbf"
         "detail = draw\rskip_frames = 7\r"),
        "detail\u00a0=\u00a0draw\n\u00a0skip_frames = 7\u00a0\n",
        "detail = pass\ndetail = draw\nskip_frames = 007\n",
        "[report]\ntab = timeline\n[vklap]\ndetail = draw\nskip_frames = 7\n",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        load_text(files[i]);
        if (*said || loaded->detail != DETAIL_DRAW || loaded->skip_frames != 7 || loaded->frames)
            fail_msg("misread: %s\n%s", files[i], said);
    }
}

TEST(values_take_each_form)
{
    static const char *const cases[][3] = {
        {"isolate", "On", "on"},
        {"isolate", "TRUE", "on"},
        {"isolate", "yes", "on"},
        {"isolate", "1", "on"},
        {"statistics", "OFF", "off"},
        {"statistics", "False", "off"},
        {"statistics", "No", "off"},
        {"statistics", "0", "off"},
        {"occupancy", "true", "on"},
        {"occupancy", "0", "off"},
        {"frame", "Submit", "submit"},
        {"frame", "LABEL : Main Loop", "label:Main Loop"},
        {"frame", "label:a:b=c", "label:a:b=c"},
        {"frame", "label:Bob's", "label:Bob's"},
        {"frame", "\"label:Frame #*\"", "label:Frame #*"},
        {"frame", "label:\"Frame #*\"", "label:Frame #*"},
        {"delay", ".5", "0.5"},
        {"delay", "250 MS", "0.25"},
        {"delay", "2m", "120"},
        {"delay", "1.5h", "5400"},
        {"duration", "0.0000000001", "0.000000001"}, /* not 0, which is no limit */
        {"trace_limit_mb", "64 MB", "64"},
        {"output", "/a b/c#2;3", "/a b/c#2;3"},
        {"output", "/a//b/./c/", "/a/b/c"},
        {"output", "~/\xc3\xa9", "/\xc3\xa9"},
        {"output", "./out", "/out"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char line[128], variable[SETTING_NAME_BYTES];
        snprintf(line, sizeof line, "%s = %s\n", cases[i][0], cases[i][1]);
        load_text(line);
        assert_string_equal(said, "");
        assert_string_equal(value_of(cases[i][0]), cases[i][2]);

        setting_variable(setting_named(cases[i][0]), variable);
        setenv(variable, cases[i][1], 1);
        load_text("");
        unsetenv(variable);
        assert_string_equal(said, "");
        assert_string_equal(value_of(cases[i][0]), cases[i][2]);
    }
}

TEST(quotes_keep_what_would_be_a_comment)
{
    load_text("output = \"/a ; b # c \" ; a comment\n");
    assert_string_equal(loaded->output, "/a ; b # c ");
    load_text("output =\u00a0\"/a\u00a0b\"\u00a0; a comment\n");
    assert_string_equal(loaded->output, "/a\u00a0b");
}

TEST(long_lines_are_whole)
{
    char text[16384], path[3002];
    snprintf(path, sizeof path, "/%03000d", 1);
    snprintf(text, sizeof text, "; %0900d frames = 1\noutput = %s\n%900sdetail%900s=%900sdraw\n", 0,
             path, "", "", "");
    load_text(text);
    assert_string_equal(said, "");
    assert_string_equal(loaded->output, path);
    assert_int_equal(loaded->detail, DETAIL_DRAW);
    assert_int_equal(loaded->frames, 0);

    snprintf(text, sizeof text, "output = /%05000d\n", 1);
    load_text(text);
    assert_said_once("vklap: /vklap.ini:1: ", "a path under 4096 bytes");
    assert_true(loaded->output_is_default);

    snprintf(text, sizeof text, "frame = label:%0256d\n", 1);
    load_text(text);
    assert_said_once("vklap: /vklap.ini:1: ", "1 to 255 bytes");
    assert_int_equal(loaded->frame, FRAME_AUTO);
}

TEST(a_program_has_its_own_section)
{
    load_text("[App: GAME]\nframes = 1\n[app:\"my game.exe\"]\nskip_frames = 2\n"
              "[app:games]\nenabled = off\n[vklap]\nframes = 9\nisolate = on\n");
    assert_string_equal(said, "");
    assert_int_equal(loaded->frames, 1);
    assert_int_equal(loaded->skip_frames, 2);
    assert_true(loaded->enabled && loaded->isolate);
}

TEST(one_file_is_read_and_variables_win)
{
    assert_int_equal(mkdir(".config", 0700) | mkdir(".config/vklap", 0700) | mkdir("vklap", 0700),
                     0);
    write_file(".config/vklap/vklap.ini", "frames = 1\nisolate = on\n");
    load();
    assert_int_equal(loaded->frames, 1);

    write_file("vklap/vklap.ini", "frames = 2\n");
    setenv("XDG_CONFIG_HOME", folder, 1);
    load();
    assert_int_equal(loaded->frames, 2);

    load_text("frames = 3\n");
    assert_int_equal(loaded->frames, 3);

    write_file("named.ini", "[app:game]\nframes = 4\n");
    setenv("VKLAP_CONFIG", "named.ini", 1);
    setenv("VKLAP_FRAMES", "", 1);
    load();
    assert_int_equal(loaded->frames, 4);

    setenv("VKLAP_FRAMES", " 5\r", 1);
    load();
    assert_int_equal(loaded->frames, 5);
    assert_false(loaded->isolate);
    assert_string_equal(said, "");
}

TEST(a_mistake_costs_one_line_and_nothing_else)
{
    static const char *const cases[][2] = {
        {"detial = draw", "unknown setting 'detial'; the nearest is 'detail'"},
        {"trace_limit = 1", "the nearest is 'trace_limit_mb'"},
        {"output_dir = x", "the nearest is 'output'"},
        {"skip frames = 1", "the nearest is 'skip_frames'"},
        {"VKLAP_DETAIL = draw", "the nearest is 'detail'"},
        {"detail = drwa", "bad value 'drwa': detail takes submit|pass|pipeline|draw; the nearest "
                          "is 'draw'"},
        {"detail = on", "detail takes"},
        {"detail =", "bad value ''"},
        {"output =", "output takes a path"},
        {"isolate = ture", "the nearest is 'true'"},
        {"isolate = 2", "isolate takes on|off"},
        {"frame = label:", "label:NAME"},
        {"frame = 100", "frame takes"},
        {"frames = -1", "a whole number"},
        {"frames = 1.000", "a whole number"},
        {"frames = 1,000", "a whole number"},
        {"frames = 10x", "a whole number"},
        {"frames = 18446744073709551617", "a whole number"},
        {"delay = 1,5", "seconds, such as 2.5"},
        {"delay = nan", "seconds, such as 2.5"},
        {"delay = 9999999999h", "seconds, such as 2.5"},
        {"trace_limit_mb = 1GB", "MiB"},
        {"detail draw", "expected KEY = VALUE, not 'detail draw'"},
        {"= draw", "expected KEY = VALUE"},
        {"detail = \"draw", "quotes around the whole value"},
        {"\x1b[2J = 1", "unknown setting '?[2J'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[256];
        snprintf(text, sizeof text, "detail=pass\r\n\r\n%s\r\nskip_frames=7\r\n", cases[i][0]);
        load_text(text);
        assert_said_once("vklap: /vklap.ini:3: ", cases[i][1]);
        assert_int_equal(loaded->detail, DETAIL_PASS);
        assert_int_equal(loaded->skip_frames, 7);
        assert_false(loaded->frames || loaded->delay_ns || loaded->isolate || loaded->frame);
        assert_true(loaded->output_is_default);
    }
}

TEST(keys_under_a_bad_section_are_not_applied)
{
    static const char *const cases[][2] = {
        {"[vklpa]", "the nearest is [vklap]"},
        {"[launcher]", "[app:NAME]"},
        {"[app:]", "[app:NAME]"},
        {"[app:launcher", "expected [SECTION]"},
        {"[app:launcher] enabled = off", "expected [SECTION]"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[256];
        snprintf(text, sizeof text, "%s\nenabled = off\n[vklap]\nframes = 7\n", cases[i][0]);
        load_text(text);
        assert_said_once("vklap: /vklap.ini:1: ", cases[i][1]);
        assert_true(loaded->enabled);
        assert_int_equal(loaded->frames, 7);
    }
    load_text("[app:another]\ndetail = drwa\n");
    assert_said_once("vklap: /vklap.ini:2: ", "'draw'");
}

TEST(a_bad_variable_leaves_the_files_value)
{
    setenv("VKLAP_DETAIL", "drwa", 1);
    load_text("detail = pass\n");
    assert_said_once("vklap: VKLAP_DETAIL: bad value 'drwa'", "'draw'");
    assert_int_equal(loaded->detail, DETAIL_PASS);

    unsetenv("VKLAP_DETAIL");
    setenv("VKLAP_DETIAL", "draw", 1);
    setenv("VKLAP_BUILD_FOLDER", "a script's own", 1);
    setenv("VKLAP_RUN_ID", "1", 1);
    load();
    assert_said_once("vklap: unknown variable VKLAP_DETIAL", "the nearest is VKLAP_DETAIL");
}

TEST(an_unusable_file_leaves_the_variables)
{
    static char large[INI_FILE_MAX_BYTES + 1];
    write_bytes("large", memset(large, '\n', sizeof large), sizeof large);
    write_bytes("wide", "\xff\xfel\0o\0g\0", 8);
    assert_int_equal(mkfifo("pipe", 0600), 0);
    static const char *const cases[][2] = {
        {"missing", "No such file"}, {".", "a folder"},  {"pipe", "not a regular file"},
        {"large", "1 MiB"},          {"wide", "UTF-16"},
    };
    setenv("VKLAP_FRAMES", "7", 1);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        setenv("VKLAP_CONFIG", cases[i][0], 1);
        load();
        assert_said_once("vklap: cannot read the settings in ", cases[i][1]);
        assert_int_equal(loaded->frames, 7);
    }
    setenv("VKLAP_CONFIG", "/dev/null", 1);
    load_text("isolate = on\n");
    assert_false(*said || loaded->isolate);
}

TEST(a_file_of_mistakes_does_not_flood_the_terminal)
{
    char text[8192], *end = text;
    for (int i = 0; i < 1000; i++)
        end = stpcpy(end, "x\n");
    snprintf(end, 16, "frames = 7\n");
    load_text(text);
    assert_in_range(lines_said(), 10, 40);
    assert_non_null(strstr(said, "more mistakes"));
    assert_int_equal(loaded->frames, 7);
}

/* The keysyms are those of X11's keysymdef.h. */
TEST(keys_and_scales)
{
    load_text("overlay_key = Shift + CTRL+F12\nmark_key = Page-Up\noverlay_scale = 1.25\n");
    assert_string_equal(said, "");
    assert_int_equal(loaded->overlay_key.keysym, 0xffc9);
    assert_string_equal(value_of("overlay_key"), "ctrl+shift+f12");
    assert_int_equal(loaded->mark_key.keysym, 0xff55);
    assert_int_equal(loaded->overlay_scale_pct, 125);
    load_text("mark_key = none\n");
    assert_int_equal(loaded->mark_key.keysym, 0);
    assert_string_equal(value_of("overlay_scale"), "auto");

    static const char *const bad_keys[] = {"", "f0", "f25", "shift", "shift+", "ctrl+none", "ab"};
    for (size_t i = 0; i < COUNT_OF(bad_keys); i++)
        assert_false(setting_takes(setting_named("mark_key"), bad_keys[i]));
    assert_false(setting_takes(setting_named("overlay_scale"), "0"));
    assert_false(setting_takes(setting_named("overlay_scale"), "8.5"));
}

TEST(the_layer_reads_the_views_and_leaves_the_rest_of_the_section)
{
    static struct named_views views;
    write_file("vklap.ini",
               "[report]\ntop = 5\nlevels = 2;two\nShare.tab = pie\nshare.levels = all\n"
               "[app:game]\nOther.tab = bars\n");
    views_load(&views);
    assert_int_equal(views.count, 1);
    assert_int_equal(views_value(&views, &views.common, VIEW_LEVELS), 2);
    assert_int_equal(views_value(&views, &views.named[0], VIEW_LEVELS), 0);
    assert_int_equal(views_value(&views, &views.named[0], VIEW_TAB), VIEW_TAB_PIE);
    assert_int_equal(views_value(&views, &views.named[0], VIEW_SCALE_MAX_Y), 120);
}

int main(void)
{
    loaded = mmap(NULL, sizeof *loaded, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)
    const struct CMUnitTest tests[] = {
        IN_FOLDER(defaults_need_no_file),
        IN_FOLDER(each_key_reaches_its_field),
        IN_FOLDER(every_way_of_writing_reads_alike),
        IN_FOLDER(values_take_each_form),
        IN_FOLDER(keys_and_scales),
        IN_FOLDER(the_layer_reads_the_views_and_leaves_the_rest_of_the_section),
        IN_FOLDER(quotes_keep_what_would_be_a_comment),
        IN_FOLDER(long_lines_are_whole),
        IN_FOLDER(a_program_has_its_own_section),
        IN_FOLDER(one_file_is_read_and_variables_win),
        IN_FOLDER(a_mistake_costs_one_line_and_nothing_else),
        IN_FOLDER(keys_under_a_bad_section_are_not_applied),
        IN_FOLDER(a_bad_variable_leaves_the_files_value),
        IN_FOLDER(an_unusable_file_leaves_the_variables),
        IN_FOLDER(a_file_of_mistakes_does_not_flood_the_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
