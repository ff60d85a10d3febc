"""The pattern class: names, defaults and documentation for the calls of `_native.Pattern`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from operator import index
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex, Union, overload

from . import _arrays, _native
from ._errors import InvalidError, warn
from ._records import (
    Analysis,
    Box,
    Circuit,
    FilePath,
    Flip,
    Occurrence,
    Orientation,
    Picture,
    Record,
    Synthesis,
    fields_of,
)
from ._rule import Rule

if TYPE_CHECKING:
    import numpy
    from numpy.typing import ArrayLike, DTypeLike, NDArray

PatternLike = Union["Pattern", str, bytes, os.PathLike[str]]
Window = tuple[int, int, int, int]
Point = tuple[int, int]
Theme = Literal["light", "dark"]


class Pattern:
    """Cells under a rule, at some generation. It never changes: methods return new patterns.

    `source` is any PATTERN of the `life` program (a file, a built-in name, RLE, an apgcode), or the
    bytes of a file. `rule` replaces its rule. The marks of a History pattern are saved and drawn;
    with `marks=True` they also count as cells, and with `marks=False` they are dropped.
    Patterns are equal if their rules, cells, positions and backgrounds are, at any generations.
    """

    __slots__ = ("__weakref__", "_cells")
    _cells: _native.Pattern

    def __init__(
        self,
        source: PatternLike | None = None,
        rule: FilePath | None = None,
        *,
        marks: bool | None = None,
    ) -> None:
        if source is None:
            self._cells = _native.from_states([], Rule(rule or "B3/S23", marks=bool(marks))._rule)
        elif isinstance(source, Pattern):
            self._cells = source.with_rule(Rule(rule or source.rule, marks=bool(marks)))._cells
        else:
            [(self._cells, notes)] = _native.read(_input(source), _choice(rule), marks, False)
            warn(notes)

    @staticmethod
    def read_all(
        source: FilePath | bytes, rule: FilePath | None = None, *, marks: bool | None = None
    ) -> list[Pattern]:
        """Every pattern of a file that holds many, or of a zip archive."""
        found = _native.read(_input(source), _choice(rule), marks, True)
        warn(note for _, notes in found for note in notes)
        return [_wrap(cells) for cells, _ in found]

    @staticmethod
    def from_cells(cells: Iterable[Sequence[int]], rule: FilePath = "B3/S23") -> Pattern:
        """A pattern of these `(x, y)`, or `(x, y, state)`."""
        states = [(*cell, 1) if len(cell) == 2 else tuple(cell) for cell in cells]
        return _wrap(_native.from_states(states, Rule(rule)._rule))

    @staticmethod
    def from_array(array: ArrayLike, rule: FilePath = "B3/S23", at: Point | None = None) -> Pattern:
        """A pattern of the states `array[y, x]`, `at` the corner of the rule's board or (0, 0)."""
        return Pattern(rule=rule).with_array(array, at)

    # Measures

    @property
    def rule(self) -> Rule:
        """The rule, with its grid."""
        return Rule._of(self._cells.rule())

    @property
    def generation(self) -> int:
        """The number of generations since the pattern's start."""
        return self._cells.generation()

    @property
    def population(self) -> int:
        """The number of cells whose state is not 0."""
        return self._cells.population()

    @property
    def bounding_box(self) -> Box | None:
        """The smallest rectangle around the cells, if there are any."""
        box = self._cells.bounding_box()
        return Box(*box) if box else None

    @property
    def name(self) -> str | None:
        """The name that its file gave it."""
        return self._cells.metadata()[0]

    @property
    def author(self) -> str | None:
        """Who found or made it."""
        return self._cells.metadata()[1]

    @property
    def comments(self) -> list[str]:
        """The other comments of its file."""
        return self._cells.metadata()[2]

    def cells(self) -> list[Point]:
        """The `(x, y)` of every cell that is not 0, in reading order."""
        return [(x, y) for x, y, _ in self._cells.states()]

    def states(self) -> list[tuple[int, int, int]]:
        """The `(x, y, state)` of every cell that is not 0, in reading order."""
        return self._cells.states()

    def state_counts(self) -> dict[int, int]:
        """The number of cells in each state that occurs, but for 0."""
        return self._cells.state_counts()

    def digest(self) -> int:
        """128 bits that stand for the cells and their positions, the same on every machine."""
        return self._cells.digest()

    def to_array(self, window: Window | None = None) -> NDArray[numpy.uint8]:
        """The states `[y, x]` of a `(left, top, width, height)`, else of the board or the box."""
        if window is None:
            window = self.rule.board or self.bounding_box or (0, 0, 0, 0)
        return _arrays.exported(self._cells, _box(window))

    # New patterns

    def advance(self, generations: int = 1) -> Pattern:
        """The pattern exactly so many generations later."""
        return _wrap(self._cells.advance(generations))

    def rewind(self, generations: int = 1) -> Pattern:
        """The periodic objects so many generations earlier, unless two would have met."""
        return _wrap(self._cells.rewind(generations))

    def until(self, condition: str, limit: int | None = None) -> Pattern | None:
        """The first generation in which a condition of `life run --until` holds, such as
        `"population>=1000"`. None if it does not within `limit` generations, or never will.
        """
        key, _, target = map(str.strip, condition.partition("="))
        wanted = self._part(target) if key.lower() == "has" and target else None
        found = self._cells.until(condition, wanted, limit)
        return None if found is None else _wrap(found)

    def shift(self, dx: int, dy: int) -> Pattern:
        """The pattern moved right and down."""
        return _wrap(self._cells.shift(dx, dy))

    def orient(self, orientation: Orientation) -> Pattern:
        """The pattern turned or mirrored. The top-left corner of its box stays."""
        return _wrap(self._cells.orient(orientation))

    def rotate(self, degrees: int = 90) -> Pattern:
        """The pattern turned clockwise, by a multiple of 90 degrees, as by `orient`."""
        turn = index(degrees) % 360
        return _wrap(self._cells.orient(f"rotate{turn}")) if turn else self

    def flip(self, axis: Flip = "horizontal") -> Pattern:
        """The pattern mirrored, as by `orient`. `horizontal` swaps left and right."""
        return self.orient(axis)

    def crop(self, window: Window) -> Pattern:
        """The cells within `(left, top, width, height)`."""
        box = _box(window)
        is_empty = min(box.width, box.height) <= 0
        return _wrap(self._cells.cleared() if is_empty else self._cells.crop(box))

    def with_rule(self, rule: FilePath) -> Pattern:
        """The same cells under another rule. To keep marks, give a `Rule(name, marks=True)`."""
        return _wrap(self._cells.with_rule(Rule(rule)._rule))

    def with_cell(self, x: int, y: int, state: int = 1) -> Pattern:
        """The pattern with one cell changed."""
        return _wrap(self._cells.with_cell(x, y, state))

    def with_array(self, array: ArrayLike, at: Point | None = None) -> Pattern:
        """The pattern with a window replaced, which lies as for `from_array`."""
        left, top = (self.rule.board or (0, 0))[:2] if at is None else at
        return _wrap(_arrays.pasted(self._cells, array, left, top))

    def place(
        self,
        part: PatternLike,
        at: Point | None = None,
        *,
        generations: int = 0,
        orientation: Orientation = "identity",
        repeats: Sequence[tuple[int, int, int]] = (),
        mode: Literal["or", "xor", "and", "subtract", "copy"] = "or",
    ) -> Pattern:
        """The pattern with a part that is advanced, turned, put with its corner `at`, and repeated.

        A periodic part can go back by negative `generations`. Each repeat is `(count, dx, dy)`.
        A part that is a `Pattern` must be in the same rule; `with_rule` changes it.
        """
        form = generations, orientation
        return _wrap(self._cells.place(self._part(part), form, at, repeats, (mode, None)))

    def attach(
        self,
        part: PatternLike,
        *,
        output: int = 0,
        distance: int = 0,
        lane: int = 0,
        generations: int = 0,
        mirrored: bool = False,
    ) -> Pattern:
        """The pattern with a part put where it takes one of the signals that leave, and in phase.

        The part is a circuit with its input, or a built-in one. `output` is an index into the
        `outputs` of `circuit`. The part goes `distance` cells down the lane, and `lane` aside.
        """
        if output < 0:
            raise InvalidError("outputs count from 0")
        form = generations, "horizontal" if mirrored else "identity"
        how = "or", (output, distance, lane)
        return _wrap(self._cells.place(self._part(part), form, None, (), how))

    # Questions

    def analyze(
        self,
        *,
        max_generations: int | None = None,
        timeout: float | None = 30,
        period: int | None = None,
        objects: bool = False,
        rule_range: bool = False,
    ) -> Analysis:
        """What the pattern is or becomes. At a limit, the `kind` is `undecided`."""
        text = self._cells.analyze(max_generations, timeout, period, objects, rule_range)
        return Analysis(**fields_of(text))

    def census(self, *, objects: bool = False) -> Record:
        """The objects and active parts as it stands, with the fields of `life census --json`."""
        return Record(**fields_of(self._cells.census(objects)))

    def circuit(self) -> Circuit:
        """What a reflector or conduit does with its signal, as by `life circuit --json`."""
        return Circuit(**fields_of(self._cells.circuit()))

    def synthesis(self) -> Synthesis:
        """The cost, validity, target and result of a step, as by `life synthesis --json`."""
        fields = fields_of(self._cells.synthesis())
        return Synthesis(**{**fields, "result": Analysis(**vars(fields["result"]))})

    def cell_periods(self) -> dict[tuple[int, int], int]:
        """The period of each cell that is ever alive in a still life or an oscillator."""
        return {(x, y): period for x, y, period in self._cells.cell_periods()}

    def find(
        self,
        target: PatternLike,
        *,
        any_phase: bool = False,
        any_orientation: bool = False,
        limit: int | None = None,
    ) -> list[Occurrence]:
        """The places where an object lies with no other cell touching it, in reading order."""
        _, places = self._cells.find(self._part(target), (any_phase, any_orientation), limit)
        return list(map(Occurrence._make, places))

    def count(
        self, target: PatternLike, *, any_phase: bool = False, any_orientation: bool = False
    ) -> int:
        """How many places `find` would list, however many that is."""
        return self._cells.find(self._part(target), (any_phase, any_orientation), 0)[0]

    def replace(
        self,
        target: PatternLike,
        replacement: PatternLike,
        *,
        any_phase: bool = False,
        any_orientation: bool = False,
        offset: Point = (0, 0),
    ) -> Pattern:
        """The pattern with a replacement, `offset` from each place of `find`, for the object."""
        old, new = self._part(target), self._part(replacement)
        return _wrap(self._cells.replace(old, new, (any_phase, any_orientation), offset))

    def collide(self, other: PatternLike) -> list[Pattern]:
        """Each distinct way in which two periodic objects can meet, shortly before they do."""
        return [_wrap(start) for start in self._cells.collide(self._part(other))]

    def collide_three(
        self, second: PatternLike, third: PatternLike, *, within: int = 270
    ) -> Iterator[Pattern]:
        """Each way in which three objects can come from afar and meet, found as it is asked for.

        The last arrives `within` so many generations of the first contact.
        """
        collisions = self._cells.collide_three(self._part(second), self._part(third), within)
        return map(_wrap, iter(collisions.take, None))

    def _part(self, part: PatternLike) -> _native.Pattern:
        """A pattern that is yet to be read takes this one's rule, even if it is a board."""
        if isinstance(part, Pattern):
            return part._cells
        return Pattern(part, self.rule).with_rule(self.rule)._cells

    # Files and pictures

    def to_text(self, format: str = "rle") -> str:
        """The pattern as `rle`, `mc`, `cells`, `life106`, `json`, `csv` or `digits`."""
        content, notes = self._cells.write(format)
        warn(notes)
        return content.decode()

    def save(self, path: FilePath, *, max_size: int = 2**30) -> None:
        """Writes a file in the format of its extension. An old one stays until the new is whole.

        It is refused if it would take over `max_size` bytes before gzip, unless it is a macrocell.
        """
        warn(self._cells.save(path, max_size))

    def show(self, size: Point = (80, 23)) -> str:
        """A drawing in at most so many columns and lines of text."""
        return _native.show(self._cells, size)

    def render(
        self,
        format: Literal["png", "svg", "gif"] = "png",
        *,
        window: Window | None = None,
        core: bool = False,
        size: Point | None = None,
        cell_size: float | None = None,
        grid_lines: bool = True,
        periods: bool = False,
        theme: Theme | None = None,
        caption: str | None = None,
        frames: int | None = None,
        every: int = 1,
        fps: int = 10,
    ) -> Picture:
        """An image or an animation, as by `life render`. `core` leaves out escaped spaceships."""
        ratio = None if cell_size is None else _ratio(cell_size)
        still = {"window": window, "core": core, "size": size, "cell_size": ratio}
        looks = {"grid_lines": grid_lines, "theme": theme, "caption": caption, "periods": periods}
        film = {"frames": frames, "every": every, "fps": fps}
        return Picture(_native.render(self._cells, format, {**still, **looks, **film}))

    def plot(
        self,
        generations: int,
        format: Literal["png", "svg"] = "svg",
        *,
        box: bool = False,
        log_x: bool = False,
        log_y: bool = False,
        size: Point | None = None,
        theme: Theme = "light",
    ) -> Picture:
        """A chart of the population, and perhaps of the box's size, as by `life plot`."""
        options = {"box": box, "log_x": log_x, "log_y": log_y, "size": size, "theme": theme}
        return Picture(_native.plot(self._cells, generations, format, options))

    # Python's protocols

    @overload
    def __getitem__(self, key: Point) -> int: ...
    @overload
    def __getitem__(self, key: tuple[slice, slice | int] | tuple[int, slice]) -> Pattern: ...
    def __getitem__(self, key: tuple[int | slice, int | slice]) -> int | Pattern:
        """`p[x, y]` is a state, and `p[x0:x1, y0:y1]` a pattern. Negative numbers are places too."""
        if not isinstance(key, tuple) or len(key) != 2:
            raise TypeError("index a pattern by [x, y] or [x0:x1, y0:y1]; advance(n) advances it")
        x, y = key
        if not isinstance(x, slice) and not isinstance(y, slice):
            return self._cells.cell(x, y)
        box = self.bounding_box or Box(0, 0, 0, 0)
        left, width = _span(x, box.left, box.right)
        top, height = _span(y, box.top, box.bottom)
        return self.crop((left, top, width, height))

    def __iter__(self) -> Iterator[Point]:
        return iter(self.cells())

    def __contains__(self, cell: Point) -> bool:
        return self._cells.cell(*cell) != 0

    def __bool__(self) -> bool:
        return self.population != 0

    def __or__(self, other: Pattern) -> Pattern:
        return self._combined(other, "or") if isinstance(other, Pattern) else NotImplemented

    def __and__(self, other: Pattern) -> Pattern:
        return self._combined(other, "and") if isinstance(other, Pattern) else NotImplemented

    def __sub__(self, other: Pattern) -> Pattern:
        return self._combined(other, "subtract") if isinstance(other, Pattern) else NotImplemented

    def __xor__(self, other: Pattern) -> Pattern:
        return self._combined(other, "xor") if isinstance(other, Pattern) else NotImplemented

    def _combined(self, other: Pattern, mode: str) -> Pattern:
        return _wrap(self._cells.combine(other._cells, mode))

    def __eq__(self, other: object) -> bool:
        return self._cells.equals(other._cells) if isinstance(other, Pattern) else NotImplemented

    def __hash__(self) -> int:
        return hash((self._cells.digest(), self._cells.is_inverted()))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise InvalidError("a pattern is no array, so it has to be copied")
        return self.to_array().astype(dtype or "uint8", copy=False)

    def __getstate__(self) -> tuple[bytes, bool]:
        return self._cells.write("macrocell")[0], self._cells.rule().has_marks()

    def __setstate__(self, state: tuple[bytes, bool]) -> None:
        [(self._cells, _)] = _native.read(state[0], None, state[1] or None, False)

    def __repr__(self) -> str:
        return (
            f"<Pattern in {self.rule}, generation {self.generation}, population {self.population}>"
        )

    def _repr_png_(self) -> bytes:
        return bytes(self.render())


