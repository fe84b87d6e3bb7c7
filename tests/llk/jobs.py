"""Writing job files and running them.

The environment variable TENSIM names the program, and TENSIM_CHIP the chip.
"""

from __future__ import annotations

import atexit
import functools
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]

ROOT = Path(__file__).resolve().parents[2]
KERNELS = ROOT / "tests/llk/kernels"
EXAMPLES = ROOT / "examples"
CHIP = os.environ.get("TENSIM_CHIP", "blackhole")

PASSED, WRONG_RESULT, BAD_INPUT, RACE, HANG = 0, 1, 2, 3, 4


@functools.cache
def prebuilt(name: str, trisc: int | None, defines: tuple[str, ...] = ()) -> dict[str, object]:
    """Compile a kernel that many jobs share. Checking a source for changes would take `tensim run`
    several times as long as simulating it. Without a `trisc` it is for brisc."""
    core = 0 if trisc is None else trisc + 1
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    boot, elf = ROOT / "llk/boot", f"{folder}/{name}.elf"
    flags = (boot / "compile_flags.txt").read_text().split()
    flags += (boot / f"{CHIP}_flags.txt").read_text().split()
    flags += [f"-DLLK_{('BRISC', 'TRISC_UNPACK', 'TRISC_MATH', 'TRISC_PACK')[core]}", "-Werror"]
    flags += [f"-D{define}" for define in defines]
    flags += [f"-I{ROOT}/llk/include", f"-I{ROOT}"]
    flags += ["-T", str(boot / "kernel.ld"), f"-Wl,--defsym=TENSIM_CORE={core}"]
    sources = [str(KERNELS / f"{name}.cpp"), str(boot / "start.cpp")]
    subprocess.run(["riscv64-unknown-elf-g++", *flags, *sources, "-o", elf], check=True)
    return {"elf": elf, "cores": "brisc" if trisc is None else f"trisc{trisc}"}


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
    more_keys: Mapping[str, object] = field(default_factory=dict)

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
        text = {"format": 1, "chip": CHIP, "kernels": self.kernels, **self.more_keys}
        path = folder / "job.yaml"
        path.write_text(json.dumps(text | {"arguments": self.arguments, "buffers": buffers}))
        return path


@dataclass(frozen=True)
class Outcome:
    status: int
    printed: str
    cycles: int | None
    zones: Mapping[str, int]


def run(job: Job | Path, scheduler: str = "fast") -> Outcome:
    with tempfile.TemporaryDirectory() as folder:
        path = job.write(Path(folder)) if isinstance(job, Job) else job
        report = Path(folder) / "report.json"
        options = ["--scheduler", scheduler, "--report", str(report), "--max-cycles", "1000000"]
        if not isinstance(job, Job):
            options += ["--chip", CHIP]
        process = subprocess.run(
            [os.environ["TENSIM"], "run", str(path), *options],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        found = json.loads(report.read_text()) if report.exists() else {"cycles": None, "tiles": []}
        zones = {zone["name"]: zone["cycles"] for tile in found["tiles"] for zone in tile["zones"]}
        return Outcome(process.returncode, process.stdout, found["cycles"], zones)


class JobTest(unittest.TestCase):
    def check(self, job: Job | Path, status: int = PASSED) -> Outcome:
        """Both schedulers must end the job with this status, in the same cycle."""
        fast, clocked = run(job, "fast"), run(job, "clocked")
        self.assertEqual(fast.status, status, fast.printed)
        self.assertEqual(clocked.status, status, clocked.printed)
        self.assertTrue(fast.cycles)
        self.assertEqual(fast.cycles, clocked.cycles)
        return fast
