"""What a page keeps of a long run, or of many timers."""

from page_case import MS, PageTest, data
from synthetic import Synthetic, label, pipeline


class Limits(PageTest):
    def test_a_long_run_keeps_its_ends_and_its_slow_frames(self):
        frames, slow = 50_000, 31_234
        capture = Synthetic()
        for frame in range(frames):
            capture.submit(pipeline("p", MS))
            capture.end_frame(90 * MS if frame == slow else 2 * MS)
        page = self.write_page(capture.write(self.root))
        detail = data(page, "detail")
        kept = {row[0] for row in detail["frames"]}
        self.assertLessEqual({0, slow, *range(frames - 128, frames)}, kept)
        self.assertEqual({row[1] for row in detail["batches"]}, kept)
        self.assertEqual(len(detail["spans"]), len(kept))
        self.assertIn(f"has {len(kept):,} of the 50,000 frames", self.messages)
        self.assertIn([slow, slow * 2 * MS, 90 * MS, MS], data(page)["overview"]["rows"])

    def test_the_cheapest_timers_are_left_out(self):
        capture = Synthetic()
        capture.submit(*(label(f"l{i}", pipeline(f"p{i}", 1 + i)) for i in range(3000)))
        capture.end_frame()
        names = {
            timer["name"]
            for timer in data(self.write_page(capture.write(self.root)))["report"]["timers"]
        }
        self.assertIn("the costliest 5,000 of 6,001 timers", self.messages)
        self.assertEqual(("p2999" in names, "p0" in names), (True, False))
