"""Writes the data of cg.toml beside this file.

It picks the solution and works out b from it, and counts the iterations that conjugate gradients
take in double precision.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Field = NDArray[np.float64]

SIDE, TOL2 = 12, 1e-7


def multiply(field: Field) -> Field:
    u = np.pad(field, 1)
    return np.array(4 * field - u[:-2, 1:-1] - u[2:, 1:-1] - u[1:-1, :-2] - u[1:-1, 2:])


def count_iterations(b: Field) -> int:
    r, p, rr, count = b, b, np.vdot(b, b), 0
    while rr > TOL2:
        ap = multiply(p)
        r = r - rr / np.vdot(p, ap) * ap
        rr_before, rr = rr, np.vdot(r, r)
        p = r + rr / rr_before * p
        count += 1
    return count


def main() -> None:
    x = np.random.default_rng(5).integers(-9, 10, (SIDE, SIDE)).astype(np.float64)
    b = multiply(x)
    for name, array in {"x": x, "b": b, "iterations": [count_iterations(b)]}.items():
        np.save(Path(__file__).with_name(f"{name}.npy"), np.array(array, np.float32))


if __name__ == "__main__":
    main()
