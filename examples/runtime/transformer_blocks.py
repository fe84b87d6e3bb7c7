#!/usr/bin/python3
"""A two-layer MLP and an attention block on the whole grid, with the cycles of each operation.

    PYTHONPATH=build/python examples/runtime/transformer_blocks.py [--chip wormhole] [--profile DIR]
"""

import argparse
import math
import sys
from pathlib import Path

import numpy as np
import numpy.typing as npt
import tensim

Array = npt.NDArray[np.float64]

TOKENS, WIDTH, HIDDEN = 320, 448, 448
HEADS, HEAD_WIDTH = 2, 64
TOLERANCE = 0.03  # Of the largest value: bfloat16 rounds after every operation.


def upload(device: tensim.Device, *arrays: Array) -> list[tensim.Tensor]:
    return [tensim.from_numpy(array, dtype=tensim.bfloat16, device=device) for array in arrays]


def mlp(device: tensim.Device, random: np.random.Generator) -> tuple[tensim.Tensor, Array]:
    x = random.normal(size=(TOKENS, WIDTH))
    up = random.normal(scale=WIDTH**-0.5, size=(WIDTH, HIDDEN))
    bias = random.normal(size=HIDDEN)
    down = random.normal(scale=HIDDEN**-0.5, size=(HIDDEN, WIDTH))
    hidden = x @ up + bias
    expected = (hidden * (1 + np.vectorize(math.erf)(hidden / math.sqrt(2))) / 2) @ down

    x_t, up_t, bias_t, down_t = upload(device, x, up, bias, down)
    return tensim.gelu(x_t @ up_t + bias_t) @ down_t, expected


def attention(device: tensim.Device, random: np.random.Generator) -> tuple[tensim.Tensor, Array]:
    q, k, v = random.normal(size=(3, HEADS, TOKENS, HEAD_WIDTH))
    causal = np.triu(np.full((TOKENS, TOKENS), -np.inf), 1)
    weights = np.exp(q @ k.swapaxes(-1, -2) * HEAD_WIDTH**-0.5 + causal)
    expected = weights / weights.sum(-1, keepdims=True) @ v

    q_t, k_t, v_t, causal_t = upload(device, q, k, v, causal)
    scores = q_t @ tensim.transpose(k_t, -2, -1) * HEAD_WIDTH**-0.5
    return tensim.softmax(scores + causal_t, dim=-1) @ v_t, expected


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--chip", default="blackhole")
    parser.add_argument("--async", dest="enable_async", action="store_true")
    parser.add_argument("--profile", type=Path, metavar="DIR", help="write the profiler's files")
    args = parser.parse_args()

    random = np.random.default_rng(0)
    worst = 0.0
    shown = 0
    with tensim.open_device(
        args.chip, enable_async=args.enable_async, enable_profiler=args.profile is not None
    ) as device:
        for block in mlp, attention:
            output, expected = block(device, random)
            error = np.abs(tensim.to_numpy(output) - expected).max() / np.abs(expected).max()
            worst = np.maximum(worst, error)
            records = tensim.get_operation_records(device)[shown:]
            shown += len(records)
            print(f"{block.__name__}: within {error:.2%} of NumPy")
            for record in records:
                print(f"  {record.name:12}{record.cycles:9,} cycles on {record.core_count:3} cores")
            print(f"  {'total':12}{sum(record.cycles for record in records):9,} cycles")
        if args.profile:
            tensim.dump_device_profiler(device, args.profile)
    return 0 if worst <= TOLERANCE else 1


if __name__ == "__main__":
    sys.exit(main())
