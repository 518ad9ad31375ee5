"""Exact, fast solvers for edge-matching puzzles (`jigsaw`) and for cutting a sheet into chessboards (`boards`)."""

from typing import TYPE_CHECKING

from ._base._errors import InputError, TilewrightError, TimeLimitExceeded
from ._base._lazy import lazy_exports
from ._base._pickling import formerly_in
from ._base._values import Outcome, Progress, Verdict
from ._base._version import VERSION

__version__ = VERSION
__all__ = ["InputError", "Outcome", "Progress", "TilewrightError", "TimeLimitExceeded", "Verdict", "boards", "jigsaw"]

formerly_in(__name__, "_values")

if TYPE_CHECKING:
    from . import boards, jigsaw
else:
    __getattr__, __dir__ = lazy_exports(globals(), {"boards": "boards", "jigsaw": "jigsaw", "testing": "testing"})
