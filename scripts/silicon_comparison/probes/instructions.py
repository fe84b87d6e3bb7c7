"""Rows that give the cycles per instruction of a long loop."""

from __future__ import annotations

import re
from statistics import mean
from typing import NamedTuple

from silicon_comparison.probes import loop_bodies as bodies
from silicon_comparison.probes.loop_bodies import Body
from silicon_comparison.probes.timed_loops import (
    INSTRUCTIONS_PER_JOB,
    NO_DATA_CACHE,
    NO_FUSION,
    Loop,
    time_loops,
)
from silicon_comparison.rows import Row
from silicon_comparison.simulator import Simulator

MOST_TURNS = 1024
# tensixbench sets no address mode, and ends with a product. These are its results from cards that
# had run a product since their last reset. docs/accuracy.md gives the evidence.
AFTER_MATMUL = re.compile(
    r"dirty|2026-08-17-wormhole-b/tensix|tensixbench-blackhole-(2026-08-09|dvalid-per-thread)", re.I
)


class Experiment(NamedTuple):
    loop: Loop
    operations_per_turn: int

    def slope(self, cycles: tuple[int, int]) -> float:
        turns = self.loop.turns[1] - self.loop.turns[0]
        return (cycles[1] - cycles[0]) / (turns * self.operations_per_turn)


def turns_in(conditions: str, default: tuple[int, int]) -> tuple[int, int]:
    counts = sorted({int(count) for count in re.findall(r"\bn=([1-9]\d*) took", conditions)})
    return (counts[0], counts[-1]) if len(counts) > 1 and counts[-1] <= MOST_TURNS else default


def tt_sim_body(workload: str, conditions: str) -> Body | None:
    if "tensixbench" in conditions:
        return bodies.TENSIXBENCH.get(workload.removesuffix(" stream").upper())
    if "riscvbench" in conditions and (name := re.search(r"\bprobe (\w+)", conditions)):
        measures_footprint = re.fullmatch(r"[fg]_\d+", name[1])
        return Body(bodies.ADD) if measures_footprint else bodies.RISCVBENCH.get(name[1])
    return None


def tt_sim_experiments(workload: str, conditions: str, source: str) -> list[Experiment]:
    body = tt_sim_body(workload, conditions)
    length = re.search(r"\bloops of ([1-9]\d*)", conditions)
    if not body or not length or int(length[1]) % body.operations != 0:
        return []
    cores = tuple(dict.fromkeys(re.findall(r"\btrisc[012]\b", conditions))) or ("trisc1",)
    repeats = int(length[1]) // body.operations
    turns, after_matmul = turns_in(conditions, (32, 128)), bool(AFTER_MATMUL.search(source))
    loop = Loop(body.assembly, repeats, turns, cores=cores, after_matmul=after_matmul)
    return [Experiment(loop, int(length[1]))] if loop.size <= INSTRUCTIONS_PER_JOB else []


def blackhole_py_bodies(workload: str) -> list[Body]:
    kind, _, names = workload.partition(" ")
    templates = [bodies.VECTOR_ARITHMETIC.get(name, "") for name in names.upper().split("/")]
    if kind == "dependent" and all(templates):
        return [Body(template.format(n=0)) for template in templates]
    if kind == "independent" and all(templates):
        return [bodies.four_of(template) for template in templates]
    return bodies.BLACKHOLE_PY.get(workload, [])


def blackhole_py_experiments(workload: str, conditions: str) -> list[Experiment]:
    length = 16
    cfg0 = 0 if "fusion on" in conditions else NO_FUSION
    cfg0 |= 0 if "cache enabled" in conditions else NO_DATA_CACHE
    return [
        Experiment(Loop(body.assembly, length // body.operations, (64, 256), cfg0), length)
        for body in blackhole_py_bodies(workload)
    ]


def experiments_for(row: Row) -> list[Experiment]:
    workload, conditions = row.workload.lower(), row.conditions.lower()
    if row.unit != "cycles/instr":
        return []
    if "blackhole-py" in conditions:
        return blackhole_py_experiments(workload, conditions)
    return tt_sim_experiments(workload, conditions, row.source)


def predict(rows: list[Row], simulator: Simulator) -> dict[Row, float]:
    experiments = {row: found for row in rows if (found := experiments_for(row))}
    cycles = time_loops([e.loop for found in experiments.values() for e in found], simulator)
    return {row: mean(e.slope(cycles[e.loop]) for e in found) for row, found in experiments.items()}
