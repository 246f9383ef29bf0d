"""SdkRuntime, which loads a compiled program, and copies to it, calls it and copies from it."""

from __future__ import annotations

import contextlib
import difflib
import enum
import os
from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ..._weft import arguments, unsupported
from ..._weft.arguments import integer
from ..._weft.calls import Calls, Task
from ..._weft.link import SdkError
from ..._weft.platforms import (SdkCompileArtifacts, SdkExecutionPlatform, SdkTarget, SimfabConfig,
                                get_platform, get_simulator, get_system, refuse_hardware)
from ..._weft.program import Folder, Program
from ..._weft.tracebacks import with_short_tracebacks

__all__ = ["MemcpyDataType", "MemcpyOrder", "SdkCompileArtifacts", "SdkExecutionPlatform",
           "SdkRuntime", "SdkTarget", "SimfabConfig", "Task", "get_platform", "get_simulator",
           "get_system"]

_OF_LAYOUT = {"CodeRegion", "Color", "Edge", "EdgeRouteInfo", "FP16TYPE", "PortHandle", "PortId",
              "Route", "RoutingPosition", "SdkLayout", "get_edge_routing"}
_FIRST_ID = 0x100  # Above every color, so that neither is taken for the other.


def __getattr__(name: str) -> Any:
    if name not in _OF_LAYOUT:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return unsupported.of_layout(name)


class _Numbered(enum.Enum):
    """Unlike an IntEnum, it prints as its name."""

    def __int__(self) -> int:
        return int(self.value)


class MemcpyDataType(_Numbered):
    MEMCPY_32BIT = 0
    MEMCPY_16BIT = 1


class MemcpyOrder(_Numbered):
    """Of a tensor [h][w][n]: with n changing fastest, or with h."""

    ROW_MAJOR = 0
    COL_MAJOR = 1


_WORDS = MemcpyDataType.MEMCPY_32BIT
_BY_ROWS = MemcpyOrder.ROW_MAJOR


