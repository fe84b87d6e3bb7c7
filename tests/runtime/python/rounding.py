"""What the tests of operations that round have in common."""

import numpy as np
import tensim


def place(values, dtype, device, **options):
    """Returns a tensor, and its values after rounding."""
    tensor = tensim.from_numpy(np.asarray(values), dtype, device=device, **options)
    return tensor, tensim.to_numpy(tensor).astype(np.int64 if dtype == tensim.int32 else float)


def rounding_error(values, dtype):
    """The most by which packing float32 values as `dtype` changes them."""
    sizes = abs(np.asarray(values))
    if dtype not in (tensim.bfloat8_b, tensim.bfloat4_b):
        return sizes * (2**-8 if dtype == tensim.bfloat16 else 0)
    rows = np.atleast_1d(sizes)
    largest = np.maximum.reduceat(rows, range(0, rows.shape[-1], 16), axis=-1)
    shared = largest.repeat(16, axis=-1)[..., : rows.shape[-1]].reshape(sizes.shape)
    return shared * (2**-7 if dtype == tensim.bfloat8_b else 2**-2)
