"""The values that element-wise operations give, and the bounds that their page promises."""

import re
from pathlib import Path

import numpy as np
import pytest
import tensim

from elementwise_reference import BINARY, SIGNIFICANT_BITS, SPECIAL, UNARY
from elementwise_reference import any_floats, binary_inputs, errors_of, flushed, nearest, put

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

PAGE = (Path(__file__).parents[3] / "docs/operations/elementwise.md").read_text()
WHOLE = {None: lambda x: x, "None": lambda x: x, "trunc": np.trunc, "floor": np.floor}
STEPS_PER_BINADE = {"bfloat8_b": 64, "bfloat4_b": 4}


@pytest.fixture
def device(open_device):
    return open_device(grid=(1, 1))


def documented_bounds(name):
    row = re.search(rf"^\| `{name}` \| ([\d.]+) \| ([\d.]+) \|", PAGE, re.MULTILINE)
    return dict(zip(SIGNIFICANT_BITS, map(float, row.groups())))


def assert_same(tensor, expected):
    """Zeros must have the same sign, and any NaN is as good as another."""
    result = tensim.to_numpy(tensor)
    np.testing.assert_array_equal(result, expected)
    numbers = ~np.isnan(expected)
    np.testing.assert_array_equal(np.signbit(result[numbers]), np.signbit(expected[numbers]))


@pytest.mark.parametrize("name", UNARY | BINARY)
def test_errors_are_within_the_documented_bounds(device, name):
    for dtype, bound in documented_bounds(name).items():
        errors, inputs = errors_of(device, name, dtype, count=4096)
        worst = [x.flat[errors.argmax()] for x in inputs]
        assert errors.max() <= bound, (dtype, worst)


@pytest.mark.parametrize("dtype", SIGNIFICANT_BITS)
def test_special_values(device, dtype):
    a, b = np.meshgrid(SPECIAL, SPECIAL)
    first, second = put(device, a, dtype), put(device, b, dtype)
    assert_same(tensim.trunc(first), np.trunc(a))
    assert_same(tensim.floor(first), np.floor(a))
    a, b = flushed(a), flushed(b)
    assert_same(tensim.multiply(first, second), nearest(flushed(a * b), dtype))
    for round_mode, whole in WHOLE.items():
        for accurate_mode, divisor in ((False, b), (True, b + 0)):
            quotient = tensim.div(first, second, accurate_mode, round_mode)
            assert_same(quotient, nearest(whole(flushed(a / divisor)), dtype))


@pytest.mark.parametrize("dtype", SIGNIFICANT_BITS)
def test_division_by_a_scalar_multiplies_by_its_reciprocal(device, dtype):
    a = np.append(SPECIAL, np.arange(-100, 100, dtype=np.float32))
    tensor = put(device, a, dtype)
    for scalar in (41, -0.3, 0.0, -0.0, np.inf, np.nan):
        product = flushed(flushed(a) * (np.float32(1) / np.float32(scalar)))
        for round_mode in (None, "trunc", "floor"):
            quotient = tensim.div(tensor, scalar, accurate_mode=True, round_mode=round_mode)
            assert_same(quotient, nearest(WHOLE[round_mode](product), dtype))


def test_exact_results_are_exact(device):
    random = np.random.default_rng(0)
    quotient, divisor = random.integers(1, 4096, (2, 2048)) * random.choice([-1, 1], (2, 2048))
    a, b = put(device, quotient * divisor, "float32"), put(device, divisor, "float32")
    for round_mode in (None, "trunc", "floor"):
        assert_same(tensim.div(a, b, round_mode=round_mode), quotient)
    assert_same(tensim.sqrt(tensim.multiply(b, b)), abs(divisor))
    powers = 2.0 ** np.arange(-126, 127)
    for dtype in SIGNIFICANT_BITS:
        assert_same(tensim.reciprocal(put(device, powers, dtype)), 1 / powers)
        assert_same(tensim.exp(put(device, [0, -np.inf], dtype)), np.array([1, 0]))


