"""The package's exceptions."""

import json
from dataclasses import dataclass


@dataclass(frozen=True)
class Diagnostic:
    """One error or warning. It has a place unless it is about no place in a text."""

    severity: str
    message: str
    help: str
    file: str | None = None
    line: int | None = None
    column: int | None = None
    text: str | None = None


class InputError(ValueError):
    """A mistake in a file, a setting or a request. `file`, `line` and `column` are those of its first diagnostic."""

    def __init__(self, text: str, diagnostics: str) -> None:
        super().__init__(text, diagnostics)
        self.diagnostics = [Diagnostic(**fields) for fields in json.loads(diagnostics)]
        first = self.diagnostics[0]
        self.file, self.line, self.column = first.file, first.line, first.column

    def __str__(self) -> str:
        return str(self.args[0])


class InternalError(RuntimeError):
    """A fault in Skirmish itself."""
