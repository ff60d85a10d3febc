"""Advance, build, analyse and draw patterns of the Game of Life and other cellular automata.

>>> import life_explorer as life
>>> life.Pattern("rpentomino").advance(10**30).population
116
"""

from operator import index as _index

from . import _native
from ._errors import (
    InvalidError,
    LifeError,
    LifeWarning,
    LimitError,
    OutOfMemoryError,
    ParseError,
    RuleError,
)
from ._pattern import Pattern, PatternLike
from ._records import Analysis, Box, Circuit, Occurrence, Orientation, Picture, Record, Synthesis
from ._rule import Rule
from ._search import Haul, search, survey

__all__ = [
    "Analysis",
    "Box",
    "Circuit",
    "Haul",
    "InvalidError",
    "LifeError",
    "LifeWarning",
    "LimitError",
    "Occurrence",
    "Orientation",
    "OutOfMemoryError",
    "ParseError",
    "Pattern",
    "PatternLike",
    "Picture",
    "Record",
    "Rule",
    "RuleError",
    "Synthesis",
    "configure",
    "rules",
    "search",
    "survey",
]
__version__ = _native.VERSION


def configure(*, memory: int | None = None, threads: int | None = None) -> None:
    """Sets the bytes and threads that each later call in this process may use.

    What is left out goes back to its default: 2 GiB, and a thread for each core.
    """
    if any(amount is not None and _index(amount) < 1 for amount in (memory, threads)):
        raise InvalidError("memory and threads must be at least 1")
    _native.configure(memory, threads)


def rules() -> list[Record]:
    """The `name` of each rule that `life rules` lists, with its `rule` string or its `file`."""
    return [Record(name=name, rule=rule, file=file) for name, rule, file in _native.known_rules()]


# Tracebacks and pickles then name the classes as users do, wherever they are defined.
for _name in __all__:
    if isinstance(globals()[_name], type):
        globals()[_name].__module__ = __name__
