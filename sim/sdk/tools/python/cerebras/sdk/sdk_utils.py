"""Between a script's arrays and the 32-bit words of a copy."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray


def memcpy_view(arr: NDArray[Any], datatype: DTypeLike) -> NDArray[Any]:
    """A view of the low 8, 16 or 32 bits of each 32-bit element."""
    size = np.dtype(datatype).itemsize
    if arr.itemsize != 4 or size not in (1, 2, 4):
        raise TypeError("memcpy_view shows elements of 32 bits as ones of 8, 16 or 32, not "
                        f"{arr.dtype} as {np.dtype(datatype)}")
    return arr.view(datatype)[..., ::4 // size]


def input_array_to_u32(np_arr: NDArray[Any] | None = None, sentinel: int | None = None,
                       fast_dim_sz: int = 1, *,
                       arr: NDArray[Any] | None = None) -> NDArray[np.uint32]:
    """The elements in a row, as words. With any sentinel but None, the high half of a 16-bit
    element's word is its place within `fast_dim_sz` of them."""
    flat = np.ascontiguousarray(arr if np_arr is None else np_arr).ravel()
    if flat.itemsize == 4:
        return flat.view(np.uint32)
    if flat.itemsize != 2:
        raise TypeError(f"input_array_to_u32 takes elements of 16 or 32 bits, not {flat.dtype}")
    words = flat.view(np.uint16).astype(np.uint32)
    if sentinel is not None:
        if fast_dim_sz < 1:
            raise ValueError(f"fast_dim_sz must be at least 1, not {fast_dim_sz}")
        words |= (np.arange(words.size) % fast_dim_sz << 16).astype(np.uint32)
    return words


def calculate_cycles(timestamp_buf: NDArray[Any]) -> np.int64:
    """From three 32-bit words that hold two 48-bit timestamps: the second less the first."""
    packed = np.ascontiguousarray(timestamp_buf).ravel()
    if packed.itemsize != 4 or packed.size < 3:
        raise ValueError("calculate_cycles takes three elements of 32 bits, not "
                         f"{packed.size} of {packed.dtype}")
    data = packed[:3].tobytes()
    return np.int64(int.from_bytes(data[6:], "little") - int.from_bytes(data[:6], "little"))
