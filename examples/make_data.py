#!/usr/bin/python3
"""Write the examples' inputs, and the results that NumPy expects from them.

The inputs are chosen so that no step of the hardware's arithmetic rounds. Every job can then demand
an exact result.
"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]


def to_bfloat16(values: Array) -> Array:
    """Drop the low 16 bits of each float32."""
    return (values.astype(np.float32).view(np.uint32) & np.uint32(0xFFFF0000)).view(np.float32)


def make_arrays() -> dict[str, Array]:
    """Return every array by its path. Each has the narrowest type that holds it exactly."""
    random = np.random.RandomState(2)  # NumPy keeps this generator's sequence fixed.
    arrays: dict[str, Array] = {}

    def integers(limit: int, rows: int, columns: int) -> Array:
        return random.randint(-limit, limit + 1, (rows, columns)).astype(np.int16)

    def full_mantissas(rows: int, columns: int) -> Array:
        """Magnitudes from 1 to 2: every fidelity phase matters, and 32-bit sums are exact."""
        magnitudes = random.randint(128, 256, (rows, columns)) / 128
        return np.asarray(magnitudes * random.choice([-1, 1], (rows, columns)), np.float16)

    normal = random.standard_normal((64, 128)).astype(np.float32)
    for name, matrix in (("float32", normal), ("bfloat16", to_bfloat16(normal))):
        arrays[f"data/{name}"] = matrix
        arrays[f"transpose/{name}_transposed"] = matrix.T
        arrays[f"remap_race/{name}"] = matrix[:32, :64]
        arrays[f"sfpu/{name}_leaky"] = np.where(matrix < 0, matrix / 8, matrix)

    a, b, factors = integers(31, 64, 64), integers(200, 64, 64), integers(8, 1, 64)
    arrays |= {"eltwise/a": a, "eltwise/b": b, "eltwise/factors": factors}
    arrays |= {"eltwise/sum": a + b, "eltwise/scaled": a * factors}

    source = integers(4, 64, 96) + integers(1, 64, 1)
    source[np.arange(64), random.randint(0, 96, 64)] = random.randint(6, 40, 64)
    arrays |= {"reduce/source": source, "reduce/ones": np.ones((32, 32), np.int8)}
    arrays["reduce/sum"] = source.sum(axis=1, keepdims=True, dtype=np.int16)
    arrays["reduce/max"] = source.max(axis=1, keepdims=True)

    a, b = full_mantissas(96, 128), full_mantissas(128, 64)
    product = a.astype(np.float64) @ b.astype(np.float64)
    arrays |= {"matmul/a": a, "matmul/b": b, "matmul/c": product.astype(np.float32)}

    a, b = integers(60, 96, 160).astype(np.int8), integers(60, 96, 160).astype(np.int8)
    arrays |= {"metal_add/a": a, "metal_add/b": b, "metal_add/sum": a + b}
    arrays["matrix/product"] = a.astype(np.int16) * b

    a, b = integers(60, 256, 256).astype(np.int8), integers(60, 256, 256).astype(np.int8)
    arrays |= {"tutorial/a": a, "tutorial/b": b, "tutorial/sum": a + b}
    return arrays


def main() -> None:
    for name, array in make_arrays().items():
        np.save(Path(__file__).parent / f"{name}.npy", np.ascontiguousarray(array))


if __name__ == "__main__":
    main()
