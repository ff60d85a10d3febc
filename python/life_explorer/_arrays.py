"""NumPy arrays of states. NumPy is imported when it is first needed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _native
from ._errors import InvalidError

if TYPE_CHECKING:
    import numpy
    from numpy.typing import ArrayLike, NDArray


def pasted(pattern: _native.Pattern, array: ArrayLike, left: int, top: int) -> _native.Pattern:
    import numpy

    given = numpy.asarray(array)
    if given.ndim != 2 or given.dtype.kind not in "biuf":
        raise InvalidError("an array of states has two dimensions, and holds numbers")
    with numpy.errstate(invalid="ignore"):
        states = given.astype(numpy.uint8, copy=False)
    if states is not given and (states != given).any():
        raise InvalidError("states are whole numbers from 0 to 255")
    height, width = states.shape
    if states.size == 0:
        return pattern
    return pattern.with_window((left, top, width, height), states.tobytes())


def exported(pattern: _native.Pattern, window: tuple[int, int, int, int]) -> NDArray[numpy.uint8]:
    import numpy

    *_, width, height = window
    states = bytearray() if 0 in (width, height) else pattern.export(window)
    return numpy.frombuffer(states, numpy.uint8).reshape(height, width)
