"""The ladder as SVG: a panel for each solver, size against labels, time as colour."""

from collections.abc import Iterator

Rung = tuple[int, int, int]  # rows, columns, labels
Times = dict[Rung, float | None]  # seconds, or None where time ran out

_WIDTH, _HEIGHT, _LEFT, _TOP, _GAP = 36, 26, 56, 52, 24
# The longest time of each shade, from light to dark, and the ink that is legible on it.
_SHADES = (
    (1e-3, "#eef6c8", "#111"),
    (1e-2, "#b5e0b4", "#111"),
    (1e-1, "#5cbac3", "#111"),
    (1.0, "#2a77b4", "#fff"),
    (float("inf"), "#1f2f83", "#fff"),
)
_UNSOLVED = "#fde3dd", "#b3261e"


def draw(times: dict[str, Times], limit: float) -> str:
    rungs = next(iter(times.values()))
    sizes = sorted({(rows, cols) for rows, cols, _ in rungs}, key=lambda size: size[0] * size[1])
    labels = sorted({count for _, _, count in rungs})
    panel, bottom = _LEFT + len(labels) * _WIDTH + _GAP, _TOP + len(sizes) * _HEIGHT
    width, height = max(len(times) * panel, 700), bottom + 54
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}"'
        ' font-family="sans-serif" font-size="12" text-anchor="middle">',
        f'<rect width="{width}" height="{height}" fill="#fff"/>',
    ]
    for place, (name, each) in enumerate(times.items()):
        parts += [f'<g transform="translate({place * panel})">', *_panel(name, each, sizes, labels), "</g>"]
    parts += _legend(bottom + 16, limit)
    return "\n".join([*parts, "</svg>\n"])


def _panel(name: str, times: Times, sizes: list[tuple[int, int]], labels: list[int]) -> Iterator[str]:
    solved = sum(seconds is not None for seconds in times.values())
    middle = _LEFT + len(labels) * _WIDTH // 2
    yield f'<text x="{middle}" y="22" font-size="15" font-weight="bold">{name}: {solved} of {len(times)}</text>'
    yield f'<text x="{_LEFT // 2}" y="{_TOP - 8}" fill="#555">labels</text>'
    for column, count in enumerate(labels):
        yield f'<text x="{_LEFT + column * _WIDTH + _WIDTH // 2}" y="{_TOP - 8}">{count}</text>'
    for row, (rows, cols) in enumerate(sizes):
        yield f'<text x="{_LEFT // 2}" y="{_TOP + row * _HEIGHT + 16}">{rows}x{cols}</text>'
    for (rows, cols, count), seconds in times.items():
        text = "\u2715" if seconds is None else "&lt;1" if seconds < 1e-3 else f"{1e3 * seconds:.0f}"
        yield _cell(_LEFT + labels.index(count) * _WIDTH, _TOP + sizes.index((rows, cols)) * _HEIGHT, seconds, text)


def _legend(y: int, limit: float) -> Iterator[str]:
    yield f'<text x="{_LEFT}" y="{y + 16}" text-anchor="start">Milliseconds, up to</text>'
    for place, (most, _, _) in enumerate(_SHADES):
        yield _cell(184 + place * _WIDTH, y, most, f"{1e3 * min(most, max(limit, 2)):.0f}")
    yield _cell(400, y, None, "\u2715")
    yield f'<text x="{406 + _WIDTH}" y="{y + 16}" text-anchor="start">not solved in {limit:g} s</text>'


def _cell(x: int, y: int, seconds: float | None, text: str) -> str:
    fill, ink = _UNSOLVED if seconds is None else next(shade[1:] for shade in _SHADES if seconds <= shade[0])
    box = f'<rect x="{x + 1}" y="{y + 1}" width="{_WIDTH - 2}" height="{_HEIGHT - 2}" rx="3" fill="{fill}"/>'
    return f'{box}<text x="{x + _WIDTH // 2}" y="{y + 17}" font-size="11" fill="{ink}">{text}</text>'
