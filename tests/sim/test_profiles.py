"""What the layer costs on real drivers, and how it avoids their bugs."""

from simulation import PASS, SimulationTest, busy, drains, logged, stream
from vklap_test.capture import STATISTICS

PROFILES = ("radv_rdna2", "anv", "turnip", "nvidia")
DRAIN_TICKS, TILES = 1000, 12

BATCHES = 2
SCENE = """device features=geometry
    begin a; dispatch cull 3000; dispatch sort 5000; dispatch spawn 7000 indirect; barrier
    pass; draw depth 6000 stages=vert; draw opaque 12000
    draw fur 2400 stages=vert,geom,frag; draw glass 1800; end_pass; copy 900; end
    begin b; render_pass post; draw tone 600; end_pass; dispatch blur 400; end
    submit a b; idle; submit a b"""
DIRECT = {"cull": 3000, "sort": 5000, "blur": 400}
INDIRECT = {"spawn": 7000}
DRAWS = {"depth": 6000, "opaque": 12000, "fur": 2400, "glass": 1800, "tone": 600}
WORK = DIRECT | INDIRECT | DRAWS
# Each dispatch, the barrier, the copy and both passes. Inside the passes, a tiler has no more laps;
# other GPUs have one for each draw, and tell loading from storing.
TILER_LAPS = 4 + 1 + 1 + 2
LAPS = TILER_LAPS + len(DRAWS) + 2

# The pipelines whose statistics can be had with no drain.
FREE = {
    "radv_rdna2": set(WORK) - {"fur"},
    "anv": set(DIRECT),
    "turnip": set(DIRECT),
    "nvidia": set(WORK),
}


