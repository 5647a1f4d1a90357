"""Kinds of queue, and work that moves between queues."""

import time

from simulation import MS, PASS, SimulationTest, busy, logged, stream
from vklap_test import DETAILS


def on_family(flags, bits=64, **gpu):
    return {"families": f"gct:2:64,{flags}:2:{bits}", "log_stream": 1} | gpu


def added(run, queue):
    return [command for command in stream(run, queue) if command.startswith("+")]


class Families(SimulationTest):
    SECOND = "device queues=0:1,1:1; queue 1 0;"
    UPLOAD = busy("label upload; copy 1000; copy 200; end_label")

    def test_compute_only(self):
        capture = self.measure(self.SECOND + busy("dispatch p 100; copy 20"), on_family("ct"))
        self.assertEqual(capture.queue.name, "compute queue 1.0")
        self.assert_times(capture, {"p": 100, "vkCmdCopyBuffer": 20})
        self.assertEqual(capture.timer("p").cs_invocations, 6400)

    def test_results_go_six_at_a_time_on_the_compute_queue_of_older_anv(self):
        work = busy("dispatch p 100;" * 20)
        gpu = on_family("ct", driver_id=6)
        # The batch's first timestamp, 20 more, and 20 sets of statistics.
        for start, queue, copies in ((self.SECOND, "1.0", 1 + 4 + 4), ("", "0.0", 3)):
            run = self.play(start + work, gpu, validation=True, settings={"statistics": "on"})
            self.assertEqual(added(run, queue).count("+copy"), copies)
            timer = run.capture.timer("p")
            self.assertEqual([timer.gpu_min_ns, timer.gpu_max_ns], [100, 100])
            self.assertEqual(timer.cs_invocations, 20 * 6400)

    def test_graphics_without_compute(self):
        capture = self.measure(self.SECOND + busy("pass; draw p 60; end_pass"), on_family("gt"))
        self.assertEqual(capture.timer(name="p").vs_invocations, 60)

    def test_queue_with_a_name(self):
        script = "device queues=0:2; queue 0 1 name=async; queue 0 1;" + busy("dispatch p 5")
        self.assertEqual(self.measure(script).timer("p").path, "async/p")

    def test_transfer_only(self):
        for detail in DETAILS:
            with self.subTest(detail=detail):
                script = self.SECOND + self.UPLOAD + "idle; submit work; idle; submit2 work"
                capture = self.measure(script, on_family("t", 36), detail=detail)
                self.assertEqual(capture.queue.name, "transfer queue 1.0")
                self.assertEqual(capture.queue.gpu_total_ns, 3600)
                if detail != "submit":
                    self.assertEqual(capture.timer("upload").gpu_total_ns, 3600)

    def test_transfer_only_when_waiting_before_the_signal(self):
        script = self.SECOND + busy("copy 1000", "a", "wait=gate:1") + busy("copy 20", "b")
        capture = self.measure(script + "sleep 50; signal gate:1", on_family("t"))
        self.assert_times(capture, {"vkCmdCopyBuffer": 1020})

    def test_transfer_only_with_simultaneous_use(self):
        script = self.SECOND + "begin a simultaneous; copy 100; end; submit a a; submit a"
        capture = self.measure(script, on_family("t"), validate=False)
        copies = capture.timer("vkCmdCopyBuffer")
        self.assertEqual(copies.count, 3)
        self.assert_blank(capture, copies, "simultaneous_use")

    def test_transfer_only_without_host_reset(self):
        gpu = on_family("t", without="hostQueryReset,VK_EXT_host_query_reset")
        capture = self.measure(self.SECOND + self.UPLOAD, gpu)
        self.assertEqual(capture.column("count"), {"upload": 1, "upload/vkCmdCopyBuffer": 2})
        self.assert_blank(capture, capture.timer("upload"), "no_timestamps")

    def test_no_timestamps(self):
        script = self.SECOND + busy("dispatch p 5; dispatch p 5", "a") + "queue 0 0;"
        capture = self.measure(script + busy("dispatch q 70", "b"), on_family("ct", 0))
        self.assert_times(capture, {"p": None, "q": 70})
        self.assertEqual((capture.timer("p").count, capture.timer("p").dispatches), (2, 2))
        self.assert_blank(capture, capture.timer("p"), "no_timestamps")

    def test_optical_flow_is_left_alone(self):
        run = self.play(self.SECOND + busy("label flow; barrier; end_label"), on_family("o"))
        self.assertEqual(added(run, "1.0"), [])
        self.assert_blank(run.capture, run.capture.timer("flow"), "no_timestamps")

    def test_video(self):
        script = "device queues=1:1 extensions=VK_KHR_video_queue,VK_KHR_video_decode_queue;"
        script += busy("video on; decode 3000; decode 500; video off") + "idle; submit work"
        capture = self.measure(script, on_family("v"), validate=False)
        timer = capture.timer("vkCmdDecodeVideoKHR")
        self.assertEqual((timer.kind, timer.count, timer.gpu_total_ns), ("video", 4, 7000))

    def test_video_on_a_family_that_has_statistics(self):
        script = "device queues=1:1 extensions=VK_KHR_video_queue,VK_KHR_video_decode_queue;"
        script += busy("dispatch p 5; video on; decode 3000; video off; dispatch p 5")
        for detail in DETAILS:
            with self.subTest(detail=detail):
                capture = self.measure(script, on_family("ctv"), validate=False, detail=detail)
                self.assertEqual(capture.queue.gpu_total_ns, 3010)


