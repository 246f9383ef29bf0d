"""Writes the data of merge.toml beside this file."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

W, H, LENGTH_A, LENGTH_B = 3, 2, 500, 203


def in_blocks(sequence: NDArray[np.int64]) -> NDArray[np.int32]:
    """A block for each PE, with zeros after the sequence's end."""
    block = max(1, -(-len(sequence) // (W * H)))
    padded = np.pad(sequence, (0, W * H * block - len(sequence)))
    return padded.astype(np.int32).reshape(H, W, block)


# Runs of equal keys cross the ends of blocks. The ranges overlap only in part, so the first PE gets
# nothing from B and the last nothing from A.
random = np.random.default_rng(9)
a = np.sort(random.integers(-20, 20, LENGTH_A))
b = np.sort(random.integers(5, 60, LENGTH_B))

both = np.concatenate([a, b])
origin = np.argsort(both, kind="stable")

for name, array in {"a": a, "b": b, "merged": both[origin], "origin": origin}.items():
    np.save(Path(__file__).with_name(f"{name}.npy"), in_blocks(array))
