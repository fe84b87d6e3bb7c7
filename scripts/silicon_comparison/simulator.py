"""Running a probe's job with `tensim run`."""

from __future__ import annotations

import json
import struct
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

KERNELS = Path(__file__).resolve().parent / "kernels"
MOST_CYCLES = 10**9


class ProbeError(Exception):
    """A probe's job did not pass."""


@dataclass(frozen=True)
class Outcome:
    report: dict[str, Any]
    words: dict[str, list[int]]  # The contents of each buffer that has the key `save`.

    def zone_cycles(self, name: str) -> list[int]:
        """The zone's total on each core that has it, tile by tile."""
        zones = (zone for tile in self.report["tiles"] for zone in tile["zones"])
        return [zone["cycles"] for zone in zones if zone["name"] == name]


def result_buffer(name: str, words: int) -> dict[str, Any]:
    """A job's entry for a buffer that comes back in Outcome.words."""
    return {"format": "uint32", "layout": "row_major", "shape": [1, words], "save": f"{name}.bin"}


@dataclass(frozen=True)
class Simulator:
    program: Path
    chip: str  # blackhole or wormhole
    description: str | Path  # The same, or the path of a description based on it.
    long: bool = False  # Whether probes also take the rows that need minutes.

    def run(self, job: dict[str, Any], files: dict[str, str] | None = None) -> Outcome:
        """The job needs no `format` or `chip`. `files` are written beside it."""
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            text = json.dumps({"format": 1, "chip": self.description, **job}, default=str)
            for file, contents in {"job.yaml": text, **(files or {})}.items():
                (folder / file).write_text(contents)
            command = [str(self.program), "run", "job.yaml", "--no-check", "--report=report.json"]
            command += ["--no-stalls", f"--max-cycles={MOST_CYCLES}"]
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
            if done.returncode != 0:
                raise ProbeError(f"a probe failed on {self.chip}\n{done.stdout}{done.stderr}")
            words = {
                key: [w for (w,) in struct.iter_unpack("<I", (folder / spec["save"]).read_bytes())]
                for key, spec in job.get("buffers", {}).items()
                if "save" in spec
            }
            return Outcome(json.loads((folder / "report.json").read_text()), words)
