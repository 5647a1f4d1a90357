"""Runs vklap peaks with a cache of the test's own."""

import csv

from lies import lying
from vklap_test import VKLAP, LayerTest, program

ARITHMETIC = ["fp32_flops", "fp16_flops", "fp64_flops", "integer_ops", "special_ops"]
MEMORY = ["read_bytes", "write_bytes", "copy_bytes"]
HEADER = "peak,per_second,vendor_id,device_id,device,driver_id,driver_version,driver_info\n"


class PeaksTest(LayerTest):
    def setUp(self):
        self.cache = self.temporary_folder()
        self.file = self.cache / "vklap" / "peaks.csv"

    def peaks(self, *arguments, env=None, **options):
        env = {"XDG_CACHE_HOME": self.cache} | (env or {})
        return self.launch([VKLAP, "peaks", "--rounds=1", *arguments], env=env, **options)

    lying = lying

    def write_file(self, text):
        self.file.parent.mkdir(exist_ok=True)
        self.file.write_text(text)

    def stored(self):
        return list(csv.DictReader(self.file.read_text().splitlines()))

    def kept_for(self, capture, read_bytes=1, write_bytes=0):
        """What a command that reads the capture finds, by name, and what it says on stderr."""
        command = program("kept_peaks", capture, read_bytes, write_bytes)
        run = self.launch(command, layer=False, env={"XDG_CACHE_HOME": self.cache})
        return dict(line.split() for line in run.stdout.splitlines()), run.stderr
