"""Prints the figures of docs/operations/elementwise.md."""

import numpy as np
import tensim

from elementwise_reference import BINARY, SIGNIFICANT_BITS, UNARY, errors_of

SAMPLE = 2**20


def cycles_per_tile(chip, name, dtype):
    """On one core, from DRAM. The difference between two sizes leaves out starting and ending."""

    def cycles(tiles):
        spec = tensim.TensorSpec((32, 32 * tiles), getattr(tensim, dtype))
        operands = [spec] * (1 if name in UNARY else 2)
        return tensim.get_op_perf_cycles(name, *operands, chip=chip, grid=(1, 1))

    return round((cycles(80) - cycles(16)) / 64)


def main():
    np.seterr(all="ignore")
    print("chip,operation,dtype,largest error in ulp,cycles per tile")
    for chip in ("blackhole", "wormhole"):
        with tensim.open_device(chip, grid=(2, 2)) as device:
            for name in UNARY | BINARY:
                for dtype in SIGNIFICANT_BITS:
                    error = errors_of(device, name, dtype, SAMPLE, seed=1)[0].max()
                    print(f"{chip},{name},{dtype},{error:.3f},{cycles_per_tile(chip, name, dtype)}")


if __name__ == "__main__":
    main()
