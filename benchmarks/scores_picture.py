"""Score against time as SVG: a line for each set of puzzles, on a logarithmic clock."""

import math

Curve = list[tuple[float, float]]  # seconds and score, in order of time

_LEFT, _TOP, _WIDTH, _HEIGHT = 56, 40, 480, 280
_COLOURS = ("#0072b2", "#d55e00")
_MOST_SCORES_SHOWN = 16


def draw(curves: dict[str, Curve]) -> str:
    points = [point for curve in curves.values() for point in curve]
    first, last = min(points)[0], max(points)[0]
    high = math.floor(max(score for _, score in points)) + 1
    low = max(math.ceil(min(score for _, score in points)) - 1, high - _MOST_SCORES_SHOWN)

    def x(seconds: float) -> str:
        return f"{_LEFT + _WIDTH * math.log(seconds / first) / math.log(last / first):.1f}"

    def y(score: float) -> str:
        return f"{_TOP + _HEIGHT * (high - max(score, low)) / (high - low):.1f}"

    width, height, bottom = _LEFT + _WIDTH + 170, _TOP + _HEIGHT + 48, _TOP + _HEIGHT
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}"'
        ' font-family="sans-serif" font-size="12">',
        f'<rect width="{width}" height="{height}" fill="#fff"/>',
        f'<text x="{_LEFT}" y="22" font-size="15" font-weight="bold">Matched joints of 480, on one thread</text>',
        f'<text x="{_LEFT + _WIDTH // 2}" y="{bottom + 38}" text-anchor="middle">seconds</text>',
    ]
    for score in range(low + low % 2, high + 1, 2):
        parts.append(f'<path d="M{_LEFT} {y(score)}h{_WIDTH}" stroke="#e3e5e8"/>')
        parts.append(f'<text x="{_LEFT - 8}" y="{y(score)}" dy="4" text-anchor="end">{score}</text>')
    ticks = (digit * 10.0**power for power in range(-4, 2) for digit in (1, 2, 6))
    for seconds in (tick for tick in ticks if first * 0.99 <= tick <= last * 1.01):
        parts.append(f'<path d="M{x(seconds)} {_TOP}v{_HEIGHT}" stroke="#e3e5e8"/>')
        parts.append(f'<text x="{x(seconds)}" y="{bottom + 18}" text-anchor="middle">{seconds:g}</text>')
    for (name, curve), colour in zip(curves.items(), _COLOURS, strict=False):
        line, end = " ".join(f"{x(seconds)},{y(score)}" for seconds, score in curve), curve[-1][1]
        parts.append(f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2.5"/>')
        parts.append(f'<text x="{_LEFT + _WIDTH + 8}" y="{y(end)}" dy="4" fill="{colour}">{name}: {end:.1f}</text>')
    return "\n".join([*parts, "</svg>\n"])
