"""Running job files."""

from __future__ import annotations

import json
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BAD_INPUT = 2
MAX_CYCLES = 2_000_000


class JobError(Exception):
    """A job could not be run, so it says nothing about the checker."""


@dataclass(frozen=True)
class Finding:
    kind: str
    severity: str


@dataclass(frozen=True)
class Job:
    file: Path
    chip: str

    @property
    def name(self) -> str:
        return f"{self.file.parent.name}/{self.file.name}".removesuffix("/job.yaml")

    @property
    def kernels(self) -> frozenset[Path]:
        names = re.findall(r"[\w./-]+\.cpp", self.file.read_text())
        return frozenset(self.file.parent / name for name in names)

    def run(self, program: Path, *flags: str | Path) -> bool:
        """Whether it passes."""
        command = [program, "run", self.file, "--chip", self.chip, f"--max-cycles={MAX_CYCLES}"]
        done = subprocess.run([*map(str, [*command, *flags])], capture_output=True, text=True)
        if done.returncode == BAD_INPUT or done.returncode < 0:
            raise JobError(f"{self.name} ended with status {done.returncode}\n{done.stderr}")
        return done.returncode == 0

    def check(self, program: Path) -> tuple[bool, list[Finding]]:
        """One run without jitter: whether it passes, and what it reports."""
        with tempfile.NamedTemporaryFile() as report:
            passed = self.run(program, "--report", report.name)
            findings = json.loads(Path(report.name).read_text())["findings"]
        return passed, [Finding(finding["kind"], finding["severity"]) for finding in findings]

    def survives_jitter(self, program: Path, seeds: int) -> bool:
        return self.run(program, "--no-check", f"--jitter-runs={seeds}")

    def memories(self, program: Path) -> list[bytes]:
        """The L1 of each tile after a run."""
        with tempfile.TemporaryDirectory() as folder:
            self.run(program, "--no-check", "--dump", folder)
            return [path.read_bytes() for path in Path(folder).glob("*/l1.bin")]


def project_jobs(chip: str, folder: Path) -> list[Job]:
    """The correct examples, and those jobs of the tests that the tests' own script exports."""
    exporter = ROOT / "tests/hazards/export_jobs.py"
    subprocess.run([sys.executable, "-B", str(exporter), chip, str(folder)], check=True)
    files = sorted(ROOT.glob("examples/*/job*.yaml")) + sorted(folder.glob("*/job.yaml"))
    return [Job(file, chip) for file in files if not file.stem.endswith("_racy")]
