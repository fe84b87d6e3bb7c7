"""Runs seeded random programs on two libraries with ttsim's C ABI, and compares the results.

The exit status is 0 if they agree, 1 if they do not, and 2 for bad input.
"""

import argparse
import functools
import multiprocessing
import sys
from collections import Counter
from collections.abc import Iterator

from .chips import CHIPS, Chip
from .comparison import Comparison, Verdict, compare
from .kinds import KINDS, generate
from .library import Library, UnusableLibrary

Counts = Counter[tuple[str, Verdict]]


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text} is not a positive integer")
    return int(text)


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="differential", description=__doc__)
    add = parser.add_argument
    add("library_a", metavar="LIB_A")
    add("library_b", metavar="LIB_B", help="for the same chip as LIB_A")
    add("--programs", type=_positive, default=1000, metavar="N", help="default: %(default)s")
    add("--seed", type=int, default=0, metavar="S", help="programs have the seeds S, S+1, ...")
    add("--jobs", type=_positive, default=1, metavar="J", help="processes to run at once")
    add("--only", choices=KINDS, metavar="KIND", help=f"one of {', '.join(KINDS)}")
    add("--options-a", metavar="FLAGS", help="TENSIM_OPTIONS for LIB_A")
    add("--options-b", metavar="FLAGS", help="TENSIM_OPTIONS for LIB_B")
    add("--no-listings", action="store_true", help="report differences without their programs")
    return parser.parse_args()


def _compare_batch(a: Library, b: Library, chip_name: str, kinds: list[str],
                   seeds: range) -> list[Comparison]:
    programs = [generate(CHIPS[chip_name], kinds[seed % len(kinds)], seed) for seed in seeds]
    return list(map(compare, programs, a.run(programs), b.run(programs)))


def _compare_all(a: Library, b: Library, chip: Chip, kinds: list[str], seeds: range,
                 jobs: int) -> Iterator[Comparison]:
    batches = [seeds[at:at + chip.tile_count] for at in range(0, len(seeds), chip.tile_count)]
    compare_batch = functools.partial(_compare_batch, a, b, chip.name, kinds)
    with multiprocessing.get_context("fork").Pool(jobs) as pool:
        for comparisons in pool.imap(compare_batch, batches):
            yield from comparisons


def _print_case(chip: Chip, case: Comparison, with_listing: bool) -> None:
    print(f"{case.verdict.value}: --only {case.kind} --seed {case.seed} --programs 1: "
          f"{case.detail}")
    if with_listing and case.verdict.is_difference:
        for line in generate(chip, case.kind, case.seed).listing():
            print(f"    {line}")


def _print_counts(chip: Chip, kinds: list[str], counts: Counts) -> None:
    print(f"{chip.name:<10}" + "".join(f"{verdict.value:>14}" for verdict in Verdict))
    for kind in kinds:
        print(f"{kind:<10}" + "".join(f"{counts[kind, verdict]:>14}" for verdict in Verdict))


def main() -> int:
    arguments = _parse_arguments()
    a = Library(arguments.library_a, arguments.options_a)
    b = Library(arguments.library_b, arguments.options_b)
    try:
        chip, other = a.chip(), b.chip()
        if chip is not other:
            raise UnusableLibrary(f"{a.path} is a {chip.name}, but {b.path} is a {other.name}")
    except UnusableLibrary as error:
        print(f"differential: {error}", file=sys.stderr)
        return 2

    kinds = [arguments.only] if arguments.only else list(KINDS)
    seeds = range(arguments.seed, arguments.seed + arguments.programs)
    counts: Counts = Counter()
    for case in _compare_all(a, b, chip, kinds, seeds, arguments.jobs):
        counts[case.kind, case.verdict] += 1
        if case.verdict != Verdict.SAME:
            _print_case(chip, case, not arguments.no_listings)
    _print_counts(chip, kinds, counts)
    differences = sum(count for (_, verdict), count in counts.items() if verdict.is_difference)
    print(f"{len(seeds)} programs, {differences} differences")
    return 1 if differences else 0
