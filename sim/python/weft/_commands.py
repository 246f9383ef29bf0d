"""Commands of `weft` as functions. Each is the command line's own, run within this process.

A keyword is an option: `check_every=4` is `--check-every 4`, `strict=True` is `--strict`, and None
leaves the default. `tune` and `parameters` are dictionaries, and `folders` is `-I`.
"""

import numbers
import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._interrupt import interruptibly
from ._reports import Error, Report, error_of, report_of
from ._values import (Extent, File, as_numbers, bytes_of, folders_of, from_native, is_list,
                      parameter_text, text_of, to_native)

EXTENTS = {"grid", "block", "size"}  # Here a tuple is one size, not a list.
COUNTS = {"maxit", "max_cycles"}  # People write these as 1e6.
PAIRS = {"parameters", "tune", "set", "stream_in", "link", "style"}
RANGES = {"x_range", "y_range"}  # Here a pair is the two ends, either of which may be None.
WORDS = {"title", "caption", "x_label", "y_label"}  # An empty one is left out of the plot.
SPELLINGS = {"parameters": "parameters", "folders": "-I", "submissions": "FOLDER"}
PATHS = {"folders", "submissions", "file"}  # A list of these is the option, once for each.
RESERVED = {"json", "out"}  # What these would write is the function's result.


def item_text(name: str, value: object) -> str:
    if name in EXTENTS and isinstance(value, tuple):
        return "x".join(map(text_of, value))
    if name in COUNTS and isinstance(value, float) and value.is_integer():
        return str(int(value))
    return parameter_text(value) if name == "parameters" else text_of(value)


def value_text(name: str, value: object) -> str:
    """One value, or a list as a sweep takes it."""
    is_one_size = name in EXTENTS and isinstance(value, tuple)
    if is_one_size or not is_list(value):
        return item_text(name, value)
    return ",".join(item_text(name, item).replace(",", "\\,") for item in value)


def pair_values(command: str, name: str, value: object) -> list[str]:
    """What follows `KEY=`, for each time that the option is given."""
    if name == "parameters" and command != "sweep":
        return [parameter_text(value)]
    if name == "link" and is_list(value):  # A port has commas, so it is never part of a list.
        return [text_of(port) for port in value] or [""]
    return [value_text(name, value)]


def root_values(command: str, value: Any) -> list[str]:
    """A PE has a comma of its own, so a sweep takes several as a repeated option."""
    several = command == "sweep" and is_list(value) and not any(
        isinstance(item, numbers.Real) for item in value)
    return [value_text("root", pe) for pe in (value if several else [value])]


def values_of(command: str, name: str, value: Any) -> list[str] | None:
    """None leaves the option out, and an empty list gives it with no value, as a flag."""
    if name in RESERVED:
        raise TypeError(f"there is no `{name}` in Python; the function returns its results")
    if value is None:
        return None
    if name in PATHS:
        return [text_of(folder) for folder in folders_of(value)] or None
    if name in PAIRS:
        if not isinstance(value, Mapping):
            raise TypeError(f"`{name}` takes a dictionary, not {type(value).__name__}")
        return [f"{key}={text}" for key, item in value.items()
                for text in pair_values(command, name, item)] or None
    if name == "boundary" and is_list(value):  # Sides have commas, so they are never in a list.
        return [value_text(name, [item]) for item in value] or [""]
    if name == "root":
        return root_values(command, value) or [""]
    if name in WORDS:
        return [text_of(value)]
    if name in RANGES and is_list(value):
        return ["..".join("" if end is None else text_of(end) for end in value)]
    if name == "help" and value:
        raise ValueError("there is no `--help` in Python; see the function's docstring")
    if isinstance(value, (bool, np.bool_)):
        return [] if value else None
    if text := value_text(name, value):
        return [text]
    raise ValueError(f"`{name}` is empty")


def run_command(command: str, operands: list[File], options: Mapping[str, Any],
                arrays: Mapping[str, _native.Array] | None = None) -> Report:
    given = [bytes_of(text_of(operand)) for operand in operands]
    values = {SPELLINGS.get(name, "--" + name.replace("_", "-")): list(map(bytes_of, texts))
              for name, value in options.items()
              if (texts := values_of(command, name, value)) is not None}
    reply = interruptibly(
        lambda stop: _native.run_command(command, given, values, dict(arrays or {}), stop))
    if reply.failed:
        raise error_of(reply)
    report = report_of(reply)
    if reply.field is not None:  # Not where `at` stopped the run.
        report["field"] = from_native(reply.field)
    return report


def solve(*, grid: Extent | None = None, block: Extent | None = None,
          u0: ArrayLike | File | None = None, f: ArrayLike | File | None = None,
          boundary: ArrayLike | File | Mapping[str, float] | None = None,
          tol2: float | None = None, maxit: int | None = None, **options: Any) -> Report:
    """`weft solve`. Returns its JSON report, with the final field as an array under "field".

    `grid` and `block` are (columns, rows). `boundary` may be a dictionary of sides. With no
    arguments, the problem is the tutorial's.
    """
    options.update(grid=grid, block=block, tol2=tol2, maxit=maxit)
    arrays = {}
    for name, values in {"u0": u0, "f": f, "boundary": boundary}.items():
        if values is None or isinstance(values, (str, os.PathLike, numbers.Real)):
            options[name] = values
        elif isinstance(values, Mapping):
            options[name] = ",".join(f"{side}={text_of(value)}" for side, value in values.items())
        else:
            arrays["--" + name] = to_native(as_numbers(values))
    return run_command("solve", [], options, arrays)


def collective(operation: str, *, algorithm: str | None = None, grid: Extent | None = None,
               length: int | None = None, **options: Any) -> Report:
    """`weft collective`: an "allreduce", or another of its operations. Returns its JSON report.

    `reduction` is "sum", "max" or "min", and `root` is (x, y).
    """
    return run_command("collective", [operation],
                       dict(options, algorithm=algorithm, grid=grid, length=length))


def sweep(command: str, operand: File | None = None, /, **options: Any) -> Report:
    """`weft sweep`. Returns its JSON report, with a row for each point in ["sweep"]["rows"].

    `operand` is the operation of "collective", or the program of "run". Any value may be a list, a
    `range`, or a range as the command line spells it: "2x2..64x64".
    """
    return run_command("sweep", [command] if operand is None else [command, operand], options)


def grade(experiment: File, submissions: File | Iterable[File], **options: Any) -> Report:
    """`weft grade`. Returns its JSON report, with a row for each folder in ["grade"]["rows"].

    A submission that fails raises no exception. `file` is a name or a list of names.
    """
    try:
        return run_command("grade", [experiment], dict(options, submissions=submissions))
    except Error as failure:
        if failure.report["status"] != "finished":
            raise
        return failure.report
