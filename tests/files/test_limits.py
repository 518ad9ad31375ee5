"""Inputs at and beyond the limits, in a process with little memory; and a reader that goes away."""

import io
import struct
import subprocess
import sys
import tracemalloc
import zlib

import pytest

from helpers import TILEWRIGHT, run
from tilewright import InputError, boards, jigsaw

MIB = 1 << 20
ONE_PIECE = "1 1\n1 0 0 0 0\n"


def cap_memory():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (400 * MIB, 400 * MIB))


def png_that_claims(side):
    chunks = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0), b"IDAT" + zlib.compress(b"\0"), b"IEND"
    return b"\x89PNG\r\n\x1a\n" + b"".join((len(c) - 4).to_bytes(4) + c + zlib.crc32(c).to_bytes(4) for c in chunks)


def npy_that_claims(side):
    header = b"{'descr': '<f8', 'fortran_order': True, 'shape': (%d, %d)}\n" % (side, side)
    return b"\x93NUMPY\1\0" + len(header).to_bytes(2, "little") + header


TOO_MUCH = {
    "jigsaw header": (lambda: "1000000000 1000000000\n1 0 0 0 0\n", "at most 4,096"),
    "jigsaw json header": (lambda: '{"width": 1000000000, "height": 99, "pieces": []}', "at most 4,096"),
    "jigsaw link header": (lambda: "puzzle_size=1000000000&board_edges=abca", "at most 4,096"),
    "jigsaw bytes": (lambda: ONE_PIECE + " " * 16 * MIB, "16 MiB"),
    "jigsaw lines": (lambda: "0 0 a b\n" * 2 * MIB, "at most 4,096"),
    "jigsaw words": (lambda: "ab " * 5 * MIB, "at most 4,096"),
    "jigsaw cells": (lambda: '"a",' * 4 * MIB, "at most 4,096"),
    "jigsaw empty cells": (lambda: "a" + "," * 15 * MIB + "b", "at most 4,096"),
    "jigsaw words in a cell": (lambda: '"' + "ab " * 5 * MIB + '"', "at most 4,096"),
    "jigsaw open quotes": (lambda: "\u201ca " * 3 * MIB, "at most 4,096"),
    "jigsaw brackets": (lambda: "(a)" * 5 * MIB, "expected a header"),
    "jigsaw pieces in brackets": (lambda: "(a b c d)" * MIB, "at most 4,096"),
    "jigsaw json lists": (lambda: '{"pieces": [' + "[]," * 5 * MIB + "[]]}", "far more"),
    "jigsaw json strings": (lambda: '{"pieces": [' + '"ab",' * 3 * MIB + "[]]}", "far more"),
    "jigsaw link letters": (lambda: "board_edges=" + "b" * 15 * MIB, "up to 4,096"),
    "boards header": (lambda: "1\n1000000000 1000000000\n0\n", "at most 4,294,967,296"),
    "boards rows": (lambda: "1\n1073741824 4\n0\n", "too few rows"),
    "boards columns": (lambda: "1\n1 4294967296\n0\n", "too short"),
    "boards cases": (lambda: "1000000000000\n1 4\n0\n", "too few cases"),
    "boards map header": (lambda: "type octile\nheight 65537\nwidth 65536\nmap\n..\n", "at most 4,294,967,296"),
    "boards map rows": (lambda: "type octile\nheight 65536\nwidth 65536\nmap\n..\n", "but the map has 1 row"),
    "boards array": (lambda: npy_that_claims(65536), "cut short"),
    "boards array header": (lambda: npy_that_claims(65537), "at most 4,294,967,296"),
    "boards image": (lambda: png_that_claims(65536), "cut short"),
    "boards image header": (lambda: png_that_claims(65537), "at most 4,294,967,296"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
@pytest.mark.parametrize("name", TOO_MUCH)
def test_refused_under_a_cap_on_memory(name):
    make, cause = TOO_MUCH[name]
    done = run(name.split()[0], "draw", stdin=make(), preexec_fn=cap_memory)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr


def test_the_largest_puzzle_and_the_largest_file(tmp_path):
    pieces = "0 0 0 0\n" * 4096
    assert len(jigsaw.parse("64\n" + pieces).pieces) == 4096
    with pytest.raises(InputError, match="at most 4,096"):
        jigsaw.parse(pieces + "0 0 0 0\n")
    path = tmp_path / "p.txt"
    path.write_bytes(ONE_PIECE.encode().ljust(16 * MIB, b"\n"))
    assert jigsaw.read(path) == jigsaw.parse(ONE_PIECE)
    path.write_bytes(ONE_PIECE.encode().ljust(16 * MIB + 1))
    for call, source in (jigsaw.read, path), (jigsaw.parse, path.read_bytes()):
        with pytest.raises(InputError, match="16 MiB"):
            call(source)


def test_an_endless_stream_is_refused():
    class Endless(io.RawIOBase):
        def read(self, size):
            return b" " * size

    with pytest.raises(InputError, match="16 MiB"):
        jigsaw.read(Endless())


@pytest.mark.parametrize("kind", [str, str.encode])
def test_reading_a_sheet_copies_its_text_once_at_most(kind):
    data = kind("1\n4096 4096\n" + "".join(f"{row:01024X}\n" for row in range(4096)))
    boards.parse("1\n1 4\n0\n")
    tracemalloc.start()
    try:
        boards.parse(data)
        assert tracemalloc.get_traced_memory()[1] < (0.75 + isinstance(data, bytes)) * len(data)
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("command", [["convert", "--to", "binary-csv"], ["draw"]])
def test_a_closed_pipe_ends_quietly(tmp_path, command):
    (tmp_path / "p.txt").write_text("64\n" + "0 0 0 0\n" * 4096)
    words = [*TILEWRIGHT, "jigsaw", *command, tmp_path / "p.txt"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.read(1)
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_clean_file_loads_no_other_reader():
    script = (
        "import sys; from tilewright import boards, jigsaw; import tilewright._cli._reading;"
        "jigsaw.parse('1 1\\n1 0 0 0 0\\n'); boards.parse('1\\n1 4\\n0\\n'); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "tilewright.jigsaw._formats" in loaded
    assert not {"csv", "urllib.parse", "PIL", "numpy"} & set(loaded)
    assert not [name for name in loaded if name.endswith(("._untidy", "._json", "._url", "._grid", "._map", "._image"))]
