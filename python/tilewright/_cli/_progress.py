"""A progress bar on standard error, shown only on a terminal and only once a run proves long."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from tqdm import tqdm

    from .._base._run import OnProgress
    from .._base._values import Progress

_PATIENCE = 0.5  # seconds
_WITH_SHARE = "{desc} {percentage:5.1f}% |{bar}| {elapsed} so far, {remaining} left{postfix}"
_WITHOUT_SHARE = "{desc}: {elapsed} so far{postfix}"


class ProgressBar:
    """`with ProgressBar("counting", "placements") as progress:` gives a `progress` callback, or None off a terminal.

    Once `note` is set, the line shows that in place of the number of units.
    """

    def __init__(self, doing: str, unit: str) -> None:
        self._doing, self._unit = doing, unit
        self.note = ""
        self._bar: tqdm[NoReturn] | None = None

    def __enter__(self) -> OnProgress | None:
        return self._show if sys.stderr.isatty() else None

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def _show(self, progress: Progress) -> None:
        if progress.seconds < _PATIENCE:
            return
        layout = _WITHOUT_SHARE if progress.done is None else _WITH_SHARE
        if self._bar is None:
            from tqdm import tqdm

            self._bar = tqdm(
                desc=self._doing, total=1.0, initial=progress.done or 0, bar_format=layout, leave=False, smoothing=0
            )
        self._bar.bar_format = layout
        self._bar.n = progress.done or 0
        self._bar.set_postfix_str(self.note or f"{progress.nodes:,} {self._unit}")
