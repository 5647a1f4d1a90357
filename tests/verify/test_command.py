"""What the command does around its checks: settings, files, formats, crashes and hangs."""

import getpass
import signal
import socket
import time

from verify_case import VerifyTest
from vklap_test import VKLAP


class CommandTest(VerifyTest):
    def test_the_users_settings_change_nothing_and_no_file_is_left(self):
        scratch = self.temporary_folder()
        plain = self.verify("--only=counts")
        variables = {
            "VKLAP_DISABLE": 1,
            "VKLAP_DETAIL": "submit",
            "VKLAP_OUTPUT": scratch,
            "VK_VKLAP_PROFILER_SKIP_FRAMES": 100,
            "TMPDIR": scratch,
        }
        files = {
            "vklap.ini": "enabled = off",
            "vk_layer_settings.txt": "vklap_profiler.delay = 100",
        }
        run = self.verify("--only=counts", env=variables, files=files)
        self.assertEqual(run.stdout, plain.stdout)
        self.assertRegex(run.stdout, r"counts of commands +ok")
        self.assertIn("device 0: counts of commands", run.stderr)
        self.assertEqual(list(scratch.iterdir()), [])
        self.assertEqual({path.name for path in run.folder.iterdir()}, set(files))

    def test_a_crash_is_a_named_line(self):
        run = self.verify("--only=counts", lies="copy_crashes", status=1)
        self.assertRegex(run.stdout, r"counts of commands +wrong +1\n")
        self.assertRegex(
            run.stdout, r"1\. The job fails with the layer, and works without: vk\w+ cr"
        )
        self.assertIn("/home/someone/secret", run.stdout)
        self.assertIn("Wrong: counts of commands;", run.stdout)

    def test_markdown_names_no_path_host_or_user(self):
        run = self.verify("--only=counts", "--format=markdown", lies="copy_crashes", status=1)
        self.assertRegex(run.stdout, r"(?m)^\| counts of commands +\| wrong +\| +1 \|$")
        self.assertIn("crashed", run.stdout)
        self.assertNotRegex(run.stdout, r"(^|\s)/\w")
        self.assertFalse({socket.gethostname(), getpass.getuser()} & set(run.stdout.split()))

    def test_nothing_more_runs_after_a_hang(self):
        lines = self.lines("counts", arguments=["--timeout=5"], lies="copy_hangs", status=None)
        self.assertIn("hung for 5 s", lines["counts of commands"]["note"])
        self.assertIn("Not run", lines["statistics of draws"]["note"])

    def test_a_job_that_fails_without_the_layer_settles_nothing(self):
        run = self.verify("--only=counts", lies="draw_crashes", status=2)
        self.assertIn("fails even without vklap: vkCmdDraw crashed", run.stdout)
        self.assertIn("Not settled: counts of commands;", run.stdout)

    def test_an_interruption_leaves_no_file(self):
        scratch = self.temporary_folder()
        process = self.start([VKLAP, "verify"], layer=False, env={"TMPDIR": scratch})
        while "default settings" not in process.read("stderr") and process.popen.poll() is None:
            time.sleep(0.01)
        process.popen.send_signal(signal.SIGINT)
        self.finish(process, status=-signal.SIGINT)
        self.assertEqual(list(scratch.iterdir()), [])

    def test_refusals(self):
        for arguments, env, said in [
            (["--only=clok"], {}, "did you mean 'clock'"),
            (["--device=no such"], {}, "no device matches"),
            ([], {"VK_DRIVER_FILES": "/dev/null"}, "there is no Vulkan device"),
            ([], {"VK_LOADER_LAYERS_DISABLE": "~implicit~"}, "the layer does not load"),
        ]:
            with self.subTest(said):
                run = self.verify(*arguments, env=env, status=2)
                self.assertIn(said, run.stderr)
                self.assertEqual(run.stdout, "")
