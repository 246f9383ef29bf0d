"""The Jacobi solver in CSL gives the answers of the host's solver and of the bundled one."""

import json
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np

from pages import ROOT, WEFT

MACHINES = ["wse2", "wse3"]


class CslSolver(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = shutil.copytree(ROOT / "examples/csl/jacobi", Path(scratch.name, "jacobi"))

    def weft(self, command):
        done = subprocess.run([WEFT, *command.split()], cwd=self.folder, capture_output=True,
                              encoding="utf-8")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertNotIn("warning", done.stderr)
        return done.stdout

    def compile(self, machine, w, h, bx, by):
        self.weft(f"sdk cslc layout.csl --arch={machine} --fabric-dims={w + 7},{h + 2} --memcpy "
                  f"--fabric-offsets=4,1 --params=W:{w},H:{h},BX:{bx},BY:{by}")

    def bits_of(self, file):
        return np.load(self.folder / file).tobytes()

    def test_its_scripts_succeed(self):
        for machine in MACHINES:
            self.assertIn("SUCCESS!", self.weft(f"sdk --strict ./commands_{machine}.sh"))

    def test_it_matches_the_other_solvers_on_grids_of_every_shape(self):
        shapes = [(1, 1, 4, 4), (1, 4, 3, 5), (4, 1, 1, 1), (2, 2, 40, 33), (5, 3, 6, 2)]
        for w, h, bx, by in shapes:
            start = np.random.default_rng(w).integers(0, 64, (h * by, w * bx))
            np.save(self.folder / "u0.npy", start.astype(np.float32))
            problem = "--u0 u0.npy --tol2 90 --maxit 12"
            self.weft(f"host {problem} --out host.npy")
            bundled = json.loads(self.weft(f"solve {problem} --grid {w}x{h} --json -"))["solve"]
            for machine in MACHINES:
                with self.subTest(grid=(w, h), machine=machine):
                    self.compile(machine, w, h, bx, by)
                    said = self.weft(f"sdk --strict cs_python solve.py {problem} --out csl.npy")
                    sweeps, residual = re.search(r"(\d+) sweeps, residual (.+)", said).groups()
                    self.assertIn("SUCCESS!", said)
                    self.assertEqual(self.bits_of("csl.npy"), self.bits_of("host.npy"))
                    self.assertEqual(int(sweeps), bundled["sweeps"])
                    self.assertEqual(np.float32(residual), np.float32(bundled["residual"]))

    def test_fast_forwarding_past_the_hosts_pauses_changes_no_cycle(self):
        self.compile("wse3", 8, 8, 6, 6)
        host = "--tune host.patience=65536 cs_python solve.py --tol2=-1 --maxit 900"
        reports = [json.loads(self.weft(f"sdk --json - {how} {host}"))
                   for how in ("", "--every-cycle")]
        self.assertGreater(reports[0]["cycles"], 8 * 65536)
        self.assertEqual(reports[0]["sdk"], reports[1]["sdk"])

    def test_a_large_grid_has_two_kernels(self):
        self.compile("wse3", 33, 20, 6, 6)
        self.assertEqual(len(list((self.folder / "out/bin").iterdir())), 2)


if __name__ == "__main__":
    unittest.main()
