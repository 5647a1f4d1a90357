"""The layer leaves the process as it found it, and its own failures cost measurements only."""

import fcntl
import os
import re
import select
import shutil
import signal
import subprocess
from pathlib import Path

from rough_case import RoughTest
from vklap_test import SANITIZE, Capture, program

NO_LEAK_CHECK = {"ASAN_OPTIONS": "detect_leaks=0"}


class GuestTest(RoughTest):
    def compare(self, *arguments, **options):
        """The run with the layer, which printed what it does without."""
        command = program("rough_guest", *arguments)
        alone = self.launch(command, layer=False, **options)
        run = self.launch(command, **options)
        self.assertEqual(run.stdout, alone.stdout)
        return run

    def layer_threads(self, process):
        """Their folders in /proc."""
        self.first_summary(process)
        tasks = Path(f"/proc/{process.popen.pid}/task").iterdir()
        ours = [task for task in tasks if (task / "comm").read_text().startswith("vklap")]
        self.assertEqual(len(ours), 2)
        return ours


class Children(GuestTest):
    """Validation hangs in a forked child's exit, so it is left out. So is the leak check: in a
    child, the memory of the parent's other threads looks leaked.
    """

    def test_children_write_nothing(self):
        if "thread" in SANITIZE:
            self.skipTest("under ThreadSanitizer, the driver hangs in a child's exit")
        if "address" in SANITIZE:
            # gcc 12's runtime leaves its locks as they were, so the child's first free can hang.
            self.skipTest("a sanitizer cannot fork while other threads allocate")
        capture = self.compare("forks").capture
        self.assert_dispatches(capture, 41)
        self.assertEqual([row.submit for row in capture.submits], list(range(1, 42)))
        self.assertEqual(len(capture.runs(capture.timer("k"))), 41)

    def test_child_with_a_device_has_its_own_capture(self):
        run = self.compare("child_device", env=NO_LEAK_CHECK)
        found = {c.timer("k").timed_count: c.number("pid") == run.pid for c in run.captures}
        self.assertEqual(found, {3: True, 2: False, 4: True})

    def test_no_descriptor_outlives_an_exec(self):
        process = self.start_waiting("exec")
        self.first_summary(process)
        listing = self.resume(process).stdout
        self.assertIn("/stdout", listing)
        self.assertNotIn("vklap-out", listing)

    def test_after_an_exec_the_report_says_that_the_end_may_be_missing(self):
        process = self.start_waiting("replaced")
        self.first_summary(process)
        text = self.report(self.resume(process).capture.folder)
        self.assertIn("Unmeasured the end of the run may be missing", text)


class Signals(GuestTest):
    def test_handlers_and_the_mask_stay(self):
        self.assertIn(f"{signal.SIGUSR2:d} 1 1\n", self.compare("signals").stdout)

    def test_the_layers_threads_take_no_signal(self):
        process = self.start_waiting("interval")
        texts = [(ours / "status").read_text() for ours in self.layer_threads(process)]
        self.resume(process)
        for mask in (re.search(r"SigBlk:\s*(\w+)", text) for text in texts):
            if not mask:
                self.skipTest("the kernel does not show signal masks")
            blocked = {number for number in range(1, 32) if int(mask[1], 16) >> (number - 1) & 1}
            self.assertEqual(set(range(1, 32)) - blocked, {signal.SIGKILL, signal.SIGSTOP})


class Scheduling(GuestTest):
    def test_the_layers_threads_do_not_take_after_a_background_worker(self):
        def scheduling(thread):
            return os.getpriority(os.PRIO_PROCESS, thread), os.sched_getaffinity(thread)

        process = self.start_waiting("background")
        found = [scheduling(int(ours.name)) for ours in self.layer_threads(process)]
        self.resume(process)
        self.assertEqual(found, [scheduling(0)] * 2)


