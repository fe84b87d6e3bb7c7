#!/usr/bin/python3
"""Fits the polynomials of llk/include/sfpu/, and prints them with their largest relative errors."""

from __future__ import annotations

import math
from collections.abc import Mapping

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[np.float64]


def nodes(low: float, high: float) -> Array:
    return np.asarray((low + high) / 2 + (high - low) / 2 * np.cos(np.linspace(0, np.pi, 600)))


def minimax(basis: Array, target: Array) -> Array:
    """Lawson's iteration: least squares, with ever more weight where the error is largest."""
    weights = np.ones(len(target))
    for _ in range(200):
        roots = np.sqrt(weights)
        solution = np.linalg.lstsq(basis * roots[:, None], target * roots, rcond=1e-15)[0]
        weights *= abs(basis @ solution - target) + 1e-30
        weights /= weights.sum()
    return np.asarray(solution)


def fit(name: str, x: Array, y: Array, degree: int, bits: int, given: Mapping[int, float]) -> None:
    """Round one coefficient at a time to `bits` bits, so that the others can make up for it."""
    known = dict(given)

    def residual() -> Array:
        return np.asarray(1 - sum(value * x**power for power, value in known.items()) / y)

    while free := [power for power in range(degree + 1) if power not in known]:
        best = minimax(np.stack([x**power / y for power in free], 1), residual())[0]
        fraction, exponent = math.frexp(best)
        known[free[0]] = math.ldexp(round(fraction * 2**bits), exponent - bits)
    coefficients = ", ".join(f"{known[power]:.9g}F" for power in range(degree, -1, -1))
    print(f"{name}: {abs(residual()).max():.1e}\n  {coefficients}")


def main() -> None:
    # A coefficient of 11 bits is a Float16, which takes one instruction to load instead of two.
    r = nodes(-0.3467, 0.3467)
    fit("exp, bfloat16", r, np.exp(r), 3, 11, {0: 1, 1: 1})
    fit("exp, float32", r, np.exp(r), 6, 24, {0: 1, 1: 1, 2: 0.5})

    u = nodes(0.9296, 1.0646)
    fit("inverse square root", u, u**-0.5, 2, 24, {})

    a = np.concatenate([nodes(0, 13.25), nodes(0, 2)])
    tail = np.array([-math.erfc(each / math.sqrt(2)) / 2 * math.exp(each**2 / 2) for each in a])
    fit("gelu, bfloat16", 1 / (a + 2.5), tail, 5, 11, {0: 0})
    fit("gelu, float32", 1 / (a + 2.5), tail, 10, 24, {0: 0})


if __name__ == "__main__":
    main()
