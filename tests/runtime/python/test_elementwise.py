"""Shapes, broadcasting, types, outputs and refusals of the element-wise operations."""

import numpy as np
import pytest
import tensim

from elementwise_reference import BINARY, UNARY, flushed, nearest, put

BROADCASTS = [
    ((), ()),
    ((37,), ()),
    ((1,), (3, 33, 5)),
    ((70, 45), (45,)),
    ((70, 1), (70, 45)),
    ((33, 1), (1, 65)),
    ((2, 1, 5, 40), (3, 1, 40)),
    ((3, 1, 1), (2, 1, 34, 17)),
    ((2, 1, 2, 1, 2, 1, 3, 1), (2, 1, 2, 1, 2, 1, 2)),
]


def small_integers(shape, seed=0):
    """Every type holds these exactly, and none is zero."""
    return np.random.default_rng(seed).choice([-3, -2, -1, 1, 2, 3], shape)


def padding_of(tensor):
    """Reads the tensor's memory again as whole tiles, which uses the tensor up."""
    *outer, rows, columns = (1, 1, *tensor.shape)
    address, dtype, device = tensor.buffer_address(), tensor.dtype, tensor.device()
    tensor.deallocate()
    padded = (int(np.prod(outer)), -rows % 32 + rows, -columns % 32 + columns)
    alias = tensim.empty(padded, dtype, device=device)
    assert alias.buffer_address() == address
    values = tensim.to_numpy(alias)
    values[:, :rows, :columns] = 0
    return values.view(np.uint32)


@pytest.mark.parametrize("dtype", ["bfloat16", "float32", "int32"])
def test_broadcasting(device, dtype):
    for first, second in BROADCASTS:
        a, b = (np.arange(np.prod(shape)).reshape(shape) % 101 for shape in (first, second))
        operands = put(device, a, dtype), put(device, b + 1, dtype)
        result = tensim.subtract(*operands)
        assert result.shape == np.broadcast_shapes(first, second)
        np.testing.assert_array_equal(tensim.to_numpy(result), a - b - 1)
        assert not padding_of(result).any()


@pytest.mark.parametrize("dtype", ["bfloat16", "float32", "bfloat8_b"])
def test_padding_stays_zero(device, dtype):
    tensor = put(device, abs(small_integers((2, 35, 49))), dtype)
    for compute in (
        tensim.exp,
        tensim.reciprocal,
        lambda x: tensim.div(x, x, round_mode="floor"),
        lambda x: tensim.add(x, 1000),
        lambda x: tensim.multiply(x, -1),
    ):
        assert not padding_of(compute(tensor)).any()


def test_padding_stays_out_of_shared_exponents(device):
    values = abs(small_integers((3, 5)))
    result = tensim.reciprocal(put(device, values, "bfloat8_b"))
    np.testing.assert_allclose(tensim.to_numpy(result), 1 / values, atol=1 / 64)


@pytest.mark.parametrize("dtype, steps", [("bfloat8_b", 64), ("bfloat4_b", 4)])
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_block_floats_are_within_a_step(device, dtype, steps):
    a = put(device, np.random.default_rng(0).uniform(0.6, 3, (3, 16)), dtype)
    b = put(device, small_integers((3, 16)), dtype)
    for name, function in (UNARY | BINARY).items():
        operands = [a] if name in UNARY else [a, b]
        exact = function(*(tensim.to_numpy(x).astype(float) for x in operands))
        step = 2 ** np.floor(np.log2(abs(nearest(exact, "bfloat16")).max(axis=1))) / steps
        errors = abs(tensim.to_numpy(getattr(tensim, name)(*operands)) - exact)
        assert np.all(errors.max(axis=1) <= step), name


