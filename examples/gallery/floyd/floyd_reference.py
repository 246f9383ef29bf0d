"""Writes the data of floyd.toml beside this file. Small integers add exactly in any order.

It finds the paths by another method than the kernel's: it lets them grow an edge at a time.
"""

from pathlib import Path

import numpy as np

P, N = 4, 4

random = np.random.default_rng(7)
shape = (P * N, P * N)
# A vertex has three edges on average, which leaves some pairs with no path.
edges = np.where(random.integers(0, P * N, shape) < 3, random.integers(1, 100, shape), np.inf)
np.fill_diagonal(edges, 0)

paths = edges
for _ in range(P * N):
    paths = (paths[:, :, np.newaxis] + edges).min(axis=1)

for name, array in {"edges": edges, "paths": paths}.items():
    np.save(Path(__file__).with_name(f"{name}.npy"), array.astype(np.float32))
