"""Any integer is taken as one, and text is given back as text."""

import json
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
import pytest

import life_explorer as life
from life_explorer import Pattern

GLIDER = Pattern("glider")
PAIR = GLIDER | GLIDER.shift(110, 110)
ONE_O_ONE = (
    "4b2o6b2o$3bobo6bobo$3bo10bo$2obo10bob2o$2obobo2b2o2bobob2o$3bobobo2bobobo$3bobobo2bobobo$"
    "2obobo2b2o2bobob2o$2obo10bob2o$3bo10bo$3bobo6bobo$4b2o6b2o!"
)


class Index:
    """An integer that can neither be compared nor added."""

    def __init__(self, value: int) -> None:
        self.value = value

    def __index__(self) -> int:
        return self.value


# Each makes its integers with `n`.
CALLS: dict[str, Callable[[Callable[[int], Any]], object]] = {
    "slice": lambda n: PAIR[n(-100) : n(100), :],
    "open slice": lambda n: PAIR[n(-100) :, n(-100) :: n(1)],
    "row": lambda n: PAIR[:, n(2)],
    "cell": lambda n: (PAIR[n(1), n(0)], (n(1), n(0)) in PAIR),
    "rotate": lambda n: GLIDER.rotate(n(-90)),
    "shift": lambda n: GLIDER.shift(n(-100), n(100)),
    "advance": lambda n: GLIDER.advance(n(100)),
    "crop": lambda n: PAIR.crop((n(100), n(100), n(100), n(100))),
    "to_array": lambda n: PAIR.to_array((n(100), n(100), n(100), n(100))).tolist(),
    "no array": lambda n: PAIR.to_array((n(0), n(0), n(0), n(5))).shape,
    "from_array": lambda n: Pattern.from_array([[1] * 99], at=(n(100), n(100))),
    "from_cells": lambda n: Pattern.from_cells([(n(-100), n(100)), (n(1), n(2), n(1))]),
    "with_cell": lambda n: GLIDER.with_cell(n(100), n(100), n(1)),
    "place": lambda n: GLIDER.place(
        GLIDER, (n(50), n(9)), generations=n(-100), repeats=[(n(100), n(100), n(0))]
    ),
    "find": lambda n: PAIR.find(GLIDER, limit=n(1)),
    "replace": lambda n: PAIR.replace(GLIDER, "block", offset=(n(100), n(100))),
    "analyze": lambda n: GLIDER.analyze(max_generations=n(100), period=n(4)),
    "show": lambda n: PAIR.show((n(100), n(20))),
    "render": lambda n: GLIDER.render("gif", cell_size=n(9), frames=n(2), every=n(2), fps=n(5)),
    "window": lambda n: PAIR.render(window=(n(100), n(100), n(99), n(99)), size=(n(99), n(99))),
    "plot": lambda n: GLIDER.plot(n(100)),
    "colour": lambda n: GLIDER.rule.colour(n(1)),
    "search": lambda n: life.search(n(2), root="k", first=n(127), shard=(n(1), n(2))),
    "configure": lambda n: life.configure(threads=n(1)),
}


@pytest.mark.parametrize("kind", [np.int8, Index])
@pytest.mark.parametrize("name", CALLS)
def test_any_integer_gives_what_an_int_does(name: str, kind: Callable[[int], Any]) -> None:
    assert CALLS[name](kind) == CALLS[name](int)


def test_small_integers_do_not_overflow_and_floats_are_none() -> None:
    small: Any = np.int8
    unsigned: Any = np.uint8
    assert PAIR[small(-100) : small(100), :] == GLIDER
    assert GLIDER.rotate(unsigned(90)) == GLIDER.orient("rotate90")
    assert len(PAIR.find(GLIDER, limit=10**30)) == 2
    for name in ("slice", "rotate", "crop", "shift", "configure"):
        with pytest.raises(TypeError):
            CALLS[name](float)


def test_a_name_of_digits_stays_text() -> None:
    assert Pattern(ONE_O_ONE).analyze().name == "101"
    ash = Pattern(ONE_O_ONE).place("block", (40, 0)).analyze(objects=True)
    assert {it.name for it in ash.census or []} == {"101", "block"}
    assert {it.name for it in ash.objects or []} == {"101", "block"}
    haul = life.search(2, root="7")
    assert haul.root == "7" and haul.longest[0].soup in ("70", "71")


def test_every_number_of_a_report_is_an_int() -> None:
    asked: dict[str, Any] = {"objects": True, "rule_range": True}
    names = "pulsar", "glider", "rpentomino", "diehard", "gosper", "blinkerpuffer"
    reports: list[object] = [Pattern(name).analyze(**asked) for name in names]
    reports += [Pattern("acorn").analyze(max_generations=9), life.search(3, root="k")]
    texts: list[str] = json.dumps(reports, default=vars).split('"')
    assert "lane" in texts and "max_gens" in texts and "gain" in texts
    assert [text for text in texts if text.removeprefix("-").isdigit()] == []


def test_patterns_on_opposite_backgrounds_are_neither_equal_nor_combined() -> None:
    even = Pattern("o!", "B0/S")
    odd = even.advance().crop((0, 0, 0, 0)).with_cell(0, 0)
    assert odd.cells() == even.cells()
    assert odd != even and len({odd, even}) == 2
    assert even.advance(2).crop((0, 0, 0, 0)).with_cell(0, 0) == even
    for combine in (operator.or_, operator.and_, operator.sub, operator.xor):
        with pytest.raises(life.InvalidError, match="background"):
            combine(even, odd)
    assert odd | odd == odd


def test_an_error_names_no_option_of_the_program() -> None:
    life.configure(memory=10**7)
    calls: list[Callable[[], object]] = [
        lambda: GLIDER.plot(9, size=(50, 50)),
        lambda: GLIDER.show((2, 2)),
        lambda: GLIDER.render(size=(9000, 9000)),
        lambda: PAIR.render(cell_size=1000),
    ]
    for call in calls:
        with pytest.raises(life.LimitError) as caught:
            call()
        assert "--" not in str(caught.value)
