"""What can go wrong. A failed read or write is an `OSError`, as elsewhere in Python."""

import warnings
from collections.abc import Iterable


class LifeError(Exception):
    """The base of the others. On its own, it is a bug in life."""


class InvalidError(LifeError, ValueError):
    """An argument makes no sense, such as a state that the rule does not have."""


class RuleError(InvalidError):
    """A rule is malformed, or cannot be found."""


class ParseError(InvalidError):
    """A pattern cannot be read. `line` and `column` count from 1, if the fault has a place."""

    def __init__(self, message: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(f"line {line}, column {column}: {message}" if line else message)
        self.line, self.column = line, column


class LimitError(LifeError):
    """The request is beyond one of the documented limits."""


class OutOfMemoryError(LimitError, MemoryError):
    """The work or its answer does not fit in the memory that `configure` allows."""


class LifeWarning(UserWarning):
    """Something was left out, such as the position in a format that cannot hold one."""


def warn(notes: Iterable[str]) -> None:
    """Warns whoever called the caller."""
    for note in notes:
        warnings.warn(note, LifeWarning, stacklevel=3)
