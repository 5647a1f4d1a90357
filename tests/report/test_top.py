"""vklap top in a real terminal: tmux, with a server of the test's own."""

import os
import re
import shlex
import shutil
import subprocess
import time
import unittest

from command import MS, US, CommandTest
from synthetic import Synthetic, label, pipeline
from vklap_test import VKLAP

TREE = ["queue", "scene", "lit", "shadows", "depth"]


def running(frames=200, **facts):
    """`lit` takes 10 us times the frame's number. `old` stopped before the recent frames."""
    capture = Synthetic(**({"state": "running"} | facts))
    for frame in range(frames):
        capture.submit(
            label("shadows", pipeline("depth", 100 * US), cpu_ns=9 * US),
            label("scene", pipeline("lit", frame * 10 * US), cpu_ns=2 * US),
            *([label("old", ns=MS)] if frame < 5 else []),
            queue="queue",
        )
        capture.end_frame()
    return capture


def names(screen):
    return re.findall(r"^ *((?:\+ )?\S+) +[\d.]+[mun]s", screen, re.MULTILINE)


class WithoutATerminal(CommandTest):
    def test_it_prints_once(self):
        output = self.vklap("top", running().write(self.root)).stdout
        self.assertEqual(names(output), TREE)
        self.assertIn("frames 72 to 199", output)
        self.assertRegex(output, r"scene +1.99ms +1.3[56]ms +720us +1.99ms( +2.00us){4}\n")

    def test_it_shows_titles_as_do_the_causes_of_hitches(self):
        capture = Synthetic()
        for frame in range(60):
            capture.submit(
                pipeline("comp 1a2b", (90 if frame == 30 else 9) * MS, title="blur 1a2b")
            )
            capture.end_frame()
        folder = capture.write(self.root)
        self.assertIn("blur 1a2b", self.vklap("top", folder).stdout)
        report = self.vklap("report", folder, "--by", "frame").stdout
        self.assertRegex(report, r"\+81.0 ms.* blur 1a2b")
        self.assertNotIn("comp 1a2b", report)

    def test_it_names_stale_files(self):
        capture = running(stale_files="recent.csv", stale_since_ns=3000 * MS)
        output = self.vklap("top", capture.write(self.root)).stdout
        self.assertIn("running (stale, as of 3.00 s: recent.csv)", output)

    def test_other_commands_name_them_on_stderr(self):
        folder = running(stale_files="timers.csv occupancy.csv", stale_since_ns=0).write(self.root)
        for command in (["report", "--format", "csv"], ["occupancy"]):
            self.assertIn("stale, the oldest as of 0", self.vklap(*command, folder).stderr)

    def test_no_frames(self):
        capture = Synthetic()
        for ms in (1, 6, 2):
            capture.submit(pipeline("fft", ms * MS))
        output = self.vklap("top", capture.write(self.root)).stdout
        self.assertIn("per call", output)
        self.assertRegex(output, r"fft +2.00ms +3.00ms +1.00ms +6.00ms")

    def test_no_capture(self):
        self.assertIn("vklap run", self.refusal("top"))
        self.assertIn("later: No such file", self.refusal("top", "later"))

    def test_a_capture_by_its_listed_name(self):
        running().write(self.root / "vklap-out", "game-1")
        self.assertEqual(names(self.vklap("top", "game-1").stdout), TREE)


