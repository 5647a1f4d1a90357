"""What show says of a stage's counting."""

from counted import MS, shader, uncounted
from synthetic import Synthetic, pipeline
from vklap_test import VKLAP, LayerTest


class CountedTest(LayerTest):
    def test_stages_come_from_the_counted_capture_and_times_from_the_timed_one(self):
        timed, counted = Synthetic(), Synthetic()
        timed.submit(pipeline("sky", 2 * MS, draws=1))
        counted.create(pipeline("takes the first id", None))
        stages = [uncounted("vert"), shader(9, "frag", late_depth=True, spirv=b"code")]
        counted.submit(pipeline("sky", 9 * MS, draws=1, shaders=stages))
        folders = timed.write_pair(self.temporary_folder(), counted=counted)
        (code,) = folders[1].glob("shaders/*.spv")
        for folder in folders:
            text = self.launch([VKLAP, "show", folder, "--name", "sky"], layer=False).stdout
            self.assertRegex(text, r"vert, .*\n +not counted: the shader came as a binary")
            self.assertRegex(text, r"frag, .*\n +counted, hidden fragments too")
            self.assertIn(str(code), text)
            self.assertIn("2.00 ms", text)
