"""An image's pixels, reduced to light (1) and dark (0). A mask of one bit a pixel is packed just as a sheet is."""

import math
from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple, cast

from PIL import ImageChops, ImageMath
from PIL.Image import Image, new

from ..._base._errors import InputError
from ..._io._text import Notify
from .._model import Sheet
from ._options import Choice, Reading, listed

_LUMA = (299, 587, 114)
_MOST_CLASSES = 32


class Pixels(NamedTuple):
    source: Image  # as Pillow opened it
    levels: Image  # of the mode 1, L, RGB, I or F
    visible: Image | None  # those at least half opaque, if any may not be
    half: float | None  # half the range of `levels`, if it has a customary one
    stretch: float = 1  # a level of the file's is this much in `levels`

    def stretched(self, level: float) -> float:
        return level if self.stretch == 1 else round(math.ceil(min(max(level, -1), 1 << 17)) * self.stretch)


def pixels_of(image: Image, top: int | None) -> Pixels:
    """`top` is the file's level for white, if Pillow has stretched that."""
    if image.mode[0] in "IF":
        is_16_bit = image.mode.startswith("I;16") or (image.mode, image.format) == ("I", "PPM")
        levels, clear = image.convert(image.mode[0]), image.info.get("transparency")
        if levels.mode == "F" and _where(levels, lambda pixel: pixel != pixel).getbbox():
            raise InputError("a pixel is NaN, which is not a number")
        visible = _where(levels, lambda pixel: pixel != clear) if isinstance(clear, int) else None
        return Pixels(image, levels, visible, 32768 if is_16_bit else None, 65535 / (top or 65535))
    mode, stretch = "L" if image.mode in ("1", "L", "LA") else "RGB", 255 / (top or 255)
    if not image.has_transparency_data:
        return Pixels(image, image if image.mode in ("1", mode) else image.convert(mode), None, 128, stretch)
    shown = image.convert("RGBA")
    return Pixels(image, shown.convert(mode), _at_least(shown.getchannel("A"), 128), 128, stretch)


def deep_colour(high: Image, low: Image) -> Pixels:
    """From the two bytes of 16-bit colour. Its grey is kept in thousandths, so that no two values merge."""

    def grey(bands: dict[str, Any]) -> Any:
        return sum((bands[f"high{at}"] * 256 + bands[f"low{at}"]) * weight for at, weight in enumerate(_LUMA))

    bands = {f"{name}{at}": image.getchannel(at) for name, image in (("high", high), ("low", low)) for at in range(3)}
    levels = ImageMath.lambda_eval(grey, **bands)
    visible = _at_least(high.getchannel("A"), 128) if high.mode == "RGBA" else None
    if clear := high.info.get("transparency"):
        visible = _where(levels, lambda pixel: pixel != sum(map(int.__mul__, clear, _LUMA)))
    return Pixels(high, levels, visible, 32768 * 1000, 1000)


def to_sheet(pixels: Pixels, reading: Reading, notify: Notify) -> Sheet:
    source, visible, choice = pixels.source, pixels.visible, reading.choice
    if choice:
        ones = _chosen(pixels, choice, notify)
        if reading.threshold is not None:
            notify(f"{choice.flag} says which pixels are 1, so --threshold was not used")
    else:
        ones = _light(pixels, reading.threshold, notify)
        _report_surprises(pixels, ones, reading, notify)
    if reading.invert and visible and _not(visible).getbbox() and not (choice and "opaque" in choice.values):
        notify("transparent pixels are 0, so --invert made them 1")
    return Sheet._trusted(source.height, source.width, ones.tobytes())


def _report_surprises(pixels: Pixels, ones: Image, reading: Reading, notify: Notify) -> None:
    source, visible = pixels.source, pixels.visible
    if _is_pbm(source) and not reading.invert:
        notify("in a PBM 1 is black, which is 0 here: --invert reads the cells as the file writes them")
    if source.mode == "P" and len(used := _indices(source, None)) > 2:
        light = f"the palette indices {listed(used)}, of which {listed(_indices(source, ones))} became 1 by lightness"
        notify(f"the image uses {light}: --ones or --zeros says which should, as in --zeros {used[0]}")
    if reading.threshold is None and source.mode != "P" and ones.getbbox() and (classes := _dark_classes(pixels)):
        notify(f"the grey levels {listed(classes)} are dark, and became 0: if they number classes, give --zeros 0")
    if visible and _not(visible).getbbox() and ImageChops.logical_xor(ones, visible).getbbox():
        notify("dark pixels became 0, like the transparent ones: --ones opaque makes every opaque pixel 1")


