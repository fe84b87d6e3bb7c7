import numpy as np
import pytest
import tensim
from programs import fill, integers, values_in

L1 = tensim.L1_MEMORY_CONFIG
SHAPES = [(), (1,), (33,), (17, 1), (32, 32), (3, 33, 65), (2, 1, 2, 1, 2, 1, 5, 7)]


def most_of_l1(device):
    """The shape of an int32 tensor that takes two thirds of a one-core grid's L1."""
    return (32, 32 * (device.memory_usage(tensim.BufferType.L1).capacity * 2 // 3 // 4096))


@pytest.mark.parametrize("memory", [tensim.DRAM_MEMORY_CONFIG, L1], ids=["dram", "l1"])
@pytest.mark.parametrize("layout", [tensim.TILE_LAYOUT, tensim.ROW_MAJOR_LAYOUT], ids=str)
def test_values_come_back(device, layout, memory):
    random = np.random.default_rng(0)
    exact_range = {tensim.bfloat16: 256, tensim.float32: 2**24, tensim.int32: 2**31}
    if layout == tensim.TILE_LAYOUT:
        exact_range |= {tensim.bfloat8_b: 127, tensim.bfloat4_b: 7}
    for dtype, largest in exact_range.items():
        for shape in SHAPES:
            array = random.integers(-largest, largest, shape)
            tensor = tensim.from_numpy(
                array, dtype, layout=layout, device=device, memory_config=memory
            )
            assert tensor.spec == tensim.TensorSpec(shape, dtype, layout, memory)
            back = tensim.to_numpy(tensor)
            assert back.dtype == (np.int32 if dtype == tensim.int32 else np.float32)
            assert back.shape == shape and np.array_equal(back, array)


def test_any_numpy_type_and_order(device):
    clean = np.arange(120).reshape(2, 6, 10) % 2
    variants = [clean.astype(kind) for kind in "? i1 u1 >i2 u4 u8 f2 >f4 f8 g".split()]
    variants += [np.asfortranarray(clean), np.repeat(clean, 2, -1)[..., ::2], clean.tolist()]
    variants += [clean[::-1, ::-1].copy()[::-1, ::-1], np.broadcast_to(clean[0, 0], clean.shape)]
    for variant in variants:
        for dtype in tensim.bfloat16, tensim.int32, None:
            back = tensim.to_numpy(tensim.from_numpy(variant, dtype, device=device))
            assert np.array_equal(back, clean)


def test_rounding_to_bfloat16(device):
    half = 2.0**-8
    cases = {1 + half: 1, 1 + 3 * half: 1 + 4 * half, 3.4e38: np.inf, -0.0: -0.0, np.nan: np.nan}
    for kind in np.float32, np.float64:
        tensor = tensim.from_numpy(np.array(list(cases), kind), tensim.bfloat16, device=device)
        assert tensim.to_numpy(tensor).tobytes() == np.float32(list(cases.values())).tobytes()
    # By way of float32 this would be a tie, and round down.
    once = tensim.from_numpy([1 + half + 2.0**-40], tensim.bfloat16, device=device)
    assert tensim.to_numpy(once) == 1 + 2 * half


def test_the_array_is_copied_at_once(device):
    array = np.ones((40, 40), np.float32)
    tensor = tensim.from_numpy(array, device=device)
    array[:] = 2
    assert values_in(tensor) == {1}


@pytest.mark.parametrize(
    "array, options, error, problem",
    [
        (
            [1, 2.5],
            {"dtype": tensim.int32},
            ValueError,
            "int32 cannot hold 2.5, which is element 1",
        ),
        ([2**31], {}, ValueError, "int32 cannot hold 2147483648"),
        ([np.inf], {"dtype": tensim.bfloat8_b}, ValueError, "bfloat8_b cannot hold inf"),
        ([1], {"dtype": tensim.bfloat4_b, "layout": tensim.ROW_MAJOR_LAYOUT}, ValueError, "tile"),
        (np.ones((0, 3)), {}, ValueError, "length is from 1"),
        (np.ones((1,) * 9), {}, ValueError, "at most 8 dimensions"),
        ([1j], {}, TypeError, "complex128"),
        (["1"], {}, TypeError, "real numbers"),
    ],
)
def test_what_a_tensor_cannot_hold(device, array, options, error, problem):
    with pytest.raises(error, match=problem):
        tensim.from_numpy(array, device=device, **options)
    assert device.memory_usage(tensim.BufferType.DRAM).allocated == 0


def test_a_full_memory_is_refused_at_once(device):
    with pytest.raises(tensim.OutOfMemoryError, match="banks of DRAM"):
        tensim.empty((2**19, 2**19), device=device)
    with pytest.raises(ValueError, match="at most"):
        tensim.empty((2**29,) * 8, device=device)
    large = tensim.empty((4096, 4096), device=device)
    with pytest.raises(MemoryError, match="^relu: out of memory.* banks of L1"):
        tensim.relu(large, memory_config=L1)
    assert tensim.get_operation_records(device) == []


def test_circular_buffers_do_not_reach_into_tensors(open_device):
    device = open_device(grid=(1, 1))
    pages = device.memory_usage(tensim.BufferType.L1).capacity // 2048
    hog = tensim.empty((32, 32 * (pages - 1)), device=device, memory_config=L1)
    tensor = integers(device, 4)
    with pytest.raises(tensim.OutOfMemoryError, match="^relu: .*circular buffers need"):
        tensim.relu(tensor)
    hog.deallocate()
    assert values_in(tensim.relu(tensor)) == {4}


def test_a_composite_that_fails_enqueues_nothing(device):
    rows = integers(device, 1, layout=tensim.ROW_MAJOR_LAYOUT)
    other = integers(device, shape=(5, 7), layout=tensim.ROW_MAJOR_LAYOUT)
    in_use = device.memory_usage(tensim.BufferType.DRAM).allocated
    with pytest.raises(ValueError, match=r"^add: .*\[5, 7\]"):
        rows + other
    assert device.memory_usage(tensim.BufferType.DRAM).allocated == in_use
    assert values_in(integers(device, 9, queue_id=1), queue_id=1) == {9}
    assert tensim.get_operation_records(device) == []


def test_dropped_tensors_stay_good_for_queued_work(device):
    total = integers(device)
    for number in range(10):
        total = total + integers(device, number)
    assert values_in(total) == {45}
    assert device.memory_usage(tensim.BufferType.DRAM).allocated == 4096


def test_the_other_queue_keeps_clear_of_memory_that_is_still_in_use(device):
    old = integers(device)
    address = old.buffer_address()
    fill(old, 1, delay=20_000)
    del old
    new = integers(device, 2, queue_id=1)
    assert new.buffer_address() != address
    tensim.synchronize_device(device, 1)
    assert device.cycles() < 20_000
    tensim.synchronize_device(device)
    assert integers(device, queue_id=1).buffer_address() == address


def test_the_other_queue_waits_for_memory_that_it_must_reuse(open_device):
    device = open_device(grid=(1, 1))
    old = tensim.empty(most_of_l1(device), tensim.int32, device=device, memory_config=L1)
    fill(old, 1, delay=60_000)
    del old
    new = integers(device, 2, most_of_l1(device), memory_config=L1, queue_id=1)
    tensim.synchronize_device(device)
    assert values_in(new) == {2}


def test_a_tensor_waits_for_circular_buffers_of_the_other_queue(open_device):
    device = open_device(grid=(1, 1))
    fill(integers(device), 1, delay=60_000)
    pages = device.memory_usage(tensim.BufferType.L1).capacity // 4096
    new = integers(device, 2, (32, 32 * pages), memory_config=L1, queue_id=1)
    tensim.synchronize_device(device)
    assert values_in(new) == {2}


def test_a_deallocated_tensor_is_refused(device):
    tensor = integers(device, 3)
    result = tensim.relu(tensor)
    tensim.deallocate(tensor)
    tensor.deallocate()
    assert not tensor.is_allocated()
    for use in tensim.relu, tensim.to_numpy, lambda dead: tensim.relu(result, output_tensor=dead):
        with pytest.raises(ValueError, match="deallocated"):
            use(tensor)
    assert values_in(result) == {3}
