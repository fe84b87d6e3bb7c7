"""matmul against NumPy, within the bounds of docs/operations/matmul.md."""

import numpy as np
import pytest
import tensim
from tensim import bfloat4_b, bfloat8_b, bfloat16, float32

from rounding import place, rounding_error

PRODUCT_ERRORS = {"LoFi": 0.082, "HiFi2": 0.022, "HiFi3": 0.0074, "HiFi4": 0.0064}


def check_exactly(device, a_shape, b_shape, placement={}, **options):
    """With small integers, few of them not zero, no sum is rounded at any precision."""
    random = np.random.default_rng(0)
    b = random.integers(-2, 3, b_shape).astype(np.float32)
    a = random.integers(-2, 3, a_shape) * (random.random(a_shape) < 40 / a_shape[-1])
    left, right = (tensim.from_numpy(x, bfloat16, device=device, **placement) for x in (a, b))
    result = tensim.matmul(left, right, **options)
    a = a.swapaxes(-1, -2) if options.get("transpose_a") else a
    b = b.swapaxes(-1, -2) if options.get("transpose_b") else b
    actual = tensim.to_numpy(result, queue_id=options.get("queue_id", 0))
    np.testing.assert_array_equal(actual, a.astype(np.float32) @ b, strict=True)
    return result


def check_bound(device, a, b, dtypes, math_fidelity="HiFi4", wide=True):
    """Returns the root mean square of the error, relative to that of the result."""
    (left, a), (right, b) = place(a, dtypes[0], device), place(b, dtypes[1], device)
    options = {"dtype": dtypes[2], "math_fidelity": math_fidelity, "fp32_dest_acc_en": wide}
    error = abs(tensim.to_numpy(tensim.matmul(left, right, **options)) - a @ b)
    summing = a.shape[-1] * 2**-25 if wide else 2**-4
    bound = (PRODUCT_ERRORS[math_fidelity] + summing) * (abs(a) @ abs(b))
    assert np.all(error <= bound + rounding_error(abs(a @ b) + bound, dtypes[2])), options
    return np.linalg.norm(error) / np.linalg.norm(a @ b)


def test_shapes(device):
    for a, b in (
        ((1, 1), (1, 1)),
        ((45,), (45, 70)),
        ((33, 65), (65, 97)),
        ((700, 40), (40, 3)),
        ((5, 40), (40, 700)),
        ((3, 1500), (1500, 2)),
        ((2, 3, 40, 33), (33, 50)),
        ((7, 20, 33), (7, 33, 40)),
        ((40, 33), (3, 33, 5)),
        ((2, 1, 3, 9, 8), (4, 1, 8, 7)),
    ):
        check_exactly(device, a, b)


def test_transposed_operands(device):
    check_exactly(device, (2, 40, 70), (2, 100, 70), transpose_b=True)
    check_exactly(device, (70, 40), (35, 70), transpose_a=True, transpose_b=True)


def test_blocks_that_must_fit_beside_a_full_l1(open_device):
    """The operands leave room for a few dozen tiles, so there are many steps and slices."""
    device = open_device(grid=(1, 1))
    capacity = device.memory_usage(tensim.BufferType.L1).capacity // 2048
    depth = (capacity - 150) // 12 * 32
    for options in ({}, {"fp32_dest_acc_en": False}):
        in_l1 = {"memory_config": tensim.L1_MEMORY_CONFIG}
        check_exactly(device, (150, depth), (depth, 200), in_l1, math_fidelity="LoFi", **options)


def test_multicast_over_the_whole_chip(open_device):
    device = open_device(grid=None)
    columns, rows = device.compute_with_storage_grid_size()
    check_exactly(device, (32 * rows + 40, 130), (130, 32 * columns + 40), dtype=float32)


def test_each_fidelity_and_accumulator_has_its_typical_error(device):
    random = np.random.default_rng(0)
    a, b = random.standard_normal((64, 256)), random.standard_normal((256, 64))
    for fidelity, wide, typical in (
        ("LoFi", True, 0.026),
        ("HiFi2", True, 0.0040),
        ("HiFi3", True, 0.00036),
        ("HiFi4", True, 0.00031),
        ("HiFi4", False, 0.008),
    ):
        error = check_bound(device, a, b, (bfloat16, bfloat16, float32), fidelity, wide)
        assert error == pytest.approx(typical, rel=0.4)


def test_a_sum_that_cancels_to_its_last_bit(device):
    """In one pass of all four phases, Wormhole's erratum would make this -16."""
    a, b = np.zeros((1, 64)), np.zeros((64, 1))
    a[0, ::16] = -(1 + 2**-7) / 512, (1 + 2**-6) / 512, 1, -1
    b[::16, 0] = 1 + 2**-7, 1, 1, 1
    check_bound(device, a, b, (bfloat16, bfloat16, float32))


def test_types(device):
    random = np.random.default_rng(0)
    a, b = random.random((33, 300)), random.random((300, 40))
    for *dtypes, wide in (
        (float32, float32, float32, True),
        (float32, float32, bfloat16, False),
        (bfloat16, float32, bfloat8_b, True),
        (bfloat8_b, bfloat4_b, bfloat4_b, False),
        (bfloat4_b, bfloat8_b, bfloat16, True),
    ):
        check_bound(device, a, b, dtypes, wide=wide)
    # Beside a bfloat16 operand a float32 one still has more bits than that.
    assert check_bound(device, a, b, (float32, bfloat16, float32)) < 2**-10


def test_layouts_and_queues(device):
    result = check_exactly(device, (3, 40), (40, 50), {"layout": tensim.ROW_MAJOR_LAYOUT})
    assert result.layout == tensim.ROW_MAJOR_LAYOUT
    output = tensim.from_numpy(np.ones((3, 50)), float32, device=device, queue_id=1)
    options = {"queue_id": 1, "output_tensor": output, "dtype": float32}
    assert check_exactly(device, (3, 40), (40, 50), {"queue_id": 1}, **options) is output


def test_wrong_operands(device):
    for a, b, dtype, message in (
        ((2, 3), (4, 5), float32, "3 columns, but 4 rows"),
        ((2, 2, 3), (3, 3, 5), float32, "do not broadcast"),
        ((2, 3), (3,), float32, "two dimensions"),
        ((2, 3), (3, 2), tensim.int32, "not int32"),
    ):
        operands = [tensim.from_numpy(np.ones(shape), dtype, device=device) for shape in (a, b)]
        with pytest.raises(ValueError, match=f"matmul: .*{message}"):
            tensim.matmul(*operands)