def _dark_classes(pixels: Pixels) -> list[int]:
    """A mask of classes has a few levels: 0, some small numbers, and often white for its outlines."""
    few = pixels.levels.getcolors(_MOST_CLASSES) if pixels.half and pixels.stretch == 1 else None
    levels = sorted(level for _, level in few or () if isinstance(level, int))
    return [level for level in levels if 0 < level < _MOST_CLASSES] if len(levels) > 2 else []


def _indices(image: Image, mask: Image | None) -> list[int]:
    return [index for index, count in enumerate(image.histogram(mask)) if count]


def _is_pbm(image: Image) -> bool:
    return (image.format, image.mode) == ("PPM", "1")


def _chosen(pixels: Pixels, choice: Choice, notify: Notify) -> Image:
    """A transparent pixel has no grey level, and is 0 unless its index or the word `opaque` says otherwise."""
    source, numbers = pixels.source, choice.numbers("opaque")
    visible = pixels.visible or new("1", source.size, 255)
    if source.mode == "P":
        named = source.point([255 * (index in numbers) for index in range(256)], "1")
    else:
        if source.mode == "1":  # its two levels are 0 and 1, and a PBM's 1 is black
            numbers = {255 * (number != _is_pbm(source)) if number in (0, 1) else number for number in numbers}
        elif pixels.stretch != 1:
            numbers = {pixels.stretched(number) for number in numbers if number % 1 == 0}
        named = ImageChops.logical_and(_among(pixels.levels, numbers), visible)
    if "opaque" in choice.values:
        named = ImageChops.logical_or(named, visible)
    choice.check_found(bool(named.getbbox()), notify)
    if choice.colour:
        return named
    return _not(named) if "opaque" in choice.values else ImageChops.logical_and(_not(named), visible)


def _light(pixels: Pixels, threshold: float | None, notify: Notify) -> Image:
    _, image, visible, half, stretch = pixels
    if image.mode == "1" and threshold is None:
        return image
    if visible:
        if not (box := visible.getbbox()):
            return visible
        # What lies under transparent pixels is not one of the image's values.
        x = visible.crop((0, box[1], image.width, box[1] + 1)).getbbox() or box
        image.paste(image.getpixel((x[0], box[1])), mask=_not(visible))  # type: ignore[arg-type]
    light = _lighter_of_two(image)
    if light and threshold is not None:
        notify("the image has only two values, so the lighter is 1 and --threshold was not used")
    if not light:
        level = half or _middle(image) if threshold is None else pixels.stretched(threshold)
        light = _at_least(image, level)
        if not light.getbbox() and not (visible and threshold is None and _not(visible).getbbox()):
            reached = f"no pixel reaches the threshold of {level / stretch if threshold is None else threshold:g}"
            notify(f"{reached}, so every cell is 0: --threshold sets it, and --ones or --zeros names levels")
    return ImageChops.logical_and(light, visible) if visible else light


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


def _among(image: Image, levels: set[float]) -> Image:
    if image.mode not in ("I", "F"):
        return image.convert("L").point([255 * (value in levels) for value in range(256)], "1")
    if image.mode == "I":
        levels = {int(level) for level in levels if level % 1 == 0 and abs(level) < 2**31}
    masks = (_where(image, lambda pixel, level=level: pixel == level) for level in levels)  # type: ignore[misc]
    return reduce(ImageChops.logical_or, masks, new("1", image.size))


def _not(mask: Image) -> Image:
    return ImageChops.logical_xor(mask, new("1", mask.size, 255))


def _where(image: Image, test: Callable[[Any], Any]) -> Image:
    passed: Image = ImageMath.lambda_eval(lambda images: test(images["image"]), image=image)
    return _at_least(passed.convert("L"), 1)
