"""The simulated GPU itself, with no layer: it keeps time, and it catches each breach."""

import time

from simulation import MS, SimulationTest, busy, drains, logged

STATISTICS = "device features=statistics;"
RESET = "reset times 0 count=8;"
SUSPEND = "pass suspend; end_pass;"
RESUME = "pass resume; end_pass;"
HELD = "wait=gate:1"


class TimingTest(SimulationTest):
    def elapsed(self, commands, gpu=None, stamp=""):
        script = STATISTICS + busy(f"{RESET} stamp times 0; {commands}; stamp times 1 {stamp}")
        script += "print times 0 count=2"
        return int(self.play(script, gpu, output=None, layer=False).stdout.split()[1])


class Timing(TimingTest):
    def test_each_kind_of_work_takes_its_ticks(self):
        commands = "dispatch a 1; barrier; copy 20; pass; draw b 300; end_pass"
        gpu = {"barrier_ticks": 4000, "load_ticks": 50000, "store_ticks": 600000}
        self.assertEqual(self.elapsed(commands, gpu), 654321)

    def test_indirect_dispatch_and_reset(self):
        commands = "dispatch a 70 indirect; reset times 2"
        self.assertEqual(self.elapsed(commands, {"reset_ticks": 500}), 570)

    def test_top_of_pipe_does_not_wait(self):
        self.assertEqual(self.elapsed("dispatch a 10; dispatch a 500", stamp="top"), 10)

    def test_work_overlaps_up_to_a_barrier(self):
        commands = "dispatch a 100; dispatch a 100; barrier; dispatch a 100"
        self.assertEqual(self.elapsed(commands, {"overlap_ticks": 30}), 270)

    def test_counter_can_run_backward(self):
        self.assertEqual(self.elapsed("dispatch a 77", {"rewind_ticks": 77}), -77)

    def test_tiler_gives_no_time_inside_a_pass(self):
        script = busy(f"{RESET} pass; stamp times 0; draw a 9; stamp times 1; end_pass")
        self.play(script + "print times 0 count=2", {"tiler": 1}, output="0\n0\n", layer=False)

    def test_counter_of_a_missing_stage_is_garbage(self):
        commands = "reset geometry 0; pass; begin_query geometry 0; draw a 9; end_query geometry 0"
        script = STATISTICS + busy(f"{commands}; end_pass") + "print geometry 0"
        self.play(script, output=f"{0xBADBAD}\n", layer=False)

    def test_validation_accepts_the_driver_and_the_player(self):
        script = "device queues=0:2 features=statistics,geometry extensions=VK_EXT_mesh_shader"
        script += f""" chain=vulkan13,timeline,multiview,mesh
            begin inner secondary in_pass; draw a 6; end
            begin work; {RESET} reset vertices 0; stamp times 0
            begin_query vertices 0; pass; draw a 30; draw b 6 stages=vert,geom,frag; end_pass
            end_query vertices 0; label x; dispatch c 5 indirect; barrier; copy 8; end_label
            pass secondaries; execute inner; end_pass; pass views=3; draw d 3; end_pass
            render_pass old subpasses=2; draw e 3; barrier; next_subpass; draw f 3; end_pass
            pass suspend; draw_mesh g 1; end_pass; {RESUME} copy_results times 0; end
            submit2 work {HELD} signal=done:1; queue 0 1; submit wait=done:1 fence=f
            signal gate:1; await_fence f; print vertices 0"""
        self.play(script, output="36\n", layer=False, validation=True)

    def test_handles_can_be_shared_and_reused(self):
        script = "begin w; dispatch a 1; dispatch b 1 like=a; end"
        run = self.play(script, {"shared_handles": 1}, layer=False)
        self.assertIn("vkCreateComputePipelines", logged(run, "same_handle"))
        script = "begin w; dispatch a 1; destroy_pipeline a; dispatch b 1; end"
        run = self.play(script, {"reused_handles": 1}, layer=False)
        self.assertIn("vkCreateComputePipelines", logged(run, "same_handle"))


