"""How the cost grows with tiles and work, and shrinks with threads. All on Blackhole."""

import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from differential_tester.library import Library

from .timing import BenchmarkFailure, time_in_turn
from .workloads import WORKLOADS, script_for

Sides = tuple[int, int, int]
Run = tuple[Sides, dict[str, object]]


class Product(NamedTuple):
    wall: float
    cpu: float
    cycles: int
    tiles: int
    checksum: int
    mebibytes: float

    @property
    def tile_cycle_nanoseconds(self) -> float:
        return 1e9 * self.cpu / (self.cycles * self.tiles)


def _product(build: Path, sides: Sides, options: dict[str, object]) -> Product:
    finished = subprocess.run(
        [sys.executable, "-B", str(Path(__file__).with_name("product.py")), *map(str, sides),
         json.dumps(options)], text=True, capture_output=True, check=False,
        env={**os.environ, "PYTHONPATH": str(build / "python"), "OPENBLAS_NUM_THREADS": "1"})
    if finished.returncode != 0:
        raise BenchmarkFailure(finished.stderr.strip())
    return Product(**json.loads(finished.stdout))


def _fastest_in_turn(build: Path, repeats: int, *runs: Run) -> list[Product]:
    rounds = [[_product(build, sides, options) for sides, options in runs] for _ in range(repeats)]
    return [min(own) for own in zip(*rounds)]


def _row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def _tiles_through_the_abi(build: Path, repeats: int) -> None:
    library = Library(str(build / "lib/libtensim_blackhole.so"), "")
    chip = library.chip()
    matmul = replace(WORKLOADS[0], passes=280)
    workloads = (matmul, replace(matmul, idle_tiles=chip.tile_count - 1),
                 replace(matmul, passes=2, tiles=chip.tile_count))
    alone, among_idle, grid = time_in_turn(
        [(library, script_for(workload, chip)) for workload in workloads], repeats)
    _row("A matmul kernel on one tile, alone and with 139 idle tiles", f"{alone.cpu_seconds:.2f} s",
         f"{among_idle.cpu_seconds:.2f} s", f"{among_idle.cpu_seconds / alone.cpu_seconds:.2f}")
    # The grid's cycles are counted as those of the same work on one tile, without its start-up.
    one, many = (1e9 * timing.cpu_seconds / alone.clocks for timing in (alone, grid))
    _row("Its busy tile-cycle, on 1 and on 140 tiles", f"{one:.0f} ns", f"{many:.0f} ns",
         f"{many / one:.2f}")


def _products_through_the_runtime(build: Path, side: int, repeats: int) -> None:
    cube = (side, side, side)
    one_tile, single, double = _fastest_in_turn(
        build, repeats, ((side // 4, side // 2, side // 4), {"grid": (1, 1), "threads": 1}),
        (cube, {"threads": 1}), (cube, {"threads": 2}))
    if (single.cycles, single.checksum) != (double.cycles, double.checksum):
        raise BenchmarkFailure("two threads give another result than one")
    one, many = one_tile.tile_cycle_nanoseconds, single.tile_cycle_nanoseconds
    _row(f"A tile-cycle of the runtime's `matmul`, on 1 and on {single.tiles} tiles",
         f"{one:.0f} ns", f"{many:.0f} ns", f"{many / one:.2f}")
    _row(f"`matmul` of {side}³, wall time on two threads and on one", f"{double.wall:.1f} s",
         f"{single.wall:.1f} s", f"{single.wall / double.wall:.2f}")
    _row("Its peak memory, likewise", f"{double.mebibytes:.0f} MiB",
         f"{single.mebibytes:.0f} MiB", "")

    m, k, n = side * 5 // 8, side // 4, side * 7 // 8
    small, large = _fastest_in_turn(
        build, repeats, ((m, k, n), {"threads": 2}), ((m, 10 * k, n), {"threads": 2}))
    _row(f"{m} × K × {n} on two threads, for K = {k} and {10 * k}", f"{small.wall:.1f} s",
         f"{large.wall:.1f} s", f"{large.wall / small.wall:.1f}")
    # NumPy has each value in four bytes, and the device in two.
    tensors = [6 * (depth * (m + n) + m * n) / 2**20 for depth in (k, 10 * k)]
    _row("Its peak memory, and of that the tensors'",
         *(f"{run.mebibytes:.0f} MiB, {own:.0f}" for run, own in zip((small, large), tensors)), "")


def print_scale_figures(build: Path, side: int, repeats: int) -> None:
    _row("Measure", "First", "Second", "Second over first")
    _row(*["---"] * 4)
    _tiles_through_the_abi(build, repeats)
    _products_through_the_runtime(build, side, repeats)
