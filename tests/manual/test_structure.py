"""The checks and the generator that keep the sources in one order, and the schema in one place."""

import sys
import unittest

from vklap_test import SOURCE

sys.path.append(str(SOURCE / "scripts"))
import check_structure
import generate_schema


def faults(path, header):
    return list(check_structure.faults({path: f"#include {header}\n"}))


class Includes(unittest.TestCase):
    def test_a_folder_may_use_itself_and_those_before_it(self):
        for path, header in (
            ("core/writer/a.c", '"core/measure/b.h"'),
            ("layer/hooks/a.c", '"layer/device/b.h"'),
            ("cli/commands/diff/a.c", '"cli/commands/diff/b.h"'),
            ("cli/commands.c", '"cli/commands/diff/b.h"'),
            ("core/base/os/a.c", "<pthread.h>"),
            ("cli/jobs/a.c", "<sys/wait.h>"),
        ):
            self.assertEqual(faults(path, header), [])

    def test_and_nothing_else(self):
        for path, header in (
            ("core/measure/a.c", '"core/writer/b.h"'),
            ("cli/support/a.c", '"layer/support/b.h"'),
            ("layer/support/a.c", '"cli/support/b.h"'),
            ("cli/commands/html/a.c", '"cli/commands/diff/b.h"'),
            ("core/unplaced/a.c", '"core/base/b.h"'),
            ("layer/device/a.c", "<unistd.h>"),
        ):
            self.assertEqual(len(faults(path, header)), 1, (path, header))

    def test_two_headers_may_not_share_a_name(self):
        for text in ("struct timer {\n", "const char *timer_name(int id);\n"):
            found = list(check_structure.faults({"cli/a.h": text, "layer/b.h": text}))
            self.assertEqual(len(found), 1, text)


class Schema(unittest.TestCase):
    def test_the_manuals_tables_are_up_to_date(self):
        cure = "run scripts/generate_schema.py --docs"
        self.assertEqual(generate_schema.PAGE.read_text(), generate_schema.updated_page(), cure)
