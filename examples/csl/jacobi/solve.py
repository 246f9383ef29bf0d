"""Solves a Poisson problem on the PEs, solves it again with NumPy, and compares the bits."""

import argparse
import json
from pathlib import Path

import numpy as np
from cerebras.sdk.runtime.sdkruntimepybind import MemcpyDataType, MemcpyOrder, SdkRuntime
from numpy.typing import NDArray

Field = NDArray[np.float32]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--name", default="out", help="the folder that cslc wrote")
parser.add_argument("--u0", help="the starting field, as .npy; seeded random by default")
parser.add_argument("--tol2", type=np.float32, default=0, help="the residual at which to stop")
parser.add_argument("--maxit", type=int, default=50, help="the most sweeps")
parser.add_argument("--out", help="saves the final field as .npy")
parser.add_argument("--no-check", action="store_true", help="leaves out the solve with NumPy")
args = parser.parse_args()

params = json.loads(Path(args.name, "out.json").read_text(encoding="utf-8"))["params"]
W, H, BX, BY = (int(params[name]) for name in ("W", "H", "BX", "BY"))


def blocks_of(field: Field) -> Field:
    """Indexed by the PE's row and column, and then by the point's."""
    return field.reshape(H, BY, W, BX).swapaxes(1, 2)


def solve_on_fabric(u: Field, f: Field) -> tuple[Field, NDArray[np.uint32], Field]:
    """Returns the field, and the sweeps and residual that each PE holds."""
    runner = SdkRuntime(args.name)
    runner.load()
    runner.run()

    def write(name: str, blocks: Field) -> None:
        runner.memcpy_h2d(runner.get_id(name), blocks.ravel(), 0, 0, W, H, blocks[0, 0].size,
                          streaming=False, data_type=MemcpyDataType.MEMCPY_32BIT,
                          order=MemcpyOrder.ROW_MAJOR, nonblock=False)

    def read(name: str, length: int) -> Field:
        values = np.zeros(W * H * length, np.float32)
        runner.memcpy_d2h(values, runner.get_id(name), 0, 0, W, H, length,
                          streaming=False, data_type=MemcpyDataType.MEMCPY_32BIT,
                          order=MemcpyOrder.ROW_MAJOR, nonblock=False)
        return values

    write("u", np.pad(blocks_of(u), [(0, 0), (0, 0), (1, 1), (1, 1)]))
    write("f", blocks_of(f))
    runner.launch("solve", np.float32(args.tol2), np.uint32(args.maxit), nonblock=False)
    padded = read("u", (BY + 2) * (BX + 2)).reshape(H, W, BY + 2, BX + 2)
    sweeps, residuals = read("sweeps", 1).view(np.uint32), read("residual", 1)
    runner.stop()
    return padded[:, :, 1:-1, 1:-1].swapaxes(1, 2).reshape(u.shape), sweeps, residuals


def sum_in_order(values: Field) -> Field:
    """Along the last axis, one after another. `np.sum` would add them in pairs."""
    return np.cumsum(values, axis=-1)[..., -1]


def solve_on_host(u: Field, f: Field) -> tuple[Field, int, float]:
    """Rounding depends on the order of the additions, so this keeps that of the PEs."""
    sweeps, residual = 0, 0.0
    while sweeps < args.maxit and (sweeps == 0 or residual > args.tol2):
        halo = np.pad(u, 1)
        new = (halo[:-2, 1:-1] + halo[2:, 1:-1] + halo[1:-1, :-2] + halo[1:-1, 2:] + f) / 4
        squares = blocks_of(np.square(new - u)).reshape(H, W, BY * BX)
        residual = float(sum_in_order(sum_in_order(sum_in_order(squares))))
        u, sweeps = new, sweeps + 1
    return u, sweeps, residual


shape = (H * BY, W * BX)
start = np.load(args.u0) if args.u0 else np.random.default_rng(433).integers(0, 64, shape)
if start.shape != shape:
    parser.error(f"the field must have the shape {shape}, and {args.u0} has {start.shape}")
start, source = start.astype(np.float32), np.ones(shape, np.float32)

field, all_sweeps, all_residuals = solve_on_fabric(start, source)
print(f"{all_sweeps[0]} sweeps, residual {all_residuals[0]:.9g}")
if args.out:
    np.save(args.out, field)
if not args.no_check:
    host_field, host_sweeps, host_residual = solve_on_host(start, source)
    np.testing.assert_array_equal(field, host_field)
    np.testing.assert_array_equal(all_sweeps, host_sweeps)
    np.testing.assert_array_equal(all_residuals, host_residual)
    print("SUCCESS!")
