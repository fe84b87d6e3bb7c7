"""The errors that the probes may not exceed."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from silicon_comparison.rows import InputError, read_records
from silicon_comparison.scores import Errors, Prediction, Ranking, by_class


def exceeded_limits(path: Path, predictions: list[Prediction]) -> Iterator[str]:
    classes = by_class([prediction for prediction in predictions if prediction.probed])
    for place, record in read_records(path):
        try:
            chip, level = record["chip"].lower(), record["level"].lower()
            limits = {name: float(record[name]) for name in ("median", "p90", "worst", "misranked")}
        except (KeyError, ValueError) as error:
            message = "a limit needs chip, level, and numbers for median, p90, worst and misranked"
            raise InputError(f"{place}: {message}") from error
        if members := classes.get((chip, level)):
            found = {**vars(Errors.of(members)), "misranked": Ranking.of(members).misranked_percent}
            for name, limit in limits.items():
                if not found[name] <= limit:
                    yield f"{chip} {level}: {name} {found[name]:.2f}% is past its limit, {limit}%"
