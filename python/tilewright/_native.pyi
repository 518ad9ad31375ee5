import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Final, Literal, final

from ._base._run import Run

def kernels() -> list[str]: ...
def usable_cores() -> int | None: ...

@final
class TextbookEffort:
    solved: Final[bool]
    work: Final[int]

def textbook_effort(
    rows: int, cols: int, labels: bytes, order: int, rim_last: bool, budget: int
) -> TextbookEffort | None: ...

# Boards

_FlatSheet = tuple[int, int, bytes]
_FlatStack = tuple[int, int, int, bytes]
_Rectangle = tuple[int, int, int, int]
_Pair = tuple[int, int]
_Rules = tuple[bool, int, int, list[int] | None, bool, float | None]

@final
class BoardsBytes:
    @property
    def __array_interface__(self) -> dict[str, object]: ...

@final
class BoardsListing:
    @property
    def total(self) -> int: ...
    def take(self, first: int | None, wide: bool) -> bytes: ...
    def take_lines(self, first: int) -> bytes: ...

@final
class BoardsSaved:
    colours: Final[bytes]
    cut: Final[bytes]

@final
class BoardsMatrix:
    def __new__(cls, flat: _FlatSheet, cut: bytes | None, solid: bool, run: Run) -> BoardsMatrix: ...
    if sys.version_info >= (3, 12):
        def __buffer__(self, flags: int, /) -> memoryview: ...

    def score(self, row: int, col: int) -> int: ...
    def find(self, size: _Pair | None, near: _Pair | None) -> _Rectangle | None: ...
    def cut(self, size: _Pair | None, near: _Pair | None) -> _Rectangle | None: ...
    def fits(self, rows: int, cols: int) -> BoardsBytes: ...
    def remove(self, row: int, col: int, rows: int, cols: int) -> None: ...
    def restore(self, row: int, col: int, rows: int, cols: int) -> None: ...
    def paint(self, row: int, col: int, rows: int, cols: int, white: bool) -> None: ...
    def cut_all(self, run: Run) -> dict[int, int]: ...
    def copy(self) -> BoardsMatrix: ...
    def save(self) -> BoardsSaved: ...

def boards_counts(flats: Sequence[_FlatStack], rules: _Rules, run: Run) -> list[dict[int, int]]: ...
def boards_answer(flats: Sequence[_FlatStack], rules: _Rules, first: int, run: Run) -> bytes: ...
def boards_count_table(flats: Sequence[_FlatStack], rules: _Rules, run: Run) -> BoardsBytes: ...
def boards_cuts(flats: Sequence[_FlatStack], rules: _Rules, run: Run) -> BoardsListing: ...
def boards_rectangles(flat: _FlatSheet, run: Run) -> BoardsListing: ...
def boards_largest(flat: _FlatSheet, aspect: _Pair | None, run: Run) -> _Rectangle | None: ...

# Jigsaw. A board is each cell's `piece * 4 + turns`.

class OutOfTime(Exception): ...

@final
class Jigsaw:
    def __new__(
        cls,
        rows: int,
        cols: int,
        labels: Sequence[int],
        hints: list[tuple[int, int, int | None]],
        turn: bool,
        border: bool,
        first_paired: int | None,
        outline: str | None = None,
        spare: bool = False,
        reuse: bool = False,
    ) -> Jigsaw: ...
    def obstacle(self) -> JigsawObstacle | None: ...
    def fit_reordered(self, sides: Sequence[int]) -> int: ...
    def likely_rim(self) -> int | None: ...

@final
class JigsawObstacle:
    kind: Final[str]
    first: Final[int]
    second: Final[int]
    label: Final[int]
    side: Final[int]
    outer_sides: Final[int]
    found: Final[int]
    needed: Final[int]

@final
class JigsawFound:
    status: Final[Literal["solved", "impossible", "timeout"]]
    board: Final[bytes]
    nodes: Final[int]
    techniques: Final[list[tuple[str, int, int]]]
    raised: Final[BaseException | None]

def jigsaw_solve(puzzle: Jigsaw, canonical: bool, seed: int, run: Run) -> JigsawFound: ...
def jigsaw_solutions(puzzle: Jigsaw, run: Run, up_to_rotation: bool = False) -> JigsawSolutions | None: ...
def jigsaw_laid(
    board: bytes, serials: tuple[int, ...], labels: tuple[str, ...]
) -> tuple[tuple[int, ...], tuple[int, ...], tuple[str, ...]]: ...
def jigsaw_solve_each(like: Jigsaw, labels: bytes, canonical: bool, run: Run) -> tuple[bytes, bytes, bytes]: ...
def jigsaw_count_each(like: Jigsaw, labels: bytes, limit: int | None, run: Run) -> tuple[bytes, bytes]: ...
def jigsaw_answers(boards: bytes, cells: int, lines: bytes, pieces: int, words: list[bytes]) -> bytes: ...

@final
class JigsawSolutions:
    def next(self, run: Run) -> JigsawFound | None: ...

# A plan and its parts are the dictionaries of `jigsaw/_counting/_plan.py`. `method` forces one, for tests.
def jigsaw_count(
    puzzle: Jigsaw, limit: int | None, memory: int, run: Run, method: str | None = None
) -> JigsawTally: ...
def jigsaw_least_class_size(puzzle: Jigsaw) -> int: ...
def jigsaw_estimate(puzzle: Jigsaw, memory: int, run: Run) -> JigsawEstimate: ...
def jigsaw_plan(puzzle: Jigsaw, memory: int, run: Run, method: str | None = None) -> Any: ...

@final
class JigsawTally:
    solutions: Final[int]
    twelfths: Final[int]
    nodes: Final[int]
    complete: Final[bool]
    raised: Final[BaseException | None]

@final
class JigsawEstimate:
    nodes: Final[float]
    seconds: Final[float]
    solutions: Final[float]
    method: Final[Literal["walk", "stream", "merge"] | None]
    reliable: Final[bool]

@final
class JigsawUnit:
    def __new__(cls, puzzle: Jigsaw, part: Mapping[str, object], prefixes: list[list[list[int]]]) -> JigsawUnit: ...
    def count(self, limit: int | None, memory: int, run: Run, method: str | None = None) -> JigsawTally: ...

@final
class JigsawNoFullBoard:
    hints: Final[list[int]]
    cells: Final[list[int]]
    pieces: Final[int]

def jigsaw_best(
    puzzle: Jigsaw,
    start: Sequence[int | None],
    goal: tuple[int | None, int, int],
    on_best: Callable[[list[int], int], object],
    run: Run,
) -> tuple[bool, JigsawNoFullBoard | None, list[tuple[str, int, int]], BaseException | None]: ...
