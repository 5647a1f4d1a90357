"""A game under vkd3d-proton: long chains, many look-ups, three queues and a present thread."""

from collections import Counter

from simulation import MS, SimulationTest, logged
from vkd3d import CHAIN, DISPATCHES, DRAWS, FIFO, MESH_GROUPS, UPLOAD, game

# An NVIDIA GPU has all three kinds of queue. With free drains, a time is just its work.
GPU = {"profile": "nvidia", "drain_ticks": 0}


class Measurements(SimulationTest):
    FRAMES = 6

    def test_every_timer_and_statistic(self):
        capture = self.play(game(self.FRAMES), GPU).capture
        self.assertEqual(capture.facts["engine"], "vkd3d")
        self.assertEqual(capture.unmeasured, {"indirect": self.FRAMES})  # only a launch size
        self.assertEqual(len(capture.frames), self.FRAMES)

        def per_frame(column, names):
            return {name: capture.timer(name=name)[column] / self.FRAMES for name in names}

        work = DISPATCHES | DRAWS | {"rocks": MESH_GROUPS, "vkCmdCopyBuffer": UPLOAD}
        self.assertEqual(per_frame("gpu_total_ns", work), work)
        invocations = {name: 64 * groups for name, groups in DISPATCHES.items()}
        self.assertEqual(per_frame("cs_invocations", DISPATCHES), invocations)
        for column in ("ia_vertices", "vs_invocations"):
            self.assertEqual(per_frame(column, DRAWS), DRAWS)
        fragments = {name: 10 * work[name] for name in ("opaque", "glass", "blit", "rocks")}
        self.assertEqual(per_frame("fs_invocations", fragments), fragments)
        self.assertEqual(per_frame("mesh_invocations", ["rocks"]), {"rocks": 32 * MESH_GROUPS})

    def test_transfer_queue_is_timed(self):
        capture = self.play(game(self.FRAMES), GPU).capture
        uploads = [row.gpu_ns for row in capture.submits if row.queue.startswith("transfer")]
        self.assertEqual(uploads, [UPLOAD] * self.FRAMES)

    def test_looking_up_commands_adds_no_timestamp(self):
        script = game(self.FRAMES)
        added = [
            self.play(text, GPU).capture.number("added_timestamps")
            for text in (script, script.replace("look_up_unused", ""))
        ]
        self.assertEqual(added[0], added[1])

    def test_the_driver_gets_every_feature(self):
        (enabled,) = logged(self.play(game(1), GPU), "device")
        named_as_features = set(CHAIN.split()) - {"mesh", "vulkan13", "vulkan12_host_reset"}
        self.assertLessEqual(named_as_features | {"hostQueryReset"}, set(enabled.split(",")))

    def test_vsync_holds_though_presents_switch_modes(self):
        immediate = 0
        for vsync, mode in (("app", FIFO), ("on", FIFO), ("off", immediate)):
            with self.subTest(vsync=vsync):
                gpu = GPU | {"present_modes": 1 << immediate, "log_stream": 1}
                run = self.play(game(3), gpu, settings={"vsync": vsync})
                self.assertEqual(logged(run, "presented_in_mode"), [str(mode)] * 3)


class Verdicts(SimulationTest):
    """A stall of the machine can change the verdict of the frames around it, but not of most."""

    FRAMES = 48

    def bounds(self, cpu_ms, refresh_hz, compositor, helper, present_id):
        gpu = GPU | {"refresh_ticks": 1000 * MS // refresh_hz, "compositor": compositor}
        capture = self.play(game(self.FRAMES, cpu_ms, helper, present_id), gpu).capture
        waits = [row for row in capture.host if "WaitForPresent" in row.call]
        self.assertEqual(len(waits), self.FRAMES if helper else 0)
        bounds = Counter(frame.bound for frame in capture.frames)
        self.assertNotIn("", bounds)
        self.assertEqual(capture.number("frames_bound_cpu"), bounds["cpu"])
        return bounds

    def test_a_slow_loop_is_bound_by_the_cpu(self):
        for helper, compositor, present_id in (
            ("", 0, "id"),
            ("present_thread", 0, "id"),
            ("present_thread", 1, "id"),
            ("present_thread in_flight=3", 1, "id2"),
        ):
            with self.subTest(helper=helper, compositor=compositor, present_id=present_id):
                bounds = self.bounds(22, 60, compositor, helper, present_id)
                self.assertGreaterEqual(bounds["cpu"], 0.8 * self.FRAMES, bounds)

    def test_a_loop_that_the_display_holds_is_bound_by_it(self):
        """The display is slow, so that a thread that wakes late still sees an even pace."""
        for in_flight, compositor, present_id in ((2, 0, "id"), (3, 0, "id2"), (3, 1, "id")):
            with self.subTest(in_flight=in_flight, compositor=compositor, present_id=present_id):
                helper = f"present_thread in_flight={in_flight}"
                bounds = self.bounds(3, 20, compositor, helper, present_id)
                self.assertGreater(bounds["display"], self.FRAMES / 2, bounds)

    def test_a_wait_that_only_spans_the_work_changes_nothing(self):
        """With no refresh to wait for, as on a display of variable rate, the paces always match."""
        script = game(self.FRAMES, 44).replace("opaque 12000", f"opaque {20 * MS}")
        capture = self.play(script, GPU | {"refresh_ticks": 0}).capture
        bounds = Counter(frame.bound for frame in capture.frames)
        self.assertGreater(bounds["cpu"], self.FRAMES / 2, bounds)
