"""What users wrote and stored with each release still works. See README.md."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

RELEASES = sorted(file.parent for file in Path(__file__).resolve().parent.glob("*/commands.txt"))
# Other values may change: a cycle count may be corrected, and a message reworded.
LASTING = {"status", "stop", "sweeps", "correct", "matches_host", "met", "passed", "changed",
           "width", "height", "operation", "algorithm", "method", "points", "resumed"}


def promises(report, path=""):
    """Each key of a report with its kind of value, or with the value if that must last."""
    if isinstance(report, dict):
        found = {f"{path} is an object"}
        if report.get("severity") == "error":
            found.add(f"{path} has the error {report['code']}")
        return found.union(*(promises(value, f"{path}.{key}") for key, value in report.items()))
    if isinstance(report, list):
        return {f"{path} is a list"}.union(*(promises(value, f"{path}[]") for value in report))
    if path.rpartition(".")[2] in LASTING:
        return {f"{path} is {report}"}
    kinds = {int: "a number", float: "a number", str: "text", bool: "true or false"}
    return {f"{path} is {kinds.get(type(report), 'null')}"}


def commands(release):
    for line in (release / "commands.txt").read_text().splitlines():
        if not line.startswith("#"):
            code, name, *words = shlex.split(line)
            yield int(code), name, words


class Frozen(unittest.TestCase):
    def scratch_copy(self, release):
        """The release's programs, with its stored files in stored/."""
        scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(release / "programs", scratch, dirs_exist_ok=True)
        shutil.copytree(release / "stored", scratch / "stored")
        return scratch

    def weft(self, folder, words, code=0):
        # It comes first, since the last words of `weft sdk` are another command's.
        done = subprocess.run([os.environ["WEFT"], words[0], "--json", "-", *words[1:]], cwd=folder,
                              capture_output=True, encoding="utf-8")
        self.assertEqual(done.returncode, code, done.stderr)
        return json.loads(done.stdout)

    def test_commands_keep_their_exit_codes_and_reports(self):
        self.assertTrue(RELEASES)
        for release in RELEASES:
            folder = self.scratch_copy(release)
            for code, name, words in commands(release):
                with self.subTest(release=release.name, command=name):
                    stored = json.loads((release / f"stored/{name}.json").read_text())
                    broken = promises(stored) - promises(self.weft(folder, words, code))
                    self.assertEqual(broken, set())

    def test_stored_reports_of_runs_open(self):
        for release in RELEASES:
            reports = {file: json.loads(file.read_text()) for file in release.glob("stored/*.json")}
            runs = [file for file, report in reports.items() if "cycles" in report]
            self.assertTrue(runs)
            for file in runs:
                with self.subTest(report=str(file)):
                    opened = self.weft(release, ["compare", file, file])["compare"]["a"]
                    self.assertEqual(opened["cycles"], reports[file]["cycles"])

    def test_a_stored_sweep_opens_whole(self):
        for release in RELEASES:
            [words] = [words for _, name, words in commands(release) if name == "resume"]
            stored = json.loads((release / "stored/sweep.json").read_text())["sweep"]["rows"]
            rows = self.weft(self.scratch_copy(release), words)["sweep"]["rows"]
            for row, old in zip(rows, stored, strict=True):
                self.assertEqual(row | old, row)

    def test_scripts_pass(self):
        for release in RELEASES:
            for script in release.glob("*.py"):
                with self.subTest(script=str(script)):
                    subprocess.run([sys.executable, "-B", script], cwd=self.scratch_copy(release),
                                   check=True)

    def test_a_lost_key_or_a_changed_verdict_would_be_noticed(self):
        old = promises({"cycles": 7, "phases": [{"count": 1}], "status": "finished"})
        new = {"cycles": 8, "phases": [{"count": 1, "more": 2}], "status": "finished"}
        self.assertLess(old, promises(new))
        for change in ({"cycles": "8"}, {"phases": [{"passes": 1}]}, {"status": "done"}):
            self.assertEqual(len(old - promises(new | change)), 1)


if __name__ == "__main__":
    unittest.main()
