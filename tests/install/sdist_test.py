"""The source distribution holds all that a build reads. install_test.py builds a wheel from it."""

import subprocess
import sys
import tarfile
import tempfile
import unittest
from pathlib import Path

from install_test import make_sdist
from pages import ROOT


def files_under(root, folders):
    return {path.relative_to(root) for folder in folders for path in (root / folder).rglob("*")
            if path.is_file() and path.suffix != ".pyc" and ".egg-info" not in str(path)}


class Sdist(unittest.TestCase):
    def test_it_has_every_source_and_cmake_accepts_it(self):
        scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        with tarfile.open(make_sdist(sys.executable, scratch)) as archive:
            archive.extractall(scratch / "unpacked")
        [root] = (scratch / "unpacked").iterdir()
        folders = ["sim", "kernels", "layouts", "examples"]
        self.assertEqual(files_under(root, folders), files_under(ROOT, folders))
        self.assertTrue((root / "LICENSE").is_file())
        subprocess.run(["cmake", "-S", root, "-B", scratch / "build", "-DWEFT_TESTS=OFF"],
                       check=True, stdout=subprocess.DEVNULL)


if __name__ == "__main__":
    unittest.main()
