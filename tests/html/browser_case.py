"""The page in headless Chromium, used with the mouse and the keys. One browser serves a class.

Most tests show game(): frames of 10 ms with 5 ms of work, of which the last takes 30 ms. A frame
runs shadows (depth 1, blur 0.2), scene (lit 3, and 0.5 of its own) and post (blur 0.3).
"""

import json
import re

from browser import Browser
from page_case import DATA, US, PageTest, data

GUTTER_PX = 170
HOSTILE = "</script><img src=x onerror=alert(1)><!--&amp;\"'"
CHART = "Chart.getChart(one(a[0]))"

# Gathers in `drawn` all text that is then put on a canvas.
RECORD_TEXT = """((pens, fill) => {
    globalThis.drawn = [];
    pens.fillText = function (...all) { drawn.push(all[0]); fill.apply(this, all); };
})(CanvasRenderingContext2D.prototype, CanvasRenderingContext2D.prototype.fillText)"""

# The first height at which the pointer gets a tooltip with that beginning.
FIND_BOX = """(canvas => {
    const {left, top, height} = canvas.getBoundingClientRect();
    for (let y = Math.ceil(top) + 1; y < top + height; y += 2) {
        canvas.dispatchEvent(new PointerEvent('pointermove', {clientX: a[1], clientY: y}));
        if (all('.tooltip')[0]?.innerText.startsWith(a[2])) return y + 2;
    }
    return null;
})(one(a[0]))"""


class BrowserTest(PageTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def open(self, *arguments):
        self.page = self.write_page(*arguments)
        self.browser.open(self.page)
        self.addCleanup(self.browser.run, "localStorage.clear()")

    def open_capture(self, capture, *options):
        self.open(capture.write(self.root), *options)

    def open_edited(self, edit, *arguments):
        """Opens the page after `edit` has changed its data, for inputs that are hard to capture."""
        self.page = self.write_page(*arguments)
        edit(edited := data(self.page))
        text = json.dumps(edited).replace("<", r"\u003c")
        whole = re.sub(DATA.format("page"), lambda _: text, self.page.read_text(), flags=re.S)
        self.page.write_text(whole)
        self.browser.open(self.page)
        self.addCleanup(self.browser.run, "localStorage.clear()")

    def tearDown(self):
        complaints, self.browser.complaints = self.browser.complaints, []
        self.assertEqual(complaints, [], "console messages or requests")

    def tab(self, key):
        self.browser.click(f"[data-tab={key}]")

    def rows(self, selector):
        """By the first cell."""
        return {next(iter(row.values())): row for row in self.browser.table(selector)}

    def legend(self):
        return [tuple(row.values()) for row in self.browser.table(".legend")]

    def datasets(self, member="data", canvas=".view canvas"):
        return self.browser.run(f"{CHART}.data.datasets.map(set => set[a[1]])", canvas, member)

    def bar_labels(self, canvas=".view canvas"):
        return self.browser.run(f"{CHART}.scales.y.ticks.map(tick => tick.label)", canvas)

    def view(self):
        """The timeline's start, end, rows and arrows."""
        state = self.browser.run("({...one('.stage').dataset})")
        return {key: float(value) for key, value in state.items()}

    def x_of(self, time, canvas):
        box, view = self.browser.box(canvas), self.view()
        share = (time - view["start"]) / (view["end"] - view["start"])
        return round(box["x"] + GUTTER_PX + share * (box["width"] - GUTTER_PX))

    def point_at(self, canvas, time, title):
        """Hovers over the box with that title, and returns where that is."""
        x = self.x_of(time, canvas)
        y = self.browser.run(FIND_BOX, canvas, x, title)
        self.assertIsNotNone(y, f"no {title} at {time}")
        self.browser.hover(x, y)
        return x, y

    def tooltip(self, canvas, time, title):
        self.point_at(canvas, time, title)
        return self.browser.text(".tooltip")

    def assert_view(self, start, end, delta=10 * US):
        view = self.view()
        self.assertAlmostEqual(view["start"], start, delta=delta)
        self.assertAlmostEqual(view["end"], end, delta=delta)
