"""Long work that Ctrl-C can stop."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from . import _native

T = TypeVar("T")

POLL_SECONDS = 0.1  # A signal that lands on another thread wakes nobody.


def interruptibly(work: Callable[[_native.Stop], T]) -> T:
    """Runs the work on a thread of its own, since Python's signal handlers need this one.

    Whatever a handler raises, KeyboardInterrupt above all, goes on once the work has stopped.
    """
    stop = _native.Stop()
    with ThreadPoolExecutor(max_workers=1) as pool:
        try:
            future = pool.submit(work, stop)
            while not future.done():
                wait([future], POLL_SECONDS)
            return future.result()
        finally:
            stop.request()
