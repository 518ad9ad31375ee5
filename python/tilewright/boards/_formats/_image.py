"""The `image` format: whatever Pillow opens. This file recovers the levels that the file holds."""

from __future__ import annotations

import io
import re
from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import TYPE_CHECKING, Any

from ..._base._clock import Deadline
from ..._base._errors import InputError
from ..._io._text import Notify
from .._model import Stack, check_size
from ._colours import TWO_VALUES, Colours
from ._options import Reading

if TYPE_CHECKING:
    from PIL.Image import Image

# `Image.open` refuses sizes far below a sheet's limit, by a setting of the whole process. These classes have no such
# limit, and `_check_header` stands in for it.
_PLUGINS = {rb"\x89PNG": "Png", rb"P[1-6]\s": "Ppm", rb"BM": "Bmp", rb"GIF": "Gif", rb"\xff\xd8\xff": "Jpeg"}
_MOST_PIXELS_A_BYTE = {"PNG": 8 * 1032, "GIF": 4096, "PPM": 8, "BMP": 8, "TIFF": 8}  # the last two, if not compressed
_BITS_A_SAMPLE, _PHOTOMETRIC = 258, 262  # TIFF tags
_TIFF = (b"II", b"MM")
_NETPBM_HEADER = rb"P[2356](?:(?:\s|#[^\r\n]*+)++([0-9]++)){3}"


class _Source(io.BytesIO):
    """Pillow reads as it decodes, so the time limit can hold within an image."""

    deadline = Deadline(None)

    def read(self, size: int | None = -1, /) -> bytes:
        if self.tell() >> 16:
            self.deadline.check()
        return super().read(size)


def is_image(start: bytes) -> bool:
    try:
        from PIL import Image, UnidentifiedImageError
    except ImportError:
        return False
    try:
        Image.open(io.BytesIO(start)).close()
    except Exception as error:
        return not isinstance(error, UnidentifiedImageError)
    return True


def read_image(chunks: Iterable[bytes], reading: Reading, notify: Notify, deadline: Deadline) -> Stack:
    try:
        from PIL import Image, UnidentifiedImageError
    except ImportError:
        raise InputError("reading an image needs Pillow: pip install 'tilewright[image]'") from None
    source = _Source()
    source.writelines(chunks)
    source.deadline, data = deadline, source.getvalue()
    source.seek(0)
    try:
        return _decoded(source, data, reading, notify)
    except MemoryError:
        raise
    except Exception as error:  # each of Pillow's decoders has its own way to fail
        if source.tell() >> 16:
            deadline.check()
        message = str(error) if isinstance(error, InputError) else f"the image cannot be read: {str(error)[:200]}"
        if isinstance(error, UnidentifiedImageError):
            message = "this is not an image that Pillow can open"
        elif isinstance(error, Image.DecompressionBombError):
            message = "Pillow does not open so large an image of this kind: save it as PNG"
        elif not isinstance(error, InputError) and not reading.format and data[:2] in (b"P1", b"P2", b"P3"):
            message += f" ({data[:2].decode()} begins a Netpbm image: if it is a title, give --format contest or grid)"
        raise InputError(message) from None


def stack_of_image(image: Image, notify: Notify) -> Stack:
    """A Pillow image, read as its file would be. It is left as it is."""
    check_size(image.height, image.width)
    file = getattr(image, "fp", None)
    if image.format in ("PNG", "TIFF") and file and getattr(image, "tile", None) and not image.tell():
        file.seek(0)  # it is not loaded yet, so what loading would drop is still to be had
        return read_image([file.read()], Reading(), notify, Deadline(None))
    copy = image.convert("LA") if image.mode == "La" else image.copy()  # the only mode that Pillow converts `La` to
    copy.format = image.format
    copy.getexif().update(image.getexif())
    return _of_image(copy, None, Reading(), notify, image.format == "PPM")


