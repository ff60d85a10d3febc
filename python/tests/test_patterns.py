"""Reading, measuring, editing and comparing."""

import random
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import pytest

import life_explorer as life
from life_explorer import Pattern

GLIDER = Pattern("bo$2bo$3o!")
Cells = set[tuple[int, int]]


def soup(seed: int) -> Cells:
    chance = random.Random(seed)
    return {(chance.randint(-8, 8), chance.randint(-8, 8)) for _ in range(120)}


def step(cells: Cells) -> Cells:
    near = Counter((x + dx, y + dy) for x, y in cells for dx in (-1, 0, 1) for dy in (-1, 0, 1))
    return {cell for cell, count in near.items() if count == 3 or count == 4 and cell in cells}


def test_every_kind_of_source_gives_the_pattern() -> None:
    GLIDER.save("glider.mc.gz")
    path = Path("glider.mc.gz")
    for source in ("glider", "glider.mc.gz", path, path.read_bytes(), GLIDER.to_text(), GLIDER):
        assert Pattern(source) == GLIDER
    assert [p.population for p in Pattern.read_all(b"xs4_33\nxq4_153\n")] == [4, 5]
    assert (Pattern("glider").name, Pattern("glider").author) == ("Glider", "Richard Guy, 1970")


def test_advancing_agrees_with_a_plain_stepper_and_changes_no_pattern() -> None:
    expected, patterns = [soup(1)], [Pattern.from_cells(soup(1))]
    for _ in range(40):
        expected.append(step(expected[-1]))
        patterns.append(patterns[-1].advance())
    assert [set(pattern) for pattern in patterns] == expected
    assert [pattern.generation for pattern in patterns] == list(range(41))
    assert patterns[20].advance(20) == patterns[0].advance(40) == patterns[40]


@pytest.mark.parametrize("far", [2**63 - 1, 2**63, -(2**63), -(2**63) - 1, 2**71, -(10**100)])
def test_integers_of_any_size_cross_both_ways(far: int) -> None:
    moved = GLIDER.shift(far, -far)
    assert moved.bounding_box == (far, -far, 3, 3)
    assert moved[far + 1, -far] == 1 and (far, -far) not in moved
    assert GLIDER.advance(4 * abs(far)).generation == 4 * abs(far)


def test_operators_and_slices_are_those_of_sets() -> None:
    a, b = soup(2), soup(3)
    p, q = Pattern.from_cells(a), Pattern.from_cells(b)
    assert [set(p | q), set(p & q), set(p - q), set(p ^ q)] == [a | b, a & b, a - b, a ^ b]
    assert set(p[-3:4, :2]) == {(x, y) for x, y in a if -3 <= x < 4 and y < 2}
    assert set(p[5, 0:]) == {(x, y) for x, y in a if x == 5 and y >= 0}
    assert p[:, :] == p and not p[4:4, :] and not p[100:, :] and not Pattern()[:, :]


def test_equality_and_hashing_follow_rule_cells_and_position() -> None:
    later, other_rule = GLIDER.advance(4).shift(-1, -1), GLIDER.with_rule("B36/S23")
    assert len({GLIDER, later, GLIDER.shift(1, 0), other_rule}) == 3
    assert later == GLIDER != other_rule and GLIDER != "glider"


def test_turns_keep_the_corner() -> None:
    hook = Pattern("3o$o!").shift(5, 7)
    assert hook.rotate(90) == hook.rotate(-270) == Pattern("2o$bo$bo!").shift(5, 7)
    assert hook.flip() == Pattern("3o$2bo!").shift(5, 7)
    assert hook.flip("vertical") == hook.flip().rotate(180)
    assert hook.flip("diagonal") == hook.rotate(90).flip()


def test_rules_and_states(own_rule: life.Rule) -> None:
    assert Pattern("glider", "23/36").rule == "B36/S23"
    assert life.Rule("R5,C0,M1,S34..58,B34..45,NM").range == 5
    assert life.Rule("B3/S23:T10,6").board == (-5, -3, 10, 6)
    assert Pattern("glider", marks=True).advance(4).state_counts()[2] > 0
    pattern = Pattern.from_cells([(0, 0), (3, 1, 2)], own_rule).with_cell(1, 0, 2)
    assert pattern.rule.states == 3
    assert pattern.advance().states() == [(0, 0, 2), (1, 0, 1), (3, 1, 1)]