@unittest.skipUnless(shutil.which("tmux"), "tmux is not installed")
class InTmux(CommandTest):
    def tmux(self, *arguments):
        command = ["tmux", "-u", "-f", os.devnull, "-S", str(self.root / "tmux"), *arguments]
        env = self.env | {"PATH": os.environ["PATH"], "SHELL": "/bin/sh"}
        return subprocess.run(
            command, cwd=self.root, env=env, check=True, capture_output=True, text=True
        ).stdout

    def open(self, *arguments):
        self.tmux("new-session", "-d", "-x", "80", "-y", "24", "PS1='ready> ' sh -i")
        self.addCleanup(self.tmux, "kill-server")
        self.expect("ready>")
        self.press(shlex.join([str(VKLAP), "top", *arguments]), "Enter")

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def expect(self, wanted):
        """Waits for a pattern on the screen, or for a list of timers."""
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline:
            screen = self.tmux("capture-pane", "-p")
            if names(screen) == wanted if isinstance(wanted, list) else re.search(wanted, screen):
                return screen
            time.sleep(0.05)
        self.fail(f"waited for {wanted!r}, and the screen is\n{screen}")

    def publish(self, capture, name="game-1"):
        """Replaces each file at once, as the layer does."""
        folder = self.root / "vklap-out" / name
        folder.mkdir(parents=True, exist_ok=True)
        for file in sorted(capture.write(self.root / "staging", name).iterdir(), reverse=True):
            os.utime(file)
            file.rename(folder / file.name)
        return folder

    def expect_shell(self, status):
        self.expect(r"ready> *\n*$")
        self.press('echo "status $?"; stty -a | grep -o ". *echo "', "Enter")
        screen = self.expect(rf"\nstatus {status}\n.*[^-]echo\n")
        self.assertNotIn("q quit", screen)
        self.assertEqual(self.tmux("display", "-p", "#{cursor_flag} #{alternate_on}"), "1 0\n")

    def test_it_waits_follows_and_pauses(self):
        self.open()
        self.expect("Waiting for a capture in vklap-out")
        self.publish(running(150))
        self.expect(r"lit +1.49ms")
        self.press("p")
        self.expect("paused")
        self.publish(running(200))
        time.sleep(1)
        self.expect(r"lit +1.49ms")
        self.press("p")
        self.expect(r"lit +1.99ms")
        later = running(300, started_utc="2026-02-01T00:00:00.000Z", state="complete")
        self.publish(later, "game-2")
        self.expect(r"(?s)ended.*lit +2.99ms")
        self.press("q")
        self.expect_shell(0)

    def test_it_waits_for_a_folder_that_is_not_there_yet(self):
        self.open("later")
        self.expect("Waiting for a capture in later")
        self.publish(running(150)).parent.rename(self.root / "later")
        self.expect(r"lit +1.49ms")

    def test_names_come_before_cpu_times_at_80_columns(self):
        name = "ambient occlusion at low size"
        capture = Synthetic()
        capture.submit(label(name, ns=MS, cpu_ns=9 * US))
        capture.end_frame()
        self.publish(capture)
        self.open()
        self.expect(rf"{name}( +1.00ms){{4}}\n")
        self.press("c")
        self.expect(r"( +9.00us){4}\n")

    def test_sorting_and_folding(self):
        self.publish(running())
        self.open()
        self.expect(TREE)
        self.press("s", "s", "s", "s")
        self.expect("sorted by CPU mean")
        self.expect(["queue", "shadows", "depth", "scene", "lit"])
        self.press("r")
        self.expect(TREE)
        self.press("Down", "Space")
        self.expect(["queue", "+ scene", "shadows", "depth"])
        self.publish(running(210))
        self.expect(r"\+ scene +2.09ms")
        self.press("Right")
        self.expect(TREE)
        self.press("End", "Left", "Left")
        self.expect(["queue", "scene", "lit", "+ shadows"])
        self.press("-", "-")
        self.expect(["+ queue"])
        self.press("+")
        self.expect(["queue", "+ scene", "+ shadows"])

    def test_scrolling_resizing_and_hostile_labels(self):
        capture = Synthetic()
        work = [label(f"step{i}", ns=(900 - i) * US) for i in range(100)]
        capture.submit(label("\x1b[2Jx\n", ns=MS), *work, queue="queue")
        capture.end_frame()
        self.publish(capture)
        self.open()
        self.assertIn(r"\x1b[2Jx\n", self.expect("step15 "))
        self.press("NPage", "NPage")
        self.expect(r"step34 .*\nstep34\n")
        self.press("End")
        self.expect("step99 ")
        self.tmux("resize-window", "-x", "50", "-y", "10")
        self.expect([f"step{i}" for i in range(96, 100)])

    def test_signals_give_the_terminal_back(self):
        self.publish(running())
        self.open()
        self.expect(TREE)
        self.press("C-z")
        self.expect("Stopped")
        self.press("fg", "Enter")
        self.expect(TREE)
        self.press("C-c")
        self.expect_shell(130)

    def test_a_fault_stays_on_the_screen(self):
        folder = self.publish(running())
        self.open()
        self.expect(TREE)
        (folder / "recent.csv").write_text("frame,timer_id,gpu_ns\n1,1,soon\n")
        self.expect(r"(?s)recent.csv:\d.*ready>")
        self.expect_shell(2)
