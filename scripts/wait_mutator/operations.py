"""The runtime's operations as jobs, since only they run the kernels of llk/kernels/."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from wait_mutator.jobs import ROOT, Finding, JobError
from wait_mutator.library import Library


@dataclass(frozen=True)
class Case:
    shapes: Sequence[tuple[int, ...]]
    dtype: str = "bfloat16"
    layout: str = "TILE_LAYOUT"
    options: Mapping[str, object] = field(default_factory=dict)
    grid: tuple[int, int] = 2, 2


# The first word is the operation. Each has enough pages to go round its circular buffers.
CASES = {
    "relu": Case([(256, 512)]),
    "exp": Case([(64, 256)], "float32"),
    "add": Case([(256, 512)] * 2),
    "tilize": Case([(500, 500)], layout="ROW_MAJOR_LAYOUT"),
    "untilize": Case([(500, 500)]),
    "transpose": Case([(256, 512)]),
    "matmul": Case([(160, 1024), (1024, 128)]),
    "matmul with multicasts": Case([(128, 1024), (1024, 128)], "float32", grid=(4, 4)),
    "sum rows": Case([(512, 256)], options={"dim": -1}),
    "max of one line": Case([(32, 4096)], options={"dim": -1}),
    "softmax": Case([(256, 256)]),
}


class OperationJob:
    """Its right result is that of its first run, which is made with every wait in place."""

    def __init__(self, name: str, chip: str) -> None:
        self.name, self.chip = name, chip
        self.kernels = name.split()[0]
        self._right_result = ""

    def _ask(self, library: Library, question: str) -> Any:
        command = [sys.executable, "-B", "-m", "wait_mutator.operation_runner"]
        paths = f"{library.python_folder}{os.pathsep}{ROOT / 'scripts'}"
        done = subprocess.run(
            [*command, self.name, self.chip, question],
            env=library.environment | {"PYTHONPATH": paths, "OPENBLAS_NUM_THREADS": "1"},
            capture_output=True,
            text=True,
        )
        if done.returncode != 0:
            raise JobError(f"{self.name} ended with status {done.returncode}\n{done.stderr}")
        return json.loads(done.stdout)

    def check(self, library: Library) -> tuple[bool, list[Finding]]:
        result, findings = self._ask(library, "check")
        self._right_result = self._right_result or result
        return result == self._right_result, [Finding(*finding) for finding in findings]

    def survives_jitter(self, library: Library, seeds: int) -> bool:
        return set(self._ask(library, str(seeds))) == {self._right_result}

    def counts(self, library: Library) -> list[bytes]:
        return [bytes.fromhex(text) for text in self._ask(library, "counts")]
