"""Writes the data of nine_point.toml beside this file. Small integers add exactly in any order."""

from pathlib import Path

import numpy as np

ROWS, COLUMNS, STEPS = 12, 15, 3

# No two weights are equal, so a point from the wrong neighbour changes the result.
weights = np.array([[1, -2, 3], [-4, 5, -6], [7, -8, 9]])
start = np.random.default_rng(3).integers(0, 10, (ROWS, COLUMNS))

u = start
for _ in range(STEPS):
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(u, 1), (3, 3))
    u = (windows * weights).sum(axis=(2, 3))

for name, array in {"weights": weights, "start": start, "end": u}.items():
    np.save(Path(__file__).with_name(f"{name}.npy"), array.astype(np.float32))
