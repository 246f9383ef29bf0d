"""Reports as dictionaries, and the exception that carries one."""

import json
from typing import Any, TypedDict

from . import _native

Report = dict[str, Any]


class Note(TypedDict):
    message: str
    file: str
    line: int
    column: int


class Diagnostic(Note):
    """As in a JSON report. Without a place, `file` is empty and the numbers are 0."""

    severity: str
    code: str
    notes: list[Note]


class Error(Exception):
    """Bad input, or a run that did not end well. Its text is what the command line prints."""

    __module__ = "weft"

    def __init__(self, message: str, report: Report) -> None:
        super().__init__(message, report)
        self.report = report
        self.diagnostics: list[Diagnostic] = report["diagnostics"]

    def __str__(self) -> str:
        return str(self.args[0])


def report_of(reply: _native.Reply) -> Report:
    report: Report = json.loads(reply.json)
    return report


def error_of(reply: _native.Reply) -> Error:
    return Error(reply.message.decode(errors="replace").rstrip(), report_of(reply))
