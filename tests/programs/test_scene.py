"""The scene in scene.c gives the same exact counts however it is recorded and submitted."""

import itertools

from vklap_test import DETAILS, STATISTICS, LayerTest, driver, program

EXECUTIONS = 3
PIXELS = 64 * 32
WORKGROUP = 64
PASS_NAMES = {"pass": "main", "dynamic": "pass 64x32 R8G8B8A8_UNORM"}

# One execution. Route: the coarsest detail that has it, kind, runs, draws, dispatches, triangles
# and workgroups.
SCENE = {
    "scene": ("pass", "label", 1, 3, 3, 11, 29),
    "scene/vkCmdFillBuffer": ("pipeline", "transfer", 1, 0, 0, 0, 0),
    "scene/vkCmdPipelineBarrier": ("draw", "barrier", 2, 0, 0, 0, 0),
    "scene/simulate": ("pass", "label", 1, 0, 3, 0, 29),
    "scene/simulate/vkCmdPipelineBarrier": ("draw", "barrier", 3, 0, 0, 0, 0),
    "scene/simulate/advect": ("pipeline", "pipeline", 2, 0, 2, 0, 2 + 3),
    "scene/simulate/advect/vkCmdDispatch": ("draw", "dispatch", 2, 0, 2, 0, 2 + 3),
    "scene/simulate/project": ("pipeline", "pipeline", 1, 0, 1, 0, 4 * 3 * 2),
    "scene/simulate/project/vkCmdDispatch": ("draw", "dispatch", 1, 0, 1, 0, 4 * 3 * 2),
    "scene/{}": ("pass", "pass", 1, 3, 0, 11, 0),
    "scene/{}/opaque": ("pipeline", "label", 1, 2, 0, 2 + 5, 0),
    "scene/{}/opaque/stone": ("pipeline", "pipeline", 1, 2, 0, 2 + 5, 0),
    "scene/{}/opaque/stone/vkCmdDraw": ("draw", "draw", 2, 2, 0, 2 + 5, 0),
    "scene/{}/glass": ("pipeline", "pipeline", 1, 1, 0, 4, 0),
    "scene/{}/glass/vkCmdDraw": ("draw", "draw", 1, 1, 0, 4, 0),
}

# The batch that reads the image back, once.
READBACK = {
    "vkCmdCopyImageToBuffer": ("pipeline", "transfer", 1, 0, 0, 0, 0),
    "vkCmdPipelineBarrier": ("draw", "barrier", 2, 0, 0, 0, 0),
}


def expected_timers(detail, rendering):
    return {
        route.format(PASS_NAMES[rendering]): (kind, *(times * count for count in counts))
        for table, times in ((SCENE, EXECUTIONS), (READBACK, 1))
        for route, (coarsest, kind, *counts) in table.items()
        if DETAILS.index(coarsest) <= DETAILS.index(detail)
    }


