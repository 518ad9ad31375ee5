"""Cutting an array of sheets, with arrays for answers."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, SupportsIndex

import numpy
from numpy.typing import NDArray

from .._base._choices import Pattern
from .._base._clock import Reporter
from .._base._errors import InputError
from .._base._run import OnProgress, thread_count
from ._allowed import rules_for
from ._arrays import as_array, stacks
from ._engines import Native
from ._listing import is_wide
from ._model import ArrayLike, Stack

_CELLS_A_TASK = 1 << 23  # about a millisecond of packing


def solve_array(
    stack: "ArrayLike | Sequence[ArrayLike]",
    *,
    pattern: Pattern = "checker",
    max_size: SupportsIndex | None = None,
    sizes: Iterable[SupportsIndex] | None = None,
    time_limit: float | None = None,
    threads: SupportsIndex | None = None,
    progress: OnProgress | None = None,
) -> NDArray[numpy.int64]:
    """`solve` for each sheet of `stack`, an array of the shape (n, rows, cols).

    The result has the shape (n, shorter side + 1), and at [item, size] the count of that size. `pattern`, `max_size`,
    `sizes`, `threads` and `progress` are as in `solve`. `time_limit` is for each sheet. An error names its item.

    >>> boards.solve_array([[[0, 1], [1, 0]], [[0, 0], [1, 0]]])
    array([[0, 0, 1],
           [0, 4, 0]])
    """
    engine, array = Native(rules_for(pattern, 1, max_size, sizes), time_each=time_limit), as_array(stack)
    table = engine.count_table(_packed(array, threads), None, threads, progress)
    return numpy.asarray(table).view(numpy.int64).reshape(len(array), min(array.shape[1:]) + 1)


def squares_array(
    stack: "ArrayLike | Sequence[ArrayLike]",
    *,
    pattern: Pattern = "checker",
    min_size: SupportsIndex = 1,
    max_size: SupportsIndex | None = None,
    sizes: Iterable[SupportsIndex] | None = None,
    time_limit: float | None = None,
    threads: SupportsIndex | None = None,
    progress: OnProgress | None = None,
) -> NDArray[numpy.int32 | numpy.int64]:
    """`squares` for each sheet of `stack`, as one array with a row for each cut: item, row, col and size.

    Items count from 0, and each one's cuts are in cutting order, down to `min_size`. `pattern`, `max_size`, `sizes`,
    `time_limit`, `threads` and `progress` are as in `solve_array`.

    >>> boards.squares_array([[[0, 0], [1, 0]], [[0, 1], [1, 0]]], min_size=2).tolist()
    [[1, 0, 0, 2]]
    """
    engine, array = Native(rules_for(pattern, min_size, max_size, sizes), time_each=time_limit), as_array(stack)
    reporter, wide, done = Reporter(progress), is_wide(*array.shape), 0
    # Cutting and listing take about as long as each other.
    while_cutting = progress and (lambda now: reporter.report((now.done or 0) / 2, now.nodes))
    cuts = engine.cuts(_packed(array, threads), None, threads, while_cutting)
    try:
        table = numpy.empty((cuts.total, 4), "<i8" if wide else "<i4")
    except MemoryError:
        raise MemoryError(f"there is not enough memory to list {cuts.total:,} squares: raise min_size") from None
    while len(some := numpy.frombuffer(cuts.take(0, wide), table.dtype).reshape(-1, 4)):
        table[done : done + len(some)] = some
        done += len(some)
        reporter.report(0.5 + done / len(table) / 2, len(table))
    return table


def _packed(array: NDArray[Any], threads: SupportsIndex | None) -> list[Stack]:
    """Packing takes a tenth as long as cutting, so it is shared too. NumPy releases the interpreter for it."""
    step = max(_CELLS_A_TASK // (array.shape[1] * array.shape[2]), 1)
    starts = range(0, len(array), step)
    if (workers := min(thread_count(threads), len(starts) // 2)) > 1:
        from concurrent.futures import ThreadPoolExecutor

        # If an item is faulty, the pass below names it. If the system refuses a thread, it does the work.
        with suppress(InputError, RuntimeError), ThreadPoolExecutor(workers) as pool:
            parts = pool.map(lambda start: list(stacks(array[start : start + step])), starts)
            return [stack for part in parts for stack in part]
    return list(stacks(array))
