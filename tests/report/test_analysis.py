"""pandas and DuckDB read captures, and the examples in docs/capture.md give the right answers.

VKLAP_TEST_PYTHON names a Python that has them, if this one does not.
"""

import csv
import json
import os
import re
import subprocess
import sys

from command import MS, CommandTest, game
from synthetic import QUEUE, Synthetic, label, pipeline, read_csv
from test_table import HOSTILE
from vklap_test import SOURCE, program

PYTHON = os.environ.get("VKLAP_TEST_PYTHON") or sys.executable

# Each prints, for each file, its number of rows and the sum of each numeric column.
READERS = {
    "pandas": """
def read(path):
    table = pandas.read_csv(path)
    sums = {name: float(table[name].sum()) for name in table.select_dtypes("number")}
    return list(table.columns), len(table), sums
""",
    "duckdb": """
def read(path):
    table = duckdb.read_csv(path)
    numeric = [name for name, kind in zip(table.columns, table.types) if kind == "BIGINT"]
    sums = {name: float(table.sum(f'"{name}"').fetchone()[0] or 0) for name in numeric}
    return table.columns, len(table), sums
""",
}


def example(language):
    return re.search(f"```{language}\n(.*?)```", (SOURCE / "docs/capture.md").read_text(), re.S)[1]


class Analysis(CommandTest):
    def python(self, module, code, folder):
        if subprocess.run([PYTHON, "-c", f"import {module}"], capture_output=True).returncode != 0:
            self.skipTest(f"{PYTHON} has no {module}; set VKLAP_TEST_PYTHON")
        command = [PYTHON, "-c", f"import json, {module}\n{code}"]
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def query(self, sql):
        code = "duckdb.sql('SET enable_progress_bar = false')\n"
        code += f"print(json.dumps(duckdb.sql({sql!r}).fetchall()))"
        return json.loads(self.python("duckdb", code, self.root))

    def assert_readable(self, module, folders):
        paths = [str(path) for folder in folders for path in sorted(folder.glob("*.csv"))]
        code = READERS[module] + f"print(json.dumps([read(path) for path in {paths!r}]))"
        for path, (columns, count, sums) in zip(
            paths, json.loads(self.python(module, code, self.root))
        ):
            rows = read_csv(self.root / path)
            with open(path) as file:
                self.assertEqual(columns, file.readline().strip().split(","), path)
            self.assertEqual(count, len(rows), path)
            for column in columns:
                values = [
                    int(row[column]) for row in rows if column.endswith("_ns") and row[column]
                ]
                if values:
                    self.assertEqual(sums.get(column), sum(values), f"{column} in {path}")

    def folders(self):
        hostile = game(3, tag_a=HOSTILE[0], tag_b=HOSTILE[2])
        hostile.submit(*(label(name, pipeline(name, MS)) for name in HOSTILE))
        folders = [hostile.write(self.root), Synthetic().write(self.root, "empty")]
        return [
            *folders,
            self.launch(program("demo"), settings={"frame": "label:frame"}).capture.folder,
        ]

    def test_pandas_reads_every_file(self):
        self.assert_readable("pandas", self.folders())

    def test_duckdb_reads_every_file(self):
        self.assert_readable("duckdb", self.folders())

    def test_duckdb_reads_a_name_with_a_comma_late_in_a_long_file(self):
        folder = self.launch(program("demo")).capture.folder
        for file, column in (("timers", "name"), ("pipelines", "name"), ("submits", "queue")):
            path = folder / f"{file}.csv"
            header, first = path.read_text().splitlines(keepends=True)[:2]
            late = read_csv(path)[0] | {column: 'a, "b"'}
            with path.open("w") as out:
                out.write(header + first * 30_000)
                csv.writer(out, lineterminator="\n").writerow(late.values())
            self.assertEqual(
                self.query(f"SELECT {column} FROM '{path}' OFFSET 30000"), [['a, "b"']]
            )

    def test_duckdb_takes_no_guard_for_a_quote(self):
        capture = Synthetic()
        capture.submit(label("=a'", ns=1))
        text = self.report(capture.write(self.root), "--format", "csv")
        (self.root / "report.csv").write_text(text)
        self.assertEqual(self.query("SELECT name FROM 'report.csv' OFFSET 1"), [["'=a'"]])

    def test_a_column_that_starts_late_in_one_file_needs_sample_size(self):
        capture = Synthetic()
        capture.submit(*[label("a", ns=1)] * 30_000)
        capture.submit(*(pipeline("b", 1, cs_invocations=count) for count in (900, 10_000)))
        capture.write(self.root)
        query = "SELECT max(cs_invocations) FROM read_csv('game-1/trace.csv'{})"
        self.assertEqual(self.query(query.format("")), [["900"]])
        self.assertEqual(self.query(query.format(", sample_size = -1")), [[10_900]])

    def test_the_pandas_example(self):
        capture = game(20)
        capture.submit(label("post", pipeline("blur", 40 * MS)), pipeline("spike", 9 * MS))
        capture.end_frame()
        output = self.python("pandas", example("python"), capture.write(self.root))
        self.assertEqual(
            list(csv.reader(output.split("\n")[1:3])),
            [[f"{QUEUE}/post/blur", "40.0"], [f"{QUEUE}/spike", "9.0"]],
        )

    def write_nightlies(self):
        """The first half have no statistics. One of the rest is slow, and has the most work."""
        for night in range(200):
            started = f"2026-01-01T{night // 60:02}:{night % 60:02}:00.000Z"
            capture = Synthetic(started_utc=started, tag_commit=f"c{night}")
            counts = {"cs_invocations": 5000 if night == 150 else 450} if night >= 100 else {}
            for _ in range(2):
                capture.submit(
                    pipeline("blur", 9 * MS if night == 150 else MS + night * 1000, **counts), ns=MS
                )
                capture.end_frame()
            capture.write(self.root / "vklap-out", f"game-{night:03}", growing=False)

    def test_the_duckdb_example(self):
        self.write_nightlies()
        self.assertEqual(
            self.query(example("sql")),
            [
                [QUEUE, 200, 2.199, 10.0, "c150", 10_000],
                [f"{QUEUE}/blur", 200, 1.199, 9.0, "c150", 10_000],
            ],
        )

    def test_without_union_by_name_max_is_silently_wrong(self):
        self.write_nightlies()
        careless = example("sql").replace(", union_by_name = true", "")
        self.assertEqual(self.query(careless)[0][-1], "900")
