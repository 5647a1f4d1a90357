"""vklap run with the real loader and layer, and no set-up."""

import json
import re
import shutil
import subprocess
from pathlib import Path

from vklap_test import BUILD, SOURCE, VKLAP, Capture, LayerTest, program
from vklap_test.build import FACTS

WORK = program("workload", "work")
ENDLESS = program("workload", "work", 0)
WINDOW = ["--frame", "submit", "--skip-frames", 2, "--frames", 5, "--stop"]

OWN_LIBRARY = f"{FACTS['libdir']}/*.so"


class CapturesTest(LayerTest):
    def vklap_run(self, *arguments, vklap=VKLAP, layer=False, **options):
        return self.launch([vklap, "run", *arguments], layer=layer, foreign=False, **options)

    def install(self):
        """A prefix that has been moved since."""
        root = self.temporary_folder()
        command = [FACTS["cmake"], "--install", BUILD, "--prefix", root / "first"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return (root / "first").rename(root / "moved here")

    def loaded_layers(self, **options):
        run = self.vklap_run("env", "LD_DEBUG=files", *WORK, **options)
        self.assertEqual(run.capture.timer("step/steady").count, 3)
        paths = re.findall(r"calling init: (.*libVkLayer_vklap\.so)", run.stderr)
        return {Path(path).resolve() for path in paths}

    def test_build_tree_needs_no_set_up(self):
        run = self.vklap_run("--", *WORK, validation=True)
        self.assertEqual(run.capture.timer("step/steady").count, 3)
        self.assertNotIn("no capture", run.stderr)

    def test_moved_prefix_through_a_link(self):
        prefix = self.install()
        link = self.temporary_folder() / "vklap"
        link.symlink_to(prefix / "bin" / "vklap")
        self.assertEqual(self.loaded_layers(vklap=link), set(prefix.resolve().glob(OWN_LIBRARY)))

    def test_own_layer_wins_over_an_installed_one(self):
        prefix = self.install()
        own = {path.resolve() for path in (BUILD / FACTS["libdir"]).glob("libVkLayer_vklap.so")}
        for env in (
            {"XDG_DATA_HOME": prefix / "share"},
            {"XDG_DATA_DIRS": f"{prefix}/share:/usr/share"},
        ):
            with self.subTest(env):
                self.assertEqual(self.loaded_layers(env=env), own)

    def test_other_layers_of_the_prefix_are_not_brought_in(self):
        prefix = self.install()
        folder = prefix / "share" / "vulkan" / "implicit_layer.d"
        other = json.loads((folder / "VkLayer_vklap.json").read_text())
        other["layer"]["name"] = "VK_LAYER_TEST_other"
        (folder / "other.json").write_text(json.dumps(other))
        run = self.vklap_run(*WORK, vklap=prefix / "bin" / "vklap", env={"VK_LOADER_DEBUG": "all"})
        self.assertIn("VkLayer_vklap.json", run.stderr)
        self.assertNotIn("other.json", run.stderr)

    def test_missing_layer_is_named(self):
        prefix = self.install()
        shutil.rmtree(prefix / FACTS["libdir"])
        run = self.vklap_run(*WORK, vklap=prefix / "bin" / "vklap", status=2)
        self.assertRegex(run.stderr, r"cannot find the layer: .*libVkLayer_vklap\.so")

    def test_options_and_tags_reach_the_capture(self):
        run = self.vklap_run(
            *("--config", "my.ini", "--detail", "pass", "--tag", "a=1", "--tag", 'b==x,"y"', *WORK),
            files={"my.ini": "detail = draw\nisolate = on\n"},
            env={"VKLAP_TAGS": "a=0\nhost=ci"},
        )
        expected = {"setting_detail": "pass", "setting_isolate": "on"}
        expected |= {"tag_a": "1", "tag_b": '=x,"y"', "tag_host": "ci"}
        self.assertEqual({key: run.capture.facts[key] for key in expected}, expected)

    def test_the_last_tag_of_a_key_wins_in_any_case(self):
        tags = "Branch=main\nn=1\nno tag\nnn=2\nn=3"
        options = ("--tag", "branch=x", "--tag", "k=2", "--tag", "K=3")
        run = self.vklap_run(*options, *WORK, env={"VKLAP_TAGS": tags})
        lines = (run.capture.folder / "capture.csv").read_text().splitlines()
        expected = ["tag_nn,2", "tag_n,3", "tag_branch,x", "tag_K,3"]
        self.assertEqual([line for line in lines if line.startswith("tag_")], expected)

    def test_example_file_gives_the_defaults(self):
        text = re.sub(r"^;(?=\w)", "", (SOURCE / "config" / "vklap.ini").read_text(), flags=re.M)
        runs = [self.vklap_run(*WORK, files=files) for files in ({}, {"vklap.ini": text})]
        plain, configured = [
            {key: value for key, value in run.capture.facts.items() if key.startswith("setting_")}
            for run in runs
        ]
        self.assertEqual(configured, plain)
        self.assertNotIn("vklap.ini", runs[1].stderr)

    def test_a_run_is_its_processes_wherever_they_work(self):
        script = 'mkdir -p sub && cd sub && "$@" && "$@"'
        run = self.vklap_run("--repeat", 2, "-o", "out", "sh", "-c", script, "sh", *WORK)
        ids = [Capture(folder).facts["run_id"] for folder in (run.folder / "out").iterdir()]
        self.assertEqual([ids.count(run_id) for run_id in set(ids)], [2, 2])

    def test_says_why_there_is_no_capture(self):
        cases = [
            (["true"], {}, "never used Vulkan"),
            (program("workload", "instance"), {}, "instance, but no device"),
            (program("workload", "device"), {}, "submitted no work"),
            (WORK, {"env": {"VKLAP_DISABLE": "1"}}, "VKLAP_DISABLE is set"),
            (WORK, {"files": {"vklap.ini": "[app:workload]\nenabled=no"}}, "'enabled' is off"),
            (["-o", "file/out", *WORK], {"files": {"file": ""}}, "file/out"),
        ]
        for words, options, reason in cases:
            with self.subTest(reason):
                run = self.vklap_run(*words, **options)
                self.assertRegex(run.stderr, f"vklap: no capture: .*{reason}")
                self.assertEqual(run.captures, [])

    def test_says_that_the_program_failed(self):
        for command, said in (
            (["sh", "-c", "exit 3"], "the program failed with status 3"),
            (["sh", "-c", "kill -KILL $$"], "the program failed with signal 9"),
            (
                ["sh", "-c", '"$@"; exit 1', "sh", *program("workload", "instance")],
                "1; .*no device",
            ),
        ):
            with self.subTest(said):
                run = self.vklap_run(*command, status=None)
                self.assertRegex(run.stderr, f"vklap: no capture: .*{said}")
                self.assertNotIn("doctor", run.stderr)

    def test_a_kill_just_after_the_first_work_leaves_a_capture_or_says_so(self):
        run = self.vklap_run(*program("workload", "killed"), status=None)
        written = list(run.folder.glob("**/capture.csv"))
        self.assertEqual("ended before any of it was written" in run.stderr, not written)
        self.assertNotIn("submitted no work", run.stderr)

    def test_says_why_nothing_was_measured(self):
        for words, reason in {
            "--skip-frames 60": "skip_frames is 60, and no frame ended; --frame submit",
            "--frame submit --skip-frames 600": "ended before skip_frames = 600 had passed",
            "--delay 1h --duration 1 --stop": "ended before delay = 3600 had passed",
        }.items():
            with self.subTest(words):
                run = self.vklap_run(*words.split(), *WORK)
                last = run.stderr.splitlines()[-1]
                self.assertRegex(last, f"nothing was measured: .*{reason}")
                report = self.launch([VKLAP, "report", run.capture.folder], layer=False)
                self.assertRegex(report.stdout, f"Unmeasured +everything: .*{reason}")

    def test_one_process_that_was_measured_is_enough(self):
        waiting = 'VKLAP_DELAY=1h "$@"'
        run = self.vklap_run("sh", "-c", f'{waiting}; "$@"; {waiting}', "sh", *WORK)
        self.assertEqual(len(run.captures), 3)
        self.assertNotIn("nothing was measured", run.stderr)

    def assert_measured(self, capture):
        self.assertEqual(capture.facts["state"], "complete")
        self.assertEqual([row.frame for row in capture.frames], [2, 3, 4, 5, 6])

    def test_stop_ends_each_repeat(self):
        run = self.vklap_run("--repeat", 2, *WINDOW, *ENDLESS)
        self.assertEqual(len(run.captures), 2)
        for capture in run.captures:
            self.assert_measured(capture)

    def test_stop_after_a_duration(self):
        run = self.vklap_run("--stop", *ENDLESS, files={"vklap.ini": "duration = 1s"})
        self.assertEqual(run.capture.facts["window"], "closed")

    def test_stop_lets_a_wrapper_clean_up(self):
        run = self.vklap_run(
            *WINDOW, "sh", "-c", '"$@"; echo "ended with $?"; exit 9', "sh", *ENDLESS
        )
        self.assertEqual(run.stdout, "ended with 143\n")
        self.assert_measured(run.capture)

    def test_stop_ends_a_program_that_ignores_the_request(self):
        self.assert_measured(self.vklap_run(*WINDOW, *program("workload", "stubborn", 0)).capture)

    def test_stop_says_when_the_window_was_not_filled(self):
        self.assertIn("ended before the measuring window", self.vklap_run(*WINDOW, *WORK).stderr)

    def test_stop_does_not_wait_for_a_capture_that_cannot_be_written(self):
        wrapper = ["sh", "-c", '"$@"; echo "ended with $?"', "sh"]
        options = {"files": {"file": ""}, "status": 2}
        run = self.vklap_run("-o", "file/out", *WINDOW, *wrapper, *ENDLESS, **options)
        self.assertEqual(run.stdout, "ended with 143\n")
        self.assertRegex(run.stderr.splitlines()[-1], "no capture: cannot write to .*file/out")
