"""Compile a program, set its symbols, run it, and read the result."""

import threading
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._interrupt import interruptibly
from ._reports import Diagnostic, Report, error_of, report_of
from ._values import (File, Parameter, Scalar, bytes_of, folders_of, from_native, parameter_text,
                      texts_of, to_native, whole)

MOST_THREADS = 1024
MOST_LINK_CYCLES = 10_000
MOST_POINTS = 2**31 - 1
MOST_CYCLES = 2**63 - 1


class Program:
    """A layout with its kernels, compiled and linked for one machine. It never changes."""

    def __init__(self, native: _native.Program) -> None:
        if not isinstance(native, _native.Program):
            raise TypeError("make a Program with Program.from_file or Program.from_text")
        self._native = native
        self.diagnostics: list[Diagnostic] = report_of(native.reply())["diagnostics"]

    @staticmethod
    def from_file(layout: File, parameters: Mapping[str, Parameter] | None = None, *,
                  texts: Mapping[str, str] | None = None, folders: File | Iterable[File] = (),
                  machine: File = "wse3", tune: Mapping[str, Scalar] | None = None,
                  read_disk: bool = True, lenient: bool = False) -> "Program":
        """Compiles a `.paint` file.

        Kernels and included files are looked for in `texts` (sources by file name), beside the
        layout, in `folders`, and among the bundled ones. Without `read_disk`, only the first and
        last of these count. `lenient` makes warnings of unused parameters and of accesses out of
        bounds.
        """
        return compile_layout(bytes_of(layout), True, parameters, texts, folders, machine, tune,
                              read_disk, lenient)

    @staticmethod
    def from_text(layout: str, parameters: Mapping[str, Parameter] | None = None, *,
                  texts: Mapping[str, str] | None = None, folders: File | Iterable[File] = (),
                  machine: File = "wse3", tune: Mapping[str, Scalar] | None = None,
                  read_disk: bool = True, lenient: bool = False) -> "Program":
        """As `from_file`, given the layout's source."""
        if not isinstance(layout, str):
            raise TypeError(f"a layout's source is a string, not {type(layout).__name__}")
        return compile_layout(layout.encode(), False, parameters, texts, folders, machine, tune,
                              read_disk, lenient)


def compile_layout(layout: bytes, is_file: bool, parameters: Mapping[str, Parameter] | None,
                   texts: Mapping[str, str] | None, folders: File | Iterable[File], machine: File,
                   tune: Mapping[str, Scalar] | None, read_disk: bool, lenient: bool) -> Program:
    return Program(_native.compile(
        layout, is_file, texts_of(parameters, parameter_text), bytes_of(machine),
        [f"{key}={value}" for key, value in texts_of(tune).items()],
        [bytes_of(folder) for folder in folders_of(folders)], dict(texts or {}), read_disk,
        lenient))


class Result:
    """How a run ended, and what it left in the PEs."""

    def __init__(self, native: _native.Result, report: Report) -> None:
        self._native = native
        self.report = report
        self.status: str = report["status"]
        self.cycles: int = report["cycles"]
        self.diagnostics: list[Diagnostic] = report["diagnostics"]

    def __repr__(self) -> str:
        return f"<weft.Result: {self.status} after {self.cycles:,} cycles>"

    def get(self, symbol: str) -> NDArray[Any]:
        """Of shape (rows of PEs, columns of PEs, the symbol's own dimensions)."""
        return from_native(self._native.get(symbol))

    def get_field(self, symbol: str, block: int | tuple[int, int]) -> NDArray[Any]:
        """The PEs' blocks, each of (columns, rows), joined into one field without their halos."""
        sides = block if isinstance(block, Iterable) else (block, block)
        columns, rows = (whole("a block's side", side, 1, MOST_POINTS) for side in sides)
        return from_native(self._native.get_field(symbol, columns, rows))

    def stream(self, port: str) -> NDArray[np.uint32]:
        """The words that left through a port. Read floats with `.view(np.float32)`."""
        return from_native(self._native.stream(port))


class Simulation:
    """A program with its inputs.

    A symbol is "region.name", "region.name.field", or a bare name where that is unique. A port is
    "COLOR", or "COLOR@X,Y" where the color meets the outside in several places.
    """

    def __init__(self, program: Program) -> None:
        if not isinstance(program, Program):
            raise TypeError(f"a Simulation needs a weft.Program, not {type(program).__name__}")
        self._native = _native.Simulation(program._native)
        self._lock = threading.Lock()  # A run reads the inputs without the GIL.

    def set(self, symbol: str, values: ArrayLike) -> None:
        """Takes the shape that `Result.get` gives, the symbol's own for every PE, or a number."""
        with self._lock:
            self._native.set(symbol, to_native(values))

    def set_field(self, symbol: str, field: ArrayLike) -> None:
        """Cuts a two-dimensional field into a block for each PE, with row 0 on the lowest y."""
        with self._lock:
            self._native.set_field(symbol, to_native(field))

    def stream_in(self, port: str, values: ArrayLike) -> None:
        """Feeds a port. Floats travel as f32, and integers as 32-bit integers."""
        with self._lock:
            self._native.stream_in(port, to_native(values))

    def stream_out(self, port: str) -> None:
        """Keeps the words that leave through a port, for `Result.stream`."""
        with self._lock:
            self._native.stream_out(port)

    def link(self, source: str, target: str) -> None:
        """A cable: what leaves the fabric at the port `source` enters it at `target`, in order."""
        with self._lock:
            self._native.link(source, target)

    def run(self, *, threads: int = 0, max_cycles: int | None = None, strict: bool = False,
            link_cycles: int | None = None, every_cycle: bool = False,
            check: bool = True) -> Result:
        """Runs afresh from the inputs. With `check`, raises Error unless the run finishes."""
        count = whole("threads", threads, 0, MOST_THREADS)
        limit = None if max_cycles is None else whole("max_cycles", max_cycles, 0, MOST_CYCLES)
        latency = (None if link_cycles is None
                   else whole("link_cycles", link_cycles, 1, MOST_LINK_CYCLES))
        with self._lock:
            result, reply = interruptibly(
                lambda stop: self._native.run(count, limit, strict, latency, every_cycle, stop))
        if check and reply.failed:
            raise error_of(reply)
        return Result(result, report_of(reply))
