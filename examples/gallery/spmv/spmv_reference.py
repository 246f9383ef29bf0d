"""Writes the data of spmv.toml beside this file. Small integers add exactly in any order."""

from pathlib import Path

import numpy as np

W, ROWS, COLUMNS, CAPACITY = 6, 8, 48, 48

random = np.random.default_rng(6)
shape = (W * ROWS, COLUMNS)
a = random.integers(1, 10, shape) * (random.integers(0, 10, shape) == 0)
x = random.integers(-9, 10, COLUMNS)

starts = np.zeros((W, COLUMNS + 1), np.int16)
rows = np.zeros((W, CAPACITY), np.int16)
values = np.zeros((W, CAPACITY), np.float32)
for pe, band in enumerate(a.reshape(W, ROWS, COLUMNS)):
    entry_columns, entry_rows = np.nonzero(band.T)
    starts[pe] = np.searchsorted(entry_columns, np.arange(COLUMNS + 1))
    rows[pe, :len(entry_rows)] = entry_rows
    values[pe, :len(entry_rows)] = band[entry_rows, entry_columns]

files = {"starts": starts, "rows": rows, "values": values,
         "x": x.astype(np.float32), "y": (a @ x).astype(np.float32)}
for name, array in files.items():
    np.save(Path(__file__).with_name(f"{name}.npy"), array)
