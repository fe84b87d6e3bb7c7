#!/usr/bin/python3
"""Write this example's matrix, and the column sums that NumPy expects."""

from pathlib import Path

import numpy as np

if __name__ == "__main__":
    folder = Path(__file__).parent
    matrix = np.random.default_rng(0).integers(0, 256, (96, 32), dtype=np.uint8)
    np.save(folder / "matrix.npy", matrix)
    np.save(folder / "sums.npy", matrix.sum(axis=0, dtype=np.uint32))
    np.save(folder / "arrivals.npy", np.zeros(1, np.uint32))
