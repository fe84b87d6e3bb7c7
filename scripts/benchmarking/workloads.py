"""The workloads, and what a host writes and reads for each."""

import struct
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from differential_tester.chips import (
    ALL_IN_RESET, BRISC, CORES, SOFT_RESET, TRISCS, Chip, Core, Tile)

from . import images

_A, _B, _OUTPUT = 0x20000, 0x30000, 0x40000
OUTPUT_BYTES = 0x10000
_INPUT_TILES = 16
# One tile of each channel. Blackhole's are in translated coordinates.
_DRAM = {"blackhole": [Tile(x, y) for x in (17, 18) for y in (12, 15, 18, 21)],
         "wormhole": [Tile(0, 0), Tile(0, 5), Tile(5, 0), Tile(5, 2), Tile(5, 3), Tile(5, 5)]}


@dataclass(frozen=True)
class Workload:
    name: str
    kernel: str
    passes: int
    defines: tuple[str, ...] = ()
    cores: tuple[Core, ...] = TRISCS
    tiles: int = 1
    idle_tiles: int = 0  # These start the kernel too, with no passes to do.


def _matmul(name: str, passes: int, data: str, fidelity: str, wide: str,
            tiles: int = 1) -> Workload:
    defines = (f"FORMAT={data}", f"FIDELITY={fidelity}", f"FP32_DEST={wide}")
    return Workload(name, "matmul.cpp", passes, defines, tiles=tiles)


def _tile_by_tile(name: str, passes: int, operation: str) -> Workload:
    return Workload(name, "tile_by_tile.cpp", passes, (f"OPERATION={operation}",))


WORKLOADS = (
    _matmul("matmul_bf16_hifi4", 32, "Float16_b", "HiFi4", "false"),
    _matmul("matmul_bfp8_lofi", 100, "Bfp8_b", "LoFi", "false"),
    _matmul("matmul_fp32_dest", 32, "Float16_b", "HiFi4", "true"),
    _matmul("matmul_grid", 1, "Float16_b", "HiFi4", "false", tiles=64),
    _tile_by_tile("eltwise_add", 1000, "add"),
    _tile_by_tile("reduce", 500, "reduce"),
    _tile_by_tile("datacopy", 2000, "copy"),
    _tile_by_tile("pack_untilize", 2000, "untilize"),
    _tile_by_tile("vector_unit", 150, "vector"),
    Workload("riscv_integer", "integer.cpp", 200_000, cores=CORES),
    Workload("noc_stream", "stream.cpp", 3000, cores=(BRISC,), tiles=32),
)


class Script(NamedTuple):
    writes: list[tuple[Tile, int, bytes]]
    done: list[tuple[Tile, int]]
    outputs: list[tuple[Tile, int]]


def _random_tiles(seed: int, block_float: bool) -> bytes:
    """Values between -1 and 1."""
    random = np.random.default_rng(seed)
    if block_float:
        tiles = random.integers(1, 128, (_INPUT_TILES, 1088)) | random.integers(0, 2, 1088) << 7
        tiles[:, :64] = random.integers(124, 127, (_INPUT_TILES, 64))
        return bytes(tiles.astype(np.uint8).tobytes())
    values = random.uniform(-1, 1, _INPUT_TILES * 1024).astype(np.float32)
    return bytes((values.view(np.uint32) >> 16).astype("<u2").tobytes())


def script_for(workload: Workload, chip: Chip) -> Script:
    a, b = (_random_tiles(seed, "FORMAT=Bfp8_b" in workload.defines) for seed in (1, 2))
    drams = _DRAM[chip.name]
    script = Script([(dram, _A, a) for dram in drams], [], [])
    running = ALL_IN_RESET - sum(core.reset_bit for core in workload.cores)
    for number in range(workload.tiles + workload.idle_tiles):
        tile, is_busy = chip.tile_for(number), number < workload.tiles
        script.writes.extend([(tile, _A, a), (tile, _B, b), (tile, _OUTPUT, bytes(OUTPUT_BYTES))])
        for index, core in enumerate(workload.cores):
            image = images.build(chip, core, workload.kernel, workload.defines)
            arguments = struct.pack("<7I", _A, _B, _OUTPUT, workload.passes if is_busy else 0,
                                    index, *drams[number % len(drams)])
            script.writes.extend((tile, *write) for write in image.writes)
            script.writes.extend([(tile, image.arguments, arguments), (tile, image.done, bytes(4))])
            script.done.append((tile, image.done))
        script.writes.append((tile, SOFT_RESET, struct.pack("<I", running)))
        if is_busy:
            script.outputs.append((tile, _OUTPUT))
    return script
