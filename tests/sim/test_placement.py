"""Places where a query is illegal or means nothing."""

from simulation import PASS, TILERS, SimulationTest, busy, logged, stream
from vklap_test import DETAILS

COSTS = {"load_ticks": 700, "store_ticks": 50}


class Suspension(SimulationTest):
    CHAIN = """begin a; label x; dispatch before 1; pass suspend; draw p 30; end_pass; end
        begin empty; end
        begin b; pass resume suspend; draw q 6000; end_pass; end
        begin c; pass resume; draw p 90000; end_pass; dispatch after 200000; end_label; end;"""

    def test_chain_over_command_buffers(self):
        script = self.CHAIN + "submit a b c; idle; submit a b c"
        expected = {"x": 296781, "x/before": 1, "x/after": 200000, f"x/{PASS}": 96780}
        expected |= {f"x/{PASS}/p": 90030, f"x/{PASS}/q": 6000}
        capture = self.measure(script, COSTS)
        self.assert_times(capture, {route: 2 * ns for route, ns in expected.items()})
        self.assertEqual(capture.timer(f"x/{PASS}").count, 2)

    def test_nothing_enters_a_gap_with_any_settings(self):
        for detail in DETAILS:
            with self.subTest(detail=detail):
                script = self.CHAIN + "submit2 a empty b c"
                # Older validation takes the empty command buffer for the end of the chain.
                capture = self.measure(script, COSTS, validate=False, detail=detail, isolate=True)
                self.assertEqual(capture.queue.gpu_total_ns, 296781)

    def test_labels_in_a_gap(self):
        script = """begin a; pass suspend; draw p 30; end_pass; label gap; end
            begin b; end_label; label next; pass resume; draw q 6000; end_pass; end_label; end
            submit a b"""
        capture = self.measure(script, COSTS)
        self.assertEqual(capture.queue.gpu_total_ns, 6780)
        self.assertEqual([capture.timer(name=name).gpu_total_ns for name in "pq"], [30, 6000])

    def test_simultaneous_piece_twice_in_one_chain(self):
        script = """begin a; pass suspend; draw p 30; end_pass; end
            begin b simultaneous; pass resume suspend; draw q 6000; end_pass; end
            begin c; pass resume; draw p 90000; end_pass; end; submit a b b c"""
        capture = self.measure(script, COSTS)
        self.assertEqual(capture.timer(PASS).gpu_total_ns, 102780)
        self.assert_blank(capture, capture.timer(name="q"), "simultaneous_use")

    def test_chain_through_secondaries(self):
        script = """begin s secondary; pass resume suspend; draw q 6000; end_pass; end
            begin t secondary; pass resume; draw r 90000; end_pass; end
            begin a; pass suspend; draw p 30; end_pass; execute s t; dispatch after 1; end
            submit a"""
        capture = self.measure(script, COSTS, validate=False)
        expected = {PASS: 96780, f"{PASS}/p": 30, f"{PASS}/q": 6000, f"{PASS}/r": 90000}
        self.assert_times(capture, expected | {"after": 1})


class Secondaries(SimulationTest):
    def test_pass_with_secondary_contents(self):
        script = """begin s secondary in_pass; draw p 30; draw q 6000; end
            begin t secondary in_pass; label x; draw p 90000; end_label; end;"""
        script += busy("pass secondaries; execute s; execute t; end_pass; dispatch after 1")
        expected = {PASS: 96780, f"{PASS}/p": 30, f"{PASS}/q": 6000, "after": 1}
        expected |= {f"{PASS}/x": 90000, f"{PASS}/x/p": 90000}
        self.assert_times(self.measure(script, COSTS), expected)

    def test_one_secondary_twice(self):
        script = "begin s secondary in_pass simultaneous; draw p 30; end;"
        capture = self.measure(script + busy("pass secondaries; execute s s; end_pass"), COSTS)
        self.assert_times(capture, {PASS: 810, f"{PASS}/p": None})
        self.assert_blank(capture, capture.timer(name="p"), "simultaneous_use")

    def test_work_before_a_secondary_that_has_no_timestamp(self):
        script = """device queues=0:2; begin s secondary simultaneous; set_event e; end
            begin a simultaneous; dispatch p 10; execute s; end; submit a"""
        self.assertEqual(self.measure(script).queue.gpu_total_ns, 10)

    def test_suspended_pieces_with_secondary_contents(self):
        script = """begin s secondary in_pass; draw p 30; end
            begin t secondary in_pass; draw q 6000; end
            begin a; pass secondaries suspend; execute s; end_pass; end
            begin b; pass secondaries resume; execute t; end_pass; end; submit a b"""
        capture = self.measure(script, COSTS, validate=False)
        self.assert_times(capture, {PASS: 6780, f"{PASS}/p": 30, f"{PASS}/q": 6000})


