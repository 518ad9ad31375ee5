"""The `image` format: whatever Pillow opens. This file recovers the levels that the file holds."""

from __future__ import annotations

import io
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from ..._base._errors import InputError
from ..._io._text import Notify
from .._model import Sheet, check_size
from ._options import Reading

if TYPE_CHECKING:
    from PIL.Image import Image

_MOST_PIXELS_A_BYTE = {"raw": 8, "ppm_plain": 1, "ppm": 1, "zip": 8 * 1032, "gif": 4096}  # by Pillow's name for a codec
_pillow_settings = threading.RLock()


def is_image(data: bytes) -> bool:
    try:
        with _opened(data):
            return True
    except InputError:
        return False


def read_image(data: bytes, reading: Reading, notify: Notify) -> Sheet:
    with _opened(data) as image:
        from ._pixels import deep_colour, pixels_of, to_sheet

        _check_header(image, len(data))
        if (frames := getattr(image, "n_frames", 1)) > 1:
            notify(f"the image has {frames:,} frames, and only the first was read")
        packing, top = _packing(image), _top_level(image)
        if re.fullmatch(r"(?:RGB[AX]?|LA);16[BLN]", packing):
            pixels = deep_colour(_upright(image), _low_bytes(data, packing))
        else:
            pixels = pixels_of(_upright(image), top)
            if top and top > 255 and image.mode == "RGB":
                notify(
                    f"the colours run to {top:,}, but were read in 256 steps, so close values merge: save it as grey"
                )
        return to_sheet(pixels, reading, notify)


def sheet_of_image(image: Image, notify: Notify) -> Sheet:
    """A Pillow image, read as its file would be. It is left as it is."""
    from ._pixels import pixels_of, to_sheet

    check_size(image.height, image.width)
    if ";16" in _packing(image) and (file := getattr(image, "fp", None)) and not image.tell():
        file.seek(0)  # it is not loaded yet, so the bits that loading would drop are still to be had
        return read_image(file.read(), Reading(), notify)
    copy = image.convert("LA") if image.mode == "La" else image.copy()  # the only mode that Pillow converts `La` to
    copy.format = image.format
    copy.getexif().update(image.getexif())
    return to_sheet(pixels_of(_upright(copy), None), Reading(), notify)


@contextmanager
def _opened(data: bytes) -> Iterator[Any]:
    """Pillow's limit on pixels is far below a sheet's, and can only be set for the whole process."""
    try:
        from PIL import Image, UnidentifiedImageError
    except ImportError:
        raise InputError("reading an image needs Pillow: pip install 'tilewright[image]'") from None
    with _pillow_settings:
        before, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
        try:
            with Image.open(io.BytesIO(data)) as image:
                yield image
        except (InputError, MemoryError):
            raise
        except UnidentifiedImageError:
            raise InputError("this is not an image that Pillow can open") from None
        except Exception as error:  # each of Pillow's decoders has its own way to fail
            raise InputError(f"the image cannot be read: {error}") from None
        finally:
            Image.MAX_IMAGE_PIXELS = before


def _check_header(image: Any, length: int) -> None:
    if image.format == "EPS":  # Pillow would start Ghostscript on it
        raise InputError("PostScript is not read: save the picture as PNG")
    check_size(image.height, image.width)
    most = _MOST_PIXELS_A_BYTE.get(image.tile[0][0]) if image.tile else None
    if most and image.height * image.width > most * length:
        raise InputError(f"the image is cut short: {length:,} bytes cannot hold {image.height} x {image.width} pixels")


def _upright(image: Image) -> Image:
    from PIL import ImageOps

    image.load()
    ImageOps.exif_transpose(image, in_place=True)
    return image


def _packing(image: Any) -> str:
    """Pillow's "raw mode": how the file stores a pixel. Only an image that is not yet loaded knows it."""
    arguments = image.tile[0][3] if getattr(image, "tile", None) else ""
    return str(arguments[0] if isinstance(arguments, tuple) and arguments else arguments)


def _top_level(image: Any) -> int | None:
    """The file's level for white, where Pillow stretches that to 255 or 65,535."""
    if image.format == "PPM" and image.tile[0][0].startswith("ppm") and image.mode != "1":
        return int(image.tile[0][3][1])
    return {"L;2": 3, "L;4": 15}.get(_packing(image))


def _low_bytes(data: bytes, packing: str) -> Image:
    """Pillow keeps only the high byte of 16-bit colour. Told the other byte order, it keeps the low one."""
    from PIL import Image

    is_little = packing[-1] == "L" or (packing[-1] == "N" and sys.byteorder == "little")
    other = "RGBA" if packing == "LA;16B" else packing[:-1] + "LB"[is_little]
    with _opened(data) as image:
        for at, tile in enumerate(image.tile):
            fields = (*tile[:3], other if isinstance(tile[3], str) else (other, *tile[3][1:]))
            image.tile[at] = tile._make(fields) if hasattr(tile, "_make") else fields
        low = _upright(image).copy()
    # Grey with alpha has no other byte order, but as RGBA its second band is the grey's low byte.
    return Image.merge("RGB", [low.getchannel(1)] * 3) if other == "RGBA" else low
