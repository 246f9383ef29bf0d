"""Writes the data of summa.toml beside this file. Small integers add exactly in any order."""

from pathlib import Path

import numpy as np

P, N = 4, 4

a, b = np.random.default_rng(2).integers(-9, 10, (2, P * N, P * N))

for name, array in {"a": a, "b": b, "c": a @ b}.items():
    np.save(Path(__file__).with_name(f"{name}.npy"), array.astype(np.float32))
