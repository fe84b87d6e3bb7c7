"""Runs one of the runtime's operations, in a process of its own, and prints JSON.

Arguments: the case, the chip, and `check`, `counts` or a number of jitter seeds.
"""

from __future__ import annotations

import hashlib
import importlib
import json
import math
import sys
from typing import Any

import numpy as np

from wait_mutator.jobs import MAX_CYCLES
from wait_mutator.operations import CASES
from wait_mutator.switches import COUNTS_ADDRESS, COUNTS_BYTES

tensim = importlib.import_module("tensim")

STOPPED = "stopped by "


def digest_of_result(device: Any, name: str) -> str:
    case, random = CASES[name], np.random.default_rng(0)
    dtype, layout = getattr(tensim, case.dtype), getattr(tensim, case.layout)
    arrays = (random.uniform(1, 9, shape).astype(np.float32) for shape in case.shapes)
    inputs = [tensim.from_numpy(array, dtype, layout=layout, device=device) for array in arrays]
    try:
        result = tensim.to_numpy(getattr(tensim, name.split()[0])(*inputs, **case.options))
    except tensim.DeviceError as error:
        return f"{STOPPED}{error.kind}"
    return hashlib.sha256(result.tobytes()).hexdigest()


def counts_after(device: Any, name: str) -> list[str]:
    # The first tensor lies at the top of L1. A row for each core reaches down to the counts.
    zeros = np.zeros((math.prod(CASES[name].grid), (0x180000 - COUNTS_ADDRESS) // 4), np.int32)
    place = {"layout": tensim.ROW_MAJOR_LAYOUT, "memory_config": tensim.L1_MEMORY_CONFIG}
    top = tensim.from_numpy(zeros, device=device, **place)
    digest_of_result(device, name)
    start = COUNTS_ADDRESS - top.buffer_address()
    return [row.tobytes()[start:][:COUNTS_BYTES].hex() for row in tensim.to_numpy(top)]


def answer(name: str, chip: str, question: str) -> object:
    def open_device(**options: object) -> Any:
        return tensim.open_device(chip, grid=CASES[name].grid, max_cycles=MAX_CYCLES, **options)

    if question == "counts":
        return counts_after(open_device(check=False), name)
    if question == "check":
        device = open_device(check=True)
        digest = digest_of_result(device, name)
        if digest.startswith(STOPPED):  # The device answers nothing more.
            return digest, [(digest.removeprefix(STOPPED), "error")]
        return digest, [(found.kind, found.severity) for found in tensim.get_findings(device)]
    seeds = range(1, int(question) + 1)
    return [digest_of_result(open_device(check=False, jitter_seed=seed), name) for seed in seeds]


if __name__ == "__main__":
    print(json.dumps(answer(*sys.argv[1:])))