class Locale(GuestTest):
    def test_decimal_comma_and_dotless_i(self):
        folder = self.temporary_folder()
        define = ["localedef", "-i", "tr_TR", "-f", "ISO-8859-9", folder / "tr_TR"]
        if not shutil.which(define[0]) or subprocess.run(define, capture_output=True).returncode:
            self.skipTest("localedef cannot make the Turkish locale")
        run = self.compare(
            "locale",
            env={"LOCPATH": folder, "LC_ALL": "tr_TR", "VKLAP_TAGS": "ID=1\nid=2"},
            settings={"duration": "1000.5s", "frame": "SUBMIT"},
            files={"vklap.ini": "[VKLAP]\nTRACE_LIMIT_MB = 1.5\nDETAIL = PIPELINE\n"},
        )
        self.assertIn("tr_TR 1.234,5\n", run.stdout)
        self.assertEqual([key for key in run.capture.facts if key.startswith("tag_")], ["tag_id"])
        self.assertEqual(len(self.messages(run)), 1, run.stderr)
        facts = run.capture.facts
        self.assertEqual(facts["setting_trace_limit_mb"], "1.5")
        self.assertRegex(facts["setting_duration"], r"^1000\.5s?$")
        self.assertRegex(facts["timestamp_period_ns"], r"^\d+(\.\d+)?$")
        self.assertEqual(facts["frames"], "5")
        self.assert_dispatches(run.capture, 5)


class Descriptors(GuestTest):
    def closing(self, *descriptors):
        """The leak checker itself needs the standard streams."""
        return {"preexec_fn": lambda: [os.close(fd) for fd in descriptors], "env": NO_LEAK_CHECK}

    def test_what_goes_to_a_closed_stream_stays_out_of_the_capture(self):
        for closed in ((2,), (1, 2), (0, 1, 2)):
            run = self.launch(program("rough_guest", "no_streams"), **self.closing(*closed))
            self.assert_dispatches(run.capture, 5)

    def test_no_message_goes_to_a_file_that_took_the_place_of_stderr(self):
        run = self.launch(program("rough_guest", "no_streams", "data"), **self.closing(2))
        self.assertEqual((run.folder / "data").read_text(), "")
        self.assert_dispatches(run.capture, 5)

    def test_the_program_closes_them_all_and_reuses_their_numbers(self):
        env = NO_LEAK_CHECK | {"MESA_SHADER_CACHE_DISABLE": "true"}
        command = program("rough_guest", "reuses_descriptors")
        run = self.launch(command, env=env, settings={"log": "debug"})
        self.assertEqual(set((run.folder / "mine").read_text()), {"x"})
        self.assertEqual(run.capture.facts["state"], "complete")
        self.assertEqual(len(run.capture.runs(run.capture.timer("k"))), 20)

    def test_the_layer_holds_no_pipe_open(self):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
        process = self.start(program("rough_guest", "closes_output"), **pipes)
        self.addCleanup(process.popen.stdout.close)
        self.first_summary(process)
        process.popen.stdin.write(b"\n")
        self.assertTrue(select.select([process.popen.stdout], [], [], 60)[0], "it is still open")
        self.assertEqual(process.popen.stdout.read(), b"")
        self.resume(process)

    def test_few_are_spare(self):
        # With no table of its own, the writer needs one at a time, and two more to count captures.
        for old_kernel, spare in ((False, 0), (False, 1), (False, 4), (True, 3), (True, 4)):
            with self.subTest(old_kernel=old_kernel, spare=spare):
                command = self.load(
                    "few_descriptors", spare=spare, old_kernel=old_kernel, wait=True
                )
                capture = self.launch(command, env=NO_LEAK_CHECK).capture
                self.assertEqual(capture.facts["state"], "complete")
                self.assert_dispatches(capture, 5)

    def test_stderr_is_a_pipe_that_stays_full(self):
        reading, writing = os.pipe()
        self.addCleanup(os.close, reading)
        self.addCleanup(os.close, writing)
        os.write(writing, bytes(fcntl.fcntl(writing, fcntl.F_GETPIPE_SZ)))
        run = self.launch(program("rough_guest", "interval"), stderr=writing, timeout_s=60)
        self.assertEqual(run.capture.facts["state"], "complete")

    def test_stderr_is_a_broken_pipe(self):
        reading, writing = os.pipe()
        os.close(reading)
        self.addCleanup(os.close, writing)
        settings = {"detail": "a mistake, which is reported on the program's own thread"}
        run = self.launch(program("rough_guest", "interval"), stderr=writing, settings=settings)
        self.assert_dispatches(run.capture, 7)