class Scene(LayerTest):
    def check(self, capture, detail="pipeline", rendering="pass", statistics=True):
        expected = expected_timers(detail, rendering)
        self.assertEqual(capture.facts["state"], "complete")
        self.assertEqual(capture.facts["setting_detail"], detail)
        self.assertEqual(capture.queue.count, EXECUTIONS + 1)
        self.assertEqual(capture.column("count"), {r: row[1] for r, row in expected.items()})

        excuses = {"no_statistics", "newer_vulkan"}
        counted = statistics and detail != "submit"
        for route, (kind, _, draws, dispatches, triangles, workgroups) in expected.items():
            timer = capture.timer(route)
            self.assertEqual((timer.kind, timer.draws, timer.dispatches), (kind, draws, dispatches))
            if counted:
                self.check_statistics(timer, triangles, workgroups)
            if kind == "pass":
                self.assertEqual(timer.area_pixels, PIXELS)

        for timer in capture.timers:
            self.assertLessEqual(timer.notes, excuses, timer.path)
            self.assertEqual(timer.timed_count, timer.count, timer.path)
            self.check_against_trace(timer, [row.duration_ns for row in capture.runs(timer)])
            if not counted:
                self.assertEqual({timer[column] for column in STATISTICS}, {None}, timer.path)
        self.assertGreater(capture.queue.gpu_total_ns, 0)
        self.assertEqual(capture.queue.gpu_total_ns, sum(row.gpu_ns for row in capture.submits))
        self.assertEqual(capture.queue.draws, None if detail == "submit" else 3 * EXECUTIONS)

    def check_statistics(self, timer, triangles, workgroups):
        expected = dict.fromkeys(STATISTICS)
        if workgroups:
            expected["cs_invocations"] = WORKGROUP * workgroups
        if triangles and driver().statistics:  # a dispatch is counted with no query
            expected |= dict.fromkeys(("ia_vertices", "vs_invocations"), 3 * triangles)
            expected |= dict.fromkeys(("ia_primitives", "clip_invocations"), triangles)
            self.assertGreaterEqual(timer.clip_primitives, triangles)
            self.assertGreaterEqual(timer.fs_invocations, PIXELS * triangles)
            del expected["clip_primitives"], expected["fs_invocations"]
            if driver().lavapipe and driver().mesa >= 26:
                expected["fs_invocations"] = PIXELS * triangles
        self.assertEqual({column: timer[column] for column in expected}, expected, timer.path)

    def check_against_trace(self, timer, runs_ns):
        summary = (timer.count, timer.gpu_total_ns, timer.gpu_min_ns, timer.gpu_max_ns)
        self.assertEqual(summary, (len(runs_ns), sum(runs_ns), min(runs_ns), max(runs_ns)))
        self.assertEqual((timer.gpu_first_ns, timer.gpu_last_ns), (runs_ns[0], runs_ns[-1]))

    def check_everywhere(self, recording, ways=(("pass", "submit"), ("dynamic", "submit2"))):
        for rendering, call in ways:
            command = program("scene", recording, rendering, call)
            baseline = self.launch(command, layer=False, validation=True)
            for detail in DETAILS:
                with self.subTest(rendering=rendering, call=call, detail=detail):
                    settings = {"detail": detail}
                    for capture in self.profile(command, baseline=baseline, settings=settings):
                        self.check(capture, detail, rendering)

    def test_recorded_for_each_submit(self):
        self.check_everywhere("fresh", itertools.product(PASS_NAMES, ("submit", "submit2")))

    def test_recorded_once(self):
        self.check_everywhere("reused")

    def test_recorded_once_and_in_flight_several_times(self):
        self.check_everywhere("in_flight")

    def test_split_over_command_buffers(self):
        self.check_everywhere("split")

    def test_in_secondaries(self):
        self.check_everywhere("secondaries")

    def test_isolate_changes_no_count(self):
        for recording, detail in itertools.product(("fresh", "secondaries"), DETAILS):
            with self.subTest(recording=recording, detail=detail):
                settings = {"isolate": True, "detail": detail}
                for capture in self.profile(program("scene", recording), settings=settings):
                    self.assertEqual(capture.facts["setting_isolate"], "on")
                    self.check(capture, detail)

    def test_statistics_off(self):
        for capture in self.profile(program("scene", "fresh"), settings={"statistics": False}):
            self.check(capture, statistics=False)
            self.assertFalse(set(STATISTICS) & set(capture.headers["trace"]))

    def test_trace_has_launch_sizes_and_statistics_of_each_command(self):
        capture = self.launch(program("scene", "reused"), settings={"detail": "draw"}).capture
        launches = {
            "scene/simulate/advect/vkCmdDispatch": [(2, 1, 1), (3, 1, 1)],
            "scene/simulate/project/vkCmdDispatch": [(4, 3, 2)],
            "scene/main/opaque/stone/vkCmdDraw": [(6, 1, 1), (3, 5, 1)],
        }
        for route, sizes in launches.items():
            timer = capture.timer(route)
            rows = capture.runs(timer)
            found = [(row.launch_x, row.launch_y, row.launch_z or 1) for row in rows]
            self.assertEqual(found, sizes * EXECUTIONS)
            if driver().statistics:
                column, each = ("ia_vertices", 1) if timer.draws else ("cs_invocations", WORKGROUP)
                counts = [each * x * y * z for x, y, z in found]
                self.assertEqual([row[column] for row in rows], counts)

    def test_capture_names_the_program_and_the_driver(self):
        run = self.launch(program("scene", "fresh", "pass", "submit", "secret-argument"))
        expected = {
            "program": "scene",
            "application": "Known scene",
            "pid": str(run.pid),
            "driver": driver().name,
            "driver_info": driver().info,
            "capture_id": run.capture.folder.name,
            "frame_source": "none",
            "frames": "0",
            "submits": str(EXECUTIONS + 1),
        }
        self.assertEqual({key: run.capture.facts[key] for key in expected}, expected)
        self.assertRegex(run.capture.facts["api_version"], r"^1\.0\b")
        self.assertRegex(run.capture.folder.name, rf"^scene-[\d-]+-{run.pid}-\d+$")
        self.assertEqual({timer.scope for timer in run.capture.timers}, {"once"})
        for file in run.capture.folder.iterdir():
            self.assertNotIn(b"secret-argument", file.read_bytes())
