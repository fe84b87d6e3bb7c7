"""What the waits are tried on, and job files as one kind of that."""

from __future__ import annotations

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from wait_mutator.library import Library
from wait_mutator.switches import COUNTS_ADDRESS, COUNTS_BYTES

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ("grid/job.yaml", "metal_add/job.yaml", "remap_race/job_16bit.yaml")
BAD_INPUT = 2
MAX_CYCLES = 2_000_000


class JobError(Exception):
    """A job could not be run, so it says nothing about the checker."""


@dataclass(frozen=True)
class Finding:
    kind: str
    severity: str


class Job(Protocol):
    @property
    def name(self) -> str:
        """For messages."""

    @property
    def kernels(self) -> Hashable:
        """Equal for jobs that differ only in their data and arguments."""

    def check(self, library: Library) -> tuple[bool, list[Finding]]:
        """One run without jitter: whether it passes, and what it reports."""

    def survives_jitter(self, library: Library, seeds: int) -> bool:
        """Whether every seed gives the right result."""

    def counts(self, library: Library) -> list[bytes]:
        """Those of each tile, with a library that counts."""


@dataclass(frozen=True)
class JobFile:
    file: Path
    chip: str

    @property
    def name(self) -> str:
        return f"{self.file.parent.name}/{self.file.name}".removesuffix("/job.yaml")

    @property
    def kernels(self) -> frozenset[Path]:
        names = re.findall(r"[\w./-]+\.cpp", self.file.read_text())
        return frozenset(self.file.parent / name for name in names)

    def _passes(self, library: Library, *flags: str) -> bool:
        flags += ("--no-stalls", "--chip", self.chip, f"--max-cycles={MAX_CYCLES}")
        command = [str(library.program), "run", str(self.file), *flags]
        done = subprocess.run(command, env=library.environment, capture_output=True, text=True)
        if done.returncode == BAD_INPUT or done.returncode < 0:
            raise JobError(f"{self.name} ended with status {done.returncode}\n{done.stderr}")
        return done.returncode == 0

    def check(self, library: Library) -> tuple[bool, list[Finding]]:
        with tempfile.NamedTemporaryFile() as report:
            passed = self._passes(library, "--report", report.name)
            findings = json.loads(Path(report.name).read_text())["findings"]
        return passed, [Finding(finding["kind"], finding["severity"]) for finding in findings]

    def survives_jitter(self, library: Library, seeds: int) -> bool:
        return self._passes(library, "--no-check", f"--jitter-runs={seeds}")

    def counts(self, library: Library) -> list[bytes]:
        with tempfile.TemporaryDirectory() as folder:
            self._passes(library, "--no-check", "--dump", folder)
            memories = (path.read_bytes() for path in Path(folder).glob("*/l1.bin"))
            return [l1[COUNTS_ADDRESS:][:COUNTS_BYTES] for l1 in memories]


def project_jobs(chip: str, folder: Path) -> list[Job]:
    """Jobs of the library's tests, and the examples that do something which those do not."""
    exporter = ROOT / "tests/hazards/export_jobs.py"
    subprocess.run([sys.executable, "-B", str(exporter), chip, str(folder)], check=True)
    files = [ROOT / "examples" / name for name in EXAMPLES] + sorted(folder.glob("*/job.yaml"))
    return [JobFile(file, chip) for file in files]
