"""What a profiler zone adds to the time that it reports."""

from __future__ import annotations

from statistics import median

from silicon_comparison.rows import Row
from silicon_comparison.simulator import KERNELS, Simulator, result_buffer

TURNS = range(8, 40)
CYCLES_PER_TURN = 10
WORDS_PER_ZONE = 4


def predict(rows: list[Row], simulator: Simulator) -> dict[Row, float]:
    chosen = [row for row in rows if row.workload.lower() == "llk profiler zone overhead"]
    if not chosen:
        return {}
    job = {
        "kernels": {"source": KERNELS / "zone_overhead.cpp", "cores": "trisc0"},
        "arguments": ["log.address", TURNS.start, len(TURNS)],
        "buffers": {"log": result_buffer("log", WORDS_PER_ZONE * len(TURNS))},
    }
    log = simulator.run(job).words["log"]
    zones = zip(TURNS, log[1::WORDS_PER_ZONE], log[3::WORDS_PER_ZONE])
    overhead = median(end - start - CYCLES_PER_TURN * turns for turns, start, end in zones)
    return {row: overhead for row in chosen}