class Protected(SimulationTest):
    DEVICE = "device queues=1:1p chain=vulkan13,timeline,protected; queue 1 0 protected;"

    def test_nothing_is_added(self):
        for submit in ("submit", "submit2"):
            for detail in DETAILS:
                with self.subTest(submit=submit, detail=detail):
                    script = f"{self.DEVICE} begin a; label x; dispatch p 5; end_label; end;"
                    settings = {"detail": detail, "isolate": True}
                    run = self.play(f"{script} {submit} a", on_family("gctp"), settings=settings)
                    self.assertEqual(added(run, "1.0"), [])
                    self.assert_blank(run.capture, run.capture.timers[-1], "protected")

    def test_ordinary_work_on_the_same_queue_is_timed(self):
        script = self.DEVICE + busy("dispatch secret 5", "a") + "unprotected;"
        capture = self.measure(script + busy("dispatch open 70", "b"), on_family("gctp"))
        self.assert_times(capture, {"secret": None, "open": 70})


class DeviceGroups(SimulationTest):
    WORK = "begin a; dispatch p 100; end; begin b; dispatch q 20; end;"

    def test_several_gpus_pass_through(self):
        script = f"device gpus=2; {self.WORK} submit a mask=2; submit2 b mask=3"
        run = self.play(script, {"gpus": 2, "log_stream": 1})
        self.assertEqual((added(run, "0.0"), logged(run, "device_mask")), ([], ["2", "3"]))
        self.assert_blank(run.capture, run.capture.queue, "device_group")

    def test_masks_grow_with_the_batch_on_a_group_of_one(self):
        for submit in ("submit", "submit2"):
            with self.subTest(submit=submit):
                script = f"device gpus=1; {self.WORK} {submit} a b mask=1 signal=done:1"
                run = self.play(script, {"gpus": 2}, validation=True)
                self.assertEqual(logged(run, "device_mask"), ["1", "1"])
                self.assert_times(run.capture, {"p": 100, "q": 20})


