import contextlib
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import weft

ROOT = Path(__file__).resolve().parents[2]


def from_command_line(*words):
    done = subprocess.run([os.environ["WEFT"], *words, "--json", "-"], capture_output=True)
    return json.loads(done.stdout)


def without_times(report):
    if not isinstance(report, dict):
        return report
    return {key: without_times(value) for key, value in report.items()
            if key not in ("simulation_seconds", "seconds", "field")}


class Case(unittest.TestCase):
    def scratch(self):
        folder = tempfile.TemporaryDirectory(prefix="wéft ")
        self.addCleanup(folder.cleanup)
        return Path(folder.name)

    def assert_same_report(self, report, *words):
        self.assertEqual(without_times(report), without_times(from_command_line(*words)))

    @contextlib.contextmanager
    def refused(self, code):
        with self.assertRaises(weft.Error) as caught:
            yield caught
        self.assertIn(code, [diagnostic["code"] for diagnostic in caught.exception.diagnostics])
        self.assertIn(f"error[{code}]", str(caught.exception))
