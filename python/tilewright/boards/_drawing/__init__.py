"""Pictures of a sheet and its cuts."""

from .._model import Sheet
from ._scene import Cutting
from ._svg import to_svg


def draw(item: Sheet, *, pattern: str = "checker", time_limit: float | None = None, threads: int | None = None) -> str:
    """SVG: the sheet, with each cut outlined and shaded by its size. The options are those of `solve`.

    A large sheet is scaled down to about a thousand pixels a side, where cuts too small to see are left out.
    """
    return to_svg(Cutting(item, pattern=pattern, time_limit=time_limit, threads=threads))