class SeveralQueues(SimulationTest):
    TWO = "device queues=0:2;"

    def test_simultaneous_use_on_two_queues_at_once(self):
        script = f"""{self.TWO} begin a simultaneous; label x; dispatch p 1000; end_label; end
            submit a wait=gate:1; queue 0 1; submit a a wait=gate:1; signal gate:1"""
        # Older validation now and then times out when two queues wait for one value.
        capture = self.measure(script, validate=False)
        self.assertEqual([queue.gpu_total_ns for queue in capture.queues], [1000, 2000])
        self.assertEqual([timer.count for timer in capture.find(name="p")], [1, 2])
        for timer in capture.find(name="p"):
            self.assert_blank(capture, timer, "simultaneous_use")

    def test_a_recording_moves_after_a_fence(self):
        script = self.TWO + busy("dispatch p 1000", submit="fence=f")
        script += "await_fence f; queue 0 1; submit work"
        capture = self.measure(script, {"copy_ticks": 20 * MS})
        self.assertEqual([timer.gpu_total_ns for timer in capture.find(name="p")], [1000, 1000])

    def test_a_recording_moves_while_its_results_are_being_copied(self):
        script = self.TWO + busy("dispatch p 1000; dispatch q 20; set_event done")
        script += "await_event done; queue 0 1; submit work"
        capture = self.measure(script, {"copy_ticks": 1500 * MS}, validate=False)
        for timer in capture.find(name="p"):
            self.assert_blank(capture, timer, "queue_race")

    def test_recording_again_once_the_last_event_is_seen(self):
        script = busy("dispatch p 1000; set_event done") + "await_event done;"
        script += busy("dispatch q 20")
        capture = self.measure(script, {"copy_ticks": 50 * MS}, validate=False)
        self.assertEqual([capture.timer(name).gpu_total_ns for name in "pq"], [1000, 20])

    def test_many_batches_wait_for_one_that_is_submitted_last(self):
        script = self.TWO + "".join(
            busy("dispatch p 10", f"a{i}", "wait=gate:1") for i in range(300)
        )
        capture = self.measure(
            script + "queue 0 1;" + busy("copy 7", submit="signal=gate:1"), validate=False
        )
        self.assert_times(capture, {"p": 3000, "vkCmdCopyBuffer": 7})

    def test_endless_backlog_loses_times_and_never_blocks(self):
        count = 20000
        script = "begin a simultaneous; dispatch p 10; end; submit wait=gate:1;"
        capture = self.measure(script + "submit a;" * count + "signal gate:1", validate=False)
        timer = capture.timer("p")
        self.assertEqual(timer.gpu_total_ns, 10 * timer.timed_count)
        dropped = capture.unmeasured.get("out_of_resources", 0)
        self.assertGreaterEqual(timer.timed_count + dropped, count)
        self.assertTrue(timer.timed_count == count or "out_of_resources" in timer.notes)

    def test_threads_that_submit_to_one_queue_at_once(self):
        script = "begin a simultaneous; dispatch p 10; end; submit a threads=4"
        self.assert_times(self.measure(script, validate=False), {"p": 4 * 100 * 10})

    def test_each_queue_has_its_own_labels(self):
        script = f"""{self.TWO} {busy("label left; dispatch p 1", "a")}
            queue 0 1; {busy("label right; pass; draw q 30; end_pass; end_label", "b")}
            queue 0 0; {busy("dispatch p 200; end_label", "c")}"""
        expected = {"left": 201, "left/p": 201, "right": 30, f"right/{PASS}": 30}
        self.assert_times(self.measure(script), expected | {f"right/{PASS}/q": 30})


class HalfFinishedCall(SimulationTest):
    SCRIPT = """begin a; dispatch p 100; end; begin b; dispatch q 20; end
        submit a / b wait=gate:1 last_waits=1"""

    def test_a_kill_keeps_the_batches_that_finished(self):
        process = self.start_script(self.SCRIPT + "; sleep 60000; exit")
        deadline, rows = time.monotonic() + 50, []
        while not any(",p," in row for row in rows) and time.monotonic() < deadline:
            time.sleep(0.1)
            rows = [path.read_text() for path in process.output.glob("*/timers.csv")]
        process.popen.kill()
        self.assert_times(process.finish().capture, {"p": 100})

    def test_the_rest_follows_once(self):
        capture = self.measure(self.SCRIPT + "; sleep 1500; signal gate:1", validate=False)
        self.assert_times(capture, {"p": 100, "q": 20})
        self.assertEqual(capture.column("count"), {"p": 1, "q": 1})
