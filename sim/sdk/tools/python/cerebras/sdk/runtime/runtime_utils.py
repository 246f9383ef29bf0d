"""The older home of sdk_utils, and copies that follow a port map."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ..._weft.port_maps import PortMap
from ..sdk_utils import calculate_cycles, input_array_to_u32, memcpy_view

__all__ = ["calculate_cycles", "convert_input_tensor", "format_output_tensor",
           "input_array_to_u32", "memcpy_view", "output_array_from_u32", "prepare_output_tensor"]

# x, y, width, height, elements on each PE, and the array for a row-major copy.
Copy = tuple[int, int, int, int, int, NDArray[Any]]


def output_array_from_u32(arr: NDArray[Any], datatype: DTypeLike) -> NDArray[Any]:
    """The older memcpy_view(), which makes a copy."""
    return memcpy_view(arr, datatype).copy()


def prepare_output_tensor(portmap: str, datatype: DTypeLike) -> Copy:
    where = PortMap(portmap)
    return (*where.box, np.zeros(where.size, datatype if np.dtype(datatype).itemsize == 4
                                 else np.uint32))


def convert_input_tensor(portmap: str, arr: NDArray[Any]) -> Copy:
    where = PortMap(portmap)
    data = np.zeros(where.size, arr.dtype)
    data[where.places] = arr.reshape(where.places.shape)
    return (*where.box, data if data.itemsize == 4 else input_array_to_u32(data))


def format_output_tensor(portmap: str, datatype: DTypeLike, arr: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(memcpy_view(arr, datatype)[PortMap(portmap).places])
