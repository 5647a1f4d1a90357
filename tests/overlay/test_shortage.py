"""Each of the overlay's allocations may fail."""

import itertools

from drawing import PRESENT, WINDOWS, Drawing, OverlayTest
from simulation import logged


class Shortage(OverlayTest):
    """Each allocation fails in turn. The program must break no rule and leak nothing."""

    SCRIPT = f"{WINDOWS} {PRESENT} {PRESENT} sleep 300; {PRESENT} idle; close_window 0; {PRESENT}"

    def fail_each(self, attempt):
        failed = set()
        for number in itertools.count(1):
            run = attempt(number)
            self.assertLessEqual(run.stderr.count("no overlay"), 1, number)
            if not logged(run, "failed"):
                self.assertTrue(Drawing(run).lines)
                return failed
            failed.add(logged(run, "failed")[0])

    def test_on_the_host(self):
        env = self.short_layer_variables() | {"VKLAP_OVERLAY": "on"}
        for plan in ("program:{}", "program:{}+"):

            def attempt(number, plan=plan):
                return self.play(self.SCRIPT, env=env | {"SIM_FAIL_HOST": plan.format(number)})

            self.assertIn("calloc", self.fail_each(attempt))

    def test_on_the_device(self):
        made = "RenderPass PipelineLayout ShaderModule GraphicsPipelines ImageView Framebuffer"
        expected = {
            f"vkCreate{name}" for name in f"{made} Semaphore Fence Buffer CommandPool".split()
        }
        for keep_failing in (0, 1):

            def attempt(number, keep_failing=keep_failing):
                gpu = {"fail_added": number, "keep_failing": keep_failing}
                return self.play(self.SCRIPT, gpu, settings={"overlay": True})

            self.assertLessEqual(
                expected | {"vkAllocateMemory", "vkQueueSubmit"}, self.fail_each(attempt)
            )
