"""cmake --install, and what configuring looks for."""

import os
import re

from install_case import TRACING, WORK, InstallTest, install, loaded, tool
from vklap_test import SOURCE, VKLAP
from vklap_test.build import BUILD, FACTS


def cache(build):
    text = (build / "CMakeCache.txt").read_text()
    return dict(re.findall(r"^(VKLAP_\w+):\w+=(.*)", text, re.MULTILINE))


class Prefix(InstallTest):
    def test_home_needs_only_the_variable(self):
        home = self.temporary_folder()
        prefix = install(home / ".local")
        variables = {"HOME": home, "XDG_DATA_DIRS": None, "VKLAP": "1"}
        run = self.launch(WORK, layer=False, env=variables | TRACING)
        self.check_work(run.capture)
        (library,) = loaded(run)
        self.assertTrue(library.is_relative_to(prefix.resolve()), library)

    def test_works_after_it_is_moved(self):
        root = self.temporary_folder()
        self.check_prefix(install(root / "first").rename(root / "moved here"))

    def test_the_command_takes_no_library_from_the_working_folder(self):
        installed = install(self.temporary_folder()) / VKLAP.relative_to(BUILD)
        for command in (VKLAP, installed):
            self.launch([command, "--version"], layer=False, files={"libm.so.6": "a game's own"})

    def test_documents_are_installed_and_their_links_hold(self):
        documents = install(self.temporary_folder()) / "share" / "doc" / "vklap"
        for name in ("LICENSE", "NOTICES.md", "README.md", "vklap.ini", "docs/install.md"):
            self.assertTrue((documents / name).is_file(), name)
        for link in re.findall(r"\]\(([^)#:]+)[)#]", (documents / "README.md").read_text()):
            self.assertTrue((documents / link).exists(), link)


class Configuring(InstallTest):
    def test_plain_build_takes_the_sdks_headers_and_nothing_for_tests(self):
        root, own = self.temporary_folder(), cache(BUILD)
        sdk = root / "1.4" / "x86_64"
        for link, target in {
            "include/vulkan": f"{own['VKLAP_VULKAN_INCLUDE_DIR']}/vulkan",
            "include/spirv": f"{own['VKLAP_SPIRV_INCLUDE_DIR']}/spirv",
            "share/vulkan/registry/vk.xml": own["VKLAP_VULKAN_REGISTRY"],
        }.items():
            (sdk / link).parent.mkdir(parents=True, exist_ok=True)
            (sdk / link).symlink_to(target)
        variables = os.environ | {"VULKAN_SDK": str(sdk), "CMAKE_GENERATOR": FACTS["generator"]}
        tool(FACTS["cmake"], "-S", SOURCE, "-B", root / "build", env=variables)

        found = cache(root / "build")
        for name in ("VULKAN_INCLUDE_DIR", "VULKAN_REGISTRY", "SPIRV_INCLUDE_DIR"):
            self.assertTrue(found[f"VKLAP_{name}"].startswith(str(sdk)), found)
        self.assertNotRegex(" ".join(found.values()), "cmocka|spirv-as|libvulkan")
