"""Plays a conformance corpus on both libraries, under both schedulers and on every SIMD target.

Usage: conformance.py CORPUS LIBRARIES [GLOB]. The corpus brings its own player, replay.py.

A case passes when the corpus's score_races.py accepts the checker's verdict on it, and a run with
the clocked scheduler and the scalar references finds the same. Unless it is the buggy half of a
race pair, its data must also be right. An unchecked fast run on each of the host's SIMD targets
must agree with that clocked run on the data, the last cycle and every unit's busy cycles. A case
with several tiles must give the same on two threads, checked and unchecked.
"""

import base64
import ctypes
import importlib
import json
import multiprocessing
import os
import re
import struct
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

Case = dict[str, Any]

CORPUS, LIBRARIES = (Path(argument).resolve() for argument in sys.argv[1:3])
sys.path.insert(0, str(CORPUS))
replay: Any = importlib.import_module("replay")
score_races: Any = importlib.import_module("score_races")
execute_in_steps = replay.execute
run_in_child = replay.run


def execute_to_the_cycle(unfinished_at: int, library: str, case: Case) -> Any:
    chip = replay.Chip(library)
    for x, y, address, data in case["write"]:
        chip.write(x, y, address, base64.b64decode(data))
    clocks = unfinished_at
    chip.lib.libttsim_clock(clocks)
    for x, y, address, value in case["done"]:
        while chip.read(x, y, address, 4) != struct.pack("<I", value):
            if clocks >= case["max_clocks"]:
                return replay.Outcome(error=f"not done after {clocks} clocks")
            chip.lib.libttsim_clock(1)
            clocks += 1
    regions = [chip.read(x, y, a, len(base64.b64decode(d))) for x, y, a, d in case["expect"]]
    chip.lib.libttsim_exit()
    return replay.Outcome("", tuple(regions), clocks)


def scored(library: str, case: Case, report: Path) -> tuple[str, Any]:
    """score_races.py's complaint, and the outcome of the run that it made."""
    outcomes = []

    def run_and_keep(library: str, case: Case) -> Any:
        outcomes.append(run_in_child(library, case))
        return outcomes[0]

    os.environ["TENSIM_OPTIONS"] = f"--check --report {report}"
    replay.execute, replay.run = execute_in_steps, run_and_keep
    return score_races.judge(library, case, report), outcomes[0]


def simd_targets(case: Case) -> list[str]:
    """The library names them when it refuses another."""
    os.environ["TENSIM_OPTIONS"] = "--simd none"
    refusal = run_in_child(str(LIBRARIES / f"libtensim_{case['arch']}.so"), case).error
    named = re.search(r"supports: auto, ([\w, ]+)", refusal)
    if named is None:
        sys.exit(f"cannot list the SIMD targets: {refusal}")
    return named[1].split(", ")[1:] or ["reference"]


def fault_with_report_at(targets: list[str], case: Case, report: Path) -> str:
    library = str(LIBRARIES / f"libtensim_{case['arch']}.so")
    complaint, coarse = scored(library, case, report)
    if complaint or case.get("outcome") == "hang":
        return complaint
    findings = json.loads(report.read_text())["findings"]

    last_step = max(replay.POLL_CLOCKS, coarse.clocks // 64)
    replay.execute = partial(execute_to_the_cycle, max(coarse.clocks - last_step, 0))
    runs = []
    ways = ["--simd reference --scheduler clocked --check"]
    ways += [f"--simd {name} --scheduler fast --no-check" for name in targets]
    if len({(x, y) for x, y, _, _ in case["write"]}) > 1:
        ways += ["--threads 2 --no-check", "--threads 2 --check"]
    for options in ways:
        os.environ["TENSIM_OPTIONS"] = f"{options} --report {report}"
        outcome = run_in_child(library, case)
        fault = outcome.error if case.get("outcome") == "race" else replay.verdict(case, outcome)
        if fault:
            return f"{options}: {fault}"
        written = json.loads(report.read_text())
        runs.append((outcome.clocks, outcome.regions, written["cycles"], written["tiles"]))
        if runs[-1] != runs[0]:
            return f"{options}: another outcome (it ends in cycle {runs[-1][0]}, not {runs[0][0]})"
        if options.endswith(" --check") and written["findings"] != findings:
            return f"{options}: other findings"
    return ""


def fault_in(targets: list[str], case: Case) -> str:
    with tempfile.TemporaryDirectory() as folder:
        return fault_with_report_at(targets, case, Path(folder) / "report.json")


def load_libraries() -> None:
    for library in LIBRARIES.glob("libtensim_*.so"):
        ctypes.CDLL(str(library))


def main() -> int:
    pattern = sys.argv[3] if len(sys.argv) > 3 else "*"
    cases = list(replay.load([CORPUS / "cases", CORPUS / "races"], pattern))
    targets = simd_targets(cases[0]) if cases else []
    failed = 0
    os.environ["TENSIM_TEST_THREADS"] = "1"
    # Starting a run's process costs more than simulating it. So the workers that it is forked from
    # have the libraries loaded, and do not have the whole corpus.
    fresh = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(len(os.sched_getaffinity(0)), fresh, load_libraries) as pool:
        for case, fault in zip(cases, pool.map(partial(fault_in, targets), cases, chunksize=8)):
            if fault:
                failed += 1
                print(f"FAIL {case['name']}: {fault}", flush=True)
    print(f"conformance: {len(cases) - failed} passed, {failed} failed ({', '.join(targets)})")
    return 0 if cases and not failed else 1


if __name__ == "__main__":
    sys.exit(main())
