"""Decides whether two libraries agree on a program, and says where they do not."""

from enum import Enum
from typing import NamedTuple

from .library import Outcome
from .program import Program


class Verdict(Enum):
    SAME = "same"
    DIFFERENT = "different"
    REFUSED_BY_A = "A refused"
    REFUSED_BY_B = "B refused"
    REFUSED_BY_BOTH = "both refused"

    @property
    def is_difference(self) -> bool:
        return self not in (Verdict.SAME, Verdict.REFUSED_BY_BOTH)


class Comparison(NamedTuple):
    kind: str
    seed: int
    verdict: Verdict
    detail: str = ""


def _first_differing_word(program: Program, a: Outcome, b: Outcome) -> str:
    region, in_a, in_b = next(
        each for each in zip(program.results, a.regions, b.regions) if each[1] != each[2])
    offsets = [at for at in range(0, region.size, 4) if in_a[at:at + 4] != in_b[at:at + 4]]
    at = offsets[0]
    return (f"tile {region.tile.x},{region.tile.y} word {region.address + at:#x} ({region.name}): "
            f"A has {in_a[at:at + 4][::-1].hex()}, B has {in_b[at:at + 4][::-1].hex()}; "
            f"{len(offsets)} words differ there")


def _judge(program: Program, a: Outcome, b: Outcome) -> tuple[Verdict, str]:
    if a.refusal and b.refusal:
        return Verdict.REFUSED_BY_BOTH, f"A: {a.refusal}; B: {b.refusal}"
    if a.refusal:
        return Verdict.REFUSED_BY_A, a.refusal
    if b.refusal:
        return Verdict.REFUSED_BY_B, b.refusal
    # Every program ends, so a hang is a fault even if both sides have it.
    if hung := [side for side, outcome in (("A", a), ("B", b)) if outcome.hung]:
        return Verdict.DIFFERENT, f"does not finish on {' and '.join(hung)}"
    if a.regions != b.regions:
        return Verdict.DIFFERENT, _first_differing_word(program, a, b)
    return Verdict.SAME, ""


def compare(program: Program, a: Outcome, b: Outcome) -> Comparison:
    return Comparison(program.kind, program.seed, *_judge(program, a, b))
