"""How far predictions are from the measurements."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from silicon_comparison.rows import Row

RANKED_APART = 1.05


@dataclass(frozen=True)
class Prediction:
    row: Row
    value: float
    probed: bool  # Or else taken from a file.

    @property
    def error(self) -> float:
        """In percent of the measurement."""
        return 100 * (self.value / self.row.value - 1)


@dataclass(frozen=True)
class Errors:
    rows: int
    median: float
    p90: float
    worst: float

    @staticmethod
    def of(predictions: list[Prediction]) -> Errors:
        sizes = [abs(prediction.error) for prediction in predictions]
        # Not interpolated, so that 90% of the rows really are within it.
        p90 = np.sort(sizes)[int(np.ceil(0.9 * len(sizes))) - 1]
        return Errors(len(sizes), float(np.median(sizes)), float(p90), max(sizes))


@dataclass(frozen=True)
class Ranking:
    pairs: int
    misranked: list[tuple[Prediction, Prediction]]  # Silicon measured the first one lower.

    @staticmethod
    def of(predictions: list[Prediction]) -> Ranking:
        """Over the pairs of variants that silicon ranks more than 5% apart."""
        variants = defaultdict(list)
        for prediction in sorted(predictions, key=lambda prediction: prediction.row.value):
            variants[prediction.row.source, prediction.row.unit].append(prediction)
        pairs = [
            (low, high)
            for group in variants.values()
            for low, high in combinations(group, 2)
            if high.row.value > RANKED_APART * low.row.value
        ]
        return Ranking(len(pairs), [(low, high) for low, high in pairs if low.value >= high.value])

    @property
    def misranked_percent(self) -> float:
        return 100 * len(self.misranked) / max(self.pairs, 1)


def contradiction(low: Row, high: Row, rows: list[Row]) -> Row | None:
    """A row with at least the work of `high` that silicon does not rank apart from `low`."""
    quickest = min((r for r in rows if r.does_at_least(high)), key=lambda r: r.value, default=None)
    return quickest if quickest and quickest.value <= RANKED_APART * low.value else None


def by_class(predictions: list[Prediction]) -> dict[tuple[str, str], list[Prediction]]:
    """By chip and level."""
    classes = defaultdict(list)
    for prediction in predictions:
        classes[prediction.row.chip, prediction.row.level].append(prediction)
    return dict(sorted(classes.items()))
