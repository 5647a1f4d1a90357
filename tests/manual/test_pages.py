"""What the pages name exists, and what exists is on its page.

Every capture's columns are checked in tests/support, and the settings in tests/run.
"""

import re

from manual import PAGES, commands, first_column, name_of, options_of, prose, section
from vklap_test import SOURCE, VKLAP, LayerTest, program
from vklap_test.table import documented

PAGE_OF = dict.fromkeys(("run", "list", "top", "doctor"), "commands")
PAGE_OF |= dict.fromkeys(("export", "rows"), "exchange")
PAGE_OF |= {"mark": "marks"}
SOURCE_FOLDERS = [
    "cli",
    "cmake",
    "config",
    "core",
    "layer",
    "manifest",
    "packaging",
    "scripts",
    "tests",
]


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def code_in(page):
    return re.findall(r"`([^`]+)`", prose(page))


class Names(LayerTest):
    def test_links_and_anchors_resolve(self):
        links = [(p, link) for p in PAGES for link in re.findall(r"\]\(([^)\s]+)\)", prose(p))]
        self.assertGreater(len(links), 50)
        for page, link in links:
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if "://" not in link:
                with self.subTest(page=name_of(page), link=link):
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors(target))

    def test_the_readme_lists_every_page(self):
        readme = (SOURCE / "README.md").read_text()
        for page in SOURCE.glob("docs/*.md"):
            self.assertIn(f"({name_of(page)})", readme)

    def test_paths_in_the_repository_exist(self):
        start = "|".join(SOURCE_FOLDERS)
        for page in PAGES:
            for path in code_in(page):
                if re.fullmatch(rf"({start})/[a-z_./*-]*", path):
                    with self.subTest(page=name_of(page), path=path):
                        self.assertTrue(any(SOURCE.glob(path.rstrip("/"))))

    def test_variables_exist(self):
        files = [f for name in SOURCE_FOLDERS for f in (SOURCE / name).rglob("*") if f.is_file()]
        files = [f for f in files if f.suffix != ".md"] + [SOURCE / "CMakeLists.txt"]
        real = set(re.findall(r"VKLAP_\w+", "".join(f.read_text(errors="replace") for f in files)))
        real |= {"VKLAP_" + name[2:].upper().replace("-", "_") for name in options_of("run")}
        for page in PAGES:
            named = set(re.findall(r"\bVKLAP_[A-Z_]+\b", page.read_text()))
            self.assertEqual(named - real, set(), page)

    def test_each_option_that_is_named_exists(self):
        every = {name for command in commands() for name in options_of(command)} | {"--version"}
        for page in PAGES:
            for code in code_in(page):
                words = code.partition(" -- ")[0].split()
                options = {word.partition("=")[0] for word in words if re.match(r"--\w", word)}
                with self.subTest(page=name_of(page), code=code):
                    if words[0] == "vklap" and words[1:] and words[1].islower() and not options:
                        self.assertIn(words[1], commands())
                    elif words[0] == "vklap" and words[1:] and words[1] in commands():
                        self.assertLessEqual(options, options_of(words[1]))
                    elif words[0] in options and page.stem in {
                        *commands(),
                        *PAGE_OF.values(),
                        "guide",
                    }:
                        self.assertLessEqual(options, every | {"--KEY", "--verbose"})

    def test_each_option_is_on_the_page_of_its_command(self):
        settings = first_column(section("docs/settings.md", "Keys"))
        for command in set(commands()) - {"help"}:
            text = (SOURCE / "docs" / f"{PAGE_OF.get(command, command)}.md").read_text()
            named = set(re.findall(r"--[\w-]+", text)) | {"--help"}
            named |= {"--output"} if re.search(r"[ `]-o ", text) else set()
            named |= {f"--{key.replace('_', '-')}" for key in settings if command == "run"}
            long_options = {name for name in options_of(command) if name.startswith("--")}
            self.assertEqual(long_options - named, set(), command)


class Fields(LayerTest):
    """Against a real capture."""

    def setUp(self):
        settings = {"frame": "label:step", "tags": "key=value"}
        self.capture = self.launch(program("stand_in"), settings=settings).capture

    def output(self, *arguments):
        return self.launch([VKLAP, *arguments], layer=False).stdout

    def header(self, *arguments):
        return self.output(*arguments, "--format", "csv").partition("\n")[0].split(",")

    def test_each_documented_fact_is_written(self):
        for key in first_column(section("docs/capture.md", "capture.csv")):
            pattern = re.sub(r"<\w+>", ".+", key)
            self.assertTrue(any(re.fullmatch(pattern, fact) for fact in self.capture.facts), key)

    def test_each_file_has_a_section(self):
        sections = re.findall(r"^## (\w+\.\w+)$", (SOURCE / "docs/capture.md").read_text(), re.M)
        written = {path.name for path in self.capture.folder.iterdir() if path.is_file()}
        self.assertEqual(written - set(sections), set())
        # tests/occupancy, tests/counting, tests/marks and tests/sensors have these.
        others = {"compiler_statistics.csv", "shader_counts.csv", "marks.csv", "sensors.csv"}
        self.assertLessEqual(set(sections) - written, others)

    def test_each_reason_is_explained(self):
        named = set(first_column((SOURCE / "docs/limits.md").read_text()))
        keys = [key.partition("unmeasured_") for key in self.capture.facts]
        self.assertEqual({reason for start, _, reason in keys if not start} - named, set())

    def test_the_fields_of_diff(self):
        self.assertCountEqual(
            self.header("diff", self.capture.folder, self.capture.folder),
            first_column(section("docs/diff.md", "CSV and JSON")),
        )

    def test_the_columns_of_report(self):
        folder = self.capture.folder
        self.assertEqual(self.header("report", folder), self.capture.headers["timers"])
        self.assertEqual(
            set(self.header("report", folder, "--by", "frame")),
            {*self.capture.headers["frames"], "hitch", "cause", "cause_ns"},
        )
        table = self.output("report", folder, "--by", "pipeline")
        titles = re.split(r"  +", re.search(r"^pipeline +(.*)", table, re.M)[1])
        named = first_column(section("docs/report.md", "The report"))
        self.assertEqual(set(titles) - set(named), set())

    def test_the_columns_of_occupancy(self):
        row = re.search(r"^\| `--format csv`.*", prose(SOURCE / "docs/occupancy.md"), re.M)[0]
        added = set(re.findall(r"`(\w+)`", row.split("|")[2]))
        header = set(self.header("occupancy", self.capture.folder))
        self.assertEqual(header - documented("occupancy.csv"), added)

    def test_the_keys_of_the_views(self):
        table = section("docs/settings.md", "The page's views")
        rows = re.findall(r"^\| (`.*?`) \| [^|]* \| `(.*?)` \|", table, re.M)
        on_page = {key: default for keys, default in rows for key in re.findall(r"\w+", keys)}
        example = (SOURCE / "config/vklap.ini").read_text().partition("\n[report]\n")[2]
        keys = dict(re.findall(r"^;(\w+) = (\S+)", example, re.M))  # tests/html checks these
        self.assertEqual(
            on_page, {k: v for k, v in keys.items() if f"--{k}" not in options_of("report")}
        )
