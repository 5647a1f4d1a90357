"""Command buffers, secondaries, pools and labels. buffers.c has the programs."""

import re

from hazard_case import HazardTest, StandInTest, Timer
from vklap_test import driver, program

OUTSIDE = "simultaneous_use"


class Reuse(HazardTest):
    def test_ignored_pointers(self):
        self.check("buffers ignored_pointers", {"k": Timer(2, workgroups=3)}, validation=False)

    def test_simultaneous_primary(self):
        expected = {"k": Timer(5, workgroups=10), "pass": Timer(5, 5), "pass/d": Timer(5, 5)}
        self.check("buffers simultaneous_primary", expected)

    def test_pools_are_trimmed_reset_and_destroyed(self):
        expected = {}
        for name, count, workgroups in (
            ("trimmed", 20, 20),
            ("reset with its pool", 10, 20),
            ("freed", 10, 30),
            ("destroyed", 10, 40),
        ):
            expected[name] = expected[f"{name}/k"] = Timer(count, workgroups=workgroups)
        self.check("buffers pools", expected)

    def test_long_recording(self):
        self.check("buffers long_recording", {"k": Timer(1100, workgroups=1100)})


class Secondaries(HazardTest):
    def test_one_secondary_twice_is_timed_from_outside(self):
        expected = {
            "outside": Timer(1, workgroups=4, note=OUTSIDE),
            "outside/k": Timer(2, workgroups=4, note=OUTSIDE, untimed=2),
            "pass": Timer(1, note=OUTSIDE),
            "pass/d": Timer(2, note=OUTSIDE, untimed=2),
            "k": Timer(1, workgroups=3),
        }
        for words in ("", "dynamic"):
            for capture in self.check(f"buffers secondary_twice {words}", expected):
                self.assertIsNone(capture.timer("outside/k").gpu_total_ns)
                self.assertGreater(capture.timer("outside").gpu_self_ns, 0)

    def test_pass_with_secondary_contents(self):
        expected = {"around": Timer(2, 14), "around/pass": Timer(2, 14)}
        expected["around/pass/d"] = Timer(6, 14)
        for words in ("", "dynamic"):
            self.check(f"buffers secondary_contents {words}", expected)

    def test_nested(self):
        inner = Timer(1, workgroups=2)
        expected = {"middle": inner, "middle/k": inner, "k": Timer(1, workgroups=1)}
        self.check("buffers nested", expected)

    def test_nested_and_reached_twice(self):
        inner = Timer(2, workgroups=4, note=OUTSIDE, untimed=2)
        expected = {"middle": inner, "middle/k": inner, "k": Timer(1, workgroups=1)}
        self.check("buffers nested twice", expected)

    def test_draws_and_nested_secondaries_in_one_pass(self):
        self.check("buffers inline_and_secondaries", {"pass": Timer(1, 15), "pass/d": Timer(4, 15)})


class Labels(HazardTest):
    def test_extra_ends_are_ignored_and_names_are_copied(self):
        expected = {
            "first": Timer(1, workgroups=1),
            "first/k": Timer(1, workgroups=1),
            "k": Timer(1, workgroups=2),
            "wirst": Timer(1, workgroups=3, untimed=1),  # it never ends
            "wirst/k": Timer(1, workgroups=3),
        }
        self.check("buffers careless_labels", expected, validation=False)

    def test_null_name(self):
        if not driver().software:
            self.skipTest("only the software drivers are known to survive this invalid call")
        expected = dict.fromkeys(("(unnamed)", "(unnamed)/k"), Timer(1, workgroups=1))
        self.check("buffers null_label", expected, validation=False)

    def test_debug_marker(self):
        inner = Timer(1, workgroups=1)
        expected = {"marker": inner, "marker/marked": inner, "marked": Timer(1, workgroups=2)}
        self.check("buffers debug_marker", expected)


class DescriptorHeaps(StandInTest):
    def test_a_call_is_split_only_where_no_later_secondary_needs_the_heap(self):
        for letters, calls in {"sh": [2], "eh": [2], "shsk": [3, 1], "hsk": [2, 1]}.items():
            with self.subTest(letters):
                run = self.launch(program("hazard_buffers", "heaps", letters), validation=True)
                self.assertEqual(list(map(int, re.findall(r"executed (\d+)", run.stderr))), calls)
                # Without a timestamp before it, the fill would be charged for the dispatch.
                fill = run.capture.timer("vkCmdFillBuffer")
                self.assertEqual(fill.timed_count, int(letters[0] == "h"))