class Disk(GuestTest):
    def assert_one_complaint(self, run, why):
        complaints = [line for line in self.messages(run) if "cannot write" in line]
        self.assertEqual(len(complaints), 1, run.stderr)
        self.assertIn(why, complaints[0])

    def test_file_size_limit_stops_the_trace_at_a_whole_row(self):
        run = self.compare("file_limit", 16384, 600, env={"MESA_SHADER_CACHE_DISABLE": "true"})
        self.assert_one_complaint(run, "File too large")
        self.assertEqual(run.capture.facts["trace_state"], "write_failed")
        self.assertEqual(run.capture.facts["state"], "complete")
        self.assertEqual(run.capture.timer("k").count, 600)
        self.assertIn("a write failed", self.vklap("report", run.capture.folder).stdout)

    def test_disk_that_is_full_from_the_start(self):
        run = self.compare("small_disk", 0, 5)
        self.assert_one_complaint(run, "No space left")
        self.assertEqual(list(run.output.glob("*/*")), [])

    def test_disk_that_fills_leaves_only_whole_files(self):
        for room_bytes in (300, 1500, 3000, 6000, 40000):
            run = self.launch(program("rough_guest", "small_disk", room_bytes, 600))
            self.assert_one_complaint(run, "No space left")
            for file in run.output.glob("*/*"):
                self.assertRegex(file.name, r"^[a-z_]+\.[a-z]+$")
                self.assertTrue(file.read_bytes().endswith(b"\n"), file.name)
            for capture in run.captures:
                if capture.facts["state"] == "complete":
                    self.assertEqual(capture.facts["trace_state"], "write_failed")
                    self.assert_dispatches(capture, 600)

    def test_the_capture_says_which_files_a_full_disk_left_stale(self):
        process = self.start_waiting("small_disk", 1 << 20, 5, 0, 7, settings={"frame": "submit"})
        folder = self.first_summary(process)
        self.until(lambda: self.facts(folder)["frames"] == "5", process)
        before = self.facts(folder)
        capture = self.resume(process).capture
        facts = capture.facts
        self.assertEqual(
            (facts["state"], facts["submits"], facts["timers_submits"]), ("running", "12", "5")
        )
        self.assertLessEqual({"timers.csv", "stalls.csv"}, set(facts["stale_files"].split()))
        self.assertNotIn("pipelines.csv", facts["stale_files"])
        self.assertEqual(facts["stale_since_ns"], before["duration_ns"])
        self.assert_dispatches(capture, 5)

        text = self.report(folder)
        self.assertRegex(
            text, r"stale, the oldest as of [\d.]+ m?s: timers.csv .*cover only 5 of the 12 submits"
        )
        self.assertNotIn("totals are whole", text)
        self.assertIn("is stale", self.report(folder, "--budget", "k:calls<=5", status=2))

    def test_summaries_catch_up_once_there_is_room(self):
        process = self.start_waiting("small_disk", 0, 5, 1 << 20)
        self.until(lambda: "cannot write" in process.read("stderr"), process)
        capture = self.resume(process).capture
        self.assertEqual(capture.facts["state"], "complete")
        self.assertEqual(capture.facts["trace_state"], "write_failed")
        self.assert_dispatches(capture, 5)


class Folder(GuestTest):
    def test_program_changes_its_working_folder(self):
        process = self.start_waiting("moves")
        self.assert_dispatches(self.resume(process).capture, 7)

    def test_capture_is_moved_while_it_is_written(self):
        process = self.start_waiting("interval")
        moved = self.first_summary(process).rename(process.folder / "kept")
        self.resume(process)
        self.assert_dispatches(Capture(moved), 7)

    def test_capture_is_deleted_while_it_is_written(self):
        process = self.start_waiting("interval")
        doomed = self.first_summary(process).rename(process.folder / "doomed")
        while doomed.exists():
            shutil.rmtree(doomed, ignore_errors=True)
        run = self.resume(process)
        self.assertEqual(len(self.messages(run)), 2, run.stderr)

    def test_links_are_not_followed(self):
        process = self.start_waiting("interval", files={"precious": "kept"})
        folder = self.first_summary(process)
        link = process.folder / "link"
        for name in ("timers.csv", ".capture.csv.new"):
            link.symlink_to(process.folder / "precious")
            link.rename(folder / name)
        process.popen.stdin.close()
        self.assertEqual(process.finish().status, 0)
        self.assertEqual((process.folder / "precious").read_text(), "kept")
