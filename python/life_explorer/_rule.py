"""Rules."""

from __future__ import annotations

import os
from typing import Any, final

from . import _native
from ._records import Box, FilePath


@final
class Rule(str):
    """A rule, which is also the string of its canonical name.

    It is made from whatever `--rule` takes. `marks` keeps the states of History and Super rules.
    """

    _rule: _native.Rule

    def __new__(cls, rule: FilePath = "B3/S23", *, marks: bool = False) -> Rule:
        if isinstance(rule, Rule):
            return cls._of(rule._rule.with_marks()) if marks else rule
        return cls._of(_native.Rule(os.fspath(rule), marks))

    @classmethod
    def _of(cls, native: _native.Rule) -> Rule:
        rule = str.__new__(cls, native.name())
        rule._rule = native
        return rule

    @property
    def states(self) -> int:
        """How many states a cell can have, 0 included."""
        return self._rule.states()

    @property
    def range(self) -> int:
        """How far a cell's influence reaches in a generation."""
        return self._rule.range()

    @property
    def board(self) -> Box | None:
        """The cells of the grid, if it is finite both ways."""
        board = self._rule.board()
        return Box(*board) if board else None

    def colour(self, state: int) -> tuple[int, int, int]:
        """The red, green and blue that a state is drawn in."""
        return self._rule.colour(state)

    def state_name(self, state: int) -> str | None:
        """What the rule calls a state."""
        return self._rule.state_name(state)

    def __reduce__(self) -> tuple[Any, ...]:
        from ._pattern import Pattern

        # A pattern carries its rule's file, which the receiver may lack.
        return getattr, (Pattern(rule=self), "rule")
