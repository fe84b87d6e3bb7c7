"""Runs tensim's timing probes and compares their cycle counts with measurements of silicon.

Exit status: 0 within the limits, 1 past them, 2 for bad input or a probe that fails.
"""

from __future__ import annotations

import argparse
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from silicon_comparison.limits import exceeded_limits
from silicon_comparison.plot import plot
from silicon_comparison.probes import PROBES
from silicon_comparison.rows import CHIPS, InputError, Row, read_measurements, read_predictions
from silicon_comparison.scores import Prediction
from silicon_comparison.simulator import ProbeError, Simulator
from silicon_comparison.table import comparison

PACKAGE = Path(__file__).resolve().parent


def pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text, re.IGNORECASE)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"'{text}': {error}") from error


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("measurements", nargs="+", type=Path, help="CSV files, or folders of them")
    add("--only", type=pattern, default="", metavar="REGEX", help="on 'CHIP CLASS ID WORKLOAD'")
    for chip in CHIPS:
        add(f"--{chip}", type=Path, metavar="FILE", help="a description to use for that chip")
    add("--long", action="store_true", help="also the all-to-all rows that need minutes")
    add("--predictions", type=Path, metavar="CSV", help="id,predicted: for rows without a probe")
    add("--plot", type=Path, metavar="SVG", help="draw predicted against measured")
    add("--limits", type=Path, metavar="CSV", default=PACKAGE / "limits.csv", help="in percent")
    add("--tensim", type=Path, default=PACKAGE.parents[1] / "build/bin/tensim", help="the program")
    return parser.parse_args()


def run_probes(rows: list[Row], arguments: argparse.Namespace) -> dict[Row, float]:
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        runs = []
        for chip in CHIPS:
            file = getattr(arguments, chip)
            description = file.resolve() if file else chip
            simulator = Simulator(arguments.tensim.resolve(), chip, description, arguments.long)
            if chosen := [row for row in rows if row.chip == chip]:
                runs += [pool.submit(probe, chosen, simulator) for probe in PROBES]
        return {row: value for run in runs for row, value in run.result().items()}


def compare(arguments: argparse.Namespace) -> int:
    rows = [
        row
        for path in arguments.measurements
        for row in read_measurements(path)
        if arguments.only.search(f"{row.chip} {row.level} {row.id} {row.workload}")
    ]
    given = read_predictions(arguments.predictions, rows) if arguments.predictions else {}
    probed = run_probes(rows, arguments)
    values = given | probed
    predictions = [Prediction(row, values[row], row in probed) for row in rows if row in values]
    print("\n".join(comparison(predictions, [row for row in rows if row not in values])))
    if not predictions:
        raise InputError(f"none of the {len(rows)} chosen rows has a probe")
    if arguments.plot:
        arguments.plot.write_text(plot(predictions))
    faults = list(exceeded_limits(arguments.limits, predictions))
    print("\n".join(f"FAIL {fault}" for fault in faults) or "PASS")
    return 1 if faults else 0


def main() -> int:
    try:
        return compare(parse_arguments())
    except (InputError, ProbeError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
