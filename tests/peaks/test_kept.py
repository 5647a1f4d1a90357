"""Which of the kept peaks a capture gets."""

from peaks_case import HEADER, PeaksTest

DEVICE = {
    "vendor_id": 4098,
    "device_id": 29631,
    "device": "Radeon",
    "driver_id": 3,
    "driver_version": 109056006,
    "driver_info": "Mesa 26.1.6",
}


def row(peak, per_second, **changes):
    return ",".join(map(str, [peak, per_second, *(DEVICE | changes).values()])) + "\n"


class Kept(PeaksTest):
    def capture(self, **changes):
        folder = self.temporary_folder()
        facts = {"format_version": 1, "state": "complete"} | DEVICE | changes
        lines = [f"{key},{value}\n" for key, value in facts.items()]
        (folder / "capture.csv").write_text("key,value\n" + "".join(lines))
        return folder

    def test_no_file(self):
        self.assertEqual(self.kept_for(self.capture()), ({"state": "absent"}, ""))

    def test_only_the_same_device_and_driver(self):
        others = "".join(row("fp32_flops", 1, **{key: 7}) for key in DEVICE)
        self.write_file(HEADER + others)
        self.assertEqual(self.kept_for(self.capture()), ({"state": "absent"}, ""))
        self.write_file(HEADER + others + row("fp32_flops", 2e13) + row("newer_ops", 5))
        expected = {"state": "found", "fp32_flops": "20000000000000"}
        self.assertEqual(self.kept_for(self.capture()), (expected, ""))

    def test_driver_with_no_id(self):
        unnamed = {"driver_id": "", "driver_info": ""}
        self.write_file(HEADER + row("fp32_flops", 1) + row("fp32_flops", 2, **unnamed))
        self.assertEqual(self.kept_for(self.capture(**unnamed))[0]["fp32_flops"], "2")

    def test_damage_gives_a_message_and_no_peak(self):
        sound = HEADER + row("fp32_flops", 1000)
        for text in (
            "",
            "\0\0\0",
            sound.replace("driver_info", "info"),
            sound + row("fp32_flops", 2000),
            sound + "read_bytes,12",
            *(sound + row("read_bytes", bad) for bad in ("fast", 0, -5, "inf")),
        ):
            with self.subTest(text):
                self.write_file(text)
                found, said = self.kept_for(self.capture())
                self.assertEqual(found, {"state": "damaged"})
                self.assertIn("peaks.csv", said)

    def test_memory_peak_follows_the_mixture(self):
        rates = HEADER + row("read_bytes", 100) + row("write_bytes", 400)
        for copy, read, written, expected in (
            (300, 0, 0, 100),
            (300, 600, 0, 100),
            (300, 0, 600, 400),
            (300, 600, 600, 300),
            (300, 800, 600, 1400 / (1200 / 300 + 200 / 100)),
            (100, 400, 400, 800 / (400 / 100 + 400 / 400)),
        ):
            self.write_file(rates + row("copy_bytes", copy))
            found, _ = self.kept_for(self.capture(), read, written)
            self.assertEqual(int(found["memory"]), round(expected), (copy, read, written))
