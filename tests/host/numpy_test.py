"""`weft host` and `weft solve` against NumPy, which keeps the boundary apart and solves directly.

$WEFT names the program.
"""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np

METHODS = ["jacobi", "rbgs", "sor", "cg", "pipelined-cg"]
TYPES = {"f32": np.float32, "f64": np.float64}


def product(u, border=None):
    """A u in f64, with the border's values outside the field, or else zeros."""
    whole = np.zeros(np.add(u.shape, 2)) if border is None else border.astype(np.float64)
    inside = (slice(1, -1),) * u.ndim
    whole[inside] = u
    return sum(whole[inside] - np.roll(whole, step, axis)[inside]
               for axis in range(u.ndim) for step in (1, -1))


def direct_solve(f, border):
    units = np.eye(f.size).reshape(-1, *f.shape)
    matrix = np.array([product(unit).ravel() for unit in units])
    known = f - product(np.zeros(f.shape), border)
    return np.linalg.solve(matrix, known.ravel()).reshape(f.shape)


def cg_iterations(residual, rtol):
    """Hestenes and Stiefel's, in f64."""
    r = p = residual
    gamma = first = np.vdot(r, r)
    count = 0
    while gamma > rtol**2 * first:
        s = product(p)
        r = r - gamma / np.vdot(p, s) * s
        gamma, last = np.vdot(r, r), gamma
        p = r + gamma / last * p
        count += 1
    return count


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.random = np.random.default_rng(19)

    def weft(self, command, **options):
        """The report, and the field."""
        words = [os.environ["WEFT"], command, "--out", "u.npy"]
        for name, value in options.items():
            if isinstance(value, np.ndarray):
                np.save(self.folder / f"{name}.npy", value)
                value = f"{name}.npy"
            words += ["--" + name.replace("_", "-"), str(value)]
        done = subprocess.run([*words, "--json", "-"], cwd=self.folder, capture_output=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout), np.load(self.folder / "u.npy")

    def problem(self, shape, precision):
        """A random start, source and boundary."""
        return [self.random.normal(size=size).astype(TYPES[precision])
                for size in (shape, shape, np.add(shape, 2))]


class OnHost(InFolder):
    def host(self, **options):
        report, field = self.weft("host", **options)
        return report["host"], field

    def test_every_method_reaches_rtol_and_the_direct_answer(self):
        for shape, precision, rtol in [((13, 21), "f32", 1e-4), ((5, 7, 9), "f32", 1e-4),
                                       ((1, 17), "f64", 1e-11), ((7, 3, 5), "f64", 1e-11)]:
            u0, f, border = self.problem(shape, precision)
            start = np.linalg.norm(f - product(u0, border))
            exact = direct_solve(f, border)
            least_eigenvalue = sum(2 - 2 * np.cos(np.pi / (side + 1)) for side in shape)
            for method in METHODS:
                with self.subTest(shape=shape, method=method):
                    report, u = self.host(u0=u0, f=f, boundary=border, method=method, rtol=rtol,
                                          precision=precision)
                    relative = np.linalg.norm(f - product(u, border)) / start
                    self.assertEqual(report["stop"], "converged")
                    self.assertLessEqual(relative, rtol)
                    # Conjugate gradients can end on the exact answer, where f64 rounds too.
                    self.assertAlmostEqual(report["relative_residual"], relative,
                                           delta=1e-3 * relative + 1e-15)
                    self.assertLessEqual(np.linalg.norm(u - exact), rtol * start / least_eigenvalue)

    def test_each_side_is_where_the_manual_says(self):
        sides = {"front": np.s_[0], "back": np.s_[-1], "bottom": np.s_[:, 0], "top": np.s_[:, -1],
                 "left": np.s_[:, :, 0], "right": np.s_[:, :, -1]}
        border = np.zeros((5, 6, 7))
        for value, place in enumerate(sides.values(), 1):
            border[place] = value
        text = ",".join(f"{side}={value}" for value, side in enumerate(sides, 1))
        _, u = self.host(size="5x4x3", f=0, boundary=text, method="cg", rtol=1e-12, precision="f64")
        np.testing.assert_allclose(u, direct_solve(np.zeros((3, 4, 5)), border), atol=1e-10)

    def test_conjugate_gradients_take_numpys_iterations(self):
        large = (767, 769) if os.environ.get("WEFT_FULL") else (201, 199)
        cases = [((45, 63), "f32", 1e-4, 3), ((21, 19, 23), "f32", 1e-4, 3),
                 ((101, 99), "f64", 1e-10, 3), (large, "f32", 1e-4, 0)]
        for shape, precision, rtol, mean in cases:
            u0, f, border = self.problem(shape, precision)
            u0, f = 0 * u0, f + mean  # A smooth residual is the hardest for the pipelined form.
            residual = f - product(u0, border)
            wanted = cg_iterations(residual, rtol)
            for method in ("cg", "pipelined-cg"):
                with self.subTest(shape=shape, method=method):
                    report, u = self.host(u0=u0, f=f, boundary=border, method=method, rtol=rtol,
                                          precision=precision)
                    self.assertLessEqual(np.linalg.norm(f - product(u, border)),
                                         rtol * np.linalg.norm(residual))
                    self.assertAlmostEqual(report["sweeps"], wanted, delta=0.1 * wanted)

    def test_conjugate_gradients_stall_at_the_exact_answer_rounded(self):
        f = np.ones((33, 35))
        rounded = direct_solve(f, None).astype(np.float32)
        floor = np.linalg.norm(f - product(rounded)) / np.linalg.norm(f)
        for method in ("cg", "pipelined-cg"):
            report, _ = self.host(size="35x33", u0=0, method=method, rtol=floor / 2)
            self.assertEqual(report["stop"], "stalled")
            self.assertAlmostEqual(report["relative_residual"] / floor, 1, delta=0.15)


