"""Soup searches and their hauls."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from . import _native
from ._errors import warn
from ._pattern import Pattern
from ._records import FilePath, Record, fields_of
from ._rule import Rule


class Haul:
    """The census of some soups, with the fields of `life search --json`, from which it is made."""

    rule: str
    symmetry: str
    root: str | None
    soups: int
    census: list[Record]
    longest: list[Record]
    unsettled: list[Record]
    unsettled_count: int
    ranges: list[Record]
    missing: list[Record]

    def __init__(self, json: str) -> None:
        self._json = _native.merge([json])
        vars(self).update(fields_of(self._json))

    @staticmethod
    def load(path: FilePath) -> Haul:
        """Reads what `save` or `life search -o` wrote."""
        return Haul(Path(path).read_text(encoding="utf-8"))

    @staticmethod
    def merge(hauls: Iterable[Haul]) -> Haul:
        """The sum of hauls of different soups, which is the same in any order."""
        parts = list(hauls)
        whole = Haul(_native.merge([part._json for part in parts]))
        whole.rule = next((part.rule for part in parts if isinstance(part.rule, Rule)), whole.rule)
        return whole

    def counts(self) -> dict[str, int]:
        """How many there are of each apgcode, the most common first."""
        return {find.apgcode: find.count for find in self.census}

    def soup(self, name: str) -> Pattern:
        """The soup of this name, such as one of an object's `samples`."""
        return Pattern(_native.soup_rle(self._json, name), self.rule)

    def to_json(self) -> str:
        """The line that `life search --json` prints."""
        return self._json

    def save(self, path: FilePath) -> None:
        """Writes the JSON. An old file is replaced only when the new one is whole.

        It is an `OSError` if `life search -o` is saving there.
        """
        _native.save_haul(path, self._json)

    def __add__(self, other: Haul) -> Haul:
        return Haul.merge([self, other]) if isinstance(other, Haul) else NotImplemented

    def __eq__(self, other: object) -> bool:
        return self._json == other._json if isinstance(other, Haul) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._json)

    def __reduce__(self) -> tuple[Any, ...]:
        return Haul, (self._json,), {"rule": self.rule}

    def __repr__(self) -> str:
        return f"<Haul of {self.soups} {self.symmetry} soups in {self.rule}>"


def search(
    soups: int | None,
    *,
    rule: FilePath | None = None,
    symmetry: str | None = None,
    root: str | None = None,
    first: int = 0,
    shard: tuple[int, int] | None = None,
    verify: bool = False,
    resume: Haul | None = None,
) -> Haul:
    """Runs so many of Catagolue's soups, or with None until Ctrl-C, and counts what they leave.

    The defaults are B3/S23, C1 and a fresh root, or those of the haul to `resume`, whose soups are
    not run again. `shard=(i, n)` takes the ith of n parts. An exception that stops the search, such
    as `KeyboardInterrupt`, has what was counted so far as its attribute `haul`.
    """
    if resume:
        rule, symmetry = rule or resume.rule, symmetry or resume.symmetry
        root = resume.root if root is None else root
    rule = Rule(rule or "B3/S23")
    kind = {"rule": rule._rule, "symmetry": symmetry or "C1", "root": root}
    part = None if shard is None else tuple(shard)
    which = {"soups": soups, "first": first, "shard": part, "verify": verify}
    json, explodes, error = _native.search({**kind, **which}, resume._json if resume else None)
    haul = Haul(json)
    haul.rule = rule  # A name alone would not find a rule's file again.
    if error:
        vars(error)["haul"] = haul
        raise error
    if explodes:
        warn([f"most soups in {haul.rule} do not settle, so only {haul.soups} were run"])
    return haul


def survey(
    rules: Iterable[FilePath], soups: int = 1000, *, symmetry: str = "C1", root: str = "k_survey"
) -> Iterator[Record]:
    """For each rule, the fields of a line of `life search --rules --json`."""
    which = {"soups": soups, "first": 0, "shard": None, "verify": False}
    for rule in rules:
        kind = {"rule": Rule(rule)._rule, "symmetry": symmetry, "root": root}
        yield Record(**fields_of(_native.survey({**kind, **which})))
