"""tensixbench's loop of matmul_tiles, written with our own kernel library."""

from __future__ import annotations

import re

from silicon_comparison.rows import Row
from silicon_comparison.simulator import KERNELS, Simulator, result_buffer

TILES = (64, 256)


def cycles_per_tile(fidelity: str, simulator: Simulator) -> float:
    source = KERNELS / "matmul_loop.cpp"
    job = {
        "kernels": [
            {"source": source, "cores": "brisc"},
            {"source": source, "math_fidelity": fidelity},
        ],
        "arguments": ["cycles.address", *TILES],
        "circular_buffers": [{"index": i, "format": "bfloat16", "pages": 16} for i in (0, 1, 16)],
        "buffers": {"cycles": result_buffer("cycles", len(TILES))},
    }
    fewer, more = simulator.run(job).words["cycles"]
    return (more - fewer) / (TILES[1] - TILES[0])


def predict(rows: list[Row], simulator: Simulator) -> dict[Row, float]:
    fidelities = {
        row: fidelity[0]
        for row in rows
        if (row.workload.lower(), row.unit) == ("matmul_tiles loop", "cycles/tile")
        and "tensixbench" in (conditions := row.conditions.lower())
        and (fidelity := re.search(r"\b(lofi|hifi[234])\b", conditions))
    }
    cycles = {name: cycles_per_tile(name, simulator) for name in set(fidelities.values())}
    return {row: cycles[name] for row, name in fidelities.items()}
