"""Programs under Wine, which all have Wine's executable. A copy of a test program plays it."""

import shutil
import subprocess

from vklap_test import VKLAP, LayerTest, program


class Wine(LayerTest):
    def capture(self, first_argument, *words, **options):
        wine = shutil.copy(program("hazard_creation")[0], self.temporary_folder() / "wine64")
        command = [first_argument, "translated", *words]
        return self.launch(command, executable=wine, foreign=False, **options).capture

    def test_the_first_argument_has_the_whole_name(self):
        for path in (r"C:\Games\A Rather Long Name.exe", "/games/A Rather Long Name.exe"):
            facts = self.capture(path, "1", "A Rather Long N").facts
            self.assertEqual(facts["program"], "A Rather Long Name.exe")

    def test_the_process_name_serves_otherwise(self):
        self.assertEqual(self.capture("wine64", "1", "game.exe").facts["program"], "game.exe")

    def test_an_application_name_wins(self):
        self.assertEqual(self.capture("a.exe", "1", "a.exe", "Game").facts["program"], "Game")

    def test_a_section_of_the_settings_can_name_the_exe(self):
        files = {"vklap.ini": "[app:game.exe]\ndetail = pass\n"}
        facts = self.capture("game.exe", "1", "game.exe", files=files).facts
        self.assertEqual(facts["setting_detail"], "pass")

    def test_only_vkd3d_proton_gets_its_hint(self):
        """Wine's own vkd3d asks for Vulkan 1.0 or 1.1, and vkd3d-proton for 1.3."""
        for minor in (0, 1, 3):
            folder = self.capture("game.exe", minor, "game.exe").folder
            report = subprocess.check_output([VKLAP, "report", folder], text=True)
            self.assertIn("There are no labels", report)
            self.assertEqual("VKD3D_CONFIG" in report, minor == 3)
