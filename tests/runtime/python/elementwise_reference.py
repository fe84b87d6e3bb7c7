"""Inputs for the element-wise operations, exact results, and the distance from those."""

import math

import numpy as np
import tensim

SMALLEST_NORMAL = 2.0**-126
SIGNIFICANT_BITS = {"bfloat16": 8, "float32": 24}
# Each is a bfloat16. Pairs of them overflow, underflow, and only just fail to.
SPECIAL = np.array([0, 2.0**-130, 2.0**-126, 1.5 * 2.0**-126, 0.75, 1, 2, 3, 7, 49, 2.0**126])
SPECIAL = np.append(SPECIAL, [1.5 * 2.0**127, 255 * 2.0**120, np.inf, np.nan])
SPECIAL = np.append(SPECIAL, -SPECIAL).astype(np.float32)


def flushed(x):
    return np.where(abs(x) < SMALLEST_NORMAL, np.copysign(0, x), x)


def gelu(x):
    return np.maximum(x, -40) / 2 * np.vectorize(math.erfc, otypes="d")(-x / math.sqrt(2))


# Of float64 arrays.
UNARY = {
    "relu": lambda x: np.maximum(x, 0),
    "trunc": np.trunc,
    "floor": np.floor,
    "exp": np.exp,
    "reciprocal": lambda x: 1 / flushed(x),
    "sqrt": lambda x: np.sqrt(flushed(x)),
    "gelu": gelu,
}
BINARY = {"add": np.add, "subtract": np.subtract, "multiply": np.multiply, "div": np.divide}


def nearest(x, dtype):
    """Rounds to the precision of a float type, with ties to even."""
    fraction, exponent = np.frexp(x)
    bits = SIGNIFICANT_BITS[dtype]
    return np.ldexp(np.rint(np.ldexp(fraction, bits)), exponent - bits).astype(np.float32)


def any_floats(random, count, dtype):
    """Every bit pattern is as likely as any other."""
    bits = random.integers(0, 2**32, count, np.uint32)
    return (bits & 0xFFFF0000 if dtype == "bfloat16" else bits).view(np.float32)


def unary_inputs(dtype, float32_count, seed=0):
    """All bfloat16 values, or a sample of float32 ones that dwells on where exp and gelu vary."""
    if dtype == "bfloat16":
        return (np.arange(2**16, dtype=np.uint32) << 16).view(np.float32).reshape(-1, 32)
    random, share = np.random.default_rng(seed), float32_count // 4
    parts = [SPECIAL, any_floats(random, share - SPECIAL.size, dtype), random.normal(size=share)]
    parts += [random.uniform(-14, 6, share), random.uniform(-90, 90, share)]
    return np.concatenate(parts, dtype=np.float32).reshape(-1, 32)


def binary_inputs(dtype, count, seed=0):
    """Every pair of special values, pairs of any bits, and pairs of like size."""
    random = np.random.default_rng(seed)
    return [
        np.concatenate(
            [
                special.ravel(),
                any_floats(random, count // 2 - special.size, dtype),
                nearest(random.normal(size=count // 2), dtype),
            ]
        ).reshape(-1, 32)
        for special in np.meshgrid(SPECIAL, SPECIAL)
    ]


def put(device, values, dtype, **options):
    return tensim.from_numpy(values, getattr(tensim, dtype), device=device, **options)


def ulp_errors(result, exact, dtype):
    """In units in the last place of `exact`. A wrong NaN or infinity is infinitely far off."""
    bits = SIGNIFICANT_BITS[dtype]
    ulp = np.ldexp(1.0, np.frexp(np.maximum(abs(exact), SMALLEST_NORMAL))[1] - bits)
    errors = np.nan_to_num(abs(result - exact) / ulp, nan=np.inf, posinf=np.inf)
    overflows = np.isinf(result) & (result == nearest(exact, dtype))
    underflows = (result == 0) & (abs(exact) <= SMALLEST_NORMAL)
    errors[overflows | underflows | np.isnan(result) & np.isnan(exact)] = 0
    return errors


def errors_of(device, name, dtype, count, seed=0):
    """Runs an operation on the inputs above. Returns the errors, and the inputs."""
    if name in UNARY:
        inputs = [unary_inputs(dtype, count, seed)]
        exact = UNARY[name](inputs[0].astype(float))
    else:
        inputs = binary_inputs(dtype, count, seed)
        exact = BINARY[name](*(flushed(x.astype(float)) for x in inputs))
    result = getattr(tensim, name)(*(put(device, x, dtype) for x in inputs))
    return ulp_errors(tensim.to_numpy(result), exact, dtype), inputs
