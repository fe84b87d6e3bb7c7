"""Each bug must be reported where it is, and each fix must be clean."""

import re
from pathlib import Path

import pytest

from catalogue import HAZARDS
from hazard import HERE

PASSED, RACE, HANG = 0, 3, 4

each_hazard = pytest.mark.parametrize(
    "hazard, chip",
    [pytest.param(h, chip, id=f"{chip}-{h.name}") for h in HAZARDS for chip in h.chips],
)


def lines_of(finding):
    chains = ((a["source"], *a["inlined"], *a["callers"]) for a in finding["accesses"])
    return {Path(place).name for chain in chains for place in chain if place}


def reports(hazard, finding):
    if hazard.hang:
        text = " ".join((finding["message"], *lines_of(finding)))
        right_kind = finding["kind"] == "hang" and re.search(hazard.hang, text)
    else:
        right_kind = finding["kind"] == hazard.kind
    severe = finding["severity"] in ("error", hazard.severity)
    return right_kind and severe and hazard.marked_lines() <= lines_of(finding)


@each_hazard
def test_the_fix_is_clean(hazard, chip):
    outcome = hazard.run(chip, with_bug=False)
    assert (outcome.status, outcome.findings) == (PASSED, []), outcome.printed
    assert "warning" not in outcome.printed


@each_hazard
def test_the_bug_is_reported_at_its_lines(hazard, chip):
    outcome = hazard.run(chip, with_bug=True)
    assert hazard.marked_lines() or hazard.hang
    assert any(reports(hazard, finding) for finding in outcome.findings), outcome.printed
    if hazard.severity == "error":
        assert outcome.status in (RACE, HANG)


def test_every_kernel_is_in_the_catalogue():
    kernels = {path for path in HERE.glob("*/*.cpp") if path.parent.name != "support"}
    assert kernels == {hazard.source for hazard in HAZARDS}
