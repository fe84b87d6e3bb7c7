"""Times tensim's own workloads through the C ABI, beside other libraries that export it."""

import argparse
import fnmatch
import statistics
import sys
from dataclasses import replace
from pathlib import Path

from differential_tester.chips import CHIPS, Chip
from differential_tester.library import Library, UnusableLibrary

from .images import ROOT
from .scale import print_scale_figures
from .timing import BenchmarkFailure, time_in_turn
from .workloads import WORKLOADS, Workload, script_for


def _positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="Exit status: 0 if all outputs agree, 1 if not or a run fails, 2 for bad input.")
    parser.add_argument("libraries", nargs="*", metavar="LIBRARY",
                        help="others to time; each is run beside tensim's for the same chip")
    parser.add_argument("--build", type=Path, default=ROOT / "build", metavar="FOLDER",
                        help="the one with tensim's lib/ and python/ (default: build)")
    parser.add_argument("--chip", choices=CHIPS, type=str.lower, help="only this one")
    parser.add_argument("--only", default="*", metavar="GLOB", help="the workloads to run")
    parser.add_argument("--repeats", type=_positive, default=3, metavar="N",
                        help="take the fastest of this many runs (default: 3)")
    parser.add_argument("--options", default="", metavar="FLAGS",
                        help="TENSIM_OPTIONS for the runs, as in --options=--check")
    parser.add_argument("--scale", action="store_true",
                        help="measure threads, many tiles and a large matmul instead")
    parser.add_argument("--shrink", type=_positive, default=1, metavar="N",
                        help="divide the passes, or the large matmul's sides, by N")
    return parser


def _compare(chip: Chip, libraries: list[Library], workloads: list[Workload], repeats: int) -> bool:
    """Prints a table, and returns whether the outputs agree."""
    heads = [chip.name.title(), "Cycles", "Cycles/s", "tensim, s"]
    for other in libraries[1:]:
        heads += [f"{Path(other.path).stem}, s", "Over tensim"]
    print("|", " | ".join(heads), "|\n" + "|---" * len(heads) + "|")
    ratios: list[list[float]] = [[] for _ in libraries[1:]]
    agree = True
    for workload in workloads:
        script = script_for(workload, chip)
        try:
            own, *others = time_in_turn([(library, script) for library in libraries], repeats)
        except BenchmarkFailure as failure:
            print(f"FAIL {workload.name}: {failure}", flush=True)
            agree = False
            continue
        cells = [f"`{workload.name}`", f"{own.clocks:,}", f"{own.clocks / own.cpu_seconds:,.0f}",
                 f"{own.cpu_seconds:.3f}"]
        for timing, column in zip(others, ratios):
            column.append(timing.cpu_seconds / own.cpu_seconds)
            cells += [f"{timing.cpu_seconds:.3f}", f"{column[-1]:.1f}"]
        print("|", " | ".join(cells), "|", flush=True)
        for library, timing in zip(libraries[1:], others):
            if timing.output != own.output:
                print(f"FAIL {workload.name}: {library.path} gives another output", flush=True)
                agree = False
    if any(ratios):
        means = "".join(f" | {statistics.geometric_mean(column):.1f} |" for column in ratios)
        print(f"| Geometric mean | | | |{means}")
    print()
    return agree


def main() -> int:
    parser = _parser()
    flags = parser.parse_args()
    workloads = [replace(workload, passes=max(workload.passes // flags.shrink, 1))
                 for workload in WORKLOADS if fnmatch.fnmatch(workload.name, flags.only)]
    if not workloads:
        parser.error(f"--only matches none of {', '.join(each.name for each in WORKLOADS)}")
    if flags.scale and flags.libraries:
        parser.error("--scale measures tensim alone")
    try:
        if flags.scale:
            print_scale_figures(flags.build, max(2048 // flags.shrink, 32), flags.repeats)
            return 0
        others = [(library, library.chip())
                  for library in (Library(path, flags.options) for path in flags.libraries)]
        agree = True
        for name in [flags.chip] if flags.chip else CHIPS:
            own = Library(str(flags.build / f"lib/libtensim_{name}.so"), flags.options)
            beside = [library for library, chip in others if chip.name == name]
            if beside or flags.chip or not others:
                agree &= _compare(own.chip(), [own, *beside], workloads, flags.repeats)
        return 0 if agree else 1
    except (UnusableLibrary, BenchmarkFailure) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2 if isinstance(error, UnusableLibrary) else 1
