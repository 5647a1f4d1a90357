"""vklap html without a browser: its files and its settings."""

import json
import re

from page_case import PageTest, data, game
from synthetic import Synthetic, label, pipeline
from vklap_test import SOURCE


class Files(PageTest):
    def setUp(self):
        super().setUp()
        self.folder = game(3).write(self.root / "vklap-out")

    def test_defaults_and_standard_output(self):
        self.assertIn("wrote vklap.html", self.vklap("html").stderr)
        self.assertEqual(self.vklap("html", "-o", "-").stdout, self.page_text())

    def test_no_control_character_reaches_a_terminal(self):
        name = "a\x1b\x7f\x9b2J\u202e\\b"
        capture = Synthetic(program=name, tag_a=name)
        capture.submit(label(name, pipeline(name, 5)), queue=name)
        folder = capture.write(self.root)
        for command in ("html", "export --to kanata", "export --to perfetto"):
            with self.subTest(command):
                text = self.on_terminal(*command.split(), folder, "-o-")
                self.assertEqual(set(text) & set("\x1b\x7f\x9b\u202e"), set())
        events = json.loads(text)["traceEvents"]
        self.assertEqual(sum(event["name"] == name for event in events), 3)

    def test_the_page_holds_the_json_of_report_and_diff(self):
        report = self.json(self.folder)
        report["hitches"] = self.json(self.folder, "--by", "frame")["hitches"]
        self.assertEqual(data(self.write_page(self.folder))["report"] | {"budgets": []}, report)
        diff = json.loads(self.vklap("diff", self.folder, self.folder, "--format", "json").stdout)
        self.assertEqual(
            data(self.write_page(self.folder, self.folder))["diff"]["timers"], diff["timers"]
        )

    def page_text(self):
        return (self.root / "vklap.html").read_text()

    def test_only_its_own_page_is_replaced(self):
        (self.root / "notes.html").write_text("<!doctype html>mine")
        for target in (self.root / "notes.html", self.folder / "timers.csv"):
            before = target.read_bytes()
            self.assertIn("left alone", self.refusal("html", "-o", target))
            self.assertEqual(target.read_bytes(), before)
        self.vklap("html")
        self.vklap("html", "--frames", "1")
        self.assertEqual(data(self.root / "vklap.html")["report"]["summary"]["first_frame"], 1)

    def test_bad_input_leaves_the_old_page(self):
        self.vklap("html")
        before = self.page_text()
        with (self.folder / "submits.csv").open("a") as file:
            file.write("x" + "," * 13 + "\n")
        self.assertIn("submits.csv:6", self.refusal("html"))
        self.assertEqual(self.page_text(), before)
        self.assertEqual({path.name for path in self.root.iterdir()}, {"vklap-out", "vklap.html"})

    def test_bad_usage(self):
        self.assertIn("not 3 inputs", self.refusal("html", "a", "b", "c"))
        self.assertIn("--frames", self.refusal("html", "--frames", "x"))
        self.assertIn("nowhere", self.refusal("html", "-o", "nowhere/page.html"))


class Settings(PageTest):
    def views(self, text):
        (self.root / "vklap.ini").write_text(f"[report]\n{text}")
        self.folder = game(3).write(self.root)
        return {view.pop("name"): view for view in data(self.write_page(self.folder))["views"]}

    def test_a_plain_key_is_for_every_view_wherever_it_stands(self):
        views = self.views(
            "Where.tab = PIE\nplot-height = 400 ; px\nv1.2.levels = 2\nwhere.plot_height = 90\n"
            "scale_max_y = 1.5\ntop = 3\n"
        )
        chosen = [(name, v["tab"], v["plot_height"], v["levels"]) for name, v in views.items()]
        self.assertEqual(chosen, [("Where", "pie", 90, 0), ("v1.2", "table", 400, 2)])
        self.assertEqual({view["scale_max_y"] for view in views.values()}, {1.5})
        self.assertEqual(self.messages, "vklap: wrote page.html\n")
        self.assertEqual(self.vklap("report", self.folder).stderr, "")

    def test_a_mistake_costs_its_line(self):
        views = self.views("tab = pei\nplot_height = 5\nstakced = on\ndetailed = yes\n")
        self.assertRegex(self.messages, "ini:2: tab: 'pei' is not table, bars, pie or lines")
        self.assertIn("ini:3: plot_height: '5' is not a number from 50 to 2000", self.messages)
        self.assertRegex(self.messages, "ini:4: .*'stakced'.*'stacked'")
        view = views["Timers"]
        self.assertEqual((view["tab"], view["plot_height"], view["detailed"]), ("table", 250, True))

    def test_the_example_file_shows_the_defaults(self):
        example = (SOURCE / "config" / "vklap.ini").read_text().partition("\n[report]\n")[2]
        lines = re.findall(r"^;(\w+ = .*)", example, re.M)
        defaults = self.views("")["Timers"]
        self.assertEqual([line.split()[0] for line in lines], list(defaults))
        self.assertEqual(self.views("\n".join(lines))["Timers"], defaults)

    def test_group_from_the_file_gives_way_to_the_option(self):
        self.views("group = shadows|post")
        for options, name in (([], "shadows|post"), (["--group", "nothing"], "shadows")):
            timers = data(self.write_page(self.folder, *options))["report"]["timers"]
            self.assertIn(name, [timer["name"] for timer in timers])
