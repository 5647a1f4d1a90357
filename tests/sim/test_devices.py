"""Creating a device, its handles, and its failures."""

from simulation import MS, UNCALIBRATED, SimulationTest, busy, gpu_variables, logged
from vklap_test import SANITIZE, program

WORK = busy("dispatch p 100")
TRANSFER_FAMILY = {"families": "gct:1:64,t:1:64"}


class Creation(SimulationTest):
    def test_each_way_to_ask_for_features(self):
        requests = {
            "chain=": set(),
            "chain= features=geometry": {"geometryShader"},
            "chain=features2": {"geometryShader"},
            "chain=vulkan13,vulkan12,features2": {"geometryShader", "timelineSemaphore"},
            "chain=features2,timeline,no_host_reset": {"geometryShader", "timelineSemaphore"},
            "chain=host_reset,timeline": {"timelineSemaphore"},
            "chain= extensions=VK_EXT_calibrated_timestamps": {"VK_EXT_calibrated_timestamps"},
        }
        for request, asked in requests.items():
            with self.subTest(request=request):
                script = f"device queues=0:1,1:1 {request}; {WORK} queue 1 0; {busy('copy 7', 'b')}"
                run = self.play(script, TRANSFER_FAMILY, validation=True)
                (enabled,) = (line.split(",") for line in logged(run, "device"))
                self.assertLessEqual(asked, set(enabled))
                self.assertEqual(len(enabled), len(set(enabled)))
                self.assertEqual(logged(run, "queues"), ["2"])
                self.assert_times(run.capture, {"p": 100, "vkCmdCopyBuffer": 7})
                self.assertEqual(run.capture.timer("p").cs_invocations, 6400)

    def test_unknown_structure_behind_the_features_is_kept(self):
        run = self.play(f"device chain=features2,future; {WORK}")
        self.assertIn("future", logged(run, "device")[0].split(","))
        self.assertEqual(run.capture.timer("p").cs_invocations, 6400)

    def test_unknown_structure_in_the_way_costs_the_feature(self):
        run = self.play(f"device chain=future,features2; {WORK}", settings={"statistics": "on"})
        self.assertLessEqual({"future", "geometryShader"}, set(logged(run, "device")[0].split(",")))
        self.assert_times(run.capture, {"p": 100})
        self.assert_blank(run.capture, run.capture.timer("p"), "no_statistics", "cs_invocations")

    def test_a_feature_that_is_on_needs_no_edit(self):
        script = "device queues=0:1,1:1 chain=future,vulkan13,timeline,{}; queue 1 0;"
        script += busy("copy 700")
        run = self.play(script.format("host_reset"), TRANSFER_FAMILY)
        self.assert_times(run.capture, {"vkCmdCopyBuffer": 700})
        run = self.play(script.format("no_host_reset"), TRANSFER_FAMILY)
        self.assert_times(run.capture, {"vkCmdCopyBuffer": None})
        self.assertIn("hostQueryReset stays off", run.stderr)

    def test_old_program_or_old_gpu(self):
        for asked, offered in ((0, 3), (1, 3), (2, 3), (2, 0), (2, 1)):
            with self.subTest(asked=asked, offered=offered):
                script = f"device minor={asked} queues=0:1,1:1; {WORK} queue 1 0;"
                gpu = TRANSFER_FAMILY | {"minor_version": offered}
                run = self.play(script + busy("copy 7", "b"), gpu, validation=True)
                self.assertEqual(logged(run, "instance")[-1], f"1.{asked}")
                self.assertRegex(run.capture.facts["api_version"], rf"^1\.{min(asked, offered)}\b")
                self.assertEqual(run.capture.facts["clock"], "calibrated")
                self.assert_times(run.capture, {"p": 100, "vkCmdCopyBuffer": 7})

    def test_refused_additions(self):
        for refuse in ("pipelineStatisticsQuery", UNCALIBRATED, "hostQueryReset"):
            with self.subTest(refuse=refuse):
                script = f"device queues=0:1,1:1 chain=features2; {WORK}"
                gpu = TRANSFER_FAMILY | {"refuse": refuse}
                refusal = {"WARNING-vkCreateDevice-FeatureNotPresent"}  # newer validation relays it
                run = self.play(script, gpu, validation=True, allowed=refusal)
                self.assertTrue(logged(run, "refused"))
                self.assertIn("geometryShader", logged(run, "device")[0])
                self.assert_times(run.capture, {"p": 100})

    def test_the_programs_own_request_fails_as_it_would(self):
        gpu = {"refuse": "geometryShader"}
        run = self.play("device features=geometry", gpu, output="vkCreateDevice -8\n")
        self.assertEqual(run.captures, [])

    def test_functions_that_only_the_layer_enabled_stay_hidden(self):
        script = """device minor=1 queues=0:1,1:1
            has vkGetCalibratedTimestampsEXT vkGetCalibratedTimestampsKHR vkResetQueryPoolEXT
            has vkQueueSubmit2 vkCmdBeginRendering vkQueuePresentKHR vkCmdDraw"""
        without = self.play(script, TRANSFER_FAMILY, output=None, layer=False)
        self.play(script, TRANSFER_FAMILY, output=without.stdout)

    def test_no_memory_to_read_results_from(self):
        capture = self.measure(WORK, {"no_host_memory": 1})
        self.assertEqual(capture.timer("p").count, 1)
        self.assert_blank(capture, capture.timer("p"), "out_of_resources")

    def test_a_batch_that_is_lost_whole_gives_that_as_its_reason(self):
        script = "device queues=0:2; begin a simultaneous; dispatch p 100; end; submit a"
        capture = self.measure(script, {"no_host_memory": 1})
        self.assert_blank(capture, capture.queue, "out_of_resources")

    def test_program_that_replaces_malloc(self):
        if SANITIZE:
            self.skipTest("sanitizers replace malloc themselves")
        capture = self.launch(program("sim_own_heap"), env=gpu_variables()).capture
        self.assertEqual((capture.queue.count, capture.number("layer_heap_bytes")), (1, None))

    def test_closing_the_loader_with_a_device_left_behind(self):
        env = gpu_variables() | {"ASAN_OPTIONS": "detect_leaks=0"}
        for _ in range(3):  # the program races the layer's thread
            run = self.launch(program("sim_unloader"), settings={"frame": "submit"}, env=env)
            self.assertEqual((run.capture.facts["state"], run.capture.queue.count), ("complete", 1))

    def test_a_long_run_makes_few_objects(self):
        script = busy("dispatch p 10;" * 20) + "idle; sleep 1;"
        run = self.play(script * 600)
        self.assert_times(run.capture, {"p": 600 * 200})
        self.assertLessEqual(logged(run, "added").count("vkAllocateMemory"), 4)
        self.assertLess(logged(run, "added").count("vkCreateFence"), 500)


