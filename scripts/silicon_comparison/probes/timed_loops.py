"""Timing loops of instructions, many to a job."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from silicon_comparison.simulator import KERNELS, Simulator, result_buffer

NO_DATA_CACHE = 1 << 3
NO_FUSION = 1 << 18
INSTRUCTIONS_PER_JOB = 6000  # A TRISC's image has 32 KiB.
INSTRUCTIONS_AROUND_A_LOOP = 32
TENSIX_INSTRUCTION = re.compile(r"[A-Z]\w*\([^)]*\)")


@dataclass(frozen=True)
class Loop:
    """Each turn has `repeats` of the body, and two instructions that count and branch."""

    body: str  # Assembly, in which a Tensix instruction is written MNEMONIC(operands).
    repeats: int
    turns: tuple[int, int]  # Of the two runs. The first starts with cold caches.
    cfg0: int = NO_DATA_CACHE | NO_FUSION  # As tt-metal's firmware leaves it.
    cores: tuple[str, ...] = ("trisc1",)  # All run it, and the first is timed.
    after_matmul: bool = False  # Whether trisc1 has the address mode that a product leaves.

    @property
    def setting(self) -> tuple[tuple[str, ...], bool]:
        """What the loops of one job have in common."""
        return self.cores, self.after_matmul

    @property
    def size(self) -> int:
        return self.repeats * (self.body.count(";") + 1) + INSTRUCTIONS_AROUND_A_LOOP

    def source(self) -> str:
        words = list(dict.fromkeys(TENSIX_INSTRUCTION.findall(self.body)))
        body = TENSIX_INSTRUCTION.sub(lambda word: f".word %{words.index(word[0])}", self.body)
        assembly = f'".rept {self.repeats}; {body}; .endr"'
        operands = [self.cfg0, *self.turns, assembly, *(f"WORD({word})" for word in words)]
        return f"TIMED_LOOP({', '.join(map(str, operands))})\n"


def batches(loops: list[Loop]) -> Iterator[list[Loop]]:
    for setting in dict.fromkeys(loop.setting for loop in loops):
        batch: list[Loop] = []
        for loop in (loop for loop in loops if loop.setting == setting):
            if batch and sum(member.size for member in [*batch, loop]) > INSTRUCTIONS_PER_JOB:
                yield batch
                batch = []
            batch.append(loop)
        yield batch


def time_loops(loops: list[Loop], simulator: Simulator) -> dict[Loop, tuple[int, int]]:
    """The cycles of each loop's two runs."""
    cycles: dict[Loop, tuple[int, int]] = {}
    for batch in batches(list(dict.fromkeys(loops))):
        cores, after_matmul = batch[0].setting
        kernels = [
            {
                "source": KERNELS / "timed_loops.cpp",
                "include": ["."],
                "cores": core,
                "arguments": [
                    index,
                    len(cores),
                    "cycles.address",
                    "scratch.address",
                    int(after_matmul and core == "trisc1"),
                ],
            }
            for index, core in enumerate(cores)
        ]
        buffers = {
            "scratch": {"format": "uint32", "shape": [32, 32 * len(cores)]},
            "cycles": result_buffer("cycles", 2 * len(batch)),
        }
        files = {"loops.inc": "".join(loop.source() for loop in batch)}
        words = simulator.run({"kernels": kernels, "buffers": buffers}, files).words["cycles"]
        cycles.update(zip(batch, zip(words[::2], words[1::2])))
    return cycles
