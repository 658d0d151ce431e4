"""Draw a training's curves as SVG: losses in one panel, and scores in another."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from itertools import cycle

Curves = Mapping[str, Sequence[tuple[int, float]]]

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#777777")
_LEFT, _TOP, _WIDTH, _HEIGHT, _PANEL, _LEGEND = 50, 20, 420, 180, 240, 290
_TICKS = 4


def _panel(curves: Curves, top: int, last_step: int) -> Iterator[str]:
    highest = max(value for points in curves.values() for _, value in points) or 1
    for tick in range(_TICKS + 1):
        share = tick / _TICKS
        x, y = _LEFT + share * _WIDTH, top + (1 - share) * _HEIGHT
        yield f'<path d="M{_LEFT} {y}h{_WIDTH}" stroke="#ddd"/>'
        yield f'<text x="{_LEFT - 6}" y="{y + 4}" text-anchor="end">{share * highest:.3g}</text>'
        label = f"{share * last_step:,.0f}" if tick else "step 0"
        yield f'<text x="{x}" y="{top + _HEIGHT + 16}" text-anchor="middle">{label}</text>'
    for number, ((name, points), colour) in enumerate(zip(curves.items(), cycle(_COLOURS))):
        places = [
            f"{_LEFT + step / last_step * _WIDTH:.1f},{top + (1 - at / highest) * _HEIGHT:.1f}" for step, at in points
        ]
        # The first point is repeated, so that a curve of one point shows as a dot.
        line = f'points="{places[0]} {" ".join(places)}" stroke="{colour}" stroke-width="{2 if points[1:] else 6}"'
        yield f'<polyline {line} fill="none" stroke-linecap="round" stroke-linejoin="round"/>'
        yield f'<text x="{_LEFT + _WIDTH + 16}" y="{top + 8 + 18 * number}" fill="{colour}">{escape(name)}</text>'


def plot(curves: Curves) -> str:
    panels = [{name: curves[name] for name in curves if name.endswith("loss") == is_loss} for is_loss in (True, False)]
    panels = list(filter(None, panels))
    last_step = max(step for points in curves.values() for step, _ in points)
    marks = [mark for at, panel in enumerate(panels) for mark in _panel(panel, _TOP + at * _PANEL, last_step)]
    size = f'width="{_LEFT + _WIDTH + _LEGEND}" height="{_PANEL * len(panels)}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    return "\n".join([head, f'<rect {size} fill="#fff"/>', *marks, "</svg>\n"])
