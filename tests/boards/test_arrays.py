"""`Sheet.from_array`."""

import array
import ctypes
import pickle
import sys
from decimal import Decimal

import numpy as np
import pytest

from tilewright import InputError, boards
from tilewright.boards import Sheet

FLOATS = [f"{order}f{size}" for order in "<>" for size in (2, 4, 8)] + ["longdouble"]
WHOLE = ["bool", *(f"{order}{kind}{size}" for order in "<>" for kind in "iu" for size in (1, 2, 4, 8))]
VIEWS = {
    "plain": lambda grid: grid,
    "transposed": lambda grid: grid.T,
    "strided": lambda grid: grid[1::2, ::3],
    "reversed": lambda grid: grid[::-1, ::-1],
    "broadcast": lambda grid: np.broadcast_to(grid[:, :1], (len(grid), 9)),
    "one cell": lambda grid: grid[:1, :1],
}


def packed_by_numpy(grid):
    return Sheet._trusted(*grid.shape, np.packbits(grid != 0, axis=1).tobytes())


def sample(dtype, rows=37, cols=131):
    """Zeros, and values in which few bits are set."""
    dtype = np.dtype(dtype)
    if dtype.kind == "f":
        values = [0.0, -0.0, 1.0, -2.0, np.inf, -np.inf, np.finfo(dtype).smallest_subnormal]
    else:
        values = [0, 1] if dtype.kind == "b" else [0, 1, np.iinfo(dtype).min, np.iinfo(dtype).max // 2 + 1]
    return np.array(values, dtype)[np.random.default_rng(1).integers(len(values), size=(rows, cols))]


@pytest.mark.parametrize("dtype", WHOLE + FLOATS)
def test_every_type_in_every_layout(dtype):
    grid = sample(dtype)
    grid.flags.writeable = False
    for name, view in VIEWS.items():
        assert Sheet.from_array(view(grid)) == packed_by_numpy(view(grid)), name


@pytest.mark.parametrize("shape", [(3, 300_003), (100_000, 3), (1100, 300)])
def test_arrays_of_several_bands(shape):
    grid = sample("u1", *shape)
    assert Sheet(grid) == Sheet(np.asfortranarray(grid)) == packed_by_numpy(grid)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("nan", [np.nan, -np.nan])
def test_nan_is_an_error_that_names_its_cell(dtype, nan):
    grid = sample(dtype)
    grid[20, 70] = nan
    for given in grid, np.asfortranarray(grid), grid.tolist():
        with pytest.raises(InputError, match="row 20, column 70 is NaN"):
            Sheet.from_array(given)


class Frame:
    def __array__(self):
        return np.array([[1, 0, 1], [0, 0, 1]])


@pytest.mark.parametrize(
    "given",
    [
        [[1, 0, 1], [0, 0, 1]],
        ((True, False, True), (False, False, True)),
        [[-1, 0, 256], [0.0, -0.0, 10**400]],
        [[0.5, 0, Decimal("1e-999")], [0, 0, np.float32(3)]],
        [b"\1\0\2", bytearray(b"\0\0\xff")],
        [np.array([256, 0, 1]), array.array("d", [0, 0, 1])],
        np.array([[1, 0, 1], [0, 0, 1]], object),
        memoryview(b"\1\0\1\0\0\1").cast("B", (2, 3)),
        (ctypes.c_int16 * 3 * 2)((256, 0, 1), (0, 0, 1)),
        Frame(),
    ],
    ids=lambda given: type(given).__name__,
)
def test_lists_and_other_buffers(given):
    assert Sheet.from_array(given) == Sheet._from_row_values([0b101, 0b001], 3)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ([], "0 x 0"),
        ([[]], "1 x 0"),
        (np.zeros((0, 4)), "0 x 4"),
        (np.broadcast_to(np.uint8(1), (65537, 65536)), "4,294,967,296 cells"),
        ([[1, 0], [1]], "row 1 has 1 cell, but row 0 has 2"),
        ([1, 0], "row 0 must be a list"),
        (["01", "10"], "row 0 must be a list"),
        ([{0: 1}], "row 0 must be a list"),
        ([[1, "0"]], "row 0, column 1 is '0'"),
        ([[0], [None]], "row 1, column 0 is None"),
        ([[[1]]], r"row 0, column 0 is \[1\]"),
        (np.zeros(4), "has 1"),
        (np.zeros((2, 2, 3)), "has 3"),
        (np.zeros((2, 2), complex), "booleans, integers or floats"),
        (np.array([["1"]]), "booleans, integers or floats"),
        (np.zeros((2, 2), "datetime64[s]"), "booleans, integers or floats"),
        (np.ma.masked_equal([[1, 2]], 2), "masked"),
        ("0101", "nested lists"),
        (None, "nested lists"),
    ],
    ids=lambda each: each if isinstance(each, str) else type(each).__name__,
)
def test_what_is_no_sheet(given, message):
    with pytest.raises(InputError, match=message):
        Sheet.from_array(given)


@pytest.mark.parametrize("dtype", ["bool", ">i2", "<u8", ">f2", "<f8"])
def test_arrays_need_no_native_module(monkeypatch, dtype):
    monkeypatch.setitem(sys.modules, "tilewright._native", None)
    assert Sheet(sample(dtype).T) == packed_by_numpy(sample(dtype).T)


def test_a_sheet_is_a_value_and_keeps_no_link_to_its_array():
    grid = np.ones((2, 3))
    sheet = Sheet(grid)
    grid[0, 0] = 0
    assert (sheet.rows, sheet.cols) == (2, 3)
    assert {sheet, pickle.loads(pickle.dumps(sheet))} == {Sheet([[1] * 3] * 2)}
    assert sheet != Sheet(grid)
    with pytest.raises(AttributeError):
        sheet.rows = 3


class Lazy:
    """As a Dask array or a netCDF variable is: `__array__` does the work."""

    def __init__(self, compute):
        self.compute, self.calls = compute, 0

    def __array__(self, dtype=None, copy=None):
        self.calls += 1
        return self.compute()


@pytest.mark.parametrize(
    "call", [Sheet, boards.solve, boards.squares, boards.format_input, lambda sheet: boards.check([sheet], [{1: 1}])]
)
def test_what_comes_through_dunder_array(call):
    call(lazy := Lazy(lambda: np.eye(2)))
    assert lazy.calls == 1
    with pytest.raises(InputError, match="masked cells"):
        call(Lazy(lambda: np.ma.masked_equal([[1, 2]], 2)))
    with pytest.raises(ValueError, match="the disk has gone") as caught:
        call(Lazy(lambda: int("the disk has gone")))
    assert not isinstance(caught.value, InputError)