class Handles(SimulationTest):
    def test_two_pipelines_with_one_handle(self):
        script = "begin x; dispatch a 1; dispatch twin 1 like=a; end; destroy_pipeline twin;"
        capture = self.measure(script + busy("dispatch a 100"), {"shared_handles": 1})
        self.assert_times(capture, {"a": 100})
        self.assertEqual(capture.unmeasured, {})

    def test_modules_and_passes_with_one_handle(self):
        script = busy("render_pass x; draw a 30; end_pass; render_pass y; draw b 600; end_pass")
        capture = self.measure(script, {"shared_handles": 1})
        self.assert_times(capture, {"x": 30, "x/a": 30, "y": 600, "y/b": 600})

    def test_a_handle_is_given_out_again_before_results_are_read(self):
        script = "".join(
            busy(f"dispatch p{n} {n}") + f"idle; free work; destroy_pipeline p{n};"
            for n in (1, 20, 300)
        )
        run = self.play(script, {"reused_handles": 1})
        self.assertIn("vkCreateComputePipelines", logged(run, "same_handle"))
        self.assert_times(run.capture, {"p1": 1, "p20": 20, "p300": 300})


class SlowCollector(SimulationTest):
    scripted_time = True

    def test_finished_command_buffers_are_reused_without_it(self):
        script = WORK + "sleep 10;" + "idle; submit work;" * 999
        gpu = {"budget_bytes": 8000, "budget_ms": 500}
        run = self.play(script, gpu, settings={"frame": "submit"}, validation=True)
        # 128 kits of two each are made on trust, and are held until their results are read.
        self.assertLess(logged(run, "added").count("vkAllocateCommandBuffers"), 2 * 128 + 100)
        self.assertEqual(logged(run, "budget"), ["asked"])
        self.assert_times(run.capture, {"p": 1000 * 100})


class Failures(SimulationTest):
    def test_failed_submit_is_rolled_back(self):
        for submit, call in (("submit", "vkQueueSubmit"), ("submit2", "vkQueueSubmit2")):
            for fence in ("", "fence=f"):
                with self.subTest(submit=submit, fence=fence):
                    script = busy("dispatch first 1", "a")
                    script += "begin b; label x; dispatch p 20; end; begin c; end_label; end;"
                    script += f"{submit} b c {fence};" * 2
                    run = self.play(
                        script,
                        {"fail_submit": 2},
                        output=f"{call} -2\n",
                        settings={"frame": "submit"},
                    )
                    self.assert_times(run.capture, {"first": 1, "x": 20, "x/p": 20})
                    self.assertEqual(run.capture.column("count"), {"first": 1, "x": 1, "x/p": 1})
                    self.assertEqual([row.gpu_ns for row in run.capture.submits], [1, 20])
                    self.assertEqual([row.gpu_busy_ns for row in run.capture.frames], [1, 20])

    def test_failed_submit_on_a_transfer_queue(self):
        script = "device queues=1:1;" + busy("copy 20") + "idle; submit work; submit work"
        gpu = TRANSFER_FAMILY | {"fail_submit": 2}
        run = self.play(script, gpu, output="vkQueueSubmit -2\n")
        self.assert_times(run.capture, {"vkCmdCopyBuffer": 40})

    def test_device_loss(self):
        script = busy("dispatch early 100", "a") + "idle; sleep 1500;"
        script += busy("dispatch doomed 20", "b", "wait=gate:1 fence=f")
        script += busy("dispatch queued 3", "c") + "signal gate:1; idle; submit a"
        output = "vkDeviceWaitIdle -4\nvkQueueSubmit -4\nvkDeviceWaitIdle -4\n"
        for fences_signal in (0, 1):
            for ending in ("", "; idle; exit"):
                with self.subTest(fences_signal=fences_signal, ending=ending):
                    gpu = {"lose_at_submit": 2, "lost_fences_signal": fences_signal}
                    capture = self.play(script + ending, gpu, output=output).capture
                    self.assert_times(capture, {"early": 100, "doomed": None, "queued": None})
                    self.assertEqual(capture.facts["state"], "complete")
                    self.assertIn("device_lost", capture.unmeasured)

    def test_exit_with_work_that_can_never_finish(self):
        script = busy("dispatch done 100", "a") + busy("dispatch stuck 20", "b", "wait=gate:1")
        capture = self.play(script + "exit").capture
        self.assert_times(capture, {"done": 100, "stuck": None})
        self.assert_blank(capture, capture.timer("stuck"), "unfinished")

    def test_exit_waits_briefly_for_running_work(self):
        capture = self.play(busy(f"dispatch p {20 * MS}") + "exit").capture
        self.assert_times(capture, {"p": 20 * MS})
