"""Plays a conformance corpus on both libraries, under both schedulers.

Usage: conformance.py CORPUS LIBRARIES [GLOB]. The corpus brings its own player, replay.py.

A case passes when its data is right under both schedulers, and they agree on the cycle in which it
ends and on every unit's busy cycles.
"""

import base64
import importlib
import os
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
execute_in_steps = replay.execute

# The race pairs whose buggy half must come out wrong, with no checker involved.
CORRUPTING_RACES = "*B01_remap_*"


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


def fault_in_data(case: Case, outcome: Any) -> str:
    wrong = str(replay.verdict(case, outcome))
    if outcome.error or not case.get("corrupts"):
        return wrong
    return "" if wrong else "the race left the data intact"


def fault_in(case: Case) -> str:
    library = str(LIBRARIES / f"libtensim_{case['arch']}.so")
    os.environ["TENSIM_OPTIONS"] = ""
    replay.execute = execute_in_steps
    coarse = replay.run(library, case)
    if fault := fault_in_data(case, coarse):
        return fault

    last_step = max(replay.POLL_CLOCKS, coarse.clocks // 64)
    replay.execute = partial(execute_to_the_cycle, max(coarse.clocks - last_step, 0))
    runs = []
    with tempfile.TemporaryDirectory() as folder:
        for scheduler in ("fast", "clocked"):
            report = Path(folder) / scheduler
            os.environ["TENSIM_OPTIONS"] = f"--scheduler {scheduler} --report {report}"
            outcome = replay.run(library, case)
            if fault := fault_in_data(case, outcome):
                return f"{scheduler}: {fault}"
            runs.append((outcome.clocks, outcome.regions, report.read_text()))
    if runs[0] != runs[1]:
        return f"the schedulers disagree (they end in cycles {runs[0][0]} and {runs[1][0]})"
    return ""


def main() -> int:
    cases = list(replay.load([CORPUS / "cases"], sys.argv[3] if len(sys.argv) > 3 else "*"))
    cases += replay.load([CORPUS / "races"], CORRUPTING_RACES)
    failed = 0
    with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for case, fault in zip(cases, pool.map(fault_in, cases, chunksize=8)):
            if fault:
                failed += 1
                print(f"FAIL {case['name']}: {fault}", flush=True)
    print(f"conformance: {len(cases) - failed} passed, {failed} failed")
    return 0 if cases and not failed else 1


if __name__ == "__main__":
    sys.exit(main())
