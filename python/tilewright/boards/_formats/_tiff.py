"""TIFFs whose samples are wide or signed, or whose 0 is white.

Pillow takes several of these for another type, byte order or layout, and opens no 64-bit one. But its codecs work on
bytes, so it is shown the same strips as a wider image of plain bytes, and NumPy views those as the tags say.
"""

import io
import struct
from typing import Any

import numpy
from PIL import ImageFile
from PIL import TiffImagePlugin as tiff

from ..._base._errors import InputError
from ..._io._text import Notify
from .._model import check_size
from .._packing import Array
from ._pixels import ORIENTATION, Pixels, turned

_PLAIN = (1, 32773)  # no compression, and PackBits
_LOSSLESS = (*_PLAIN, 5, 8, 32946, 34925, 50000)  # LZW, Deflate (twice), LZMA and Zstandard
_KINDS = {1: "u", 2: "i", 3: "f"}
_PREMULTIPLIED, _ALPHA = (1,), (2,)  # what the first extra sample may be
_LONG = 4


class Tiff(tiff.TiffImageFile):
    """Without Pillow's limit on size, unless it must turn the image as it loads."""

    def load_prepare(self) -> None:
        if self.tag_v2.get(ORIENTATION, 1) > 4:
            super().load_prepare()
        else:
            ImageFile.ImageFile.load_prepare(self)


def deep_pixels(data: bytes, notify: Notify) -> Pixels | None:
    """None for a kind that Pillow reads rightly."""
    tags = _tags(data)
    bits, kinds = {*tags.get(tiff.BITSPERSAMPLE, (1,))}, {*tags.get(tiff.SAMPLEFORMAT, (1,))}
    colour = tags.get(tiff.PHOTOMETRIC_INTERPRETATION, int(max(bits) > 8))  # where it is missing, as Pillow shows it
    compression = tags.get(tiff.COMPRESSION, 1)
    samples, is_planar = tags.get(tiff.SAMPLESPERPIXEL, 1), tags.get(tiff.PLANAR_CONFIGURATION) == 2
    is_mistaken = (is_planar and colour == 0 and compression == 1) or data.startswith(b"MM\0+")  # big-endian BigTIFF
    if max(bits) <= 8 and kinds == {1} and not is_mistaken:
        return None
    channels, extra = 3 if colour == 2 else 1, tags.get(tiff.EXTRASAMPLES, ())
    has_alpha = samples > channels and extra[:1] in (_PREMULTIPLIED, _ALPHA)
    is_simple = colour in (0, 1, 2) and (samples == channels + len(extra) or (colour, samples) == (2, 4))
    if is_simple and bits in ({8}, {16}, {32}, {64}) and kinds in ({1}, {2}, {3}) and compression in _LOSSLESS:
        dtype = numpy.dtype(f"{'<' if data[:2] == b'II' else '>'}{_KINDS[min(kinds)]}{min(bits) // 8}")
        if tags.next:
            notify("the image has several frames, and only the first was read")
        if samples > channels + has_alpha:
            notify(f"the image has {samples:,} bands, and only the first {'three were' if colour == 2 else 'was'} read")
        cells = _samples(data, tags, dtype, samples, is_planar)[..., : channels + has_alpha]
        cells = turned(cells, tags.get(ORIENTATION, 1))
        return Pixels.of_samples(cells, white_is_zero=colour == 0, is_premultiplied=extra[:1] == _PREMULTIPLIED)
    if kinds == {1} and not is_planar and (bits, colour) in (({12}, 1), ({16}, 5)):  # Pillow's way with these is sound
        return None
    about = f"{samples} x {max(bits)} bits a pixel, sample format {max(kinds)}, photometric interpretation {colour}"
    raise InputError(
        f"this kind of TIFF is not read ({about}, compression {compression}{', planar' * is_planar}): "
        "save one band as PNG, or as a plain TIFF"
    )


def _tags(data: bytes) -> Any:
    """Those of the first frame."""
    is_big = 43 in data[2:4]
    tags = tiff.ImageFileDirectory_v2(b"II+\0" + data[4:16] if is_big else data[:8], data[:2])
    (file := io.BytesIO(data)).seek(tags.next)
    tags.load(file)
    return tags