def test_quotients_next_to_a_tie_round_the_right_way(device):
    """For odd b, some a leaves a * 2^24 / b only 1 / b short of an odd number, or past it."""
    divisors = np.random.default_rng(0).integers(2**22, 2**23, 1024) * 2 + 1
    pairs = [(sign * pow(2**24, -1, b) % b, b) for b in divisors.tolist() for sign in (1, -1)]
    a, b = np.array(pairs, np.float32).T
    assert_same(tensim.div(put(device, a, "float32"), put(device, b, "float32")), a / b)


def test_bfloat16_ties_go_to_even(device):
    a, b = (x[-32:] for x in binary_inputs("bfloat16", 2048))
    for name in ("add", "subtract", "multiply"):
        result = getattr(tensim, name)(put(device, a, "bfloat16"), put(device, b, "bfloat16"))
        expected = nearest(BINARY[name](a.astype(float), b), "bfloat16")
        np.testing.assert_array_equal(tensim.to_numpy(result), expected)


def test_int32_arithmetic_wraps(device):
    a, b = np.random.default_rng(0).integers(-(2**31), 2**31, (2, 32, 32), np.int32)
    a[:5, :5] = [-(2**31), -1, 0, 1, 2**31 - 1]
    b[:5, :5] = a[:5, :5].T
    first, second = put(device, a, "int32"), put(device, b, "int32")
    assert_same(tensim.relu(first), np.maximum(a, 0))
    for name in ("add", "subtract", "multiply"):
        assert_same(getattr(tensim, name)(first, second), BINARY[name](a, b))
        for scalar in (-(2**31), 2**24 + 1):
            assert_same(getattr(tensim, name)(first, scalar), BINARY[name](a, np.int32(scalar)))


def test_typecast_rounds_truncates_and_saturates(device):
    random = np.random.default_rng(0)
    ties = random.integers(0x0080, 0x7F80, 64, np.uint32) << 16 | 0x8000
    odd_nans = np.array([0x7F800001, 0xFFFFFFFF], np.uint32)
    edges = np.array([2**31, -(2**31), 2**31 - 128, 128 - 2**31, 0.999, -1.5], np.float32)
    floats = [SPECIAL, edges, ties.view(np.float32), odd_nans.view(np.float32)]
    floats += [any_floats(random, 400, "float32"), np.exp2(random.uniform(0, 32, 400))]
    floats = flushed(np.concatenate(floats, dtype=np.float32)).reshape(-1, 2)
    tensor = put(device, floats, "float32")
    halves = tensim.typecast(tensor, tensim.bfloat16)
    assert_same(halves, nearest(floats, "bfloat16"))
    assert_same(tensim.typecast(halves, tensim.float32), nearest(floats, "bfloat16"))

    integers = np.clip(np.nan_to_num(floats.astype(float)), -(2**31), 2**31 - 1).astype(np.int32)
    assert_same(tensim.typecast(tensor, tensim.int32), integers)
    integers[-200:] = random.integers(-(2**31), 2**31, (200, 2))
    tensor = put(device, integers, "int32")
    assert_same(tensim.typecast(tensor, tensim.float32), integers.astype(np.float32))
    expected = nearest(integers.astype(np.float32), "bfloat16")
    assert_same(tensim.typecast(tensor, tensim.bfloat16), expected)


def test_typecast_between_every_pair(device):
    dtypes = [*SIGNIFICANT_BITS, *STEPS_PER_BINADE, "int32"]
    values = 100 * np.random.default_rng(0).standard_normal((5, 48))
    for source in dtypes:
        tensor = put(device, np.rint(values) if source == "int32" else values, source)
        held = tensim.to_numpy(tensor).astype(float)
        largest = abs(held).reshape(5, -1, 16).max(axis=2).repeat(16, axis=1)
        for target in dtypes:
            result = tensim.typecast(tensor, getattr(tensim, target))
            assert result.dtype == getattr(tensim, target)
            if target in STEPS_PER_BINADE:
                step = 2 ** np.floor(np.log2(largest)) / STEPS_PER_BINADE[target]
                assert np.all(abs(tensim.to_numpy(result) - held) < step), (source, target)
            else:
                expected = np.trunc(held) + 0 if target == "int32" else nearest(held, target)
                assert_same(result, expected)
