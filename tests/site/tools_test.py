"""What the scripts say on a machine that has no micromamba."""

import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from programs import ROOT


class WithoutMicromamba(unittest.TestCase):
    def setUp(self):
        self.checkout = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.tools = self.checkout / "bin"
        self.tools.mkdir()
        for tool in ["bash", "dirname", "flock", "mkdir", "nproc", "realpath"]:
            (self.tools / tool).symlink_to(shutil.which(tool))
        shutil.copytree(ROOT / ".ci", self.checkout / ".ci")
        shutil.copy(ROOT / "dev", self.checkout)

    def run_script(self, *words):
        return subprocess.run(words, cwd=self.checkout, capture_output=True, text=True,
                              env={"PATH": self.tools, "HOME": self.checkout})

    def test_dev_names_it_and_what_it_is_for(self):
        done = self.run_script("./dev", "site", "public")
        self.assertEqual(done.returncode, 2, done.stderr)
        self.assertIn("micromamba is needed, to fetch emscripten", done.stderr)

    def test_ci_says_so_at_once_and_leaves_the_site_until_last(self):
        (self.checkout / "dev").write_text('#!/usr/bin/env bash\necho "$1" >&2\n')
        warning, *steps = self.run_script(".ci/run").stderr.splitlines()
        self.assertIn("micromamba is not on the PATH", warning)
        self.assertEqual(steps[-1], "test-site")
        (self.tools / "micromamba").touch(0o755)
        self.assertEqual(self.run_script(".ci/run").stderr.splitlines(), steps)


if __name__ == "__main__":
    unittest.main()
