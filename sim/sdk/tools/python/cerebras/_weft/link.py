"""The socket to the `weft sdk` that started this process. Its client.hpp lists the requests."""

from __future__ import annotations

import json
import os
import socket
import struct
import threading
from typing import Any

LENGTHS = struct.Struct("=QQ")


class SdkError(RuntimeError):
    """The run has failed, or the runtime is in no state to do what was asked."""


class Refused(Exception):
    """Weft has found a mistake in what it was given."""

    def __init__(self, diagnostics: list[dict[str, str]]) -> None:
        errors = [said["message"] for said in diagnostics if said["severity"] == "error"]
        super().__init__("; ".join(errors))
        self.text = "".join(said["text"] for said in diagnostics)


class Link:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._socket = socket.socket(socket.AF_UNIX)
        self._socket.settimeout(None)
        try:
            self._socket.connect(os.path.join(os.environ["WEFT_SDK"], "socket"))
        except (KeyError, OSError):
            raise SdkError("this works only within a command that `weft sdk` runs") from None

    def __del__(self) -> None:
        self._socket.close()

    def ask(self, request: str, body: bytes = b"", **head: Any) -> tuple[dict[str, Any], bytearray]:
        text = json.dumps({"request": request, **head}).encode()
        with self._lock:
            try:
                self._socket.sendall(LENGTHS.pack(len(text), len(body)) + text)
                self._socket.sendall(body)
                lengths = LENGTHS.unpack(self._receive(LENGTHS.size))
                reply: dict[str, Any] = json.loads(self._receive(lengths[0]))
                bulk = self._receive(lengths[1])
            except BaseException as problem:
                self._socket.close()  # An answer is still on its way. This also stops the run.
                if isinstance(problem, OSError) and problem.errno is not None:
                    raise SdkError("the connection to `weft sdk` has closed") from None
                raise
        if "refused" in reply:
            raise Refused(reply["refused"])
        return reply, bulk

    def _receive(self, size: int) -> bytearray:
        received = bytearray(size)
        room = memoryview(received)
        while room:
            count = self._socket.recv_into(room)
            if count == 0:
                raise SdkError("the connection to `weft sdk` has closed")
            room = room[count:]
        return received
