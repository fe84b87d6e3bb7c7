"""sum and max against NumPy, within the bounds of docs/operations/reduction.md."""

import itertools

import numpy as np
import pytest
import tensim
from tensim import bfloat4_b, bfloat8_b, bfloat16, float32, int32

from rounding import place, rounding_error


def negative(shape, dtype):
    """Zero padding would be the maximum of these."""
    random = np.random.default_rng(0)
    if dtype == int32:
        return random.integers(-(2**31), 0, shape)
    return -1 - abs(random.standard_normal(shape))


def check(tensor, values, dim, keepdim, names=("sum", "max")):
    for name in names:
        result = getattr(tensim, name)(tensor, dim, keepdim)
        actual = tensim.to_numpy(result)
        expected = getattr(np, name)(values, axis=dim, keepdims=keepdim)
        assert (actual.shape, result.dtype) == (expected.shape, tensor.dtype)
        if tensor.dtype == int32:
            expected, bound = expected.astype(np.int32), 0
        elif name == "max" and tensor.dtype in (bfloat16, float32):
            bound = 0
        else:
            bound = 2**-20 * abs(values).sum(axis=dim, keepdims=keepdim) * (name == "sum")
            bound += rounding_error(abs(expected) + bound, tensor.dtype)
        assert np.all(abs(actual.astype(float) - expected) <= bound), (name, dim, keepdim)


def test_every_set_of_dimensions(device):
    tensor, values = place(negative((2, 3, 33, 35), float32), float32, device)
    for count, keepdim in itertools.product(range(1, 5), (False, True)):
        for number, dims in enumerate(itertools.combinations(range(4), count)):
            check(tensor, values, dims, keepdim, ["max" if (number + keepdim) % 2 else "sum"])


def test_types(device):
    for dtype in (bfloat16, int32, bfloat8_b, bfloat4_b):
        tensor, values = place(negative((3, 17, 40), dtype), dtype, device)
        for dim, keepdim in ((0, False), (-1, True), (-2, False), (None, False)):
            check(tensor, values, dim, keepdim)


def test_shapes(device):
    for shape, dim in (
        ((), None),
        ((5,), 0),
        ((70, 1), -1),
        ((1, 70), 0),
        ((35, 2, 3), -1),
        ((2, 34, 2, 2), (-1, -2)),
        ((2, 2, 2, 1, 2, 2, 3, 2), (0, 2, 5, 7)),
    ):
        check(*place(negative(shape, bfloat16), bfloat16, device), dim, False)


def test_long_lines_are_shared_between_cores(device):
    for dtype, shape, dim in ((bfloat16, (40, 700), -1), (int32, (130, 150), None)):
        check(*place(negative(shape, dtype), dtype, device), dim, False)
        assert tensim.get_operation_records(device)[-1].core_count >= 5


def test_a_long_sum_keeps_float32_accuracy(open_device):
    device = open_device(grid=(1, 1))
    check(*place(np.full((1, 10000), 0.1), float32, device), -1, True, ["sum"])


def test_special_values(device):
    values = np.ones((6, 40), np.float32)
    values[:5, 35] = np.nan, -np.nan, np.inf, -np.inf, np.inf
    values[4, 2], values[5] = -np.inf, -np.inf
    for dtype, name in itertools.product((bfloat16, float32), ("sum", "max")):
        result = getattr(tensim, name)(tensim.from_numpy(values, dtype, device=device), -1)
        with np.errstate(invalid="ignore"):
            np.testing.assert_array_equal(tensim.to_numpy(result), getattr(np, name)(values, -1))


def test_the_padding_of_the_result_is_zero(device):
    """The output's memory held ones. A sum over all of it would see any that stayed."""
    tensor, values = place(np.full((3, 5, 7, 9), -2), int32, device)
    for dim, keepdim in (((-1, -2), False), (-1, False), (-2, False), (-1, True), (-2, True)):
        expected = values.max(dim, keepdims=keepdim)
        tensim.from_numpy(np.ones((15, 32, 32), np.int32), device=device).deallocate()
        total = tensim.sum(tensim.max(tensor, dim, keepdim))
        assert tensim.to_numpy(total) == expected.sum()


def test_layouts_memories_and_queues(device):
    options = {"layout": tensim.ROW_MAJOR_LAYOUT, "memory_config": tensim.L1_MEMORY_CONFIG}
    tensor, values = place(negative((3, 33, 5), float32), float32, device, **options)
    check(tensor, values, 1, False)
    output = tensim.from_numpy(np.ones((3, 33)), float32, device=device, queue_id=1)
    assert tensim.max(tensor, dim=[2], queue_id=1, output_tensor=output) is output
    np.testing.assert_array_equal(tensim.to_numpy(output, queue_id=1), values.max(2))


def test_wrong_dimensions(device):
    tensor = tensim.from_numpy(np.ones((2, 3)), device=device)
    for dim, message in ((2, "sum: .* no dimension 2"), ((1, -1), "sum: dim -1 .* named twice")):
        with pytest.raises(ValueError, match=message):
            tensim.sum(tensor, dim)
