"""From what a script passes to the words that travel."""

from __future__ import annotations

import numbers
import operator
import os
import sys
import warnings
from types import FrameType
from typing import Any

import numpy as np
from numpy.typing import NDArray

PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep
FLOATS = {"f16": (np.float16, np.uint16), "f32": (np.float32, np.uint32)}


def script_frame() -> FrameType:
    """The innermost that is not of this package."""
    frame = sys._getframe()
    while frame.f_code.co_filename.startswith(PACKAGE) and frame.f_back:
        frame = frame.f_back
    return frame


def label(call: str) -> str:
    """Such as "stop at run.py:31"."""
    frame = script_frame()
    return f"{call} at {os.path.basename(frame.f_code.co_filename)}:{frame.f_lineno}"


def warn_unless_strict(message: str, strict: bool) -> None:
    """For a likely mistake that does no harm by itself."""
    if strict:
        raise ValueError(message)
    frame = script_frame()
    warnings.warn_explicit(message, RuntimeWarning, frame.f_code.co_filename, frame.f_lineno,
                           registry=frame.f_globals.setdefault("__warningregistry__", {}))


def integer(name: str, value: Any, least: int = 0) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {value!r}") from None
    if not least <= number < 2**31:
        raise ValueError(f"{name} must be from {least} to {2**31 - 1}, not {number}")
    return number


def check_tensor(tensor: object, shape: tuple[int, int, int], strict: bool) -> None:
    if not isinstance(tensor, np.ndarray):
        raise TypeError(f"the host's tensor must be a NumPy array, not a {type(tensor).__name__}")
    if tensor.itemsize != 4 or tensor.dtype.kind not in "fiu":
        raise TypeError(f"the host's tensor must have elements of 32 bits, not {tensor.dtype}; "
                        "sdk_utils.input_array_to_u32 widens those of 16")
    rows, columns, count = shape
    message = (f"the host's tensor has {tensor.size} elements, and {columns} × {rows} PEs with "
               f"{count} each make {columns * rows * count}")
    if tensor.size < columns * rows * count:
        raise ValueError(message)
    if tensor.size > columns * rows * count:
        warn_unless_strict(message, strict)


def words_of(tensor: NDArray[Any], shape: tuple[int, int, int], by_columns: bool) -> bytes:
    """PE by PE, and row by row."""
    flat = tensor.astype(tensor.dtype.newbyteorder("="), copy=False).reshape(-1)
    used = np.asarray(flat).ravel()[:shape[0] * shape[1] * shape[2]]
    return used.reshape(shape, order="F" if by_columns else "C").tobytes("C")


def store(words: NDArray[np.uint32], tensor: NDArray[Any], shape: tuple[int, int, int],
          by_columns: bool) -> None:
    """The reverse of words_of()."""
    flat = words.reshape(shape).ravel("F" if by_columns else "C")
    tensor.flat[:flat.size] = flat.view(tensor.dtype.newbyteorder("="))


def argument_word(value: Any, kind: str, what: str) -> int:
    """For a parameter of the type `kind`, such as "i16". Its bits count, not its sign."""
    if isinstance(value, np.ndarray) and value.size == 1:
        value = value.ravel()[0]
    if not isinstance(value, (numbers.Real, np.bool_)):
        raise TypeError(f"{what} must be a number, not {value!r}")
    if kind in FLOATS:
        as_float, as_bits = FLOATS[kind]
        return int(np.array(value, as_float).view(as_bits))
    if not isinstance(value, numbers.Integral) and not float(value).is_integer():
        raise TypeError(f"{what} is of type {kind}, and cannot be {value!r}")
    number = int(value if isinstance(value, numbers.Integral) else float(value))
    bits = 1 if kind == "bool" else int(kind[1:])
    if not -2**(bits - 1) <= number < 2**bits:
        raise ValueError(f"{what} is of type {kind}, and cannot hold {number}")
    return number & 0xffff_ffff
