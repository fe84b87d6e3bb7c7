"""Times a workload on a library."""

import hashlib
import struct
import time
from collections.abc import Sequence
from typing import NamedTuple

from differential_tester.device import Device
from differential_tester.library import Library

from .workloads import OUTPUT_BYTES, Script

_LEAST_STEP = 512


class BenchmarkFailure(Exception):
    pass


class Timing(NamedTuple):
    cpu_seconds: float
    clocks: int
    output: str  # A digest.


def _run(device: Device, script: Script) -> Timing:
    for write in script.writes:
        device.write(*write)
    clocks, start = 0, time.process_time()
    for flag in script.done:
        while device.read(*flag, 4) != struct.pack("<I", 1):
            step = max(_LEAST_STEP, clocks // 64)
            device.clock(step)
            clocks += step
    seconds = time.process_time() - start
    outputs = [device.read(*place, OUTPUT_BYTES) for place in script.outputs]
    if bytes(OUTPUT_BYTES) in outputs:
        raise BenchmarkFailure("a tile wrote no result")
    return Timing(seconds, clocks, hashlib.sha256(b"".join(outputs)).hexdigest())


def time_in_turn(runs: Sequence[tuple[Library, Script]], repeats: int) -> list[Timing]:
    """The fastest of each one's repeats, each in a new process."""
    timings: list[list[Timing]] = [[] for _ in runs]
    for _ in range(repeats):
        for (library, script), own in zip(runs, timings):
            result, last_words = library.in_child(lambda device: [_run(device, script)])
            if not result:
                raise BenchmarkFailure(f"{library.path}: {last_words}")
            own += result
    return [min(own) for own in timings]
