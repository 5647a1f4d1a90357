"""glmark2 on Zink: dynamic rendering, multi-draws and many pipelines."""

from client import ClientTest, installed, zink

SCENES_WITH_A_REFERENCE = 27


class Glmark2(ClientTest):
    def test_unharmed_at_every_detail(self):
        command = [installed("glmark2"), "--validate", "--off-screen"]
        draws = set()
        for detail, run in self.compare(command, env=self.display() | zink()):
            self.assertIn("zink", run.stdout)
            self.assertEqual(run.stdout.count("Success"), SCENES_WITH_A_REFERENCE)
            capture = self.timed_capture(run)
            if detail != "submit":
                self.assertTrue(capture.find(kind="pass"))
                draws.add(sum(q.draws for each in run.captures for q in each.queues))
        self.assertEqual(len(draws), 1, "the number of draws depends on the detail")
        self.assertGreaterEqual(min(draws), SCENES_WITH_A_REFERENCE)

    def test_same_pictures_when_counted(self):
        command = [installed("glmark2"), "--validate", "--off-screen"]
        captures = self.counted_captures(command, env=self.display() | zink())
        self.assertEqual({row.stage for _, counts in captures for row in counts}, {"vert", "frag"})