def counted_draw(pool):
    return f"reset {pool} 0; pass; begin_query {pool} 0; draw a 9; end_query {pool} 0; end_pass;"


class Profiles(TimingTest):
    def test_what_drains(self):
        commands = f"{counted_draw('vertices')} {counted_draw('primitives')} {RESET}"
        script = STATISTICS + busy(f"{commands} stamp times 0; copy_results times 0")
        for profile, expected in (
            ("radv_rdna2", {"reset": 3, "geometry_query": 2, "copy": 1, "buffer_end": 1}),
            ("anv", {"reset": 3, "query": 4, "copy": 1}),
            ("turnip", {"query": 4 * 12, "stamp": 1}),
            ("nvidia", {"after_stamp": 1}),
        ):
            with self.subTest(profile=profile):
                run = self.play(script, {"profile": profile}, layer=False)
                self.assertEqual(drains(run), expected)

    def test_a_drain_takes_time_and_ends_overlap(self):
        commands = "dispatch a 100; dispatch a 100; stamp times 2; dispatch a 100"
        for profile, ticks in (("radv_rdna2", 240), ("turnip", 2270), ("nvidia", 2270)):
            with self.subTest(profile=profile):
                gpu = {"profile": profile, "overlap_ticks": 30}
                self.assertEqual(self.elapsed(commands, gpu), ticks)

    def test_vertices_add_up_over_tiles(self):
        script = STATISTICS + busy(counted_draw("vertices")) + "print vertices 0"
        self.play(script, {"profile": "turnip"}, output=f"{9 * 12}\n", layer=False)

    def test_early_timestamp(self):
        for mesa, stall, ticks in (
            ("26.1.5", "", 10),
            ("26.1.5", "barrier", 10),
            ("26.1.5", "barrier indirect", 510),
            ("25.2.6", "barrier", 510),
            ("25.0.3", "barrier", 10),
            ("26.1.6", "", 510 + 1000),
        ):
            with self.subTest(mesa=mesa, stall=stall):
                gpu = {"profile": "anv", "device_id": 0xE20B, "mesa": mesa}
                self.assertEqual(
                    self.elapsed(f"dispatch a 10; dispatch a 500; {stall}", gpu), ticks
                )

    def test_timestamp_on_anvs_compute_engine(self):
        script = "device queues=1:1;" + busy(f"{RESET} dispatch a 1; stamp times 0")
        for mesa, expected in (("25.2.4", 0), ("25.2.5", 1)):
            run = self.play(script, {"profile": "anv", "mesa": mesa}, layer=False)
            self.assertEqual(drains(run)["stamp"], expected)

    def test_timestamp_on_a_video_queue(self):
        script = "device queues=2:1; begin a; stamp times 0; end"
        for profile, mesa, faults in (
            ("radv_rdna2", "24.0.9", {"video_stamp"}),
            ("radv_rdna2", "24.1.0", {"unsupported_by_family"}),
            ("anv", "25.0.2", {"video_stamp"}),
            ("anv", "25.0.3", set()),
        ):
            with self.subTest(profile=profile, mesa=mesa):
                self.play(script, {"profile": profile, "mesa": mesa}, faults=faults, layer=False)


class Display(SimulationTest):
    scripted_time = False  # the test reads the clock from outside

    DEVICE = """device extensions=VK_KHR_swapchain,VK_KHR_present_id,VK_KHR_present_wait \
        chain=presentId,presentWait;"""

    def test_fifo_shows_one_present_in_each_refresh(self):
        presents = "".join(f"present 0 id={number};" for number in (1, 2, 3))
        for script, compositor, refreshes in (
            (f"{presents} await_present 0 3", 0, 3),
            (f"{presents} await_present 0 3", 1, 4),
            (f"present_thread in_flight=2; {presents} idle; exit", 0, 2),
        ):
            with self.subTest(script=script, compositor=compositor):
                gpu = {"refresh_ticks": 200 * MS, "compositor": compositor}
                start_ns = time.monotonic_ns()
                env = {"LSAN_OPTIONS": "detect_leaks=0"}
                self.play(self.DEVICE + script, gpu, layer=False, env=env)
                self.assertGreaterEqual(time.monotonic_ns() - start_ns, refreshes * 200 * MS)


