"""Timers are named, and nested, as docs/numbers.md says."""

from vklap_test import LayerTest, program


class Names(LayerTest):
    def test_made_up_names_are_readable_and_tell_specialisations_apart(self):
        for capture in self.profile(program("names", "unnamed")):
            self.assertRegex(capture.queue.name, r"^graphics queue \d+\.0$")
            self.assertEqual(capture.timer(kind="pass").name, "pass 48x16 R8G8B8A8_UNORM")
            rows = {row.pipeline_id: row for row in capture.pipelines}
            found = []
            for timer in capture.find(kind="pipeline"):
                row = rows[timer.pipeline_id]
                self.assertRegex(row.hash, r"^h[0-9a-f]{16}$")
                self.assertEqual({timer.name, row.name}, {f"{row.stages} {row.hash[1:9]}"})
                found.append((row.kind, row.stages, timer.count))
            kinds = (("compute", "comp"), ("graphics", "vert+frag"))
            self.assertCountEqual(found, [(*kind, runs) for kind in kinds for runs in (1, 2, 3)])

    def test_paths_do_not_depend_on_the_run_or_the_order_of_creation(self):
        captures = self.profile(program("names", "unnamed"))
        captures += self.profile(program("names", "unnamed", "reversed"))
        first, *others = ({timer.path: timer.count for timer in c.timers} for c in captures)
        self.assertEqual(others, [first] * 3)

    def test_debug_names(self):
        captures = self.profile(program("names", "objects"))
        self.assertEqual(captures[0].column("count"), captures[1].column("count"))
        for capture in captures:
            self.assertEqual(capture.queue.path, "main queue")
            self.assertCountEqual(
                [(timer.name, timer.count) for timer in capture.find(kind="pipeline")],
                [("named late", 1), ("blur", 2), ("blur", 3), ("remade", 4)],
            )
            self.assertCountEqual(
                [(row.name, row.compiles) for row in capture.pipelines],
                [("named late", 1), ("blur", 1), ("blur", 1), ("remade", 2), ("unused", 1)],
            )

    def test_compile_times_are_those_of_the_calls(self):
        for capture in self.profile(program("names", "objects")):
            for row in capture.pipelines:
                calls = [call for call in capture.host if call.pipeline_id == row.pipeline_id]
                self.assertEqual(
                    [(call.kind, call.call, call.count) for call in calls],
                    [("compile", "vkCreateComputePipelines", 1)] * row.compiles,
                )
                self.assertEqual(row.compile_ns, sum(call.duration_ns for call in calls))

    def test_pipelines_from_one_call_have_no_time_of_their_own(self):
        for capture in self.profile(program("names", "batch")):
            rows = [(row.compiles, row.compile_ns, row.note) for row in capture.pipelines]
            self.assertEqual(rows, [(1, None, "shared_call")] * 2)
            calls = [row for row in capture.host if row.call == "vkCreateComputePipelines"]
            self.assertEqual([(row.kind, row.count) for row in calls], [("compile", 2)])
            self.assertEqual(capture.timers, [])


class Nesting(LayerTest):
    """names.c explains the scripts."""

    def check(self, script, counts, detail="pipeline"):
        for capture in self.profile(
            program("names", "script", script), settings={"detail": detail}
        ):
            self.assertEqual(capture.column("count"), counts)
            self.assertEqual(capture.column("timed_count"), counts)

    def test_a_timer_is_its_path(self):
        self.check("Ak.Bk.Akk.k", {"A": 2, "A/k": 3, "B": 1, "B/k": 1, "k": 1})

    def test_label_inside_itself(self):
        self.check("AAk.k.", {"A": 1, "A/A": 1, "A/A/k": 1, "A/k": 1})

    def test_label_ends_a_run_of_draws(self):
        self.check("(ddAd.dd)", {"pass": 1, "pass/d": 2, "pass/A": 1, "pass/A/d": 1})

    def test_label_that_ends_inside_a_pass(self):
        self.check("A(d.d)", {"A": 1, "pass": 1, "pass/A": 1, "pass/A/d": 1, "pass/d": 1})

    def test_label_that_begins_inside_a_pass(self):
        self.check("(Ad)k.", {"pass": 1, "pass/A": 1, "pass/A/d": 1, "A": 1, "A/k": 1})

    def test_pass_detail_has_only_labels_outside_passes(self):
        self.check("A(Bd.)k.", {"A": 1, "A/pass": 1}, detail="pass")

    def test_queue_label_holds_command_buffer_labels(self):
        self.check("[Ak.|Ak.|]k", {"Q": 1, "Q/A": 2, "Q/A/k": 2, "k": 1})

    def test_submit_detail_has_only_queue_labels(self):
        self.check("[Ak.|Ak.|]k", {"Q": 1}, detail="submit")

    def test_slash_in_a_label_is_escaped_in_the_path(self):
        self.check("/\\k..", {"\\/": 1, "\\//\\\\": 1, "\\//\\\\/k": 1})
