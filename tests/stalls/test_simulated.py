"""Scripted stalls. The GPU's times are exact, and the host's are to within its clock's ticks."""

from stalls_case import MS, UNCALIBRATED, StallsTest, busy, flowed, logged

TICKS = 20_000  # the clock moves by 100 ns each time that it is read
TWO_QUEUES = "device queues=0:2;"
WINDOWED = "device extensions=VK_KHR_swapchain;"
FIRST = WINDOWED + busy("dispatch p 1000", "first") + "idle;"
SECOND = busy("dispatch p 1000", "second")


def gated(producer="signal=done:1", consumer="wait=done:1", form="submit"):
    """Both queues start at once. Batch 1 takes 30 ms; batch 2 takes 10, and 3 then waits for 1."""
    return f"""{TWO_QUEUES}
        begin long; dispatch produce {30 * MS}; end
        begin short; dispatch other {10 * MS}; end
        begin last; dispatch consume {5 * MS}; end
        queue 0 0; {form} long wait=gate:1 {producer}
        queue 0 1; {form} short wait=gate:1; {form} last {consumer}
        signal gate:1"""


class Queues(StallsTest):
    def test_waiting_on_another_queue(self):
        for form in ("submit", "submit2"):
            for signal, wait in (("done:1", "done:1"), ("done:7", "done:3")):
                with self.subTest(form=form, wait=wait):
                    capture = self.measure(gated(f"signal={signal}", f"wait={wait}", form))
                    producer, consumer = self.batch(capture, 1), self.batch(capture, 3)
                    self.assertEqual((producer.waited_on, consumer.waited_on), ("host", "s1"))
                    self.assertEqual(consumer.idle_cause, "other_queue")
                    self.assertAlmostEqual(consumer.idle_ns, 20 * MS, delta=2)
                    self.assertAlmostEqual(self.idle_ns(capture, "other_queue"), 20 * MS, delta=2)
                    self.assertAlmostEqual(consumer.free_ns, producer.end_ns, delta=2)

    def test_binary_semaphore(self):
        """Its signal may not depend on a later one, so the gate opens before the wait is given."""
        script = f"""{TWO_QUEUES}
            begin long; dispatch p {1700 * MS}; end; begin short; dispatch p {1500 * MS}; end
            begin last; dispatch p 1; end
            queue 0 0; submit long wait=gate:1 signal=done
            queue 0 1; submit short wait=gate:1; signal gate:1; submit last wait=done"""
        consumer = self.batch(self.measure(script), 3)
        self.assertEqual((consumer.waited_on, consumer.idle_cause), ("s1", "other_queue"))
        self.assertAlmostEqual(consumer.idle_ns, 200 * MS, delta=100)

    def test_wait_before_signal_names_the_least_value_that_serves(self):
        script = f"""{TWO_QUEUES}
            begin a; dispatch p 1000; end; begin b; dispatch p {MS}; end
            begin c; dispatch p {MS}; end
            queue 0 1; submit a wait=done:2
            queue 0 0; submit b c signal=done:3; idle; submit c signal=done:4"""
        # With or without the layer, older validation hangs on a value that is skipped.
        self.assertEqual(self.batch(self.measure(script, validate=False), 1).waited_on, "s2")

    def test_a_batch_with_no_commands_passes_its_wait_on(self):
        script = gated(consumer="").replace("submit last", "submit wait=done:1; submit last")
        capture = self.measure(script)
        self.assertEqual(self.batch(capture, 3).waited_on, "s1")
        self.assertEqual(self.batch(capture, 4).idle_cause, "other_queue")

    def test_a_rough_clock_gives_the_arrow_and_no_cause(self):
        capture = self.measure(gated(), {"without": UNCALIBRATED})
        consumer = self.batch(capture, 3)
        self.assertEqual((consumer.waited_on, consumer.free_ns), ("s1", None))
        self.assertEqual(self.idle_ns(capture, "other_queue"), 0)
        self.assertEqual({timer.gpu_overlap_ns for timer in capture.timers}, {None})

    def test_overlap(self):
        capture = self.measure(gated())
        for name, ns, percent in (
            ("produce", 10 * MS, 33.3),
            ("other", 10 * MS, 100),
            ("consume", 0, 0),
        ):
            timer = capture.timer(name=name)
            self.assertAlmostEqual(timer.gpu_overlap_ns, ns, delta=2)
            self.assertEqual(timer.overlap_pct, percent)
        self.assertEqual(
            [queue.overlap_pct for queue in capture.queues if queue.count == 2], [66.7]
        )

    def test_one_queue_overlaps_nothing(self):
        self.assertEqual(self.measure(FIRST).timer("p").gpu_overlap_ns, 0)

    def test_kanata_log_has_the_stages_and_the_arrow(self):
        log = self.vklap("export", self.measure(gated()).folder, "--to", "kanata", "-o", "-").stdout
        self.assertIn("One cycle is 1.00 ms", log)
        cycle, ids, alive, stages, arrows = 0, {}, set(), {}, []
        for command, *fields in (line.split("\t") for line in log.splitlines()[2:]):
            if command == "C":
                self.assertGreater(int(fields[0]), 0)
                cycle += int(fields[0])
            elif command == "I":
                self.assertEqual(int(fields[0]), len(ids))
                ids[fields[0]] = int(fields[1])
                alive.add(fields[0])
            else:
                self.assertIn(fields[0], alive)
            if command in "SE":
                stages.setdefault((ids[fields[0]], fields[2]), []).append(cycle)
            elif command == "W":
                self.assertIn(fields[1], alive)
                self.assertLess(int(fields[1]), int(fields[0]))
                arrows.append((ids[fields[1]], ids[fields[0]]))
            elif command == "R":
                alive.remove(fields[0])
        self.assertEqual((arrows, alive), ([(1, 3)], set()))
        for batch, length in ((1, 30), (2, 10), (3, 5)):
            start, end = stages[batch, "eXecute"]
            self.assertEqual(end - start, length)
        self.assertEqual(stages[3, "stl"][1], stages[1, "eXecute"][1])


