"""Predicted against measured as an SVG: a logarithmic panel for each class, over its errors."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from html import escape

from silicon_comparison.scores import Prediction

COLOURS = {"blackhole": "#0072b2", "wormhole": "#d55e00"}
TITLES = {"instruction": "Instructions", "kernel": "Kernels", "noc": "NoC", "sweep": "NoC sweeps"}
SIDE = 200
MARGIN = 52
STRIP_TOP = SIDE + 26
STRIP_HEIGHT = 80
STRIP_PERCENT = 25  # Larger errors are drawn on the strip's edge.
STYLE = (
    "text{font:11px sans-serif;fill:#333}.m{text-anchor:middle}.e{text-anchor:end}"
    "path{fill:none;stroke:#ddd}.d{stroke:#555}circle{fill-opacity:.55}.h circle{fill:none}"
)


def text(x: float, y: float, words: str, style: str = "m") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" class="{style}">{escape(words)}</text>'


def strip_y(error: float) -> float:
    share = max(-1.0, min(1.0, error / STRIP_PERCENT))
    return STRIP_TOP + STRIP_HEIGHT * (1 - share) / 2


def decade_label(power: int) -> str:
    return f"{10 ** (power % 3)}{' kMG'[power // 3]}".strip() if 0 <= power < 12 else f"1e{power}"


def panel(title: str, predictions: list[Prediction]) -> Iterator[str]:
    logs = [math.log10(v) for p in predictions for v in (p.row.value, p.value) if v > 0]
    low, high = min(logs) - 0.15, max(logs) + 0.15

    def along(value: float) -> float:
        return SIDE * (math.log10(max(value, 10**low)) - low) / (high - low)

    yield text(SIDE / 2, -8, f"{title} ({len(predictions)} rows)")
    for power in range(math.ceil(low), math.floor(high) + 1):
        at = along(10**power)
        yield f'<path d="M{at:.0f} 0V{SIDE}M0 {SIDE - at:.0f}H{SIDE}"/>'
        yield text(at, SIDE + 14, decade_label(power))
        yield text(-4, SIDE - at + 4, decade_label(power), "e")
    for error in (-STRIP_PERCENT, -10, 0, 10, STRIP_PERCENT):
        yield f'<path class="{"" if error else "d"}" d="M0 {strip_y(error):.0f}H{SIDE}"/>'
        yield text(-4, strip_y(error) + 4, f"{error:+}%" if error else "0", "e")
    yield f'<path class="d" d="M0 0H{SIDE}V{SIDE}H0ZM0 {SIDE}L{SIDE} 0"/>'
    yield text(SIDE / 2, STRIP_TOP + STRIP_HEIGHT + 16, "measured")

    points: dict[tuple[str, bool], set[tuple[int, int]]] = defaultdict(set)
    for p in predictions:
        for y in (SIDE - along(p.value), strip_y(p.error)):
            points[p.row.chip, p.row.held_out].add((round(along(p.row.value)), round(y)))
    for (chip, held_out), places in sorted(points.items()):
        colour = COLOURS.get(chip, "gray")
        marks = "".join(f'<circle cx="{x}" cy="{y}" r="2"/>' for x, y in sorted(places))
        yield f'<g fill="{colour}" stroke="{colour}" class="{"h" * held_out}">{marks}</g>'


def legend(y: int) -> Iterator[str]:
    for index, (chip, colour) in enumerate(COLOURS.items()):
        x = MARGIN + 90 * index
        yield f'<circle cx="{x}" cy="{y - 4}" r="4" fill="{colour}" stroke="{colour}"/>'
        yield text(x + 8, y, chip.capitalize(), "")
    yield text(MARGIN + 90 * len(COLOURS), y, "Hollow: held out", "")


def plot(predictions: list[Prediction]) -> str:
    levels = sorted({p.row.level for p in predictions})
    width = max(len(levels) * (SIDE + MARGIN) + 24, 340)
    height = STRIP_TOP + STRIP_HEIGHT + 72
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">',
        f'<style>{STYLE}</style><rect width="100%" height="100%" fill="white"/>',
        f'<g transform="rotate(-90)">{text(-26 - SIDE / 2, 14, "predicted")}',
        f'{text(-26 - strip_y(0), 14, "error")}</g>',
    ]
    for index, level in enumerate(levels):
        parts.append(f'<g transform="translate({MARGIN + 8 + index * (SIDE + MARGIN)} 26)">')
        parts += panel(TITLES.get(level, level), [p for p in predictions if p.row.level == level])
        parts.append("</g>")
    return "\n".join([*parts, *legend(height - 10), "</svg>\n"])
