"""What the pictures of both problems share: colours, and text made safe for SVG and terminals."""

import unicodedata
from collections.abc import Iterable

Colour = tuple[int, int, int]
INK: Colour = (28, 30, 36)
PAPER: Colour = (255, 255, 255)
LINE_HEIGHT = 20  # of a caption, in SVG


def mixed(one: Colour, other: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(one, other, strict=True))
    return red, green, blue


def ink_on(colour: Colour) -> Colour:
    """Whichever of dark and white reads better on that colour."""
    light = sum(weight * (part / 255) ** 2.2 for weight, part in zip((0.213, 0.715, 0.072), colour, strict=True))
    return INK if light > 0.24 else PAPER


def css(colour: Colour) -> str:
    return f"#{bytes(colour).hex()}"


def shown(text: str, most: int) -> str:
    """A user's text, cut short, with whatever a terminal would obey or XML would refuse spelt out."""
    text = text if len(text) <= most else f"{text[: most - 1]}\u2026"
    return text if text.isprintable() else ascii(text)[1:-1]


def width_of(text: str) -> int:
    """The columns that it takes in a terminal."""
    return sum(
        0 if unicodedata.category(each) in ("Mn", "Me") else 1 + (unicodedata.east_asian_width(each) in "WF")
        for each in text
    )


def escaped(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def svg(width: float, height: float, title: str, body: Iterable[str], captions: list[str]) -> str:
    """A whole picture, with lines of text below it. It has no style sheet or id, which would leak into a notebook."""
    width = max([width, *(24 + 7.2 * width_of(line) for line in captions)])
    lines = [
        f'<text x="12" y="{height + LINE_HEIGHT * at + 12:g}" font-size="13">{escaped(line)}</text>'
        for at, line in enumerate(captions)
    ]
    width, height = round(width), round(height + LINE_HEIGHT * len(captions) + 4 * bool(captions))
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'role="img" font-family="Helvetica, Arial, sans-serif" fill="{css(INK)}">'
    )
    paper = f'<rect width="{width}" height="{height}" fill="{css(PAPER)}"/>'
    return "\n".join([head, f"<title>{escaped(title)}</title>", paper, *body, *lines, "</svg>\n"])


def centred(x: float, y: float, size: float, text: str, ink: Colour = INK) -> str:
    """SVG text with its middle at x, y."""
    place = f'x="{x:g}" y="{y + 0.35 * size:.1f}" font-size="{size:.3g}" text-anchor="middle"'
    return f'<text {place} fill="{css(ink)}">{escaped(text)}</text>'


def painted(text: str, colour: Colour) -> str:
    """Terminal text on that background, in the 256 colours that every terminal has."""
    levels = (0, 95, 135, 175, 215, 255)
    red, green, blue = (min(range(6), key=lambda at: abs(levels[at] - part)) for part in colour)
    ink = 16 if ink_on((levels[red], levels[green], levels[blue])) == INK else 231
    return f"\x1b[38;5;{ink};48;5;{16 + 36 * red + 6 * green + blue}m{text}\x1b[0m"