def counts(name, tiles=1):
    """The statistics of one pipeline of the scene, by the rates in driver/query_slots.c."""
    size = BATCHES * WORK[name]
    if name not in DRAWS:
        return {"cs_invocations": 64 * size}
    vertices = size * tiles
    expected = {
        "ia_vertices": vertices,
        "ia_primitives": vertices // 3,
        "vs_invocations": vertices,
        "clip_invocations": vertices // 3,
        "clip_primitives": vertices // 6,
    }
    if name != "depth":
        expected["fs_invocations"] = 10 * size
    if name == "fur":
        expected |= {"gs_invocations": vertices // 3, "gs_primitives": 2 * vertices // 3}
    return expected


def counted(timer):
    return {column: timer[column] for column in STATISTICS if timer[column] is not None}


class Costs(SimulationTest):
    def scene(self, profile, gpu=None, **settings):
        gpu = {"profile": profile, "log_stream": 1} | (gpu or {})
        return self.play(SCENE, gpu, settings=settings)

    def test_defaults_drain_only_at_timestamps_and_between_batches(self):
        for profile in PROFILES:
            with self.subTest(profile=profile):
                run = self.scene(profile)
                added = {cause for cause in drains(run) if cause.startswith("+")}
                # On RADV, a timestamp's drain is put off to the end of its command buffer.
                of_stamps = {"+stamp", "+after_stamp", "+buffer_end"}
                self.assertLessEqual(added, of_stamps | {"+reset", "+copy"})
                batches = [
                    text for text in " ".join(stream(run)).split("batch") if "dispatch" in text
                ]
                self.assertEqual(len(batches), BATCHES)
                for text in batches:
                    among_work = text[text.index("dispatch") : text.rindex("dispatch")]
                    self.assertNotRegex(among_work, r"\+(reset|copy|barrier)")
                    # One opens the first lap, and the layer has two laps of its own.
                    laps = TILER_LAPS if profile == "turnip" else LAPS
                    self.assertLessEqual(text.count("+stamp"), 1 + laps + 2)

    def test_times_are_those_without_statistics(self):
        gpu = {"overlap_ticks": 70, "barrier_ticks": 11, "load_ticks": 130, "store_ticks": 170}
        for profile in PROFILES:
            for detail in ("pass", "pipeline", "draw"):
                with self.subTest(profile=profile, detail=detail):
                    default = self.scene(profile, gpu, detail=detail).capture
                    off = self.scene(profile, gpu, detail=detail, statistics="off").capture
                    self.assert_times(default, off.column("gpu_total_ns"))
                    self.assertEqual(default.queue.gpu_total_ns, off.queue.gpu_total_ns)

    def test_times_are_the_work_and_one_timestamp(self):
        for profile in PROFILES:
            with self.subTest(profile=profile):
                capture = self.scene(profile).capture
                stamp_ticks = DRAIN_TICKS if profile in ("turnip", "nvidia") else 0
                expected = WORK
                if profile == "radv_rdna2":  # The buffer with the first timestamp ends in a drain.
                    expected = WORK | {"cull": WORK["cull"] + DRAIN_TICKS}
                if profile == "turnip":
                    main = sum(DRAWS.values()) - DRAWS["tone"]
                    expected = DIRECT | INDIRECT | {PASS: main, "post": DRAWS["tone"]}
                self.assertEqual(
                    {name: capture.timer(name=name).gpu_total_ns for name in expected},
                    {name: BATCHES * (ticks + stamp_ticks) for name, ticks in expected.items()},
                )

    def test_defaults_keep_the_statistics_that_are_free(self):
        for profile in PROFILES:
            with self.subTest(profile=profile):
                capture = self.scene(profile).capture
                for name in WORK:
                    timer, free = capture.timer(name=name), name in FREE[profile]
                    self.assertEqual(counted(timer), counts(name) if free else {}, name)
                    self.assertEqual("query_would_stall" in timer.notes, not free, name)
                self.assertEqual("query_would_stall" in capture.unmeasured, profile != "nvidia")

    def test_on_takes_every_statistic_and_pays_for_it(self):
        for profile, cause, drains_of in (
            ("radv_rdna2", "+geometry_query", {"fur": 2}),
            ("anv", "+query", dict.fromkeys(WORK, 2)),
            ("turnip", "+query", dict.fromkeys(WORK, 2) | dict.fromkeys(DRAWS, 2 * TILES)),
            ("nvidia", "+query", {}),
        ):
            with self.subTest(profile=profile):
                run = self.scene(profile, statistics="on")
                tiles = TILES if profile == "turnip" else 1
                for name in WORK:
                    self.assertEqual(counted(run.capture.timer(name=name)), counts(name, tiles))
                self.assertNotIn("query_would_stall", run.capture.unmeasured)

                expected = BATCHES * sum(drains_of.values())
                self.assertEqual(drains(run)[cause], expected)
                off = self.scene(profile, statistics="off").capture
                extra_ns = run.capture.queue.gpu_total_ns - off.queue.gpu_total_ns
                self.assertEqual(extra_ns, expected * DRAIN_TICKS)

    def test_later_radeons_keep_geometry_statistics(self):
        gpu = {"chip": "NAVI31", "device_id": 0x744C, "drains": "buffer_end,reset,copy"}
        capture = self.scene("radv_rdna2", gpu).capture
        self.assertEqual(counted(capture.timer(name="fur")), counts("fur"))

    def test_quirks_are_named(self):
        for profile, quirk in (("radv_rdna2", "stalling_geometry"), ("anv", "stalling_queries")):
            with self.subTest(profile=profile):
                self.assertIn(quirk, self.scene(profile).capture.facts["quirks"].split())
        self.assertNotIn("stalling", self.scene("nvidia").capture.facts["quirks"])


class Counters(SimulationTest):
    # VkQueryPipelineStatisticFlagBits
    VERTEX, GEOMETRY, FRAGMENT, COMPUTE = 0x67, 0x18, 0x80, 0x400

    def test_a_query_has_only_the_counters_of_its_pipeline(self):
        run = self.play(SCENE, {"log_stream": 1})
        plain = self.VERTEX | self.FRAGMENT
        expected = [self.COMPUTE, self.VERTEX, plain, plain | self.GEOMETRY, plain, plain]
        self.assertEqual([int(bits, 16) for bits in logged(run, "statistics")], expected * BATCHES)


class EarlyStamps(SimulationTest):
    CHIPS = {
        "Battlemage": 0xE20B,
        "Lunar Lake": 0x64A0,
        "Panther Lake": 0xB080,
        "Wildcat Lake": 0xFD80,
        "Nova Lake U": 0xD740,
    }

    def check(self, device_id, mesa, affected, **settings):
        """Returns how often the layer's barriers drained the GPU."""
        gpu = {"profile": "anv", "device_id": device_id, "mesa": mesa, "drain_ticks": 0}
        run = self.play(SCENE, gpu, settings=settings)
        times = {name: run.capture.timer(name=name).gpu_total_ns for name in WORK}
        self.assertEqual(times, {name: BATCHES * ticks for name, ticks in WORK.items()})
        self.assertEqual("early_stamps" in run.capture.facts["quirks"].split(), affected)
        return drains(run)["+barrier"]

    def test_a_dispatch_keeps_its_time(self):
        for chip, device_id in self.CHIPS.items():
            for mesa in ("24.3.4", "25.2.6", "26.1.5"):
                with self.subTest(chip=chip, mesa=mesa):
                    self.check(device_id, mesa, True)
        self.check(self.CHIPS["Battlemage"], "26.0.8", True, statistics="off")

    def test_only_what_may_be_a_dispatch_is_waited_for(self):
        """The copy is, since a driver may make it with a compute shader. The passes are not."""
        barriers = self.check(self.CHIPS["Battlemage"], "26.1.5", True)
        self.assertEqual(barriers, BATCHES * (len(DIRECT | INDIRECT) + 1))

    def test_so_does_one_on_a_compute_queue(self):
        script = "device queues=0:1,1:1; queue 1 0;"
        script += busy("dispatch p 500; dispatch q 4000; dispatch r 30")
        for mesa in ("25.0.7", "25.2.6"):
            gpu = {"profile": "anv", "device_id": self.CHIPS["Battlemage"], "mesa": mesa}
            capture = self.play(script, gpu | {"drain_ticks": 0}).capture
            times = [capture.timer(name=name).gpu_total_ns for name in "pqr"]
            self.assertEqual(times, [500, 4000, 30], mesa)

    def test_sound_drivers_get_no_barrier(self):
        for device_id, mesa in ((0xE20B, "26.1.6"), (0xE20B, "26.2.0"), (0x56A0, "26.1.5")):
            with self.subTest(device_id=device_id, mesa=mesa):
                self.assertEqual(self.check(device_id, mesa, False), 0)

    def test_coarser_timers_keep_their_time_too(self):
        """The last dispatch comes before a timestamp that is not in its own command buffer."""
        script = "begin s secondary; dispatch q 30; end;"
        script += busy("label a; dispatch p 500; end_label; label b; execute s; end_label", "x")
        script += busy("dispatch p 4000", "y")
        gpu = {"profile": "anv", "device_id": self.CHIPS["Battlemage"], "mesa": "26.1.5"}
        for detail in ("submit", "pass", "pipeline"):
            with self.subTest(detail=detail):
                capture = self.play(script, gpu, settings={"detail": detail}).capture
                self.assertEqual([batch.gpu_ns for batch in capture.submits], [530, 4000])
                if detail != "submit":
                    self.assertEqual([capture.timer(name).gpu_total_ns for name in "ab"], [500, 30])


class VideoStamps(SimulationTest):
    SCRIPT = f"""device queues=0:1,2:1 extensions=VK_KHR_video_queue,VK_KHR_video_decode_queue
        {busy("dispatch p 90", "a")} queue 2 0; {busy("video on; decode 700; video off", "b")}"""

    def test_no_timestamp_where_it_would_crash(self):
        for profile, mesa in (
            ("radv_rdna2", "23.3.6"),
            ("radv_rdna2", "24.0.9"),
            ("anv", "25.0.2"),
        ):
            with self.subTest(profile=profile, mesa=mesa):
                gpu = {"profile": profile, "mesa": mesa, "drain_ticks": 0}
                capture = self.play(self.SCRIPT, gpu).capture
                self.assertIn("video_stamps", capture.facts["quirks"].split())
                self.assert_blank(capture, capture.timer(kind="video"), "no_timestamps")
                self.assertEqual(capture.timer("p").gpu_total_ns, 90)

    def test_later_versions_are_trusted(self):
        for profile, mesa, ticks in (("radv_rdna2", "24.1.0", None), ("anv", "25.1.0", 700)):
            with self.subTest(profile=profile):
                capture = self.play(self.SCRIPT, {"profile": profile, "mesa": mesa}).capture
                self.assertNotIn("video_stamps", capture.facts["quirks"].split())
                self.assertEqual(capture.timer(kind="video").gpu_total_ns, ticks)
