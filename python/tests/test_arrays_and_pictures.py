import subprocess
import sys
from pathlib import Path

import numpy
import pytest

import life_explorer as life
from life_explorer import Pattern


def test_a_torus_steps_as_numpy_does() -> None:
    board = numpy.random.default_rng(1).random((21, 40)) < 0.4
    pattern = Pattern.from_array(board, "B3/S23:T40,21")
    for _ in range(10):
        near = sum(numpy.roll(board, (dy, dx), (0, 1)) for dx in (-1, 0, 1) for dy in (-1, 0, 1))
        board = (near == 3) | (board & (near == 4))
    assert numpy.array_equal(pattern.advance(numpy.int64(10)), board)  # type: ignore[arg-type]


def test_a_window_of_states_goes_in_and_out_in_any_memory_order() -> None:
    states = numpy.random.default_rng(2).integers(0, 4, (50, 70)).T[::2]
    pattern = Pattern.from_array(states, "345/2/4", at=(10**30, -5))
    assert numpy.array_equal(pattern.to_array((10**30, -5, 50, 35)), states)
    assert pattern[10**30 + 7, -2] == states[3, 7]
    assert not pattern.with_array(numpy.zeros((35, 50)), (10**30, -5))
    assert Pattern().to_array().shape == (0, 0)


@pytest.mark.parametrize("array", [[1, 0], [[256]], [[-1]], [[0.5]], [[2]], [["1"]], [[numpy.nan]]])
def test_an_array_of_other_things_is_refused(array: list[float]) -> None:
    with pytest.raises(life.InvalidError):
        Pattern.from_array(array)


def test_importing_needs_no_numpy() -> None:
    script = "import sys; sys.modules['numpy'] = None; import life_explorer as life\n"
    script += "print(life.Pattern('glider').advance(8).population)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "5\n"


def test_pictures_show_in_notebooks_and_save() -> None:
    glider = Pattern("glider")
    for pattern in glider, Pattern(), Pattern("gosper").advance(10**30):
        assert pattern._repr_png_().startswith(b"\x89PNG")
    assert glider.render(size=(96, 64))[16:24] == bytes([0, 0, 0, 96, 0, 0, 0, 64])
    assert glider.render(window=(0, 0, 40, 20), cell_size=0.5, size=(96, 64)).format == "png"
    assert list(glider.render("gif")._repr_mimebundle_()) == ["image/gif"]
    assert "<svg" in glider.plot(100)._repr_mimebundle_()["image/svg+xml"]
    assert "population 5" in glider.show()
    picture = glider.render("svg")
    picture.save("glider.svg")
    assert Path("glider.svg").read_bytes() == picture
    with pytest.raises(life.InvalidError):
        picture.save("glider.png")
