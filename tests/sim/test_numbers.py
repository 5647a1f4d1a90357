"""What docs/numbers.md promises, to the nanosecond. A tick is a nanosecond here."""

import math
import random
import statistics

from simulation import MS, PASS, SimulationTest, busy, stream

COSTS = {"load_ticks": 700, "store_ticks": 50, "barrier_ticks": 3}
SCENE = busy("""
    label shadows; pass; draw depth 3000; draw depth 6000; end_pass; end_label
    pass; draw opaque 30000; label ui; draw text 600; end_label; draw opaque 90000; end_pass
    label post; dispatch blur 200000; dispatch blur 400000; copy 5000; end_label""")
SCENE_NS = 9750 + 121350 + 605000


class Laps(SimulationTest):
    def test_default_detail(self):
        capture = self.measure(SCENE, COSTS)
        expected = {
            "shadows": 9750,
            f"shadows/{PASS}": 9750,
            f"shadows/{PASS}/depth": 9000,
            PASS: 121350,
            f"{PASS}/opaque": 120000,
            f"{PASS}/ui": 600,
            f"{PASS}/ui/text": 600,
            "post": 605000,
            "post/blur": 600000,
            "post/vkCmdCopyBuffer": 5000,
        }
        self.assert_times(capture, expected)
        self.assertEqual(capture.timer(PASS).gpu_self_ns, 750)
        self.assertEqual((capture.queue.gpu_total_ns, capture.queue.gpu_self_ns), (SCENE_NS, 0))
        self.assertEqual([capture.timer(name=n).count for n in ("depth", "opaque")], [1, 2])
        self.assertEqual(capture.unmeasured, {})

    def test_detail_submit(self):
        capture = self.measure(SCENE, COSTS, detail="submit")
        self.assert_times(capture, {})
        self.assertEqual(capture.queue.gpu_total_ns, SCENE_NS)

    def test_detail_pass(self):
        capture = self.measure(SCENE, COSTS, detail="pass")
        expected = {"shadows": 9750, f"shadows/{PASS}": 9750, PASS: 121350, "post": 605000}
        self.assert_times(capture, expected)

    def test_detail_draw(self):
        capture = self.measure(SCENE, COSTS, detail="draw")
        draws = capture.runs(capture.timer(f"shadows/{PASS}/depth/vkCmdDraw"))
        self.assertEqual([(r.launch_x, r.duration_ns) for r in draws], [(3000, 3000), (6000, 6000)])
        self.assertEqual(capture.queue.gpu_total_ns, SCENE_NS)

    def test_trace_rows_follow_one_another(self):
        capture = self.measure(SCENE, COSTS, validate=False)
        (batch,) = capture.submits
        rows = capture.runs(capture.timer("post/blur")) + capture.runs(capture.timer(name="text"))
        starts = [row.start_ns - batch.start_ns for row in rows]
        self.assertEqual(starts, [131100, 331100, 9750 + 700 + 30000])
        self.assertEqual((batch.end_ns - batch.start_ns, batch.gpu_ns), (SCENE_NS, SCENE_NS))

    def test_labels_that_cross_a_pass_boundary(self):
        script = busy("""label a; pass; draw one 30; end_label; draw two 6000; end_pass
            pass; label b; draw one 90000; end_pass; dispatch three 400000; end_label""")
        expected = {
            "a": 0,
            PASS: 96030 + 2 * 750,
            f"{PASS}/a": 30,
            f"{PASS}/a/one": 30,
            f"{PASS}/two": 6000,
            f"{PASS}/b": 90000,
            f"{PASS}/b/one": 90000,
            "b": 400000,
            "b/three": 400000,
        }
        self.assert_times(self.measure(script, COSTS), expected)

    def test_idle_time_is_in_no_timer(self):
        script = """queue_label level; begin a; label long; dispatch p 1000; end; submit a
            idle; sleep 30
            begin b; dispatch p 200; end_label; end; submit b; end_queue_label"""
        capture = self.measure(script)
        self.assert_times(capture, {"level": 1200, "level/long": 1200, "level/long/p": 1200})
        label = capture.timer("level/long")
        self.assertEqual((label.count, label.gpu_max_ns), (1, 1200))
        rows = [(row.duration_ns, row.continued) for row in capture.runs(label)]
        self.assertEqual(rows, [(1000, 0), (200, 1)])
        self.assertEqual(capture.number("gpu_busy_ns"), 1200)
        self.assertGreaterEqual(capture.number("gpu_span_ns"), 30 * MS)

    def test_copying_results_is_in_no_timer(self):
        script = "begin a simultaneous; dispatch p 1000; end; submit a a / a; submit2 a"
        capture = self.measure(script, {"copy_ticks": 77777})
        self.assert_times(capture, {"p": 4000})
        self.assertEqual((capture.queue.gpu_total_ns, capture.timer("p").count), (4000, 4))

    def test_wait_for_a_semaphore_is_flagged(self):
        script = busy("dispatch p 1000", submit="wait=gate:1") + "sleep 20; signal gate:1"
        (batch,) = self.measure(script).submits
        self.assertEqual((batch.wait_semaphores, batch.gpu_ns), (1, 1000))
        self.assertGreaterEqual(batch.start_ns - batch.submit_ns, 20 * MS)


