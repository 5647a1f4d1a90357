"""layer/hooks/newer_vulkan.list against this build's vk.xml and headers.

When newer headers fail here, scripts/update_newer_vulkan.py brings the list up to date.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from vklap_test import BUILD, SOURCE, LayerTest

sys.path.insert(0, str(SOURCE / "scripts"))
from newer_vulkan import c_parameter, c_structure, read_rows  # noqa: E402
from vulkan_registry import Registry  # noqa: E402

HOOKS = SOURCE / "layer" / "hooks"
ROWS = read_rows(HOOKS / "newer_vulkan.list")


def registry_of(build):
    cache = (Path(build) / "CMakeCache.txt").read_text()
    return Path(re.search(r"^VKLAP_VULKAN_REGISTRY:\w+=(.*)", cache, re.MULTILINE)[1])


def size_checks(registry):
    """Pairs of C types that must be alike: the list's, and the one in the headers."""
    commands, structures = registry.commands(), registry.chain_structures()
    for kind, key, *rest in ROWS:
        if kind == "structure" and int(key) in structures:
            yield c_structure(rest[1:]), structures[int(key)]
        elif kind == "command" and key in commands:
            assert len(rest[2:]) == len(commands[key].parameters), key
            for word, real in zip(rest[2:], commands[key].parameters):
                is_pointer = re.search(r"[*\[]", real.declaration)
                yield c_parameter(word, 0).type, "void *" if is_pointer else real.type


class NewerVulkanList(LayerTest):
    def setUp(self):
        self.registry = Registry(registry_of(BUILD))
        if "VK_KHR_maintenance5" not in (BUILD / "include/vulkan/vulkan_core.h").read_text():
            self.skipTest("the headers are too old to check the list")

    def oldest_registry(self):
        if not os.environ.get("VKLAP_TEST_OLD_BUILD"):
            self.skipTest("VKLAP_TEST_OLD_BUILD is not set")
        return registry_of(os.environ["VKLAP_TEST_OLD_BUILD"])

    def script(self, name, *arguments):
        subprocess.run([sys.executable, "-B", SOURCE / "scripts" / name, *arguments], check=True)

    def test_an_update_changes_nothing(self):
        copy = Path(shutil.copy(HOOKS / "newer_vulkan.list", self.temporary_folder()))
        self.script("update_newer_vulkan.py", self.oldest_registry(), registry_of(BUILD), copy)
        self.assertEqual(read_rows(copy), ROWS)

    def tables(self, registry):
        """The generated rows of functions and of work, and the known structures and formats."""
        folder = self.temporary_folder()
        self.script("generate_hooks.py", registry, HOOKS, folder)
        entries = (folder / "entry_points.c").read_text()
        facts = (folder / "registry_facts.c").read_text()
        return {
            *re.findall(r'^    \{"vk.*', entries, re.MULTILINE),
            *re.findall(r"work_begin\(cb, .*", entries),
            *re.findall(r'case \d+: return (?:sizeof|".*")', facts),
        }

    def test_the_oldest_registry_gives_the_same_hooks_work_structures_and_formats(self):
        tables = self.tables(self.oldest_registry())
        self.assertEqual(tables, self.tables(registry_of(BUILD)))
        header = (BUILD / "include/vulkan/vulkan_core.h").read_text()
        commands = set(re.findall(r"VKAPI_CALL (vkCmd\w+)\(", header))
        self.assertEqual(commands - set(re.findall(r'"(vk\w+)"', "".join(tables))), set())

    def test_the_compiler_agrees_with_every_size_and_value(self):
        lines = ["#include <vulkan/vulkan_core.h>"]
        for ours, real in size_checks(self.registry):
            lines.append(f'_Static_assert(sizeof({ours}) == sizeof({real}), "{real}");')
        self.assertGreater(len(lines), 1)
        for group in ("VkStructureType", "VkFormat"):
            for name, value in self.registry.values[group].items():
                lines.append(f'_Static_assert({name} == {value}, "{name}");')

        command = ["cc", "-xc", "-fsyntax-only", "-ffreestanding", f"-I{BUILD / 'include'}", "-"]
        for options in ([], ["-m32"]) if os.uname().machine == "x86_64" else ([],):
            run = subprocess.run(
                command + options, input="\n".join(lines), text=True, capture_output=True
            )
            self.assertEqual((run.returncode, run.stderr), (0, ""), options)
