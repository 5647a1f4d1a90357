"""The page of a capture whose files were sorted and saved again."""

from page_case import MS, PageTest, data
from synthetic import Synthetic, pipeline


def reverse_rows(folder, *files):
    """As a spreadsheet may save them: with a title, CRLF, and no end to the last line."""
    for file in files:
        path = folder / f"{file}.csv"
        header, *rows = path.read_text().splitlines()
        path.write_bytes("\r\n".join(["a title", header, *reversed(rows)]).encode())


class SavedFiles(PageTest):
    def test_each_kept_batch_has_all_its_rows(self):
        batches, waits = 34_000, 1500
        capture = Synthetic()
        for _ in range(batches):
            capture.submit(pipeline("a", MS), pipeline("b", MS))
        # These name no batch, and go with the last.
        wait = {"frame": 0, "kind": "wait", "call": "vkWaitForFences", "duration_ns": 1}
        capture.rows["host"] += [wait | {"start_ns": capture.now_ns}] * waits
        folder = capture.write(self.root)
        for form in ("as written", "reversed"):
            with self.subTest(form):
                if form == "reversed":
                    reverse_rows(folder, "trace", "submits")
                detail = data(self.write_page(folder), "detail")
                kept = sorted(row[0] for row in detail["batches"])
                self.assertEqual((kept[0], kept[-1]), (1, batches))
                self.assertLess(len(kept), batches - 2000)
                self.assertIn(f"has {len(kept):,} of the 34,000 batches", self.messages)
                self.assertCountEqual([row[3] for row in detail["spans"]], 2 * kept)
                calls = [row[6] if len(row) > 6 else None for row in detail["calls"]]
                self.assertCountEqual(calls, kept + [None] * waits)

    def test_the_charts_have_each_frame_in_order(self):
        capture = Synthetic()
        for frame in range(20):
            capture.submit(pipeline("p", 100 + frame))
            capture.end_frame(MS)
        folder = capture.write(self.root)
        reverse_rows(folder, "trace", "frames")
        page = data(self.write_page(folder))
        self.assertEqual(page["overview"]["rows"], [[i, i * MS, MS, 100 + i] for i in range(20)])
        lines = [[i, MS, 100 + i, 100 + i] for i in range(20)]
        self.assertEqual(page["history"]["run"]["rows"], lines)
