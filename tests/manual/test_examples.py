"""Runs the commands in the README, the docs and each --help, in order, page by page.

An indented block is commands. Anything else is fenced with its language, and output with `text`.
"""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from manual import PAGES, blocks, command_lines, commands, forms_of, help_section, name_of
from not_run import NOT_RUN
from vklap_test import BUILD, SANITIZE, SOURCE, VKLAP, Capture, LayerTest, program
from vklap_test.case import SANITIZER_REPORT
from vklap_test.environment import STACK, clean_environment, sanitizer_variables

# The others are checked elsewhere: c is built into stand_in, and tests/report runs python and sql.
LANGUAGES = {"sh", "text", "ini", "c", "python", "sql", "json", "cmake"}
WITH_FRAMES = ("game", "program", "benchmark")
PREPARATION = """
vklap run -- ./game
cp -r vklap-out ~/captures
vklap run --alternate --repeat 2 -o out -- old/game ::: new/game
for run in out/base/*; do vklap export $run --to rocprof -o rocprof-before; done
for run in out/new/*; do vklap export $run --to rocprof -o rocprof-after; done
vklap export --to rocprof -o made
for kind in kernel_trace counter_collection; do mv made/*_$kind.csv 1234_$kind.csv; done
vklap export --to rcp -o session.csv
sed -i -E 's/^[0-9]+,/5075,/' session.occupancy
"""
ADVICE = "If no test can run this, give the reason in tests/manual/not_run.py"
COMPLAINT = re.compile(
    r"unknown (key|setting|section)|bad value|no name matches|no timer has|is unknown|"
    r"ended before the measuring window|no label '",
    re.I,
)


def lines_of(page):
    return command_lines("".join(text for language, text in blocks(page) if language == "sh"))


def reason_not_run(line):
    return next((why for start, why in NOT_RUN.items() if re.match(start, line)), None)


def shell(line, root, variables=None):
    env = clean_environment(root / "home") | sanitizer_variables(False) | (variables or {})
    env["PATH"] = f"{VKLAP.parent}:{env['PATH']}"
    env["XDG_DATA_DIRS"] = f"{BUILD / 'share'}:{env['XDG_DATA_DIRS']}"
    env |= {k: v for k, v in os.environ.items() if k.startswith("VKLAP_TEST_")}
    env |= {"VKLAP_TEST_BUILD": str(BUILD), "PYTHONDONTWRITEBYTECODE": "1"}
    return subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", f"{line}\n[[ ! $! ]] || wait $!"],
        cwd=root / "work",
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=600,
        check=False,
    )


def write_programs(folder):
    """The stand-in has no window to present to, so a label ends its frames."""
    (stand_in,) = program("stand_in")
    for place in (folder, folder / "old", folder / "new"):
        place.mkdir()
        (place / "job").symlink_to(stand_in)
        for name in WITH_FRAMES:
            script = f'#!/bin/sh\nVKLAP_FRAME=${{VKLAP_FRAME:-label:step}} exec "{stand_in}"\n'
            (place / name).write_text(script)
            (place / name).chmod(0o755)


class Examples(LayerTest):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="vklap-test-")
        cls.addClassCleanup(folder.cleanup)
        cls.prepared = Path(folder.name)
        (cls.prepared / "home").mkdir(mode=0o700)
        write_programs(cls.prepared / "work")
        (cls.prepared / "work/build").symlink_to(BUILD)
        for name in ("tests", "config"):
            (cls.prepared / "work" / name).symlink_to(SOURCE / name)
        run = shell(PREPARATION, cls.prepared)
        assert run.returncode == 0, run.stdout

    def fresh_root(self):
        root = self.temporary_folder() / "root"
        return shutil.copytree(self.prepared, root, symlinks=True)

    def check_line(self, line, root):
        self.assertNotRegex(line, r"\b(sudo|apt|apt-get)\b", ADVICE)
        variables = {}
        if "vkcube" in line:
            if SANITIZE or STACK or not shutil.which("vkcube"):
                self.skipTest("vkcube needs the system's own libraries, and vulkan-tools")
            variables = self.display()
        if "sh filter.sh" in line and (SANITIZE or STACK or not shutil.which("ffmpeg")):
            self.skipTest("ffmpeg needs the system's own libraries, and its own package")
        if "--alternate" in line:  # which needs a folder with no earlier runs
            shutil.rmtree(root / "work/out", ignore_errors=True)
        run = shell(line, root, variables)
        judges_times = "--budget" in line or "--fail-above" in line
        is_unsettled = "more run" in run.stdout and "settle it" in run.stdout
        self.assertIn(
            run.returncode,
            (2,) if is_unsettled else (0, 1) if judges_times else (0,),
            f"\n{run.stdout}\n{ADVICE}",
        )
        self.assertNotRegex(run.stdout, SANITIZER_REPORT)
        if "vklap " in line:
            self.assertNotRegex(run.stdout, COMPLAINT)

    def check_lines(self, place, lines):
        forms = {form for command in commands() for form in forms_of(command)}
        lines = [line for line in lines if line not in forms and not reason_not_run(line)]
        root = self.fresh_root() if lines else None
        for line in lines:
            with self.subTest(place=place, line=line):
                self.check_line(line, root)

    def test_pages(self):
        for page in PAGES:
            self.assertLessEqual({language for language, _ in blocks(page)}, LANGUAGES, page)
            self.check_lines(name_of(page), lines_of(page))

    def test_help(self):
        for command in [(), *zip(commands())]:
            examples = command_lines(help_section("Examples", *command))
            self.assertTrue(examples, command)
            self.check_lines(f"help {command}", examples)

    def test_what_is_not_run_is_still_in_the_manual_and_its_script_exists(self):
        lines = [line for page in PAGES for line in lines_of(page)]
        for start in NOT_RUN:
            self.assertTrue(any(re.match(start, line) for line in lines), start)
        for line in lines:
            if re.match(r"(scripts|tests|\.ci)/", line):
                self.assertTrue(os.access(SOURCE / line.split()[0], os.X_OK), line)

    def test_settings_files_have_no_mistake(self):
        root = self.fresh_root()
        found = [text for page in PAGES for language, text in blocks(page) if language == "ini"]
        self.assertGreater(len(found), 2)
        for text in found:
            with self.subTest(text):
                (root / "work/vklap.ini").write_text(text)
                run = shell("vklap run -- ./game; vklap html vklap-out", root)
                self.assertEqual(run.returncode, 0, run.stdout)
                self.assertNotIn("vklap.ini:", run.stdout)

    def test_the_recipe_for_labels_gives_its_timer(self):
        (folder,) = (self.prepared / "work/vklap-out").iterdir()
        (timer,) = [t for t in Capture(folder).timers if t.path.endswith("/shadows/blur")]
        self.assertEqual(timer.count, 120)
