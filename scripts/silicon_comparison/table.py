"""The printed comparison."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from silicon_comparison.rows import Row
from silicon_comparison.scores import Errors, Prediction, Ranking, by_class, contradiction

MISRANKED_SHOWN = 50


def aligned(heading: str, lines: list[list[str]]) -> Iterator[str]:
    """A heading that starts with > marks a column of numbers."""
    names = heading.split("|")
    cells = [[name.removeprefix(">") for name in names], *lines]
    widths = [max(map(len, column)) for column in zip(*cells)]
    sides = [">" if name.startswith(">") else "<" for name in names]
    for line in cells:
        yield "  ".join(f"{c:{s}{w}}" for c, s, w in zip(line, sides, widths)).rstrip()
    yield ""


def row_lines(predictions: list[Prediction]) -> Iterator[str]:
    lines = [
        [
            p.row.id,
            p.row.chip,
            p.row.conditions if p.row.level == "sweep" else p.row.workload,
            f"{p.row.value:.7g}",
            f"{round(p.value, 3):.7g}",
            p.row.unit,
            f"{p.error:+.1f}%",
            ("held out" if p.row.held_out else "fitted") + ("" if p.probed else ", from a file"),
        ]
        for p in predictions
    ]
    return aligned("row|chip|workload|>measured|>predicted|unit|>error|set", lines)


def unprobed_lines(rows: list[Row]) -> Iterator[str]:
    ids = defaultdict(list)
    for row in rows:
        ids[row.chip, row.level, row.workload].append(row.id)
    yield f"Rows without a probe: {len(rows)}"
    for (chip, level, workload), names in sorted(ids.items()):
        listed = " ".join(name.removeprefix(f"{workload}:") for name in names)
        yield f"  {chip} {level}, {workload}: {listed}"
    yield ""


def rank_lines(predictions: list[Prediction]) -> Iterator[str]:
    yield "Pairs of variants that silicon ranks more than 5% apart"
    for (chip, level), members in by_class(predictions).items():
        ranking = Ranking.of(members)
        alike = ranking.pairs - len(ranking.misranked)
        yield f"  {chip} {level}: {alike} of {ranking.pairs} ranked alike"
        rows = [member.row for member in members]
        for low, high in ranking.misranked[:MISRANKED_SHOWN]:
            other = contradiction(low.row, high.row, rows)
            yield (
                f"    {low.row.id} < {high.row.id}: measured {low.row.value:g} and"
                f" {high.row.value:g}, predicted {low.value:g} and {high.value:g}"
            ) + (f"; but {other.id} does more in {other.value:g}" if other else "")
    yield ""


def summary_lines(predictions: list[Prediction]) -> Iterator[str]:
    lines = []
    for (chip, level), members in by_class(predictions).items():
        sets = {
            "fitted": [p for p in members if not p.row.held_out],
            "held out": [p for p in members if p.row.held_out],
            "all": members,
        }
        for name, chosen in sets.items():
            if chosen:
                errors = Errors.of(chosen)
                figures = [f"{x:.1f}%" for x in (errors.median, errors.p90, errors.worst)]
                lines.append([chip, level, name, str(errors.rows), *figures])
    return aligned("chip|class|set|>rows|>median|>90% within|>worst", lines)


def comparison(predictions: list[Prediction], unprobed: list[Row]) -> Iterator[str]:
    yield from row_lines(predictions)
    yield from unprobed_lines(unprobed)
    yield from rank_lines(predictions)
    yield from summary_lines(predictions)
