"""`weft init` gives a folder that works where it stands, and replaces nothing."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


class Init(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def weft(self, *words):
        done = subprocess.run([os.environ["WEFT"], *words, "--json", "-"], cwd=self.folder,
                              capture_output=True)
        return json.loads(done.stdout)

    def assert_refused(self, code, *words):
        before = sorted(self.folder.rglob("*"))
        diagnostics = self.weft("init", *words)["diagnostics"]
        self.assertEqual([diagnostic["code"] for diagnostic in diagnostics], [code])
        self.assertEqual(sorted(self.folder.rglob("*")), before)

    def test_the_copy_is_what_runs(self):
        self.assertEqual(self.weft("init", "a b/é")["files"],
                         [f"a b/é/starter.{kind}" for kind in ("paint", "toml", "w")])
        self.assertTrue(self.weft("run", "a b/é/starter.toml")["expectations"][0]["met"])
        kernel = self.folder / "a b/é/starter.w"
        kernel.write_text(kernel.read_text().replace("own[k] * own[k]", "own[k]"))
        self.assertFalse(self.weft("run", "a b/é/starter.toml")["expectations"][0]["met"])

    def test_every_example_brings_all_that_it_needs(self):
        experiments = sorted(EXAMPLES.rglob("*.toml"))
        self.assertTrue(experiments)
        for number, experiment in enumerate(experiments):
            with self.subTest(experiment=str(experiment)):
                name = experiment.relative_to(EXAMPLES).with_suffix("")
                self.weft("init", str(number), "--example", name)
                self.assertEqual(self.weft("check", f"{number}/{experiment.name}")["status"],
                                 self.weft("check", experiment)["status"])

    def test_the_course_runs_where_it_lands_and_its_links_lead_somewhere(self):
        self.weft("init", "course", "--course")
        course, lessons = self.folder / "course", EXAMPLES / "lessons"
        for experiment in lessons.rglob("*.toml"):
            copy = self.weft("run", course / experiment.relative_to(lessons))
            self.assertEqual(copy["cycles"], self.weft("run", experiment)["cycles"], experiment)
        pages = [course / page.relative_to(lessons) for page in lessons.rglob("*.md")]
        targets = [page.parent / target for page in pages
                   for target in re.findall(r"\]\(([^)#]+)", page.read_text())]
        self.assertIn(course / "08-solver/../library/jacobi.w", targets)
        self.assertEqual([target for target in targets if not target.is_file()], [])

    def test_the_course_has_its_answers_only_on_request(self):
        for name, flags, solutions, mistakes in ("bare", [], 0, 0), ("full", ["--answers"], 15, 5):
            self.weft("init", name, "--course", *flags)
            self.assertEqual(len(list((self.folder / name).rglob("solution.*"))), solutions)
            page = (self.folder / name / "broken/README.md").read_text()
            self.assertEqual((page.count("\n## "), page.count("The mistake")), (5, mistakes))

    def test_nothing_is_replaced(self):
        (self.folder / "starter.w").write_text("mine")
        self.assert_refused("cannot-write", ".")
        self.assert_refused("cannot-write", "starter.w")
        self.assertEqual((self.folder / "starter.w").read_text(), "mine")

    def test_bad_names_make_nothing(self):
        self.assert_refused("unknown-program", "new", "--example", "startre")
        self.assert_refused("bad-option", "new", "--example", EXAMPLES / "starter/starter.toml")
        self.assert_refused("bad-option", "")
        self.assert_refused("bad-option", "new", "--answers")
        self.assert_refused("bad-option", "new", "--course", "--example", "wave")


if __name__ == "__main__":
    unittest.main()
