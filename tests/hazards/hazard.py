"""One test of a hazard: the job that runs it, and the lines that a finding must point at.

The environment variable TENSIM names the program.
"""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

HERE = Path(__file__).resolve().parent
TENSIM = os.environ.get("TENSIM", str(HERE.parents[1] / "build/bin/tensim"))

BLACKHOLE, WORMHOLE = ("blackhole",), ("wormhole",)
BOTH = BLACKHOLE + WORMHOLE
TRISCS = UNPACK, MATH, PACK = "trisc0", "trisc1", "trisc2"
READER, WRITER = "ncrisc", "brisc"
MARKER = "// REPORTED"


def same(tiles: np.ndarray) -> np.ndarray:
    return tiles


@dataclass(frozen=True)
class Outcome:
    status: int
    printed: str
    findings: list[dict[str, Any]]


@dataclass(frozen=True)
class Hazard:
    """`name`.cpp runs on `cores`. With `copies`, support/copy.cpp runs on the other TRISCs."""

    name: str
    chips: Sequence[str]
    cores: Sequence[str]
    origin: str  # The public report or fix.
    expect: Callable[[np.ndarray], np.ndarray] = same  # From the input tiles to the output.
    tiles: int = 2
    copies: bool = True
    defines: Mapping[str, int] = field(default_factory=dict)
    extra: Callable[[np.ndarray], dict[str, Any]] | None = None
    first_kernel: Sequence[str] = ()  # The TRISCs that run a kernel before the one that counts.
    severity: str = "error"  # The least that will do.
    hang: str = ""  # If the bug is to be reported as a hang: a pattern for its cause.

    @property
    def kind(self) -> str:
        return self.name.split("/")[0]

    @property
    def source(self) -> Path:
        return HERE / f"{self.name}.cpp"

    def marked_lines(self) -> set[str]:
        lines = enumerate(self.source.read_text().splitlines(), 1)
        return {f"{self.source.name}:{number}" for number, text in lines if MARKER in text}

    def copier(self) -> tuple[str, Sequence[str]]:
        return "support/copy.cpp", TRISCS

    def kernels(self) -> list[dict[str, Any]]:
        kernels = [{"source": str(self.source), "cores": list(self.cores), "defines": self.defines}]
        copier, cores = self.copier()
        for core in cores if self.copies else ():
            if core not in self.cores:
                # Leaving out what a thread ignores lets more tests share its build.
                unused = () if core == UNPACK else ("DUMMY_VALIDS",)
                defines = {key: 1 for key in self.defines if key not in unused}
                kernels.append({"source": str(HERE / copier), "cores": core, "defines": defines})
        return kernels

    def buffers(self) -> dict[str, dict[str, Any]]:
        # Cubes of these are exact in every format.
        tiles = np.random.RandomState(0).randint(-6, 7, (self.tiles, 32, 32)).astype(np.float32)
        number = "float32" if "FLOAT32" in self.defines else "bfloat16"
        extra = self.extra(tiles) if self.extra else {"shape": tiles.shape}
        return {
            "input": {"format": number, "input": tiles},
            "output": {"format": number, "expect": self.expect(tiles)},
            "extra": {"format": number} | extra,
            "flag": {"format": "uint32", "layout": "row_major", "input": np.zeros((1, 16))},
        }

    def job(self, chip: str, with_bug: bool) -> dict[str, Any]:
        kernels, buffers = self.kernels(), self.buffers()
        arguments = [int(with_bug), self.tiles, *(f"{name}.address" for name in buffers)]
        job = {"format": 1, "chip": chip, "kernels": kernels, "arguments": arguments}
        if self.first_kernel:
            first = sum(1 << TRISCS.index(core) for core in self.first_kernel)
            arguments += [first, *(f"{core}.tensim_done" for core in TRISCS)]
            kernels.append({"source": str(HERE / "support/two_launches.cpp"), "cores": "brisc"})
            job["start"] = {"cores": ["brisc"]}
            job["done"] = [{"address": "brisc.tensim_done", "value": 1}]
        return job | {"buffers": buffers}

    def write(self, folder: Path, chip: str, with_bug: bool) -> Path:
        def as_file(array: np.ndarray) -> str:
            path = folder / f"{len(list(folder.glob('*.npy')))}.npy"
            np.save(path, array)
            return path.name

        path = folder / "job.yaml"
        path.write_text(json.dumps(self.job(chip, with_bug), default=as_file))
        return path

    def run(self, chip: str, with_bug: bool, *options: str) -> Outcome:
        with tempfile.TemporaryDirectory() as folder:
            job, report = self.write(Path(folder), chip, with_bug), Path(folder) / "report.json"
            command = [TENSIM, "run", job, "--report", report, "--max-cycles", "1000000", *options]
            done = subprocess.run(
                command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
            )
            findings = json.loads(report.read_text())["findings"] if report.exists() else []
            return Outcome(done.returncode, done.stdout, findings)


@dataclass(frozen=True)
class MetalHazard(Hazard):
    """In tt-metal's style. With `copies`, support/metal_copy.cpp runs on the other cores."""

    grid: Sequence[int | str] = (1, 2)

    def copier(self) -> tuple[str, Sequence[str]]:
        return "support/metal_copy.cpp", (READER, *TRISCS, WRITER)

    def job(self, chip: str, with_bug: bool) -> dict[str, Any]:
        # Index, pages and bytes of a page.
        sizes = (0, 4, 2048), (1, 1, 16), (2, 64, 32), (3, 1, 128), (16, 4, 2048), (24, 1, 2048)
        circular_buffers = [
            {"index": index, "format": "bfloat16", "pages": pages, "page_size": page_size}
            for index, pages, page_size in sizes
        ]
        more = {"tile": self.grid, "circular_buffers": circular_buffers, "semaphores": [0, 0]}
        return super().job(chip, with_bug) | more