def counting(commands):
    return STATISTICS + busy(f"reset vertices 0 count=2; {commands}")


TWO_FAMILIES = "device queues=1:1 features=statistics extensions=VK_KHR_video_queue;"
PERFORMANCE = "begin_query performance 0; end_query performance 0"

# The rule, a script that breaks it and no other, and the second queue family if it needs one.
BREACHES = [
    ("inside_suspension", busy(f"{RESET} {SUSPEND} stamp times 0; {RESUME}")),
    ("inside_suspension", busy(f"{SUSPEND} barrier; {RESUME}")),
    (
        "inside_suspension",
        f"begin a; {SUSPEND} end; +begin b; end; begin c; {RESUME} end; submit a b c",
    ),
    ("suspension_broken", f"begin a; {SUSPEND} end; begin b; {RESUME} end; submit a / b"),
    ("command_in_secondary_contents", busy(f"{RESET} pass secondaries; stamp times 0; end_pass")),
    ("wrong_side_of_pass", busy(f"pass; {RESET} end_pass")),
    ("wrong_side_of_pass", busy("render_pass p; +barrier; end_pass")),
    ("query_not_reset", busy("stamp times 0")),
    ("query_not_reset", busy(f"{RESET} stamp times 0; stamp times 0")),
    ("query_not_reset", busy(f"{RESET} pass views=3; stamp times 0; stamp times 1; end_pass")),
    (
        "query_not_reset",
        f"{busy(RESET)} begin b simultaneous; stamp times 0; end; submit b b",
    ),
    ("query_not_active", counting("end_query vertices 0")),
    ("out_of_range", f"begin a; {RESET} pass views=3; stamp times 7; end_pass; end"),
    ("wait_for_unwritten_query", busy(f"{RESET} stamp times 0; copy_results times 0 count=2")),
    (
        "no_barrier_to_host",
        busy(f"{RESET} stamp times 0; copy_results times 0 no_barrier", submit="fence=f"),
    ),
    (
        "nested_statistics",
        counting(
            "reset geometry 0; begin_query vertices 0; begin_query geometry 0;"
            "end_query geometry 0; end_query vertices 0"
        ),
    ),
    ("query_left_active", counting("begin_query vertices 0")),
    (
        "query_left_active",
        f"{STATISTICS} begin s secondary; end; begin a; begin_query vertices 0; execute s;"
        "end_query vertices 0; end",
    ),
    (
        "query_crosses_subpass",
        counting("pass; begin_query vertices 0; end_pass; end_query vertices 0"),
    ),
    (
        "query_crosses_subpass",
        counting("begin_query vertices 0; pass; end_query vertices 0; end_pass"),
    ),
    (
        "wrong_statistics",
        "device features=statistics extensions=VK_EXT_mesh_shader; begin a; pass;"
        "begin_query vertices 0; draw_mesh m 1; end_query vertices 0; end_pass; end",
    ),
    (
        "wrong_statistics",
        "device features=statistics extensions=VK_SIM_future; begin a;"
        "begin_query vertices 0; draw_future 1; end_query vertices 0; end",
    ),
    ("unsupported_by_family", TWO_FAMILIES + busy(RESET), "t:1:64"),
    ("unsupported_by_family", f"{TWO_FAMILIES} begin a; copy_results times 0; end", "v:1:64"),
    ("unsupported_by_family", TWO_FAMILIES + busy(f"{RESET} stamp times 0"), "c:1:0"),
    (
        "unsupported_by_family",
        f"{TWO_FAMILIES} begin a; begin_query vertices 0; end_query vertices 0; end",
        "c:1:64",
    ),
    ("inside_video_coding", TWO_FAMILIES + busy(f"video on; {RESET} video off"), "v:1:64"),
    ("wrong_family", "device queues=0:1,1:1; begin a; end; queue 1 0; submit a", "c:1:64"),
    (
        "added_to_protected_work",
        "device queues=1:1p; queue 1 0 protected; begin a; +stamp times 0; end",
        "gctp:1:64",
    ),
    (
        "protection_differs",
        "device queues=1:1p; begin a; end; queue 1 0 protected; submit a",
        "gctp:1:64",
    ),
    ("added_to_device_group", "device gpus=2; begin a; +stamp times 0; end"),
    ("added_after_last_event", "begin a; set_event e; +stamp times 0; end"),
    ("outside_performance_query", f"begin a; stamp times 0; {PERFORMANCE}; end"),
    ("outside_performance_query", f"begin a; {PERFORMANCE}; stamp times 0; end"),
    ("not_enabled", "begin a; reset vertices 0; end"),
    ("not_enabled", "reset times 0 host"),
    ("not_enabled", "submit frame=1"),
    ("bad_create_chain", "device chain=vulkan12,host_reset"),
    ("bad_create_chain", "device chain=features2 features=statistics"),
    ("still_in_use", busy("", submit=HELD) + "begin work; end; signal gate:1"),
    ("still_in_use", busy("", submit=HELD) + "submit work; signal gate:1"),
    (
        "still_in_use",
        f"device chain=timeline,host_reset; {busy(RESET, submit=HELD)}"
        "reset times 0 host; signal gate:1",
    ),
    ("still_in_use", f"submit {HELD}; close"),
    ("not_executable", "begin a; submit a; end"),
    ("not_executable", "begin a once; end; submit a; idle; submit a"),
    (
        "not_executable",
        "begin s secondary; end; begin a; execute s; end; begin s secondary; end; submit a",
    ),
    ("not_recording", "begin a; end; barrier"),
    ("already_recording", "begin a; begin a; end"),
    ("fence_not_reset", "submit fence=f; idle; submit fence=f"),
    ("use_after_destroy", busy(RESET, submit=HELD) + "destroy_queries times; signal gate:1"),
    ("mode_not_listed", "device extensions=VK_KHR_swapchain; present 0 switch=0"),
    ("no_such_queue", "queue 0 3"),
    ("queue_not_held", "+submit"),
    ("wait_in_programs_call", "+idle"),
]


class Checker(SimulationTest):
    def test_each_breach_is_caught(self):
        for rule, script, *family in BREACHES:
            with self.subTest(rule=rule, script=script):
                gpu = {"families": ",".join(["gct:4:64", *family]), "gpus": 2}
                self.play(script, gpu, faults={rule}, layer=False)

    def test_leaked_object(self):
        env = {"LSAN_OPTIONS": "detect_leaks=0"}
        self.play("leak_queries times", faults={"leaked_object"}, layer=False, env=env)

    def test_use_of_the_programs_fence(self):
        faults = {"used_programs_fence", "wait_in_programs_call"}
        self.play("submit fence=f; +await_fence f", faults=faults, layer=False)

    def test_feature_that_is_not_offered(self):
        gpu = {"without": "pipelineStatisticsQuery"}
        output = "vkCreateDevice -8\n"
        self.play(STATISTICS, gpu, output=output, faults={"not_offered"}, layer=False)

    def test_addition_to_per_tile_execution(self):
        script = """device extensions=VK_QCOM_tile_shading
            begin a; pass; per_tile on; +stamp times 0; per_tile off; end_pass; end"""
        self.play(script, faults={"added_to_per_tile_execution"}, layer=False)
