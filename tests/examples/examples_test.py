"""Every experiment in examples/ ends as it should, and its data is what its reference writes."""

import json
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np

from pages import ROOT, WEFT

EXAMPLES = ROOT / "examples"


def run(experiment, *options):
    """The exit code and the report."""
    done = subprocess.run([WEFT, "run", experiment, "--threads", "1", "--json", "-", *options],
                          capture_output=True, encoding="utf-8")
    return done.returncode, json.loads(done.stdout)


def arrays_in(folder):
    arrays = {file.name: np.load(file) for file in folder.glob("*.npy")}
    return {name: (array.dtype, array.shape, array.tobytes()) for name, array in arrays.items()}


class Examples(unittest.TestCase):
    def each(self, pattern):
        files = sorted(EXAMPLES.glob(pattern))
        self.assertTrue(files, f"nothing is called {pattern}")
        return files

    def test_experiments_check_something_and_pass_without_a_warning(self):
        for experiment in self.each("**/*.toml"):
            if experiment.name == "exercise.toml" or experiment.parent.name == "broken":
                continue
            with self.subTest(experiment=str(experiment)):
                code, report = run(experiment)
                self.assertEqual(code, 0, report["diagnostics"])
                self.assertTrue(report["expectations"])
                self.assertEqual([d for d in report["diagnostics"] if d["severity"] != "note"], [])

    def test_the_gallery_does_not_depend_on_lucky_timing(self):
        for experiment in self.each("wave/*.toml"):
            with self.subTest(experiment=str(experiment)):
                self.assertEqual(run(experiment, "--shake", "2")[0], 0)

    def test_stored_arrays_are_what_the_references_write(self):
        for script in self.each("**/*_reference.py"):
            with self.subTest(script=str(script)), tempfile.TemporaryDirectory() as scratch:
                subprocess.run([sys.executable, shutil.copy(script, scratch)], check=True)
                written = arrays_in(Path(scratch))
                self.assertTrue(written)
                self.assertEqual(arrays_in(script.parent), written)


if __name__ == "__main__":
    unittest.main()
