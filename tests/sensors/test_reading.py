"""What report and diff make of sensors.csv."""

import json

from scripted import SECOND, capture_with, overheating, sample

# isort: split
from command import CommandTest, flowed

ALARMS = "Throttled|Clock moved"


class Report(CommandTest):
    def read(self, samples, *options, **more):
        folder = capture_with(self.temporary_folder(), samples, **more)
        fields = json.loads(self.report(folder, *options, "--format", "json"))
        return flowed(self.report(folder, *options)), fields.get("sensors")

    def test_it_says_when(self):
        text, fields = self.read(overheating())
        self.assertIn(
            "GPU clock 1,875 MHz, memory 1,000 MHz; up to 95 C; 200 W of 250 W (20 samples) "
            "Clock moved from the run's usual 2,000 MHz, under load "
            "from 0:10.5 to 0:14.5: 1,500 MHz "
            "Throttled by heat, in 25.0% of the samples under load "
            "from 0:10.5 to 0:14.5: 1,500 MHz",
            text,
        )
        stretch = {"first_ns": 10.5 * SECOND, "last_ns": 14.5 * SECOND, "samples": 5}
        stretch |= {"clock_mhz": 1500, "throttle": "heat"}
        expected = {"samples": 20, "first_ns": SECOND / 2, "last_ns": 19.5 * SECOND}
        expected |= {"is_partial": False, "is_loaded": True, "busy_pct": 100, "clock_mhz": 1875}
        expected |= {"memory_clock_mhz": 1000, "max_temperature_c": 95, "power_mw": 200_000}
        expected |= {"power_limit_mw": 250_000, "usual_clock_mhz": 2000, "clock_moves": [stretch]}
        expected |= {"throttle": "heat", "throttled_pct": 25, "throttled": [stretch]}
        self.assertEqual(fields, expected | {"clock_move_count": 1, "throttled_count": 1})

    def test_ranges(self):
        text, fields = self.read(overheating(), "--frames", "0:99")
        self.assertNotRegex(text, ALARMS)
        self.assertEqual((fields["samples"], fields["clock_mhz"]), (10, 2000))
        text, _ = self.read(overheating(), "--frames", "130:169", "--by", "frame")
        self.assertIn("in 50.0% of the samples under load from 0:13.5 to 0:14.5: 1,500 MHz", text)
        text, _ = self.read(overheating(), "--frames", "122:122")
        self.assertIn("usual 2,000 MHz, under load at 0:12.5: 1,500 MHz", text)
        _, fields = self.read(overheating(), "--time", "11s:13s", has_frames=False)
        self.assertEqual((fields["samples"], fields["throttled_pct"]), (2, 100))

    def test_samples_that_stop_early(self):
        text, _ = self.read([sample()] * 3, seconds=30)
        self.assertIn("the samples, from 0:00.5 to 0:02.5, cover under half of the time", text)
        text, fields = self.read([sample()] * 3, "--frames", "200:", seconds=30)
        self.assertIn("GPU clock not sampled in this range", text)
        self.assertEqual((fields["samples"], fields["clock_mhz"]), (0, None))

    def test_no_false_alarms(self):
        steady = [sample()] * 6
        for name, odd in {
            "idle": [sample(300, 2, "power heat")] * 4,
            "power under a light load": [sample(2000, 50, "power current other")] * 4,
            "resting between batches": [sample(0, 60)] * 4,
            "swings": [sample(1500), sample(1500), sample(2500), sample(2500)],
            "drift": [sample(1910)] * 4 + [sample(2090)] * 4,
        }.items():
            with self.subTest(name):
                text, fields = self.read(steady + odd + steady)
                self.assertNotRegex(text, ALARMS)
                self.assertEqual((fields["clock_mhz"], fields["throttle"]), (2000, "none"))

    def test_light_and_unknown_loads_get_no_verdict(self):
        for busy_pct, words in ((3, "the load was light"), (None, "the load is unknown")):
            text, fields = self.read([sample(mhz, busy_pct, "power") for mhz in (200, 400)] * 4)
            self.assertIn(words, text)
            self.assertNotRegex(text, ALARMS)
            self.assertEqual((fields["clock_mhz"], fields["throttle"]), (300, ""))

    def test_a_driver_with_no_flags_is_not_taken_for_a_cool_one(self):
        text, fields = self.read([sample(throttle=None)] * 3)
        self.assertIn("the driver does not say whether it was throttled", text)
        self.assertIsNone(fields["throttled_pct"])

    def test_the_longest_stretches_are_listed(self):
        samples = []
        for length in (1, 4, 1, 2, 3):
            samples += [sample(throttle="power current")] * length + [sample()]
        text, fields = self.read(samples)
        self.assertRegex(text, "power and current.* from 0:02.5 .* 0:12.5 .* 0:09.5 .* 2 more")
        self.assertEqual([each["samples"] for each in fields["throttled"]], [4, 3, 2, 1, 1])
        _, fields = self.read(samples * 30, seconds=1)
        self.assertEqual((fields["throttled_count"], len(fields["throttled"])), (150, 100))

    def test_absent_and_cut_files(self):
        folder = capture_with(self.root, overheating())
        file = folder / "sensors.csv"
        whole = file.read_text()
        file.write_text(whole[:-30])
        self.assertIn("(19 samples)", self.report(folder))
        file.unlink()
        without = self.report(folder), self.report(folder, "--format", "json")
        self.assertNotRegex("".join(without), "GPU clock|sensors")
        for text in ("", whole[:20], whole.partition("\n")[0] + "\n"):
            file.write_text(text)
            self.assertEqual(
                (self.report(folder), self.report(folder, "--format", "json")), without
            )
        file.write_text(whole.replace(",1500,", ",fast,"))
        self.assertIn("sensors.csv:12", self.refusal("report", folder))


class Diff(CommandTest):
    def compare(self, base, new, *options):
        sides = [capture_with(self.temporary_folder(), each, seconds=20) for each in (base, new)]
        fields = json.loads(self.vklap("diff", *sides, *options, "--format", "json").stdout)
        return flowed(self.vklap("diff", *sides, *options).stdout), fields

    def test_different_clocks(self):
        text, fields = self.compare([sample()] * 20, overheating()[:-1] + [sample(2100)])
        self.assertIn(
            "Warning the GPU's clock differs: 2,000 MHz in base, 1,880 MHz in new (-6.0%); "
            "new was throttled in 25.0% of its samples",
            text,
        )
        figures = [fields["new"][key] for key in ("clock_mhz", "memory_clock_mhz", "throttled_pct")]
        self.assertEqual((figures, fields["clocks_differ"]), ([1880, 1000, 25], True))
        text, _ = self.compare([sample()] * 20, [sample(memory_clock_mhz=1100)] * 20)
        self.assertIn("memory clock differs: 1,000 MHz in base, 1,100 MHz in new (+10.0%)", text)

    def test_no_warning(self):
        for name, new, options in [
            ("near", [sample(1950)] * 20, []),
            ("idle at first", [sample(300, 1)] * 10 + [sample()] * 10, []),
            ("outside the range", overheating(), ["--frames", "0:99"]),
            ("too few", [sample(1000)] * 2, []),
            ("counts", overheating(), ["--figure", "dispatches"]),
            ("no sensors", [], []),
        ]:
            with self.subTest(name):
                text, fields = self.compare([sample()] * 20, new, *options)
                self.assertNotIn("clock", text)
                self.assertIs(fields.get("clocks_differ"), False if new else None)
