"""What the checker, or another observer, costs on a conformance corpus's speed workloads.

Usage: checker_cost.py CORPUS LIBRARIES [REPEATS [FLAGS]]. For each workload it prints the least CPU
time of REPEATS alternating runs without and with FLAGS (default --check), and the memory that the
run with them holds after a quarter of its cycles and at its end.
"""

import base64
import importlib
import os
import sys
from functools import partial
from pathlib import Path
from typing import Any

CORPUS, LIBRARIES = (Path(argument).resolve() for argument in sys.argv[1:3])
sys.path.insert(0, str(CORPUS))
replay: Any = importlib.import_module("replay")
execute_timed = replay.execute


def resident_mebibytes() -> float:
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


def execute_weighed(clocks: int, library: str, case: dict[str, Any]) -> tuple[float, float]:
    before = resident_mebibytes()
    chip = replay.Chip(library)
    for x, y, address, data in case["write"]:
        chip.write(x, y, address, base64.b64decode(data))
    chip.lib.libttsim_clock(clocks // 4)
    early = resident_mebibytes()
    chip.lib.libttsim_clock(clocks - clocks // 4)
    return early - before, resident_mebibytes() - before


def main() -> None:
    repeats = int(sys.argv[3]) if len(sys.argv) > 3 else 3
    flags = sys.argv[4] if len(sys.argv) > 4 else "--check"
    for case in replay.load([CORPUS / "speed"], "*"):
        library = str(LIBRARIES / f"libtensim_{case['arch']}.so")
        replay.execute = execute_timed
        seconds: dict[str, list[float]] = {"--no-check": [], flags: []}
        for option in list(seconds) * repeats:
            os.environ["TENSIM_OPTIONS"] = option
            outcome = replay.run(library, case)
            if fault := replay.verdict(case, outcome):
                sys.exit(f"{case['name']}: {fault}")
            seconds[option].append(outcome.cpu_seconds)
        replay.execute = partial(execute_weighed, outcome.clocks)
        early, late = replay.run(library, case)
        plain, checked = (min(times) for times in seconds.values())
        print(
            f"{case['name']}: {plain:.2f} s, with {checked:.2f} s, {checked / plain:.2f} times; "
            f"{early:.1f} MiB, then {late:.1f} MiB",
            flush=True,
        )


if __name__ == "__main__":
    main()
