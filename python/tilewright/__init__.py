"""Exact, fast solvers for edge-matching puzzles (`jigsaw`) and for cutting a sheet into chessboards (`boards`)."""

from typing import TYPE_CHECKING

from ._errors import InputError, TilewrightError, TimeLimitExceeded
from ._lazy import lazy_exports
from ._values import Outcome, Progress, Verdict

__version__ = "0.1.0"
__all__ = ["InputError", "Outcome", "Progress", "TilewrightError", "TimeLimitExceeded", "Verdict", "boards", "jigsaw"]

if TYPE_CHECKING:
    from . import boards, jigsaw
else:
    __getattr__, __dir__ = lazy_exports(globals(), {"boards": "boards", "jigsaw": "jigsaw", "testing": "testing"})
