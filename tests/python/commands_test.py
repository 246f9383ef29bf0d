"""The commands give the command line's reports, and the example and the manual's code run."""

import re
import subprocess
import sys

import numpy as np
from numpy.testing import assert_array_equal

import weft
from support import ROOT, Case

POISSON = ROOT / "examples/poisson"


class Solve(Case):
    def test_the_default_is_the_tutorial(self):
        report = weft.solve()
        self.assert_same_report(report, "solve")
        assert_array_equal(report["field"], np.load(POISSON / "tutorial-u.npy"), strict=True)
        self.assertEqual(report["version"], weft.__version__)

    def test_keywords_are_options(self):
        self.assert_same_report(
            weft.solve(grid=(4, 2), block=3, f=-0.5, maxit=6e0, check_every=2, method="rbgs",
                       strict=True, tune={"ramp.latency": 3}, folders=[self.scratch()], omega=None),
            *"solve --grid 4x2 --block 3 --f=-0.5 --maxit 6 --check-every 2 --method rbgs --strict "
             "--tune ramp.latency=3".split())

    def test_a_field_may_be_an_array_or_a_file(self):
        file = POISSON / "w4h3-u0.npy"
        for u0 in (file, str(file), np.asfortranarray(np.load(file)), np.load(file).tolist()):
            report = weft.solve(grid="4x3", u0=u0, f=np.ones((18, 24), int), maxit=3)
            assert_array_equal(report["field"], np.load(POISSON / "w4h3-u.npy"))

    def test_failures_raise_with_their_reports(self):
        with self.refused("bad-option") as caught:
            weft.solve(gird=3)
        self.assertIn("--grid", str(caught.exception))
        with self.refused("cycle-limit") as caught:
            weft.solve(max_cycles=0)
        self.assert_same_report(caught.exception.report, "solve", "--max-cycles", "0")
        with self.refused("wrong-shape"):
            weft.solve(grid=2, u0=np.ones((5, 5)))

    def test_what_cannot_be_passed_on_is_refused(self):
        for options in ({"out": "u.npy"}, {"tune": "ramp.latency=3"}, {"omega": 1j}):
            self.assertRaises(TypeError, weft.solve, **options)
        for options in ({"layout": "corner\0"}, {"layout": ""}, {"help": True}):
            self.assertRaisesRegex(ValueError, "null|empty|help", weft.solve, **options)

    def test_true_is_no_name_for_a_file(self):
        with self.refused("bad-option") as caught:
            weft.solve(trace=True)
        self.assertIn("--trace needs a value", str(caught.exception))
        self.assertRaises(TypeError, weft.solve, tune=False)

    def test_messages_call_an_array_by_its_keyword(self):
        [warning] = weft.solve(grid=1, u0=np.full((2, 2), 0.1))["diagnostics"]
        self.assertRegex(warning["message"], "^u0 was rounded")


class Collective(Case):
    def test_it_reports_what_the_command_line_does(self):
        report = weft.collective("reduce", algorithm="two-phase", grid=(8, 1), length=4, group=2)
        self.assertTrue(report["collective"]["correct"])
        self.assert_same_report(report, "collective", "reduce",
                                *"--algorithm two-phase --grid 8x1 --length 4 --group 2".split())

    def test_a_root_is_a_pair_and_a_sweep_takes_several(self):
        report = weft.collective("reduce", grid=(5, 3), reduction="max", root=(3, 1))
        self.assert_same_report(report, *"collective reduce --grid 5x3 --reduction max --root 3,1"
                                .split())
        for root, points in (((3, 1), 1), ([(0, 0), (3, 1), "4,2"], 3)):
            rows = weft.sweep("collective", "reduce", grid=(5, 3), root=root)["sweep"]["rows"]
            self.assertEqual([row["status"] for row in rows], ["finished"] * points)


