"""Reads the variables and traces of a program that has run."""

from __future__ import annotations

import struct
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ..._weft.arguments import integer
from ..._weft.platforms import refuse_hardware
from ..._weft.program import Folder, Program, as_array

# A trace is a count of the 16-bit words in use, and then records that each start with a tag.
_VALUES = {1: "<?x", 2: "<Bx", 3: "<bx", 4: "<H", 5: "<h", 6: "<e", 7: "<I", 8: "<i", 9: "<f"}
_TIMESTAMP = 10  # Three words.
_STRING = 11  # A length, and a word for each byte.


class debug_util:
    """It counts PEs from the corner of the whole fabric, so add the program's offsets."""

    def __init__(self, bindir: Folder, cmaddr: str | None = None) -> None:
        refuse_hardware(cmaddr)
        self._folder = bindir
        self._found: Program | None = None

    def get_symbol(self, col: int, row: int, symbol: str, dtype: DTypeLike) -> NDArray[Any]:
        return self._program().read(*self._in_program(col, row), symbol, dtype)

    def get_symbol_rect(self, rectangle: tuple[tuple[int, int], tuple[int, int]], symbol: str,
                        dtype: DTypeLike) -> NDArray[Any]:
        """Takes ((column, row), (width, height)), and gives an array [column][row][element]."""
        corner, size = rectangle
        x, y = self._in_program(*corner)
        width, height = integer("width", size[0], 1), integer("height", size[1], 1)
        found = self._program().peek([x, y, width, height], symbol=str(symbol))
        if len(set(map(len, found.values()))) > 1:
            raise ValueError(f"`{symbol}` is not of one size on all those PEs")
        return np.array([[as_array(found[x + column, y + row], symbol, dtype)
                          for row in range(height)] for column in range(width)])

    def read_trace(self, px: int, py: int, name: str) -> list[Any]:
        words = self.get_symbol(px, py, f"trace.{name}", np.uint16)
        data = words[1:1 + int(words[0])].tobytes()
        values: list[Any] = []
        while data:
            tag, data = int.from_bytes(data[:2], "little"), data[2:]
            if tag == _TIMESTAMP:
                size = 6
                values.append(int.from_bytes(data[:size], "little"))
            elif tag == _STRING:
                size = 2 + 2 * int.from_bytes(data[:2], "little")
                values.append(data[2:size:2].decode(errors="replace"))
            elif tag in _VALUES and len(data) >= (size := struct.calcsize(_VALUES[tag])):
                values.extend(struct.unpack_from(_VALUES[tag], data))
            else:
                raise ValueError(f"the trace `{name}` has been written over")
            data = data[size:]
        return values

    def _program(self) -> Program:
        """It is looked for late, since a script may make this object before the run."""
        self._found = self._found or Program.that_ran(self._folder)
        return self._found

    def _in_program(self, col: int, row: int) -> tuple[int, int]:
        program = self._program()
        x, y = integer("col", col) - program.offset[0], integer("row", row) - program.offset[1]
        if x not in range(program.width) or y not in range(program.height):
            raise ValueError(f"({col}, {row}) of the fabric is outside the program, whose "
                             f"{program.width} × {program.height} PEs start at {program.offset}")
        return x, y
