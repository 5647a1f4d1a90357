"""The gate that makes shader counts follow the window, on several queues. No shader runs here."""

from simulation import MS, SimulationTest, busy, stream

TWO_QUEUES = "device queues=0:2;"
FROM_THE_SECOND_SUBMIT = {"shaders": "count", "frame": "submit", "skip_frames": 1}
SETTLE = "idle; sleep 20;"


class Gate(SimulationTest):
    def state(self, script, gpu=None, **settings):
        run = self.play(script, gpu, settings=FROM_THE_SECOND_SUBMIT | settings)
        return run.capture.facts["counts_state"]

    def test_it_opens_and_closes_between_the_batches_at_the_edges(self):
        script = "".join(busy("dispatch p 10", name) for name in "abcd")
        settings = FROM_THE_SECOND_SUBMIT | {"frames": 2}
        run = self.play(script, {"log_stream": 1}, settings=settings)
        steps = [step for step in stream(run) if step in ("dispatch", "+fill")]
        self.assertEqual(steps, ["dispatch", "+fill", "dispatch", "dispatch", "+fill", "dispatch"])
        self.assertEqual(run.capture.facts["counts_state"], "whole")

    def test_queues_that_take_turns_are_exact(self):
        script = f"""{TWO_QUEUES} {busy("dispatch p 10", "a")} {SETTLE}
            queue 0 1; {busy("dispatch p 10", "b")} {SETTLE} queue 0 0; submit a"""
        self.assertEqual(self.state(script), "whole")

    def test_another_queue_that_is_busy_at_the_edge(self):
        script = f"""{TWO_QUEUES} {busy(f"dispatch p {50 * MS}", "a")}
            queue 0 1; {busy("dispatch p 10", "b")}"""
        self.assertEqual(self.state(script), "window_edge")

    def test_another_queue_that_starts_before_the_gate_has_opened(self):
        script = f"""{TWO_QUEUES} {busy(f"dispatch p {50 * MS}", "a")} {busy("dispatch p 10", "b")}
            queue 0 1; {busy("dispatch p 10", "c")}"""
        self.assertEqual(self.state(script), "window_edge")

    def test_a_transfer_queue_runs_no_shader(self):
        script = f"""device queues=0:1,1:1; queue 1 0; {busy(f"copy {50 * MS}", "upload")}
            queue 0 0; {busy("dispatch p 10")}"""
        self.assertEqual(self.state(script, {"families": "gct:1:64,t:1:64"}), "whole")

    def test_work_that_never_finishes(self):
        script = busy("dispatch p 10", submit="wait=gate:1") + "exit"
        self.assertEqual(self.state(script, skip_frames=0), "in_flight")