@with_short_tracebacks
class SdkRuntime:
    """Other keywords, such as `msg_level`, have no effect."""

    def __init__(self, bindir: Folder | SdkCompileArtifacts,
                 platform: SdkExecutionPlatform | None = None, *, cmaddr: str | None = None,
                 suppress_simfab_trace: bool = False, **_settings: object) -> None:
        if not isinstance(platform, SdkExecutionPlatform):
            platform = get_platform(platform)
        refuse_hardware(cmaddr or platform.cmaddr)
        self._config = platform.config
        self._leaves_traces = not suppress_simfab_trace
        self._program = Program.open(
            bindir.artifacts_path if isinstance(bindir, SdkCompileArtifacts) else bindir)
        self._names = list(self._program.exports)
        self._is_loaded = False
        self._calls: Calls | None = None

    def load(self) -> None:
        self._is_loaded = True

    def run(self) -> None:
        if not self._is_loaded:
            raise SdkError("call load() before run()")
        if self._calls:
            raise SdkError("an SdkRuntime runs only once")
        self._program.run()
        if self._leaves_traces:  # It stays empty, but scripts move it away after the run.
            with contextlib.suppress(OSError):
                os.mkdir("simfab_traces")
        self._calls = Calls(self._program)

    def stop(self) -> None:
        """Waits for every call, and ends the run."""
        if self._calls and not self._calls.has_stopped and not self._program.failure:
            self._calls.stop()
            if self._config.dump_core:
                self.dump_core(self._config.core_path or "out.core")

    def get_id(self, symbol: str) -> int:
        """A name that nothing exports is a warning here, and an error where its id is used."""
        if not isinstance(symbol, str):
            raise TypeError(f"a symbol's name must be a string, not {symbol!r}")
        if symbol not in self._program.exports:
            arguments.warn_unless_strict(self._not_exported(symbol), self._program.strict)
        if symbol not in self._names:
            self._names.append(symbol)
        return _FIRST_ID + self._names.index(symbol)

    get_symbol = get_id

    def memcpy_h2d(self, dest: int, src: NDArray[Any], px: int, py: int, w: int, h: int,
                   elem_per_pe: int, streaming: bool = False, data_type: MemcpyDataType = _WORDS,
                   order: MemcpyOrder = _BY_ROWS, nonblock: bool = False) -> Task:
        """With `streaming`, `dest` is a color. Otherwise it is an id from get_id()."""
        return self._copy("memcpy_h2d", dest, src, (px, py, w, h), elem_per_pe, (1, 1), streaming,
                          data_type, order, nonblock)

    def memcpy_d2h(self, dest: NDArray[Any], src: int, px: int, py: int, w: int, h: int,
                   elem_per_pe: int, streaming: bool = False, data_type: MemcpyDataType = _WORDS,
                   order: MemcpyOrder = _BY_ROWS, nonblock: bool = False) -> Task:
        return self._copy("memcpy_d2h", src, dest, (px, py, w, h), elem_per_pe, (1, 1), streaming,
                          data_type, order, nonblock)

    def memcpy_h2d_rowbcast(self, dest: int, src: NDArray[Any], px: int, py: int, w: int, h: int,
                            elem_per_pe: int, streaming: bool = False,
                            data_type: MemcpyDataType = _WORDS, order: MemcpyOrder = _BY_ROWS,
                            nonblock: bool = False) -> Task:
        """All the PEs of a row get the same elements."""
        return self._copy("memcpy_h2d_rowbcast", dest, src, (px, py, w, h), elem_per_pe, (1, 1),
                          streaming, data_type, order, nonblock)

    def memcpy_h2d_colbcast(self, dest: int, src: NDArray[Any], px: int, py: int, w: int, h: int,
                            elem_per_pe: int, streaming: bool = False,
                            data_type: MemcpyDataType = _WORDS, order: MemcpyOrder = _BY_ROWS,
                            nonblock: bool = False) -> Task:
        """All the PEs of a column get the same elements."""
        return self._copy("memcpy_h2d_colbcast", dest, src, (px, py, w, h), elem_per_pe, (1, 1),
                          streaming, data_type, order, nonblock)

    def memcpy_h2d_stride(self, dest: int, src: NDArray[Any], px: int, py: int, w: int, h: int,
                          elem_per_pe: int, row_stride: int, col_stride: int,
                          streaming: bool = False, data_type: MemcpyDataType = _WORDS,
                          order: MemcpyOrder = _BY_ROWS, nonblock: bool = False) -> Task:
        """To every `row_stride`th PE along a row, in every `col_stride`th row."""
        stride = (integer("row_stride", row_stride, 1), integer("col_stride", col_stride, 1))
        return self._copy("memcpy_h2d_stride", dest, src, (px, py, w, h), elem_per_pe, stride,
                          streaming, data_type, order, nonblock)

    def launch(self, symbol: str | int, *args: Any, nonblock: bool = False) -> Task:
        name, parameters = self._function(symbol, len(args))
        words = [arguments.argument_word(value, kind, f"argument {place} of `{name}`")
                 for place, (value, kind) in enumerate(zip(args, parameters), 1)]
        return self._launch(name, words, nonblock)

    def call(self, symbol: str | int, params: Iterable[Any] = (), nonblock: bool = False) -> Task:
        """The older launch(), in which an integer gives the bits of any argument."""
        values = list(params)
        name, parameters = self._function(symbol, len(values))
        words = [arguments.argument_word(value, "u32" if isinstance(value, (int, np.integer))
                                         else kind, f"argument {place} of `{name}`")
                 for place, (value, kind) in enumerate(zip(values, parameters), 1)]
        return self._launch(name, words, nonblock)

    def memcpy_launch(self, color: int, params: Iterable[Any], nonblock: bool = False) -> Task:
        """The oldest launch(): `params` are the function's id, and then as for call()."""
        function, *values = params
        return self.call(function, values, nonblock)

    def task_wait(self, task_handle: Task) -> None:
        self._started().wait("task_wait", task_handle)

    def is_task_done(self, task_handle: Task) -> bool:
        return self._started().poll(task_handle)

    def coord_logical_to_physical(self, logical_coords: Any,
                                  y: int | None = None) -> tuple[int, int]:
        """Takes a pair of x and y, or each by itself."""
        x, y = logical_coords if y is None else (logical_coords, y)
        return self._program.offset[0] + integer("x", x), self._program.offset[1] + integer("y", y)

    def read_symbol(self, x: int, y: int, symbol_name: str,
                    dtype: DTypeLike = "uint8") -> NDArray[Any]:
        return self._program.read(x, y, symbol_name, dtype)

    def dump_core(self, corefile: Folder) -> None:
        """Saves each PE's memory for numpy.load(), as 16-bit words under a name such as "3,0"."""
        memories = self._program.peek([0, 0, self._program.width, self._program.height])
        with open(corefile, "wb") as file:
            np.savez_compressed(file, **{f"{x},{y}": np.frombuffer(data, np.uint16)
                                         for (x, y), data in memories.items()})

    dump_elf_core = dump_core

    def __getattr__(self, name: str) -> Any:
        if name in ("get_port_id", "receive", "receive_tofile", "report_port_infos", "send"):
            return unsupported.of_layout(f"SdkRuntime.{name}")
        raise AttributeError(f"an SdkRuntime has no attribute {name!r}")

    def _started(self) -> Calls:
        if self._program.failure:
            raise SdkError(f"the run is over: {self._program.failure}")
        if not self._calls:
            raise SdkError("call load() and run() first")
        return self._calls

    def _running(self) -> Calls:
        if self._started().has_stopped:
            raise SdkError("the runtime has been stopped")
        return self._started()

    def _not_exported(self, name: str) -> str:
        near = difflib.get_close_matches(name, self._program.exports, 1)
        return f"no PE exports `{name}`; " + (
            f"did you mean `{near[0]}`?" if near else
            f"the exports are: {', '.join(self._program.exports) or 'none'}")

    def _name_of(self, symbol: str | int) -> str:
        if not isinstance(symbol, str):
            place = integer("a symbol's id", symbol) - _FIRST_ID
            if place not in range(len(self._names)):
                raise ValueError(f"{symbol} is not an id from get_id(); a color needs "
                                 "streaming=True")
            symbol = self._names[place]
        if symbol not in self._program.exports:
            raise ValueError(self._not_exported(symbol))
        return symbol

    def _function(self, symbol: str | int, given: int) -> tuple[str, list[str]]:
        name = self._name_of(symbol)
        parameters = self._program.exports[name]
        if parameters is None:
            raise ValueError(f"`{name}` is a variable, not a function")
        if given != len(parameters):
            raise TypeError(f"`{name}({', '.join(parameters)})` takes {len(parameters)} "
                            f"argument{'s' * (len(parameters) != 1)}, not {given}")
        return name, parameters

    def _launch(self, name: str, words: list[int], nonblock: bool) -> Task:
        return self._running().make(f"launch of `{name}`", nonblock,
                                    np.array(words, np.uint32).tobytes(), kind="launch", name=name)

    def _copy(self, call: str, target: int, tensor: NDArray[Any], place: tuple[int, int, int, int],
              count: int, stride: tuple[int, int], streaming: bool, data_type: MemcpyDataType,
              order: MemcpyOrder, nonblock: bool) -> Task:
        calls = self._running()
        if not isinstance(data_type, MemcpyDataType) or not isinstance(order, MemcpyOrder):
            raise TypeError("data_type must be a MemcpyDataType and order a MemcpyOrder, not "
                            f"{data_type!r} and {order!r}")
        rectangle = [integer(name, side) for name, side in zip(["px", "py", "w", "h"], place)]
        rows_share, columns_share = call.endswith("rowbcast"), call.endswith("colbcast")
        shape = (1 if columns_share else -(-rectangle[3] // stride[1]),
                 1 if rows_share else -(-rectangle[2] // stride[0]), integer("elem_per_pe", count))
        arguments.check_tensor(tensor, shape, self._program.strict)
        by_columns = order is MemcpyOrder.COL_MAJOR

        head: dict[str, Any] = {"rectangle": rectangle, "stride": stride, "count": shape[2]}
        if not streaming:
            head.update(name=self._name_of(target),
                        is_16_bit=data_type is MemcpyDataType.MEMCPY_16BIT)
            # The reverse is common: it packs two elements into each word.
            if head["is_16_bit"] and self._program.element_bits.get(head["name"]) == 32:
                arguments.warn_unless_strict(
                    f"`{head['name']}` has elements of 32 bits, and MEMCPY_16BIT copies them as "
                    "halves", self._program.strict)
        elif integer("a stream's color", target) >= _FIRST_ID:
            raise ValueError("with streaming=True, give a color, not an id from get_id()")
        else:
            head.update(color=int(target))
        what = f"{call} on color {target}" if streaming else f"{call} of `{head['name']}`"

        if call != "memcpy_d2h":
            return calls.make(what, nonblock, arguments.words_of(tensor, shape, by_columns),
                              kind="feed" if streaming else "write", rows_share=rows_share,
                              columns_share=columns_share, **head)
        if not tensor.flags.writeable:
            raise ValueError("the host's tensor is read-only")
        store = partial(arguments.store, tensor=tensor, shape=shape, by_columns=by_columns)
        return calls.make(what, nonblock, brings=(shape[0] * shape[1] * shape[2], store),
                          kind="drain" if streaming else "read", **head)
