"""How often the gate is wrong, in seeded trials of the command with five runs a side.

VKLAP_TEST_TRIALS=1000 gives the figures of docs/diff.md.
"""

import os
import random
import subprocess

from vklap_test import VKLAP, LayerTest

TRIALS = int(os.environ.get("VKLAP_TEST_TRIALS", "200"))
FRAMES = 100
HEADER = "id,parent_id,kind,name,path,scope,count,gpu_total_ns,gpu_self_ns,gpu_per_frame_ns\n"
IN_TURNS = "abbaabbaab"  # as `vklap run --alternate` takes them
IN_BLOCKS = "aaaaabbbbb"
ORDERS = (IN_TURNS, IN_BLOCKS) if "VKLAP_TEST_TRIALS" in os.environ else (IN_TURNS,)


def timers_text(costs):
    total = sum(costs)
    rows = [f"1,,queue,q,q,frame,{FRAMES},{total * FRAMES},0,{total}\n"]
    for i, ns in enumerate(costs):
        rows.append(
            f"{i + 2},1,pipeline,t{i},q/t{i},frame,{FRAMES},{ns * FRAMES},{ns * FRAMES},{ns}\n"
        )
    return HEADER + "".join(rows)


def facts_text(place, frame_ns):
    facts = {"format_version": 1, "state": "complete", "frames": FRAMES, "hitches": 0}
    facts["started_utc"] = f"2026-01-31T12:00:0{place}.000Z"
    facts |= {f"frame_{figure}_ns": frame_ns for figure in ("mean", "p50", "max")}
    return "key,value\n" + "".join(f"{key},{value}\n" for key, value in facts.items())


def overwrite(path, text):
    """In place, as truncating a file first makes ext4 flush it."""
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT)
    os.ftruncate(descriptor, os.write(descriptor, text.encode()))
    os.close(descriptor)


class GateRatesTest(LayerTest):
    def stops(self, timers, *, order=IN_TURNS, growth=0.0, own=0.03, shared=0.0, drift=0.0):
        """The share of trials that do not pass. If the first timer grows, it must be named."""
        root, generator, stopped = self.temporary_folder(), random.Random(timers), 0
        folders = [root / side / str(place) for place, side in enumerate(order)]
        for folder in folders:
            folder.mkdir(parents=True)

        # With no least change, every timer can raise an alarm, which is the hardest case.
        command = [VKLAP, "diff", root / "a", root / "b", "--fail-above", "5", "--min-change", "0"]
        for _ in range(TRIALS):
            for place, folder in enumerate(folders):
                usual_ns = 1e6 * generator.gauss(1, shared) * (1 + drift * place / 9)
                costs = [round(usual_ns * generator.gauss(1, own)) for _ in range(timers)]
                costs[0] = round(costs[0] * (1 + growth * (order[place] == "b")))
                overwrite(folder / "timers.csv", timers_text(costs))
                overwrite(folder / "capture.csv", facts_text(place, sum(costs)))
            result = subprocess.run(command, capture_output=True, text=True)
            self.assertRegex(result.stdout, "Passed|Failed|more runs? .*settle")
            is_found = result.returncode == 1 and " t0: +" in result.stdout
            stopped += is_found if growth else result.returncode != 0
        print(f"{timers=}, {order=}, {growth=}, {own=}, {shared=}, {drift=}: {stopped} of {TRIALS}")
        return stopped / TRIALS

    def test_false_alarms_among_20_timers(self):
        for order in ORDERS:
            self.assertLess(self.stops(20, order=order), 0.02)

    def test_false_alarms_among_500_timers(self):
        for order in ORDERS:
            self.assertLess(self.stops(500, order=order), 0.02)

    def test_false_alarms_on_a_noisy_machine(self):
        for order in ORDERS:
            self.assertLess(self.stops(100, own=0.15, order=order), 0.04)

    def test_false_alarms_when_all_timers_share_the_noise(self):
        for order in ORDERS:
            self.assertLess(self.stops(20, shared=0.15, order=order), 0.05)

    def test_finds_a_change_in_a_timer_no_larger_than_the_rest(self):
        for order in (IN_TURNS, IN_BLOCKS):
            self.assertGreater(self.stops(20, order=order, growth=0.15), 0.9)

    def test_finds_it_while_the_machine_drifts(self):
        self.assertGreater(self.stops(20, growth=0.15, drift=0.1), 0.9)
