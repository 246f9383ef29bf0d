"""A compiled program, as Weft holds it for this process."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any, Union
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .arguments import integer
from .cslc import BUILD
from .link import Link, Refused, SdkError

Folder = Union[str, "os.PathLike[str]"]


class Program:
    _latest: WeakValueDictionary[str, Program] = WeakValueDictionary()  # To run, by folder.

    def __init__(self, folder: Folder, request: str, build: bytes = b"") -> None:
        self._link = Link()
        self._folder = os.path.realpath(folder)
        self.failure: str | None = None
        try:
            facts, _ = self._link.ask(request, build, folder=self._folder)
        except Refused as problem:
            raise SdkError(f"cannot use `{folder}`:\n{problem.text}".rstrip()) from None
        self.width, self.height = (int(side) for side in facts["size"])
        self.offset = (int(facts["offset"][0]), int(facts["offset"][1]))
        self.strict = bool(facts["strict"])
        # The types of each function's parameters, and None for each variable.
        self.exports: dict[str, list[str] | None] = {
            export["name"]: parameter_types(export) for export in facts["exports"]}
        self.element_bits: dict[str, int] = {
            export["name"]: export.get("element_bits", 0) for export in facts["exports"]}

    @staticmethod
    def open(folder: Folder) -> Program:
        try:
            build = (Path(folder) / BUILD).read_bytes()
        except OSError as problem:
            raise SdkError(f"`{folder}` holds no program of Weft's cslc: cannot read its {BUILD}: "
                           f"{problem.strerror}") from None
        return Program(folder, "open", build)

    @staticmethod
    def that_ran(folder: Folder) -> Program:
        return Program._latest.get(os.path.realpath(folder)) or Program(folder, "attach")

    def run(self) -> None:
        self.ask("run", log_folder=os.getcwd())
        Program._latest[self._folder] = self

    def ask(self, request: str, body: bytes = b"", **head: Any) -> tuple[dict[str, Any], bytearray]:
        """Weft has already explained a run that fails."""
        try:
            reply, bulk = self._link.ask(request, body, **head)
        except Refused as problem:
            raise ValueError(str(problem)) from None
        if "failed" not in reply:
            return reply, bulk
        self.failure = f"{reply['failed']}: {reply['message']}"
        if reply["failed"] == "interrupted":
            raise KeyboardInterrupt
        raise SdkError(self.failure)

    def peek(self, rectangle: list[int], **symbol: str) -> dict[tuple[int, int], bytearray]:
        """The bytes of a symbol, or of all memory, by each PE's x and y in the program."""
        reply, bulk = self.ask("peek", b"", rectangle=rectangle, **symbol)
        found, start = {}, 0
        for x, y, words in reply["slices"]:
            found[x, y] = bulk[start:start + 2 * words]
            start += 2 * words
        return found

    def read(self, x: int, y: int, symbol: str, dtype: DTypeLike) -> NDArray[Any]:
        pe = (integer("x", x), integer("y", y))
        return as_array(self.peek([*pe, 1, 1], symbol=str(symbol))[pe], symbol, dtype)


def parameter_types(export: dict[str, Any]) -> list[str] | None:
    """Weft names the type that holds each, such as "u16" for a `u8`, and gives its own bits."""
    if "parameters" not in export:
        return None
    return ["bool" if bits == 1 else f"{held[0]}{bits}"
            for held, bits in zip(export["parameters"], export["parameter_bits"])]


def as_array(data: bytearray, symbol: str, dtype: DTypeLike) -> NDArray[Any]:
    if len(data) % np.dtype(dtype).itemsize:
        raise ValueError(f"`{symbol}` has {len(data)} bytes, which is no whole number of "
                         f"{np.dtype(dtype)}")
    return np.frombuffer(data, dtype)
