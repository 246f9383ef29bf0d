"""Writes the data of heat3d.toml beside this file, adding in the kernel's order and precision."""

from pathlib import Path

import numpy as np

W, H, DEPTH, STEPS, RATE = 4, 3, 24, 10, 0.125

start = np.random.default_rng(4).integers(0, 100, (H, W, DEPTH)).astype(np.float32)

u = np.pad(start, 1)
inner = u[1:-1, 1:-1, 1:-1]
for _ in range(STEPS):
    around = (u[1:-1, 1:-1, :-2] + u[1:-1, 1:-1, 2:]
              + u[1:-1, :-2, 1:-1] + u[1:-1, 2:, 1:-1]
              + u[:-2, 1:-1, 1:-1] + u[2:, 1:-1, 1:-1])
    inner += RATE * (around - 6 * inner)

for name, array in {"start": start, "end": inner}.items():
    np.save(Path(__file__).with_name(f"{name}.npy"), np.pad(array, ((0, 0), (0, 0), (1, 1))))