def test_mixed_float_types(open_device):
    device = open_device(grid=(1, 1))
    values = np.random.default_rng(0).standard_normal((2, 32, 150))
    for first, second, result in (
        ("bfloat16", "float32", None),
        ("float32", "bfloat8_b", None),
        ("bfloat4_b", "bfloat16", "bfloat16"),
        ("bfloat16", "bfloat16", "float32"),
    ):
        a, b = put(device, values[0], first), put(device, values[1], second)
        product = tensim.multiply(a, b, dtype=result and getattr(tensim, result))
        assert product.dtype == getattr(tensim, result or first)
        expected = nearest(flushed(tensim.to_numpy(a) * tensim.to_numpy(b)), result or first)
        np.testing.assert_array_equal(tensim.to_numpy(product), expected)


@pytest.mark.parametrize("dtype", ["bfloat16", "float32"])
def test_in_place_with_more_tiles_than_the_buffers_hold(open_device, dtype):
    device = open_device(grid=(2, 1))
    a, b = small_integers((65, 200)), small_integers((65, 200), seed=1)
    first = put(device, a, dtype, memory_config=tensim.L1_MEMORY_CONFIG)
    second = put(device, b, dtype)
    assert tensim.multiply(first, second, output_tensor=second) is second
    assert tensim.add(first, first, output_tensor=first) is first
    result = tensim.subtract(first, second)
    assert result.memory_config() == tensim.L1_MEMORY_CONFIG
    np.testing.assert_array_equal(tensim.to_numpy(result), 2 * a - a * b)


def test_row_major_operands_stay_on_their_queue(device):
    a, b = small_integers((5, 37)), small_integers((37,))
    first = put(device, a, "float32", layout=tensim.ROW_MAJOR_LAYOUT, queue_id=1)
    result = tensim.div(first, put(device, b, "float32", queue_id=1), queue_id=1)
    assert result.layout == tensim.ROW_MAJOR_LAYOUT
    np.testing.assert_array_equal(tensim.to_numpy(result, queue_id=1), (a / b).astype(np.float32))
    assert {record.queue_id for record in tensim.get_operation_records(device)} == {1}


def test_one_program_and_one_duration_for_every_scalar(device):
    a = small_integers((40, 40))
    tensor = put(device, a, "float32")
    results = {scalar: tensim.add(tensor, scalar) for scalar in (0, 1, 0.1, -np.inf)}
    for scalar, result in results.items():
        expected = a.astype(np.float32) + np.float32(scalar)
        np.testing.assert_array_equal(tensim.to_numpy(result), expected)
    assert device.num_program_cache_entries() == 1
    assert len({record.cycles for record in tensim.get_operation_records(device)}) == 1


def test_refusals_enqueue_nothing(device):
    floats, integers = (put(device, np.ones((4, 6)), dtype) for dtype in ("bfloat16", "int32"))
    row, column = put(device, np.ones(6), "bfloat16"), put(device, np.ones(4), "bfloat16")
    tensim.add(integers, 1)  # So that the scalars below meet a cached program.
    for message, call in {
        r"add: shapes \[4, 6\] and \[4\] cannot be broadcast": lambda: tensim.add(floats, column),
        "exp: int32 is not supported": lambda: tensim.exp(integers),
        "div: int32 is not supported": lambda: tensim.div(integers, 2),
        "bfloat16 and int32 cannot be combined": lambda: tensim.multiply(floats, integers),
        "int32 operands cannot give float32": lambda: tensim.add(integers, 1, tensim.float32),
        "scalar 0.5 is not": lambda: tensim.add(integers, 0.5),
        "scalar 2147483648": lambda: tensim.add(integers, 2**31),
        "scalar nan is not": lambda: tensim.add(integers, np.nan),
        "round_mode .* not 'round'": lambda: tensim.div(floats, 2, round_mode="round"),
        r"output_tensor is \[6\]": lambda: tensim.add(row, floats, output_tensor=row),
        "output_tensor is .* int32": lambda: tensim.relu(floats, output_tensor=integers),
    }.items():
        with pytest.raises(ValueError, match=message):
            call()
    assert len(tensim.get_operation_records(device)) == 1
