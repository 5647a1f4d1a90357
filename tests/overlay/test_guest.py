"""On the simulated GPU, the overlay changes no measurement, and says where it cannot draw."""

from drawing import PRESENT, WINDOWS, OverlayTest, frame
from simulation import MS, busy, logged, stream


class Guest(OverlayTest):
    def test_the_capture_is_as_without_it(self):
        found = []
        for overlay in (False, True):
            self.show(WINDOWS + frame() * 20, overlay=overlay)
            capture = self.last.capture
            found.append([capture.column(name) for name in ("gpu_total_ns", "draws", "count")])
            found[-1] += [[row.gpu_busy_ns for row in capture.frames], len(capture.pipelines)]
        self.assertEqual(*found)

    def test_off_it_makes_nothing(self):
        self.assertIsNone(self.show(WINDOWS + frame(), overlay=False))
        self.assertNotIn("vkCreateRenderPass", logged(self.last, "added"))

    def test_it_never_waits_for_a_gpu_that_is_behind(self):
        script = f"{WINDOWS} {busy(f'dispatch p {900 * MS}')} {PRESENT * 6} idle; {PRESENT}"
        self.show(script, {"log_stream": 1})
        self.assertEqual(stream(self.last).count("+draw"), 3 + 1)  # an image has three sheets
        self.assertEqual(self.complaints(), [])

    def test_a_swapchain_outlives_the_draws_on_it(self):
        """This is the overlay's one wait, in a program that has not waited for its presents."""
        script = f"{WINDOWS} {busy(f'dispatch p {90 * MS}')} {PRESENT} close_window 0"
        self.assertTrue(self.show(script, faults={"wait_in_programs_call"}))

    def test_many_swapchains_in_turn_leak_nothing(self):
        self.show(WINDOWS + f"{PRESENT} idle; close_window 0;" * 100)
        added = logged(self.last, "added")
        self.assertEqual(
            (added.count("vkCreateSemaphore"), added.count("vkCreateGraphicsPipelines")), (100, 1)
        )

    def test_presents_from_two_families(self):
        script = "device queues=0:1,1:1 extensions=VK_KHR_swapchain;"
        script += f"queue 0 0; {PRESENT} idle; queue 1 0; {PRESENT} idle;" * 2
        self.show(script, {"families": "gct:1:64,gct:1:64", "log_stream": 1})
        self.assertEqual(
            [stream(self.last, queue).count("+draw") for queue in ("0.0", "1.0")], [2, 2]
        )

    def test_where_it_cannot_draw_it_says_so_once_and_measures(self):
        device = "device queues=0:1,1:1 extensions=VK_KHR_swapchain;"
        for why, present in {
            "the presenting queue has no graphics": f"queue 1 0; {PRESENT} queue 0 0;",
            "the swapchain is protected": "present 0 size=800 protected;",
            "the swapchain's image is shared with the display": "present 0 mode=1000111000;",
            "the window is too small for it": "present 0;",
        }.items():
            script = device + f"{busy('dispatch p 100')} {present} idle; close_window 0;" * 3
            self.assertIsNone(self.show(script, {"families": "gct:1:64,ct:1:64"}))
            self.assertEqual(self.complaints(), [f"vklap: no overlay: {why}; measuring goes on"])
            self.assertEqual([row.gpu_busy_ns for row in self.last.capture.frames], [100] * 3)
