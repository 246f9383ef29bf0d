"""Installs Weft outside the checkout by each route, and runs the solver from there.

It runs only with WEFT_FULL=1. Each new build has the default preset's flags and lies directly
within its copy of the sources, as build/ does, so that ccache has its objects already.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import pages
from pages import ROOT

BUILD = pages.WEFT.parent
CONSUMER = ROOT / "tests/install/consumer"
PRESET = json.loads((ROOT / "CMakePresets.json").read_text())["configurePresets"][0]
FLAGS = [f"-G{PRESET['generator']}",
         *(f"-D{name}={value}" for name, value in PRESET["cacheVariables"].items())]
SKIPPED = 77


def left_out_of_a_clone(folder, names):
    at_top = Path(folder) == ROOT
    return [name for name in names if name == "__pycache__" or name.endswith(".egg-info")
            or (at_top and name.startswith(("build", ".")))]


def make_sdist(python, folder):
    """From a copy of the checkout, which setuptools is then free to litter."""
    copy = shutil.copytree(ROOT, folder / "for-sdist", ignore=left_out_of_a_clone)
    script = "import sys, setuptools.build_meta as backend; backend.build_sdist(sys.argv[1])"
    subprocess.run([python, "-c", script, folder], cwd=copy, check=True, stdout=subprocess.DEVNULL)
    shutil.rmtree(copy)
    [sdist] = folder.glob("weft-*.tar.gz")
    return sdist


class Routes(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve()

    def call(self, *words, **variables):
        environment = os.environ | {"CCACHE_BASEDIR": str(self.folder), "TMPDIR": str(self.folder),
                                    "CMAKE_ARGS": " ".join(FLAGS), "PYTHONPATH": ""} | variables
        done = subprocess.run(words, cwd=self.folder, env=environment, capture_output=True,
                              text=True)
        self.assertEqual(done.returncode, 0, f"{words}\n{done.stdout}\n{done.stderr}")
        return done.stdout

    def repository(self):
        """The checkout as it stands, committed in a repository of its own."""
        copy = shutil.copytree(ROOT, self.folder / "repository", ignore=left_out_of_a_clone)
        git = ["git", "-C", copy, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        self.call(*git, "init", "--initial-branch=main")
        self.call(*git, "add", ".")
        self.call(*git, "commit", "--no-gpg-sign", "--message=Weft")
        return copy

    def assert_command_works(self, prefix):
        weft = prefix / "bin/weft"
        solved = json.loads(self.call(weft, "solve", "--json", "-"))["solve"]
        self.assertEqual((solved["sweeps"], solved["matches_host"]), (8, True))
        self.call(weft, "init", "project")
        self.assertIn("as expected", self.call(weft, "run", "project/starter.toml"))
        shutil.rmtree(self.folder / "project")
        hello = shutil.copytree(ROOT / "examples/csl-hello", self.folder / "hello")
        self.assertIn("SUCCESS", self.call("env", "--chdir", hello, weft, "sdk", "sh", "run.sh"))
        shutil.rmtree(hello)

    def assert_consumer_works(self, build, *options):
        self.call("cmake", "-S", CONSUMER, "-B", build, *FLAGS, *options)
        self.call("cmake", "--build", build, "--parallel", str(os.cpu_count()))
        # Far from the edge, each sweep adds f / 4.
        self.assertEqual(self.call(build / "consumer"), "finished 0.75\n")

    def assert_prefix_works(self, prefix):
        self.assert_command_works(prefix)
        self.assert_consumer_works(self.folder / "consumer", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.assertEqual(
            sorted(str(file.relative_to(prefix / "include")) for file in prefix.rglob("*.hpp")),
            ["weft/arrays/array.hpp", "weft/base/error.hpp", "weft/weft.hpp"])
        for file in prefix.rglob("*.cmake"):
            self.assertNotIn(str(ROOT), file.read_text())

    def pip(self, command, *words):
        self.call(self.folder / "venv/bin/python", "-m", "pip", "--isolated", command, "--no-index",
                  "--no-build-isolation", "--no-cache-dir", *words)

    def make_venv(self):
        self.call(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", "venv")

    def assert_package_works(self, venv):
        python = venv / "bin/python"
        package = Path(self.call(python, "-c", "import weft; print(weft.__file__)").strip()).parent
        self.assertTrue(package.is_relative_to(venv), package)
        self.assertLess({"py.typed", "_native.pyi"}, set(os.listdir(package)))
        self.assertIn("match NumPy", self.call(python, ROOT / "examples/python/check_solver.py"))
        self.assert_command_works(venv)

    def test_the_manual_word_for_word_in_a_fresh_checkout(self):
        checkout = self.repository()
        cache = self.call("ccache", "--get-config", "cache_dir").strip()
        for page in pages.all_pages():
            for script in pages.checkout_scripts(page):
                self.call("env", "--unset=WEFT_FULL", "--chdir", checkout, "bash", "-ec", script,
                          HOME=str(self.folder), PATH=pages.PATH, CCACHE_DIR=cache,
                          PIP_NO_INDEX="1")
        self.assert_command_works(self.folder / ".local")
        self.assert_package_works(self.folder / "weft-env")

    def test_cmake_install_moved_elsewhere(self):
        self.call("cmake", "--install", BUILD, "--prefix", "first")
        self.assert_prefix_works((self.folder / "first").rename(self.folder / "moved here"))

    def test_debian_package(self):
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        [package] = self.folder.glob("weft_*.deb")
        self.assertIn("libtbb", self.call("dpkg-deb", "--field", package, "Depends"))
        self.assertIn("Inst weft", self.call("apt-get", "install", "--simulate", package))
        self.call("dpkg-deb", "--extract", package, "root")
        self.assert_prefix_works(self.folder / "root/usr")

    def test_fetch_content(self):
        url = f"-DWEFT_URL={self.repository().as_uri()}"
        self.call("cmake", "-S", CONSUMER, "-B", "fetch", *FLAGS, url)
        fetched = self.folder / "fetch/_deps/weft-src"
        self.assert_consumer_works(fetched / "build", url,
                                   f"-DFETCHCONTENT_SOURCE_DIR_WEFT={fetched}")

    def test_wheel_from_the_source_distribution(self):
        self.make_venv()
        self.pip("wheel", "--no-deps", make_sdist(self.folder / "venv/bin/python", self.folder))
        self.pip("install", *self.folder.glob("weft-*.whl"))
        self.assert_package_works(self.folder / "venv")

    def test_pip_from_git(self):
        self.make_venv()
        self.pip("install", f"git+{self.repository().as_uri()}")
        self.assert_package_works(self.folder / "venv")


if __name__ == "__main__":
    if os.environ.get("WEFT_FULL") != "1":
        sys.exit(SKIPPED)
    unittest.main()
