"""Writes the inputs of wave.toml, and the results that NumPy gets from them, beside this file.

It does the kernel's operations in the kernel's order and precision, so every bit must match.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

W, H, BX, BY, STEPS = 3, 2, 8, 6, 60
GAUGE_ROW, GAUGE_COLUMN, THRESHOLD = 2, 5, 0.125


def hump(row: int, column: int, radius: int) -> Floats:
    """A smooth mound of height 1 on a flat field."""
    y, x = np.indices((H * BY, W * BX))
    inside = np.maximum(0, 1 - ((y - row) ** 2 + (x - column) ** 2) / radius**2)
    return np.array(inside * inside, np.float32)


def leap(now: Floats, before: Floats, courant2: Floats, stroke: np.float32) -> Floats:
    padded = np.pad(now, 1, mode="edge")
    padded[:, 0] += stroke
    around = padded[1:-1, :-2] + padded[1:-1, 2:] + padded[:-2, 1:-1] + padded[2:, 1:-1]
    return np.array((now - before) + now + courant2 * (around - 4 * now), np.float32)


def main() -> None:
    start = hump(row=8, column=17, radius=3)
    courant2 = 0.375 - 0.25 * hump(row=4, column=10, radius=5)
    strokes = np.zeros(STEPS, np.float32)
    strokes[:12] = np.array([1, 2, 3, 3, 2, 1, -1, -2, -3, -3, -2, -1]) / 16

    surfaces = [start, start]
    for stroke in strokes:
        surfaces.append(leap(surfaces[-1], surfaces[-2], courant2, stroke))
    history = np.array(surfaces[2:])
    gauges = history[:, GAUGE_ROW::BY, GAUGE_COLUMN::BX]
    flooded = gauges > THRESHOLD

    files = {
        "start": start,
        "courant2": courant2,
        "strokes": strokes,
        "surface": history[-1],
        "crest": history.max(axis=(1, 2)),
        "arrival": np.where(flooded.any(axis=0), flooded.argmax(axis=0), -1).astype(np.int16),
        "lowest": gauges.min(axis=0, initial=0),
        "highest": gauges.max(axis=0, initial=0),
    }
    for name, array in files.items():
        np.save(Path(__file__).with_name(f"{name}.npy"), array)


if __name__ == "__main__":
    main()
