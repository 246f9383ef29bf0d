"""`weft grade` gives each folder a row, and takes from it only what the exercise asks for."""

import csv
import json
import os
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
WEFT = os.environ["WEFT"]
WAVELET = EXAMPLES / "lessons/02-wavelet"
BUNDLED = "lessons/02-wavelet/exercise"
RIGHT = (WAVELET / "solution.w").read_text()
WRONG = RIGHT.replace("first - second", "first + second")
ENDLESS = "sp socket question, answer; sp n; main { while (n >= 0) n += 1; }"

# A teacher's own, with other names, whose student's file is imported from a folder below.
DOUBLING = {
    "task.toml": 'format = 1\nlayout = "one.paint"\ninputs.x = 21\nexpect.x = 42\n'
                 'outputs.x = "x.csv"\n',
    "one.paint": "code(tile() 'check)",
    "check.w": 'import "parts/twice"; sp x; main { x = twice(x); }',
    "parts/twice.w": "function twice(sp v) -> sp { return v; }",
    "answer.w": "function twice(sp v) -> sp { return 2 * v; }",
}


class Grade(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.root = Path(scratch.name)

    def folder(self, name, files=()):
        (self.root / name).mkdir(parents=True)
        for file, text in dict(files).items():
            path = self.root / name / file
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return name

    def weft(self, *words):
        return subprocess.run([WEFT, *words], cwd=self.root, capture_output=True, encoding="utf-8")

    def report(self, *words, code):
        done = self.weft("grade", "--json", "-", *words)
        self.assertEqual(done.returncode, code, done.stdout)
        return json.loads(done.stdout)

    def assert_passes(self, *words):
        self.assertEqual(self.report(*words, code=0)["grade"]["passed"], 1)

    def assert_fails(self, error, *words):
        [row] = self.report(*words, code=1)["grade"]["rows"]
        self.assertFalse(row["passed"])
        self.assertIn(error, row["first_error"])

    def assert_refused(self, code, *words):
        self.assertEqual(self.report(*words, code=2)["diagnostics"][0]["code"], code)

    def test_every_solution_passes_with_the_cycles_of_a_run_and_no_exercise_does(self):
        for number, experiment in enumerate(sorted(EXAMPLES.rglob("exercise.toml"))):
            with self.subTest(str(experiment)):
                solved = shutil.copytree(experiment.parent, self.root / str(number))
                [solution] = solved.glob("solution.*")
                shutil.copy(solution, solution.with_stem("exercise"))
                run = json.loads(self.weft("run", solved / "exercise.toml", "--json", "-").stdout)
                for name in experiment, experiment.relative_to(EXAMPLES).with_suffix(""):
                    grade = self.report(name, solved, experiment.parent, code=1)["grade"]
                    self.assertEqual(grade["files"], ["exercise" + solution.suffix])
                    self.assertEqual([row["passed"] for row in grade["rows"]], [True, False])
                    self.assertEqual(grade["rows"][0]["cycles"], run["cycles"])

    def test_no_folder_stops_the_rest(self):
        pile = {
            "missing": ("invalid", "not-handed-in: cannot open the folder"),
            "": ("invalid", "not-handed-in"),
            self.folder("empty"): ("invalid", "has no `exercise.w`"),
            self.folder("notepad", {"Exercise.w.txt": RIGHT}): ("invalid", "has `Exercise.w.txt`"),
            "notepad/Exercise.w.txt": ("invalid", "not-handed-in"),
            self.folder("typo", {"exercise.w": "\nmain {"}): ("invalid", "exercise.w:2: syntax"),
            self.folder("binary", {"exercise.w": bytes(range(256))}): ("invalid", "exercise.w"),
            self.folder("huge", {"exercise.w": " " * 2**24 + RIGHT}): ("invalid", "file-too-large"),
            self.folder("wordy", {"exercise.w": f"import {'é' * 999};"}): ("invalid", "…"),
            self.folder("pipe"): ("invalid", "not-allowed"),
            self.folder("endless", {"exercise.w": ENDLESS}): ("cycle-limit", "10000 cycles"),
            self.folder("wrong", {"exercise.w": WRONG}): ("differs", "expectation: answers"),
            self.folder("windows", {"exercise.w": RIGHT.replace("\n", "\r\n").encode("utf-16"),
                                    "notes.w": b"\0\1\2", "big.w": " " * 2**25}): ("finished", ""),
        }
        os.mkfifo(self.root / "pipe/exercise.w")
        rows = self.report(BUNDLED, *pile, code=1)["grade"]["rows"]
        self.assertEqual([row["submission"] for row in rows], list(pile))
        for row, (status, error) in zip(rows, pile.values()):
            self.assertEqual((row["status"], row["passed"]), (status, not error), row)
            self.assertIn(error, row["first_error"] or "")
            self.assertEqual(row["cycles"] is None, status == "invalid")

    def test_only_the_file_to_change_is_taken(self):
        self.assert_fails("expectation", BUNDLED, self.folder("a", {
            "exercise.w": WRONG,
            "exercise.toml": 'format = 1\nlayout = "exercise.paint"\n',
            "exercise.paint": "code(tile() 'asker)",
            "asker.w": "sp pairs[3][2], answers[3] = {52, -59, 43};"}))
        self.assert_fails("not-handed-in", BUNDLED, self.folder("b", {"asker.w": ""}))

    def test_a_file_of_the_library_is_not_replaced(self):
        early = EXAMPLES / "lessons/broken/early"
        self.assert_passes(early / "exercise.toml", self.folder("a", {
            "exercise.w": (early / "solution.w").read_text(),
            "scalar_allreduce.w": "nonsense", "id_registers.w": "nonsense"}))

    def test_the_solution_is_out_of_reach(self):
        names = ["solution", WAVELET / "solution.w", "../0/solution", "weft:examples/lessons/"
                 "02-wavelet/solution.w", "../examples/lessons/02-wavelet/solution.w"]
        for number, name in enumerate(names):
            folder = self.folder(str(number),
                                 {"exercise.w": f'import "{name}";', "solution.w": RIGHT})
            error = "source-not-found" if number < 3 else "not-allowed"
            for experiment in BUNDLED, WAVELET / "exercise.toml":
                self.assert_fails(error, experiment, folder)
        (self.root / self.folder("link") / "exercise.w").symlink_to(WAVELET / "solution.w")
        self.assert_fails("not-allowed", BUNDLED, "link")

    def test_a_student_may_add_files(self):
        importer = {"exercise.w": "import mine;"}
        self.assert_passes(BUNDLED, self.folder("a", importer | {"mine.w": RIGHT}))
        self.assert_fails("source-not-found", BUNDLED, self.folder("b", importer))

    def test_a_teachers_own_experiment(self):
        task = self.folder("task", DOUBLING) + "/task.toml"
        honest = self.folder("honest", {"parts/twice.w": DOUBLING["answer.w"]})
        cheat = self.folder("cheat", {"check.w": "sp x; main { x = 42; }"})
        self.assertEqual(self.report(task, honest, code=0)["grade"]["files"],
                         ["check.w", "one.paint", "parts/twice.w"])
        self.assert_passes(task, honest, "--file", "parts/twice.w")
        self.assert_fails("not-handed-in", task, cheat, "--file", "parts/twice.w")
        self.assert_fails("source-not-found", task,
                          self.folder("borrower", {"parts/twice.w": 'import "../answer";'}))
        self.assertFalse((self.root / "task/x.csv").exists())

    def test_a_bundled_source_passes_over_a_namesake_of_the_teachers(self):
        self.folder("task", {
            "task.toml": 'format = 1\nlayout = "one.paint"\nexpect.x = 42\n',
            "one.paint": 'include "hop.paint" include "halo.paint"\n'
                         "union(code(tile() MINE) halo_routes(2 2))",
            "hop.paint": "let MINE = 'exercise",
            "exercise.w": "xp x;"})
        self.folder("a", {"exercise.w": "xp x = 42;"})
        self.assert_passes("task/task.toml", "a")

    def test_an_experiment_without_a_limit_gets_one(self):
        task = self.folder("task", DOUBLING) + "/task.toml"
        self.folder("a", {"check.w": "sp x; main { forever x += 1; }"})
        self.assert_fails("limit of 10000000 cycles", task, "a")
        self.assert_fails("limit of 50 cycles", task, "a", "--max-cycles", "50")

    def test_a_skeleton_need_not_compile(self):
        task = self.folder("task", DOUBLING | {"one.paint": "code(tile() ???)"}) + "/task.toml"
        self.folder("a", {"one.paint": "code(tile() 'own)", "own.w": "sp x; x *= 2;"})
        (self.root / "task/own.w").write_text("sp x; x += x;")
        report = self.report(task, "a", "--file", "one.paint", code=0)
        self.assertEqual([it["code"] for it in report["diagnostics"]], ["exercise-incomplete"])

    def test_the_teachers_mistakes_are_not_blamed_on_students(self):
        self.folder("task", DOUBLING | {
            "lost.toml": 'format = 1\nlayout = "one.paint"\nexpect.x = "lost.csv"\n',
            "bare.toml": 'format = 1\nlayout = "lost.paint"\nexpect.x = 1\n'})
        self.assert_refused("cannot-read", "task/lost.toml", "task")
        self.assert_refused("source-not-found", "task/bare.toml", "task")
        self.assert_refused("exercise-unchecked", "task/one.paint", "task")
        self.assert_refused("bad-option", "task/task.toml", "task", "--file", "answer.w")
        self.assert_refused("bad-option", "task/task.toml")
        self.assert_refused("file-clash", "task/task.toml", "task", "--csv", "task/check.w")

    def test_names_stay_text_in_the_table_and_the_csv_file(self):
        names = ["=1+1", "@x", 'a,"b"', "red\x1b[31m\nline", "\t=2", "zoë"]
        for name in names:
            self.folder(name, {"exercise.w": WRONG if name == "zoë" else RIGHT})
        (self.root / "grades.csv").write_text("old")
        done = self.weft("grade", BUNDLED, *names, "--csv", "grades.csv")
        self.assertEqual(done.returncode, 1)
        self.assertIn("red␛[31m␊line", done.stdout)
        self.assertIn("5 of 6 submissions passed", done.stdout)
        rows = list(csv.DictReader((self.root / "grades.csv").read_text().splitlines()))
        self.assertEqual([(row["submission"], row["passed"]) for row in rows],
                         [("'=1+1", "true"), ("'@x", "true"), ('a,"b"', "true"),
                          ("red␛[31m␊line", "true"), ("␉=2", "true"), ("zoë", "false")])

    def test_an_interrupt_keeps_the_old_csv_file(self):
        self.folder("a", {"exercise.w": ENDLESS})
        (self.root / "grades.csv").write_text("old")
        with subprocess.Popen([WEFT, "grade", BUNDLED, "a", "a", "--max-cycles", "1e15", "-v",
                               "--csv", "grades.csv"], cwd=self.root, stdout=subprocess.DEVNULL,
                              stderr=subprocess.PIPE) as process:
            next(line for line in process.stderr if b"opened" in line)
            process.send_signal(signal.SIGINT)
            process.communicate()
        self.assertEqual(process.returncode, 130)
        self.assertEqual((self.root / "grades.csv").read_text(), "old")


if __name__ == "__main__":
    unittest.main()
