"""An image's pixels, reduced to light (1) and dark (0)."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy

from ..._base._errors import InputError
from ..._io._text import Notify
from .._model import Stack
from .._packing import Array, bits_of
from ._colours import TRANSPARENT, TWO_VALUES, Colours, among, at_least, gather
from ._options import Choice, Reading

ORIENTATION = 274  # the tag, in TIFF and EXIF
_LUMA = (299, 587, 114)  # thousandths


class Pixels(NamedTuple):
    levels: Array  # of grey, as the file holds them
    top: int | None  # the level of white, if the type has a customary one
    visible: Array | None = None  # those at least half opaque, unless all are
    colours: Array | None = None  # red, green, blue and a byte to spare as one number, where grey may merge them
    indices: Array | None = None  # in the palette

    @classmethod
    def of_image(cls, image: Any, top: int | None = None) -> Pixels:
        """`top` is the file's level for white, if Pillow has stretched that to 255 or 65,535."""
        if image.mode[0] in "IF":
            is_16_bit = image.mode.startswith("I;16") or (image.mode, image.format) == ("I", "PPM")
            pixels = cls.of_samples(numpy.asarray(image)[..., None], image.info.get("transparency"))
            return pixels._replace(top=65535)._unstretched(top) if is_16_bit else pixels
        visible = colours = None
        shown = image.convert("RGBA") if image.has_transparency_data else image
        if image.has_transparency_data:
            visible = numpy.asarray(shown.getchannel("A")) >= 128
        if image.mode not in ("1", "L", "LA"):
            shown = shown if shown.mode in ("RGB", "RGBA") else shown.convert("RGB")
            if visible is not None or shown.getcolors(2):
                colours = numpy.asarray(shown.convert("RGBA")).view("<u4")[..., 0] & 0xFFFFFF
        return cls(
            numpy.asarray(shown if shown.mode == "L" else shown.convert("L")),
            255,
            None if visible is None or visible.all() else visible,
            colours,
            numpy.asarray(image) if image.mode == "P" else None,
        )._unstretched(1 if image.mode == "1" else top)

    @classmethod
    def of_samples(
        cls, samples: Array, clear: object = None, white_is_zero: bool = False, is_premultiplied: bool = False
    ) -> Pixels:
        """From an array of grey or of red, green and blue, and perhaps alpha. `clear` is the transparent value."""
        kind, channels = samples.dtype.kind, 1 if samples.shape[2] < 3 else 3
        if kind == "f" and numpy.isnan(samples).any():
            raise InputError("a pixel is NaN, which is not a number")
        top = 1 if kind == "f" else int(numpy.iinfo(samples.dtype).max)
        visible = None
        if samples.shape[2] > channels:
            visible = samples[..., -1] >= top / 2
        elif isinstance(clear, int | tuple):
            visible = (samples != clear).any(axis=2)
        levels = samples[..., 0]
        if channels == 3:  # it is not rounded, so that close colours stay apart
            levels = sum((samples[..., at].astype(float) * _LUMA[at] for at in (1, 2)), levels.astype(float) * _LUMA[0])
            levels /= 1000
        if is_premultiplied and visible is not None:
            levels = levels * (top / numpy.maximum(samples[..., -1], top / 2))
        if white_is_zero:
            levels = top - levels if levels.dtype.kind == "f" else ~levels
        is_customary = kind == "u" and samples.itemsize <= 2
        return cls(levels, top if is_customary else None, None if visible is None or visible.all() else visible)

    def _unstretched(self, top: int | None) -> Pixels:
        if not top or not self.top or top == self.top:
            return self
        table = numpy.rint(numpy.arange(self.top + 1) * (top / self.top)).astype(numpy.min_scalar_type(top))
        return self._replace(levels=table[self.levels], top=top)


def turned(samples: Array, orientation: int) -> Array:
    """As EXIF's orientation says to show them."""
    samples = samples.swapaxes(0, 1) if orientation in (5, 6, 7, 8) else samples
    return samples[:: -1 if orientation in (3, 4, 7, 8) else 1, :: -1 if orientation in (2, 3, 6, 7) else 1]


def to_stack(pixels: Pixels, reading: Reading, notify: Notify) -> Stack:
    choice, visible, colours = reading.choice, pixels.visible, Colours(reading)
    ones = _chosen(pixels, choice, colours) if choice else _light(pixels, colours, notify)
    colours.report(notify, "grey levels" if pixels.indices is None else "palette indices")
    if visible is not None and not choice and (visible & ~ones).any():
        notify("dark pixels became 0, like the transparent ones: --ones opaque makes every opaque pixel 1")
    if visible is not None and reading.invert and not (choice and "opaque" in choice.values):
        notify("transparent pixels are 0, so --invert made them 1")
    rows, cols = ones.shape
    return Stack(1, rows, cols, bits_of(ones))


def _chosen(pixels: Pixels, choice: Choice, colours: Colours) -> Array:
    """A transparent pixel has no grey level, and is 0 unless its index or the word `opaque` says otherwise."""
    numbers = choice.numbers("opaque")
    visible = numpy.ones(pixels.levels.shape, bool) if pixels.visible is None else pixels.visible
    named = among(pixels.levels, numbers) & visible if pixels.indices is None else among(pixels.indices, numbers)
    if "opaque" in choice.values:
        named |= visible
    if named.any():
        colours.note(choice.values[0], bool(choice.colour))
    return named if choice.colour else ~named if "opaque" in choice.values else ~named & visible


def _light(pixels: Pixels, colours: Colours, notify: Notify) -> Array:
    levels, visible, threshold = pixels.levels, pixels.visible, colours.threshold
    values = levels if pixels.colours is None else pixels.colours
    pair = gather(set(), values, visible, 2)  # what lies under a transparent pixel is no value
    ones: Array
    if len(pair) == 2 and (pixels.colours is not None or pixels.indices is None):
        ones = values == max(pair, key=None if pixels.colours is None else _lightness)
        if threshold is not None:
            notify(TWO_VALUES)
    else:
        ones = at_least(levels, level := _middle(pixels) if threshold is None else threshold)
    if visible is not None:
        ones &= visible
    for found, where in zip(colours.found, (~ones if visible is None else visible & ~ones, ones), strict=True):
        gather(found, levels if pixels.indices is None else pixels.indices, where)
    if visible is not None:
        colours.note(TRANSPARENT, False)
    elif threshold is None and len(colours.found[0]) == 1 and not colours.found[1]:
        notify(f"no pixel reaches the threshold of {level:g}, so every cell is 0: --threshold sets it")
    return ones


def _lightness(colour: int) -> tuple[int, bytes]:
    parts = colour.to_bytes(3, "little")
    return sum(map(int.__mul__, parts, _LUMA)), parts


def _middle(pixels: Pixels) -> float:
    """Half the customary range. With none, it is 0 to 1 for fractions, and else that of the pixels."""
    if pixels.top:
        return (pixels.top + 1) // 2
    shown = pixels.levels if pixels.visible is None else pixels.levels[pixels.visible]
    least, most = (max(shown.min().item(), -1e300), min(shown.max().item(), 1e300)) if shown.size else (0, 0)
    return 0.5 if least >= 0 and most <= 1 else float(least + most) / 2
