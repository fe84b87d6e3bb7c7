"""softmax against NumPy, within the bound of docs/operations/softmax.md."""

import numpy as np
import pytest
import tensim
from tensim import bfloat4_b, bfloat8_b, bfloat16, float32

from rounding import place, rounding_error


def logits(shape):
    """Zero padding would be their maximum, and their exponentials all underflow."""
    return np.random.default_rng(0).standard_normal(shape) * 4 - 200


def check(tensor, values, dim=-1, **options):
    result = tensim.softmax(tensor, dim, **options)
    with np.errstate(invalid="ignore"):
        differences = values - values.max(dim, keepdims=True)
        expected = np.exp(differences) / np.exp(differences).sum(dim, keepdims=True)
    bound = expected * (2**-20 - np.maximum(differences, -100) * 2**-24)
    bound += (expected > 0) * 2.0**-125
    bound += rounding_error(expected + bound, tensor.dtype)
    actual = tensim.to_numpy(result, queue_id=options.get("queue_id", 0))
    np.testing.assert_array_equal(np.isnan(actual), np.isnan(expected))
    numbers = ~np.isnan(expected)
    assert np.all(abs(actual[numbers] - expected[numbers]) <= bound[numbers]), tensor.spec
    return result


def test_dimensions_and_shapes(device):
    tensor, values = place(logits((3, 33, 35)), float32, device)
    for dim in (0, -2, 2):
        total = tensim.sum(check(tensor, values, dim))  # This also adds up the padding.
        assert tensim.to_numpy(total) == pytest.approx(values.size / values.shape[dim], rel=1e-5)
    for shape in ((1,), (7,), (2, 290), (14, 3, 1)):
        check(*place(logits(shape), float32, device))


def test_types(device):
    for dtype in (bfloat16, bfloat8_b, bfloat4_b):
        check(*place(logits((5, 70)) + 200, dtype, device))


def test_masks_and_special_values(device):
    values = logits((6, 70))
    values[0, 3:] = values[1, :-1] = values[2] = -np.inf
    values[3, 40], values[4, 69], values[5, :2] = np.inf, -np.nan, (3e38, -3e38)
    for dtype in (bfloat16, float32):
        check(*place(values, dtype, device))


def test_a_line_longer_than_l1_holds(open_device):
    device = open_device(grid=(1, 1))
    # Tensors in L1 leave less room for circular buffers, so the line need not be very long.
    check(*place(logits((2, 2400)), float32, device, memory_config=tensim.L1_MEMORY_CONFIG))
    assert tensim.get_operation_records(device)[-1].circular_buffer_bytes <= 16 * 4096


def test_layouts_and_queues(device):
    check(*place(logits((3, 50)), bfloat16, device, layout=tensim.ROW_MAJOR_LAYOUT))
    tensor, values = place(logits((40, 50)), float32, device)
    assert check(tensor, values, queue_id=1, output_tensor=tensor) is tensor


def test_wrong_arguments(device):
    with pytest.raises(ValueError, match="softmax: .* not int32"):
        tensim.softmax(tensim.from_numpy(np.ones(3, np.int32), device=device))
    with pytest.raises(ValueError, match="softmax: .* no dimension 1"):
        tensim.softmax(tensim.from_numpy(np.ones(3), device=device), 1)
