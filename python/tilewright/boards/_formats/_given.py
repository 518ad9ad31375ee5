"""Whatever a caller may give in place of a `Sheet`: an array, nested lists or a Pillow image."""

import sys
import warnings
from typing import Any

from ..._base._errors import InputError, quoted
from .._model import Sheet


def as_sheet(item: Any, name: str = "sheet") -> Sheet:
    """`name` is the argument's, for the message. An image is read as its file would be, warnings and all."""
    if isinstance(item, Sheet):
        return item
    if _is_image(item):
        from ._image import stack_of_image

        notices: list[str] = []
        try:
            (sheet,) = stack_of_image(item, notices.append).sheets()
        except InputError as error:
            advice = "; in memory, give a comparison such as numpy.asarray(image) > 0" * ("--ones" in str(error))
            raise InputError(f"{error}{advice}") from None
        for notice in notices:
            warnings.warn(notice, stacklevel=3)
        return sheet
    if isinstance(item, list | tuple) and item and isinstance(item[0], Sheet):
        raise InputError(f"{name} must be one Sheet, not a list of them: {quoted(item)}")
    if not (isinstance(item, list | tuple) or _dimensions(item) is not None):
        raise InputError(f"{name} must be a Sheet, a 2-D array or an image, not {quoted(item)}")
    return Sheet(item)


def is_one_sheet(item: Any) -> bool:
    """Whether it stands for one sheet, and not for a list of them."""
    return _dimensions(item) == 2


def _dimensions(item: Any, deepest: int = 3) -> int | None:
    """None for what is no array. Nested lists are judged by their first items, and no array is computed."""
    if isinstance(item, Sheet) or _is_image(item):
        return 2
    if isinstance(item, list | tuple):
        return 1 + ((_dimensions(item[0], deepest - 1) or 0) if item and deepest else 0)
    if hasattr(item, "__array__"):
        return len(item.shape) if hasattr(item, "shape") else 2
    try:
        return memoryview(item).ndim
    except (TypeError, ValueError, BufferError):
        return None


def _is_image(item: object) -> bool:
    """Whoever has an image has imported Pillow, so this need not."""
    return "PIL.Image" in sys.modules and isinstance(item, sys.modules["PIL.Image"].Image)