def test_each_place_that_is_found_can_be_placed_again() -> None:
    field = Pattern().place("glider", (9, 9), generations=1, orientation="rotate90")
    field = field.place("glider", (40, -7), repeats=[(3, 10, 0)])
    places = field.find("glider", any_phase=True, any_orientation=True)
    rebuilt = Pattern()
    for left, top, phase, orientation in places:
        rebuilt = rebuilt.place("glider", (left, top), generations=phase, orientation=orientation)
    assert len(places) == 4 and rebuilt == field
    assert field.find("glider", limit=2) == places[:2]
    assert field.replace("glider", "block").count("block") == field.count("glider") == 3


def test_an_analysis_has_integers_and_none_for_what_does_not_apply() -> None:
    ship = GLIDER.analyze()
    assert (ship.kind, ship.apgcode, ship.period, ship.lifespan) == (
        "spaceship",
        "xq4_153",
        4,
        None,
    )
    assert ship.displacement == life.Record(x=1, y=1)
    assert Pattern("lidka").analyze(max_generations=100).limit == "max_gens"
    assert len(GLIDER.collide("glider")) == 71


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: Pattern("glidr"), FileNotFoundError, "glider"),
        (lambda: Pattern("glider", "B9/S"), life.RuleError, "B9/S"),
        (lambda: Pattern(b"x = 3, y = 3\nbo$2b?!"), life.ParseError, "line 2"),
        (lambda: GLIDER.advance(-1), life.InvalidError, "negative"),
        (lambda: GLIDER.advance(2**5000), life.LimitError, "limit"),
        (lambda: GLIDER.advance(1e30), TypeError, "float"),  # type: ignore[arg-type]
        (lambda: GLIDER[4], TypeError, "advance"),  # type: ignore[call-overload]
        (lambda: GLIDER.rotate(45), life.InvalidError, "rotate90"),
        (lambda: GLIDER.with_cell(0, 0, 2), life.InvalidError, "no state 2"),
        (lambda: GLIDER.with_rule("B3/S23:T2,2"), life.InvalidError, "grid"),
        (lambda: GLIDER.to_text("png"), life.InvalidError, "format"),
        (lambda: GLIDER.save("missing/glider.rle"), OSError, "missing"),
        (lambda: GLIDER.with_cell(0, 0, 256), life.InvalidError, "state 256"),
        (lambda: GLIDER.render("gif", fps=-1), life.InvalidError, "fps cannot be -1"),
        (lambda: life.search(-1), life.InvalidError, "soups cannot be -1"),
        (lambda: life.search(9, shard=(1, 2)), life.InvalidError, "root"),
        (lambda: Pattern([(0, 0)]), TypeError, "from_cells"),  # type: ignore[arg-type]
        (lambda: life.configure(threads=0), life.InvalidError, "at least 1"),
    ],
)
def test_errors_name_their_cause(
    call: Callable[[], object], error: type[Exception], words: str
) -> None:
    with pytest.raises(error, match=words):
        call()


def test_cells_at_any_distance_make_the_same_pattern_again() -> None:
    spread = Pattern("rpentomino").advance(10**50)
    assert Pattern.from_cells(spread.cells()) == spread


def test_an_answer_too_large_for_memory_is_refused() -> None:
    vast = Pattern("gosper").advance(10**20)
    calls = vast.cells, vast.to_text, vast.to_array, lambda: vast.find("glider", any_phase=True)
    for call in calls:
        with pytest.raises(life.OutOfMemoryError, match="configure"):
            call()
    with pytest.raises(life.LimitError, match="max_size"):
        vast.save("vast.rle")


def test_what_a_format_loses_is_a_warning_at_the_callers_line() -> None:
    with pytest.warns(life.LifeWarning, match="cannot hold") as caught:
        GLIDER.advance(8).to_text("cells")
    assert caught[0].filename == __file__


def test_marks_are_saved_and_drawn_but_not_counted() -> None:
    text = "x = 5, y = 3, rule = LifeHistory\nD2$2.3A!"
    later, marked = Pattern(text).advance(3), Pattern(text, marks=True).advance(3)
    assert (later.population, marked.population) == (3, 6)
    assert (later.to_text(), later.show()) == (marked.to_text(), marked.show())
    assert Pattern(later, marks=True) == marked
    assert "B3/S23" in Pattern(text, marks=False).to_text()


def test_a_board_keeps_its_edges_under_another_rule() -> None:
    for rule in ("B36/S23", life.Rule("B36/S23")):
        assert Pattern("[[1,1,1]]", rule).advance(1).population == 1
    assert Pattern("block").count("[[1,1],[1,1]]") == 1