class OnFabric(InFolder):
    def test_every_solver_reaches_rtol_and_the_direct_answer(self):
        solvers = [{"method": method} for method in METHODS]
        solvers += [{"layout": name} for name in ("fast", "with_shore", "corner")]
        solvers += [{"method": "sor", "allreduce": "tree", "check_every": 3}]
        solvers += [{"method": method, "allreduce": how} for method in METHODS[3:]
                    for how in ("scalar", "chain", "star", "tree", "two-phase", "ring", "snake")]
        for grid, shape in [("3x5", (15, 21)), ("1x3", (9, 11)), ("1x1", (3, 5))]:
            u0, f, border = self.problem(shape, "f32")
            start = np.linalg.norm(f - product(u0, border))
            exact = direct_solve(f, border)
            least_eigenvalue = sum(2 - 2 * np.cos(np.pi / (side + 1)) for side in shape)
            given = {"u0": u0, "f": f, "boundary": border, "rtol": 1e-4}
            for solver in solvers:
                with self.subTest(grid=grid, **solver):
                    report, u = self.weft("solve", grid=grid, **given, **solver)
                    relative = np.linalg.norm(f - product(u, border)) / start
                    self.assertEqual(report["solve"]["stop"], "converged")
                    self.assertLessEqual(relative, 1e-4)
                    self.assertAlmostEqual(report["solve"]["relative_residual"], relative,
                                           delta=1e-3 * relative + 1e-7)
                    self.assertLessEqual(np.linalg.norm(u - exact), 1e-4 * start / least_eigenvalue)
                    if "cg" not in solver.get("method", ""):
                        same = {key: solver[key]
                                for key in solver.keys() & {"method", "check_every"}}
                        np.testing.assert_array_equal(u, self.weft("host", **given, **same)[1])

    def test_conjugate_gradients_take_numpys_iterations(self):
        grid, shape = ("47x49", (245, 235)) if os.environ.get("WEFT_FULL") else ("9x7", (63, 81))
        _, f, border = self.problem(shape, "f32")
        f += 3  # A smooth residual is the hardest for the pipelined form.
        rtol = 1e-3 if os.environ.get("WEFT_FULL") else 1e-4
        wanted = cg_iterations(f - product(np.zeros(shape), border), rtol)
        for method in ("cg", "pipelined-cg"):
            report, _ = self.weft("solve", grid=grid, u0=0, f=f, boundary=border, method=method,
                                  rtol=rtol)
            self.assertEqual(report["solve"]["stop"], "converged")
            self.assertAlmostEqual(report["solve"]["sweeps"], wanted, delta=0.1 * wanted)


if __name__ == "__main__":
    unittest.main(verbosity=2)
