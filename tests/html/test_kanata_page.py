"""The page of a Kanata log, in a browser."""

from browser_case import RECORD_TEXT, BrowserTest


def wide_log(ops=1200, width=4):
    """Each cycle `width` ops begin. Each takes 6 cycles and waits for the op 8 before it, but the
    first retires last."""
    lines = []
    for cycle in range(ops // width + 6):
        for age, command in enumerate(("F", "D", None, "X", None, None, "R")):
            for op in range(max(0, (cycle - age) * width), min(ops, (cycle - age + 1) * width)):
                if age == 0:
                    lines += [f"I {op} {op} 0", f"L {op} 0 add_r{op}."]
                    lines += [f"W {op} {op - 8} 0"] * (op >= 8)
                if command == "R":
                    lines += [f"R {op} {op} 0"] * (op > 0)
                elif command:
                    lines.append(f"S {op} 0 {command}")
        lines.append("C 1")
    return [*lines, "R 0 0 0"]


class Kanata(BrowserTest):
    def open_log(self, lines):
        text = "".join(f"{line}\n" for line in ("Kanata 0004", *lines))
        (self.root / "a.log").write_text(text.replace(" ", "\t"))
        self.open("a.log")

    def test_stages_and_problems(self):
        self.open_log(
            [
                *("I 0 0 0", "L 0 0 <img>", "S 0 0 F", "C 2", "S 0 0 X", "L 0 2 adder", "I 1 1 0"),
                *("S 1 0 F", "W 1 0 0", "C 3", "R 0 0 0", "S 1 0 X", "E 1 0 D", "S 9 0 F"),
                *("I 2 2 0", "L 2 0 nop", "C 4", "R 2 1 0"),
            ]
        )
        self.assertRegex(self.tooltip(".rows", 3, "X"), "^X: 3 cycles Op 0: <img> .*adder")
        self.assertRegex(self.tooltip(".rows", 3, "F"), "^F: 3 cycles Op 1, which never retires")
        self.assertRegex(self.tooltip(".rows", 7, "X"), "^X: length unknown .*on op 0: <img>")
        self.assertRegex(self.tooltip(".rows", 7, "(no"), r"^\(no stage\): 4 cycles Op 2: nop")
        self.assertEqual((self.view()["rows"], self.view()["arrows"]), (3, 1))
        self.assertIn("ops: 3, problems: 3", self.browser.text("header"))
        problems = self.rows("[aria-label=Problems]")
        self.assertEqual(problems["8"]["problem"], "id 1 never retires")
        self.assertIn("unknown stage 'D'", problems["14"]["problem"])
        self.assertIn("unknown id 9", problems["15"]["problem"])

    def test_an_ops_label_has_room(self):
        label = "0x80001234:_fmadd.d_fa0,_fa1,_fa2,_fa3"
        self.open_log(["I 0 0 0", f"L 0 0 {label}", "S 0 0 X", "C 1", "R 0 0 0"])
        self.browser.run(RECORD_TEXT)
        self.browser.click("button", "All")
        self.assertIn(f"0  {label}", self.browser.run("drawn"))

    def test_a_wide_processor_has_labels_and_keeps_the_selection(self):
        self.open_log(wide_log())
        self.browser.run(RECORD_TEXT)
        self.browser.choose("Arrows", "lines")
        self.assertLessEqual({"0  add_r0.", "29  add_r29."}, set(self.browser.run("drawn")))

        self.browser.search("add_r700.")
        self.browser.press("Enter", "Escape")
        self.assertIn("Waited on op 692: add_r692.", self.browser.text(".status"))
        self.browser.press("ArrowRight")  # so that it is not in the middle
        for key in "+" * 7 + "-" * 13 + "+" * 8:
            self.browser.run("drawn.length = 0")
            self.browser.press(key)
            self.assertEqual(self.view()["selected"], 1)
        self.assertIn("700  add_r700.", self.browser.run("drawn"))