class Host(StallsTest):
    scripted_time = True

    def assert_stall(self, between, cause, gpu=None, second=SECOND):
        """What happens between two batches takes 300 ms."""
        capture = self.measure(FIRST + between + second, gpu, validate=False)
        self.assertEqual(self.batch(capture, 2).idle_cause, cause)
        self.assertAlmostEqual(self.idle_ns(capture, cause), 300 * MS, delta=TICKS)
        before, after = self.batch(capture, 1), self.batch(capture, 2)
        self.assertEqual(after.idle_ns, after.start_ns - before.end_ns)
        self.assertEqual(sum(row.idle_ns for row in capture.stalls), after.idle_ns)
        return capture

    def test_sleeping(self):
        capture = self.assert_stall("sleep 300;", "not_submitted")
        self.assertIn("Bound by the CPU", flowed(self.report(capture.folder)))

    def test_compiling(self):
        self.assert_stall("", "host_compiling", {"compile_ms": 300}, busy("dispatch new 1", "b"))

    def test_allocating(self):
        self.assert_stall("allocate 123456;", "host_allocating", {"allocate_ms": 300})

    def test_waiting(self):
        self.assert_stall("await_for never:1 300;", "host_waiting")

    def test_polling_does_not_hide_the_cause(self):
        polls = "await_for never:1 0;" * 17000  # more than the host calls that are remembered
        capture = self.measure(FIRST + "await_for never:1 300;" + polls + SECOND, validate=False)
        self.assertGreaterEqual(self.idle_ns(capture, "host_waiting"), 290 * MS)
        self.assertEqual([row.call for row in capture.host].count("vkWaitSemaphores"), 1)

    def test_presenting(self):
        self.assert_stall("present 0; close_window 0;", "host_presenting", {"present_ms": 300})

    def test_signalling_late(self):
        second = busy("dispatch p 1", "b", "wait=gate:1") + "sleep 300; signal gate:1"
        self.assertEqual(
            self.batch(self.assert_stall("", "host_signal", second=second), 2).waited_on, "host"
        )

    def test_swapchain(self):
        second = busy("dispatch p 1", "b", "wait=image") + "idle; close_window 0"
        gpu = {"image_ticks": 300 * MS}
        after = self.batch(self.assert_stall("acquire 0 image;", "swapchain", gpu, second), 2)
        self.assertEqual((after.waited_on, after.free_ns), ("swapchain", None))


