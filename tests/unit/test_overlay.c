/* The layout, on results and windows of every size, and the matching of keys. */
#include "core/base/array.h"
#include "core/overlay/keyboard.h"
#include "core/overlay/panel.h"

#include <linux/input-event-codes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static uint32_t draw_below(uint32_t limit)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(state >> 33) % limit;
}

/* From nothing to an hour, or a blank. */
static uint64_t any_ns(void)
{
    return draw_below(8) ? (UINT64_C(3600000000000) >> draw_below(44)) : BLANK;
}

/* Its figures need not add up. */
static struct live *any_live(void)
{
    size_t count = draw_below(LIVE_MAX_TIMERS + 1);
    struct live *live = calloc(1, sizeof *live + count * sizeof *live->timers);
    assert_non_null(live);
    live->window = draw_below(3);
    live->head =
        (struct live_head){.frame_count = draw_below(RECENT_FRAMES + 1),
                           .frame_mean_ns = any_ns(),
                           .frame_max_ns = any_ns(),
                           .fps_tenths = any_ns(),
                           .bound = draw_below(BOUND_COUNT + 1),
                           .hitch = {any_ns(), any_ns(), any_ns(), any_ns(), any_ns(), "why"}};
    for (size_t i = 0; i < RECENT_FRAMES; i++) {
        live->head.frame_ns[i] = any_ns();
        live->head.gpu_busy_ns[i] = any_ns();
    }
    for (uint32_t i = 0; i < count; i++, live->timer_count++) {
        struct live_timer *timer = &live->timers[i];
        timer->parent = i && draw_below(16) ? i - 1 - draw_below(i < 4 ? i : 4) : LIVE_NO_PARENT;
        timer->depth = timer->parent == LIVE_NO_PARENT ? 0 : live->timers[timer->parent].depth + 1;
        timer->gpu = timer->cpu =
            (struct live_figures){any_ns(), any_ns(), any_ns(), any_ns(), any_ns()};
        for (size_t at = draw_below(LIVE_TEXT_BYTES); at-- > 0;)
            timer->title[at] = (char)(1 + draw_below(255));
        for (size_t frame = 0; frame < RECENT_FRAMES; frame++)
            timer->gpu_history_ns[frame] = draw_below(8) ? (float)draw_below(50000000) : -1;
    }
    return live;
}

static void the_panel_stays_in_the_window(void **state)
{
    (void)state;
    static struct picture picture;
    static struct settings settings = {.overlay_key = {'v', 15}, .mark_key = {'m', 15}};
    int drawn = 0;
    for (int round = 0; round < 1500; round++) {
        struct panel_view view = {"a view", {0}};
        for (enum view_key key = 0; key < VIEW_KEY_COUNT; key++)
            view.values[key] = draw_below(2);
        view.values[VIEW_TAB] = draw_below(4);
        view.values[VIEW_PLOT_HEIGHT] = 50 + draw_below(1951);
        view.values[VIEW_PIE_LEVELS] = 1 + draw_below(256);
        view.values[VIEW_SCALE_MAX_Y] = 100 + draw_below(9901);
        settings.overlay_position = draw_below(4);
        settings.overlay_scale_pct = draw_below(2) ? 0 : 50 + draw_below(751);
        struct live *live = any_live();
        struct panel_request request = {live,
                                        &view,
                                        &settings,
                                        1 + draw_below(4000 >> draw_below(4)),
                                        1 + draw_below(4000 >> draw_below(4)),
                                        true,
                                        draw_below(2)};
        panel_draw(&picture, &request);
        free(live);
        if (picture.shape_count == 0)
            continue;
        drawn++;
        assert_true(picture.left_px + picture.width_px <= request.width_px);
        assert_true(picture.top_px + picture.height_px <= request.height_px);
        for (uint32_t i = 0; i < 4 * picture.shape_count; i++) {
            struct point corner = picture.shapes[i / 4].corners[i % 4];
            assert_true(corner.x >= 0 && corner.x <= (float)picture.width_px);
            assert_true(corner.y >= 0 && corner.y <= (float)picture.height_px);
        }
    }
    assert_true(drawn > 750);
}

static enum key_action press(struct keyboard *keyboard, uint32_t code, bool is_press)
{
    return keyboard_follow(keyboard, keysym_of_linux_code(code), is_press);
}

static void a_chord_acts_once_and_needs_just_its_modifiers(void **state)
{
    (void)state;
    struct keyboard keyboard = {0};
    assert_true(key_chord_parse("shift+f7", &keyboard.chords[KEY_ACTION_VIEW]));
    assert_int_equal(press(&keyboard, KEY_VOLUMEUP, true), KEY_ACTION_NONE); /* no mark key */
    press(&keyboard, KEY_LEFTSHIFT, true);
    press(&keyboard, KEY_RIGHTSHIFT, true);
    press(&keyboard, KEY_LEFTSHIFT, false);
    assert_int_equal(press(&keyboard, KEY_F7, true), KEY_ACTION_VIEW);
    assert_int_equal(press(&keyboard, KEY_F7, true), KEY_ACTION_NONE); /* a repeat */
    assert_int_equal(press(&keyboard, KEY_F7, false), KEY_ACTION_NONE);
    press(&keyboard, KEY_LEFTALT, true);
    assert_int_equal(press(&keyboard, KEY_F7, true), KEY_ACTION_NONE);
    keyboard_release_all(&keyboard);
    assert_int_equal(press(&keyboard, KEY_F7, true), KEY_ACTION_NONE);
}

static void each_kind_of_key_has_its_linux_code(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        uint32_t code;
    } keys[] = {
        {"f1", KEY_F1},
        {"f10", KEY_F10},
        {"f12", KEY_F12},
        {"f24", KEY_F24},
        {"0", KEY_0},
        {"p", KEY_P},
        {"l", KEY_L},
        {"m", KEY_M},
        {"home", KEY_HOME},
        {"end", KEY_END},
        {"insert", KEY_INSERT},
        {"delete", KEY_DELETE},
        {"page_up", KEY_PAGEUP},
        {"page_down", KEY_PAGEDOWN},
        {"pause", KEY_PAUSE},
        {"scroll_lock", KEY_SCROLLLOCK},
        {"print", KEY_SYSRQ},
        {"tab", KEY_TAB},
        {"space", KEY_SPACE},
        {"grave", KEY_GRAVE},
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        struct key_chord chord;
        assert_true(key_chord_parse(keys[i].name, &chord));
        assert_int_equal(keysym_of_linux_code(keys[i].code), chord.keysym);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_panel_stays_in_the_window),
        cmocka_unit_test(a_chord_acts_once_and_needs_just_its_modifiers),
        cmocka_unit_test(each_kind_of_key_has_its_linux_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