def _samples(data: bytes, tags: Any, dtype: "numpy.dtype[Any]", samples: int, is_planar: bool) -> Array:
    """An array of the shape (rows, cols, samples). A strip is treated as a tile as wide as the image."""
    rows, cols = tags[tiff.IMAGELENGTH], tags[tiff.IMAGEWIDTH]
    check_size(rows, cols)
    compression, planes = tags.get(tiff.COMPRESSION, 1), samples if is_planar else 1
    width, together = tags.get(tiff.TILEWIDTH, cols), samples // planes
    tiles, line = -(-cols // width), width * together * dtype.itemsize
    if compression == 1 and rows * cols * samples * dtype.itemsize > len(data):
        raise InputError(f"the image is cut short: {len(data):,} bytes cannot hold {rows} x {cols} pixels")
    fields = {tiff.IMAGEWIDTH: [tiles * line], tiff.IMAGELENGTH: [rows], tiff.BITSPERSAMPLE: [8]}
    fields |= {tiff.COMPRESSION: [compression], tiff.PHOTOMETRIC_INTERPRETATION: [1]}
    fields |= {tag: [tags[tag]] for tag in (tiff.FILLORDER, tiff.ROWSPERSTRIP, tiff.TILELENGTH) if tag in tags}
    places = [tiff.STRIPOFFSETS, tiff.STRIPBYTECOUNTS]
    if tiff.TILEWIDTH in tags:
        fields[tiff.TILEWIDTH], places = [line], [tiff.TILEOFFSETS, tiff.TILEBYTECOUNTS]
    if 0 in tags[places[0]]:
        raise InputError("a sparse TIFF, which leaves some tiles out, is not read: save it whole")
    predictor = 1 if compression in _PLAIN else tags.get(tiff.PREDICTOR, 1)
    count, found = len(tags[places[0]]) // planes, []
    for plane in range(planes):
        fields |= {tag: tags[tag][plane * count : (plane + 1) * count] for tag in places}
        lines = numpy.asarray(Tiff(io.BytesIO(_described(data, fields)))).reshape(rows * tiles, line)
        found.append(_numbers(lines, dtype, together, predictor).reshape(rows, -1, together)[:, :cols])
    return numpy.concatenate(found, axis=2) if planes > 1 else found[0]


def _numbers(lines: Array, dtype: "numpy.dtype[Any]", together: int, predictor: int) -> Array:
    """A predictor stores each sample (2), or each byte of floats whose bytes are grouped (3), less the one before."""
    if predictor == 1:
        return lines.view(dtype)
    if predictor == 2:
        steps = lines.view(f"{dtype.str[0]}u{dtype.itemsize}").reshape(len(lines), -1, together)
        return steps.cumsum(axis=1, dtype=f"u{dtype.itemsize}").view(dtype.newbyteorder("="))
    if predictor == 3:
        grouped = (
            lines.reshape(len(lines), -1, together).cumsum(axis=1, dtype="u1").reshape(len(lines), dtype.itemsize, -1)
        )
        return numpy.ascontiguousarray(grouped.swapaxes(1, 2)).view(dtype.newbyteorder(">"))
    raise InputError(f"a TIFF with predictor {predictor} is not read: save it with none")


def _described(data: bytes, fields: dict[int, list[int]]) -> bytes:
    """The file, with a directory of these fields in place of its own."""
    start = len(data) + len(data) % 2
    entries, lists = [], b""
    for tag, values in sorted(fields.items()):
        place = start + 6 + 12 * len(fields) + len(lists)
        entries.append(struct.pack("<HHII", tag, _LONG, len(values), values[0] if len(values) == 1 else place))
        lists += struct.pack(f"<{len(values)}I", *values) * (len(values) > 1)
    header, count = struct.pack("<4sI", b"II*\0", start), struct.pack("<H", len(fields))
    return b"".join([header, memoryview(data)[8:], bytes(len(data) % 2), count, *entries, bytes(4), lists])