class Barriers(SimulationTest):
    def own_times(self, commands, **settings):
        capture = self.measure(busy(commands), {"barrier_ticks": 3}, **settings)
        return {t.route: t.gpu_self_ns for t in capture.timers if t.gpu_self_ns}

    def test_the_work_after_it_pays(self):
        times = self.own_times(
            "dispatch a 100; barrier; dispatch b 2000; barrier; barrier; copy 40"
        )
        self.assertEqual(times, {"a": 100, "b": 2003, "vkCmdCopyBuffer": 46})

    def test_first_in_a_command_buffer(self):
        self.assertEqual(self.own_times("barrier; dispatch a 100"), {"a": 103})

    def test_before_a_boundary_the_label_around_it_pays(self):
        times = self.own_times("""label outer; dispatch a 100; barrier
            label inner; dispatch b 2000; barrier; end_label
            barrier; pass; draw c 30000; end_pass; end_label""")
        expected = {"outer": 6, "outer/a": 100, "outer/inner": 3, "outer/inner/b": 2000}
        self.assertEqual(times, expected | {f"outer/{PASS}/c": 30000})

    def test_last_in_a_command_buffer_the_queue_pays(self):
        self.assertEqual(self.own_times("dispatch a 100; barrier"), {"a": 100, "": 3})

    def test_among_draws_the_pipeline_before_it_pays(self):
        times = self.own_times(
            "render_pass main; draw a 30; barrier; draw a 600; barrier; draw b 9000; end_pass"
        )
        self.assertEqual(times, {"main/a": 636, "main/b": 9000})

    def test_at_detail_draw_it_is_a_timer(self):
        times = self.own_times("dispatch a 100; barrier; dispatch b 2000; barrier", detail="draw")
        expected = {"a/vkCmdDispatch": 100, "b/vkCmdDispatch": 2000, "vkCmdPipelineBarrier": 6}
        self.assertEqual(times, expected)


class Overlap(SimulationTest):
    SCRIPT = busy("dispatch a 1000; dispatch b 1000; pass; draw c 900; draw d 900; end_pass")
    GPU = {"overlap_ticks": 400, "log_stream": 1}

    def test_a_lap_is_the_advance_in_completion_time(self):
        expected = {"a": 1000, "b": 600, PASS: 1000, f"{PASS}/c": 500, f"{PASS}/d": 500}
        self.assert_times(self.measure(self.SCRIPT, self.GPU), expected)

    def test_isolate_gives_stand_alone_costs_outside_passes(self):
        capture = self.measure(self.SCRIPT, self.GPU, isolate=True)
        expected = {"a": 1000, "b": 1000, PASS: 1400, f"{PASS}/c": 900, f"{PASS}/d": 500}
        self.assert_times(capture, expected)
        self.assertEqual(capture.facts["setting_isolate"], "on")

    def test_on_nvidia_only_the_first_timestamp_holds_work_back(self):
        gpu, settings = self.GPU | {"driver_id": 4}, {"statistics": False}
        run = self.play(self.SCRIPT, gpu, settings=settings, validation=True)
        work = [name for name in stream(run) if name in ("+stamp", "+barrier", "dispatch")]
        self.assertIn("+stamp +barrier dispatch +stamp dispatch", " ".join(work))
        self.assertEqual(run.capture.timer("b").gpu_total_ns, 600)

    def test_isolating_barrier_follows_the_timestamp(self):
        settings = {"isolate": True, "statistics": False}
        commands = " ".join(stream(self.play(self.SCRIPT, self.GPU, settings=settings)))
        self.assertIn("dispatch +stamp +barrier dispatch", commands)


