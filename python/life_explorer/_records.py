"""The plain values that calls return."""

from __future__ import annotations

import json
import os
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Literal, NamedTuple

from . import _native
from ._errors import InvalidError

FilePath = str | os.PathLike[str]
Flip = Literal["horizontal", "vertical", "diagonal", "antidiagonal"]
HexRotation = Literal["rotate60", "rotate120", "rotate240", "rotate300"]
HexFlip = Literal[
    "rotate120_diagonal", "rotate120_antidiagonal", "rotate240_diagonal", "rotate240_antidiagonal"
]
Orientation = Literal["identity", "rotate90", "rotate180", "rotate270", Flip, HexRotation, HexFlip]


class Box(NamedTuple):
    """A rectangle of cells. x grows to the right, and y downward."""

    left: int
    top: int
    width: int
    height: int

    @property
    def right(self) -> int:
        """The last column."""
        return self.left + self.width - 1

    @property
    def bottom(self) -> int:
        """The last row."""
        return self.top + self.height - 1


class Occurrence(NamedTuple):
    """An object that is advanced by `phase`, then turned, has the corner of its box here."""

    left: int
    top: int
    phase: int
    orientation: Orientation


class Record(SimpleNamespace):
    """An object of the program's JSON, with its fields as attributes and its numbers as `int`."""


class Analysis(Record):
    """The fields of `life analyze --json`. One that does not apply is None."""

    rule: str
    generation: int
    population: int
    kind: str
    apgcode: str | None = None
    name: str | None = None
    period: int | None = None
    displacement: Record | None = None
    speed: str | None = None
    mod: int | None = None
    heat: float | None = None
    volatility: float | None = None
    symmetry: str | None = None
    rotor: int | None = None
    stator: int | None = None
    population_range: Record | None = None
    census: list[Record] | None = None
    census_split: bool | None = None
    objects: list[Record] | None = None
    rule_range: Record | None = None
    totalistic_range: Record | None = None
    lifespan: int | None = None
    lifespan_exact: bool | None = None
    final_population: int | None = None
    peak: Record | None = None
    peak_exact: bool | None = None
    ash_box: Record | None = None
    engines: list[Record] | None = None
    gain: Record | None = None
    checked_to: int | None = None
    emits: list[Record] | None = None
    order: float | None = None
    order_settled: bool | None = None
    first_seen: Record | None = None
    last_seen: Record | None = None
    limit: str | None = None
    back: bool | None = None
    tried_period: int | None = None
    max_gens: int | None = None
    timeout: float | None = None
    next_encounter: int | None = None
    left_out: list[str] | None = None
    ash_apgcode: str | None = None
    strict_volatility: float | None = None
    since: int | None = None
    streams: list[Record] | None = None
    lost: list[Record] | None = None
    gained: list[Record] | None = None
    no_period_up_to: int | None = None


class Circuit(Record):
    """The fields of `life circuit --json`. One that does not apply is None."""

    period: int
    input: Record
    outputs: list[Record]
    restored: bool
    restored_after: int | None = None
    repeat_time: int | None = None
    also_works: list[int] | None = None
    lost: list[Record] | None = None
    gained: list[Record] | None = None


class Synthesis(Record):
    """The fields of `life synthesis --json`. One that does not apply is None."""

    gliders: int
    valid: bool
    meeting: list[Record] | None = None
    generations_ago: int | None = None
    target: list[Record]
    result: Analysis


# JSON holds these fields as strings, since they can outgrow 2^53. Any other string is text.
_INTEGERS = frozenset(
    """
    bottom cells checked_to count final_population first generation generations height lane left
    lifespan max max_gens min mod next_encounter offset period phase population right rotor soups
    stator timing top unsettled_count width x y active_count lane_step longest_lifespan
    no_period_up_to periods since spacing also_works delay generations_ago gliders repeat_time
    restored_after
    """.split()  # noqa: SIM905
)
# The fields of these objects are text, whatever their names.
_OBJECTS_OF_TEXT = frozenset({"patterns", "rule_range", "totalistic_range"})


def _typed(name: str, value: Any) -> Any:
    if isinstance(value, list):
        return [_typed(name, item) for item in value]
    if isinstance(value, dict):
        return Record(**(value if name in _OBJECTS_OF_TEXT else _typed_fields(value)))
    return int(value) if name in _INTEGERS and value is not None else value


def _typed_fields(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: _typed(name, value) for name, value in fields.items()}


def fields_of(text: str) -> dict[str, Any]:
    """The fields of one of the program's JSON objects, each in its own type."""
    return _typed_fields(json.loads(text))


class Picture(bytes):
    """The content of an image file, which a notebook shows."""

    @property
    def format(self) -> str:
        """`png`, `gif` or `svg`."""
        return {b"\x89PNG": "png", b"GIF8": "gif"}.get(self[:4], "svg")

    def save(self, path: FilePath) -> None:
        """Writes the file. An old one is replaced only when the new one is whole."""
        if Path(path).suffix.lower() in {".png", ".gif", ".svg"} - {f".{self.format}"}:
            raise InvalidError(f"{os.fspath(path)} is no name for a picture in {self.format}")
        _native.write_file(path, self)

    def __repr__(self) -> str:
        return f"<Picture in {self.format}, {len(self)} bytes>"

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        import base64

        if self.format == "svg":
            return {"image/svg+xml": self.decode()}
        return {f"image/{self.format}": base64.b64encode(self).decode()}
