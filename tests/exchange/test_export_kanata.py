"""A Kanata log, line by line, on scripted batches."""

from exchange_case import ExchangeTest
from synthetic import QUEUE, THREAD, Synthetic, pipeline


class Kanata(ExchangeTest):
    def log(self, capture):
        return self.vklap("export", capture.write(self.root), "--to", "kanata", "-o-").stdout

    def test_the_median_batch_has_10_to_99_cycles(self):
        cases = {"1 ns": (5, 99, 7000), "10 ns": (5, 100, 7000), "1.00 us": (99_999, 10**6, 1)}
        for cycle, lengths_ns in cases.items():
            with self.subTest(cycle):
                capture = Synthetic()
                for ns in lengths_ns:
                    capture.submit(pipeline("p", ns))
                self.assertIn(f"One cycle is {cycle}.", self.log(capture))

    def test_a_producer_stays_until_its_arrow_is_drawn(self):
        capture = Synthetic()
        capture.submit(pipeline("p", 2000))
        capture.idle(3000)
        capture.submit(pipeline("p", 1500))
        capture.rows["submits"][1] |= {"waited_on": "host s1", "submit_ns": 4000}
        capture.rows["submits"][1] |= {"idle_ns": 3000, "idle_cause": "cpu"}
        idle = r"\nThe queue was idle for 3.00 us before it: cpu."
        expected = f"""\
            Kanata|0004
            C=|0
            C|1
            I|0|1|{THREAD}
            L|0|0|batch 1, frame 0, {QUEUE}
            L|0|1|One cycle is 100 ns.
            S|0|0|eXecute
            L|0|2|2.00 us
            C|20
            E|0|0|eXecute
            C|20
            I|1|2|{THREAD}
            L|1|0|batch 2, frame 0, {QUEUE}
            L|1|1|One cycle is 100 ns.{idle}
            W|1|0|0
            S|1|0|queued
            L|1|2|1.00 us
            R|0|0|0
            C|10
            E|1|0|queued
            S|1|0|eXecute
            L|1|2|1.50 us
            C|15
            E|1|0|eXecute
            R|1|1|0"""
        self.assertEqual(
            self.log(capture).splitlines(),
            [line.strip().replace("|", "\t") for line in expected.splitlines()],
        )
