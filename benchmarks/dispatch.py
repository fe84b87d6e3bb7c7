#!/usr/bin/python3
"""Prints, as CSV, the host's time to dispatch each operation on a program cache hit.

    scripts/build && PYTHONPATH=build/python benchmarks/dispatch.py
"""

import argparse
import csv
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import tensim

TIMES = ["min dispatch time (ms)", "mean dispatch time(ms)", "mean dispatch + sync time (ms)"]
GIVEN = " with queue_id and output"


def arguments_of(name: str, x: tensim.Tensor) -> tuple[list[Any], dict[str, Any]]:
    if name == "div":
        return [x, x], {"accurate_mode": True, "round_mode": "trunc"}
    if name in ("sum", "max"):
        return [x], {"dim": -1, "keepdim": True}
    if name == "typecast":
        return [x, tensim.float32], {}
    return [x, x] if name in ("add", "subtract", "multiply", "matmul") else [x], {}


def milliseconds_of(count: int, *steps: Callable[[], object]) -> Iterator[float]:
    for _ in range(count):
        start = time.perf_counter()
        for step in steps:
            step()
        yield (time.perf_counter() - start) * 1e3


def measure(label: str, mode: str, count: int, side: int) -> list[float]:
    name = label.removesuffix(GIVEN)
    with tensim.open_device(enable_async=mode == "async_on") as device:
        layout = tensim.ROW_MAJOR_LAYOUT if name == "tilize" else tensim.TILE_LAYOUT
        args, kwargs = arguments_of(name, tensim.empty((side, side), layout=layout, device=device))
        call = partial(getattr(tensim, name), *args, **kwargs)
        output = call()
        if label != name:
            call = partial(call, queue_id=0, output_tensor=output)
        sync = partial(tensim.synchronize_device, device)
        sync()
        alone = list(milliseconds_of(count, call))
        sync()
        return [min(alone), fmean(alone), fmean(milliseconds_of(count, call, sync))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--count", type=int, default=200, help="calls of each kind")
    parser.add_argument("--side", type=int, default=32, help="of the square bfloat16 inputs")
    args = parser.parse_args()
    if args.count < 1 or args.side < 1:
        parser.error("--count and --side must be above zero")

    program = Path(tensim.__file__).parents[2] / "benchmarks" / "dispatch"
    lines = subprocess.check_output([program, str(args.count), str(args.side)], text=True)
    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(
        ["op", "mode", "count"]
        + [f"python {column}" for column in TIMES]
        + [f"C++ {column}".replace("time(", "time (") for column in TIMES]
    )
    for label, mode, *microseconds in csv.reader(lines.splitlines()):
        times = measure(label, mode, args.count, args.side)
        times += [float(value) / 1e3 for value in microseconds]
        table.writerow([label, mode, args.count] + [f"{value:.4f}" for value in times])


if __name__ == "__main__":
    main()
