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
WRONG_RESULT, DEADLOCK, CYCLE_LIMIT = 1, 3, 5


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

    def assert_passes(self, experiment):
        code, report = run(experiment)
        self.assertEqual(code, 0, report["diagnostics"])
        self.assertTrue(report["expectations"])
        self.assertEqual([d for d in report["diagnostics"] if d["severity"] != "note"], [])

    def test_experiments_check_something_and_pass_without_a_warning(self):
        for experiment in self.each("**/*.toml"):
            if experiment.name != "exercise.toml":
                with self.subTest(experiment=str(experiment)):
                    self.assert_passes(experiment)

    def test_an_exercise_compiles_but_fails_until_its_solution_replaces_it(self):
        with tempfile.TemporaryDirectory() as scratch:
            copy = shutil.copytree(EXAMPLES, Path(scratch, "examples"))
            for original in self.each("lessons/**/exercise.toml"):
                exercise = copy / original.relative_to(EXAMPLES)
                with self.subTest(exercise=str(original)):
                    self.assertIn(run(exercise)[0], (WRONG_RESULT, DEADLOCK, CYCLE_LIMIT))
                    [solution] = exercise.parent.glob("solution.*")
                    solution.replace(solution.with_stem("exercise"))
                    self.assert_passes(exercise)

    def test_every_lesson_has_a_page_an_experiment_and_an_exercise(self):
        for lesson in self.each("lessons/[0-9]*"):
            with self.subTest(lesson=lesson.name):
                self.assertTrue((lesson / "README.md").exists())
                self.assertTrue((lesson / "exercise.toml").exists())
                self.assertEqual(len(list(lesson.glob("*.toml"))), 2)

    def test_the_gallery_does_not_depend_on_lucky_timing(self):
        for experiment in self.each("wave/*.toml") + self.each("gallery/*/*.toml"):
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
