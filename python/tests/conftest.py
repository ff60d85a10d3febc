import signal
from collections.abc import Iterator
from pathlib import Path

import pytest

import life_explorer as life

# A job in the background inherits Ctrl-C as ignored, and the tests that send it would never end.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def fresh_start(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[None]:
    """Each test has an empty folder, and leaves the default settings."""
    monkeypatch.chdir(tmp_path)
    yield
    life.configure()


@pytest.fixture
def own_rule(tmp_path: Path) -> life.Rule:
    """A rule of three states that turn into each other, whose file is gone."""
    path = tmp_path / "Cycle.rule"
    rows = "".join(f"{state},a,b,c,d,{3 - state}\n" for state in (1, 2))
    variables = "".join(f"var {name}={{0,1,2}}\n" for name in "abcd")
    head = "@RULE Cycle\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n"
    path.write_text(head + variables + rows)
    rule = life.Rule(path)
    path.unlink()
    return rule