class Tilers(SimulationTest):
    SCRIPT = "begin s secondary in_pass; draw r 90000; end;" + busy("""
        render_pass main subpasses=2; draw p 30; next_subpass; label x; draw q 6000; end_label
        end_pass; pass secondaries; execute s; end_pass; dispatch after 1""")
    INSIDE = ("main/p", "main/x", "main/x/q", f"{PASS}/r")

    def test_only_whole_passes_are_timed(self):
        for name, driver_id in TILERS.items():
            with self.subTest(driver=name):
                gpu = COSTS | {"tiler": 1, "driver_id": driver_id}
                capture = self.measure(self.SCRIPT, gpu, validate=name == "Turnip")
                expected = {"main": 6780, PASS: 90750, "after": 1}
                self.assert_times(capture, expected | dict.fromkeys(self.INSIDE))
                for route in self.INSIDE:
                    self.assert_blank(capture, capture.timer(route), "tiler")
                self.assertIn("tiler", capture.facts["quirks"])

    def test_suspended_pass(self):
        gpu = COSTS | {"tiler": 1, "driver_id": TILERS["ARM"]}
        capture = self.measure(Suspension.CHAIN + "submit a b c", gpu)
        self.assertEqual(capture.timer(f"x/{PASS}").gpu_total_ns, 96780)
        self.assert_blank(capture, capture.timer(name="q"), "tiler")

    def test_per_tile_execution(self):
        script = "device extensions=VK_QCOM_tile_shading;" + busy("""pass; draw p 30
            per_tile on; label x; draw q 6000; end_label; draw r 90000; per_tile off
            end_pass""")
        capture = self.measure(script, COSTS, validate=False)
        self.assertEqual(capture.timer(PASS).gpu_total_ns, 96780)
        self.assert_blank(capture, capture.timer(name="q"), "no_legal_timestamp")


class ProgramsQueries(SimulationTest):
    def test_performance_query(self):
        script = "device extensions=VK_KHR_performance_query chain=performance;"
        script += busy("reset performance 0", "a") + busy(
            "begin_query performance 0; dispatch p 1000; dispatch q 20; end_query performance 0"
        )
        capture = self.measure(script, validate=False, isolate=True)
        self.assertEqual(capture.queue.gpu_total_ns, 1020)
        self.assert_blank(capture, capture.timer("p"), "performance_query")

    def test_statistics_query_keeps_its_count_and_the_times(self):
        script = "device features=statistics;" + busy("""reset invocations 0; dispatch p 1
            begin_query invocations 0; dispatch q 20; end_query invocations 0; dispatch r 300""")
        script += "print invocations 0"
        capture = self.measure(script, output=f"{20 * 64}\n")
        self.assertEqual(capture.column("cs_invocations"), {"p": 64, "q": 20 * 64, "r": 300 * 64})
        capture = self.measure(script, output=f"{20 * 64}\n", statistics="on")
        self.assert_times(capture, {"p": 1, "q": 20, "r": 300})
        self.assertEqual(capture.column("cs_invocations"), {"p": 64, "q": None, "r": 300 * 64})
        self.assert_blank(capture, capture.timer("q"), "program_query", "cs_invocations")

    def test_nothing_follows_a_last_event(self):
        for detail in DETAILS:
            with self.subTest(detail=detail):
                script = busy("label x; dispatch p 100; set_event done; end_label")
                settings = {"detail": detail, "isolate": True}
                run = self.play(script, {"log_stream": 1}, settings=settings)
                self.assertIn("set_event leave", " ".join(stream(run)))
                self.assertEqual(run.capture.queue.gpu_total_ns, 100)


class NewerVulkan(SimulationTest):
    DEVICE = "device extensions=VK_SIM_future;"

    def test_physical_device_function(self):
        self.play(self.DEVICE + "ask_future", output="future 42\n")

    def test_state_setter_costs_nothing(self):
        run = self.play(self.DEVICE + busy("set_future 7; dispatch p 10"))
        self.assertEqual(logged(run, "future_state"), ["7"])
        self.assertEqual((run.capture.timer("p").cs_invocations, run.capture.unmeasured), (640, {}))

    def test_unknown_work_has_a_timer_of_its_own(self):
        commands = "label x; dispatch p 1; draw_future 50000; dispatch q 20; end_label;"
        commands += "pass; draw r 300; draw_future 600000; draw s 3000; end_pass"
        script = self.DEVICE + "has vkCmdDrawFutureSIM;" + busy(commands)
        capture = self.measure(script, output="vkCmdDrawFutureSIM 1\n", validate=False)
        self.assertEqual(capture.timer("x").gpu_total_ns, 50021)
        self.assertEqual(capture.timer(PASS).gpu_total_ns, 603300)
        for name, own_ns in {"p": 1, "q": 20, "r": 300, "s": 3000}.items():
            timer = capture.timer(name=name)
            self.assertEqual((timer.gpu_total_ns, timer.note), (own_ns, ""))
        self.assertEqual(capture.timer("x/p").cs_invocations, 64)
        for parent, own_ns in {"x": 50000, PASS: 600000}.items():
            timer = capture.timer(f"{parent}/(newer command)")
            self.assertEqual(timer.gpu_total_ns, own_ns)
            self.assert_blank(capture, timer, "newer_vulkan", "cs_invocations")

    def test_a_command_that_the_device_lacks_costs_nothing(self):
        script = "has vkCmdDrawFutureSIM;" + busy("dispatch p 10")
        capture = self.measure(script, output="vkCmdDrawFutureSIM 0\n")
        self.assertEqual(capture.timer("p").cs_invocations, 640)

    def test_unknown_structure_in_a_submit(self):
        run = self.play(self.DEVICE + busy("dispatch p 10", submit="future=1 signal=done:1"))
        self.assert_times(run.capture, {"p": 10})

    def test_unknown_structure_before_the_device_masks(self):
        script = busy("dispatch p 10") + "idle; submit work future=1 mask=1; idle; submit work"
        run = self.play(self.DEVICE + script)
        self.assertEqual(logged(run, "device_mask"), ["1"])
        timer = run.capture.timer("p")
        self.assertEqual((timer.count, timer.gpu_total_ns), (3, 10 * timer.timed_count))
        self.assertTrue(timer.timed_count == 3 or timer.notes)
