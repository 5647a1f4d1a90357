"""Each of the layer's allocations fails in turn, alone and then with all that follow it.

The program must print the same, break no rule and leak nothing: play() sees to those. Whatever the
layer still measures must be right.
"""

import itertools

from simulation import PASS, SimulationTest, busy, logged
from vklap_test import BUILD, SANITIZE

PLAYER = BUILD / "tests" / "bin" / "sim_player"
GPU = {"families": "gct:2:64,t:1:64"}
SCRIPT = f"""
    device queues=0:2,1:1 features=statistics extensions=VK_KHR_swapchain gpus=1
    queue 0 0 name=main
    begin inner secondary in_pass; label nested; draw a 3; end_label; end
    begin first; reset times 0 count=2; reset invocations 0; stamp times 0
        label scene; render_pass old; draw b 30; end_pass
        pass secondaries; execute inner; end_pass
        label many; {"dispatch c 100;" * 300} end_label
        begin_query invocations 0; dispatch d 2000; end_query invocations 0
        pass suspend; draw e 30000; end_pass; end
    begin second; pass resume; draw f 600000; end_pass; end_label; stamp times 1; end
    queue_label level; submit first second fence=f mask=1; await_fence f; present 0
    submit2 first second signal=done:1; end_queue_label
    queue 0 1; begin shared simultaneous; dispatch g 7; end; submit shared shared wait=done:1
    queue 1 0; begin upload; copy 50; end; submit upload; idle; submit upload
    queue 0 0; present 0; idle; print times 0 count=2; print invocations 0
    begin first; dispatch h 9; end; submit first
"""
OUTPUT = f"0\n{3 + 30 + 300 * 100 + 2000 + 30000 + 600000}\n{2000 * 64}\n"

# The ticks of one run of each timer that has no children.
RUNS = {
    f"level/scene/{PASS}/nested/a": 3,
    "level/scene/old/b": 30,
    "level/scene/many/c": 100,
    "level/scene/d": 2000,
    f"level/scene/{PASS}/e": 30000,
    f"level/scene/{PASS}/f": 600000,
    "g": 7,
    "vkCmdCopyBuffer": 50,
    "h": 9,
}
QUEUE_NS = {"main": 2 * 662033 + 9, "graphics queue 0.1": 2 * 7, "transfer queue 1.0": 2 * 50}
TOTAL_NS = sum(QUEUE_NS.values())


class Shortage(SimulationTest):
    def check_capture(self, capture):
        for timer in capture.timers:
            if timer.route in RUNS and timer.timed_count:
                ticks = RUNS[timer.route]
                self.assertEqual((timer.gpu_min_ns, timer.gpu_max_ns), (ticks, ticks), timer.path)
        if capture.facts["state"] != "complete":
            return  # the files are those of an earlier moment
        for queue in capture.queues:
            if queue.gpu_total_ns != QUEUE_NS[queue.name]:
                self.assertIn("out_of_resources", queue.notes, queue.name)
        total_ns = sum(queue.gpu_total_ns or 0 for queue in capture.queues)
        self.assertLessEqual(total_ns, TOTAL_NS)
        # Work that is missing, or is under the wrong timer, is owned up to.
        timed = {timer.route for timer in capture.timers if timer.timed_count}
        pipelines = {route.rpartition("/")[0] for route in timed}
        whole = total_ns == TOTAL_NS and pipelines >= {route.rpartition("/")[0] for route in RUNS}
        whole &= not any("out_of_resources" in timer.notes for timer in capture.timers)
        if not whole:
            self.assertIn("out_of_resources", capture.unmeasured, capture.column("gpu_total_ns"))

    def fail_each(self, attempt):
        """Call attempt(1), attempt(2)... until nothing fails. Return the functions that failed."""
        failed = set()
        for number in itertools.count(1):
            try:
                run = attempt(number)
                for capture in run.captures:
                    self.check_capture(capture)
            except AssertionError as error:
                raise AssertionError(f"with call {number} failing: {error}") from None
            if not logged(run, "failed"):
                self.assertEqual({q.name: q.gpu_total_ns for q in run.capture.queues}, QUEUE_NS)
                return failed
            failed.add(logged(run, "failed")[0])

    def fail_on_host(self, threads, suffix):
        env = self.short_layer_variables()

        def attempt(number):
            plan = {"SIM_FAIL_HOST": f"{threads}:{number}{suffix}"}
            # Saving only adds allocations, and one failure at a time reaches them all.
            plan["VKLAP_SHADERS"] = "off" if suffix else "save"
            return self.play(SCRIPT, GPU, output=OUTPUT, env=env | plan)

        return self.fail_each(attempt)

    def fail_on_device(self, **how):
        return self.fail_each(
            lambda number: self.play(SCRIPT, GPU | how | {"fail_added": number}, output=OUTPUT)
        )

    def test_the_script_prints_that_without_the_layer(self):
        self.play(SCRIPT, GPU, output=OUTPUT, layer=False)

    def test_leaks_are_being_looked_for(self):
        if b"__lsan_init" not in PLAYER.read_bytes() and "address" not in SANITIZE:
            self.skipTest("this build has no leak sanitizer")
        run = self.start_script("leak_queries times", layer=False).finish()
        self.assertIn("LeakSanitizer", run.stderr)

    def test_one_host_allocation_in_the_programs_calls(self):
        self.assertIn("pthread_create", self.fail_on_host("program", ""))

    def test_all_later_host_allocations_in_the_programs_calls(self):
        self.assertIn("pthread_create", self.fail_on_host("program", "+"))

    def test_one_host_allocation_on_the_layers_thread(self):
        self.assertTrue(self.fail_on_host("own", ""))

    def test_all_later_host_allocations_on_the_layers_thread(self):
        self.assertTrue(self.fail_on_host("own", "+"))

    def test_device_calls_in_the_programs_calls(self):
        expected = {"vkCreateQueryPool", "vkAllocateMemory", "vkCreateFence", "vkCreateSemaphore"}
        for keep_failing in (0, 1):
            self.assertLessEqual(expected, self.fail_on_device(keep_failing=keep_failing))

    def test_the_call_for_our_fence_on_a_device_with_no_timeline_semaphore_of_ours(self):
        script = "device minor=1;" + busy("dispatch p 5", "a", "fence=f")
        script += "await_fence f; submit a fence=f"
        gpu = {"without": "VK_KHR_timeline_semaphore", "minor_version": 1}
        runs = (self.play(script, gpu | {"fail_added": n}) for n in itertools.count(1))
        runs = itertools.takewhile(lambda run: logged(run, "failed"), runs)
        failed = [run for run in runs if logged(run, "failed") == ["vkQueueSubmit"]]
        self.assertEqual([run.capture.queue.gpu_total_ns for run in failed], [10, 10])

    def test_device_calls_on_the_layers_thread(self):
        for keep_failing in (0, 1):
            failed = self.fail_on_device(fail_own_thread=1, keep_failing=keep_failing)
            self.assertEqual(failed, {"vkGetCalibratedTimestamps", "vkResetFences"})
