"""README.md names only tests that exist."""

import ast
import re
import unittest

from vklap_test import SOURCE


def names_in(path):
    classes = (node for node in ast.parse(path.read_text()).body if isinstance(node, ast.ClassDef))
    return [
        f"{case.name}.{method.name}"
        for case in classes
        for method in case.body
        if isinstance(method, ast.FunctionDef) and method.name.startswith("test_")
    ]


class Table(unittest.TestCase):
    def test_each_name_matches_a_test(self):
        named = re.findall(
            r"`(\w+)\.(\w+):(\w+)`", (SOURCE / "tests" / "hazards" / "README.md").read_text()
        )
        self.assertTrue(named)
        missing = [
            f"{suite}.{file}:{text}"
            for suite, file, text in named
            if not any(text in name for name in names_in(SOURCE / f"tests/{suite}/test_{file}.py"))
        ]
        self.assertEqual(missing, [])
