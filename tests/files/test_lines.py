"""Lines and cells, from a whole text and from one that comes in pieces."""

import pytest

from tilewright import InputError
from tilewright._io._decoding import decode, decode_chunks
from tilewright._io._lines import Lines, separator_of, split

TEXT = "Größe\r\n\r\n# a note\r\n1, 2\r\r\n\n\n'a' \"b c\"\r3\x1a"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32-be", "cp1252"])
@pytest.mark.parametrize("step", [1, 2, 3, 7, 100])
def test_pieces_may_be_cut_anywhere(encoding, step):
    data, notices = TEXT.encode(encoding), []
    chunks = [data[:4], *(data[at : at + step] for at in range(4, len(data), step))]
    lines = list(Lines(decode_chunks(chunks, None, notices.append)))
    assert [line[:2] for line in lines] == [(1, ["Größe"]), (4, ["1", "2"]), (7, ["a", "b", "c"]), (8, ["3"])]
    assert lines == list(Lines(decode(data)))
    assert len(notices) == (encoding == "cp1252")


def test_an_endless_stream_of_no_text_is_refused():
    with pytest.raises(InputError, match="NUL"):
        next(Lines(decode_chunks(iter(lambda: bytes(64), None))))


@pytest.mark.parametrize("step", [1, 4, 100])
def test_many_lines_at_once(step):
    text = "ab\ncd\n\nef"
    lines = Lines(text[at : at + step] for at in range(0, len(text), step))
    assert [lines.ahead(count) for count in (1, 3, 4, 7, 8, 99)] == ["ab\n", "ab\n", "ab\ncd\n", text[:7], text, text]
    lines.skip(6, 2)
    assert (lines.number, lines.raw(), lines.raw(), lines.raw()) == (3, "", "ef", None)


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("a  b", ["a", "b"]),
        ("red head, b,,", ["red head", "b", "", ""]),
        ("0,5;1", ["0,5", "1"]),
        ("0,5\t\t1", ["0,5", "", "1"]),
        ("1,\t2", ["1", "2"]),
        ("1 \"a, b\" 'c d' \u201ce\u201d  # f, g", ["1", "a, b", "c d", "e"]),
        ('"a;""b""", "#c" ,d#', ['a;"b"', "#c", "d#"]),
    ],
)
def test_cells(text, cells):
    line = split(1, text)
    assert line.cells(separator_of([line])) == cells
