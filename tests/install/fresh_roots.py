"""The README's commands, the build and the packages, each on a fresh Debian. See run-roots."""

import functools
import os
import re
import shlex
import shutil
import tempfile
import unittest
from pathlib import Path

from debian_root import USER, Root, bootstrap
from install_case import BUILD_32BIT, tool
from vklap_test import BUILD, SOURCE, Capture

HERE = BUILD / "roots"
STACK = Path(os.environ["VKLAP_TEST_SDK_FROM"])
DRIVER = ("libvulkan1", "mesa-vulkan-drivers")
DRIVER_32BIT = tuple(f"{name}:i386" for name in DRIVER)

# One test for each package that scripts/test installs for its tests alone.
BRIEF = r"^(unit|install)\.|programs.scene|clients.(ffmpeg|glmark2|vk)|html.timers|report.top"
BRIEF += r"|manual.(pages|command)|rough.guest|hazards.creation|occupancy.spirv"


def fresh_root(add_cleanup):
    base = bootstrap(HERE / "base")
    folder = tempfile.TemporaryDirectory(dir=HERE)
    add_cleanup(folder.cleanup)
    return Root(base, Path(folder.name))


def documented_packages():
    """The packages of each `apt install` for building in docs/install.md."""
    text = (SOURCE / "docs" / "install.md").read_text().replace("\\\n", "")
    return [line.split() for line in re.findall(r"^    sudo apt install (.*)", text, re.MULTILINE)]


def lay_out_sdk(sdk):
    """1.4 headers, where LunarG's Linux SDK has them."""
    for folder in ("include/vulkan", "include/vk_video", "share/vulkan/registry"):
        shutil.copytree(STACK / folder, sdk / folder)
    shutil.copytree("/usr/include/spirv", sdk / "include" / "spirv")


@functools.cache
def release():
    """A root whose user has built vklap from a git URL, installed it, made the packages and
    deleted the checkout. Only the SDK has Vulkan and SPIR-V headers there."""
    root = fresh_root(unittest.addModuleCleanup)
    plain, for_32bit = documented_packages()
    root.run("dpkg --add-architecture i386", user="root")
    root.install(*set(plain) - {"libvulkan-dev", "spirv-headers"}, *for_32bit, "dpkg-dev", "file")
    lay_out_sdk(root.folder / "opt" / "sdk" / "x86_64")
    tool("git", "clone", "--quiet", "--bare", "--no-local", SOURCE, root.home / "vklap.git")
    root.run(f"chown -R {USER} /home/{USER}", user="root")
    root.run("""
        git clone "file://$HOME/vklap.git" vklap && cd vklap
        VULKAN_SDK=/opt/sdk/x86_64 cmake -B build -DVKLAP_32BIT=ON -DVKLAP_WERROR=ON
        cmake --build build --parallel "$(nproc)"
        cmake --install build --prefix ~/.local
        cd build && cpack -G DEB && cpack -G TGZ
        mkdir ~/packages && mv vklap_*.deb vklap-*.tar.gz ~/packages
        cd && rm -rf vklap vklap.git
    """)
    shutil.copytree(root.home / "packages", HERE / "packages", dirs_exist_ok=True)
    return root


class Readme(unittest.TestCase):
    def checkout(self):
        root = fresh_root(self.addCleanup)
        tool("git", "clone", "--quiet", SOURCE, root.folder / "root" / "vklap")
        return root

    def test_demo(self):
        root = self.checkout()
        self.assertIn("Costliest", root.run("cd vklap && scripts/demo", user="root"))
        self.assertTrue((root.folder / "root/vklap/build/demo.html").is_file())
        root.run("cd vklap && cmake --install build --prefix ~/.local", user="root")

    def test_tests(self):
        script = f"cd vklap && scripts/test -R {shlex.quote(BRIEF)}"
        output = self.checkout().run(script, user="root")
        print(output[output.index("Test project") :])
        self.assertIn("100% tests passed", output)


class Installed(unittest.TestCase):
    def add_programs(self, root):
        root.run("dpkg --add-architecture i386", user="root")
        root.install(*DRIVER, *DRIVER_32BIT)
        for name, build in (("scene64", BUILD), ("scene32", BUILD_32BIT)):
            shutil.copy(build / "tests" / "bin" / "scene", root.folder / "opt" / name)

    def bare_system(self):
        packages = release().home / "packages"
        root = fresh_root(self.addCleanup)
        self.add_programs(root)
        shutil.copytree(packages, root.folder / "opt" / "packages")
        return root

    def captures(self, root, launcher, name):
        root.run(f"rm -rf vklap-out; XDG_RUNTIME_DIR=$HOME {launcher} /opt/{name} fresh")
        return [Capture(folder) for folder in root.home.glob("vklap-out/*")]

    def check(self, root, launcher, vklap):
        """The scene submits three times 11 triangles, and 29 workgroups of 64."""
        for name in ("scene64", "scene32"):
            (capture,) = self.captures(root, launcher, name)
            self.assertEqual((capture.facts["program"], capture.facts["state"]), (name, "complete"))
            counts = (capture.queue.ia_primitives, capture.queue.cs_invocations)
            self.assertEqual(counts, (3 * 11, 3 * 29 * 64))
            self.assertIn("simulate", root.run(f"{vklap} report"))

    def check_doctor(self, root, vklap):
        root.run(f"XDG_RUNTIME_DIR=$HOME {vklap} doctor")

    def test_build_from_a_git_url(self):
        root = release()
        self.add_programs(root)
        self.check(root, "VKLAP=1", ".local/bin/vklap")
        self.check_doctor(root, ".local/bin/vklap")

    def test_deb(self):
        root = self.bare_system()
        listing = "find /usr /etc /opt /var/lib/dpkg/info"
        before = root.run(listing, user="root")
        root.install("/opt/packages/vklap_*.deb")
        self.check(root, "VKLAP=1", "vklap")
        self.check(root, "vklap run --", "vklap")
        self.check_doctor(root, "vklap")

        root.run("apt-get remove -qq --autoremove vklap", user="root")
        self.assertEqual(set(root.run(listing, user="root").split("\n")), set(before.split("\n")))
        self.assertEqual(self.captures(root, "VKLAP=1", "scene64"), [])

    def test_lintian_finds_no_error(self):
        (package,) = release().home.glob("packages/*.deb")
        print(tool("lintian", "--fail-on", "error", package))

    def test_tarball(self):
        root = self.bare_system()
        self.assertEqual(list(root.folder.glob("usr/lib/*/libcsv*")), [])
        root.run("tar -xf /opt/packages/vklap-*.tar.gz && mv vklap-* 'moved here'")
        vklap = "'moved here/bin/vklap'"
        self.check(root, f"{vklap} run --", vklap)
        self.check(root, 'VKLAP=1 XDG_DATA_DIRS="$HOME/moved here/share:/usr/share"', vklap)

        root.run("rm -r 'moved here' && mkdir -p .local")
        root.run("tar -xf /opt/packages/*.tar.gz --strip-components=1 --no-overwrite-dir -C .local")
        self.check(root, "VKLAP=1", ".local/bin/vklap")
        self.check_doctor(root, ".local/bin/vklap")
