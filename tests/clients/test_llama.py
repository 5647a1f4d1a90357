"""llama.cpp: many small dispatches, on a device that is never destroyed. See run-large."""

import tiny_model
from client import ClientTest, named_by

TOKENS = 16
FIRST_DEVICE = {"GGML_VK_VISIBLE_DEVICES": 0}


class Llama(ClientTest):
    def setUp(self):
        model = self.temporary_folder() / "tiny.gguf"
        self.command = [
            named_by("VKLAP_TEST_LLAMA"),
            "-m",
            model,
            "-n",
            TOKENS,
            "-ngl",
            99,
            "hello",
        ]
        tiny_model.write(model)

    def test_same_text_when_counted(self):
        self.check_invocations(*self.counted_captures(self.command, env=FIRST_DEVICE)[-1])

    def test_same_text_at_every_detail(self):
        dispatches = set()
        for detail, run in self.compare(self.command, env=FIRST_DEVICE):
            self.assertIn(f"decoded {TOKENS} tokens", run.stderr)
            capture = self.timed_capture(run)
            self.assertEqual(capture.facts["state"], "complete")
            if detail != "submit":
                dispatches.add(sum(queue.dispatches for queue in capture.queues))
        self.assertEqual(len(dispatches), 1, "the number of dispatches depends on the detail")
        # Each layer multiplies by seven matrices for each token.
        self.assertGreaterEqual(min(dispatches), 7 * tiny_model.LAYERS * TOKENS)
