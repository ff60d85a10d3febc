import copy
import multiprocessing
import pickle

import pytest

import life_explorer as life
from life_explorer import Pattern


def facts(pattern: Pattern) -> tuple[object, ...]:
    return pattern, pattern.generation, pattern.name, pattern.comments, pattern.advance(3)


def test_a_pattern_comes_back_whole(own_rule: life.Rule) -> None:
    for pattern in [
        Pattern(),
        Pattern("gosper").advance(10**30).shift(-(10**40), 7),
        Pattern("glider", "B3/S23:T11,8").advance(17),
        Pattern("glider", "B3/S23:K12*,9").advance(30),
        Pattern("glider", "B017/S01").advance(3),
        Pattern("glider", marks=True).advance(9),
        Pattern("glider", "R2,C3,S2-5,B4,NM").advance(2),
        Pattern.from_cells([(0, 0, 1), (5, -9, 2)], own_rule),
    ]:
        assert facts(pickle.loads(pickle.dumps(pattern))) == facts(pattern)
        assert copy.deepcopy(pattern) == pattern


def test_rules_analyses_and_errors_pickle(own_rule: life.Rule) -> None:
    assert pickle.loads(pickle.dumps(own_rule)).states == 3
    fate = Pattern("diehard").analyze()
    assert pickle.loads(pickle.dumps(fate)) == fate
    error = pickle.loads(pickle.dumps(life.ParseError("bad", 2, 3)))
    assert (str(error), error.line, error.column) == ("line 2, column 3: bad", 2, 3)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_other_processes_advance_patterns(method: str) -> None:
    field = Pattern().place("acorn", repeats=[(20, 50, 1), (20, 3, 47)])
    jobs = [(field, 500), (Pattern("gosper"), 10**20)]
    # By now this thread has helpers, which a forked child lacks.
    expected = [pattern.advance(generations) for pattern, generations in jobs]
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.starmap(Pattern.advance, jobs) == expected
