"""Sheets from files that NumPy and Pillow write."""

import io
import struct
import sys
import zlib

import numpy as np
import pytest
from PIL import Image, ImageFile

from helpers import run
from tilewright import InputError, boards
from tilewright.boards import Sheet
from tilewright.boards._formats import load
from tilewright.boards._formats._image import stack_of_image

MASK = np.random.default_rng(1).random((5, 11)) < 0.5
SHEET = Sheet.from_array(MASK.tolist())


def npy(array, version=None):
    file = io.BytesIO()
    np.lib.format.write_array(file, array, version)
    return file.getvalue()


def saved(image, format="PNG", **options):
    file = io.BytesIO()
    (image if isinstance(image, Image.Image) else Image.fromarray(image)).save(file, format, **options)
    return file.getvalue()


def cells(data, **reading):
    """The one row of a sheet, and the notices."""
    notices = []
    (sheet,) = load(data, notify=notices.append, **reading)
    return f"{sheet._row_values()[0]:0{sheet.cols}b}", *notices


@pytest.mark.parametrize("dtype", ["?", "i1", "u1", "<i2", ">u4", "<i8", "<f2", ">f2", "<f4", ">f4", "<f8", ">f8"])
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("mask", [MASK, MASK.T], ids=["wide", "tall"])
def test_every_kind_of_array(dtype, order, mask):
    array = np.where(mask, 0.25 if "f" in dtype else 64, -0.0).astype(dtype, order=order)
    assert boards.parse(npy(array)) == [Sheet.from_array(mask.tolist())]


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_every_version(version):
    assert boards.parse(npy(MASK, version)) == [SHEET]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (npy(np.array([[0, 1], [np.nan, 0]], ">f2", order="F")), "row 1, column 0 is NaN"),
        (npy(np.zeros(4)), "2 dimensions"),
        (npy(np.zeros((2, 2, 3, 1))), "2 dimensions"),
        (npy(np.zeros((0, 3))), "1 or more"),
        (npy(np.zeros((2, 2), object)), "booleans, integers or floats"),
        (npy(np.zeros((2, 2), complex)), "booleans, integers or floats"),
        (npy(np.zeros((2, 2), [("a", "i4")])), "booleans, integers or floats"),
        (npy(np.zeros((2, 2))).replace(b"<f8', ", b"<f16',"), r"longdouble .* array.astype\(float\)"),
        (npy(MASK)[:-1], "cut short"),
        (npy(MASK)[:20], "cut short"),
        (npy(MASK) * 2, "more after its array"),
        (npy(MASK).replace(b"shape", b"shope"), "damaged"),
        (saved(MASK)[:-30], "cannot be read"),
        (saved(np.array([[0, np.nan]], "f4"), "TIFF"), "NaN"),
        (b"P5 60000 60000 255 abc", "cut short"),
        (b"P4 70000 70000 abc", "at most 4,294,967,296"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_named(data, cause):
    with pytest.raises(InputError, match=cause):
        boards.parse(data)


@pytest.mark.parametrize(
    ("mode", "format"),
    [
        *((mode, "PNG") for mode in ("1", "L", "P", "LA", "RGB", "RGBA", "I;16")),
        *((mode, "TIFF") for mode in ("1", "I", "F", "CMYK")),
        *(("L", format) for format in ("GIF", "BMP", "PPM", "TGA", "PCX")),
        ("1", "PPM"),
        ("1", "XBM"),
    ],
)
@pytest.mark.filterwarnings("ignore:in a PBM")
def test_every_kind_of_image(mode, format):
    assert boards.parse(saved(Image.fromarray(MASK).convert("L").convert(mode), format)) == [SHEET]


@pytest.mark.parametrize(("mode", "premultiplied"), [("LA", "La"), ("RGBA", "RGBa")])
def test_an_image_in_memory_may_have_premultiplied_alpha(mode, premultiplied):
    image = Image.fromarray(MASK).convert(mode).convert(premultiplied)
    assert boards.solve(image, pattern="solid") == boards.solve(SHEET, pattern="solid")


def test_a_plain_bitmap_has_1_for_black():
    data = "P1\n3 1\n1 0 1\n"
    row, notice = cells(data)
    assert row == "010" and "1 is black" in notice and "--invert" in notice
    assert cells(data, invert=True) == cells(data, ones=[1]) == ("101",)


@pytest.mark.parametrize(
    "pixels",
    [
        np.array([[1, 0, 1]], "u1"),
        np.array([[255, 250, 255]], "u1"),
        np.array([[301, 300, 301]], "u2"),
        np.array([[(0, 60, 0), (0, 0, 255), (0, 60, 0)]], "u1"),
        np.array([[(9, 9, 10), (9, 9, 9), (9, 9, 10)]], "u1"),
    ],
)
def test_the_lighter_of_two_values_is_1(pixels):
    assert cells(saved(pixels)) == ("101",)
    assert cells(saved(pixels), invert=True) == ("010",)
    row, notice = cells(saved(pixels), threshold=0)
    assert row == "101" and "not used" in notice


@pytest.mark.parametrize(
    ("values", "dtype", "format"),
    [
        ([0, 127, 128, 200], "u1", "PNG"),
        ([0, 32767, 32768, 40000], "u2", "PNG"),
        ([0, 32767, 32768, 40000], ">u2", "TIFF"),
        ([0, 32767, 32768, 40000], "i4", "PPM"),
        ([-10, 4, 6, 20], "i4", "TIFF"),
        ([0, 0.25, 0.5, 0.75], "f4", "TIFF"),
    ],
)
def test_the_threshold(values, dtype, format):
    data = saved(np.array([values], dtype), format)
    row, notice = cells(data)
    assert row == "0011" and f"levels {values[2]}, {values[3]} became 1" in notice
    assert cells(data, threshold=values[1]) == ("0111",)
    assert cells(data, threshold=values[2] + 0.125) == ("0001",)
    assert cells(data, threshold=-1e30) == ("1111",)
    row, notice = cells(data, threshold=1e30)
    assert row == "0000" and "no cell reaches" in notice


def test_transparent_is_0_and_no_value():
    assert cells(saved(np.array([[(255, 0), (20, 255), (10, 255), (20, 127)]], "u1")))[0] == "0100"
    assert cells(saved(np.array([[(255, 0), (255, 255)]], "u1"))) == ("01",)
    assert cells(saved(np.array([[(255, 0), (255, 0)]], "u1"))) == ("00",)
    assert cells(saved(np.array([[200, 255, 0]], "u1"), transparency=255))[0] == "100"
    assert cells(saved(np.array([[200, 60000, 0]], "u2"), transparency=60000))[0] == "100"
    assert cells(saved(np.array([[200, 255, 0]], "u1"), "GIF", transparency=255))[0] == "100"


def png(pixels, colour_type, depth=16, extra=b""):
    """One row, of a kind that Pillow cannot write."""
    row = np.array(pixels, ">u2").tobytes() if depth == 16 else bytes.fromhex("".join(f"{each:x}" for each in pixels))
    header = struct.pack(">IIBBBBB", len(pixels), 1, depth, colour_type, 0, 0, 0)
    chunks = filter(None, (b"IHDR" + header, extra, b"IDAT" + zlib.compress(b"\0" + row), b"IEND"))
    return b"\x89PNG\r\n\x1a\n" + b"".join((len(c) - 4).to_bytes(4) + c + zlib.crc32(c).to_bytes(4) for c in chunks)


@pytest.mark.parametrize(
    "image",
    [
        lambda levels: png([(level,) * 3 for level in levels], 2),
        lambda levels: png([(level, 65535) for level in levels], 4),
        lambda levels: png([(level, level, level, 65535) for level in levels], 6),
        lambda levels: png(levels, 0, depth=4),
        *(lambda levels, top=top: f"P2 4 1 {top} {' '.join(map(str, levels))}\n" for top in (3, 100, 255, 1000)),
        lambda levels: b"P5 4 1 15 " + bytes(levels),
        lambda levels: b"P6 4 1 15 " + bytes(level for level in levels for _ in "RGB"),
    ],
)
def test_levels_are_those_that_the_file_holds(image):
    assert cells(image([0, 1, 1, 0])) == ("0110",)
    data = image([0, 1, 2, 3])
    assert cells(data, threshold=2) == cells(data, threshold=1.5) == cells(data, ones=[2, 3]) == ("0011",)
    assert cells(data, zeros=["1"]) == ("1011",)


def test_the_transparent_level_of_4_bit_grey():
    data = png([15, 14, 15, 0], 0, depth=4, extra=b"tRNS\0\x0f")
    assert cells(data)[0] == "0100" and cells(data, ones=["opaque"]) == ("0101",)


def test_16_bit_colour():
    data = png([(0, 0, 1), (0, 0, 0)], 2)
    assert cells(data) == ("10",)
    assert stack_of_image(Image.open(io.BytesIO(data)), pytest.fail).sheets()[0] == Sheet.from_array([[1, 0]])
    assert cells(png([(32767,) * 3, (32768,) * 3, (0, 0, 0)], 2))[0] == "010"
    assert cells(png([(1, 2, 3), (1, 2, 4)], 2, extra=b"tRNS\0\1\0\2\0\3"), ones=["opaque"]) == ("01",)


def test_transparency_that_may_surprise_is_reported():
    data = saved(np.array([[(0, 0), (20, 255), (20, 255)]], "u1"))
    with pytest.raises(InputError, match=r"20, transparent would all become 0: .* --ones opaque"):
        cells(data)
    row, *notices = cells(saved(np.array([[(0, 0), (20, 255), (200, 255)]], "u1")))
    assert row == "001" and "--ones opaque makes every opaque pixel 1" in notices[-1]
    assert cells(data, ones=["opaque"]) == cells(data, ones=[0, 20]) == ("011",)
    assert cells(data, zeros=["opaque"]) == cells(data, ones=["opaque"], invert=True) == ("100",)
    light = saved(np.array([[(0, 0), (255, 255)]], "u1"))
    assert cells(light, invert=True) == ("10", "transparent pixels are 0, so --invert made them 1")


def test_a_mask_of_classes():
    row, notice = cells(saved(np.array([[0, 1, 2, 255]], "u1")))
    assert row == "0001" and "levels 255 became 1, and 0, 1, 2 became 0" in notice and "--zeros 0" in notice


def test_a_palette():
    image = Image.frombytes("P", (4, 1), bytes([0, 1, 2, 1]))
    image.putpalette([0, 0, 0, 255, 255, 0, 0, 0, 255])
    row, notice = cells(saved(image))
    assert row == "0101" and "indices 1 became 1, and 0, 2 became 0" in notice and "--ones" in notice
    assert cells(saved(image), zeros=[0]) == cells(saved(image), ones=[1, 2]) == ("0111",)


@pytest.mark.parametrize("dtype", ["i1", ">i2", "<i8", "<f2", ">f4", "<f8"])
def test_chosen_values_of_an_array(dtype):
    data = npy(np.array([[-1, -0.0, 2, 100]], dtype))
    assert cells(data, ones=[-1, "2", 0.5, 10**30]) == cells(data, zeros=[0, 100.0]) == ("1010",)
    assert "no cell has a value" in cells(data, ones=[255])[1]


def test_an_open_image_is_read_as_its_file_and_left_alone():
    exif = Image.Exif()
    exif[0x0112] = 6
    data = saved(np.dstack([MASK * 200, MASK * 255]).astype("u1"), exif=exif)
    with Image.open(io.BytesIO(data)) as image:
        before = image.tobytes()
        assert [stack_of_image(image, pytest.fail).sheets()[0]] == boards.parse(data)
        assert image.tobytes() == before


def test_a_photograph_is_read_as_it_is_shown():
    exif = Image.Exif()
    exif[0x0112] = 6  # turn clockwise to view
    assert boards.parse(saved(MASK, exif=exif)) == [Sheet.from_array(np.rot90(MASK, -1).tolist())]


def test_more_frames_are_reported():
    first, second = (Image.fromarray(np.array([row], "u1")) for row in ([255, 0], [0, 255]))
    row, notice = cells(saved(first, "GIF", save_all=True, append_images=[second]))
    assert row == "10" and "2 frames" in notice


@pytest.mark.parametrize("format", ["PNG", "TIFF", "BMP", "GIF", "PPM"])
def test_pillows_own_limit_is_left_alone_and_is_no_obstacle(monkeypatch, format):
    data, limits, load_image = saved(MASK.astype("u1") * 255, format), [], ImageFile.ImageFile.load
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 4)
    monkeypatch.setattr(ImageFile.ImageFile, "load", lambda it: limits.append(Image.MAX_IMAGE_PIXELS) or load_image(it))
    assert boards.parse(data) == [SHEET] and set(limits) == {4}


def test_a_rarer_kind_above_pillows_limit_is_refused(monkeypatch):
    data = saved(MASK, "PCX")
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 4)
    with pytest.raises(InputError, match="save it as PNG"):
        boards.parse(data)


def test_without_pillow(monkeypatch):
    data = saved(MASK)
    monkeypatch.setitem(sys.modules, "PIL", None)
    with pytest.raises(InputError, match=r"pip install 'tilewright\[image\]'"):
        boards.parse(data)


def test_the_flags():
    data = saved(np.array([[0, 10, 20, 30]], "u1"))
    done = run("boards", "solve", "--pattern", "solid", "--squares", "--threshold", 10, "--invert", stdin=data)
    assert (done.stdout, done.stderr) == ("1 0 0 1\n", "")
