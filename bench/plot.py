"""Draw parallel efficiency against the rank count, as SVG."""

import math
from html import escape

WIDTH, HEIGHT = 760, 400
LEFT, RIGHT, TOP, BOTTOM = 70, 540, 45, 345
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#555555"]


def text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(words)}</text>'


def line(points: list[tuple[float, float]], colour: str, width: int) -> str:
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="{width}"/>'


def efficiency_svg(title: str, curves: dict[str, dict[int, float]]) -> str:
    """Each curve maps rank counts, on a logarithmic axis, to efficiencies, where 1 is ideal."""
    rank_counts = sorted({ranks for curve in curves.values() for ranks in curve})
    fifths = math.ceil(5 * max(1.0, *(max(curve.values()) for curve in curves.values())))

    def x_of(ranks: int) -> float:
        return LEFT + (RIGHT - LEFT) * math.log(ranks, max(2, rank_counts[-1]))

    def y_of(efficiency: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * 5 * efficiency / fifths

    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" '
             'font-family="sans-serif" font-size="13">',
             '<rect width="100%" height="100%" fill="white"/>',
             text((LEFT + RIGHT) / 2, 25, title), text((LEFT + RIGHT) / 2, BOTTOM + 42, "Ranks")]
    for level in (fifth / 5 for fifth in range(fifths + 1)):
        parts += [line([(LEFT, y_of(level)), (RIGHT, y_of(level))], "#dddddd", 1),
                  text(LEFT - 10, y_of(level) + 4, f"{level:.0%}", "end")]
    parts += [text(x_of(ranks), BOTTOM + 20, str(ranks)) for ranks in rank_counts]
    for row, ((label, curve), colour) in enumerate(zip(curves.items(), COLOURS)):
        points = [(x_of(ranks), y_of(value)) for ranks, value in curve.items()]
        key = TOP + 22 * row
        parts += [line(points, colour, 2), line([(RIGHT + 15, key), (RIGHT + 35, key)], colour, 2),
                  text(RIGHT + 42, key + 4, label, "start")]
        parts += [f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3" fill="{colour}"/>' for x, y in points]
    return "\n".join([*parts, "</svg>\n"])
