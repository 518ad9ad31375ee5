"""The sequence that `squares` returns, and the arguments of both engines."""

import pickle
import struct
from collections.abc import Sequence

import numpy as np
import pytest

from tilewright import InputError, TimeLimitExceeded, boards
from tilewright.boards import Sheet, Square, reference
from tilewright.boards._squares import Squares

SHEET = Sheet([[0, 0, 0, 1], [1, 0, 1, 0], [0, 1, 0, 0]])
CUTS = [(0, 2, 2), (1, 0, 2), (0, 0, 1), (0, 1, 1), (2, 2, 1), (2, 3, 1)]


@pytest.fixture(params=["narrow", "wide"])
def squares(request):
    return boards.squares(SHEET) if request.param == "narrow" else Squares("q", struct.pack("<18q", *sum(CUTS, ())))


def test_it_is_a_sequence_of_squares(squares):
    assert isinstance(squares, Sequence)
    assert (len(squares), list(squares), list(reversed(squares))) == (6, CUTS, CUTS[::-1])
    assert [squares[index] for index in range(-6, 6)] == CUTS * 2
    assert type(squares[np.int8(0)]) is type(next(iter(squares))) is Square
    assert (squares.index((0, 0, 1)), Square(1, 0, 2) in squares) == (2, True)
    assert repr(squares[:1]) == "<Squares, 1 in all: [Square(row=0, col=2, size=2)]>"
    for index in 6, -7, 10**30:
        with pytest.raises(IndexError):
            squares[index]
    with pytest.raises(TypeError):
        squares[1.0]


def test_slices(squares):
    bounds = [None, -9, -2, 0, 1, 4, 9]
    for part in (slice(start, stop, step) for start in bounds for stop in bounds for step in (None, 2, -1, -4)):
        assert list(squares[part]) == CUTS[part]
        assert list(squares[part][part]) == CUTS[part][part]


def test_it_is_an_immutable_value(squares):
    assert squares == boards.squares(SHEET) == CUTS
    assert reference.squares(SHEET) == squares == pickle.loads(pickle.dumps(squares))
    assert hash(squares) == hash(tuple(CUTS))
    for other in squares[1:], squares[::-1], CUTS[::-1], None:
        assert squares != other
    with pytest.raises(TypeError):
        squares[0] = CUTS[1]
    with pytest.raises(AttributeError):
        squares._data = b""


def test_numpy_views_it_without_a_copy(squares):
    view = np.asarray(squares)
    assert (view.shape, view.dtype.kind, view.flags.writeable) == ((6, 3), "i", False)
    assert list(map(tuple, view)) == CUTS
    assert np.shares_memory(view, np.asarray(squares))
    assert np.asarray(squares[:0]).shape == (0, 3)


def test_a_view_outlives_the_sequence():
    view = np.asarray(boards.squares(Sheet(np.zeros((300, 300)))))
    boards.squares(Sheet(np.zeros((100, 900))))
    assert (view[:, 0] * 300 + view[:, 1] == np.arange(90_000)).all()


@pytest.mark.parametrize("engine", [boards, reference])
def test_nothing_to_cut(engine):
    assert engine.solve(Sheet([[0, 0]]), pattern="solid") == {}
    assert list(engine.squares(SHEET, min_size=10**30)) == []


@pytest.mark.parametrize("engine", [boards, reference])
def test_bad_arguments(engine):
    for function in engine.solve, engine.squares:
        with pytest.raises(InputError, match="must be a Sheet"):
            function("0101")
        for name, value in ("pattern", "plaid"), ("time_limit", -1):
            with pytest.raises(InputError, match=name):
                function(SHEET, **{name: value})
        with pytest.raises(TimeLimitExceeded):
            function(SHEET, time_limit=0)
    for value in 0, 2.0:
        with pytest.raises(InputError, match="min_size"):
            engine.squares(SHEET, min_size=value)