def _decoded(source: _Source, data: bytes, reading: Reading, notify: Notify) -> Stack:
    from PIL import Image

    image: Any
    if data[:2] in _TIFF:
        from ._pixels import to_stack
        from ._tiff import Tiff, deep_pixels

        if pixels := deep_pixels(data, notify):
            return to_stack(pixels, reading, notify)
        image = Tiff(source)
    elif name := next((name for mark, name in _PLUGINS.items() if re.match(mark, data)), None):
        image = getattr(import_module(f"PIL.{name}ImagePlugin"), f"{name}ImageFile")(source)
    else:
        image = Image.open(source)
    _check_header(image, len(data))
    if (frames := getattr(image, "n_frames", 1)) > 1:
        notify(f"the image has {frames:,} frames, and only the first was read")
    if image.format == "PNG":
        return _of_png(image, data, reading, notify)
    top = None
    if image.format == "TIFF" and image.mode == "L":
        top = (1 << image.tag_v2[_BITS_A_SAMPLE][0]) - 1
    elif header := re.match(_NETPBM_HEADER, data):
        top = int(header[1])
        if top > 255 and image.mode == "RGB":
            notify(f"the colours run to {top:,}, but were read in 256 steps, so close values merge: save it as grey")
    is_inverse = image.format == "PPM" or (image.format == "TIFF" and image.tag_v2.get(_PHOTOMETRIC, 0) == 0)
    return _of_image(image, top, reading, notify, is_inverse)


def _of_image(image: Any, top: int | None, reading: Reading, notify: Notify, is_inverse: bool = False) -> Stack:
    """`top` is the file's level for white, if Pillow has stretched that. A bilevel file `is_inverse` if 1 is black."""
    from PIL import ImageOps

    image.load()
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode != "1" or image.has_transparency_data:
        from ._pixels import Pixels, to_stack

        return to_stack(Pixels.of_image(image, top), reading, notify)
    stack = Stack(1, image.height, image.width, image.tobytes())  # Pillow packs a bit a pixel just as a sheet does
    if choice := reading.choice:
        colours, named = Colours(reading), choice.numbers("opaque")
        black, white = (
            colours.note(level, ("opaque" in choice.values or not named.isdisjoint(names)) == choice.colour)
            for level, *names in ((0, int(is_inverse)), (1, int(not is_inverse), 255))
        )
        colours.report(notify)
        return stack.recoloured(black, white)
    if reading.threshold is not None:
        notify(TWO_VALUES)
    if is_inverse and not reading.invert:
        kind = "a PBM" if image.format == "PPM" else "this TIFF"
        notify(f"in {kind} 1 is black, which is 0 here: --invert reads the cells as the file writes them")
    return stack


def _check_header(image: Any, length: int) -> None:
    if image.format == "EPS":  # Pillow would start Ghostscript on it
        raise InputError("PostScript is not read: save the picture as PNG")
    check_size(image.height, image.width)
    most = _MOST_PIXELS_A_BYTE.get(image.format) if image.info.get("compression", 0) in (0, "raw") else None
    if most and image.height * image.width > most * length:
        raise InputError(f"the image is cut short: {length:,} bytes cannot hold {image.height} x {image.width} pixels")


def _of_png(image: Any, data: bytes, reading: Reading, notify: Notify) -> Stack:
    """Pillow stretches grey of 2 and 4 bits but not its transparent level, and keeps half of each 16-bit colour."""
    depth, kind, is_interlaced = data[24], data[25], data[28]
    if kind == 0 and depth in (2, 4):
        top, clear = (1 << depth) - 1, b"".join(_png_chunks(data, b"tRNS"))
        if len(clear) == 2:
            image.load()
            image.info["transparency"] = (clear[1] & top) * 255 // top
        return _of_image(image, top, reading, notify)
    if kind == 0 or depth < 16:
        return _of_image(image, None, reading, notify)
    import numpy
    from PIL import Image

    from ._pixels import ORIENTATION, Pixels, to_stack, turned

    compressed = b"".join(_png_chunks(data, b"IDAT"))

    def decoded(mode: str, stored: str) -> Any:
        return numpy.asarray(Image.frombytes(mode, image.size, compressed, "zip", stored, is_interlaced))

    if kind == 4:  # grey and alpha, whose four bytes can pass for RGBA
        samples = decoded("RGBA", "RGBA").view(">u2")
    else:  # told the other byte order, Pillow keeps the other half
        halves = [decoded(image.mode, f"{image.mode};16{order}") for order in "BL"]
        samples = numpy.stack(halves, axis=-1).view(">u2")[..., 0]
    samples = turned(samples, image.getexif().get(ORIENTATION, 1))
    return to_stack(Pixels.of_samples(samples, image.info.get("transparency")), reading, notify)


def _png_chunks(data: bytes, name: bytes) -> Iterator[bytes]:
    at = 8
    while at < len(data):
        length = int.from_bytes(data[at : at + 4])
        if data[at + 4 : at + 8] == name:
            yield data[at + 8 : at + 8 + length]
        at += 12 + length