class Distributions(SimulationTest):
    def check_runs(self, durations):
        commands = ";".join(f"dispatch p {ticks}" for ticks in durations)
        timer = self.measure(busy(commands), validate=False).timer("p")
        ranked = sorted(durations)
        exact = [len(ranked), sum(ranked), ranked[0], ranked[-1], durations[0], durations[-1]]
        columns = "timed_count gpu_total_ns gpu_min_ns gpu_max_ns gpu_first_ns gpu_last_ns"
        self.assertEqual([timer[column] for column in columns.split()], exact)
        self.assertAlmostEqual(timer.gpu_mean_ns, statistics.mean(durations), delta=0.5)
        self.assertAlmostEqual(timer.gpu_stddev_ns, statistics.stdev(durations), delta=0.51)
        for percent in (50, 95, 99):
            nearest_rank = ranked[math.ceil(len(ranked) * percent / 100) - 1]
            measured = timer[f"gpu_p{percent}_ns"]
            self.assertAlmostEqual(measured, nearest_rank, delta=nearest_rank / 100)

    def test_random_runs(self):
        for seed in range(6):
            with self.subTest(seed=seed):
                draw = random.Random(seed)
                count = draw.choice([7, 20, 100, 1000])
                self.check_runs([int(10 ** draw.uniform(0, 1 + seed)) for _ in range(count)])

    def test_slow_first_run(self):
        self.check_runs([10 * MS] + [100_000] * 30)

    def test_small_spread_of_long_runs(self):
        self.check_runs([20 * MS + 1, 20 * MS + 3, 20 * MS + 8])

    def test_one_run_has_no_deviation(self):
        timer = self.measure(busy("dispatch p 12345"), validate=False).timer("p")
        self.assertEqual((timer.gpu_p50_ns, timer.gpu_stddev_ns), (12345, None))


class Statistics(SimulationTest):
    """Of N vertices the GPU counts N/3 primitives, N/6 after clipping, and 10N fragments."""

    DEVICE = "device features=geometry extensions=VK_EXT_mesh_shader chain=vulkan13,mesh,multiview;"

    def counted(self, timer):
        names = "ia_vertices gs_invocations tcs_patches fs_invocations mesh_invocations"
        return [timer[name] for name in names.split()]

    def test_counter_of_a_missing_stage_is_blank(self):
        script = self.DEVICE + busy("""pass; draw depth 60 stages=vert; draw plain 600
            draw fur 6000 stages=vert,geom,frag; draw_mesh rocks 5; end_pass; dispatch p 2""")
        capture = self.measure(script)
        self.assertEqual(self.counted(capture.timer(name="depth")), [60, None, None, None, None])
        self.assertEqual(self.counted(capture.timer(name="plain")), [600, None, None, 6000, None])
        self.assertEqual(self.counted(capture.timer(name="fur")), [6000, 2000, None, 60000, None])
        self.assertEqual(self.counted(capture.timer(name="rocks"))[:4], [None, None, None, 50])
        self.assertEqual(self.counted(capture.queue)[:4], [6660, 2000, None, 66050])
        self.assertIn(capture.queue.mesh_invocations, (None, 5 * 32))
        self.assertEqual(capture.queue.cs_invocations, 128)

    def test_garbage_stays_out_of_a_lap_with_several_pipelines(self):
        script = self.DEVICE + busy(
            "pass; draw depth 60 stages=vert; draw fur 6000 stages=vert,geom,frag;"
            "draw plain 600; end_pass"
        )
        timer = self.measure(script, detail="pass").timer(PASS)
        self.assertEqual(self.counted(timer), [6660, 2000, None, 66000, None])

    def test_views_are_summed(self):
        script = self.DEVICE + busy("pass views=7; draw a 60; draw b 600; end_pass")
        capture = self.measure(script)
        self.assertEqual(
            capture.column("vs_invocations"), {PASS: 1980, f"{PASS}/a": 180, f"{PASS}/b": 1800}
        )
        self.assert_times(capture, {PASS: 660, f"{PASS}/a": 60, f"{PASS}/b": 600})

    def test_device_without_statistics(self):
        script = busy("dispatch p 100; pass; draw d 30; end_pass")
        gpu = {"without": "pipelineStatisticsQuery"}
        capture = self.measure(script, gpu)
        self.assertEqual(capture.timer("p").cs_invocations, 100 * 64)
        self.assert_blank(capture, capture.timer(name="d"), "no_statistics", "vs_invocations")
        capture = self.measure(script, gpu, statistics="on")
        self.assertEqual(capture.timer("p").gpu_total_ns, 100)
        self.assert_blank(capture, capture.timer("p"), "no_statistics", "cs_invocations")
