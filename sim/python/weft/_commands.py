"""Commands of `weft` as functions. Each runs the command line's own code, within this process.

A keyword is an option: `check_every=4` is `--check-every 4`, `strict=True` is `--strict`, and None
leaves the default. `tune` and `parameters` are dictionaries, and `folders` is `-I`.
"""

import numbers
import os
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._interrupt import interruptibly
from ._reports import Report, error_of, report_of
from ._values import Extent, File, as_numbers, bytes_of, folders_of, text_of

EXTENTS = {"grid", "block", "size"}  # Here a tuple is one size, not a list.
COUNTS = {"maxit", "max_cycles"}  # People write these as 1e6.
PAIRS = {"parameters": "", "tune": "--tune=", "set": "--set=", "stream_in": "--stream-in="}
RESERVED = {"json", "out"}  # What these would write is the function's result.


def item_text(name: str, value: object) -> str:
    if name in EXTENTS and isinstance(value, tuple):
        return "x".join(map(text_of, value))
    if name in COUNTS and isinstance(value, float) and value.is_integer():
        return str(int(value))
    return text_of(value)


def value_text(name: str, value: object) -> str:
    """One value, or a list as a sweep takes it."""
    is_one_size = name in EXTENTS and isinstance(value, tuple)
    if is_one_size or isinstance(value, (str, bytes)) or not isinstance(value, Iterable):
        return item_text(name, value)
    return ",".join(item_text(name, item).replace(",", "\\,") for item in value)


def words_of(name: str, value: Any) -> list[str]:
    option = "--" + name.replace("_", "-")
    if name in RESERVED:
        raise TypeError(f"there is no `{name}` in Python; the function returns its results")
    if value is None:
        return []
    if name == "folders":
        return [word for folder in folders_of(value) for word in ("-I", text_of(folder))]
    if name in PAIRS:
        if not isinstance(value, Mapping):
            raise TypeError(f"`{name}` takes a dictionary, not {type(value).__name__}")
        return [f"{PAIRS[name]}{key}={value_text('', item)}" for key, item in value.items()]
    if isinstance(value, (bool, np.bool_)):
        return [option] if value else []
    if text := value_text(name, value):
        return [f"{option}={text}"]
    raise ValueError(f"`{name}` is empty")


def run_command(start: list[str], options: Mapping[str, Any], scratch: str = "") -> Report:
    """Messages name the files of the `scratch` folder without it."""
    words = [*start, "--json=-"]
    for name, value in options.items():
        words += words_of(name, value)
    if "--help" in words or "-h" in words:
        raise ValueError("there is no `--help` in Python; see the function's docstring")
    encoded = [bytes_of(word) for word in words]
    reply = interruptibly(lambda stop: _native.run_command(encoded, stop))
    if reply.failed:
        raise error_of(reply, hidden=scratch)
    return report_of(reply, hidden=scratch)


def field_option(values: Any, file: Path) -> object:
    """A number or a path as it is; an array by way of the file."""
    if values is None or isinstance(values, (str, os.PathLike, numbers.Real)):
        return values
    np.save(file, as_numbers(values))
    return file


def solve(*, grid: Extent | None = None, block: Extent | None = None,
          u0: ArrayLike | File | None = None, f: ArrayLike | File | None = None,
          tol2: float | None = None, maxit: int | None = None, **options: Any) -> Report:
    """`weft solve`. Returns its JSON report, with the final field as an array under "field".

    `grid` and `block` are (columns, rows). With no arguments, the problem is the tutorial's.
    """
    with tempfile.TemporaryDirectory(prefix="weft-") as folder:
        out = Path(folder, "u.npy")
        options.update(grid=grid, block=block, tol2=tol2, maxit=maxit,
                       u0=field_option(u0, Path(folder, "u0.npy")),
                       f=field_option(f, Path(folder, "f.npy")))
        report = run_command(["solve", f"--out={out}"], options, scratch=folder + os.sep)
        if out.exists():  # Not where `at` stopped the run.
            report["field"] = np.load(out)
    return report


def collective(operation: str, *, algorithm: str | None = None, grid: Extent | None = None,
               length: int | None = None, **options: Any) -> Report:
    """`weft collective`: a "reduce", "broadcast" or "allreduce". Returns its JSON report."""
    return run_command(["collective", operation],
                       dict(options, algorithm=algorithm, grid=grid, length=length))


def sweep(command: str, operand: File | None = None, /, **options: Any) -> Report:
    """`weft sweep`. Returns its JSON report, with a row for each point in ["sweep"]["rows"].

    `operand` is the operation of "collective", or the program of "run". Any value may be a list, a
    `range`, or a range as the command line spells it: "2x2..64x64".
    """
    operands = [] if operand is None else [text_of(operand)]
    return run_command(["sweep", command, *operands], options)
