"""Writing job files and running them. The environment variable TENSIM names the program."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
import unittest
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]

KERNELS = Path(__file__).resolve().parent / "kernels"
EXAMPLES = KERNELS.parents[2] / "examples"

PASSED, WRONG_RESULT = 0, 1


@dataclass(frozen=True)
class Buffer:
    format: str
    input: Array | None = None
    expect: Array | None = None
    layout: str = "tile"
    relative_tolerance: float = 0.0


@dataclass(frozen=True)
class Job:
    kernels: Sequence[Mapping[str, object]]
    arguments: Sequence[int | str]
    buffers: Mapping[str, Buffer]

    def write(self, folder: Path) -> Path:
        """Write the job, as the JSON subset of YAML, and its arrays."""
        buffers = {}
        for name, buffer in self.buffers.items():
            entry: dict[str, object] = {"format": buffer.format, "layout": buffer.layout}
            for role, array in (("input", buffer.input), ("expect", buffer.expect)):
                if array is not None:
                    entry[role] = f"{name}_{role}.npy"
                    np.save(folder / f"{name}_{role}.npy", np.ascontiguousarray(array))
            if buffer.relative_tolerance:
                entry["tolerance"] = {"relative": buffer.relative_tolerance}
            buffers[name] = entry
        text = {"format": 1, "chip": "blackhole", "kernels": self.kernels}
        path = folder / "job.yaml"
        path.write_text(json.dumps(text | {"arguments": self.arguments, "buffers": buffers}))
        return path


@dataclass(frozen=True)
class Outcome:
    status: int
    printed: str
    cycles: int | None


def run(job: Job | Path, scheduler: str = "fast") -> Outcome:
    with tempfile.TemporaryDirectory() as folder:
        path = job.write(Path(folder)) if isinstance(job, Job) else job
        report = Path(folder) / "report.json"
        options = ["--scheduler", scheduler, "--report", str(report), "--max-cycles", "1000000"]
        process = subprocess.run(
            [os.environ["TENSIM"], "run", str(path), *options],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        cycles = json.loads(report.read_text())["cycles"] if report.exists() else None
        return Outcome(process.returncode, process.stdout, cycles)


class JobTest(unittest.TestCase):
    def check(self, job: Job | Path, status: int = PASSED) -> Outcome:
        """Both schedulers must end the job with this status, in the same cycle."""
        fast, clocked = run(job, "fast"), run(job, "clocked")
        self.assertEqual(fast.status, status, fast.printed)
        self.assertEqual(clocked.status, status, clocked.printed)
        self.assertTrue(fast.cycles)
        self.assertEqual(fast.cycles, clocked.cycles)
        return fast
