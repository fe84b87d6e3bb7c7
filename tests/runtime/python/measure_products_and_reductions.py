"""Prints the cycle counts in docs/operations/{matmul,reduction,softmax}.md. It takes minutes."""

import tensim
from tensim import TensorSpec, bfloat8_b, bfloat16, float32

CORES = {"blackhole": 140, "wormhole": 80}
DTYPES = (bfloat16, float32)
PHASES = {"LoFi": 1, "HiFi2": 2, "HiFi3": 3, "HiFi4": 4}


def utilisation(chip, grid, sides, dtype, fidelity, wide):
    m, k, n = sides
    cycles = tensim.get_op_perf_cycles(
        "matmul", TensorSpec((m, k), dtype), TensorSpec((k, n), dtype), chip=chip, grid=grid,
        math_fidelity=fidelity, fp32_dest_acc_en=wide,
    )
    cores = grid[0] * grid[1] if grid else CORES[chip]
    return f"{cycles:,} ({16 * PHASES[fidelity] * m * k * n / 32**3 / cores / cycles:.0%})"


def cycles_for_each_tile(chip, operation, shape, dtype, dim):
    spec = TensorSpec(shape, dtype)
    cycles = tensim.get_op_perf_cycles(operation, spec, dim=dim, chip=chip, grid=(1, 1))
    return f"{cycles / spec.page_count:.0f}"


def main():
    for operation, shape, dim in (
        ("sum", (256, 2048), -1),
        ("max", (256, 2048), -1),
        ("sum", (2048, 32), -1),
        ("softmax", (256, 1024), -1),
        ("softmax", (2048, 32), -1),
        ("softmax", (32, 16384), -1),
    ):
        figures = [
            " / ".join(cycles_for_each_tile(chip, operation, shape, dtype, dim) for dtype in DTYPES)
            for chip in CORES
        ]
        print(operation, shape, *figures, sep=" | ", flush=True)
    for case in (
        ((1, 1), (512, 1024, 512), bfloat16, "HiFi4", True),
        ((1, 1), (512, 1024, 512), bfloat16, "HiFi3", True),
        ((1, 1), (512, 1024, 512), bfloat16, "HiFi2", False),
        ((1, 1), (512, 1024, 512), bfloat8_b, "LoFi", False),
        ((4, 4), (1024, 1024, 1024), bfloat16, "HiFi4", True),
        (None, (1280, 2048, 1792), bfloat16, "HiFi4", True),
        (None, (32, 2048, 2048), bfloat16, "HiFi4", True),
    ):
        print(*case, *(utilisation(chip, *case) for chip in CORES), sep=" | ", flush=True)


if __name__ == "__main__":
    main()
