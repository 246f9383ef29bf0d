"""The calls of one run, and the arrays that wait for their words."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arguments import label
from .program import Program

Store = Callable[[NDArray[np.uint32]], None]

# A script that asks this often in a row whether a call is done would ask for ever.
MOST_POLLS = 100


@dataclass(frozen=True)
class Task:
    """A call that has been made, and may not be done."""

    _calls: Calls
    _number: int


class Calls:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._expected: dict[int, tuple[int, Store]] = {}  # So many words, and where they go.
        self._polls = 0
        self.has_stopped = False

    def make(self, call: str, nonblock: bool, body: bytes = b"",
             brings: tuple[int, Store] | None = None, **head: Any) -> Task:
        reply, _ = self._program.ask("call", body, label=label(call), **head)
        task = Task(self, reply["call"])
        self._polls = 0
        if brings:
            self._expected[task._number] = brings
        if not nonblock:
            self.wait(call, task)
        return task

    def wait(self, call: str, task: Task, kind: str = "wait") -> bool:
        if not isinstance(task, Task) or task._calls is not self:
            raise TypeError(f"{call} needs a task of this runtime, not {task!r}")
        return self.has_stopped or self._receive("call", call, kind=kind, awaited=task._number)

    def poll(self, task: Task) -> bool:
        self._polls += 1
        done = self.wait("is_task_done", task, "poll" if self._polls < MOST_POLLS else "wait")
        if done:
            self._polls = 0
        return done

    def stop(self) -> None:
        self._receive("stop", "stop", kind="wait")
        self.has_stopped = True

    def _receive(self, request: str, call: str, **head: Any) -> bool:
        reply, bulk = self._program.ask(request, label=label(call), **head)
        words = np.frombuffer(bulk, np.uint32)
        for number in reply["brought"]:
            count, store = self._expected.pop(number)
            store(words[:count])
            words = words[count:]
        return bool(reply["done"])
