"""The table of timers, and the choices that the browser keeps."""

from browser_case import BrowserTest
from page_case import MS, game
from synthetic import QUEUE, Synthetic, label, pipeline

# The edges of what the table's box shows, and of the titles of its columns.
EDGES = """(box => ({
    left: box.getBoundingClientRect().left,
    right: box.getBoundingClientRect().left + box.clientWidth,
    top: box.getBoundingClientRect().top,
    heads: [...box.querySelectorAll('th')].map(cell => cell.getBoundingClientRect().toJSON()),
}))(one('.grid'))"""


class Table(BrowserTest):
    def names(self):
        return list(self.rows(".grid"))

    def sort(self, title):
        self.browser.click("th button", title)

    def test_titles_are_shown_as_text(self):
        capture = Synthetic()
        capture.submit(pipeline("comp 1a2b3c4d", MS, title="<b>blur 1a2b3c4d"))
        self.open_capture(capture)
        self.assertEqual(self.names(), [QUEUE, "<b>blur 1a2b3c4d"])

    def test_every_column_sorts_siblings(self):
        self.open_capture(game(5))
        self.sort("frame timers")
        self.assertEqual(self.names(), [QUEUE, "post", "blur", "scene", "lit", "shadows", "depth"])
        self.sort("CPU/frame")  # which only shadows has; blanks stay last
        self.assertEqual(self.names()[1], "shadows")
        self.sort("CPU/frame")
        self.assertEqual(self.names()[1], "shadows")
        self.assertEqual(self.browser.text("[aria-sort=ascending]"), "CPU/frame")
        self.sort("GPU/frame")
        self.sort("GPU/frame")
        self.assertEqual(self.names(), [QUEUE, "post", "blur", "shadows", "depth", "scene", "lit"])

    def test_search_keeps_parents_and_children_and_opens_folds(self):
        self.open_capture(game(5))
        self.browser.choose("Levels", 1)
        for text, names in (("DEP", ["shadows", "depth"]), ("post > blur", ["post", "blur"])):
            self.browser.search(text)
            self.assertEqual(
                (self.names(), self.browser.text(".tally")), ([QUEUE, *names], "1 found")
            )
        self.browser.choose("Levels", 0)
        self.browser.search("scene")
        self.assertEqual(self.names(), [QUEUE, "scene", "lit"])
        self.browser.search("copybuffer")
        self.assertEqual(list(self.rows(".once-timers")), ["upload", "vkCmdCopyBuffer"])
        self.browser.press("Escape")
        self.assertEqual(len(self.names()), 7)

    def test_a_thousand_timers_side_by_side(self):
        capture = Synthetic()
        word = str.maketrans("0123456789", "abcdefghij")
        names = [f"k{i:04}".translate(word) for i in range(999)]
        capture.submit(*(pipeline(name, 9000 - i, cpu_ns=5) for i, name in enumerate(names)))
        (self.root / "vklap.ini").write_text("[report]\nA.detailed = on\nB.tab = pie\n")
        self.open_capture(capture)
        self.assertEqual(self.browser.run("one('.grid table').rows.length"), 1 + 1000)
        self.assertTrue(self.browser.run("find(a[0])", names[-1]), "the browser's own search")

        self.assert_names_and_titles_stay_and_no_number_is_cut()
        self.browser.search(names[876])
        self.assertEqual(self.rows(".grid")[names[876]]["total"], "8.12 us")
        self.assert_names_and_titles_stay_and_no_number_is_cut()

    def assert_names_and_titles_stay_and_no_number_is_cut(self):
        for left in (0, 130, 9999):
            self.browser.run("one('.grid').scrollTo(a[0], 10_000)", left)
            self.browser.settle()
            box = self.browser.run(EDGES)
            name, *numbers = box["heads"]
            self.assertEqual((name["left"], name["top"]), (box["left"], box["top"]))
            self.assertEqual(numbers[0]["left"] < name["right"], left > 0)
            for edge in (name["right"], box["right"]):
                cut = [cell for cell in numbers if cell["left"] + 1 < edge < cell["right"] - 1]
                self.assertEqual(cut, [])

    def fold(self, name):
        self.browser.click(f".twisty[aria-label={name}]")

    def section(self):
        return self.browser.text("nav [aria-selected=true]")

    def test_choices_last_and_are_the_programs_own(self):
        folder = game(130).write(self.root)
        self.open(folder)
        self.fold("shadows")
        self.sort("frame timers")
        chosen = [QUEUE, "post", "blur", "scene", "lit", "shadows"]
        self.browser.click("label", "Detailed")
        self.assertEqual(self.names(), chosen)
        self.tab("lines")
        self.browser.click("label", "Whole run")
        self.tab("facts")
        self.browser.open(self.page)
        self.assertEqual(self.section(), "Capture")
        self.tab("timers")
        self.assertEqual(len(self.datasets()[0]), 130)

        self.open(game(3, program="other").write(self.root, "other"))
        self.assertEqual(self.names()[1:4], ["scene", "lit", "shadows"])

        frameless = Synthetic()
        frameless.submit(label("a", pipeline("p", MS)))
        self.open(frameless.write(self.root, "frameless"))
        self.assertEqual(self.browser.text(".view [aria-selected=true]"), "Table")

        self.open(folder)
        self.assertEqual(self.browser.text(".view [aria-selected=true]"), "Lines")
        self.tab("table")
        self.assertEqual(self.names(), chosen)
        self.browser.click("button", "Reset views")
        self.assertEqual(self.names()[1:5], ["scene", "lit", "shadows", "depth"])

    def test_the_choices_of_two_open_pages_add_up(self):
        self.open_capture(game(3))
        with self.browser.other_tab():
            self.browser.open(self.page)
            self.fold("scene")
            self.browser.click("label", "Detailed")
        self.fold("shadows")
        self.sort("frame timers")
        self.browser.open(self.page)
        self.assertEqual(self.names(), [QUEUE, "post", "blur", "scene", "shadows"])
        self.assertIn("GPU min", self.browser.table(".grid")[0])
