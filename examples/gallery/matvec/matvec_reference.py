"""Writes the data of matvec.toml beside this file. Small integers add exactly in any order."""

from pathlib import Path

import numpy as np

W, H, ROWS, COLUMNS = 4, 3, 5, 4

random = np.random.default_rng(1)
a = random.integers(-9, 10, (H * ROWS, W * COLUMNS))
x = random.integers(-9, 10, W * COLUMNS)

for name, array in {"a": a, "x": x.reshape(W, COLUMNS), "y": (a @ x).reshape(H, ROWS)}.items():
    np.save(Path(__file__).with_name(f"{name}.npy"), array.astype(np.float32))
