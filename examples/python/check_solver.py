"""Solves a Poisson problem on the fabric from a stored field, and checks it against NumPy."""

from pathlib import Path

import numpy as np
import weft

u = np.load(Path(__file__).parent / "../poisson/w4h3-u0.npy").astype(np.float32)
report = weft.solve(grid=(4, 3), u0=u, f=1, maxit=20)

for _ in range(report["solve"]["sweeps"]):
    around = np.pad(u, 1)
    above, below = around[:-2, 1:-1], around[2:, 1:-1]
    left, right = around[1:-1, :-2], around[1:-1, 2:]
    u = np.float32(0.25) * (above + below + left + right + np.float32(1))

np.testing.assert_array_equal(report["field"], u)
print(f"{report['solve']['sweeps']} sweeps in {report['cycles']:,} cycles match NumPy bit for bit")
for phase in report["phases"]:
    print(f"  {phase['name']:<10}{phase['last']['max']:>5} cycles")