class Sweep(Case):
    def test_lists_and_ranges_are_the_command_lines(self):
        report = weft.sweep("collective", "reduce", algorithm=("chain", "tree"),
                            grid=[(2, 1), "4x1..8x1"], length=range(1, 3),
                            tune={"ramp.latency": np.array([2, 3])})
        self.assertEqual([row["status"] for row in report["sweep"]["rows"]], ["finished"] * 24)
        self.assert_same_report(report, *"sweep collective reduce --algorithm chain,tree --grid "
                                         "2x1..8x1 --length 1,2 --tune ramp.latency=2,3".split())

    def test_winners_and_the_look_of_a_plot_are_keywords(self):
        plot = self.scratch() / "plot.svg"
        reduces = dict(algorithm=["chain", "tree"], grid="8x1..16x1", plot=plot)
        report = weft.sweep("collective", "reduce", winners="algorithm", **reduces)
        self.assertEqual([cell["winner"] for cell in report["sweep"]["winners"]], ["tree"] * 2)
        weft.sweep("collective", "reduce", title="Größe, in µs", caption="", time_unit="us",
                   plot_size="3x2in", y_range=(None, 4), style={"tree": 5}, **reduces)
        drawn = plot.read_text(encoding="utf-8")
        for part in ">Größe, in µs<", "Time (µs)", 'width="216.00pt"', ">4<", "#cc79a7":
            self.assertIn(part, drawn)
        self.assertNotIn("simulated", drawn)

    def test_a_program_is_swept_into_a_file_and_a_failed_point_is_a_row(self):
        csv = self.scratch() / "rows.csv"
        report = weft.sweep("run", ROOT / "examples/starter/starter.paint", csv=csv,
                            parameters={"W": [2, "many"]}, strict=[True, False])
        self.assertEqual([row["status"] for row in report["sweep"]["rows"]],
                         ["finished", "finished", "invalid", "invalid"])
        self.assertEqual(len(csv.read_text().splitlines()), 5)

    def test_each_boundary_of_a_list_is_one_point(self):
        report = weft.sweep("host", size=(9, 7), method="cg", rtol=1e-4,
                            boundary=["left=1,top=2", "right=3", 4])
        self.assertEqual([(row["boundary"], row["stop"]) for row in report["sweep"]["rows"]],
                         [(text, "converged") for text in ("left=1,top=2", "right=3", 4)])

    def test_list_parameters_and_links_are_swept(self):
        folder = self.scratch()
        (folder / "ends.w").write_text("xp socket east; east[] <- 1;")
        (folder / "ends.paint").write_text("""let east = color()  let west = color()
            rect(0 0 1 len(ROWS)) : paint(east [C>R]) : paint(west [L>]) :
                code('ends [east:east])""")

        def statuses(rows, ends):
            report = weft.sweep("run", folder / "ends.paint", parameters={"ROWS": rows},
                                link={"east@0,0": ends})
            return [row["status"] for row in report["sweep"]["rows"]]

        self.assertEqual(statuses([[1, 2]], ["west@0,1"]), ["finished"])
        self.assertCountEqual(statuses([[1], [1, 2]], ["west@0,0", "west@0,1"]),
                              ["finished"] * 3 + ["invalid"])


class Grade(Case):
    def test_a_failed_submission_is_a_row_and_a_bad_experiment_is_an_error(self):
        solved, empty = self.scratch(), self.scratch()
        solution = ROOT / "examples/lessons/06-chain/solution.w"
        (solved / "exercise.w").write_text(solution.read_text())
        report = weft.grade("lessons/06-chain/exercise", [solved, empty], file="exercise.w")
        self.assertEqual([row["passed"] for row in report["grade"]["rows"]], [True, False])
        self.assert_same_report(report, "grade", "lessons/06-chain/exercise", solved, empty)
        with self.refused("unknown-program"):
            weft.grade("no-such-example", solved)


class Scripts(Case):
    def output_of(self, *words, folder):
        return subprocess.run([sys.executable, "-B", *words], cwd=folder, check=True, text=True,
                              stdout=subprocess.PIPE).stdout

    def test_the_example_matches_numpy(self):
        script = ROOT / "examples/python/check_solver.py"
        self.assertRegex(self.output_of(script, folder=self.scratch()), "^20 sweeps .* match NumPy")

    def test_the_manuals_code_runs(self):
        page = (ROOT / "docs/python.md").read_text()
        blocks = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
        self.assertTrue(blocks)
        self.output_of("-c", "\n".join(blocks), folder=self.scratch())
