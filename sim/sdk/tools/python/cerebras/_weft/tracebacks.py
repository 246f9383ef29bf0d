"""Keeps this package's own frames from pushing Weft's explanation off the screen."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar

Class = TypeVar("Class", bound=type)


def _briefly(method: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(method)
    def call(*args: Any, **named: Any) -> Any:
        try:
            return method(*args, **named)
        except (RuntimeError, TypeError, ValueError, KeyboardInterrupt) as problem:
            problem.__traceback__ = None
            raise
    return call


def with_short_tracebacks(public: Class) -> Class:
    for name, method in inspect.getmembers(public, inspect.isfunction):
        if name == "__init__" or not name.startswith("_"):
            setattr(public, name, _briefly(method))
    return public