def _wrap(cells: _native.Pattern) -> Pattern:
    pattern = object.__new__(Pattern)
    pattern._cells = cells
    return pattern


def _input(source: FilePath | bytes) -> FilePath | bytes:
    if isinstance(source, os.PathLike):
        os.stat(source)  # Its error names the file.
    elif not isinstance(source, str | bytes | bytearray):
        raise TypeError("expected a str, bytes or a path; for cells use from_cells or from_array")
    return source


def _choice(rule: FilePath | None) -> _native.Rule | str | None:
    """A name stays a name, since its file may be in the pattern's own, or beside it."""
    if isinstance(rule, Rule):
        return rule._rule
    return None if rule is None else os.fspath(rule)


def _box(window: Window) -> Box:
    """In Python's own integers, since those of NumPy overflow."""
    return Box._make(map(index, window))


def _ratio(number: float) -> Point:
    exact = index(number) if isinstance(number, SupportsIndex) else number
    return exact.as_integer_ratio()


def _span(key: int | slice, first: int, last: int) -> Point:
    """The start and length of a slice, whose open ends reach these cells."""
    if not isinstance(key, slice):
        return index(key), 1
    if key.step is not None and index(key.step) != 1:
        raise InvalidError("a slice of a pattern has no step")
    start = first if key.start is None else index(key.start)
    stop = last + 1 if key.stop is None else index(key.stop)
    return start, stop - start
