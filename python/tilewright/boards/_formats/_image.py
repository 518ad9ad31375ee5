"""The `image` format: whatever Pillow opens, reduced to light (1) and dark (0)."""

from __future__ import annotations

import io
import math
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, cast

from ..._base._errors import InputError
from ..._io._text import Notify
from .._model import Sheet
from ._contest import check_size

if TYPE_CHECKING:
    from PIL.Image import Image

_INSTALL = "reading an image needs Pillow: pip install 'tilewright[image]'"
_MOST_PIXELS_A_BYTE = {"raw": 8, "ppm_plain": 1, "ppm": 1, "zip": 8 * 1032, "gif": 4096}  # by Pillow's name for a codec
_LUMA = (299, 587, 114)
_pillow_settings = threading.Lock()


def read_image(data: bytes, threshold: float | None, notify: Notify, not_text: InputError | None = None) -> Sheet:
    """`not_text` is why the data is no text, where that is the only reason to think it an image."""
    try:
        from PIL import Image, ImageOps, UnidentifiedImageError
    except ImportError:
        if not_text:
            raise InputError(f"{not_text.args[0]} (if it is an image, {_INSTALL})", line=not_text.line) from None
        raise InputError(_INSTALL) from None
    try:
        with _our_limit(), Image.open(io.BytesIO(data)) as image:
            _check_header(image, len(data))
            if (frames := getattr(image, "n_frames", 1)) > 1:
                notify(f"the image has {frames:,} frames, and only the first was read")
            image.load()
            ImageOps.exif_transpose(image, in_place=True)
            return Sheet._trusted(image.height, image.width, _light(image, threshold, notify).tobytes())
    except (InputError, MemoryError):
        raise
    except UnidentifiedImageError:
        if not_text:
            raise InputError(f"{not_text.args[0]}, nor is it an array or an image", line=not_text.line) from None
        raise InputError("this is not an image that Pillow can open") from None
    except Exception as error:  # each of Pillow's decoders has its own way to fail
        raise InputError(f"the image cannot be read: {error}") from None


def sheet_of_image(image: Image, notify: Notify) -> Sheet:
    """A Pillow image, read as its file would be. It is left as it is."""
    from PIL import ImageOps

    check_size(image.height, image.width)
    upright = ImageOps.exif_transpose(image)
    upright.format = image.format
    return Sheet._trusted(upright.height, upright.width, _light(upright, None, notify).tobytes())


@contextmanager
def _our_limit() -> Iterator[None]:
    """Pillow's limit on pixels is far below a sheet's, and can only be set for the whole process."""
    from PIL import Image

    with _pillow_settings:
        before, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
        try:
            yield
        finally:
            Image.MAX_IMAGE_PIXELS = before


def _check_header(image: Any, length: int) -> None:
    if image.format == "EPS":  # Pillow would start Ghostscript on it
        raise InputError("PostScript is not read: save the picture as PNG")
    check_size(image.height, image.width)
    most = _MOST_PIXELS_A_BYTE.get(image.tile[0][0]) if image.tile else None
    if most and image.height * image.width > most * length:
        raise InputError(f"the image is cut short: {length:,} bytes cannot hold {image.height} x {image.width} pixels")


def _light(image: Image, threshold: float | None, notify: Notify) -> Image:
    """An image of one bit a pixel, which Pillow packs just as a sheet is packed."""
    from PIL import ImageChops

    deep = image.mode[0] in "IF"
    half = 32768 if image.mode.startswith("I;16") or (image.mode, image.format) == ("I", "PPM") else None
    if image.mode == "1" and not image.has_transparency_data and threshold is None:
        return image
    image, visible = _deep_parts(image) if deep else _parts(image)
    if visible:
        if not (box := visible.getbbox()):
            return visible
        # What lies under transparent pixels is not one of the image's values.
        x = visible.crop((0, box[1], image.width, box[1] + 1)).getbbox() or box
        image.paste(image.getpixel((x[0], box[1])), mask=ImageChops.invert(visible))  # type: ignore[arg-type]
    light = _lighter_of_two(image)
    if light and threshold is not None:
        notify("the image has only two values, so the lighter is 1 and --threshold was not used")
    if not light:
        if threshold is None:
            threshold = half or (_middle(image) if deep else 128)
        light = _at_least(image, threshold)
        if not light.getbbox():
            notify(f"no pixel reaches the threshold of {threshold:g}, so every cell is 0: --threshold sets it")
    return ImageChops.logical_and(light, visible) if visible else light


def _parts(image: Image) -> tuple[Image, Image | None]:
    """Grey or colour, and if some pixels may be transparent, those that are at least half opaque."""
    mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
    if not image.has_transparency_data:
        return (image if image.mode == mode else image.convert(mode)), None
    image = image.convert("RGBA")
    return image.convert(mode), _at_least(image.getchannel("A"), 128)


def _deep_parts(image: Image) -> tuple[Image, Image | None]:
    """The same, for grey of more than 8 bits."""
    clear = image.info.get("transparency")
    image = image.convert(image.mode[0])
    if image.mode == "F" and _where(image, lambda pixel: pixel != pixel).getbbox():
        raise InputError("a pixel is NaN, which is not a number")
    return image, _where(image, lambda pixel: pixel != clear) if isinstance(clear, int) else None


def _lighter_of_two(image: Image) -> Image | None:
    values: list[Any] = [value for _, value in image.getcolors(2) or ()]
    if len(values) != 2:
        return None
    if image.mode != "RGB":
        return _at_least(image, max(values))
    dark, light = sorted(values, key=lambda colour: (sum(map(int.__mul__, colour, _LUMA)), colour))
    band = next(band for band in range(3) if dark[band] != light[band])
    return image.getchannel(band).point([255 * (value == light[band]) for value in range(256)], "1")


def _middle(image: Image) -> float:
    """32 bits have no customary range, so it is 0 to 1 for fractions, and else that of the pixels."""
    least, most = cast("tuple[float, float]", image.getextrema())
    return 0.5 if least >= 0 and most <= 1 else (least + most) / 2


def _at_least(image: Image, threshold: float) -> Image:
    if image.mode == "I":
        level = math.ceil(max(threshold, -(2**31)))
        return _where(image, lambda pixel: pixel >= level if level < 2**31 else pixel != pixel)
    if image.mode == "F":
        return _where(image, lambda pixel: pixel >= float(threshold))
    grey = image if image.mode == "L" else image.convert("L")
    return grey.point([255 * (value >= threshold) for value in range(256)], "1")


def _where(image: Image, test: Callable[[Any], Any]) -> Image:
    from PIL import ImageMath

    passed: Image = ImageMath.lambda_eval(lambda images: test(images["image"]), image=image)
    return _at_least(passed.convert("L"), 1)
