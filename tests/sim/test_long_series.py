"""Like draws are replayed up to 256 at a time. Each must still be a call and a row of its own."""

from itertools import accumulate

from simulation import PASS, SimulationTest, busy

BAD_TICKS = 77
TICKS = [100 + 3 * n for n in range(600)]


class LongSeries(SimulationTest):
    def draws(self, ticks, gpu=None, **settings):
        script = busy("pass;" + "".join(f"draw p {n};" for n in ticks) + "end_pass")
        capture = self.measure(script, gpu, validate=False, detail="draw", **settings)
        timer = capture.timer(f"{PASS}/p/vkCmdDraw")
        return timer, [row for row in capture.trace if row.timer_id == timer.id]

    def test_each_draw_has_its_own_time_launch_and_statistics(self):
        for statistics in ("on", "off"):
            timer, rows = self.draws(TICKS, statistics=statistics)
            self.assertEqual([row.duration_ns for row in rows], TICKS)
            self.assertEqual([row.launch_x for row in rows], TICKS)
            starts = [row.start_ns - rows[0].start_ns for row in rows]
            self.assertEqual(starts, [0, *accumulate(TICKS[:-1])])
            self.assertEqual((timer.count, timer.timed_count, timer.draws), (600, 600, 600))
            self.assertEqual((timer.gpu_min_ns, timer.gpu_max_ns), (TICKS[0], TICKS[-1]))
            self.assertEqual(timer.parent.gpu_total_ns, sum(TICKS))
            if statistics == "on":
                self.assertEqual([row.ia_vertices for row in rows], TICKS)
                self.assertEqual({timer.ia_vertices, timer.parent.ia_vertices}, {sum(TICKS)})

    def test_a_bad_timestamp_ends_the_series(self):
        timer, rows = self.draws([*TICKS[:300], BAD_TICKS, 5], {"rewind_ticks": BAD_TICKS})
        self.assertEqual([row.duration_ns for row in rows[:301]], [*TICKS[:300], None])
        self.assertEqual(timer.count, 302)
        self.assertIn("bad_timestamp", timer.notes)