class Frames(StallsTest):
    scripted_time = True

    def frames(self, work_ms, between="", gpu=None, **settings):
        frame = f"submit a; {between}; idle; present 0;"
        script = (
            f"{WINDOWED} begin a; dispatch p {work_ms * MS}; end;" + frame * 6 + "close_window 0"
        )
        return self.measure(script, gpu, validate=False, **settings)

    def assert_bound(self, words, bound, *script, gpu=None):
        capture = self.frames(*script, gpu=gpu)
        self.assertEqual([row.bound for row in capture.frames][1:], [bound] * 5)
        self.assertIn(f"Bound by {words}, in", flowed(self.report(capture.folder)))
        self.assertEqual(self.json(capture.folder)["bound"], bound)

    def test_what_bounds_the_run(self):
        self.assert_bound("the GPU", "gpu", 300)
        self.assert_bound("the CPU", "cpu", 1, "sleep 100")
        self.assert_bound("the display", "display", 1, gpu={"present_ms": 100})

    def test_a_frame_that_waits_for_the_work_of_the_one_before(self):
        """Each submit ends a frame, so frame 1 has a tick of work and lasts for frame 0's."""
        script = busy(f"dispatch p {600 * MS}", "long") + "idle;" + busy("dispatch p 1", "short")
        for skipped in (0, 1):
            capture = self.measure(script, frame="submit", skip_frames=skipped)
            frames = capture.frames
            self.assertAlmostEqual(frames[-1].gpu_active_ns, 600 * MS, delta=TICKS)
            self.assertEqual(frames[-1].bound, "gpu")
            for words in ([], ["--frames", "1"]) if skipped else (["--frames", "1"],):
                report = flowed(self.report(capture.folder, *words))
                self.assertIn("GPU busy 100.0% of frame time", report)
            self.assertEqual([row.frame for row in frames], [0, 1][skipped:])
            self.assertEqual(frames[-1].gpu_busy_ns, 1)
            for row in frames:
                self.assertLessEqual(row.gpu_active_ns, row.duration_ns)

    def test_untimed_work_from_long_before_the_window_is_not_taken_for_idleness(self):
        script = busy(f"dispatch p {1500 * MS}", "long") + "sleep 50;"
        script += "".join(busy("dispatch p 1", f"short{number}") for number in range(22))
        script += "idle; sleep 50; submit short0; idle; submit short0"
        capture = self.measure(script, frame="submit", skip_frames=20)
        rows = [(row.gpu_busy_ns, row.gpu_active_ns, row.note) for row in capture.frames]
        self.assertEqual(rows[:4], [(1, None, "recorded_early")] * 4)
        self.assertIn(rows[4][1], (0, 1, 2))  # A tick at either end may fall in it.
        self.assertEqual(capture.unmeasured["recorded_early"], 4)

    def test_heaps(self):
        capture = self.frames(1, gpu={"budget_bytes": 8000})
        self.assertEqual([capture.facts[f"heap{n}_place"] for n in (0, 1)], ["device", "host"])
        for row in capture.frames:
            self.assertEqual((row.heap0_used_bytes, row.heap0_budget_bytes), (4000, 8000))
            self.assertEqual((row.heap1_used_bytes, row.heap1_budget_bytes), (8000, 16000))
        capture = self.frames(1, gpu={"without": "VK_EXT_memory_budget"})
        self.assertEqual({row.heap0_used_bytes for row in capture.frames}, {None})

    def test_a_slow_budget_is_seldom_asked_for(self):
        script = (busy("dispatch p 1") + "idle; present 0; sleep 250;") * 6 + "close_window 0"
        script = WINDOWED + script
        run = self.play(script, {"budget_bytes": 8000, "budget_ms": 200}, settings={})
        self.assertEqual(logged(run, "budget"), ["asked"])  # the next is due after 10 s
        self.assertEqual([row.heap0_budget_bytes for row in run.capture.frames], [8000] * 6)

    def test_vsync(self):
        immediate, mailbox, fifo = 0, 1, 2
        for vsync, asked, offered, expected, name in (
            ("app", fifo, (immediate, mailbox), fifo, "fifo"),
            ("off", fifo, (immediate, mailbox), immediate, "immediate"),
            ("off", fifo, (mailbox,), mailbox, "mailbox"),
            ("off", fifo, (), fifo, "fifo"),
            ("on", mailbox, (mailbox,), fifo, "fifo"),
        ):
            gpu = {"present_modes": sum(1 << mode for mode in offered)}
            script = f"{WINDOWED} present 0 mode={asked}; close_window 0"
            run = self.play(script, gpu, settings={"vsync": vsync})
            self.assertEqual(logged(run, "present_mode"), [str(expected)])
            self.assertEqual(run.capture.facts["present_mode"], name)

    def hitch(self, slow_frame, gpu=None):
        """Frame 400 is slow, long after the trace has stopped."""
        usual = "submit a; idle; present 0;"
        script = WINDOWED + "begin a; label scene; dispatch p 1000; end_label; end;" + usual * 400
        script += slow_frame + usual * 5 + "close_window 0"
        capture = self.measure(script, gpu, validate=False, trace_limit_mb=0.01)
        self.assertEqual(capture.facts["frames_state"], "trace_limit")
        self.assertLess(capture.frames[-1].frame, 300)
        worst = self.json(capture.folder, "--by", "frame")["hitches"][0]
        self.assertEqual(worst["frame"], 400)
        self.assertGreaterEqual(worst["culprit_extra_ns"], 700 * MS)

        at = self.json(capture.folder, "--at", "0:02")
        self.assertEqual([row["frame"] for row in at["frames"]], [399, 400, 401])
        text = flowed(self.report(capture.folder, "--by", "frame"))
        self.assertRegex(text, r"Hitches frame 400 at 0:\d\d\.\d took")
        self.assertIn(worst["causes"][0]["title"], text)
        return worst["culprit_kind"], worst["culprit"]

    def test_hitch_on_the_gpu(self):
        slow = busy(f"label scene; dispatch p 1000; dispatch rebuild {800 * MS}; end_label", "b")
        expected = ("gpu", "graphics queue 0.0/scene/rebuild")
        self.assertEqual(self.hitch(slow + "idle; present 0;"), expected)

    def test_hitch_in_a_compile(self):
        slow = busy("dispatch water 1000", "b") + "idle; present 0;"
        expected = ("host", "vkCreateComputePipelines (water)")
        self.assertEqual(self.hitch(slow, {"compile_ms": 800}), expected)

    def test_hitch_in_the_program(self):
        slow = "sleep 800; submit a; idle; present 0;"
        self.assertEqual(self.hitch(slow), ("program", "the program's own code"))

    def test_at_refuses_what_is_no_time(self):
        for text in ("10:61", "1:2:3:4", "soon", ":"):
            self.assertIn("is not a time", self.refusal("report", "--at", text))
