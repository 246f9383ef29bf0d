"""Python's values as Weft takes them: arrays as bytes, and settings as the text one would type."""

import numbers
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeGuard, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native

File = Union[str, "os.PathLike[str]"]
Scalar = Union[File, float, "np.number[Any]", np.bool_]
Parameter = Union[Scalar, Iterable[float], NDArray[Any]]
Extent = Union[int, str, tuple[int, int]]

# In the order of weft::ElementType.
ELEMENT_TYPES = [np.dtype("<" + code) for code in "i1 u1 i2 u2 i4 u4 i8 u8 f4 f8".split()]


def as_numbers(values: ArrayLike) -> NDArray[Any]:
    """The same values, in one of the element types."""
    if np.ma.is_masked(values):  # type: ignore[no-untyped-call]
        raise TypeError("a masked element has no value; fill the array first")
    array = np.asarray(values)
    for dtype in ELEMENT_TYPES:
        if np.can_cast(array.dtype, dtype):
            return array.astype(dtype, copy=False)
    raise TypeError(f"Weft takes real numbers of up to 64 bits, not {array.dtype}")


def to_native(values: ArrayLike) -> _native.Array:
    array = as_numbers(values)
    typed = not isinstance(values, np.ndarray)  # Nobody who types 0.1 minds it being rounded.
    return _native.Array(ELEMENT_TYPES.index(array.dtype), array.shape, array.tobytes(), typed)


def from_native(array: _native.Array) -> NDArray[Any]:
    return np.frombuffer(array.data, ELEMENT_TYPES[array.type]).reshape(array.shape)


def whole(name: str, value: float, least: int, most: int) -> int:
    """Also from a float, since people write a million as 1e6."""
    if not least <= value <= most or value != int(value):
        raise ValueError(f"{name} must be a whole number from {least} to {most:,}, not {value}")
    return int(value)


def text_of(value: object) -> str:
    if isinstance(value, (bool, np.bool_)):
        return "true" if value else "false"
    if isinstance(value, (str, os.PathLike)):
        return os.fsdecode(value)
    if isinstance(value, numbers.Real):
        return str(value)
    raise TypeError(f"expected a number, a string or a path, not {type(value).__name__}")


def is_list(value: object) -> TypeGuard[Iterable[object]]:
    return isinstance(value, Iterable) and not isinstance(value, (str, bytes, Mapping))


def parameter_text(value: object) -> str:
    return f"[{','.join(map(text_of, value))}]" if is_list(value) else text_of(value)


def bytes_of(name: File) -> bytes:
    encoded = os.fsencode(name)
    if b"\0" in encoded:  # The system would take it for the end of the name.
        raise ValueError("embedded null byte")
    return encoded


def texts_of(settings: Mapping[str, object] | None,
             spell: Callable[[object], str] = text_of) -> dict[str, str]:
    if not isinstance(settings or {}, Mapping):
        raise TypeError(f"expected a dictionary, not {type(settings).__name__}")
    return {name: spell(value) for name, value in (settings or {}).items()}


def folders_of(folders: File | Iterable[File]) -> list[File]:
    return [folders] if isinstance(folders, (str, os.PathLike)) else list(folders)
